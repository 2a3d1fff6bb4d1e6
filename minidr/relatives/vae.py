"""The VAE estimator. The mathematics is in maths/neural/vae.py."""

from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ..base.coding import read_new, read_scores
from ..base.options import check_value, estimator, option
from ..base.scikit_learn import require_fit
from ..maths.neural import vae
from ..maths.notation import Matrix
from ..networks.assembly import design_for
from ..networks.network import Network
from ..networks.recipe import train_network, trains_twice


@estimator
class VAE(Network):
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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X."""
        with self._new_fit():
            rng = np.random.default_rng(self.random_state)
            data = self._read(X, rng)

            # Start as probabilistic PCA, whose noise also sets the weight of the KL term.
            s2 = vae.noise_variance(data.axes.variances, data.residual)
            self._design = design_for(self, data)._replace(kl_weight=float(self.beta * self._kl_weight(s2)))
            network = self._start(data, *vae.pca_maps(data.axes, self.beta * s2), rng)
            self._record(train_network(network, data, self, rng, denoises=False))
            typical_error = self._compare_with_pca(data)
            if trains_twice(self):
                self._record(train_network(network, data._replace(n_held=0), self, rng, denoises=False))

            self._calibrate(data, typical_error)
            # The prior has variance 1, so means that vary by under a hundredth of that say almost nothing.
            self.n_directions_used_ = int(np.sum(self._interpret(data) > 0.01))
        return self

    def transform(self, X: Any) -> Any:
        """The latent variables of the rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(self._latent_of(read_new(self, X)), X)

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores: each number in its own units, and each likeliest answer.

        The columns are in the order of `columns_`. If any holds categories, the array holds objects.
        """
        Y = read_scores(self, Y)
        return self.coding_.rebuild(Y, self._decode)

    def sample(self, n: int = 1, random_state: int | None = 0) -> Matrix:
        """n new rows in the original units: the decoder's means for latent variables drawn from N(0, I)."""
        require_fit(self)
        check_value("n", n, int, above=0)
        return self.inverse_transform(
            np.random.default_rng(random_state).standard_normal((n, self.n_components_))
        )

    def _kl_weight(self, s2: float) -> float:
        """The weight that makes the loss a negative log-likelihood, if the noise has variance s2."""
        size, loss = self._units.size, self.loss
        if loss == "bce":
            centre = self._units.to_targets.apply(self._units.to_Z.origin)[: self._units.p]
            # A coin with these chances would scatter by t(1 − t) more than the targets t do, and so say less.
            scatter = size**2 * s2
            spared = max(float(np.mean(centre * (1 - centre))) - size**2, 0)  # the mean of t(1 − t)
            return scatter / (scatter + spared)
        return {"mse": 2 * s2, "huber": s2, "cosine": s2, "mae": (s2 / 2) ** 0.5}[loss]  # mae: Laplace noise
