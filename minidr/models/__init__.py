"""Estimators. Each checks its input, calls `minidr.maths`, and keeps the results with their names."""
