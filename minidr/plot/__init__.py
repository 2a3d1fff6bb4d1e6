"""Figures. Each function takes an optional `ax`, returns the axes that it drew on, and never calls `show`.

Components are numbered from 1, as on the axes. Maps have the same scale on every axis, unless an axis says that it
is "stretched". Colours follow matplotlib's style, light or dark. A plot that leaves anything out says so.

`color` gives a group, a number or a date for each row, and `labels` gives a name for each row. Either may be
the name of a column of X. A pandas series is matched to X by its index.

`palette` chooses the colours: a dict from group to colour, or a list. docs/plots.md gives the default colours.

Rows are labelled by default if X has an index of text, or if it has at most 60 rows and a column of text that
differs in every row. `labels=False` turns that off. `labels=True` labels any table, by row number if it has no names.
A row whose label is None is not labelled. With more than 60 rows, only the 20 furthest from the centre are labelled,
and a line under the map says so.
"""

from .figures.arrows import biplot, correlation_circle
from .figures.bars import contributions, items, loadings
from .figures.curves import error_curves, loss_curves, scree
from .figures.grids import correlation_heatmap, heatmap, images, missing
from .figures.maps import associations, category_map
from .figures.outliers import diagnostics
from .figures.overview import overview
from .figures.path import path_diagram
from .figures.points import embedding, embeddings, pairs, scores
from .figures.series import loading_curves, reconstructions, score_curves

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
    "loading_curves",
    "loadings",
    "loss_curves",
    "missing",
    "overview",
    "pairs",
    "path_diagram",
    "reconstructions",
    "score_curves",
    "scores",
    "scree",
]
