"""Where does a new row belong on a finished t-SNE or UMAP map?

The map stays fixed, and the new point y is drawn to its neighbours' positions yⱼ by its ties pⱼ.
We minimise t-SNE's attraction, Σ pⱼ log(1 + ‖y − yⱼ‖²), which UMAP's resembles. Its gradient is zero when

    y = Σ pⱼwⱼ yⱼ / Σ pⱼwⱼ,      where wⱼ = 1 / (1 + ‖y − yⱼ‖²)

and repeating this weighted mean never goes uphill. Far neighbours get little weight, so a row torn
between two clusters joins one of them, where a plain mean would strand it in the gap. There is no
chance in this, and no new row affects another.

Comaniciu and Meer (2002), Mean shift: a robust approach toward feature space analysis.
"""

import numpy as np

from ..notation import Matrix


def place(positions: Matrix, ties: Matrix) -> Matrix:
    """New points (n, k), from their neighbours' positions (n, m, k) and their ties to them (n, m)."""

    def squared_distances(Y: Matrix) -> Matrix:
        D = positions - Y[:, None, :]
        return np.einsum("nmk,nmk->nm", D, D)

    # Start at whichever of the five nearest neighbours has the lowest cost.
    candidates = positions[:, :5]
    costs = [(ties * np.log1p(squared_distances(Y))).sum(axis=1) for Y in candidates.swapaxes(0, 1)]
    Y = candidates[np.arange(len(ties)), np.argmin(np.round(costs, 9), axis=0)]
    for _ in range(10):
        weights = ties / (1 + squared_distances(Y))
        Y = (weights[:, None, :] @ positions)[:, 0] / weights.sum(axis=1, keepdims=True)
    return Y
