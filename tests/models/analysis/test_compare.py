"""The error on hidden values: what it measures, and that noise cannot pass it."""

import numpy as np
import pytest

from minidr import FAMD, MCA, PCA, UMAP, Autoencoder, compare, train_test_split
from minidr.maths.analysis.means import standard_error

from ...helpers import close, load, matrix

ATHLETES = load("athletes")
MIXED = {name: ATHLETES.data[name] for name in ("ht", "wt", "lbm")} | ATHLETES.labels


class Blind(Autoencoder):
    """It fills in each column's mean or commonest answer, whatever the row."""

    def fit(self, X):
        self.guesses = [
            x.mean() if x.dtype.kind == "f" else max(sorted(x), key=list(x).count) for x in X.values()
        ]
        return super().fit(X)

    def fill(self, X):
        return np.array([self.guesses] * len(X["ht"]), object)


def test_a_guess_that_ignores_the_row_scores_exactly_1():
    table = compare([Blind(epochs=0)], MIXED)
    close([table["hidden_error"], table["hidden_error_se"]], [[1], [0]])


def test_it_is_fill_scored_on_each_value_of_each_test_row():
    model = Autoencoder(scale="standard", epochs=2)
    table = compare([model, UMAP(scale="standard")], ATHLETES.data)
    train, test = train_test_split(matrix(ATHLETES.data))
    model.fit(train)
    guesses = np.column_stack(
        [model.fill(np.where(np.arange(11) == j, np.nan, test))[:, j] for j in range(11)]
    )
    own, blind = ((((G - test) / train.std(axis=0)) ** 2).sum(axis=1) for G in (guesses, train.mean(axis=0)))
    close(table["hidden_error"][0], own.sum() / blind.sum(), 1e-6)
    draws = np.random.default_rng(0).integers(len(test), size=(4000, len(test)))
    close(table["hidden_error_se"][0] / np.std(own[draws].sum(axis=1) / blind[draws].sum(axis=1)), 1, 0.1)
    assert np.isnan([table["hidden_error"][1], table["hidden_error_se"][1]]).all()


def test_copies_of_a_row_do_not_shrink_a_standard_error():
    x = np.random.default_rng(0).standard_normal(30)
    usual = x.std(ddof=1) / np.sqrt(30)
    close(
        [standard_error(x, np.arange(30)), standard_error(x.repeat(5), np.arange(30).repeat(5))], [usual] * 2
    )


def test_copies_of_a_row_stay_on_one_side_of_the_split():
    """PCA with 10 axes rebuilds any 11 rows, and would rebuild their copies too."""
    X = np.random.default_rng(0).standard_normal((14, 40)).repeat(10, axis=0)
    table = compare([PCA(0.999999)], X, test_size=0.4)
    assert table["training_error"][0] < 1e-9 and table["error"][0] > 0.5


def test_an_answer_that_only_a_test_row_gives_is_simply_missed():
    _, test = train_test_split(np.arange(202))
    sport = np.where(np.arange(202) == test[0], "chess", MIXED["sport"])
    table = compare([Autoencoder(epochs=2)], MIXED | {"sport": sport})
    assert 0 < table["hidden_error"][0] < 1 and np.isfinite(table["error"][0])


def test_missing_values_are_refused_by_name():
    with pytest.raises(ValueError, match="missing values .* in 'ht'"):
        compare([Autoencoder()], MIXED | {"ht": np.append(np.nan, MIXED["ht"][1:])})


def hidden_errors(table, k=2):
    """PCA's, and then the network's."""
    return compare([PCA(k, scale="standard"), Autoencoder(k, scale="standard")], table)["hidden_error"]


@pytest.mark.slow
def test_on_noise_the_network_has_the_lower_error_but_not_the_lower_hidden_error():
    table = compare([PCA(2), Autoencoder(2)], np.random.default_rng(0).standard_normal((600, 4)))
    assert table["error"][1] < table["error"][0]
    assert table["hidden_error"][1] > table["hidden_error"][0] > 0.98


@pytest.mark.slow
@pytest.mark.parametrize("name", ["athletes", "iris"])
def test_on_shuffled_columns_the_network_does_not_come_out_ahead(name):
    """One small table can favour either by chance, so this takes the mean of several."""
    shuffles = [np.random.default_rng(seed).permuted(matrix(load(name).data), axis=0) for seed in range(4)]
    pca, network = np.mean([hidden_errors(X) for X in shuffles], axis=0)
    assert network > pca > 0.95


def test_on_a_curve_the_network_comes_out_ahead():
    t = np.random.default_rng(0).uniform(-1, 1, 600)
    pca, network = hidden_errors(np.column_stack([t, t**2, t**3, np.sin(3 * t), np.cos(2 * t)]))
    assert network < 0.5 * pca


@pytest.mark.parametrize(("linear", "table"), [(MCA, load("tea").data), (FAMD, MIXED)])
def test_mca_and_famd_share_the_networks_scale(linear, table):
    """Before any training, a network is the linear method, and so makes the same first guesses."""
    found = compare([linear(2), Autoencoder(2, epochs=0, validation_fraction=0)], table)
    assert np.isfinite([found[name] for name in list(found)[1:]]).all()
    close(*found["hidden_error"], 0.1)
