"""Tools that the methods share: scaling, sorted eigenvectors, rounding error, minimisers and distributions.

Look one up when a method leads you here.
"""
