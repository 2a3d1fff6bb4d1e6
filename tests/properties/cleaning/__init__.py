"""Theorems of maths/cleaning."""
