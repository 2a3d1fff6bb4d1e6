"""The options and the fit that the autoencoder and the VAE share."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...maths import pca
from ...maths.cleaning import imputation
from ...maths.large.blocks import blocks
from ...maths.large.moments import mean_and_sd
from ...maths.neural import autoencoder, pca_start
from ...maths.neural.layers import Chain, Noise
from ...maths.neural.losses import LOSSES, Loss, masked
from ...maths.neural.pca_start import Affine
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, is_constant, scaling
from ...maths.pca import Components
from ...tables.cells import counted, listed
from ...tables.columns import Table
from ..core.checks import require_at_most
from ..core.estimator import afresh
from ..core.gaps import columns_where
from ..core.options import declared, option, result
from ..core.reducer import Rebuilder, missing_option, scale_option
from ..core.summary import values_table
from ..linear import pca_routes
from .assembly import Design, hidden_widths, schedule
from .layer_table import layer_table
from .trainer import Rows, train
from .units import Units

STAYED_PCA = (
    "Training found nothing clearly better than the PCA start, so this model is PCA under another name. The data"
    ' may be nearly linear, or the rows too few. To watch a network learn from nothing, pass start="random".'
)
Activation = Literal["relu", "tanh", "sigmoid", "linear"]


@declared
class NetworkEstimator(Rebuilder):
    """A subclass writes `_network`, `_linear_maps` and `_directions_used`."""

    n_components: int = option(2, "How many numbers in a row's code.", above=0)
    _: KW_ONLY
    scale: Scale = scale_option()
    hidden: Sequence[int] | None = option(
        None,
        "The encoder's hidden widths, which the decoder mirrors. None chooses two from the table's width.",
        above=0,
    )
    activation: Activation = option("relu", "The hidden layers' activation.")
    dropout: float = option(0.0, "The share of hidden units silenced at each step.", at_least=0, below=1)
    noise: float = option(
        0.0, "Learn to remove Gaussian noise of this many typical standard deviations.", at_least=0
    )
    loss: Literal["mse", "mae", "huber", "bce", "cosine"] = option(
        "mse", "How a rebuilt row is compared with the real one."
    )
    start: Literal["pca", "random"] = option(
        "pca", 'Begin as PCA and learn what it misses, or from "random" weights.'
    )
    optimizer: Literal["adam", "sgd"] = option(
        "adam", "Adam, or stochastic gradient descent with momentum 0.9."
    )
    epochs: int | None = option(
        None, "The most passes over the rows. None allows about 10,000 steps.", at_least=0
    )
    batch_size: int | None = option(
        None, "Rows in each step. None gives 32 to 256, by the number of rows.", above=0
    )
    learning_rate: float = option(0.002, "The size of each step.", above=0)
    validation_fraction: float = option(
        0.1,
        "The share of rows held out to decide when to stop. 0 turns early stopping off.",
        at_least=0,
        below=1,
    )
    patience: int | None = option(
        None, "Epochs without progress before stopping. None waits 500 to 2,000 steps.", above=0
    )
    missing: Literal["error", "drop", "impute", "mask"] = missing_option("mask")  # type: ignore[assignment]
    random_state: int | None = option(0, "The seed for the start, the split and the batches.", at_least=0)

    history_: dict[str, Vector] = result()
    best_epoch_: int = result()
    validation_error_: float = result()
    pca_error_: float = result()
    n_directions_used_: int = result()
    n_parameters_: int = result()
    n_validation_rows_: int = result()
    design_: Design = result()
    weights_: Vector = result()  # each dense layer's W and then its b, from the first layer to the last
    units_: Units = result()
    pca_variances_: Vector = result()
    pca_residual_: float = result(1.0)  # what those leave of a training cell; only training reads it
    gap_model_: imputation.GapModel | None = result(None)  # for missing="mask"

    _prefix = "Code"

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        X = self._training_rows(self._read(X)).X
        (n, p), k = X.shape, int(self.n_components)
        require_at_most(k, p, f"{counted(p, 'column')} can give")
        hidden, is_from_pca = hidden_widths(self.hidden, p, k), self.start == "pca"

        rng = np.random.default_rng(self.random_state)
        held = self.n_validation_rows_ = min(int(np.ceil(self.validation_fraction * n)), n - 2)
        everything = self._prepare(X, rng.permutation(n) if held else np.arange(n))
        self.design_ = Design(
            hidden, self.activation, float(self.dropout), is_from_pca, everything.Z.dtype == float
        )
        held_out, rows = everything.part(slice(held)), everything.part(slice(held, None))
        # For a random start PCA is only a yardstick, and a large sample of the rows gives it well enough.
        components = _principal_axes(rows if is_from_pca else rows.sample(max(10_000, 20 * p)), k)
        self.pca_variances_ = components.variances
        self.pca_residual_ = float(np.mean(_pca_errors(rows.sample(2000).Z, components)))

        network = self._untrained()
        # Behind a silenced last layer, large weights cost nothing. Otherwise start small, as PyTorch does.
        autoencoder.start_at_random(network, rng, gain=2 if is_from_pca else 1 / 3)
        if is_from_pca:
            self._start_at_pca(network, components)
        validation = held_out
        if self.noise:  # validation rows are spoiled once, so that epochs compare fairly
            spoil = Noise(float(self.noise))
            network.encoder = Chain(spoil, network.encoder)
            validation = Rows(spoil.forward(held_out.Z, np.random.default_rng(0)), held_out.targets)
        plan = schedule(n - held, self.epochs, self.batch_size, self.patience)
        rate = float(self.learning_rate)
        history = train(network, rows, validation if held else None, self.optimizer, rate, plan, rng)

        self.weights_, self.n_parameters_ = network.weights, len(network.weights)
        self.best_epoch_ = history.best_epoch
        stays_pca = self._starts_as_pca() and not (history.best_epoch and history.is_clear_gain)
        if stays_pca:
            self.best_epoch_ = 0
            self._start_at_pca(network, components)
        self._assess(held_out if held else rows, rows, components)
        if stays_pca:  # the held-out rows can now improve the axes
            self._start_at_pca(network, _principal_axes(everything, k))
            self.notes_.append(STAYED_PCA)
        curves = {"loss": history.training, "validation_loss": history.validation}
        self.history_ = {name: self.units_.of_loss() * np.array(curve) for name, curve in curves.items()}
        return self

    def fill(self, X: Any) -> Matrix:
        """X, in its own units, with each missing cell replaced by the network's estimate. Needs missing="mask"."""
        table = self._match(X)
        if self.gap_model_ is None:
            raise ValueError('fill needs a model that was fitted with missing="mask".')

        def filled(rows: Any) -> Matrix:
            return np.where(np.isnan(rows.numbers), self._decode(self._encode(rows)), rows.numbers)

        return self.rows(table).each(filled, len(self.columns_))

    def _starts_as_pca(self) -> bool:
        """Whether the start is PCA exactly. Through a sigmoid it is only near it, and any gain is worth keeping."""
        return self.start == "pca" and self.loss != "bce"

    def _network(self, loss: Loss) -> autoencoder.Autoencoder:
        raise NotImplementedError

    def _linear_maps(self, components: Components) -> tuple[Affine, Affine]:
        """The encoder and the decoder to start from, given the principal axes."""
        raise NotImplementedError

    def _directions_used(self, code_variances: Vector) -> int:
        """How many of the codes' principal directions carry information."""
        raise NotImplementedError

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
        self._count(self.n_components, 0 if is_constant(mean, sd).all() else self.n_components)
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
        Z: Matrix = np.empty(X.shape, self._precision(X))
        for rows in blocks(*X.shape, cells=2**17):
            Z[rows] = self._inputs(X[order[rows]])
        T = self.units_.targets(Z)
        return Rows(Z, T if gaps is None else np.where(gaps[order], np.nan, T).astype(T.dtype))

    def _precision(self, X: Matrix) -> type:
        """float32 is twice as fast, but its seven digits would lose whatever is tiny beside the largest spread."""
        sample = self._inputs(X[:: max(1, len(X) // 200)])
        k, variances = self.n_components_, np.linalg.svd(sample - sample[0], compute_uv=False) ** 2
        matter = variances[: k + 1]  # those that are kept, and the largest that is not
        is_tiny = (matter < 1e-9 * variances[0]) & (matter > 1e-28 * variances[0])
        return np.float64 if is_tiny.any() else np.float32

    def _inputs(self, X: Matrix) -> Matrix:
        return self.units_.inputs(X if self.options_.scale is None else self.scaling_.apply(X))

    def _start_at_pca(self, network: autoencoder.Autoencoder, components: Components) -> None:
        encode, decode = self._linear_maps(components)
        pca_start.start_at(network, encode, self.units_.as_decoder(decode))

    def _untrained(self) -> autoencoder.Autoencoder:
        loss = LOSSES[self.units_.loss]
        return self._network(loss if self.gap_model_ is None else masked(loss))

    def _trained(self) -> autoencoder.Autoencoder:
        network = self._untrained()
        network.weights[:] = self.weights_
        return network

    def _codes(self, Z: Matrix) -> Matrix:
        """Float64 rows keep the sums in float64, so that a row's code does not depend on its batch."""
        return self._trained().encoder.forward(Z.astype(float, copy=False))[:, : self.n_components_]

    def _encode(self, rows: Any) -> Matrix:
        X = rows.numbers
        if self.gap_model_ is None:
            return self._codes(self._inputs(X))
        codes = self._codes(self._inputs(imputation.fill_from_model(X, self.gap_model_)))
        codes[np.isnan(X).all(axis=1)] = np.nan
        return codes

    def _decode(self, Y: Matrix) -> Matrix:
        return self.scaling_.undo(self.units_.rows(self._trained().decoder.forward(Y)))

    def _assess(self, judged: Rows, trained_on: Rows, components: Components) -> None:
        """Set the network's squared error beside PCA's on the same rows, and look for collapsed codes."""
        Z, targets = judged.sample(2000)
        errors = (self._inputs(self._decode(self._codes(Z))) - Z) ** 2
        known, unit = ~np.isnan(targets), self.units_.size**2
        self.validation_error_ = unit * float(np.mean(errors, where=known))
        self.pca_error_ = unit * float(np.mean(_pca_errors(Z, components), where=known))
        codes = self._codes(trained_on.sample(500).Z)
        self.n_directions_used_ = self._directions_used(pca.by_eigh(codes).variances)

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
                f"The {k} codes have collapsed onto about {counted(self.n_directions_used_, 'direction')}."
                " That means too little training, or more codes than the data need;"
                " it does not show curvature."
            )
        return lines, {
            "Error": values_table(
                {type(self).__name__: self.validation_error_, "PCA": self.pca_error_}, "model"
            ),
            "Layers": layer_table(self._untrained()),
        }


def _principal_axes(rows: Rows, k: int) -> Components:
    """The mean and k axes. If the data span fewer, the rest are zero, and their codes start unused."""
    solution = pca_routes.solve(rows.Z, k)
    variances, V = solution.axes.first(k)
    spare = k - V.shape[1]
    return Components(solution.to_Z.origin, np.pad(variances, (0, spare)), np.pad(V, ((0, 0), (0, spare))))


def _pca_errors(Z: Matrix, components: Components) -> Matrix:
    mean, _, V = components
    return (pca.reconstruct(pca.scores(Z, mean, V), mean, V) - Z) ** 2
