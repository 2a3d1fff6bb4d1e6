"""Kernel PCA, t-SNE and UMAP. The last two share their `fit`, in neighbor_maps.py."""
