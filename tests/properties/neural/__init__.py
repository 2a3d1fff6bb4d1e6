"""Theorems of maths/neural."""
