"""Tests of the estimators: neural."""
