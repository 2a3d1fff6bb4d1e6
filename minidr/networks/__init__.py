"""The autoencoder and the VAE. Their shared `fit` is in networks.py, and what follows a fit is in trained.py."""
