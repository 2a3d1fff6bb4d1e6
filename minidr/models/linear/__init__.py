"""PCA, CA, MCA, FAMD and LDA.

Read `fit` in pca.py first, and then pca_routes.py: the other estimators follow the same pattern.
"""
