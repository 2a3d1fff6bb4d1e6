"""The VAE estimator. The mathematics is in maths/neural/vae.py."""

from dataclasses import KW_ONLY

import numpy as np

from ..base.options import check_value, estimator, option
from ..maths.neural import vae
from ..maths.neural.losses import Loss
from ..maths.neural.pca_start import Affine
from ..maths.notation import Matrix, Vector
from ..maths.pca import Components
from ..networks.networks import NetworkEstimator


@estimator
class VAE(NetworkEstimator):
    """A variational autoencoder: its latent variables fill a standard normal, so that it can make new rows.

    `transform` gives each row's posterior mean. The results are those of Autoencoder, and the losses in
    `history_` include the KL term.

    >>> from minidr import datasets
    >>> VAE(2, scale="standard").fit(datasets.load("iris").data).sample(5).shape
    (5, 4)
    """

    _: KW_ONLY
    beta: float = option(
        1.0,
        "The weight of the KL term. A larger one keeps the latent space closer to normal, and"
        " rebuilds rows less exactly.",
        at_least=0,
    )

    def sample(self, n: int = 1, random_state: int | None = 0) -> Matrix:
        """n new rows in the original units: the decoder's means for latent variables drawn from N(0, I)."""
        self.require_fit()
        check_value("n", n, int, above=0)
        return self.inverse_transform(
            np.random.default_rng(random_state).standard_normal((n, self.n_components_))
        )

    def _network(self, loss: Loss) -> vae.VariationalAutoencoder:
        p, k = len(self.owners_), self.n_components_
        encoder, decoder = self.design_.encoder(p, 2 * k), self.design_.decoder(k, p)
        return vae.VariationalAutoencoder(
            encoder, decoder, loss, float(self.options_.beta * self._kl_weight())
        )

    def _kl_weight(self) -> float:
        """The weight that makes the loss a negative log-likelihood."""
        centre, size, loss = self.units_
        s2 = vae.noise_variance(self.pca_variances_, self.pca_residual_)
        if loss == "bce":
            # A coin with these chances would scatter by t(1 − t) more than the targets t do, and so say less.
            scatter = size**2 * s2
            spared = max(float(np.mean(centre * (1 - centre))) - size**2, 0)  # the mean of t(1 − t)
            return scatter / (scatter + spared)
        return {"mse": 2 * s2, "huber": s2, "cosine": s2, "mae": (s2 / 2) ** 0.5}[loss]  # mae: Laplace noise

    def _linear_maps(self, components: Components) -> tuple[Affine, Affine]:
        s2 = vae.noise_variance(self.pca_variances_, self.pca_residual_)
        return vae.pca_maps(components, self.options_.beta * s2)

    def _directions_used(self, code_variances: Vector) -> int:
        """The prior has variance 1, so means that vary by under a hundredth of that say almost nothing."""
        return int(np.sum(code_variances > 0.01))
