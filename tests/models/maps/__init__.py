"""Tests of the estimators: maps."""
