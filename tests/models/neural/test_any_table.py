"""Networks learn by default, take categories, and find unusual rows."""

import numpy as np
import pytest

from minidr import FAMD, MCA, PCA, VAE, Autoencoder, describe, diagnose, load, save, train_test_split

from ...helpers import close, matrix
from ...helpers import load as data_set

ATHLETES, TEA = data_set("athletes"), data_set("tea").data
MIXED = ATHLETES.data | ATHLETES.labels


@pytest.mark.slow
@pytest.mark.parametrize(("name", "most"), [("athletes", 0.9), ("iris", 1.06), ("holzinger_swineford", 1.06)])
def test_by_default_it_learns_and_is_never_much_worse_than_pca(name, most):
    ratios = []
    for seed in range(3):
        train, test = train_test_split(data_set(name).data, random_state=seed)
        ours, pca = (method(2, scale="standard").fit(train) for method in (Autoencoder, PCA))
        ratios.append(ours.reconstruction_error(test).mean() / pca.reconstruction_error(test).mean())
        assert ours.best_epoch_ > 0 and ours.notes_ == []
    assert np.mean(ratios) < most


def wrong_answers(model, train, test):
    rebuilt = model.fit(train).inverse_transform(model.transform(test))
    return np.mean(
        [rebuilt[:, j] != test[name] for j, name in enumerate(test) if test[name].dtype.kind in "OU"]
    )


@pytest.mark.parametrize(("table", "rival", "most"), [(TEA, MCA, 1), (MIXED, FAMD, 0.9)])
@pytest.mark.slow
def test_it_rebuilds_held_out_answers_better_than_the_linear_method(table, rival, most):
    parts, network = train_test_split(table), Autoencoder()
    assert wrong_answers(network, *parts) < most * wrong_answers(rival(), *parts)
    assert rival.__name__ in network.summary()["Error"]["model"]


def test_the_start_is_famd_and_its_error_is_famds():
    model = Autoencoder(epochs=0, validation_fraction=0).fit(MIXED)
    scores = FAMD().fit_transform(MIXED)
    close(np.abs(np.corrcoef(model.transform(MIXED).T, scores.T).diagonal(2)), [1, 1], 1e-4)
    sport = ATHLETES.labels["sport"]
    means = [
        model.transform(MIXED)[sport == level].mean(axis=0)
        for name, level in model.categories_
        if name == "sport"
    ]
    close(model.category_coordinates_[2:], means)


@pytest.mark.parametrize("estimator", [Autoencoder, VAE])
def test_missing_answers_and_numbers_are_filled_within_what_was_seen(estimator, tmp_path):
    is_hidden = np.arange(202) % 5 == 0
    gappy = MIXED | {
        "sex": np.where(is_hidden, None, MIXED["sex"]),
        "ferr": np.where(is_hidden, np.nan, MIXED["ferr"]),
    }
    save(estimator(missing="mask", epochs=40).fit(gappy), tmp_path / "model")
    far = gappy | {"ssf": 40 * gappy["ssf"]}
    filled, stretched = (dict(zip(gappy, load(tmp_path / "model").fill(table).T)) for table in (gappy, far))
    assert np.mean(filled["sex"][is_hidden] == MIXED["sex"][is_hidden]) > 0.9
    assert (
        filled["sport"].tolist() == MIXED["sport"].tolist() and filled["wt"].tolist() == MIXED["wt"].tolist()
    )
    assert np.nanmin(gappy["ferr"]) <= stretched["ferr"].min() and stretched["ferr"].max() <= np.nanmax(
        gappy["ferr"]
    )


def test_codes_can_be_declared_and_new_answers_are_refused_or_ignored():
    table = {"x": ATHLETES.data["wt"], "y": ATHLETES.data["ht"], "code": np.arange(202) % 3}
    model, new = VAE(categorical="code", epochs=2).fit(table), {"x": [70], "y": [180], "code": [7]}
    assert set(model.sample(20)[:, 2]) <= {0, 1, 2}
    with pytest.raises(ValueError, match="'code' has the value 7"):
        model.transform(new)
    assert np.isfinite(model.set_params(unknown="ignore").transform(new)).all()


@pytest.mark.slow
@pytest.mark.parametrize("estimator", [Autoencoder, VAE])
def test_rows_off_a_curve_are_found_and_their_column_is_named(estimator):
    rng = np.random.default_rng(0)
    t = rng.uniform(-1, 1, 1500)
    X = np.column_stack(
        [t, t**2, np.sin(3 * t), np.cos(2 * t), t**3, np.abs(t)]
    ) + 0.03 * rng.standard_normal((1500, 6))
    model, new = estimator(1, scale="standard").fit(X[:500]), X[500:]
    new[np.arange(30), np.arange(30) % 6] += 3 * np.tile(X.std(axis=0), 5)
    found = diagnose(model, new)
    assert found.unusual[:30].mean() > 0.9 and found.unusual[30:].mean() < 0.04
    assert np.mean(found.culprits[:30] == np.array(model.columns_ * 5)) > 0.7
    close(found.residual, 6 * model.reconstruction_error(new))
    close(found.scores, model.transform(new), 1e-12)


def test_loadings_and_describe_are_correlations_with_the_latent_variables():
    model = Autoencoder(scale="standard", epochs=5).fit(ATHLETES.data)
    expected = np.corrcoef(matrix(ATHLETES.data).T, model.transform(ATHLETES.data).T)[:11, 11:]
    close(model.loadings_, expected)
    close(list(describe(model, ATHLETES.data).correlations.values()), expected)
