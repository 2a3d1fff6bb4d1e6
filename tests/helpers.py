"""Generated tables, and small oracles that several test files share."""

import sys
from functools import cache
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

import minidr
from minidr import datasets

load = cache(datasets.load)
rngs = st.integers(0, 2**32 - 1).map(np.random.default_rng)

# A small table whose MCA is known from FactoMineR.
D = {"a": list("xxyyzzxy"), "b": list("ppqqpqqp"), "c": list("uuuvvvuv")}
THREE_FACTORS = """
    visual  =~ t01_visperc + t02_cubes + t04_lozenges
    textual =~ t06_paracomp + t07_sentcomp + t09_wordmean
    speed   =~ t10_addition + t12_countdot + t13_sccaps
"""


def close(actual, expected, tolerance=1e-8, *, size=None, equal_nan=False):
    """Equal in shape, and in value to within `tolerance` times the largest expected value.

    Zeros have no size, so if nothing else is expected then the tolerance is absolute. If what is expected
    may be mere rounding error, give the `size` of the numbers that it came from.
    """
    __tracebackhide__ = True
    actual, expected = np.asarray(actual, float), np.asarray(expected, float)
    if expected.ndim and actual.shape != expected.shape:
        raise AssertionError(f"got shape {actual.shape}, but expected {expected.shape}")
    if size is None:
        size = np.abs(expected[np.isfinite(expected)]).max(initial=0) or 1
    if not np.isclose(actual, expected, rtol=0, atol=tolerance * size, equal_nan=equal_nan).all():
        with np.errstate(all="ignore"):
            gap = np.abs(actual - expected).max()
        # Rounding error is printed as 0, unless the gap is that small too.
        with np.printoptions(
            precision=6, suppress=bool(gap > 1e-5), threshold=36, edgeitems=2, linewidth=100
        ):
            raise AssertionError(f"off by {gap:.3g}. Got\n{actual}\nbut expected\n{expected}")


def matrix(table):
    return np.column_stack(list(table.values())).astype(float)


def flips(A, B):
    """The signs that turn A's columns the way of B's."""
    return np.where(np.sum(np.asarray(A) * B, axis=0) < 0, -1, 1)


def close_up_to_sign(actual, expected, tolerance=1e-8):
    close(actual * flips(actual, expected), expected, tolerance)


def orthonormal(rng, rows, columns):
    return np.linalg.qr(rng.standard_normal((rows, columns)))[0]


def with_covariance(C, n, rng=None):
    """n rows whose mean is exactly 0, and whose sample covariance is exactly C."""
    noise = (rng or np.random.default_rng(0)).standard_normal((n, len(C)))
    return np.sqrt(n - 1) * np.linalg.qr(noise - noise.mean(axis=0))[0] @ np.linalg.cholesky(C).T


def squared_distances(A, B=None):
    return ((A[:, None] - (A if B is None else B)[None]) ** 2).sum(axis=2)


def chi_square_distances(N):
    """Squared, between the rows' profiles, with each column weighted by one over its mass."""
    return squared_distances(N / N.sum(axis=1, keepdims=True) / np.sqrt(N.sum(axis=0) / N.sum()))


def finite_differences(f, x, step=1e-6):
    """The gradient of f() with respect to the array x, which f reads and which is nudged in place."""
    gradient = np.empty(x.shape)
    for place in np.ndindex(x.shape):
        value = x[place]
        x[place] = value + step
        above = f()
        x[place] = value - step
        gradient[place] = (above - f()) / (2 * step)
        x[place] = value
    return gradient


AWKWARD = ("plain", "wide", "rank-deficient", "tied", "constant column", "huge offset")


@st.composite
def numeric_tables(draw, kinds=AWKWARD):
    """Tables with well-separated variances, unless the kind says otherwise."""
    kind, rng, p = draw(st.sampled_from(kinds)), draw(rngs), draw(st.integers(3, 8))
    n = draw(st.integers(3, p)) if kind == "wide" else draw(st.integers(p + 2, 40))
    p += 2 * (kind == "wide")
    rank = min(n - 1, p - (kind == "rank-deficient"))
    spreads = np.repeat([3.0, 1.0], [2, rank - 2]) if kind == "tied" else 3 * 0.7 ** np.arange(rank)
    X = with_covariance(np.diag(spreads**2), n, rng) @ orthonormal(rng, p, rank).T + rng.standard_normal(p)
    if kind == "constant column":
        X = np.insert(X, rng.integers(p), 0.1, axis=1)
    if kind == "huge offset":
        X = np.round(X * 1024) / 1024 + 1.7e9  # exact, so that the data lose nothing to the offset
    return X


@st.composite
def categorical_tables(draw, most_levels=4):
    """Dicts of related text columns, in each of which every level occurs."""
    rng, n, Q = draw(rngs), draw(st.integers(12, 50)), draw(st.integers(2, 5))
    trait, table = rng.standard_normal(n), {}
    for q in range(Q):
        levels = rng.integers(2, most_levels + 1)
        cuts = np.sort(rng.choice(np.arange(1, n), levels - 1, replace=False))
        ranks = np.argsort(np.argsort(trait + rng.standard_normal(n)))
        table[f"q{q}"] = np.array(list("abcdefgh"))[np.searchsorted(cuts, ranks, side="right")]
    return table


def indicator_of(table):
    """The indicator matrix, straight from its definition."""
    return np.array([np.asarray(x) == v for x in table.values() for v in sorted(set(x))], float).T


def rows_of(table, rows):
    return {name: np.asarray(column)[rows] for name, column in table.items()}


def files_entered(action):
    """The package's files whose code runs during action(), such as "maths/pca.py"."""
    package, files, before = Path(minidr.__file__).parent, set(), sys.getprofile()
    sys.setprofile(lambda frame, event, _: files.add(frame.f_code.co_filename))
    try:
        action()
    finally:
        sys.setprofile(before)
    return {path.relative_to(package).as_posix() for path in map(Path, files) if path.is_relative_to(package)}
