"""Tests of models/cleaning."""
