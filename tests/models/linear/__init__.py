"""Tests of models/linear."""
