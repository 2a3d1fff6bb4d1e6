"""Theorems of maths/large."""
