"""The exercises on networks. The tests hold each gradient here against finite differences."""

import numpy as np

from ..maths import pca
from ..maths.notation import Matrix, Vector
from .exercise import Exercise, Function, Slip

UPHILL = "The sign is reversed. A gradient points the way in which the loss rises."
ROWS_ONLY = "You divide by the number of rows only. The loss is a mean over all the cells."
SUM_OF_SQUARES = "This is the gradient of a sum of squares. The loss is their mean."
AVERAGED = "You take a mean where a sum belongs. Any averaging over the rows is already in dY."
WRONG_WAY_ROUND = "The test is the wrong way round. ReLU is flat where X is negative."
GATED_BY_DY = "You test dY's sign. ReLU's derivative depends on what went in on the way forward, X."
OUTPUT_FOR_DERIVATIVE = "You multiply by ReLU's output, not by its derivative."
NO_BRACKETS = "Python multiplies before it compares, so dY * X > 0 means (dY * X) > 0. Put X > 0 in brackets."
NO_CHAIN_RULE = "This is ReLU's derivative alone. The chain rule has a second factor."
G_NOT_SQUARED = "g is not squared. v is the running average of its square."
NEVER_FADES = "The corrections never fade. Raise 0.9 and 0.999 to the power t."
NO_CORRECTION = "A correction is missing. m and v start at zero, so early on both are too small."
NO_ROOT = "A square root is missing. The step should not depend on the gradient's units."
NO_FLOOR = "Where the gradient has always been zero, you divide 0 by 0. What is 1e-8 for?"
KEPT_CORRECTED = "Return m and v as they were before correcting, or the next step corrects them twice."
NO_TANH = "tanh's derivative is left out. On its way back to W1, the gradient passes through it."
WRONG_PLACE = (
    "tanh's derivative is taken at the wrong place. Is your formula in terms of its input, or its output?"
)
LOST_SQUARE = "tanh's derivative has lost its square, as in lesson 14's faulty network."
WRONG_AXIS = "Each row's probabilities must add up to 1. Sum with axis=1 and keepdims=True."
NO_SOFTMAX = "The softmax is missing. O holds logits, and it is the probabilities that T is taken from."
ALL_CELLS = "You divide by the number of cells. This loss is a mean over the rows."
SUM_OVER_ROWS = "This is the gradient of a sum over the rows. The loss is their mean."
OVERFLOW = "exp overflows or underflows here. First subtract from each row its own largest logit."


@Exercise("gradient", cases=[([[3]], [[1]]), ([[3, 0]], [[1, 4]]), ((2, 3), (2, 3)), ((4, 2), (4, 2))])
def mse_gradient(output: Matrix, target: Matrix, slip: Slip) -> Matrix:
    """How the mean squared error moves with each output."""
    errors = slip(output - target, UPHILL, target - output)
    factor = slip(2, "A factor of 2 is missing. What is the derivative of a square?", 1)
    count = slip(errors.size, ROWS_ONLY, len(errors))
    return factor * errors / slip(count, SUM_OF_SQUARES, 1)


# X and W are never square past 1 × 1, so a wrong transpose cannot hide: it gives the wrong shape.
@Exercise("dX, dW, db", cases=[((n, p), (p, k), (n, k)) for n, p, k in [(2, 1, 1), (1, 2, 3), (2, 3, 4)]])
def dense_backward(X: Matrix, W: Matrix, dY: Matrix, slip: Slip) -> tuple[Matrix, Matrix, Vector]:
    """The gradients for Y = XW + b."""
    dY = slip(dY, AVERAGED, dY / len(dY))
    return dY @ W.T, X.T @ dY, dY.sum(axis=0)


@Exercise("dX", cases=[([[2, -1]], [[3, 4]]), ([[2, -1]], [[-3, -4]]), ((3, 4), (3, 4))])
def relu_backward(X: Matrix, dY: Matrix, slip: Slip) -> Matrix:
    """The gradient for Y = max(X, 0). No case has a zero in X, where the derivative is a matter of taste."""
    derivative = slip(X > 0, WRONG_WAY_ROUND, X < 0)
    derivative = slip(derivative, GATED_BY_DY, dY > 0, derivative * (dY > 0))
    derivative = slip(derivative, OUTPUT_FOR_DERIVATIVE, derivative * X)
    dX = slip(dY * derivative, NO_CHAIN_RULE, derivative)
    return slip(dX, NO_BRACKETS, dY * X > 0)


