"""The theorems of PCA, MCA and the autoencoder, in the order of the course. `make theorems` prints them.

Lesson 13 teaches how to write such tests. Read drawn.py for the matrices that they are tried on.
"""
