"""Axes from tables with missing values, and filling them in. These jobs belong to the group "analysis"."""

import numpy as np
import pandas as pd
from sklearn import decomposition
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from statsmodels.multivariate.pca import PCA as StatsmodelsPCA

from minidr import FAMD, PCA

from .data import named, numbers, worst_gap
from .harness import Job

K = 3
IMPUTERS = {"IterativeImputer": IterativeImputer(random_state=0), "KNNImputer": KNNImputer()}


def hidden_cells(n, p):
    return np.random.default_rng(0).random((n, p)) < 0.1


def axes_jobs(n, p):
    """Each side gives its variances and its axes, which are compared with those of the complete table."""
    complete = numbers(n, p, K)
    X, truth = np.where(hidden_cells(n, p), np.nan, complete), PCA(K).fit(complete)

    def axes_of(model):
        return model.explained_variance_, model.components_.T

    def by_statsmodels():
        found = StatsmodelsPCA(X, K, standardize=False, method="eig" if n > p else "svd", missing="fill-em")
        return found.eigenvals / (n - 1), found.eigenvecs

    def by_imputing():
        return axes_of(decomposition.PCA(K).fit(IMPUTERS["IterativeImputer"].fit_transform(X)))

    def quality(*sides):
        variances = [f"{worst_gap(found, truth.explained_variance_):.2%}" for found, _ in sides]
        angles = [f"{1 - np.sum((truth.components_ @ V) ** 2) / K:.1e}" for _, V in sides]
        return f"variances off by {' and '.join(variances)}; 1 − cos² is {' and '.join(angles)}"

    name = f'PCA(missing="em"), {n:,}×{p:,}, 10% missing'

    def ours():
        return axes_of(PCA(K, missing="em").fit(X))

    yield Job(name, ours, "statsmodels", by_statsmodels, quality)
    if n * p * p < 1e7:  # beyond this, it takes minutes
        yield Job(name, ours, "IterativeImputer", by_imputing, quality)


def fill_jobs(n, p):
    complete, is_hidden = numbers(n, p, K), hidden_cells(n, p)
    X = np.where(is_hidden, np.nan, complete)

    def quality(*sides):
        errors = [np.sqrt(np.mean((filled - complete)[is_hidden] ** 2)) for filled in sides]
        return "RMS errors {:.3f} and {:.3f}".format(*errors)

    for peer, imputer in IMPUTERS.items():
        yield Job(
            f"PCA.fit and fill, {n:,}×{p}, 10% missing",
            lambda: PCA(K, missing="em").fit(X).fill(X),
            peer,
            lambda imputer=imputer: imputer.fit_transform(X),
            quality,
        )


def mixed_fill_jobs(n, p):
    """Half of the columns are cut into three categories. The peers fill their indicators, and the largest wins."""
    complete, is_hidden, half = numbers(n, p, K), hidden_cells(n, p), p // 2
    words = np.array(["high", "low", "middle"], object)  # in the order of get_dummies
    answers = words[[1, 2, 0]][np.digitize(complete[:, half:], [4.3, 5.7])]
    frame = pd.DataFrame(named(complete[:, :half]) | {f"q{j}": x for j, x in enumerate(answers.T)}).mask(
        is_hidden
    )

    def by_peer(imputer):
        coded = pd.get_dummies(frame, dtype=float).to_numpy(copy=True)
        coded[:, half:][is_hidden[:, half:].repeat(3, axis=1)] = np.nan
        filled = imputer.fit_transform(coded)
        return np.hstack([filled[:, :half], words[filled[:, half:].reshape(n, -1, 3).argmax(axis=2)]])

    def quality(*sides):
        squares = [(side[:, :half] - complete[:, :half])[is_hidden[:, :half]] ** 2 for side in sides]
        errors = [f"{np.sqrt(np.mean(each)):.3f}" for each in squares]
        wrong = [f"{np.mean((side[:, half:] != answers)[is_hidden[:, half:]]):.0%}" for side in sides]
        return f"RMS errors {' and '.join(errors)}; wrong answers {' and '.join(wrong)}"

    for peer, imputer in IMPUTERS.items():
        yield Job(
            f"FAMD.fit and fill, {n:,}×{p}, 10% missing",
            lambda: FAMD(K, missing="em").fit(frame).fill(frame),
            peer,
            lambda imputer=imputer: by_peer(imputer),
            quality,
        )


def jobs():
    for n, p in ((300, 10), (5000, 30), (100_000, 60), (64, 6830)):
        yield from axes_jobs(n, p)
    for n, p in ((300, 10), (5000, 20)):
        yield from fill_jobs(n, p)
        yield from mixed_fill_jobs(n, p)
