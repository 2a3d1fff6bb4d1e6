"""The fit that the autoencoder and the VAE share. Read it from the top, and then trainer.py."""

from typing import Any, ClassVar, Self

import numpy as np

from ..base.checks import require_at_most
from ..base.estimator import afresh
from ..base.gaps import columns_where
from ..base.linear import pca_routes
from ..base.rows import Rows
from ..maths import pca
from ..maths.analysis.correlation import pairwise_correlation
from ..maths.cleaning import imputation
from ..maths.large.blocks import blocks
from ..maths.large.moments import extremes, mean_and_sd
from ..maths.neural import autoencoder, pca_start
from ..maths.neural.early_stopping import History
from ..maths.neural.pca_start import Affine
from ..maths.notation import Matrix, Vector
from ..maths.numerics.scaling import Scaling, is_constant, scaling
from ..maths.pca import Components
from ..maths.space import Space
from ..tables.cells import listed
from .assembly import Design, hidden_widths
from .trained import Network
from .trainer import Examples, train
from .units import Units


class NetworkEstimator(Network):
    """A subclass writes `_network`, `_linear_maps` and `_directions_used`."""

    _denoises: ClassVar[bool] = False

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        rng = np.random.default_rng(self.random_state)
        rows = self._training_rows(self._read(X))
        require_at_most(self.n_components, rows.width, "the columns can give")
        order = rng.permutation(rows.n)  # the first of these are held out
        held = self.n_validation_rows_ = min(int(np.ceil(self.validation_fraction * rows.n)), rows.n - 2)
        trained_on, denoises = rows.take(order[held:]), self._denoises and self.loss == "mse"

        examples, components = self._prepare(rows, order)
        network = self._start(components, rng)
        self._keep_history(train(network, examples, held, self, denoises, rng))
        self._compare(trained_on, rows.take(order[:held]) if held else trained_on, components)
        if self._trains_twice():  # a small table cannot spare the validation rows for good
            train(network, examples, 0, self, denoises, rng)
        self._interpret(rows)
        self._sample_ = (rows if self._trains_twice() else trained_on).sample()
        return self

    def _linear_maps(self, components: Components) -> tuple[Affine, Affine]:
        """The encoder and the decoder to start from, given the principal axes."""
        raise NotImplementedError

    def _directions_used(self, code_variances: Vector) -> int:
        """How many of the latent variables' principal directions carry information."""
        raise NotImplementedError

    def _prepare(self, rows: Rows, order: Vector) -> tuple[Examples, Components]:
        """The rows in this order, as the network should see them; and the training rows' principal axes."""
        T, p, k = rows.coded(), len(rows.numeric), int(self.n_components)
        hidden, complete = hidden_widths(self.hidden, T.shape[1], k), self._learn_units(rows, T)
        # float32 is twice as fast, but its seven digits would lose whatever is tiny beside the largest spread.
        for dtype in (np.float32, np.float64):
            Z = np.empty(T.shape, dtype)
            for block in blocks(*T.shape, cells=2**17):
                Z[block] = self._inputs(complete[order[block]])
            components = self._principal_axes(Z[self.n_validation_rows_ :], k)
            if min(self.pca_residual_, components.variances[-1]) > 1e-9:
                break
        self.design_ = Design(
            hidden, self.activation, float(self.dropout), self.start == "pca", Z.dtype == float
        )

        targets = self.units_.targets(Z)
        if rows.categories or rows.has_gaps:  # a category's target is one-hot, and a missing value has none
            T = T[order]
            targets = np.where(np.isnan(T), np.nan, np.hstack([targets[:, :p], T[:, p:]])).astype(Z.dtype)
        return Examples(Z, targets), components

    def _principal_axes(self, Z: Matrix, k: int) -> Components:
        """The mean and k axes. If the data span fewer, the rest are zero, and their latent variables start unused."""
        if self.start == "random":  # PCA is then only a yardstick, which a large sample gives well enough
            Z = Z[: max(10_000, 20 * Z.shape[1])]
        found = pca_routes.solve(Z, k)
        variances, V = found.axes.first(k)
        spare = 0, k - V.shape[1]
        components = Components(found.to_Z.origin, np.pad(variances, spare), np.pad(V, ((0, 0), spare)))
        self.pca_variances_, some = components.variances, Z[:2000]
        self.pca_residual_ = float(np.mean((_by_pca(some, components) - some) ** 2))
        return components

    def _learn_units(self, rows: Rows, T: Matrix) -> Matrix:
        """Beside categories, numbers are standardised, as in FAMD. Returns T, with guesses for any missing values."""
        p, scale = len(rows.numeric), self.scale or ("standard" if rows.categories else None)
        if self.missing == "mask":
            self.extremes_ = extremes(T)
            self.gap_model_ = imputation.iterative_pca(T, self.n_components, standardise=scale is not None)
            T = imputation.fill_from_model(T, self.gap_model_).clip(*self.extremes_)
        mean, sd = mean_and_sd(T)
        self._count(self.n_components, 0 if is_constant(mean, sd).all() else self.n_components)
        origin, unit = scaling(scale, T, mean, sd)
        size = float(np.sqrt(np.mean((sd / unit)[:p] ** 2))) if sd[:p].any() else 1.0
        if rows.categories:
            origin[p:], unit[p:] = rows.shares(), np.sqrt(rows.shares()) / size
        self.scaling_ = Scaling(origin, unit)
        self.units_ = Units(self.scaling_.apply(mean), size, self.loss)
        if self.loss == "bce":
            low, high = self.scaling_.apply(extremes(T))
            if names := columns_where((low < 0) | (high > 1 + 1e-9), rows.numeric):
                raise ValueError(
                    f'loss="bce" needs values from 0 to 1, unlike those in {listed(names)}. Pass scale="minmax".'
                )
        return T

    def _start(self, components: Components, rng: np.random.Generator) -> autoencoder.Autoencoder:
        network = self._untrained()
        self.weights_, self.n_parameters_ = network.weights, len(network.weights)
        # Behind a silenced last layer, large weights cost nothing. Otherwise start small, as PyTorch does.
        autoencoder.start_at_random(network, rng, gain=2 if self.start == "pca" else 1 / 3)
        if self.start == "pca":
            for layer in network.dense:  # so that the units do not all bend at the centre
                layer.b[:] = rng.uniform(-1, 1, len(layer.b))
            encode, to_z = self._linear_maps(components)
            (W, b), p, shares = self.units_.as_decoder(to_z), len(self.numeric_columns_), self._shares()
            # Near the shares, log q ≈ log share + z / √share.
            W = np.hstack([W[:, :p], to_z.W[:, p:] / np.sqrt(shares)])
            pca_start.start_at(network, encode, Affine(W, np.append(b[:p], np.log(shares))))
        return network

    def _keep_history(self, history: History) -> None:
        unit = self.units_.of_loss() * len(self.owners_) / len(self.columns_)
        self.history_ = {
            "loss": unit * np.array(history.training),
            "validation_loss": unit * np.array(history.validation),
        }
        self.best_epoch_ = history.best_epoch

    def _compare(self, trained_on: Rows, held_out: Rows, components: Components) -> None:
        """Set the network's error beside PCA's, on the same rows."""
        held_out = held_out.sample()
        own, new = self._squared_errors(trained_on.sample(500)), self._squared_errors(held_out)
        Z = _by_pca(self._inputs(self._completed(held_out)), components)
        rebuilt = Z * self.units_.size + self.units_.centre
        self.validation_error_ = float(np.nanmean(new))
        self.pca_error_ = float(np.nanmean(self._squared_errors(held_out, self.scaling_.undo(rebuilt))))
        # The training rows' errors are too small, by as much as those of rows with this leverage would be.
        typical_own, typical_new = (np.median(np.nansum(errors, axis=1)) for errors in (own, new))
        self._leverage_ = 1 - np.sqrt(typical_own / typical_new) if typical_new > typical_own > 0 else 0.0

    def _interpret(self, rows: Rows) -> None:
        """See what the latent variables stand for, and whether they have collapsed."""
        rows = rows if rows.categories else rows.sample()  # a sample could miss a rare category
        codes = rows.each(self._encode, self.n_components_)[rows.used]
        mean, variances, V = pca.by_eigh(codes)
        self.n_directions_used_ = self._directions_used(variances)
        variances = variances.clip(1e-24 * variances[0] + 1e-200)
        # This brings the latent variables to the units of the errors.
        stretch = self.units_.size * np.sqrt(self.pca_variances_.sum() / variances.sum())
        self.latent_ = Space(mean, np.full(len(mean), stretch), V, stretch**2 * variances, np.nan)
        self.loadings_ = pairwise_correlation(rows.X, codes)
        self.category_coordinates_ = np.column_stack([rows.totals(y) / rows.totals(None) for y in codes.T])


def _by_pca(Z: Matrix, components: Components) -> Matrix:
    mean, _, V = components
    return pca.reconstruct(pca.scores(Z, mean, V), mean, V)
