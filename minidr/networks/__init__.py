"""What the autoencoder and the VAE share. Read minidr/autoencoder.py first, whose `fit` names each step."""
