"""A published covariance or correlation matrix, in place of rows."""

import numpy as np
import pytest

from minidr import PCA, load, save

from ... import helpers
from ...helpers import close, matrix

IRIS = helpers.load("iris").data
C, R = np.cov(matrix(IRIS).T), np.corrcoef(matrix(IRIS).T)
LOWER = np.where(np.tri(4, dtype=bool), R, np.nan)
FORMS = {
    "whole": R,
    "lower triangle": LOWER,
    "upper triangle": LOWER.T,
    "zeros above": np.tril(R),
    "no diagonal": np.where(np.tri(4, k=-1, dtype=bool), R, np.nan),
    "ragged lists": [list(R[j, : j + 1]) for j in range(4)],
    "named rows": {"test": list(IRIS), **dict(zip(IRIS, LOWER.T))},
    "named rows in another order": {"test": list(IRIS)[::-1], **dict(zip(IRIS, R[::-1].T))},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_writing_it_gives_the_pca_of_the_rows(form):
    model, from_rows = PCA(2).fit_covariance(FORMS[form], 150), PCA(2, scale="standard").fit(IRIS)
    close(model.eigenvalues_, from_rows.eigenvalues_)
    close(model.loadings_, from_rows.loadings_)


@pytest.mark.parametrize(
    "options", [{}, {"scale": "standard"}, {"rotation": "varimax"}, {"n_components": "map"}]
)
def test_a_covariance_matrix_serves_every_option_that_needs_no_rows(options):
    model = PCA(**{"n_components": 2} | options)
    close(model.fit_covariance(C, 150).loadings_, model.fit(IRIS).loadings_)


def test_it_cannot_score_rows_even_after_saving(tmp_path):
    save(PCA(2).fit_covariance(C, 150), tmp_path / "model")
    model = load(tmp_path / "model")
    for use in (lambda: model.transform(IRIS), lambda: model.inverse_transform([[0, 0]])):
        with pytest.raises(ValueError, match="lacks the columns' means"):
            use()
    assert model.summary().title == "PCA of 150 rows and 4 columns"
    assert model.fit(IRIS).transform(IRIS).shape == (150, 2)


@pytest.mark.parametrize("given", [R, C, LOWER, FORMS["named rows"]])
def test_a_matrix_is_refused_as_rows(given):
    with pytest.raises(ValueError, match="fit_covariance"):
        PCA().fit(given)


@pytest.mark.parametrize(
    "rows", [np.eye(4), [[2, 1, 0], [1, 2, 1], [0, 1, 2]], matrix(IRIS)[[0, 60, 120, 30]]]
)
def test_square_rows_are_not_mistaken_for_one(rows):
    assert PCA().fit(rows).n_components_ == len(rows) - 1


@pytest.mark.parametrize(
    ("given", "n", "message"),
    [
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], 50, "not positive definite"),
        ([[1, 0.5], [0.4, 1]], 50, "not symmetric"),
        ([[1, np.nan, 0.2], [np.nan, 1, 0.1], [0.2, 0.1, 1]], 50, "no value for 'x0' with 'x1'"),
        (matrix(IRIS), 150, "is square"),
        (R, 2.5, "n_rows must be"),
    ],
)
def test_a_bad_matrix_says_what_is_wrong(given, n, message):
    with pytest.raises(ValueError, match=message):
        PCA().fit_covariance(given, n)
