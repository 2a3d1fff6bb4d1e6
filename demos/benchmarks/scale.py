"""Data that are large: on disk, both ways, and at ten times the rows."""

import tempfile

import numpy as np
from sklearn import decomposition

from minidr import EFA, LDA, MCA, PCA, Autoencoder, Imputer, KernelPCA

from .data import answers, numbers, worst_gap
from .harness import Job, best_time, peak_megabytes


def on_disk(folder):
    X, block = (
        np.lib.format.open_memmap(f"{folder}/X.npy", "w+", float, (5_000_000, 100)),
        numbers(50_000, 100),
    )
    for start in range(0, len(X), len(block)):
        X[start : start + len(block)] = block
    X.flush()
    # Copies of a block have its correlations.
    expected = PCA(2, scale="standard").fit(block).explained_variance_

    def quality(Y, _):
        return f"variances off by {worst_gap(Y.var(axis=0, ddof=1), expected):.0e}"

    name = "PCA.fit_transform, a 4 GB memory-mapped file, k = 2"
    return Job(name, lambda: PCA(2, scale="standard").fit_transform(X), quality=quality)


def large_both_ways():
    X = numbers(20_000, 10_000, rank=100)
    peer = decomposition.PCA(20, svd_solver="randomized", random_state=0)

    def quality(*models):
        held = [np.var(model.transform(X), axis=0, ddof=1).sum() for model in models]
        return f"variance held is the peer's × {held[0] / held[1]:.8f}"

    name = "PCA, randomized, 20,000×10,000, k = 20"
    return Job(
        name, lambda: PCA(20, solver="randomized").fit(X), "scikit-learn", lambda: peer.fit(X), quality
    )


def in_batches():
    X = numbers(200_000, 60)

    def feed(model):
        return [model.partial_fit(batch) for batch in np.split(X, 40)][-1].explained_variance_

    def quality(*found):
        return "variances off by {:.0e}; peer {:.0e}".format(
            *(worst_gap(v, np.linalg.eigvalsh(np.cov(X.T))[:-6:-1]) for v in found)
        )

    return Job(
        "PCA.partial_fit, 40 batches of 5,000×60",
        lambda: feed(PCA(5)),
        "scikit-learn",
        lambda: feed(decomposition.IncrementalPCA(5)),
        quality,
    )


def growth_job(name, make, n, order):
    """`make(n)` prepares the work for n rows."""
    small, large = make(n // 10), make(n)

    def quality(*_):
        time, memory = (
            best_time(large)[0] / best_time(small)[0],
            peak_megabytes(large) / peak_megabytes(small),
        )
        return f"from a tenth of the rows: time ×{time:.1f}, memory ×{memory:.1f} (stated: {order})"

    return Job(f"{name}, {n:,} rows", large, quality=quality)


def jobs():
    with tempfile.TemporaryDirectory() as folder:
        yield on_disk(folder)
    yield large_both_ways()
    yield in_batches()

    def fitting(model, make_table):
        return lambda n: lambda X=make_table(n), y=np.arange(n) % 5: model.fit(X, y)  # noqa: B008

    def thirty_columns(n):
        return numbers(n, 30)

    linear = "n, n"
    yield growth_job("PCA", fitting(PCA(5), thirty_columns), 1_000_000, "n, 1")
    yield growth_job("MCA", fitting(MCA(), lambda n: answers(n, 10)), 1_000_000, linear)
    yield growth_job("LDA", fitting(LDA(), thirty_columns), 1_000_000, linear)
    yield growth_job("EFA", fitting(EFA(5), thirty_columns), 1_000_000, linear)
    yield growth_job("Autoencoder, 2 epochs", fitting(Autoencoder(epochs=2), thirty_columns), 200_000, linear)
    gappy = fitting(Imputer("pca"), lambda n: np.where(numbers(n, 30) > 9, np.nan, numbers(n, 30)))
    yield growth_job("Imputer, pca", gappy, 200_000, linear)
    yield growth_job("Kernel PCA", fitting(KernelPCA(), thirty_columns), 12_000, "n², n²")
