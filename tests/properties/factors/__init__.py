"""Theorems of maths/factors."""
