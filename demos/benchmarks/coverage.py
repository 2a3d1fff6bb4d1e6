"""How often do the bootstrap's 95% intervals hold the truth? Run as python -m demos.benchmarks.coverage."""

import copy

import numpy as np

from minidr import EFA, FAMD, MCA, PCA, bootstrap

N_SAMPLES, N_ROWS = 100, 300


def population(n, rng):
    """Eight numbers from two traits of unequal strength, and the same cut into three answers each."""
    L = np.array([[0.8, 0.8, 0.7, 0.7, 0.6, 0.2, 0.1, 0], [0, 0.1, 0, 0.1, 0, 0.7, 0.6, 0.6]])
    X = rng.standard_normal((n, 2)) @ L + rng.standard_normal((n, 8)) * np.sqrt(1 - (L**2).sum(axis=0))
    numbers = {f"x{j}": x for j, x in enumerate(X.T)}
    words = np.array(["low", "middle", "high"])
    answers = {f"q{j}": words[np.digitize(x, [-0.5, 0.5])] for j, x in enumerate(X.T)}
    return numbers | answers


def values(model):
    return model.category_coordinates_ if isinstance(model, MCA) else model.loadings_


def share_inside(intervals, truth):
    return np.mean((intervals[..., 0] <= truth) & (truth <= intervals[..., 1]))


def with_missing(table, share, rng):
    """The table with this share of its values missing at random."""
    blanks = {"f": np.nan, "U": np.array(None)}
    return {name: np.where(rng.random(len(x)) < share, blanks[x.dtype.kind], x) for name, x in table.items()}


def coverage(model, names, share_missing):
    """Of the variances, and of the loadings or coordinates. The truth is a fit to a million rows."""
    rng = np.random.default_rng(0)

    def draw(n):
        table = population(n, rng)
        return {name: table[name] for name in names}

    truth = copy.copy(model).fit(draw(1_000_000))
    shares = []
    for _ in range(N_SAMPLES):
        table = with_missing(draw(N_ROWS), share_missing, rng)
        found = bootstrap(model.fit(table), table)
        signs = np.sign(np.sum(values(model) * values(truth), axis=0))
        shares.append(
            (
                share_inside(found.explained_variance, truth.explained_variance_),
                share_inside(found.loadings, values(truth) * signs),
            )
        )
    return np.mean(shares, axis=0)


if __name__ == "__main__":
    numbers, answers = [f"x{j}" for j in range(8)], [f"q{j}" for j in range(8)]
    for model, names in (
        (PCA(2, scale="standard"), numbers),
        (MCA(2), answers),
        (FAMD(2), numbers[::2] + answers[1::2]),
        (EFA(2), numbers),
    ):
        model.set_params(missing="pairwise" if isinstance(model, EFA) else "em")
        shares = [f"{share:.0%}" for missing in (0, 0.1) for share in coverage(model, names, missing)]
        print(f"| `{type(model).__name__}` | {' | '.join(shares)} |", flush=True)
