"""PCA, CA, MCA, FAMD and LDA.

Read `fit` in base.py first, which the first four share, and then `learn` in pca.py.
"""
