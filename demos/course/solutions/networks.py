"""Worked solutions for lessons 14 to 17. Try each exercise first: `check` will give you hints.

dA is the gradient of the loss with respect to A. It has A's shape, which settles every transpose below.
"""

import numpy as np

from minidr.exercises import check


def mse_gradient(output, target):
    """The gradient of the mean of (output − target)² over all the cells."""
    # Each output is in one term of the mean. That term's derivative is 2 × its error, and its weight 1 / (n p).
    return 2 * (output - target) / output.size


def dense_backward(X, W, dY):
    """The gradients for Y = XW + b, where X is (n, p), W is (p, k) and dY is (n, k)."""
    dX = dY @ W.T  # (n, p): an input reaches every output in its row, each through one weight
    dW = X.T @ dY  # (p, k): a weight acts on every row, so the rows' effects add up
    db = dY.sum(axis=0)  # (k,): a bias is a weight whose input is always 1
    return dX, dW, db


def relu_backward(X, dY):
    """The gradient for Y = max(X, 0)."""
    return dY * (X > 0)  # the derivative is 1 where the input was positive, and 0 elsewhere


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
    dA = dH * (1 - H**2)  # A = X W1, and tanh's derivative there is 1 − tanh(A)²
    _, dW1, _ = dense_backward(X, W1, dA)
    return dW1, dW2


def softmax_gradient(O, T):
    """The gradient of the mean over the rows of the cross-entropy, for logits O and one-hot targets T."""
    E = np.exp(O - O.max(axis=1, keepdims=True))  # each row's largest becomes exp(0), so nothing overflows
    Q = E / E.sum(axis=1, keepdims=True)  # the shift cancels here, and each row adds up to 1
    return (Q - T) / len(O)


def train_autoencoder(Z, k):
    """Train a network of widths p, 32, k, 32, p, and return the function that rebuilds rows with it."""
    rng = np.random.default_rng(0)
    p, width = Z.shape[1], 32
    weights = []
    for inputs, outputs in [(p, width), (width, k), (k, width), (width, p)]:
        weights += [rng.normal(0, 1 / np.sqrt(inputs), (inputs, outputs)), np.zeros(outputs)]
    m = [np.zeros_like(w) for w in weights]
    v = [np.zeros_like(w) for w in weights]

    def forward(X):
        W1, b1, W2, b2, W3, b3, W4, b4 = weights
        H1 = np.maximum(X @ W1 + b1, 0)
        Y = H1 @ W2 + b2  # the bottleneck has no activation, so a latent variable can be negative
        H2 = np.maximum(Y @ W3 + b3, 0)
        return H1, Y, H2, H2 @ W4 + b4  # nor has the output

    for t in range(1, 1001):
        H1, Y, H2, O = forward(Z)
        W1, W2, W3, W4 = weights[::2]
        # ReLU's output is positive exactly where its input was, so H can stand in for that input.
        dH2, dW4, db4 = dense_backward(H2, W4, mse_gradient(O, Z))
        dY, dW3, db3 = dense_backward(Y, W3, relu_backward(H2, dH2))
        dH1, dW2, db2 = dense_backward(H1, W2, dY)
        _, dW1, db1 = dense_backward(Z, W1, relu_backward(H1, dH1))
        for i, g in enumerate([dW1, db1, dW2, db2, dW3, db3, dW4, db4]):
            weights[i], m[i], v[i] = adam_step(weights[i], g, m[i], v[i], t, rate=0.01)

    def rebuild(X):
        return forward(X)[-1]

    return rebuild


if __name__ == "__main__":
    pieces = (mse_gradient, dense_backward, relu_backward, adam_step)
    for solution in (*pieces, autoencoder_gradients, softmax_gradient, train_autoencoder):
        check(solution)
