"""Theorems of maths/maps."""
