"""Curved maps, drawn from which rows are alike.

All start from analysis/distances.py.
For t-SNE and UMAP, read neighbors.py and affinities.py, then tsne.py or umap.py.
cells.py and repulsion.py serve large tables. kernel_pca.py needs no neighbours, and trust.py judges a finished map.
"""
