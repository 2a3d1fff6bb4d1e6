"""The checker's own answers are right: its gradients by finite differences, and the rest by the library."""

import numpy as np
import pytest
from pytest import approx

from minidr import CA, MCA, PCA, ScaleScore
from minidr.exercises.exercise import EXERCISES, Slip
from minidr.maths.neural.optimizers import Adam


def last_case(name):
    """The arguments of an exercise's largest case, and the checker's answer."""
    exercise = EXERCISES[name]
    return exercise.arguments(exercise.cases[-1]), exercise.answer(exercise.cases[-1], Slip())


def cross_entropy(O, T):
    Q = np.exp(O) / np.exp(O).sum(axis=1, keepdims=True)
    return -np.log(Q[T == 1]).mean()


@pytest.mark.parametrize(
    ("name", "loss", "variables"),
    [
        ("mse_gradient", lambda O, T: np.mean((O - T) ** 2), [0]),
        ("dense_backward", lambda X, W, dY: np.sum(dY * (X @ W)), [0, 1]),
        ("relu_backward", lambda X, dY: np.sum(dY * np.maximum(X, 0)), [0]),
        ("autoencoder_gradients", lambda X, W1, W2: np.mean((np.tanh(X @ W1) @ W2 - X) ** 2), [1, 2]),
        ("softmax_gradient", cross_entropy, [0]),
    ],
)
def test_a_gradient_predicts_the_change_in_its_loss(name, loss, variables):
    arguments, gradients = last_case(name)
    for variable, gradient in zip(variables, gradients):
        for cell in np.ndindex(gradient.shape):
            arguments[variable][cell] += 1e-5
            above = loss(*arguments)
            arguments[variable][cell] -= 2e-5
            below = loss(*arguments)
            arguments[variable][cell] += 1e-5
            assert gradient[cell] == approx((above - below) / 2e-5, abs=1e-7)


def test_a_bias_has_the_gradient_of_a_weight_whose_input_is_one():
    (X, _, dY), (_, _, db) = last_case("dense_backward")
    assert db == approx(np.ones(len(X)) @ dY)


def test_adams_step_is_the_librarys():
    (w, g, m, v, t, rate), answer = last_case("adam_step")
    adam = Adam(w, rate)
    adam.m, adam.v, adam.t = m, v, t - 1
    adam.step(g)
    assert np.array(answer) == approx(np.array([adam.w, adam.m, adam.v]))


def test_loadings_are_the_correlations_of_the_columns_with_the_scores():
    (X, k), (L,) = last_case("loadings")
    Y = PCA(k, scale="standard").fit_transform(X)
    assert abs(L) == approx(abs(np.corrcoef(X.T, Y.T)[:-k, -k:]))


def test_regression_on_every_component_is_ordinary_regression():
    (X, y, _, new_rows), (predictions,) = last_case("component_regression")
    intercept, *weights = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y, rcond=None)[0]
    assert predictions == approx(intercept + new_rows @ weights)


def test_the_expected_row_is_where_the_normal_density_is_flat_along_each_missing_value():
    (x, mean, C), (row,) = last_case("expected_row")
    assert np.linalg.solve(C, row - mean)[np.isnan(x)] == approx(0)
    assert row[~np.isnan(x)] == approx(x[~np.isnan(x)])


def test_alpha_is_the_librarys():
    (X,), (alpha,) = last_case("cronbach_alpha")
    assert alpha == approx(ScaleScore(reverse=[]).fit(X).alpha_)


def test_the_maps_are_the_librarys():
    (N, k), (F, G) = last_case("ca_coordinates")
    ca = CA(k).fit(N)
    assert ca.row_coordinates_ @ ca.column_coordinates_.T == approx(F @ G.T)
    (codes,), _ = last_case("indicator_matrix")
    (_, k), (inertias,) = last_case("mca_inertias")
    assert inertias == approx(MCA(k).fit(codes).explained_variance_)
