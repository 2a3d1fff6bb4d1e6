"""The mathematics: arrays in, arrays out, numpy only.

Start with pca.py, then ca.py and mca.py, then neural/. Each is a whole method, and needs no file but
notation.py. eigen.py shows what `eigh` and `svd` do inside. The other families have a folder each.
"""
