"""Columns and categories from any input, and CSV files. A table is a plain dict of equally long arrays."""
