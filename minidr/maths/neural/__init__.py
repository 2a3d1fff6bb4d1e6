"""The autoencoder, with backpropagation written by hand.

Read layers.py, losses.py, autoencoder.py, optimizers.py and training.py, in that order: they are the
whole method. Each other file adds one thing to it: regularisation.py, early_stopping.py, pca_start.py,
softmax.py for categories, vae.py, and economies.py for wide networks.
"""
