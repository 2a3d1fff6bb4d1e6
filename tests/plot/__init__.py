"""Figures draw what they are given, with labels that fit and stay text."""
