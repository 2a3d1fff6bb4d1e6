"""Preparing a table: imputation.py fills its gaps, and selection.py drops its redundant columns."""
