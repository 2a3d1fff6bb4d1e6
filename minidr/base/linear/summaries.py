"""The sentences and tables that summarise a fitted PCA or MCA."""

from typing import Any

import numpy as np

from ...maths.notation import Vector
from ...tables.categories import level_name
from ...tables.cells import counted
from ...tables.columns import Table
from ..rows import Category
from ..statistics.description import category_columns, supplementary_tables
from ..summary import MOST_ROWS, by_component, variance_table

SCALED = {None: "centred but not scaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}
CORRECTED = {
    None: "",
    "benzecri": ", after Benzécri's correction",
    "greenacre": ", after Greenacre's correction",
}


def linear_tables(model: Any, own: dict[str, Table]) -> dict[str, Table]:
    """A model's own tables, between those of its variances and of its supplementary columns."""
    tables, axes = variance_table(model), model.get_feature_names_out()
    if "Loadings" in own and len(L := model.loadings_) > MOST_ROWS:  # only its first rows would be printed
        largest = np.argsort(-np.abs(L), axis=0, kind="stable")[:5].T  # (k, 5)
        tables["Largest loadings"] = {
            "component": np.repeat(axes, 5),
            "column": own["Loadings"]["column"][largest].ravel(),
            "loading": np.take_along_axis(L.T, largest, axis=1).ravel(),
        }
    return tables | own | supplementary_tables(model.supplementary_, axes)


def pca_summary(model: Any) -> tuple[list[str], dict[str, Table]]:
    names = list(model.get_feature_names_out())
    line = (
        f"Columns are {SCALED[model.options_.scale]}. The variance held by "
        f"{counted(len(names), 'component')} is {model.explained_variance_ratio_.sum():.1%}."
    )
    tables = {"Loadings": by_component(model, model.loadings_, column=model.columns_)}
    if model.options_.rotation in ("promax", "oblimin"):
        tables["Component correlations"] = by_component(model, model.component_correlations_, component=names)
    return [line], linear_tables(model, tables)


def mca_summary(model: Any, counts: Vector, excluded: list[Category]) -> tuple[list[str], dict[str, Table]]:
    lines = [
        f"{len(counts)} categories. The axes kept hold {model.explained_variance_ratio_.sum():.1%} of the"
        f" inertia{CORRECTED[model.options_.correction]}."
    ]
    if excluded:
        lines.append(f"Excluded: {', '.join(f'{name} = {level_name(level)}' for name, level in excluded)}.")

    categories = category_columns(model.categories_)
    whole_counts = counts.round().astype(int)
    paper = categories | {"count": whole_counts if np.allclose(counts, whole_counts) else counts}
    measures = {"": model.category_coordinates_, "contribution ": model.contributions_, "cos2 ": model.cos2_}
    for measure, values in measures.items():
        paper |= {measure + name: column for name, column in by_component(model, values).items()}
    tables = {
        "Coordinates": by_component(model, model.category_coordinates_, **categories),
        "Contributions": by_component(model, model.contributions_, **categories),
        "Categories": paper,
        "Eta squared": by_component(model, model.eta2_, column=model.columns_),
    }
    return lines, linear_tables(model, tables)
