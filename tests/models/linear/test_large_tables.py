"""Tables that are too large for the textbook's route, as users fit them."""

import tracemalloc
from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import MCA, PCA
from minidr.maths import mca, pca
from minidr.maths.large import moments, streaming
from minidr.maths.large.blocks import rows_on_demand

from ...helpers import close, close_up_to_sign, files_entered, indicator_of, rngs, with_covariance

scales = st.sampled_from([None, "standard", "minmax"])


@pytest.mark.parametrize(
    ("shape", "solver", "signal", "helper"),
    [
        ((130_000, 8), "auto", 5, "moments"),
        ((130_000, 8), "svd", 5, "streaming"),
        ((20, 5000), "auto", 5, "principal"),
        ((1100, 960), "auto", 5, "krylov"),
        (
            (1100, 960),
            "auto",
            0,
            "krylov",
        ),  # on noise its products do not converge, and C is formed after all
    ],
)
def test_a_large_table_gets_the_textbooks_pca(shape, solver, signal, helper):
    (n, p), rng, model = shape, np.random.default_rng(0), PCA(2, solver=solver)
    X = signal * rng.standard_normal((n, 2)) @ rng.standard_normal((2, p)) + rng.standard_normal(shape) + 3
    assert f"maths/large/{helper}.py" in files_entered(lambda: model.fit(X))
    mean, variances, V = pca.by_eigh(X) if n > p else pca.by_svd(X)
    close(model.explained_variance_, variances[:2], 1e-12)
    close(model.explained_variance_ratio_, variances[:2] / variances.sum(), 1e-12)
    close_up_to_sign(model.transform(X), pca.scores(X, mean, V[:, :2]))


def test_a_long_survey_gets_the_textbooks_mca():
    rng, model = np.random.default_rng(0), MCA(2)
    trait = rng.standard_normal(45_000)
    table = {f"q{q}": np.digitize(trait + rng.standard_normal(45_000), [-1, 0, 1]) for q in range(3)}
    assert "maths/large/burt.py" in files_entered(lambda: model.fit(table))
    columns = mca.by_svd(indicator_of(table), np.ones(45_000))
    close(model.eigenvalues_, columns.inertias)
    close_up_to_sign(model.category_coordinates_, columns.G[:, :2])


@pytest.mark.parametrize("dtype", [float, np.float32, np.uint8])
@pytest.mark.parametrize("odd_column", ["none", "constant", "far"])
def test_a_large_table_of_any_type_keeps_its_digits(dtype, odd_column):
    X = np.random.default_rng(0).integers(0, 200, (40_000, 3)).astype(dtype)
    X[:, 2] = {"none": X[:, 2], "constant": 7, "far": X[:, 2] % 2 + 200}[odd_column]
    expected = np.cov(X.T.astype(float))
    close(moments.mean_and_covariance(X)[1], expected, 1e-13)
    close(moments.mean_and_sd(X)[1][2] ** 2, expected[2, 2], 1e-12)


def test_moments_keep_their_digits_when_the_first_row_is_far_out():
    x = np.random.default_rng(0).standard_normal((20_000, 2)) + 1e8
    x[0, 0] = 0
    close(moments.mean_and_covariance(x)[1][1, 1], (x[:, 1] - 1e8).var(ddof=1), 1e-12)


@given(rngs, scales)
def test_the_randomized_solver_finds_axes_that_stand_out(rng, scale):
    X = (
        rng.standard_normal((150, 3)) * [9, 6, 3] @ rng.standard_normal((3, 120))
        + rng.standard_normal((150, 120))
        + 50
    )
    exact, random = (PCA(3, solver=solver, scale=scale).fit(X) for solver in ("svd", "randomized"))
    close(random.components_, exact.components_, 1e-6)
    close(random.explained_variance_ratio_, exact.explained_variance_ratio_)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (30, 1e-6), (30, 1e6), (1.7e9, 1), (1.7e9, 2.0**-20)])
def test_the_randomized_solver_adds_up_many_blocks_at_any_offset(offset, unit):
    Z = np.round(np.random.default_rng(0).standard_normal((20_000, 4)) * [4, 3, 2, 1] * 1024) / 1024 + [
        0,
        1,
        2,
        3,
    ]
    for scale in (None, "standard"):
        model = PCA(2, solver="randomized", scale=scale).fit((Z + offset) * unit)
        close(model.explained_variance_ratio_, PCA(2, scale=scale).fit(Z).explained_variance_ratio_, 1e-11)


def test_batches_keep_the_smallest_variances_accurate():
    variances = np.array([1e10, 1, 1e-6])
    X = with_covariance(np.diag(variances), 90) @ np.linalg.qr(np.arange(9.0).reshape(3, 3) ** 2 + 1)[0]
    for first in (PCA().partial_fit(X[:30]), PCA().fit(X[:30])):
        close(first.partial_fit(X[30:]).eigenvalues_ / variances, np.ones(3), 1e-6)


def test_one_float32_batch_is_enough_to_blur_the_rank():
    x, y = np.random.default_rng(0).standard_normal((2, 40))
    X = np.column_stack([x, y, x + y])
    assert PCA().partial_fit(X[:20]).partial_fit(X[20:].astype(np.float32)).n_components_ == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{}, {"solver": "svd"}, {"solver": "randomized"}, {"missing": "drop"}, {"missing": "impute"}]
)
def test_a_memory_mapped_array_is_never_copied_whole(tmp_path, options):
    X = np.lib.format.open_memmap(tmp_path / "X.npy", "w+", float, (200_000, 20))
    X[:] = np.random.default_rng(0).standard_normal(X.shape) * np.arange(1, 21)
    X[5, 5] = np.nan if "missing" in options else 0
    tracemalloc.start()
    Y = PCA(2, scale="standard", **options).fit(X).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
    close(
        Y,
        PCA(2, scale="standard", **options).fit_transform(np.array(X)),
        equal_nan=options.get("missing") == "drop",
    )


def test_a_digest_keeps_no_row_and_loses_no_digits_of_float32_rows():
    X = (np.random.default_rng(0).standard_normal((30, 3)) * 100).astype(np.float32)
    for whole in (streaming.digest(X), reduce(streaming.merge, map(streaming.digest, np.split(X, 30)))):
        close(whole.origin, X.mean(axis=0, dtype=float), 1e-12)
        close(whole.root.T @ whole.root, 29 * np.cov(X.T.astype(float)), 1e-12)


def test_a_fit_that_found_only_the_leading_axes_refuses_more_rows():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((1020, 1)) @ rng.standard_normal((1, 1010)) + 0.1 * rng.standard_normal(
        (1020, 1010)
    )
    with pytest.raises(ValueError, match="kept no sums"):
        PCA(1, solver="eigh").fit(X).partial_fit(X[:5])


def test_rows_made_on_demand_have_the_digest_of_the_array():
    X = np.random.default_rng(0).standard_normal((50, 3), np.float32)
    rows = rows_on_demand(X.__getitem__, X.shape, X.dtype)
    assert (len(rows), rows.dtype) == (50, np.float32)
    close(streaming.digest(rows).root, streaming.digest(X).root)


def test_a_batch_of_float32_keeps_a_faint_axis_that_stands_above_its_rounding():
    x, y = np.random.default_rng(0).standard_normal((2, 500))
    X = np.column_stack([x, x + 1e-6 * y]).astype(np.float32)
    assert PCA().partial_fit(X).n_components_ == 2
