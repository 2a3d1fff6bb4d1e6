"""Theorems, checked on generated input. Naive loops serve as oracles."""
