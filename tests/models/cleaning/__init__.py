"""Tests of the estimators: cleaning."""
