"""Plain sentences, computed from results, on what each axis contrasts and which method to use."""

from collections.abc import Sequence

import numpy as np

from .. import MCA, PCA
from ..maths.notation import Vector
from ..maths.numerics.distributions import chi_square_test
from ..plot.maps import category_names
from ..tables.columns import Table
from ..tables.labels import names_rows

CLEAR_GAIN = 0.9  # a network must get its error below this share of PCA's to be worth its opacity


def pca_sentences(pca: PCA, count: int) -> list[str]:
    return [
        _contrast(
            f"PC{a + 1} ({pca.explained_variance_ratio_[a]:.0%} of the variance)", pca.columns_, L, np.abs(L)
        )
        for a, L in enumerate(pca.loadings_.T[:count])
    ]


def mca_sentences(mca: MCA) -> list[str]:
    """Nothing is read into axes that chance alone would give."""
    Q, sizes = len(mca.columns_), np.unique([name for name, _ in mca.categories_], return_counts=True)[1] - 1
    # Summed over all pairs of columns.
    chi2 = mca.n_rows_ * (Q**2 * np.sum(mca.eigenvalues_**2) - sizes.sum()) / 2
    if not chi_square_test(chi2, int(sizes.sum() ** 2 - np.sum(sizes**2)) // 2).p_value < 0.05:
        return [
            "The categorical columns are no more related than chance would make them, so MCA's axes mean little."
        ]
    names = category_names(mca.categories_)
    return [
        _contrast(
            f"MCA axis {a + 1}", names, mca.category_coordinates_[:, a], np.sqrt(mca.contributions_[:, a])
        )
        for a in np.flatnonzero(mca.explained_variance_ratio_ > 0.01)
    ]


def looks_like_counts(table: Table, numeric: list[str]) -> bool:
    """A few rows with names, and nothing beside them but whole numbers from 0 up."""
    first, *others = table
    is_counts = all(table[name].dtype.kind == "i" and table[name].min() >= 0 for name in others)
    has_names = names_rows(first, table[first]) and len(set(table[first])) == len(table[first]) <= 50
    return is_counts and has_names and set(others) <= set(numeric)


def _contrast(axis: str, names: Sequence[str], sides: Vector, importance: Vector) -> str:
    """Name the few on each side that have at least half of the greatest importance."""
    strong = [
        j for j in np.argsort(-importance, kind="stable").tolist() if importance[j] >= importance.max() / 2
    ]
    high, low = ([names[j] for j in strong if sign * sides[j] > 0] for sign in (1, -1))
    if high and low:
        return f"{axis} sets {_some(high)} against {_some(low)}."
    return f"{axis} {'rises' if high else 'falls'} with {_some(high or low)}."


def _some(names: list[str]) -> str:
    names = [f"“{name}”" for name in names]
    shown = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def count_sentence(advised: int, pca: PCA) -> str:
    if not advised:
        return (
            "The numeric columns correlate no more than random ones would, so reducing them mostly loses"
            " information."
        )
    share = pca.eigenvalues_[:advised].sum() / pca.total_variance_
    return (
        f"Parallel analysis keeps {advised} principal component(s) of {len(pca.columns_)}, with {share:.0%}"
        " of the variance."
    )


def verdict(comparison: Table) -> str:
    """From a `compare` table of PCA and then the autoencoder, at the same sizes."""
    (linear, curved), ks = comparison["error"].reshape(2, -1), comparison["k"].reshape(2, -1)[0]
    is_worth_testing = linear > 1e-6
    ratios = np.where(is_worth_testing, curved / np.where(is_worth_testing, linear, 1), 1)
    if ratios[-1] < CLEAR_GAIN:
        return (
            f"Use the autoencoder to compress these columns: on held-out rows at k = {ks[-1]}, its error is"
            f" {1 - ratios[-1]:.0%} below PCA's, so the data are curved. Use PCA if you need axes that can be"
            " read."
        )
    gain = f" It wins only at k = {ks[ratios.argmin()]}, by {1 - ratios.min():.0%}." * bool(
        ratios.min() < CLEAR_GAIN
    )
    return (
        f"Use PCA for the numeric columns: on held-out rows at k = {ks[-1]}, the autoencoder's error is "
        f"{ratios[-1]:.2f} times PCA's, so curvature adds little.{gain}"
    )
