"""From coded rows to a network's inputs and targets, and from its outputs back to coded rows."""

from typing import NamedTuple

import numpy as np

from ..base.geometry import question_variances
from ..maths import em
from ..maths.neural import softmax
from ..maths.neural.layers import sigmoid
from ..maths.neural.pca_start import Affine
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.scaling import Scaling


class Units(NamedTuple):
    """The encoder reads z = (x − mean) / size, where x is a coded row after the user's own `scale`.

    `size` is one number, which makes the numbers' mean variance 1 and leaves their relative importance alone, so
    that data in any units train alike. The decoder's targets are z too, except for two losses that centring would
    spoil: "bce" aims at the probabilities x, and "cosine" at the direction of x. For categories they are one-hot.
    """

    to_Z: Scaling
    to_targets: Scaling  # only its part for the numbers is used
    size: float
    loss: str
    p: int  # how many of the coded columns are numbers. They come first
    question: Vector  # (J,): each category's question
    shares: Vector  # (J,): each category's share of the answers to it
    extremes: Matrix  # the least and the greatest training value of each coded column
    gap_model: em.GapModel  # makes the first guess at a missing value

    def inputs(self, T: Matrix) -> Matrix:
        return self.to_Z.apply(em.fill(T, self.gap_model) if np.isnan(T).any() else T)

    def targets(self, T: Matrix) -> Matrix:
        return np.hstack([self.to_targets.apply(T)[:, : self.p], T[:, self.p :]])

    def rebuilt(self, O: Matrix) -> Matrix:
        """Coded rows, from the decoder's outputs. A category gets its probability."""
        T = self.to_targets.undo(sigmoid(O) if self.loss == "bce" else O)
        if len(self.shares):
            T[:, self.p :] = np.exp(softmax.log_softmax(O[:, self.p :], self.question))
        return T

    def errors(self, T: Matrix, rebuilt: Matrix) -> Matrix:
        """In the units of x. Those of a question are divided so that guessing its shares costs 1 on average."""
        spreads = np.sqrt(question_variances(self.shares, self.question))
        return ratio(T - rebuilt, np.append(self.to_Z.unit[: self.p] / self.size, spreads))

    def as_decoder(self, to_z: Affine) -> Affine:
        """Turn a linear map that gives z into one that gives the decoder's outputs, as nearly as it can."""
        W, b = to_z.W * self.to_Z.unit / self.to_targets.unit, self.to_targets.apply(self.to_Z.undo(to_z.b))
        if self.loss == "bce":  # near its middle, sigmoid(o) ≈ 1/2 + o/4
            W, b = 4 * W, 4 * (b - 0.5)
        # Near the shares, log q ≈ log share + z / √share.
        W[:, self.p :], b[self.p :] = to_z.W[:, self.p :] / np.sqrt(self.shares), np.log(self.shares)
        return Affine(W, b)
