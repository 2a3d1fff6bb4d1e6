"""Tests of the estimators: linear."""
