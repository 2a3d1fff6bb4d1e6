"""What must be true of linear discriminant analysis."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minidr import LDA
from minidr.maths import lda
from minidr.maths.numerics.spectrum import Axes

from ..helpers import close, close_up_to_sign, orthonormal, rngs


@st.composite
def classes(draw):
    rng, g, p = draw(rngs), draw(st.integers(2, 4)), draw(st.integers(3, 6))
    y = np.concatenate([np.arange(g), np.arange(g), rng.integers(g, size=30)])
    return (rng.standard_normal((len(y), p)) + 2 * rng.standard_normal((g, p))[y]) * np.arange(
        1, p + 1
    ) + 7, y


def within_and_between(X, y):
    means = np.array([X[y == label].mean(axis=0) for label in range(y.max() + 1)])[y]
    return (X - means).T @ (X - means) / (len(X) - y.max() - 1), np.atleast_2d(np.cov(means.T)) * (
        len(X) - 1
    ) / y.max()


@given(classes())
def test_lda_scores_have_identity_covariance_within_classes(data):
    model = LDA().fit(*data)
    W, B = within_and_between(model.transform(data[0]), data[1])
    close(W, np.eye(data[1].max()))
    close(B, np.diag(model.explained_variance_))


@given(classes(), st.sampled_from([0.0, 0.3, 1.0]))
def test_lda_axes_solve_the_generalised_eigenproblem(data, shrinkage):
    model, (W, B) = LDA(shrinkage=shrinkage).fit(*data), within_and_between(*data)
    W, V = (1 - shrinkage) * W + shrinkage * np.diag(np.diag(W)), model.components_.T
    close(B @ V, W @ V * model.explained_variance_)
    close(
        model.explained_variance_, np.sort(np.linalg.eigvals(np.linalg.solve(W, B)).real)[::-1][: V.shape[1]]
    )
    assert np.all(V.max(axis=0) > -V.min(axis=0))


@given(classes(), rngs)
def test_lda_is_unchanged_by_any_invertible_linear_map(data, rng):
    (X, y), p = data, data[0].shape[1]
    A = orthonormal(rng, p, p) * 10 ** rng.uniform(-2, 2, p) @ orthonormal(rng, p, p)
    close_up_to_sign(LDA().fit_transform(X @ A + 100, y), LDA().fit_transform(X, y), 1e-6)


@given(classes())
def test_constant_and_repeated_columns_change_nothing(data):
    X, y = data
    close_up_to_sign(
        LDA().fit_transform(np.column_stack([X, np.full(len(X), 0.1), X[:, 0]]), y), LDA().fit_transform(X, y)
    )


@given(classes())
def test_probabilities_follow_bayes_rule_for_normal_classes(data):
    (X, y), inverse = data, np.linalg.inv(within_and_between(*data)[0])
    gaps = X[:, None] - np.array([X[y == label].mean(axis=0) for label in range(y.max() + 1)])
    odds = np.bincount(y) * np.exp(-np.einsum("ngp,pq,ngq->ng", gaps, inverse, gaps) / 2)
    model = LDA(1).fit(X, y)
    close(model.predict_proba(X), odds / odds.sum(axis=1, keepdims=True))
    assert model.predict(X).tolist() == odds.argmax(axis=1).tolist()
    close(model.predict_proba(1e4 * X).sum(axis=1), np.ones(len(X)))


@given(rngs)
def test_lda_copes_with_more_columns_than_rows(rng):
    y = np.arange(212) % 3
    X = rng.standard_normal((212, 40)) + 2 * np.sign(rng.standard_normal((3, 40)))[y]
    close(within_and_between(LDA().fit_transform(X[:12], y[:12]), y[:12])[0], np.eye(2))
    shrunk, (W, B) = LDA(shrinkage=0.4).fit(X[:12], y[:12]), within_and_between(X[:12], y[:12])
    V = shrunk.components_.T
    close(B @ V, (0.6 * W + 0.4 * np.diag(np.diag(W))) @ V * shrunk.explained_variance_)
    assert LDA(shrinkage="auto").fit(X[:12], y[:12]).score(X[12:], y[12:]) > 0.95


def test_class_means_on_a_line_give_one_axis():
    noise, y = np.random.default_rng(0).standard_normal((10, 3)), np.repeat(np.arange(3), 10)
    assert LDA().fit(np.tile(noise, (3, 1)) + y[:, None], y).n_components_ == 1


def test_advised_shrinkage_is_full_for_a_round_cloud_and_fades_with_rows():
    assert lda.advised_shrinkage(np.ones(4), 50, 4) == lda.advised_shrinkage(np.array([1.1, 0.9]), 5, 2) == 1
    close(lda.advised_shrinkage(np.array([3.0, 1.0]), 99, 2), (10 + 16) / (100 * (10 - 16 / 2)))


def test_class_means_add_up_over_many_blocks_of_integers():
    X, y = np.random.default_rng(0).integers(0, 256, (9000, 3)).astype(np.uint8), np.arange(9000) % 4
    close(lda.class_means(X, y), [X[y == label].mean(axis=0) for label in range(4)])


@given(rngs, st.floats(0.1, 1))
def test_whitening_is_the_inverse_square_root_of_the_shrunk_covariance(rng, shrinkage):
    V, variances = orthonormal(rng, 5, 2), np.array([3.0, 2.0])
    root = lda.whiten(np.eye(5), Axes(variances, V), shrinkage)
    close(root @ root @ ((1 - shrinkage) * V * variances @ V.T + shrinkage * np.eye(5)), np.eye(5))
    assert np.linalg.eigvalsh(root).min() > 0


def test_a_weak_second_axis_is_kept_beside_a_huge_first_but_rounding_error_is_not():
    noise, y = np.tile(np.random.default_rng(0).standard_normal((10, 3)), (3, 1)), np.repeat(np.arange(3), 10)
    line, bend = 1e5 * np.outer(y, [1, 2, 3]), np.outer(y == 1, [1, 0, 0])
    assert [LDA().fit(noise + line + size * bend, y).n_components_ for size in (0, 1)] == [1, 2]
