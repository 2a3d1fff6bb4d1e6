"""Worked solutions for lessons 8 and 9. Try each exercise first: `check` will give you hints.

dA is the gradient of the loss with respect to A. It has A's shape, which settles every transpose below.
"""

import numpy as np

from minidr.exercises import check


def mse_gradient(output, target):
    """The gradient of the mean of (output − target)² over all the cells."""
    # Each output is in one term of the mean. That term's slope is 2 × its error, and its weight 1 / (n p).
    return 2 * (output - target) / output.size


def dense_backward(X, W, dY):
    """The gradients for Y = XW + b, where X is (n, p), W is (p, k) and dY is (n, k)."""
    dX = dY @ W.T  # (n, p): an input reaches every output in its row, each through one weight
    dW = X.T @ dY  # (p, k): a weight acts on every row, so the rows' effects add up
    db = dY.sum(axis=0)  # (k,): a bias is a weight whose input is always 1
    return dX, dW, db


def relu_backward(X, dY):
    """The gradient for Y = max(X, 0)."""
    return dY * (X > 0)  # the slope is 1 where the input was positive, and 0 elsewhere


def adam_step(w, g, m, v, t, rate):
    """The new weights and running means, after step t = 1, 2, ..."""
    m = 0.9 * m + 0.1 * g  # the recent gradient: which way to go
    v = 0.999 * v + 0.001 * g**2  # its recent square: how steep it has been
    # Both began at zero, and that zero still has a share of 0.9ᵗ or 0.999ᵗ. Divide it out.
    m_hat = m / (1 - 0.9**t)
    v_hat = v / (1 - 0.999**t)
    step = m_hat / (np.sqrt(v_hat) + 1e-8)  # the gradient's units cancel, so this is about 1 at most
    return w - rate * step, m, v  # the next step needs m and v uncorrected


def autoencoder_gradients(X, W1, W2):
    """The gradients of the mean of (tanh(X W1) W2 − X)²."""
    # Forward, keeping what the way back will need.
    H = np.tanh(X @ W1)  # (n, k)
    output = H @ W2  # (n, p)
    # Backward, through the same steps in reverse.
    d_output = mse_gradient(output, X)
    dH, dW2, _ = dense_backward(H, W2, d_output)
    dA = dH * (1 - H**2)  # A = X W1, and tanh's slope there is 1 − tanh(A)²
    _, dW1, _ = dense_backward(X, W1, dA)
    return dW1, dW2


if __name__ == "__main__":
    for solution in (mse_gradient, dense_backward, relu_backward, adam_step, autoencoder_gradients):
        check(solution)
