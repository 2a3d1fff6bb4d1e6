"""What a trained network says about itself."""

from typing import Any

import numpy as np

from ..base.statistics.description import category_columns
from ..base.summary import by_component, values_table
from ..maths.neural.autoencoder import Autoencoder
from ..tables.cells import counted
from ..tables.columns import Table

FEWEST_TO_JUDGE = 10  # different validation rows. From fewer, the standard error itself is too uncertain


def network_summary(
    model: Any, network: Autoencoder, held: int, standard_error: float
) -> tuple[list[str], dict[str, Table]]:
    """The standard error is that of the difference from PCA on the `held` validation rows, or else NaN."""
    k, own, rivals = model.n_components_, model.validation_error_, model.pca_error_
    rival = "PCA" if not model.categories_ else "FAMD" if model.numeric_columns_ else "MCA"
    rows = f"{held:,} validation rows" if held else "the training rows"
    lines = [
        f"{model.n_parameters_:,} parameters, trained for {len(model.history_['loss']):,} epochs;"
        f" kept epoch {model.best_epoch_:,}.",
        f"Mean squared error on {rows} is {own:.4g}, against {rivals:.4g} for {rival} at k = {k}.",
    ]
    if 0 < (judged_at := len(model.history_["validation_loss"])) < model.best_epoch_:
        lines.append(f"That was measured at epoch {judged_at:,}. The later epochs used all the rows.")
    if own < rivals - 2 * standard_error:
        lines.append(
            f"The network's error is lower than {rival}'s by more than two standard errors. Noise can give that too,"
            " so see whether it also has the lower hidden_error in `compare`."
        )
    elif own > rivals + 2 * standard_error:
        lines.append(f"The network is worse than {rival}, by more than two standard errors.")
    elif not np.isnan(standard_error):
        lines.append("For a difference of this size, those are too few rows to tell which is better.")
    if model.n_directions_used_ < k:
        lines.append(
            f"The {k} latent variables have collapsed onto about {counted(model.n_directions_used_, 'direction')}."
            " That means too little training, or more of them than the data need."
        )

    tables = {"Error": values_table({type(model).__name__: own, rival: rivals}, "model")}
    if model.loadings_ is not None and model.numeric_columns_:
        tables["Loadings"] = by_component(model, model.loadings_, column=model.numeric_columns_)
    if model.categories_:
        tables["Coordinates"] = by_component(
            model, model.category_coordinates_, **category_columns(model.categories_)
        )
    has_shortcut = model.options_.start == "pca"  # it is then the first of each half's dense layers
    layers = [
        (
            part,
            "shortcut" if has_shortcut and i == 0 else "dense",
            *layer.W.shape,
            layer.W.size + layer.b.size,
        )
        for part, half in (("encoder", network.encoder), ("decoder", network.decoder))
        for i, layer in enumerate(half.dense_layers())
    ]
    headings = "part", "layer", "inputs", "outputs", "parameters"
    return lines, tables | {"Layers": dict(zip(headings, map(np.array, zip(*layers))))}
