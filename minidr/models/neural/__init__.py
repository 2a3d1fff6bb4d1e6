"""The autoencoder and the VAE. Their shared `fit` is in networks.py."""
