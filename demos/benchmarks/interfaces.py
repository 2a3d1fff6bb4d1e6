"""Everything else that users call: new rows, imputers, data frames and files. Each has a small and a large input."""

import tempfile

import numpy as np
import pandas as pd
import polars as pl
import prince
import pyarrow as pa
from sklearn import decomposition, impute, manifold
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from minidr import MCA, PCA, Autoencoder, Imputer, read_csv, trustworthiness, write_csv

from .data import answers, matrix, named, numbers
from .harness import Job


def agree(ours, theirs):
    return f"agree to {np.abs(np.abs(ours) - np.abs(np.asarray(theirs))).max():.0e}"


def scaled_pca():
    return make_pipeline(StandardScaler(), decomposition.PCA(5, svd_solver="covariance_eigh"))


def new_rows(n, p):
    X, size = numbers(n, p), f"{n:,}×{p}"
    ours, theirs = PCA(5).fit(X), decomposition.PCA(5, svd_solver="covariance_eigh").fit(X)
    Y = ours.transform(X)
    yield Job(
        f"PCA.transform, {size}",
        lambda: ours.transform(X),
        "scikit-learn",
        lambda: theirs.transform(X),
        agree,
    )
    yield Job(
        f"PCA.inverse_transform, {size}",
        lambda: ours.inverse_transform(Y),
        "scikit-learn",
        lambda: theirs.inverse_transform(Y),
        agree,
    )
    network = Autoencoder(5, epochs=1).fit(X[:2000])
    yield Job(f"Autoencoder.transform, {size}", lambda: network.transform(X))
    labels = pd.DataFrame(answers(n // 2, 20))
    mca, peer = MCA().fit(labels), prince.MCA(engine="scipy").fit(labels)
    yield Job(
        f"MCA.transform, {n // 2:,}×20",
        lambda: mca.transform(labels),
        "prince",
        lambda: peer.transform(labels),
        agree,
    )


def frame_job(library, frame):
    def quality(ours, theirs):
        return agree(ours, theirs * np.sqrt(1 - 1 / len(frame)))  # scikit-learn's variance divides by n

    name = f"PCA.fit_transform, standardised, {library}, {len(frame):,}×{frame.shape[1]}"
    return Job(
        name,
        lambda: PCA(5, scale="standard").fit_transform(frame),
        "scikit-learn",
        lambda: scaled_pca().fit_transform(frame),
        quality,
    )


def imputer_job(strategy, peer, n, p):
    truth = numbers(n, p, rank=3)
    X = np.where(np.random.default_rng(0).random(truth.shape) < 0.1, np.nan, truth)

    def quality(*filled):
        return "error {:.3f}; peer {:.3f}".format(
            *(np.sqrt(np.mean((A - truth)[np.isnan(X)] ** 2)) for A in filled)
        )

    ours = Imputer(strategy, n_components=3)
    return Job(
        f"Imputer, {strategy}, {n:,}×{p}",
        lambda: ours.fit_transform(X),
        "scikit-learn",
        lambda: peer.fit_transform(X),
        quality,
    )


def file_jobs(name, table, path):
    write_csv(table, path)

    def quality(ours, theirs):
        numeric = {name: x for name, x in ours.items() if x.dtype != object}
        return agree(np.nan_to_num(matrix(numeric)), theirs[list(numeric)].fillna(0))

    def ours():
        return read_csv(path)

    def loadtxt():
        """It cannot read a gap as a number, so a mixed file is only cut into strings."""
        is_numbers = all(np.asarray(x).dtype.kind == "f" for x in table.values())
        return np.loadtxt(path, float if is_numbers else object, delimiter=",", quotechar='"', skiprows=1)

    yield Job(f"read_csv, {name}", ours, "np.loadtxt", loadtxt)
    yield Job(f"read_csv, {name}", ours, "pandas", lambda: pd.read_csv(path), quality)


def jobs():
    for n, p in ((400, 12), (200_000, 60)):
        yield from new_rows(n, p)
        for library, make in (("pandas", pd.DataFrame), ("polars", pl.DataFrame), ("pyarrow", pa.table)):
            yield frame_job(library, make(named(numbers(n, p))))
    peers = {"mean": impute.SimpleImputer(), "median": impute.SimpleImputer(strategy="median")}
    peers |= {"knn": impute.KNNImputer(), "pca": impute.IterativeImputer()}
    for strategy, peer in peers.items():
        yield imputer_job(strategy, peer, 400, 12)
        yield imputer_job(strategy, peer, {"knn": 5000, "pca": 20_000}.get(strategy, 200_000), 30)
    X = numbers(4000, 30)
    yield Job(
        "trustworthiness, 4,000×30",
        lambda: trustworthiness(X, X[:, :2]),
        "scikit-learn",
        lambda: manifold.trustworthiness(X, X[:, :2]),
        agree,
    )
    with tempfile.TemporaryDirectory() as folder:
        X = numbers(100_000, 50)
        yield from file_jobs("100,000×50 numbers of 6 decimals", named(X.round(6)), f"{folder}/a.csv")
        yield from file_jobs("100,000×50 numbers of 17 digits", named(X), f"{folder}/a.csv")
        gappy = named(np.where(X[:, :20] > 9, np.nan, X[:, :20].round(2)))
        yield from file_jobs("100,000×25 with gaps and text", gappy | answers(100_000, 5), f"{folder}/a.csv")
        yield from file_jobs("400×12", named(X[:400, :12].round(3)), f"{folder}/a.csv")
        scores = named(X[:, :10])
        yield Job(
            "write_csv, 100,000×10",
            lambda: write_csv(scores, f"{folder}/b.csv"),
            "pandas",
            lambda: pd.DataFrame(scores).to_csv(f"{folder}/b.csv", index=False),
        )
