"""PCA, MCA, LDA and kernel PCA."""

import subprocess
import sys
import tempfile

import numpy as np
import pandas as pd
import prince
from scipy import sparse
from sklearn import decomposition
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from minidr import LDA, MCA, PCA, KernelPCA, datasets, write_csv

from .data import answers, matrix, numbers, pictures, word_counts, worst_gap
from .harness import Job, in_r


def same_shares(ours, theirs):
    theirs = theirs[-1] if hasattr(theirs, "steps") else theirs
    return (
        "variance shares agree to"
        f" {worst_gap(ours.explained_variance_ratio_, theirs.explained_variance_ratio_):.0e}"
    )


def pca_job(name, X, k, scale=None):
    def peer():
        model = decomposition.PCA(k, random_state=0)
        return (make_pipeline(StandardScaler(), model) if scale else model).fit(X)

    def errors(ours, theirs):
        Z = X - X.mean(axis=0)
        exact = np.linalg.eigvalsh(Z @ Z.T if len(Z) < Z.shape[1] else Z.T @ Z)[::-1][:k] / (len(Z) - 1)
        return "variances off by {:.0e}; peer {:.0e}".format(
            *(worst_gap(m.explained_variance_, exact) for m in (ours, theirs))
        )

    size = f"{len(X):,}×{X.shape[1]:,}" + (f", k = {k}" if k else "")
    return Job(
        f"PCA, {name}{size}",
        lambda: PCA(k, scale=scale).fit(X),
        "scikit-learn",
        peer,
        same_shares if scale else errors,
    )


def sparse_job(name, X):
    def quality(ours, theirs):
        return f"variances agree to {worst_gap(ours.explained_variance_, theirs.explained_variance_):.0e}"

    peer = decomposition.PCA(10, svd_solver="arpack", random_state=0)
    title = f"PCA, {name}, {X.shape[0]:,}×{X.shape[1]:,}, k = 10"
    return Job(title, lambda: PCA(10).fit(X), "scikit-learn", lambda: peer.fit(X), quality)


def mca_job(name, frame):
    def quality(ours, theirs):
        return f"eigenvalues agree to {worst_gap(ours.eigenvalues_[:2], theirs.eigenvalues_):.0e}"

    return Job(
        f"MCA, {name}",
        lambda: MCA().fit(frame),
        "prince",
        lambda: prince.MCA(random_state=0).fit(frame),
        quality,
    )


def lda_job(X, y):
    peer = LinearDiscriminantAnalysis(
        solver="eigen" if np.linalg.matrix_rank(np.cov(X[:20_000].T)) == X.shape[1] else "svd"
    )

    def quality(ours, theirs):
        return f"accuracy {ours.score(X, y):.4f}; peer {theirs.score(X, y):.4f}"

    return Job(
        f"LDA, {len(X):,}×{X.shape[1]}",
        lambda: LDA().fit(X, y),
        "scikit-learn",
        lambda: peer.fit(X, y),
        quality,
    )


def kernel_job(X, k):
    peer = decomposition.KernelPCA(k, kernel="rbf", gamma=0.01, eigen_solver="randomized", random_state=0)

    def quality(ours, theirs):
        return (
            "eigenvalues agree to"
            f" {worst_gap(ours.explained_variance_ * (len(X) - 1), theirs.eigenvalues_):.0e}"
        )

    name = f"Kernel PCA, {len(X):,}×{X.shape[1]}, k = {k}"
    return Job(name, lambda: KernelPCA(k, gamma=0.01).fit(X), "scikit-learn", lambda: peer.fit(X), quality)


def importing(module):
    return lambda: subprocess.run([sys.executable, "-c", f"import {module}"], check=True)


def jobs():
    X, y = pictures()
    yield pca_job("standardised, ", matrix(datasets.load("holzinger_swineford").data), None, "standard")
    for n in (1000, 30_000, 1_000_000):
        yield pca_job("standardised, ", numbers(n, 50), 10, "standard")
    yield pca_job("standardised, ", X, 50, "standard")
    yield pca_job("", X, 50)
    yield pca_job("", X[:5000], 50)
    yield pca_job("", numbers(500, 20_000, rank=30), 10)
    yield pca_job("standardised, ", numbers(30_000, 200), 5, "standard")
    yield pca_job("standardised, far from zero, ", numbers(1_000_000, 50) + 1000, 10, "standard")
    yield pca_job("", numbers(3000, 2500, rank=30), 10)
    for n, p in ((5000, 2000), (50_000, 20_000), (300_000, 50_000)):
        yield sparse_job("sparse", word_counts(n, p))
    yield sparse_job(
        "sparse noise", sparse.random_array((50_000, 20_000), density=0.0045, format="csr", rng=0)
    )

    table = answers(100_000, 20)
    for n in (1000, 10_000, 100_000):
        yield mca_job(f"{n:,}×20, text", pd.DataFrame(table)[:n])
    yield mca_job("100,000×20, text as Python objects", pd.DataFrame(table, dtype=object))
    yield mca_job("100,000×20, pandas categoricals", pd.DataFrame(table).astype("category"))
    yield mca_job("tea, 300×18", pd.DataFrame(datasets.load("tea").data))
    with tempfile.TemporaryDirectory() as folder:
        write_csv(table, f"{folder}/answers.csv")
        setup = f"library(FactoMineR); d <- read.csv('{folder}/answers.csv', stringsAsFactors = TRUE)"
        seconds, values = in_r(setup, "MCA(d, ncp = 2, graph = FALSE)$eig[1:2, 1]")
    if seconds:
        yield Job(
            "MCA, 100,000×20, a dict of text",
            lambda: MCA().fit(table),
            "FactoMineR",
            seconds,
            lambda ours, _: f"eigenvalues agree to {worst_gap(ours.eigenvalues_[:2], values):.0e}",
        )

    yield lda_job(X, y)
    yield lda_job(numbers(2000, 30) + np.arange(2000)[:, None] % 4, np.arange(2000) % 4)
    yield kernel_job(X[:5000], 20)
    yield kernel_job(numbers(1500, 20), 5)
    yield Job(
        "import",
        importing("minidr"),
        "scikit-learn",
        importing("sklearn.decomposition"),
        trace=False,
    )
