"""Tests of the estimators: factors."""
