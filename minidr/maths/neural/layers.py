"""The layers of a neural network, each with its derivative beside it.

A layer maps a batch of rows X to Y, whose columns are its units. Training needs the gradient of the loss
with respect to every weight, and the chain rule delivers it one layer at a time, from last to first:

    forward:    Y = f(X)                    and remember what backward will need
    backward:   dX = dY · ∂Y/∂X             given dY, the loss's gradient with respect to Y

That is all there is to backpropagation. A layer with weights also stores their gradients. In
Y = XW + b, the weight Wⱼₗ moves each Yᵢₗ by Xᵢⱼ, so dWⱼₗ = Σᵢ Xᵢⱼ dYᵢₗ. The same reasoning gives all three:

    dW = XᵀdY        db = Σᵢ dYᵢ        dX = dY Wᵀ

`forward` is given a random generator during training, and None otherwise. Only Dropout uses it.

Rumelhart, Hinton and Williams (1986), Learning representations by back-propagating errors.
"""

import numpy as np

from ..notation import Matrix, Vector

Rng = np.random.Generator | None


class Layer:
    """The identity, which is the "linear" activation and the pattern for all other layers."""

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        return X

    def backward(self, dY: Matrix) -> Matrix:
        return dY

    def dense_layers(self) -> "list[Dense]":
        """The layers within this one that have weights."""
        return []


class Dense(Layer):
    """Y = XW + b, in float32, which is ample and twice as fast. The weights are zero until they are drawn."""

    def __init__(self, inputs: int, outputs: int) -> None:
        self.W: Matrix = np.zeros((inputs, outputs), np.float32)
        self.b: Vector = np.zeros(outputs, np.float32)

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        self.X = X  # (n, inputs)
        return X @ self.W + self.b

    def backward(self, dY: Matrix) -> Matrix:
        self.dW = self.X.T @ dY
        self.db = dY.sum(axis=0)
        return dY @ self.W.T

    def dense_layers(self) -> "list[Dense]":
        return [self]


class ReLU(Layer):
    """y = max(x, 0), with slope 1 where y > 0 and 0 elsewhere."""

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        self.Y = np.maximum(X, 0)
        return self.Y

    def backward(self, dY: Matrix) -> Matrix:
        return dY * (self.Y > 0)


class Tanh(Layer):
    """y = tanh x, with slope 1 − y²."""

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        self.Y = np.tanh(X)
        return self.Y

    def backward(self, dY: Matrix) -> Matrix:
        return dY * (1 - self.Y**2)


def sigmoid(X: Matrix) -> Matrix:
    """1 / (1 + e⁻ˣ), written through tanh so that it cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * X)


class Sigmoid(Layer):
    """y = sigmoid(x), with slope y(1 − y)."""

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        self.Y = sigmoid(X)
        return self.Y

    def backward(self, dY: Matrix) -> Matrix:
        return dY * self.Y * (1 - self.Y)


class Chain(Layer):
    """Layers one after another. The gradient runs back through them in reverse: the chain rule."""

    def __init__(self, *layers: Layer) -> None:
        self.layers = list(layers)

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        for layer in self.layers:
            X = layer.forward(X, rng)
        return X

    def backward(self, dY: Matrix) -> Matrix:
        for layer in reversed(self.layers):
            dY = layer.backward(dY)
        return dY

    def dense_layers(self) -> list[Dense]:
        return [dense for layer in self.layers for dense in layer.dense_layers()]


class Dropout(Layer):
    """In training, silence each unit with probability `rate`, and boost the rest to keep the mean."""

    def __init__(self, rate: float) -> None:
        self.rate = rate

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        self.gain: Matrix | float = 1.0
        if rng is not None:
            is_kept = rng.random(X.shape, np.float32) >= self.rate
            self.gain = is_kept.astype(X.dtype) / (1 - self.rate)
        return X * self.gain

    def backward(self, dY: Matrix) -> Matrix:
        return dY * self.gain


ACTIVATIONS: dict[str, type[Layer]] = {"relu": ReLU, "tanh": Tanh, "sigmoid": Sigmoid, "linear": Layer}
