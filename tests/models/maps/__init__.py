"""Tests of models/maps."""
