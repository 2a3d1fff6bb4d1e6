"""Tests of what all estimators share."""
