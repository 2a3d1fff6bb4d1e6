"""Theorems of maths/numerics."""
