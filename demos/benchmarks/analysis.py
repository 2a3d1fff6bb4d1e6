"""Mixed tables, and the questions that follow a first map. Most have a small and a large input."""

import numpy as np
import pandas as pd
import polars as pl
import prince
from sklearn import decomposition
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

from minidr import (
    CA,
    FAMD,
    MCA,
    PCA,
    bootstrap,
    cluster,
    cross_validate_components,
    datasets,
    describe,
    diagnose,
)

from . import missing
from .data import answers, matrix, named, numbers, word_counts, worst_gap
from .harness import Job


def mixed(n):
    """Ten columns of numbers, and ten of categories."""
    return named(numbers(n, 10)) | answers(n, 10)


def famd_job(frame):
    def quality(ours, theirs):
        return f"eigenvalues agree to {worst_gap(ours.explained_variance_, theirs.eigenvalues_):.0e}"

    name, peer = f"FAMD, {len(frame):,}×20, pandas", prince.FAMD(random_state=0)
    return Job(name, lambda: FAMD().fit(frame), "prince", lambda: peer.fit(frame), quality)


def bootstrap_job(name, X, n_draws):
    """The peer only refits: it does not match the axes, or find intervals for the loadings."""

    def loop():
        rng, variances = np.random.default_rng(0), []
        for _ in range(n_draws):
            Z = StandardScaler().fit_transform(X[rng.integers(len(X), size=len(X))])
            variances.append(decomposition.PCA(5).fit(Z).explained_variance_)
        return np.quantile(variances, [0.025, 0.975], axis=0).T

    def quality(ours, theirs):
        return f"intervals agree to {worst_gap(ours.explained_variance, theirs):.1%}"

    model = PCA(5, scale="standard").fit(X)
    title = f"bootstrap of PCA, {name}, {n_draws} draws"
    return Job(title, lambda: bootstrap(model, X, n_draws=n_draws), "scikit-learn", loop, quality)


def cluster_job(n):
    Y = numbers(n, 5) + 4 * (np.arange(n) % 4)[:, None]

    def quality(ours, theirs):
        within = np.sum((Y - ours.centres[ours.labels]) ** 2)
        return f"sum of squares is the peer's × {within / theirs.inertia_:.4f}"

    peer = KMeans(4, n_init=30 if n <= 5000 else 10, random_state=0)  # as many starts as ours
    yield Job(
        f"cluster, {n:,}×5, 4 groups", lambda: cluster(Y, 4), "scikit-learn", lambda: peer.fit(Y), quality
    )
    yield Job(f"cluster, {n:,}×5, left to choose", lambda: cluster(Y))


def questions(n, p):
    X, size, weights = numbers(n, p), f"{n:,}×{p}", 1.0 + np.arange(n) % 7
    frame, labels = pd.DataFrame(named(X)), pd.DataFrame(answers(n, 10))
    pca, peer, mca = (
        PCA(5).fit(X),
        decomposition.PCA(5, svd_solver="covariance_eigh").fit(X),
        MCA().fit(labels),
    )
    Y, both, C = pca.transform(X), frame.join(labels), np.cov(X.T)

    def same_score(ours, theirs):
        return f"agree to {abs(ours - theirs):.0e}"

    yield Job(f"PCA.score, {size}", lambda: pca.score(X), "scikit-learn", lambda: peer.score(X), same_score)
    yield Job(f"PCA, weighted, {size}", lambda: PCA(5).fit(X, sample_weight=weights))
    yield Job(f"PCA.fit_covariance, {p}×{p}", lambda: PCA(5).fit_covariance(C, n))
    yield Job(f"diagnose of PCA, {size}", lambda: diagnose(pca, X))
    yield Job(f"diagnose of MCA, pandas, {n:,}×10", lambda: diagnose(mca, labels))
    yield Job(f"describe, weighted, pandas, {n:,}×{p + 10}", lambda: describe(Y, both, weights=weights))
    yield Job(f"cross_validate_components, {size}", lambda: cross_validate_components(X))


def jobs():
    for n in (1000, 10_000, 100_000):
        yield famd_job(pd.DataFrame(mixed(n)))
    frame = pl.from_pandas(pd.DataFrame(mixed(100_000)))
    yield Job("FAMD.fit_transform, 100,000×20, polars", lambda: FAMD().fit_transform(frame))
    counts = word_counts(50_000, 20_000)
    yield Job("CA, sparse, 50,000×20,000, k = 10", lambda: CA(10).fit(counts))

    bfi, tea = matrix(datasets.load("bfi").data), datasets.load("tea").data
    yield bootstrap_job("bfi, 2,436×25", bfi[~np.isnan(bfi).any(axis=1)], 200)
    yield bootstrap_job("50,000×40", numbers(50_000, 40), 50)
    mca = MCA().fit(tea)
    yield Job("bootstrap of MCA, tea, 300×18, 200 draws", lambda: bootstrap(mca, tea))
    table = mixed(10_000)
    famd = FAMD().fit(table)
    yield Job("bootstrap of FAMD, 10,000×20, 200 draws", lambda: bootstrap(famd, table))

    yield from missing.jobs()

    wide = numbers(100, 3000)
    yield Job('PCA("parallel"), 100×3,000', lambda: PCA("parallel", scale="standard").fit(wide))
    for n, p in ((400, 12), (200_000, 60)):
        yield from questions(n, p)
        yield from cluster_job(n)
