"""Properties of the other methods, and the laws of every estimator, on generated input.

The theorems of PCA, MCA and the autoencoder are in tests/theorems.
"""
