"""What must be true of kernel PCA."""

import numpy as np
import pytest
from hypothesis import given

from minidr import PCA, KernelPCA
from minidr.maths.maps import kernel_pca
from minidr.maths.maps.kernel_pca import Kernel

from ...helpers import close, close_up_to_sign, numeric_tables, rngs, squared_distances

KERNELS = {
    "linear": lambda a, b: a @ b,
    "rbf": lambda a, b: np.exp(-0.3 * np.sum((a - b) ** 2)),
    "poly": lambda a, b: (0.3 * a @ b + 1) ** 3,
    "cosine": lambda a, b: a @ b / np.linalg.norm(a) / np.linalg.norm(b),
}


@pytest.mark.parametrize("name", KERNELS)
@given(rng=rngs)
def test_scores_have_the_inner_products_of_the_centred_kernel(name, rng):
    X = rng.standard_normal((12, 3)) + 1
    K, H = np.array([[KERNELS[name](a, b) for b in X] for a in X]), np.eye(12) - 1 / 12
    close(Kernel(name, 0.3, 3).between(X[:5], X), K[:5])
    model = KernelPCA(None, kernel=name, gamma=0.3).fit(X)
    close(model.embedding_ @ model.embedding_.T, H @ K @ H)
    close(model.transform(X), model.embedding_, 1e-6)
    close(model.explained_variance_, model.embedding_.var(axis=0, ddof=1))
    close(model.explained_variance_ratio_.sum(), 1)


@given(numeric_tables(("plain", "wide", "rank-deficient", "constant column", "huge offset")), rngs)
def test_with_the_linear_kernel_it_is_pca_inverse_included(X, rng):
    new = X[:3] + rng.standard_normal((3, X.shape[1]))
    kernel, plain = KernelPCA(2, kernel="linear").fit(X), PCA(2).fit(X)
    close(kernel.transform(new), plain.transform(new), 1e-6)
    close(kernel.explained_variance_ratio_, plain.explained_variance_ratio_, 1e-6)
    close(kernel.inverse_transform(kernel.transform(new)), plain.inverse_transform(plain.transform(new)))
    assert KernelPCA(None, kernel="linear").fit(X).n_components_ == PCA().fit(X).n_components_


@given(rngs)
def test_the_quadratic_kernel_is_pca_of_explicit_products(rng):
    X = rng.standard_normal((20, 2))
    a, b = X.T
    features = np.column_stack([a * a, b * b, np.sqrt(2) * a * b, np.sqrt(2) * a, np.sqrt(2) * b])
    close_up_to_sign(
        KernelPCA(2, kernel="poly", degree=2, gamma=1).fit(X).transform(X),
        PCA(2).fit_transform(features),
        1e-6,
    )


@given(rngs)
def test_the_default_bandwidth_is_the_mean_squared_distance_so_units_do_not_matter(rng):
    X = rng.standard_normal((20, 3))
    close(1 / KernelPCA().fit(X).gamma_, squared_distances(X).mean())
    close(KernelPCA().fit_transform(1000 * X + 1e6), KernelPCA().fit_transform(X), 1e-6)


def test_the_way_back_follows_a_curve_that_no_line_could():
    t = np.linspace(-1, 1, 300)[:, None]
    Z = np.hstack([t, np.cos(4 * t) + 2])
    way = kernel_pca.learn_way_back(t[::2], Z[::2], 30)
    close(way.features(t[1:-1:2]) @ way.coefficients, Z[1:-1:2], 0.005)


def test_the_way_back_is_ridge_regression_on_bumps_half_as_wide_as_the_cloud():
    Y = np.linspace(-1, 1, 9)[:, None]
    way = kernel_pca.learn_way_back(Y, np.abs(Y), 3)
    F = np.column_stack([np.ones(9), Y, np.exp(-((Y - [-1, 0, 1]) ** 2) / (squared_distances(Y).mean() / 4))])
    stacked = np.vstack([F, np.sqrt(1e-3) * np.eye(5)[2:]])
    close(way.coefficients, np.linalg.lstsq(stacked, np.vstack([np.abs(Y), np.zeros((3, 1))]), rcond=None)[0])
