"""Figures. Each function takes an optional `ax`, returns what it drew on, and never calls `show`.

Components are numbered from 1, as on the axes. `color` is a label or a number for each row.
"""

from .bars import contributions, items, loadings
from .curves import error_curves, loss_curves, scree
from .grids import correlation_heatmap, heatmap, images, missing
from .maps import biplot, category_map, correlation_circle
from .overview import overview
from .path import path_diagram
from .points import embedding, embeddings, pairs, scores

__all__ = [
    "biplot",
    "category_map",
    "contributions",
    "correlation_circle",
    "correlation_heatmap",
    "embedding",
    "embeddings",
    "error_curves",
    "heatmap",
    "images",
    "items",
    "loadings",
    "loss_curves",
    "missing",
    "overview",
    "pairs",
    "path_diagram",
    "scores",
    "scree",
]
