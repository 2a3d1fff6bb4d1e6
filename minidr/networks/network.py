"""The options, results and steps that the autoencoder and the VAE share."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal

import numpy as np

from ..base.checks import require_at_most
from ..base.coding import read_mixed, read_new
from ..base.estimator import Estimator
from ..base.gaps import columns_where
from ..base.geometry import Geometry, linear_geometry, mean_squared_errors
from ..base.options import (
    categorical_option,
    declared,
    missing_option,
    option,
    result,
    scale_option,
    unknown_option,
)
from ..base.rows import Category, Rows, plain_rows, questions
from ..base.scikit_learn import require_fit
from ..base.summary import Summary, by_component, values_table
from ..maths import em, incomplete, pca
from ..maths.analysis.correlation import pairwise_correlation
from ..maths.large.blocks import blocks
from ..maths.large.moments import extremes, mean_and_sd
from ..maths.neural import autoencoder, pca_start, softmax
from ..maths.neural.early_stopping import History
from ..maths.neural.losses import LOSSES, masked
from ..maths.neural.pca_start import Affine
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.scaling import Scale, Scaling, is_constant, scaling
from ..maths.pca import Components
from ..maths.space import Space
from ..pca import principal_axes
from ..tables.cells import counted, listed
from ..tables.columns import Columns
from .assembly import Design, hidden_widths
from .layer_table import layer_table
from .trainer import Examples, train
from .units import Units

Activation = Literal["relu", "tanh", "sigmoid", "linear"]


@declared
class Network(Estimator):
    n_components: int = option(2, "How many latent variables: the width of the bottleneck.", above=0)
    _: KW_ONLY
    scale: Scale = scale_option()
    hidden: Sequence[int] | None = option(
        None,
        "The encoder's hidden widths, which the decoder mirrors. None chooses two from the table's width.",
        above=0,
    )
    activation: Activation = option("relu", "The hidden layers' activation.")
    dropout: float = option(
        0.0, "The share of hidden units that are set to 0 at each step.", at_least=0, below=1
    )
    noise: float | None = option(
        None,
        "Add normal noise of this many typical standard deviations to the inputs, and learn to remove it."
        " None leaves it to learning_rate.",
        at_least=0,
    )
    loss: Literal["mse", "mae", "huber", "bce", "cosine"] = option(
        "mse", "How rebuilt numbers are compared with the real ones. Categories use cross-entropy."
    )
    start: Literal["pca", "random"] = option(
        "pca", 'Begin as PCA and learn what it misses, or from "random" weights.'
    )
    optimizer: Literal["adam", "sgd"] = option(
        "adam", "Adam, or stochastic gradient descent with momentum 0.9."
    )
    epochs: int | None = option(
        None,
        "The most passes over the rows. None gives 15, or as many as make 1,000 to 5,000 steps.",
        at_least=0,
    )
    batch_size: int | None = option(
        None, "Rows in each step. None gives 32 to 256, by the number of rows.", above=0
    )
    learning_rate: float | None = option(
        None,
        "The size of each step. A number gives plain training at that rate. None starts at 0.005 or less and falls to"
        ' 0. After a PCA start it also brings weight decay, and for an Autoencoder with loss="mse", denoising.',
        above=0,
    )
    validation_fraction: float = option(
        0.1,
        "The share of rows held out, to compare the network with PCA and to stop early. If epochs,"
        " learning_rate and patience are all None, a second round of training then uses every row.",
        at_least=0,
        below=1,
    )
    patience: int | None = option(
        None,
        "Stop after this many epochs without progress, and keep the best. None waits 15, or 1,000"
        " steps if that is longer.",
        above=0,
    )
    missing: Literal["error", "drop", "impute", "mask"] = missing_option("mask")
    unknown: Literal["error", "ignore"] = unknown_option()
    categorical: Sequence[Any] | str | None = categorical_option()
    random_state: int | None = option(0, "The seed for the start, the split and the batches.", at_least=0)

    history_: dict[str, Vector] = result()
    best_epoch_: int = result()
    validation_error_: float = result()
    pca_error_: float = result()
    n_directions_used_: int = result()
    n_parameters_: int = result()
    _n_validation_rows: int = result()
    _design: Design = result()
    _weights: Vector = result()  # each dense layer's W and then its b, from the first layer to the last
    _units: Units = result()
    _scaling: Scaling = result()
    _pca_variances: Vector = result()
    _pca_residual: float = result(1.0)  # what those leave of a training cell; only training reads it
    _gap_model: em.GapModel | None = result(None)  # for missing="mask"
    # Files of format 1 and 2 lack these.
    _extremes: Matrix | None = result(None)  # of each coded column, for missing="mask"
    _latent: Space | None = result(None)  # the principal axes of the latent variables
    _leverage: float = result(0.0)  # how far the network leans towards each training row
    loadings_: Matrix | None = result(None)
    category_coordinates_: Matrix | None = result(None)

    _prefix = "Code"
    _input_tags = {"categorical": True, "string": True}

    def fill(self, X: Any) -> Matrix:
        """X, with the network's estimate in place of each missing value. It needs missing="mask".

        A number stays within its column's training range, and a category is the likeliest answer.
        """
        rows = read_new(self, X)
        if self._gap_model is None:
            raise ValueError('fill needs a model that was fitted with missing="mask".')

        def filled(block: Rows) -> Matrix:
            T, guesses = self._coded(block), self._decode(self._encode(block))
            if self._extremes is not None:
                guesses = guesses.clip(*self._extremes)
            return self.coding_.decode(np.where(np.isnan(T), guesses, T))

        return rows.each(filled, len(self.columns_), dtype=object if self.coding_.categories else float)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""
        return mean_squared_errors(read_new(self, X), self._cell_errors)

    # The steps of a fit.

    def _read(self, X: Any, rng: np.random.Generator) -> tuple[Rows, Vector]:
        """The rows, and a random order of them. The first in that order are held out."""
        self.coding_, rows = read_mixed(self, Columns(X))
        require_at_most(self.n_components, rows.width, "the columns can give")
        self.n_rows_ = rows.n
        self._n_validation_rows = min(int(np.ceil(self.validation_fraction * rows.n)), rows.n - 2)
        return rows, rng.permutation(rows.n)

    def _prepare(self, rows: Rows, order: Vector) -> tuple[Examples, Components]:
        """The rows in this order, as the network should see them; and the training rows' principal axes."""
        T, p, k = rows.coded(), len(rows.numeric), int(self.n_components)
        hidden, complete = hidden_widths(self.hidden, T.shape[1], k), self._learn_units(rows, T)
        # float32 is twice as fast, but its seven digits would lose whatever is tiny beside the largest spread.
        for dtype in (np.float32, np.float64):
            Z = np.empty(T.shape, dtype)
            for block in blocks(*T.shape, cells=2**17):
                Z[block] = self._inputs(complete[order[block]])
            components = self._principal_axes(Z[self._n_validation_rows :], k)
            if min(self._pca_residual, components.variances[-1]) > 1e-9:
                break
        self._design = Design(
            hidden, self.activation, float(self.dropout), self.start == "pca", Z.dtype == float
        )

        targets = self._units.targets(Z)
        if rows.categories or rows.has_gaps:  # a category's target is one-hot, and a missing value has none
            T = T[order]
            targets = np.where(np.isnan(T), np.nan, np.hstack([targets[:, :p], T[:, p:]])).astype(Z.dtype)
        return Examples(Z, targets), components

    def _principal_axes(self, Z: Matrix, k: int) -> Components:
        """The mean and k axes. If the data span fewer, the rest are zero, and their latent variables start unused."""
        if self.start == "random":  # PCA is then only a yardstick, which a large sample gives well enough
            Z = Z[: max(10_000, 20 * Z.shape[1])]
        found = principal_axes(plain_rows(Z), k)
        variances, V = found.axes.first(k)
        spare = 0, k - V.shape[1]
        components = Components(found.to_Z.origin, np.pad(variances, spare), np.pad(V, ((0, 0), spare)))
        self._pca_variances, some = components.variances, Z[:2000]
        self._pca_residual = float(np.mean((_by_pca(some, components) - some) ** 2))
        return components

    def _learn_units(self, rows: Rows, T: Matrix) -> Matrix:
        """Beside categories, numbers are standardised, as in FAMD. Returns T, with guesses for any missing values."""
        p, scale = len(rows.numeric), self.scale or ("standard" if rows.categories else None)
        if self.missing == "mask":
            self._extremes = extremes(T)
            self._gap_model = incomplete.fit_gap_model(T, self.n_components)
            T = em.fill(T, self._gap_model).clip(*self._extremes)
        mean, sd = mean_and_sd(T)
        self._count(self.n_components, 0 if is_constant(mean, sd).all() else self.n_components)
        origin, unit = scaling(scale, T, mean, sd)
        size = float(np.sqrt(np.mean((sd / unit)[:p] ** 2))) if sd[:p].any() else 1.0
        if rows.categories:
            origin[p:], unit[p:] = rows.shares(), np.sqrt(rows.shares()) / size
        self._scaling = Scaling(origin, unit)
        self._units = Units(self._scaling.apply(mean), size, self.loss)
        if self.loss == "bce":
            low, high = self._scaling.apply(extremes(T))
            if names := columns_where((low < 0) | (high > 1 + 1e-9), rows.numeric):
                raise ValueError(
                    f'loss="bce" needs values from 0 to 1, unlike those in {listed(names)}. Pass scale="minmax".'
                )
        return T

    def _start(self, encode: Affine, to_z: Affine, rng: np.random.Generator) -> autoencoder.Autoencoder:
        network = self._untrained()
        self._weights, self.n_parameters_ = network.weights, len(network.weights)
        # Behind a silenced last layer, large weights cost nothing. Otherwise start small, as PyTorch does.
        autoencoder.start_at_random(network, rng, gain=2 if self.start == "pca" else 1 / 3)
        if self.start == "pca":
            for layer in network.dense:  # so that the units do not all bend at the centre
                layer.b[:] = rng.uniform(-1, 1, len(layer.b))
            (W, b), p, shares = self._units.as_decoder(to_z), len(self.numeric_columns_), self._shares()
            # Near the shares, log q ≈ log share + z / √share.
            W = np.hstack([W[:, :p], to_z.W[:, p:] / np.sqrt(shares)])
            pca_start.start_at(network, encode, Affine(W, np.append(b[:p], np.log(shares))))
        return network

    def _train(
        self,
        network: autoencoder.Autoencoder,
        examples: Examples,
        components: Components,
        rows: Rows,
        order: Vector,
        denoises: bool,
        rng: np.random.Generator,
    ) -> None:
        """Train on all but the held-out rows, and compare the network with PCA on those."""
        held = self._n_validation_rows
        trained_on = rows.take(order[held:])
        self._keep_history(train(network, examples, held, self, denoises, rng))
        self._compare(trained_on, rows.take(order[:held]) if held else trained_on, components)
        if self._trains_twice():  # a small table cannot spare the validation rows for good
            train(network, examples, 0, self, denoises, rng)
        self._sample = (rows if self._trains_twice() else trained_on).sample()

    def _keep_history(self, history: History) -> None:
        unit = self._units.of_loss() * len(self.coding_.owners) / len(self.columns_)
        self.history_ = {
            "loss": unit * np.array(history.training),
            "validation_loss": unit * np.array(history.validation),
        }
        self.best_epoch_ = history.best_epoch

    def _compare(self, trained_on: Rows, held_out: Rows, components: Components) -> None:
        """Set the network's error beside PCA's, on the same rows."""
        held_out = held_out.sample()
        own, new = self._cell_errors(trained_on.sample(500)) ** 2, self._cell_errors(held_out) ** 2
        Z = _by_pca(self._inputs(self._completed(held_out)), components)
        rebuilt = Z * self._units.size + self._units.centre
        self.validation_error_ = float(np.nanmean(new))
        self.pca_error_ = float(np.nanmean(self._cell_errors(held_out, self._scaling.undo(rebuilt)) ** 2))
        # The training rows' errors are too small, by as much as those of rows with this leverage would be.
        typical_own, typical_new = (np.median(np.nansum(errors, axis=1)) for errors in (own, new))
        self._leverage = 1 - np.sqrt(typical_own / typical_new) if typical_new > typical_own > 0 else 0.0

    def _interpret(self, rows: Rows) -> Vector:
        """See what the latent variables stand for. Returns their variances along their own principal axes."""
        rows = rows if rows.categories else rows.sample()  # a sample could miss a rare category
        codes = rows.each(self._encode, self.n_components_)[rows.used]
        mean, found, V = pca.by_eigh(codes)
        variances = found.clip(1e-24 * found[0] + 1e-200)
        # This brings the latent variables to the units of the errors.
        stretch = self._units.size * np.sqrt(self._pca_variances.sum() / variances.sum())
        self._latent = Space(mean, np.full(len(mean), stretch), V, stretch**2 * variances, np.nan)
        self.loadings_ = pairwise_correlation(rows.X, codes)
        self.category_coordinates_ = np.column_stack([rows.totals(y) / rows.totals(None) for y in codes.T])
        return found

    # What `diagnose` and the plots ask for.

    @property
    def categories_(self) -> list[Category]:
        return list(self.coding_.categories)

    @property
    def geometry_(self) -> Geometry:
        """Its axes are those of the latent variables. None runs straight through the columns, so V is 0."""
        if (latent := self._latent) is None:
            raise ValueError(
                "This network was saved by an earlier release, which kept too little. Fit it again."
            )

        def place(rows: Rows) -> tuple[Matrix, Matrix]:
            codes = self._encode(rows)
            return latent.place(codes)[0], np.nan_to_num(self._errors(rows, self._decode(codes)))

        space = latent._replace(V=np.zeros((len(self.coding_.owners), self.n_components_)))
        masses = linear_geometry(space, self.n_rows_).masses
        return Geometry(space, place, masses, latent.V.T, leverage=self._leverage)

    # From rows to latent variables, and back.

    def _shares(self) -> Vector:
        return self._scaling.origin[len(self.numeric_columns_) :]

    def _coded(self, rows: Rows) -> Matrix:
        return rows.coded(self._shares())

    def _completed(self, rows: Rows) -> Matrix:
        T = self._coded(rows)
        return T if self._gap_model is None else em.fill(T, self._gap_model)

    def _inputs(self, T: Matrix) -> Matrix:
        is_scaled = self.options_.scale or self.coding_.categories
        return self._units.inputs(self._scaling.apply(T) if is_scaled else T)

    def _untrained(self) -> autoencoder.Autoencoder:
        loss, p, k = LOSSES[self._units.loss], len(self.numeric_columns_), self.n_components_
        if categories := self.coding_.categories:
            loss = softmax.mixed(loss, p, questions(categories), self._shares())
        return self._design.network(p + len(categories), k, loss if self._gap_model is None else masked(loss))

    def _trained(self) -> autoencoder.Autoencoder:
        """A new network each time, since its layers remember their last inputs, which a model must not keep."""
        network = self._untrained()
        network.weights[:] = self._weights
        return network

    def _encode(self, rows: Rows) -> Matrix:
        """Float64 rows keep the sums in float64, so that a row's result does not depend on its batch."""
        Z = self._inputs(self._completed(rows)).astype(float, copy=False)
        return self._trained().encoder.forward(Z)[:, : self.n_components_]

    def _decode(self, Y: Matrix) -> Matrix:
        O, p = self._trained().decoder.forward(Y), len(self.numeric_columns_)
        T = self._scaling.undo(self._units.rows(O))
        if self.coding_.categories:
            T[:, p:] = np.exp(softmax.log_softmax(O[:, p:], questions(self.coding_.categories)))
        return T

    def _errors(self, rows: Rows, rebuilt: Matrix) -> Matrix:
        """In scaled units. Those of a question are divided so that guessing its shares costs 1 on average."""
        shares, question = self._shares(), questions(self.coding_.categories)
        spreads = np.sqrt(np.bincount(question, shares * (1 - shares)))[question]
        return ratio(self._coded(rows) - rebuilt, np.append(self._scaling.unit[: len(rows.numeric)], spreads))

    def _cell_errors(self, rows: Rows, rebuilt: Matrix | None = None) -> Matrix:
        """Their mean square is that over the table's columns, however many categories each has."""
        E = self._errors(rows, self._decode(self._encode(rows)) if rebuilt is None else rebuilt)
        return E * np.sqrt(rows.width / len(self.columns_))

    def _trains_twice(self) -> bool:
        return all(getattr(self.options_, name) is None for name in ("epochs", "learning_rate", "patience"))

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        k, epochs = self.n_components_, len(self.history_["loss"])
        rival = "PCA" if not self.coding_.categories else "FAMD" if self.numeric_columns_ else "MCA"
        rows = (
            f"{self._n_validation_rows:,} validation rows" if self._n_validation_rows else "the training rows"
        )
        lines = [
            f"{self.n_parameters_:,} parameters, trained for {epochs:,} epochs; kept epoch {self.best_epoch_:,}.",
            f"Mean squared error on {rows} is {self.validation_error_:.4g}, against {self.pca_error_:.4g}"
            f" for {rival} at k = {k}.",
        ]
        if self._latent is not None and self._trains_twice():
            lines.append("After that comparison, it was trained as long again, on all the rows.")
        if self.validation_error_ > 0.98 * self.pca_error_:
            lines.append(
                f"On the rows of that comparison, the network is no better than {rival}, which is simpler to read."
            )
        else:
            lines.append(
                "A lower error does not show that the data are curved: in few columns, noise gives one too."
            )
        if self.n_directions_used_ < k:
            lines.append(
                f"The {k} latent variables have collapsed onto about {counted(self.n_directions_used_, 'direction')}."
                " That means too little training, or more of them than the data need."
            )
        errors = {type(self).__name__: self.validation_error_, rival: self.pca_error_}
        tables = {"Error": values_table(errors, "model")}
        if self.loadings_ is not None and len(self.loadings_):
            tables["Loadings"] = by_component(self, self.loadings_, column=self.numeric_columns_)
        return self._summary(lines, tables | {"Layers": layer_table(self._untrained())})


def _by_pca(Z: Matrix, components: Components) -> Matrix:
    mean, _, V = components
    return pca.reconstruct(pca.scores(Z, mean, V), mean, V)
