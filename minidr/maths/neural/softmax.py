"""How does a network give an answer to a question, and not a number?

It has an output oⱼ for each category. The softmax turns a question's outputs into probabilities q, and the
cross-entropy is the surprise at the true answer, whose one-hot target is tⱼ = 1:

    qⱼ = exp(oⱼ) / Σₗ exp(oₗ)          loss = −Σⱼ tⱼ log qⱼ = log Σₗ exp(oₗ) − Σⱼ tⱼoⱼ

The slope of the first term in oⱼ is qⱼ, and that of the second is −tⱼ. So the gradient is simply

    dO = Q − T

An autoencoder with this loss is the non-linear relative of MCA, and with numeric outputs too, that of FAMD.
`question` (J,) holds each category's question, as in mca.py. A question's categories lie side by side.

Bishop (2006), Pattern Recognition and Machine Learning, section 4.3.4.
"""

import numpy as np

from ..notation import Matrix, Vector, ratio
from .losses import Loss


def log_softmax(O: Matrix, question: Vector) -> Matrix:
    """log q, (n, J)."""
    firsts = np.flatnonzero(
        np.diff(question, prepend=-1)
    )  # `reduceat` works on the runs of columns that start here
    O = O - np.maximum.reduceat(O, firsts, axis=1)[:, question]  # this changes no q, and exp cannot overflow
    return O - np.log(np.add.reduceat(np.exp(O), firsts, axis=1))[:, question]


def cross_entropy(O: Matrix, T: Matrix, question: Vector) -> tuple[Matrix, Matrix]:
    """Every cell's loss, which is 0 except at the true answers, and dO."""
    log_Q = log_softmax(O, question)
    return -T * log_Q, np.exp(log_Q) - T


def mixed(numeric_loss: Loss, p: int, question: Vector, shares: Vector) -> Loss:
    """The loss of rows that have p numbers, and then categories that are chosen by these shares of the rows.

    Guessing the mean of a standardised number costs 1. Guessing a question's shares costs their entropy,
    so dividing by that gives every column the same weight.
    """
    entropies = np.bincount(question, -shares * np.log(shares))
    weights = ratio(np.ones(len(shares)), entropies[question]).astype(np.float32)

    def loss(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
        of_numbers, d_numbers = numeric_loss(O[:, :p], T[:, :p])
        of_answers, d_answers = cross_entropy(O[:, p:], T[:, p:], question)
        return np.hstack([of_numbers, weights * of_answers]), np.hstack([d_numbers, weights * d_answers])

    return loss
