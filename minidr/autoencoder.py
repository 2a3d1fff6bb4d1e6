"""The Autoencoder estimator. The mathematics is in maths/neural/."""

from dataclasses import KW_ONLY

import numpy as np

from .base.options import estimator, option
from .maths.neural import autoencoder, pca_start
from .maths.neural.layers import ACTIVATIONS, Chain
from .maths.neural.losses import Loss
from .maths.neural.pca_start import Affine
from .maths.notation import Vector, ratio
from .maths.pca import Components
from .networks.networks import NetworkEstimator
from .networks.options import Activation


@estimator
class Autoencoder(NetworkEstimator):
    """A neural network that squeezes each row into a few latent variables, and is not limited to straight axes.

    It takes numbers, categories or both. Text, truth values and declared categories are categorical, and beside
    them, numbers are standardised.

    Results:
        history_: each epoch's "loss" and "validation_loss", in scaled units.
        best_epoch_: the epoch whose weights were kept.
        validation_error_, pca_error_: the mean squared error on the validation rows, and that of PCA with as many
            components. With categories it is that of MCA or FAMD, and a column's error is 1 for a guess that
            ignores the row.
        loadings_: the correlation of each numeric column with each latent variable.
        categories_, category_coordinates_: the (column, value) pairs, and their rows' mean latent variables.
        n_directions_used_: fewer than n_components if the latent variables have collapsed.
        n_parameters_: the number of weights.

    >>> t = np.linspace(-1, 1, 500)
    >>> model = Autoencoder(1).fit(np.column_stack([t, t**2, t**3]))
    >>> model.validation_error_ < 0.1 * model.pca_error_
    True
    """

    _: KW_ONLY
    code_activation: Activation = option(
        "linear", "The latent variables' activation. A PCA start is exact only if it is linear."
    )

    _denoises = True

    def _network(self, loss: Loss) -> autoencoder.Autoencoder:
        p, k = len(self.owners_), self.n_components_
        encoder = Chain(self.design_.encoder(p, k), ACTIVATIONS[self.options_.code_activation]())
        return autoencoder.Autoencoder(encoder, self.design_.decoder(k, p), loss)

    def _linear_maps(self, components: Components) -> tuple[Affine, Affine]:
        return pca_start.pca_maps(components)

    def _directions_used(self, code_variances: Vector) -> int:
        """Count those with at least a fifth of the share that PCA's axis has, or of an equal share."""
        shares, pca_shares = (ratio(v, v.sum()) for v in (code_variances, self.pca_variances_))
        expected = np.where(pca_shares > 0, np.minimum(pca_shares, 1 / len(shares)), 1e-9)
        return int(np.sum(shares > expected / 5))
