"""Kernel PCA, t-SNE and UMAP. The steps that the last two share are in neighbor_maps.py."""
