"""Tests of the estimators: analysis."""
