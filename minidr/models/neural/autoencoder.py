"""The Autoencoder estimator. The mathematics is in maths/neural/."""

from dataclasses import KW_ONLY

import numpy as np

from ...maths.neural import autoencoder, pca_start
from ...maths.neural.layers import ACTIVATIONS, Chain
from ...maths.neural.losses import Loss
from ...maths.neural.pca_start import Affine
from ...maths.notation import Vector, ratio
from ...maths.pca import Components
from ..core.options import estimator, option
from .networks import Activation, NetworkEstimator


@estimator
class Autoencoder(NetworkEstimator):
    """A neural network that squeezes each row into a short code, and can follow curves that PCA cannot.

    Results:
        history_: each epoch's "loss" and "validation_loss", in scaled units. best_epoch_: 0 is the start.
        validation_error_, pca_error_: the mean squared error on the validation rows, and PCA's at the same k.
        n_directions_used_: below n_components if the codes have collapsed. n_parameters_.

    >>> t = np.linspace(-1, 1, 500)
    >>> model = Autoencoder(1).fit(np.column_stack([t, t**2, t**3]))
    >>> model.validation_error_ < 0.1 * model.pca_error_
    True
    """

    _: KW_ONLY
    code_activation: Activation = option(
        "linear", "The codes' activation. A PCA start is exact only if it is linear."
    )

    def _starts_as_pca(self) -> bool:
        return super()._starts_as_pca() and self.code_activation == "linear"

    def _network(self, loss: Loss) -> autoencoder.Autoencoder:
        p, k = len(self.columns_), self.n_components_
        encoder = Chain(self.design_.encoder(p, k), ACTIVATIONS[self.options_.code_activation]())
        return autoencoder.Autoencoder(encoder, self.design_.decoder(k, p), loss)

    def _linear_maps(self, components: Components) -> tuple[Affine, Affine]:
        return pca_start.pca_maps(components)

    def _directions_used(self, code_variances: Vector) -> int:
        """Count those with at least a fifth of the share that PCA's axis has, or of an equal share."""
        shares, pca_shares = (ratio(v, v.sum()) for v in (code_variances, self.pca_variances_))
        expected = np.where(pca_shares > 0, np.minimum(pca_shares, 1 / len(shares)), 1e-9)
        return int(np.sum(shares > expected / 5))
