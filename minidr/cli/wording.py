"""The report's findings as plain sentences. Nothing is decided here."""

from collections.abc import Sequence

import numpy as np

from ..maths.notation import Matrix, Vector
from ..models.maps.neighbor_maps import MISREADING
from ..plot.maps import category_names
from .curves import CLEAR_GAIN, Curvature, Map
from .findings import Components, Correspondences


def of_components(found: Components) -> list[str]:
    pca, count = found.model, found.advice.n_components
    if not count:
        return [
            "The numeric columns correlate no more than random ones would, so reducing them mostly loses"
            " information."
        ]
    share = pca.eigenvalues_[:count].sum() / pca.total_variance_
    sentences = [
        f"Parallel analysis keeps {count} principal component(s) of {len(pca.columns_)}, with {share:.0%}"
        " of the variance."
    ]
    for axes in found.axes:
        a, L = axes.start, pca.loadings_
        if len(axes) > 1:
            sentences.append(_tie("Components", axes, pca.columns_, L**2))
        else:
            axis = f"PC{a + 1} ({pca.explained_variance_ratio_[a]:.0%} of the variance)"
            sentences.append(_contrast(axis, pca.columns_, L[:, a], np.abs(L[:, a])))
    return sentences


def of_correspondences(found: Correspondences) -> list[str]:
    if not found.axes:
        return [
            "The categorical columns are no more related than chance would make them, so MCA's axes mean little."
        ]
    mca, sentences = found.model, []
    names = category_names(mca.categories_)
    for axes in found.axes:
        a = axes.start
        if len(axes) > 1:
            sentences.append(_tie("MCA's axes", axes, names, mca.contributions_))
        else:
            sides, importance = mca.category_coordinates_[:, a], np.sqrt(mca.contributions_[:, a])
            sentences.append(_contrast(f"MCA axis {a + 1}", names, sides, importance))
    return sentences


def of_curvature(found: Curvature) -> str:
    _, k, ratio, is_curved = found
    if is_curved:
        return (
            f"Use the autoencoder to compress these columns: on held-out rows at k = {k}, its error is"
            f" {1 - ratio:.0%} below PCA's. It gains clearly less on shuffled copies, so the data are curved."
            " Use PCA if you need axes that can be read."
        )
    if ratio < CLEAR_GAIN:
        return (
            f"Use PCA for the numeric columns: on held-out rows at k = {k}, the autoencoder's error is"
            f" {1 - ratio:.0%} below PCA's, but shuffled copies show that such a gain needs no curve."
        )
    return (
        f"Use PCA for the numeric columns: on held-out rows, the autoencoder's error is at best {ratio:.2f}"
        f" times PCA's (at k = {k}). That is too small a gain to show a curve."
    )


def of_map(found: Map) -> str:
    return (
        f"The UMAP map below has a trustworthiness of {found.trust:.2f}, against {found.pca_trust:.2f} for two"
        " principal components (1 means that no neighbour is false). UMAP usually wins by this measure, even on"
        f" noise. {MISREADING}"
    )


def _contrast(axis: str, names: Sequence[str], sides: Vector, importance: Vector) -> str:
    strong = _strongest(importance)
    high, low = ([names[j] for j in strong if sign * sides[j] > 0] for sign in (1, -1))
    if high and low:
        return f"{axis} sets {_some(high)} against {_some(low)}."
    return f"{axis} {'rises' if high else 'falls'} with {_some(high or low)}."


def _tie(kind: str, axes: range, names: Sequence[str], shares: Matrix) -> str:
    """However tied axes are turned, the sum of each name's shares in them stays the same."""
    which = f"{axes.start + 1} {'and' if len(axes) == 2 else 'to'} {axes.stop}"
    sentence = f"{kind} {which} are too close in variance to tell apart, so they cannot be read one by one."
    if axes.stop > shares.shape[1]:
        return sentence
    strong = _strongest(np.sqrt(shares[:, axes].sum(axis=1)))
    return f"{sentence} Together they are shaped most by {_some([names[j] for j in strong])}."


def _strongest(importance: Vector) -> list[int]:
    """Those with at least half of the greatest importance, greatest first."""
    order = np.argsort(-importance, kind="stable").tolist()
    return [j for j in order if importance[j] >= importance.max() / 2]


def _some(names: list[str]) -> str:
    names = [f"“{name}”" for name in names]
    shown = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
