"""`fill` and `reconstruction_error` of the linear models, and how MCA and FAMD count their axes."""

import numpy as np
import pytest

from minidr import FAMD, MCA, PCA, Note, parallel_analysis, save
from minidr import load as load_model

from ...helpers import close, indicator_of, matrix
from .test_missing_values import ATHLETES, TEA, blanked, hidden, yield_curves

MIXED = ATHLETES.data | ATHLETES.labels


@pytest.mark.parametrize("missing", ["error", "drop", "impute", "em"])
def test_fill_is_accurate_and_leaves_known_values_whatever_the_option(missing):
    rng = np.random.default_rng(0)
    model, new = PCA(3, missing=missing).fit(yield_curves(rng)), yield_curves(rng, 100)
    gappy = np.vstack([hidden(new, 0.2), np.full(10, np.nan)])
    filled = model.fill(gappy)
    assert np.all((filled == gappy) | np.isnan(gappy))
    close(filled[:-1], new, 0.25, size=1)  # the columns' spread is 3
    close(filled[-1], model.mean_)


@pytest.mark.parametrize("options", [{"whiten": True}, {"rotation": "promax"}])
def test_fill_depends_only_on_the_space_of_the_axes(options):
    X = matrix(ATHLETES.data)
    turned, plain = (PCA(3, scale="standard", **own).fit(X).fill(hidden(X, 0.2)) for own in (options, {}))
    close(turned, plain)


@pytest.mark.parametrize("k", [2, None])
def test_fill_beats_the_mean_in_every_column_of_an_unscaled_table(k):
    rng = np.random.default_rng(0)
    X = (rng.standard_normal((400, 1)) + 0.5 * rng.standard_normal((400, 5))) * 30.0 ** np.arange(5)
    gappy = hidden(X, 0.15)
    errors = (PCA(k, missing="em").fit(gappy).fill(gappy) - X) / X.std(axis=0)
    assert np.mean(errors**2, axis=0, where=np.isnan(gappy)).max() < 0.7


@pytest.mark.parametrize("missing", ["drop", "impute", "em", "category"])
def test_famd_predicts_missing_answers_and_never_answers_with_a_blank(missing):
    gappy = blanked(MIXED, 0.1)
    filled = dict(zip(MIXED, FAMD(3, missing=missing).fit(gappy).fill(gappy).T))
    is_blank = np.equal(gappy["sex"], None)
    assert np.mean(filled["sex"][is_blank] == MIXED["sex"][is_blank]) > 0.85
    assert set(filled["sport"]) <= set(MIXED["sport"])
    assert np.all((filled["ht"] == gappy["ht"]) | np.isnan(gappy["ht"]))


def test_mca_fills_an_answer_from_its_twin_and_keeps_one_that_it_never_met():
    model = MCA(1).fit({"a": list("xxxyyyy"), "b": list("uuuvvvv"), "c": list("pqpqpqp")})
    filled = model.fill({"a": ["x", None], "b": [None, "v"], "c": ["new", "p"]})
    assert filled.tolist() == [["x", "u", "new"], ["y", "v", "p"]]


def test_fill_follows_set_output():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(blanked(MIXED, 0.1), index=np.arange(202) + 7).astype({"sport": "category"})
    filled = FAMD(missing="em").set_output(transform="pandas").fit(frame).fill(frame)
    assert filled.notna().all(axis=None)
    pandas.testing.assert_frame_equal(filled.mask(frame.isna()), frame)


def test_reconstruction_error_is_in_units_of_each_columns_spread():
    model = MCA(2).fit(TEA)
    Z, question = indicator_of(TEA), np.array([name for name, _ in model.categories_])
    shares, G = Z.mean(axis=0), model.category_coordinates_
    squares = (Z - shares * (1 + model.transform(TEA) / np.sqrt(model.explained_variance_) @ G.T)) ** 2
    each = [squares[:, question == q].sum(axis=1) / Z[:, question == q].var(axis=0).sum() for q in TEA]
    close(model.reconstruction_error(TEA), np.mean(each, axis=0))
    close(FAMD(2).fit(TEA).reconstruction_error(TEA), np.mean(each, axis=0))


def test_famd_of_numbers_has_the_errors_of_a_standardised_pca():
    famd, pca = (model.fit(ATHLETES.data) for model in (FAMD(2), PCA(2, scale="standard")))
    close(famd.reconstruction_error(ATHLETES.data), pca.reconstruction_error(ATHLETES.data))


@pytest.mark.parametrize(
    ("make", "table", "options"),
    [(MCA, TEA, {}), (MCA, TEA, {"correction": "greenacre"}), (FAMD, MIXED, {})],
)
def test_a_fraction_keeps_the_fewest_axes_that_hold_it(make, table, options):
    shares = make(0.6, **options).fit(table).explained_variance_ratio_
    assert shares[:-1].sum() < 0.6 <= shares.sum()


@pytest.mark.parametrize("share", [0, 0.1])
@pytest.mark.parametrize(("make", "table"), [(MCA, dict(list(TEA.items())[:8])), (FAMD, MIXED)])
@pytest.mark.slow
def test_parallel_analysis_counts_the_models_own_eigenvalues(make, table, share, tmp_path):
    table = blanked(table, share)
    model = make("parallel", missing="em").fit(table)
    close(model.advice_.eigenvalues, model.eigenvalues_)
    save(model, tmp_path / "model.npz")
    assert load_model(tmp_path / "model.npz").advice_.n_components == model.n_components_ > 0


def test_shuffled_answers_have_no_axis_worth_keeping():
    rng = np.random.default_rng(0)
    noise = {name: rng.permutation(answers) for name, answers in TEA.items()}
    with pytest.warns(Note, match="no dimension"):
        assert MCA("parallel").fit(noise).n_components_ == 1
    assert parallel_analysis(noise).n_components == 0


def test_parallel_analysis_is_refused_where_rows_cannot_be_shuffled():
    for fit in (MCA("parallel", frequency_weights=True).fit, MCA("parallel").partial_fit):
        with pytest.raises(ValueError, match="shuffles"):
            fit(TEA)
