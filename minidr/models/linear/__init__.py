"""PCA, CA, MCA and LDA. Read `fit` in pca.py first: the others follow its pattern."""
