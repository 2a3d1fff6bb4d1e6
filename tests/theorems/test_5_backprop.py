"""What must be true of backpropagation, in minidr/maths/neural/.

A gradient says how much the loss moves when one number is nudged. So nudge each, measure, and compare:
that is `finite_differences`. A layer is tried with the loss Σ dY · Y, whose gradient with respect to Y is dY.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.neural.autoencoder import Autoencoder, stack
from minidr.maths.neural.layers import ACTIVATIONS, Chain, Dense, Dropout, Tanh
from minidr.maths.neural.losses import LOSSES, masked, mse
from minidr.maths.neural.optimizers import SGD, Adam
from minidr.maths.neural.pca_start import Shortcut
from minidr.maths.neural.softmax import cross_entropy, log_softmax, mixed
from minidr.maths.neural.training import one_step
from minidr.maths.neural.vae import VariationalAutoencoder

from ..helpers import close, finite_differences
from .drawn import like, whole_numbers

batches = whole_numbers([(1, 3), (1, 3)], -3, 3)
gradients = whole_numbers([(1, 5), (1, 3)])  # a row for each step


def agrees_with_nudging(gradient, loss, x):
    __tracebackhide__ = True
    close(gradient, finite_differences(loss, x), 1e-6, size=1)


def draw_weights(data, *layers):
    """Halves from −1 to 1, which keep tanh on its slope, and in float64, which nudging needs."""
    for dense in Chain(*layers).dense_layers():
        dense.W = data.draw(like(dense.W, -2, 2).map(lambda W: W / 2), label="W")
        dense.b = data.draw(like(dense.b, -2, 2).map(lambda b: b / 2), label="b")


def check_layer(layer, X, data):
    """dX, and every dW and db within the layer."""
    dY = data.draw(like(layer.forward(X), -3, 3), label="dY")

    def loss():
        return np.sum(dY * layer.forward(X, np.random.default_rng(0)))  # dropout repeats its choice

    loss()
    dX = layer.backward(dY)
    agrees_with_nudging(dX, loss, X)
    for dense in layer.dense_layers():
        agrees_with_nudging(dense.dW, loss, dense.W)
        agrees_with_nudging(dense.db, loss, dense.b)


@given(batches, st.integers(1, 3), st.data())
def test_a_dense_layer_gives_weighted_sums_plus_a_bias(X, outputs, data):
    layer = Dense(X.shape[1], outputs)
    draw_weights(data, layer)
    sums = [[sum(row * weights) + bias for weights, bias in zip(layer.W.T, layer.b)] for row in X]
    close(layer.forward(X), sums)


@given(batches, st.integers(1, 3), st.data())
def test_the_gradients_of_a_dense_layer_match_finite_differences(X, outputs, data):
    layer = Dense(X.shape[1], outputs)
    draw_weights(data, layer)
    check_layer(layer, X, data)


@given(batches)
def test_activations_follow_their_formulas(X):
    close(ACTIVATIONS["relu"]().forward(X), X * (X > 0))
    close(ACTIVATIONS["tanh"]().forward(X), (np.exp(X) - np.exp(-X)) / (np.exp(X) + np.exp(-X)))
    close(ACTIVATIONS["sigmoid"]().forward(X), 1 / (1 + np.exp(-X)))
    close(ACTIVATIONS["linear"]().forward(X), X)


@pytest.mark.parametrize("name", ACTIVATIONS)
@given(X=batches.map(lambda X: X + 0.5), data=st.data())  # clear of ReLU's corner at 0
def test_the_slope_of_each_activation_matches_finite_differences(name, X, data):
    check_layer(ACTIVATIONS[name](), X, data)


@given(batches, st.data())
def test_a_unit_that_dropout_silences_passes_no_gradient_back(X, data):
    check_layer(Dropout(0.4), X, data)


@given(batches, st.data())
def test_the_chain_rule_carries_a_gradient_back_through_many_layers(X, data):
    chain = Chain(Dense(X.shape[1], 2), Tanh(), Dense(2, 1))
    draw_weights(data, chain)
    check_layer(chain, X, data)


@given(batches, st.data())
def test_where_two_paths_add_so_do_their_gradients(X, data):
    p = X.shape[1]
    shortcut = Shortcut(Dense(p, p), Tanh())
    draw_weights(data, shortcut)
    close(shortcut.forward(X), shortcut.linear.forward(X) + np.tanh(X), size=1)
    check_layer(shortcut, X, data)


def targets(O):
    """Probabilities, which no whole number equals or is 1 away from. That avoids mae's and huber's corners."""
    return like(O, 1, 3).map(lambda T: T / 4)


outputs = whole_numbers([(1, 3), (2, 3)], -3, 3).filter(lambda O: O[:, 1:].any(axis=1).all())  # for cosine


@given(outputs, st.data())
def test_losses_follow_their_formulas(O, data):
    T = data.draw(targets(O), label="T")
    E, q = O - T, 1 / (1 + np.exp(-O))
    cos = np.sum(O * T, axis=1) / np.linalg.norm(O, axis=1) / np.linalg.norm(T, axis=1)
    close(LOSSES["mse"](O, T)[0], E**2)
    close(LOSSES["mae"](O, T)[0], np.abs(E))
    close(LOSSES["huber"](O, T)[0], np.where(np.abs(E) < 1, E**2 / 2, np.abs(E) - 0.5))
    close(LOSSES["bce"](O, T)[0], -T * np.log(q) - (1 - T) * np.log(1 - q))
    close(LOSSES["cosine"](O, T)[0].mean(axis=1), 1 - cos, size=1)


@pytest.mark.parametrize("name", LOSSES)
@given(O=outputs, data=st.data())
def test_the_slope_of_each_loss_matches_finite_differences(name, O, data):
    T, loss = data.draw(targets(O), label="T"), LOSSES[name]
    _, dO = loss(O, T)
    agrees_with_nudging(dO, lambda: loss(O, T)[0].sum(), O)


@pytest.mark.parametrize("name", LOSSES)
@given(O=outputs, data=st.data())
def test_an_unknown_target_gives_no_gradient(name, O, data):
    T, loss = data.draw(targets(O), label="T"), masked(LOSSES[name])
    T[0, 0] = np.nan
    _, dO = loss(O, T)
    close(dO[0, 0], 0)
    agrees_with_nudging(dO, lambda: loss(O, T)[0].sum(), O)


def draw_halves(data, p, encoder_outputs=1):
    """An encoder and a decoder for codes of one number."""
    encoder, decoder = stack([p, encoder_outputs], Tanh), stack([1, 1, p], Tanh)
    draw_weights(data, encoder, decoder)
    return encoder, decoder


@given(batches, st.data())
def test_the_gradient_of_an_autoencoder_is_that_of_its_mean_loss(Z, data):
    network = Autoencoder(*draw_halves(data, Z.shape[1]), mse)
    network.forward(Z, Z)
    network.backward()
    agrees_with_nudging(network.gradient(), lambda: network.forward(Z, Z).mean(), network.weights)


@given(batches.map(lambda Z: Z / 2), st.data())
def test_the_reparameterisation_trick_gives_a_vae_its_exact_gradient(Z, data):
    network = VariationalAutoencoder(*draw_halves(data, Z.shape[1], 2), mse, kl_weight=0.5)
    network.forward(Z, Z)
    network.backward()
    agrees_with_nudging(network.gradient(), lambda: network.forward(Z, Z).mean(), network.weights)


@given(batches, st.data())
def test_a_small_step_lowers_the_loss_by_the_rate_times_the_squared_gradient(Z, data):
    network, rate = Autoencoder(*draw_halves(data, Z.shape[1]), mse), 1e-7
    g = finite_differences(lambda: network.forward(Z, Z).mean(), network.weights)
    before = one_step(network, SGD(network.weights, rate), Z, Z, np.random.default_rng(0)).mean()
    after = network.forward(Z, Z).mean()
    close((before - after) / rate, g @ g, 1e-4, size=1 + g @ g)


def last_move(kind, G):
    """How far the last of the gradients G moves the weights, at a rate of 0.1."""
    optimizer = kind(np.zeros(G.shape[1]), 0.1)
    for g in G:
        before = optimizer.w.copy()
        optimizer.step(g)
    return optimizer.w - before


def fading(G, factor):
    """1 for the last gradient, `factor` for the one before, and so on."""
    return factor ** np.arange(len(G))[::-1]


@given(gradients)
def test_momentum_moves_against_a_fading_sum_of_all_the_gradients_so_far(G):
    close(last_move(SGD, G), -0.1 * fading(G, 0.9) @ G, size=1)


@given(whole_numbers([(1, 3)]), st.integers(1, 5))
def test_on_a_steady_slope_adam_moves_by_its_rate_however_steep_the_slope(g, steps):
    close(last_move(Adam, np.tile(g, (steps, 1))), -0.1 * np.sign(g), 1e-7)


@given(gradients, st.sampled_from([1, 1e-8]))
def test_adam_divides_the_fading_mean_gradient_by_its_fading_root_mean_square(G, unit):
    G = unit * G
    mean = np.average(G, axis=0, weights=fading(G, 0.9))
    mean_square = np.average(G**2, axis=0, weights=fading(G, 0.999))
    close(last_move(Adam, G), -0.1 * mean / (np.sqrt(mean_square) + 1e-8), size=0.1)


QUESTION = np.array([0, 0, 0, 1, 1])


def one_hot(rows, data):
    answers = data.draw(whole_numbers([rows, 2], 0, 5, int)) % [3, 2] + [0, 3]
    return np.eye(5)[answers].sum(axis=1)


@given(whole_numbers([(1, 3), 5]))
def test_a_softmax_gives_the_answers_to_each_question_chances_in_proportion_to_their_exponentials(O):
    expected = np.hstack(
        [np.exp(part) / np.exp(part).sum(axis=1, keepdims=True) for part in np.hsplit(O, [3])]
    )
    close(np.exp(log_softmax(O, QUESTION)), expected)
    close(np.exp(log_softmax(O + 5000 * QUESTION, QUESTION)), expected)


@given(whole_numbers([(1, 3), 5]), st.data())
def test_the_slope_of_the_cross_entropy_is_the_probability_less_the_target(O, data):
    T = one_hot(len(O), data)
    losses, dO = cross_entropy(O, T, QUESTION)
    close(losses[T == 1], -log_softmax(O, QUESTION)[T == 1], size=1)
    close(dO, finite_differences(lambda: cross_entropy(O, T, QUESTION)[0].sum(), O), 1e-6, size=1)


@given(whole_numbers([(1, 3), 7]), st.data(), st.booleans())
def test_the_slope_of_a_mixed_loss_matches_finite_differences_even_with_a_missing_answer(O, data, has_gap):
    T = np.hstack([data.draw(like(O[:, :2])), one_hot(len(O), data)])
    T[0, 2:5] = np.nan if has_gap else T[0, 2:5]
    loss = masked(mixed(mse, 2, QUESTION, np.array([0.2, 0.3, 0.5, 0.9, 0.1])))
    close(loss(O, T)[1], finite_differences(lambda: loss(O, T)[0].sum(), O), 1e-6, size=1)
    close(loss(O, T)[0][:, :2], (O - T)[:, :2] ** 2)


@given(whole_numbers([(4, 9), 1], 0, 2, int).filter(lambda answers: len(np.unique(answers)) == 3))
def test_guessing_the_shares_of_the_answers_costs_1_as_guessing_a_standardised_mean_does(answers):
    T = np.eye(3)[answers[:, 0]]
    shares = T.mean(axis=0)
    losses, _ = mixed(mse, 0, np.zeros(3, int), shares)(np.tile(np.log(shares), (len(T), 1)), T)
    close(losses.sum(axis=1).mean(), 1, 1e-6)
