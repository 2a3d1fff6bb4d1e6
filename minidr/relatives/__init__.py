"""The methods that stand around PCA, MCA and the autoencoder. Each file or folder can be read on its own."""
