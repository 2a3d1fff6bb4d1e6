"""Plots of an autoencoder's loadings and categories."""

from pathlib import Path

import numpy as np
import pytest

import minidr
from minidr import VAE, Autoencoder, plot

from ..helpers import close
from .cases import IRIS, SPECIES, legend_names, shown_labels

MIXED = IRIS | {"species": SPECIES}


@pytest.mark.parametrize("network", [Autoencoder, VAE])
def test_a_network_has_bars_arrows_and_category_means(network):
    model = network(epochs=2).fit(MIXED)
    for panel, column in zip(plot.loadings(model), model.loadings_.T, strict=True):
        close(np.array([bar.get_width() for bar in panel.patches]), column)
    biplot, categories = shown_labels(plot.biplot(model, MIXED)), shown_labels(plot.category_map(model))
    assert set(IRIS) < set(biplot)
    Y = model.transform(MIXED)
    for (_, name), mean in zip(model.categories_, model.category_coordinates_):
        close(np.array(categories[f"species: {name}"].xy), mean)
        close(np.array(biplot[f"species: {name}"].xy), (mean - Y.mean(axis=0)) / Y.std(axis=0), 0.01)


@pytest.mark.parametrize(
    ("table", "k", "across"),
    [
        (IRIS, 2, ["epoch", "Code1", "loading", "loading"]),
        (MIXED, 2, ["epoch", "Code1", "loading", "Code1"]),
        (MIXED, 1, ["epoch", "loading", "Code1"]),
    ],
)
def test_the_overview_has_losses_scores_and_loadings(table, k, across):
    figure = plot.overview(Autoencoder(k, epochs=2).fit(table), table)
    assert [ax.get_xlabel() for ax in figure.axes] == across


def test_an_older_saved_network_has_an_overview_but_no_loadings():
    model = minidr.load(Path(__file__).parents[1] / "models/saved/v2/Autoencoder.npz")
    X = np.random.default_rng(0).random((20, len(model.columns_)))
    assert len(plot.overview(model, X).axes) == 2
    for draw in (lambda: plot.loadings(model), lambda: plot.biplot(model, X)):
        with pytest.raises(ValueError, match="older version"):
            draw()


def test_epoch_zero_is_called_the_start():
    model = Autoencoder(epochs=2).fit(IRIS)
    model.best_epoch_ = 0
    assert legend_names(plot.loss_curves(model))[-1] == "kept (the start)"


def test_a_networks_diagnostics_have_a_limit_for_the_residual_alone():
    model = Autoencoder(scale="standard", epochs=20).fit(IRIS)
    ax = plot.diagnostics(model, IRIS)
    assert ax.get_xlabel().endswith("(no limit)")
    assert [line.get_ydata()[0] for line in ax.lines] == [minidr.diagnose(model, IRIS).limits.residual]


def test_hidden_errors_have_their_standard_errors_and_a_model_without_any_is_named():
    table = {
        "model": np.array(["PCA", "PCA", "LDA"]),
        "k": np.array([1, 2, 1]),
        "hidden_error": np.array([0.5, 0.4, np.nan]),
        "hidden_error_se": np.array([0.1, 0.05, np.nan]),
    }
    ax = plot.error_curves(table, measure="hidden_error")
    close(np.array(ax.collections[0].get_segments()), [[[1, 0.4], [1, 0.6]], [[2, 0.35], [2, 0.45]]])
    assert legend_names(ax) == ["PCA", "LDA (has none)"]
