"""PCA on awkward tables, by every solver: huge offsets, very unequal variances, ties, low rank and few rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import PCA
from minidr.base.linear import routes
from minidr.maths import eigen, pca

from ...helpers import close, numeric_tables, orthonormal, rngs, with_covariance

SOLVERS = ["auto", "eigh", "svd", "power", "jacobi"]
scales = st.sampled_from([None, "standard", "minmax"])


@pytest.fixture(params=["ordinary", "large"])
def any_size(request, monkeypatch):
    """Run a test once as it is, and once with every table sent down the routes for large ones."""
    if request.param == "large":
        monkeypatch.setattr(routes, "ORDINARY_CELLS", 0)


def check_against_the_definition(X, scale, solver):
    Z = (X - X[0]) - (X - X[0]).mean(axis=0)
    unit = {None: 1, "standard": Z.std(axis=0, ddof=1), "minmax": np.ptp(Z, axis=0)}[scale]
    C = np.cov((Z / np.where(unit == 0, 1, unit)).T)
    model = PCA(solver=solver, scale=scale).fit(X)
    V, variances, Y = model.components_.T, model.explained_variance_, model.transform(X)
    close(V.T @ V, np.eye(len(variances)))
    close(V * variances @ V.T, C)
    close(variances, np.linalg.eigvalsh(C)[::-1][: len(variances)])
    close(np.cov(Y.T), np.diag(variances))
    close(model.explained_variance_ratio_.sum(), 1)
    close(model.inverse_transform(Y), X, 1e-6, size=1)


@pytest.mark.parametrize("solver", ["auto", "eigh", "svd"])
@given(X=numeric_tables(), scale=scales)
def test_every_route_meets_the_definition_on_awkward_tables(any_size, solver, X, scale):
    check_against_the_definition(X, scale, solver)


@pytest.mark.parametrize("solver", ["power", "jacobi"])
@given(X=numeric_tables(), scale=scales)
def test_so_do_the_solvers_written_by_hand(solver, X, scale):
    check_against_the_definition(X, scale, solver)


@given(numeric_tables(("plain", "wide", "rank-deficient", "constant column")), st.sampled_from(SOLVERS), rngs)
def test_scores_and_their_signs_depend_on_neither_solver_nor_shift_nor_row_order(X, solver, rng):
    order, shift = rng.permutation(len(X)), 100 * rng.standard_normal(X.shape[1])
    close(PCA(2, solver=solver).fit_transform(X[order] + shift), PCA(2).fit_transform(X)[order])


SPECTRA = {  # rows, columns and standard deviations
    "tall": (200, 12, 0.8 ** np.arange(12)),
    "wide": (10, 150, 0.8 ** np.arange(9)),
    "square": (6, 6, [5, 4, 3, 2, 1]),
    "rank-deficient": (40, 9, [3, 2, 1]),
    "tied": (40, 6, [2, 2, 2, 1, 1, 0.5]),
    "all tied": (40, 5, [1] * 5),
    "nearly tied": (40, 8, [3, 3 - 1e-3, 2, 2 - 1e-6, 1, 1 - 1e-9, 0.5, 0.5 - 1e-12]),
    "very unequal": (40, 4, [1e4, 10, 1, 1e-3]),
    "very unequal and wide": (8, 30, [1e4, 10, 1, 1e-3]),
}


@pytest.mark.parametrize("solver", ["power", "jacobi"])
@pytest.mark.parametrize("kind", SPECTRA)
@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
def test_power_and_jacobi_match_the_default_without_numpys_routines(monkeypatch, solver, kind, unit):
    n, p, spreads = SPECTRA[kind]
    variances, rng = (unit * np.array(spreads)) ** 2, np.random.default_rng(0)
    X = with_covariance(np.diag(variances), n) @ orthonormal(rng, p, len(spreads)).T
    default = PCA().fit(X)
    for name in ("eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals", "pinv", "lstsq", "matrix_rank"):
        monkeypatch.setattr(np.linalg, name, lambda *_, **__: pytest.fail("numpy did it"), raising=False)

    model = PCA(solver=solver).fit(X)

    assert model.n_components_ == default.n_components_ == len(spreads)
    close(model.eigenvalues_ / default.eigenvalues_, 1)
    close(model.eigenvalues_ / variances, 1)
    close(model.components_ @ model.components_.T, np.eye(len(spreads)))
    close(model.loadings_ @ model.loadings_.T, default.loadings_ @ default.loadings_.T)
    if "tied" not in kind:
        close(model.components_, default.components_)
        close(model.transform(X).var(axis=0, ddof=1) / variances, 1, 1e-6)


def test_power_iteration_chooses_the_same_tied_axes_every_time():
    X = with_covariance(np.eye(3), 10)
    close(PCA(solver="power").fit(X).components_, PCA(solver="power").fit(X).components_, 0)


def test_running_out_of_steps_is_reported():
    with pytest.raises(np.linalg.LinAlgError, match="did not converge in 30 steps"):
        eigen.power_iteration(np.diag([1, 0.999]), steps=30)
    with pytest.raises(np.linalg.LinAlgError, match="did not converge in 2 sweeps"):
        eigen.svd_by_jacobi(np.random.default_rng(0).standard_normal((20, 10)), sweeps=2)


@pytest.mark.parametrize("solver", ["power", "jacobi"])
@pytest.mark.parametrize("shape", [(301, 301), (500_001, 2)])
def test_a_table_too_large_to_do_by_hand_is_refused(solver, shape):
    with pytest.raises(ValueError, match='too large.*solver="auto"'):
        PCA(1, solver=solver).fit(np.random.default_rng(0).random(shape))


def test_a_fraction_that_is_met_exactly_needs_no_further_component():
    assert pca.components_for_fraction(np.array([0.7, 0.1, 0.1, 0.1]), 1.0, 0.8) == 2


@given(numeric_tables(("plain",)), st.sampled_from(["varimax", "promax", "oblimin"]), st.booleans())
def test_rotation_changes_neither_the_reconstruction_nor_the_variance_held(X, rotation, whiten):
    plain, turned = PCA(2).fit(X), PCA(2, rotation=rotation, whiten=whiten).fit(X)
    close(turned.inverse_transform(turned.transform(X)), plain.inverse_transform(plain.transform(X)))
    close(turned.explained_variance_.sum(), plain.explained_variance_.sum())
    close(np.corrcoef(turned.transform(X).T), turned.component_correlations_)


@given(rngs, st.sampled_from([(1e5, 1, 1e-3), (1, 1e-3, 1e-4), (1, 1e-2, 1e-6), (1, 1, 1e-8)]), st.booleans())
def test_by_default_even_the_smallest_variance_is_accurate(any_size, rng, spreads, is_wide):
    variances, p = np.array(spreads) ** 2, 60 if is_wide else 3
    X = with_covariance(np.diag(variances), 50, rng) @ orthonormal(rng, p, 3).T
    for k in (None, 3):
        close(PCA(k).fit(X).explained_variance_ / variances, np.ones(3), 1e-6)


@pytest.mark.parametrize("solver", ["auto", "svd"])
@pytest.mark.parametrize(("scale", "unit"), [(None, 1), ("standard", 1e-4), ("standard", 1e4)])
@pytest.mark.parametrize(("steps", "rank"), [(0, 1), (1.5, 2)])
def test_an_axis_is_real_only_if_it_exceeds_the_rounding_of_the_stored_values(
    any_size, solver, scale, unit, steps, rank
):
    x, noise = np.random.default_rng(0).standard_normal((2, 500))
    X = np.column_stack([x, 0.7 * x + steps * 1e3 * np.finfo(np.float32).eps * noise]) + 1e3
    assert PCA(solver=solver, scale=scale).fit((X * unit).astype(np.float32)).n_components_ == rank


def test_a_column_that_varies_only_by_rounding_holds_no_variance(any_size):
    model = PCA().fit(np.column_stack([[1.0, 2, 4, 7], 2.0**70 * np.array([0.1 + 0.2, 0.3, 0.3, 0.3])]))
    close([model.total_variance_, *model.explained_variance_], [7, 7])


def test_a_wide_table_whose_last_axis_is_tiny_keeps_it(any_size):
    X = with_covariance(np.diag([1, 1, 1e-12]), 4) @ orthonormal(np.random.default_rng(0), 9, 3).T
    close(PCA().fit(X).eigenvalues_ / [1, 1, 1e-12], np.ones(3), 1e-6)


def test_the_svd_allows_for_rounding_that_grows_with_the_rows():
    found = [
        PCA(solver="svd").fit(with_covariance(np.diag([1, tiny]), 2000)).n_components_
        for tiny in (1e-26, 1e-23)
    ]
    assert found == [1, 2]


def test_a_change_in_a_column_that_was_constant_counts_as_error_in_its_own_units():
    model = PCA(1, scale="standard").fit([[1, 5], [2, 5], [4, 5]])
    close(model.reconstruction_error([[2, 8]]), [3**2 / 2])
