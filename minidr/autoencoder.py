"""The Autoencoder estimator: it reads a table, trains the network in maths/neural/, and keeps its weights.

Each half of the network is a linear map, which starts as PCA, plus a chain of layers, which starts at 0
(maths/neural/pca_start.py). docs/reading-guide.md explains the names that recur here, such as Rows and Coding.
"""

from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from .base.coding import read_new, read_scores
from .base.options import estimator, option
from .maths.neural import pca_start
from .maths.notation import Matrix, Vector, ratio
from .networks.assembly import design_for
from .networks.network import Activation, Network
from .networks.recipe import train_network, trains_twice


@estimator
class Autoencoder(Network):
    """A neural network that squeezes each row into a few latent variables, and is not limited to straight axes.

    It takes numbers, categories or both. Text, truth values and declared categories are categorical, and beside
    them, numbers are standardised.

    Results:
        history_: each epoch's "loss" and "validation_loss", in scaled units. By default, a second round of training
            then uses the validation rows too, and continues only "loss".
        best_epoch_: the epoch whose weights were kept.
        validation_error_, pca_error_: the mean squared error on the validation rows after the first round, and that
            of PCA with as many components. With categories it is that of MCA or FAMD, and a column's error is 1
            for a guess that ignores the row.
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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X."""
        with self._new_fit():
            rng = np.random.default_rng(self.random_state)

            # Read the table as numbers, hold out some rows, and find the principal axes of the others.
            data = self._read(X, rng)

            # Build a network that starts as PCA, and train it. Training changes the model's weights in place.
            self._design = design_for(self, data)._replace(code_activation=self.code_activation)
            encode, decode = pca_start.pca_maps(data.axes)
            network = self._start(data, encode, decode, rng)
            denoises = self.loss == "mse"
            self._record(train_network(network, data, self, rng, denoises))

            # Judge it on the rows that were held out, and then let it learn from those too.
            typical_error = self._compare_with_pca(data)
            if trains_twice(self):
                self._record(train_network(network, data._replace(n_held=0), self, rng, denoises))

            self._calibrate(data, typical_error)

            # See what its latent variables stand for, and whether all of them are in use.
            latent_variances = self._interpret(data)
            self.n_directions_used_ = _directions_used(latent_variances, data.axes.variances)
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


def _directions_used(latent_variances: Vector, pca_variances: Vector) -> int:
    """How many principal directions of the latent variables hold a real share of their variance.

    A direction is expected to hold what PCA's axis does, or at most an equal share, and it counts if it holds a fifth
    of that. Where PCA found no axis, anything above rounding error counts.
    """
    shares, pca_shares = (ratio(v, v.sum()) for v in (latent_variances, pca_variances))
    expected = np.where(pca_shares > 0, np.minimum(pca_shares, 1 / len(shares)), 1e-9)
    return int(np.sum(shares > expected / 5))
