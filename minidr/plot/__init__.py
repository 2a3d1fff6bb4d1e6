"""Figures. Each function takes an optional `ax`, returns what it drew on, and never calls `show`.

Components are numbered from 1, as on the axes. Maps have the same scale on every axis. Colours follow
matplotlib's style, light or dark.

`color` is a label or a number for each row, and `labels` a name for each. Either may be the name of a column
of X, and a pandas series is lined up with X by its index. Rows are labelled unasked if X has an index of text,
or at most 60 rows and a column of text that differs in each. `labels=False` turns that off, and `labels=True`
labels any table, by row number if need be. A row whose label is None gets none. Of more than 60 rows, the 20
furthest out are labelled, and a line under the map says so.
"""

from .figures.arrows import biplot, correlation_circle
from .figures.bars import contributions, items, loadings
from .figures.curves import error_curves, loss_curves
from .figures.grids import correlation_heatmap, heatmap, images, missing
from .figures.maps import category_map
from .figures.outliers import diagnostics
from .figures.overview import overview
from .figures.pairwise import pairs
from .figures.path import path_diagram
from .figures.points import embedding, embeddings, scores
from .figures.spectrum import scree
from .figures.squares import associations

__all__ = [
    "associations",
    "biplot",
    "category_map",
    "contributions",
    "correlation_circle",
    "correlation_heatmap",
    "diagnostics",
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
