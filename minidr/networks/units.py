"""The units inside a network, chosen so that data in any units train alike."""

from typing import NamedTuple

from ..maths.neural.layers import sigmoid
from ..maths.neural.pca_start import Affine
from ..maths.notation import Matrix, Vector


class Units(NamedTuple):
    """The encoder reads z = (x − centre) / size, where x is a coded row after the user's own `scale`.

    `size` is one number, which makes the numbers' mean variance 1 and leaves their relative importance
    alone. The decoder's targets are z too, except for two losses that centring would spoil:
    "bce" aims at the probabilities x, and "cosine" at the direction of x. For categories they are one-hot.
    """

    centre: Vector
    size: float
    loss: str

    def inputs(self, X: Matrix) -> Matrix:
        Z = X - self.centre
        Z /= self.size
        return Z

    def targets(self, Z: Matrix) -> Matrix:
        if self.loss == "bce":
            return (Z * self.size + self.centre).astype(Z.dtype)
        return (Z + self.centre / self.size).astype(Z.dtype) if self.loss == "cosine" else Z

    def rows(self, O: Matrix) -> Matrix:
        """x, from the decoder's outputs."""
        if self.loss == "bce":
            return sigmoid(O)
        return O * self.size + (0 if self.loss == "cosine" else self.centre)

    def as_decoder(self, to_z: Affine) -> Affine:
        """Turn a linear map that gives z into one that gives the decoder's outputs."""
        intercept = self.targets(to_z.b)
        if self.loss == "bce":  # near its middle, sigmoid(o) ≈ 1/2 + o/4
            return Affine(4 * self.size * to_z.W, 4 * (intercept - 0.5))
        return Affine(to_z.W, intercept)

    def of_loss(self) -> float:
        """What to multiply a loss by, to have it in the units of x."""
        return self.size ** {"mse": 2, "huber": 2, "mae": 1}.get(self.loss, 0)