@Exercise(
    "w, m, v",
    cases=[([1], [2], [0], [0], 1, 0.1), ((3,), (3,), (3,), [0.01, 0.02, 0.005], 3, 0.5)],
    traps={NO_FLOOR: ([1, -2], [0, -3], [0, 0], [0, 0], 1, 0.1)},
)
def adam_step(w: Vector, g: Vector, m: Vector, v: Vector, t: int, rate: float, slip: Slip) -> list[Vector]:
    """Algorithm 1 of Kingma and Ba (2015)."""
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * slip(g**2, G_NOT_SQUARED, g)
    t = slip(t, NEVER_FADES, 1)
    m_hat = slip(m / (1 - 0.9**t), NO_CORRECTION, m)
    v_hat = slip(v / (1 - 0.999**t), NO_CORRECTION, v)
    step = rate * m_hat / (slip(v_hat**0.5, NO_ROOT, v_hat) + 1e-8)
    w = slip(w - step, "The step goes uphill. The gradient points the way in which the loss rises.", w + step)
    return slip([w, m, v], KEPT_CORRECTED, [w, m_hat, v_hat])


@Exercise("dW1, dW2", cases=[([[1, 2]], [[0.5], [0.2]], [[1, -1]]), ((4, 3), (3, 2), (2, 3))])
def autoencoder_gradients(X: Matrix, W1: Matrix, W2: Matrix, slip: Slip) -> tuple[Matrix, Matrix]:
    """How the mean squared error of tanh(XW₁)W₂ moves with each weight."""
    A = X @ W1
    Y = np.tanh(A)
    dO = mse_gradient(Y @ W2, X, slip)
    derivative = slip(1 - Y**2, NO_TANH, 1)
    derivative = slip(derivative, WRONG_PLACE, 1 - A**2, 1 - np.tanh(Y) ** 2)
    derivative = slip(derivative, LOST_SQUARE, 1 - Y)
    return X.T @ (dO @ W2.T * derivative), Y.T @ dO


@Exercise(
    "gradient",
    cases=[([[0, 1]], [[1, 0]]), ((2, 3), np.eye(2, 3)), ((3, 3), np.eye(3))],
    traps={OVERFLOW: ([[1000, 999], [0, 1]], np.eye(2))},
)
def softmax_gradient(O: Matrix, T: Matrix, slip: Slip) -> Matrix:
    """How the mean over the rows of the cross-entropy moves with each logit."""
    log_totals = np.logaddexp.reduce(O, axis=slip(1, WRONG_AXIS, 0, None), keepdims=True)
    Q = slip(np.exp(O - log_totals), NO_SOFTMAX, O)
    count = slip(len(O), ALL_CELLS, O.size)
    return slip(Q - T, UPHILL, T - Q) / slip(count, SUM_OVER_ROWS, 1)


def bowl(k: int, seed: int) -> Matrix:
    """200 rows on a parabola for k = 1, or on a bowl for k = 2, with a little noise. Their mean is near 0."""
    rng = np.random.default_rng(seed)
    position = rng.uniform(-2, 2, (200, k))
    height = (position**2).mean(axis=1) / 4 - 1 / 3
    return rng.normal(np.column_stack([position, height]), 0.02)


@Exercise("", cases=[(bowl(k, seed=0), k) for k in (1, 2)], seconds=30)
def train_autoencoder(Z: Matrix, k: int, attempt: Function) -> str:
    """Any network will do that passes through k numbers, and has under half of PCA's error on new rows."""
    mean, _, V = pca.by_eigh(Z)
    rebuild = attempt(Z, k)
    if not callable(rebuild):
        return "It should return a function that rebuilds rows. End with `return rebuild`, without brackets."
    new = bowl(k, seed=1)[:150]
    rebuilt = rebuild(new.copy())
    if np.shape(rebuilt) != new.shape:
        return f"Given new rows of shape {new.shape}, your function returned shape {np.shape(rebuilt)}."

    pca_errors = (new - mean) @ V[:, k:]  # PCA loses what lies along the other axes
    ratio = np.sum(np.square(rebuilt - new)) / np.sum(pca_errors**2)
    if not ratio < 2:
        return (
            f"On new rows, its error is {ratio:.3g} times PCA's. If the loss grows, lower the learning rate. If it"
            " stalls, see that every weight is updated, and that the last layer has no ReLU."
        )
    if ratio >= 0.5:
        return (
            f"On new rows, its error is {ratio:.2f} of PCA's, and should be under 0.5. Does the decoder have a hidden"
            " layer with an activation, and the bottleneck none? If so, train for longer, or try another seed."
        )
    # Move a row a little along each column. Through k latent variables, the output can move in only k directions.
    moves = [rebuild(row + 1e-3 * np.eye(k + 1)) - rebuild(row[None]) for row in new[:10]]
    if np.linalg.matrix_rank(np.array(moves), tol=1e-5).min() > k:
        return (
            f"The output depends on more than k = {k} of a row's numbers. Everything must pass through a bottleneck"
            " of width k. Use nothing else from the new rows, not even their mean."
        )
    return ""
