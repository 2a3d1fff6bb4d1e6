"""Imputer and FeatureFilter, which return a table's own columns. Read imputer.py first."""
