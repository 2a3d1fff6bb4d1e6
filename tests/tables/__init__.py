"""Tests of reading, writing and splitting tables."""
