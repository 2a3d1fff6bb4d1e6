"""The steps of a fit that the autoencoder and the VAE share."""

from typing import Any

import numpy as np

from ...maths.cleaning import imputation
from ...maths.large import pca_solver
from ...maths.large.blocks import blocks
from ...maths.large.moments import mean_and_sd
from ...maths.neural import autoencoder, training
from ...maths.neural.autoencoder import Affine, Network
from ...maths.neural.losses import LOSSES, Loss, masked
from ...maths.neural.optimizers import SGD, Adam
from ...maths.neural.training import Rows
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import is_constant, scaling
from ...maths.numerics.spectrum import Axes
from ...tables.cells import listed
from ...tables.columns import Columns, Table
from ..core.estimator import require_at_most
from ..core.gaps import columns_where
from ..core.progress import progress
from ..core.summary import values_table
from .layer_table import layer_table
from .network_options import NetworkOptions
from .units import Units


class NetworkEstimator(NetworkOptions):
    """A subclass writes `_network`, `_linear_maps` and `_directions_used`."""

    _prefix = "Code"

    def fill(self, X: Any) -> Matrix:
        """X, in its own units, with each missing cell replaced by the network's estimate. Needs missing="mask"."""
        if self.missing != "mask":
            raise ValueError('fill needs a model that was fitted with missing="mask".')

        def filled(block: Matrix) -> Matrix:
            return np.where(np.isnan(block), self.scaling_.undo(self._decode(self._encode(block))), block)

        return self._for_each_row(self._match(X), filled)

    def _network(self, loss: Loss) -> Network:
        raise NotImplementedError

    def _linear_maps(self, axes: Axes) -> tuple[Affine, Affine]:
        """The encoder and the decoder to start from, given the principal axes."""
        raise NotImplementedError

    def _directions_used(self, code_variances: Vector, axes: Axes) -> int:
        """How many of the codes' principal directions carry information."""
        raise NotImplementedError

    def _fit(self, table: Columns, y: Any) -> None:
        X, _ = self._training_rows(table)
        n, p = X.shape
        require_at_most(self.n_components, p, f"{p} feature(s) can give")
        self.design_ = self._design(p)
        rng = np.random.default_rng(self.random_state)
        self.n_validation_rows_ = held = min(int(np.ceil(self.validation_fraction * n)), n - 2)
        Z, T = self._prepare(X, rng.permutation(n) if held else np.arange(n))
        rows, held_out = Rows(Z[held:], T[held:]), Rows(Z[:held], T[:held]) if held else None

        # For a random start PCA is only a yardstick, and a large sample of the rows gives it well enough.
        centre, axes = self._principal_axes(
            rows.Z if self.start == "pca" else _sample(rows.Z, max(10_000, 20 * p))
        )
        self.pca_variances_ = axes.variances
        network = self._build()
        # Behind a silenced last layer, large weights cost nothing. Otherwise start small, as PyTorch does.
        autoencoder.start_at_random(network, rng, gain=2 if self.start == "pca" else 1 / 3)
        if self.start == "pca":
            self._start_at_pca(network, centre, axes)
        optimizer = (Adam if self.optimizer == "adam" else SGD)(network.weights, float(self.learning_rate))
        try:
            with np.errstate(over="ignore", invalid="ignore"):  # train notices divergence, and says so once
                history = training.train(
                    network, optimizer, rows, held_out, self._schedule(n - held), rng, progress("Epoch")
                )
        except FloatingPointError as error:
            raise ValueError(
                f"Training diverged: {error}. Use a learning_rate below {self.learning_rate:g}."
            ) from None

        self.weights_, self.n_parameters_, self.best_epoch_ = (
            network.weights,
            len(network.weights),
            history.best_epoch,
        )
        if self.start == "pca" and not history.is_clear_gain:
            self.best_epoch_ = 0
            self._start_at_pca(network, centre, axes)
        self._assess(held_out or rows, rows, centre, axes)
        # The held-out rows can now improve the axes.
        if self.start == "pca" and self.best_epoch_ == 0 and held:
            self._start_at_pca(network, *self._principal_axes(Z))
        curves = {"loss": history.training, "validation_loss": history.validation}
        self.history_ = {name: self.units_.of_loss() * np.array(curve) for name, curve in curves.items()}

    def _prepare(self, X: Matrix, order: Vector) -> Rows:
        """Learn the units, and return the rows in this order, as the network should see them."""
        gaps = np.isnan(X) if self.missing == "mask" else None
        if gaps is not None:
            self.gap_model_ = imputation.iterative_pca(
                X, self.n_components, standardise=self.scale is not None
            )
            filled = imputation.fill_from_model(X, self.gap_model_)
            # So that guesses cannot stretch the scale.
            X = filled.clip(np.nanmin(X, axis=0), np.nanmax(X, axis=0))
        mean, sd = mean_and_sd(X)
        self._keep(self.n_components, 0 if is_constant(mean, sd).all() else self.n_components)
        self.scaling_ = scaling(self.scale, X, mean, sd)
        size = float(np.sqrt(np.mean((sd / self.scaling_.unit) ** 2)))
        self.units_ = Units(self.scaling_.apply(mean), size, self.loss)
        if self.loss == "bce":
            low, high = self.scaling_.apply(np.array([X.min(axis=0), X.max(axis=0)]))
            if names := columns_where((low < 0) | (high > 1 + 1e-9), self.columns_):
                raise ValueError(
                    f'loss="bce" needs values from 0 to 1, unlike those in {listed(names)}. Pass'
                    ' scale="minmax".'
                )
        Z = np.empty(X.shape, np.float32)
        for rows in blocks(*X.shape, cells=2**17):
            Z[rows] = self._inputs(X[order[rows]])
        T = self.units_.targets(Z)
        return Rows(Z, T if gaps is None else np.where(gaps[order], np.float32(np.nan), T))

    def _inputs(self, X: Matrix) -> Matrix:
        return self.units_.inputs(X if self.scale is None else self.scaling_.apply(X))

    def _principal_axes(self, Z: Matrix) -> tuple[Vector, Axes]:
        """The mean and k axes. If the data span fewer, the rest are zero, and their codes start unused."""
        solution = pca_solver.by_eigh(Z, self.n_components, None)
        variances, V = solution.first(min(self.n_components, solution.axes.V.shape[1]))
        spare = self.n_components - len(variances)
        return solution.to_Z.origin, Axes(np.pad(variances, (0, spare)), np.pad(V, ((0, 0), (0, spare))))

    def _start_at_pca(self, network: Network, centre: Vector, axes: Axes) -> None:
        encode, decode = self._linear_maps(axes)
        encode = Affine(encode.W, encode.b - centre @ encode.W)
        autoencoder.start_at(network, encode, self.units_.as_decoder(Affine(decode.W, centre)))

    def _build(self) -> Network:
        return self._network(masked(LOSSES[self.loss]) if self.missing == "mask" else LOSSES[self.loss])

    def _trained(self) -> Network:
        network = self._build()
        network.weights[:] = self.weights_
        return network

    def _codes(self, Z: Matrix) -> Matrix:
        """Float64 rows keep the sums in float64, so that a row's code does not depend on its batch."""
        return self._trained().encoder.forward(Z.astype(float, copy=False))[:, : self.n_components_]

    def _encode(self, X: Matrix) -> Matrix:
        if self.missing != "mask":
            return self._codes(self._inputs(X))
        codes = self._codes(self._inputs(imputation.fill_from_model(X, self.gap_model_)))
        codes[np.isnan(X).all(axis=1)] = np.nan
        return codes

    def _decode(self, Y: Matrix) -> Matrix:
        return self.units_.rows(self._trained().decoder.forward(Y))

    def _assess(self, judged: Rows, trained_on: Rows, centre: Vector, axes: Axes) -> None:
        """Set the network's squared error beside PCA's on the same rows, and look for collapsed codes."""
        Z, known = _sample(judged.Z, 2000), ~np.isnan(_sample(judged.targets, 2000))
        by_network = self.units_.inputs(self._decode(self._codes(Z)))
        by_pca = (Z - centre) @ axes.V @ axes.V.T + centre
        self.validation_error_, self.pca_error_ = (
            self.units_.size**2 * float(np.mean((rebuilt - Z) ** 2, where=known))
            for rebuilt in (by_network, by_pca)
        )
        spread = np.atleast_2d(np.cov(self._codes(_sample(trained_on.Z, 500)).T))
        self.n_directions_used_ = self._directions_used(np.linalg.eigvalsh(spread)[::-1], axes)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        k, epochs = self.n_components_, len(self.history_["loss"])
        rows = (
            f"{self.n_validation_rows_:,} validation rows" if self.n_validation_rows_ else "the training rows"
        )
        lines = [
            f"{self.n_parameters_:,} parameters, trained for {epochs:,} epochs; "
            + (
                f"kept epoch {self.best_epoch_:,}."
                if self.best_epoch_
                else "no epoch clearly beat the start, which was kept."
            ),
            (
                f"Mean squared error on {rows} is {self.validation_error_:.4g}, against {self.pca_error_:.4g}"
                f" for PCA at k = {k}."
            ),
        ]
        if self.n_directions_used_ < k:
            lines.append(
                f"The {k} codes have collapsed onto about {self.n_directions_used_} direction(s). That means"
                " too little training, or more codes than the data need; it does not show curvature."
            )
        return lines, {
            "Error": values_table(
                {type(self).__name__: self.validation_error_, "PCA": self.pca_error_}, "model"
            ),
            "Layers": layer_table(self._build()),
        }


def _sample(Z: Matrix, least: int) -> Matrix:
    """At least this many evenly spaced rows, or all of them."""
    return Z[:: max(1, len(Z) // least)]
