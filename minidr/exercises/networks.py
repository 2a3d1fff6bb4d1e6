"""The exercises on networks. Each gradient is judged by finite differences, with no calculus."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from .exercise import Exercise, Mistake

NUDGE = 1e-5

NO_CORRECTION = "A correction is missing. m and v start at zero, so early on both are too small."
WRONG_SLOPE = (
    "tanh's slope is taken at the wrong place. Is your formula in terms of its input, or its output?"
)
GATED_BY_DY = "You test dY's sign. ReLU's slope depends on what went in on the way forward, X."
LOSS_MISTAKES = [
    Mistake("A factor of 2 is missing. What is the slope of a square?", factor=0.5),
    Mistake("You divide by the number of rows only. The loss is a mean over all the cells.", count=len),
    Mistake("This is the gradient of a sum of squares. The loss is their mean.", count=lambda errors: 1),
    Mistake("The sign is reversed. A gradient points the way in which the loss rises.", sign=-1),
]


def slopes(loss: Callable[[Matrix], float], A: Matrix) -> Matrix:
    """Nudge each cell of A up and down, and see how far the loss moves."""
    dA = np.zeros(A.shape)
    for cell in np.ndindex(A.shape):
        nudge = np.zeros(A.shape)
        nudge[cell] = NUDGE
        dA[cell] = (loss(A + nudge) - loss(A - nudge)) / (2 * NUDGE)
    return dA


def mean_square(
    errors: Matrix, factor: float = 1, count: Callable[[Matrix], int] = np.size, sign: int = 1
) -> float:
    """The loss."""
    return sign * factor * (errors**2).sum() / count(errors)


def mse_gradient(output: Matrix, target: Matrix, **loss_options: Any) -> Matrix:
    """How the mean squared error moves with each output."""
    return slopes(lambda output: mean_square(output - target, **loss_options), output)


def dense_backward(X: Matrix, W: Matrix, dY: Matrix, average: bool = False) -> tuple[Matrix, Matrix, Vector]:
    """The gradients of the simplest loss whose gradient with respect to Y = XW + b is dY."""
    b = np.zeros(W.shape[1])
    divisor = len(X) if average else 1

    def loss(X: Matrix, W: Matrix, b: Vector) -> float:
        return (dY * (X @ W + b)).sum() / divisor

    dX = slopes(lambda X: loss(X, W, b), X)
    dW = slopes(lambda W: loss(X, W, b), W)
    db = slopes(lambda b: loss(X, W, b), b)
    return dX, dW, db


def relu_backward(X: Matrix, dY: Matrix, instead: Callable[[Matrix, Matrix], Matrix] | None = None) -> Matrix:
    """As for the dense layer. No case has a zero in X, since the slope at the corner is a matter of taste."""
    if instead:
        return instead(X, dY)
    return slopes(lambda X: (dY * np.maximum(X, 0)).sum(), X)


def adam_step(
    w: Vector,
    g: Vector,
    m: Vector,
    v: Vector,
    t: int,
    rate: float,
    corrected: str = "mv",
    power: float = 0.5,
    floor: float = 1e-8,
    sign: int = 1,
    keep_corrected: bool = False,
    g_power: int = 2,
    counts_steps: bool = True,
) -> tuple[Vector, Vector, Vector]:
    """Algorithm 1 of Kingma and Ba (2015)."""
    t = t if counts_steps else 1
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * g**g_power
    m_hat = m / (1 - 0.9**t) if "m" in corrected else m
    v_hat = v / (1 - 0.999**t) if "v" in corrected else v
    w = w - sign * rate * m_hat / (v_hat**power + floor)
    return (w, m_hat, v_hat) if keep_corrected else (w, m, v)


def autoencoder_gradients(
    X: Matrix, W1: Matrix, W2: Matrix, slope: Callable[[Matrix], Matrix] | None = None, **loss_options: Any
) -> tuple[Matrix, Matrix]:
    """How the error of tanh(XW1)W2 moves with each weight. `slope` gives tanh a false slope."""
    A = X @ W1

    def loss(W1: Matrix, W2: Matrix) -> float:
        codes = np.tanh(A) + slope(A) * (X @ W1 - A) if slope else np.tanh(X @ W1)
        return mean_square(codes @ W2 - X, **loss_options)

    return slopes(lambda W1: loss(W1, W2), W1), slopes(lambda W2: loss(W1, W2), W2)


EXERCISES = [
    Exercise(
        "mse_gradient",
        ("gradient",),
        mse_gradient,
        cases=[
            ([[3]], [[1]]),
            ([[3, 0]], [[1, 4]]),
            ([[1, 2, 0], [-1, 5, 3]], [[0, 4, 1], [2, 1, 3]]),
            ([[0.5, 2], [1, -3], [4, 0], [2, 2]], [[1, 1], [0, 2], [3, -1], [2, 5]]),
        ],
        mistakes=LOSS_MISTAKES,
    ),
    Exercise(
        "dense_backward",
        ("dX", "dW", "db"),
        dense_backward,
        # X and W are never square past 1×1, so a wrong transpose cannot hide: it gives the wrong shape.
        cases=[
            ([[1], [2]], [[3]], [[4], [-1]]),
            ([[1, 2]], [[1, 0, 2], [-1, 3, 1]], [[2, -1, 4]]),
            (
                [[1, 2, 0], [-1, 3, 2]],
                [[1, 0, 2, 1], [-1, 3, 1, 0], [2, 1, 0, -2]],
                [[2, -1, 4, 0], [1, 3, -2, 5]],
            ),
        ],
        mistakes=[
            Mistake(
                "You take a mean where a sum belongs. Any averaging over the rows is already in dY.",
                average=True,
            )
        ],
    ),
    Exercise(
        "relu_backward",
        ("dX",),
        relu_backward,
        cases=[
            ([[2, -1]], [[3, 4]]),
            ([[2, -1]], [[-3, -4]]),
            ([[0.5, -2, 3], [-0.1, 4, 1]], [[2, 5, -1], [-3, 0.5, -2]]),
        ],
        mistakes=[
            Mistake(
                "The test is the wrong way round. ReLU is flat where X is negative.",
                instead=lambda X, dY: dY * (X < 0),
            ),
            Mistake(GATED_BY_DY, instead=lambda X, dY: dY * (dY > 0)),
            Mistake(GATED_BY_DY, instead=lambda X, dY: dY * (dY > 0) * (X > 0)),
            Mistake(
                "This is ReLU's slope alone. The chain rule has a second factor.", instead=lambda X, dY: X > 0
            ),
            Mistake(
                "You multiply by ReLU's output, not by its slope.",
                instead=lambda X, dY: dY * np.maximum(X, 0),
            ),
        ],
    ),
    Exercise(
        "adam_step",
        ("w", "m", "v"),
        adam_step,
        cases=[
            ([1], [2], [0], [0], 1, 0.1),
            ([1, -2], [0, -3], [0, 0], [0, 0], 1, 0.1),
            ([1, -2, 0.5], [0.5, -3, 2], [0.2, 0.4, -0.1], [0.01, 0.02, 0.005], 3, 0.5),
        ],
        mistakes=[
            Mistake(NO_CORRECTION, corrected=""),
            Mistake(NO_CORRECTION, corrected="m"),
            Mistake(NO_CORRECTION, corrected="v"),
            Mistake("A square root is missing. The step should not depend on the gradient's units.", power=1),
            Mistake("g is not squared. v is the running average of its square.", g_power=1),
            Mistake("The corrections never fade. Raise 0.9 and 0.999 to the power t.", counts_steps=False),
            Mistake("Where the gradient has always been zero, you divide 0 by 0. What is 1e-8 for?", floor=0),
            Mistake("The step goes uphill. The gradient points the way in which the loss rises.", sign=-1),
            Mistake(
                "Return m and v as they were before correcting, or the next step corrects them twice.",
                keep_corrected=True,
            ),
        ],
    ),
    Exercise(
        "autoencoder_gradients",
        ("dW1", "dW2"),
        autoencoder_gradients,
        cases=[
            ([[1, 2]], [[0.5], [0.2]], [[1, -1]]),
            (
                [[1, 2, 0], [-1, 0.5, 2], [0, 1, 1], [2, -1, 1]],
                [[0.5, -0.3], [0.2, 0.4], [-0.1, 0.6]],
                [[1, -1, 0.5], [0.3, 0.8, -0.4]],
            ),
        ],
        mistakes=[
            Mistake(
                "tanh's slope is left out. On its way back to W1, the gradient passes through it.",
                slope=np.ones_like,
            ),
            Mistake(WRONG_SLOPE, slope=lambda A: 1 - A**2),
            Mistake(WRONG_SLOPE, slope=lambda A: 1 - np.tanh(np.tanh(A)) ** 2),
            Mistake(
                "tanh's slope has lost its square, as in lesson 8's faulty network.",
                slope=lambda A: 1 - np.tanh(A),
            ),
            *LOSS_MISTAKES,
        ],
    ),
]
