"""Curved maps, drawn from which rows are alike.

kernel_pca.py stands alone. For t-SNE and UMAP, read neighbors.py and affinities.py, then tsne.py or umap.py.
"""
