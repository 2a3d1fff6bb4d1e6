"""The answers of pca.py and mca.py, for tables that are too large to copy, or that arrive in batches.

Nothing here is needed to learn a method. Read blocks.py and moments.py first.
"""
