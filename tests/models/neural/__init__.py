"""Tests of models/neural."""
