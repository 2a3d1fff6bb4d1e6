"""Tests of the estimators, as users call them."""
