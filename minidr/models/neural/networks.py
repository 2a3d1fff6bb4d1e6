"""The fit that the autoencoder and the VAE share. Read it from the top, and then trainer.py."""

from typing import Any, ClassVar, Self

import numpy as np

from ...maths import pca
from ...maths.analysis.correlation import pairwise_correlation
from ...maths.analysis.outliers import Ordinary
from ...maths.cleaning import imputation
from ...maths.large.blocks import blocks
from ...maths.large.moments import extremes, mean_and_sd
from ...maths.neural import autoencoder, pca_start, softmax
from ...maths.neural.early_stopping import History
from ...maths.neural.losses import LOSSES, Loss, masked
from ...maths.neural.pca_start import Affine
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.scaling import Scaling, is_constant, scaling
from ...maths.pca import Components
from ...maths.space import Space
from ...tables.cells import counted, listed
from ...tables.columns import Table
from ..core.checks import require_at_most
from ..core.diagnosable import Diagnosable
from ..core.estimator import afresh
from ..core.gaps import columns_where
from ..core.options import declared, result
from ..core.reducer import Rebuilder
from ..core.rows import Category, Rows, questions
from ..core.summary import values_table
from ..linear import pca_routes
from .assembly import Design, hidden_widths
from .layer_table import layer_table
from .options import NetworkOptions
from .trainer import Examples, train
from .units import Units

MOST_ASSESSED = 2_000  # rows


@declared
class NetworkEstimator(NetworkOptions, Diagnosable, Rebuilder):
    """A subclass writes `_network`, `_linear_maps` and `_directions_used`."""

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
    # Files of format 1 and 2 lack these.
    extremes_: Matrix | None = result(None)  # of each coded column, for missing="mask"
    latent_: Space | None = result(None)  # the principal axes of the latent variables
    loadings_: Matrix | None = result(None)
    category_coordinates_: Matrix | None = result(None)

    _prefix = "Code"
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

    def fill(self, X: Any) -> Matrix:
        """X, with the network's estimate in place of each missing value. It needs missing="mask".

        A number stays within its column's training range, and a category is the likeliest answer.
        """
        rows = self.rows(X)
        if self.gap_model_ is None:
            raise ValueError('fill needs a model that was fitted with missing="mask".')

        def filled(block: Rows) -> Matrix:
            T, guesses = self._coded(block), self._decode(self._encode(block))
            return np.where(
                np.isnan(T), guesses if self.extremes_ is None else guesses.clip(*self.extremes_), T
            )

        return self._as_columns(rows.each(filled, rows.width))

    # What `diagnose` and the plots ask for.

    @property
    def categories_(self) -> list[Category]:
        return list(self.all_categories_)

    @property
    def space_(self) -> Space:
        """A network has no straight axes through the columns, so no column is blamed for being far along one."""
        if self.latent_ is None:
            raise ValueError(
                "This network was saved by an earlier release, which kept too little. Fit it again."
            )
        return self.latent_._replace(V=np.zeros((len(self.owners_), self.n_components_)))

    @property
    def turn_(self) -> Matrix:
        assert self.latent_ is not None
        return self.latent_.V.T

    def place(self, rows: Rows) -> tuple[Matrix, Matrix]:
        """A block of rows: their latent variables on the principal axes, and their reconstruction errors."""
        assert self.latent_ is not None
        codes = self._encode(rows)
        return self.latent_.place(codes)[0], np.nan_to_num(self._errors(rows, self._decode(codes)))

    def ordinary_among(self, rows: Rows) -> Ordinary:
        """Only the reconstruction error has a limit, since a network may stretch its latent space at no cost."""
        found = super().ordinary_among(rows)
        return found._replace(roots=found.roots * [0, 1], least=found.least + [np.inf, 0])

    def _leverage(self, rows: Rows, Y: Matrix) -> Vector:
        return np.full(rows.n, self._leverage_)

    # The steps of a fit.

    def _network(self, loss: Loss) -> autoencoder.Autoencoder:
        raise NotImplementedError

    def _linear_maps(self, components: Components) -> tuple[Affine, Affine]:
        """The encoder and the decoder to start from, given the principal axes."""
        raise NotImplementedError

    def _directions_used(self, code_variances: Vector) -> int:
        """How many of the latent variables' principal directions carry information."""
        raise NotImplementedError

    def _prepare(self, rows: Rows, order: Vector) -> tuple[Examples, Components]:
        """The rows in this order, as the network should see them; and the training rows' principal axes."""
        T, p, k = rows.coded(), len(rows.numeric), int(self.n_components)
        complete = self._learn_units(rows, T)
        # float32 is twice as fast, but its seven digits would lose whatever is tiny beside the largest spread.
        for dtype in (np.float32, np.float64):
            Z = np.empty(T.shape, dtype)
            for block in blocks(*T.shape, cells=2**17):
                Z[block] = self._inputs(complete[order[block]])
            # For a random start PCA is only a yardstick, and a large sample of the rows gives it well enough.
            training = Z[self.n_validation_rows_ :][
                : None if self.start == "pca" else max(10_000, 20 * rows.width)
            ]
            components = _principal_axes(training, k)
            self.pca_variances_ = components.variances
            self.pca_residual_ = float(
                np.mean((_by_pca(training[:MOST_ASSESSED], components) - training[:MOST_ASSESSED]) ** 2)
            )
            if min(self.pca_residual_, components.variances[-1]) > 1e-9:
                break
        self.design_ = Design(
            hidden_widths(self.hidden, rows.width, k),
            self.activation,
            float(self.dropout),
            self.start == "pca",
            Z.dtype == float,
        )
        targets = self.units_.targets(Z)
        if rows.categories or rows.has_gaps:
            T = T[order]
            targets = np.where(np.isnan(T), np.nan, np.hstack([targets[:, :p], T[:, p:]])).astype(Z.dtype)
        return Examples(Z, targets), components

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
            for (
                layer
            ) in network.dense:  # so that the units bend in different places, and not all at the centre
                layer.b[:] = rng.uniform(-1, 1, len(layer.b))
            encode, to_z = self._linear_maps(components)
            (W, b), p, shares = self.units_.as_decoder(to_z), len(self.numeric_columns_), self._shares()
            # Near the shares, log q ≈ log share + z / √share.
            W = np.hstack([W[:, :p], to_z.W[:, p:] / np.sqrt(shares)])
            pca_start.start_at(network, encode, Affine(W, np.append(b[:p], np.log(shares))))
        return network

    def _trains_twice(self) -> bool:
        return all(getattr(self.options_, name) is None for name in ("epochs", "learning_rate", "patience"))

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
        rebuilt = (
            _by_pca(self._inputs(self._completed(held_out)), components) * self.units_.size
            + self.units_.centre
        )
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
        stretch = self.units_.size * np.sqrt(
            self.pca_variances_.sum() / variances.sum()
        )  # to the errors' units
        self.latent_ = Space(mean, np.full(len(mean), stretch), V, stretch**2 * variances, np.nan)
        self.loadings_ = pairwise_correlation(rows.X, codes)
        self.category_coordinates_ = np.column_stack([rows.totals(y) / rows.totals(None) for y in codes.T])

    # From rows to latent variables, and back.

    def _shares(self) -> Vector:
        return self.scaling_.origin[len(self.numeric_columns_) :]

    def _coded(self, rows: Rows) -> Matrix:
        return rows.coded(self._shares())

    def _completed(self, rows: Rows) -> Matrix:
        T = self._coded(rows)
        return T if self.gap_model_ is None else imputation.fill_from_model(T, self.gap_model_)

    def _inputs(self, T: Matrix) -> Matrix:
        is_scaled = self.options_.scale or self.all_categories_
        return self.units_.inputs(self.scaling_.apply(T) if is_scaled else T)

    def _untrained(self) -> autoencoder.Autoencoder:
        loss = LOSSES[self.units_.loss]
        if self.all_categories_:
            loss = softmax.mixed(
                loss, len(self.numeric_columns_), questions(self.all_categories_), self._shares()
            )
        return self._network(loss if self.gap_model_ is None else masked(loss))

    def _trained(self) -> autoencoder.Autoencoder:
        network = self._untrained()
        network.weights[:] = self.weights_
        return network

    def _encode(self, rows: Rows) -> Matrix:
        """Float64 rows keep the sums in float64, so that a row's result does not depend on its batch."""
        Z = self._inputs(self._completed(rows)).astype(float, copy=False)
        return self._trained().encoder.forward(Z)[:, : self.n_components_]

    def _decode(self, Y: Matrix) -> Matrix:
        O, p = self._trained().decoder.forward(Y), len(self.numeric_columns_)
        T = self.scaling_.undo(self.units_.rows(O))
        if self.all_categories_:
            T[:, p:] = np.exp(softmax.log_softmax(O[:, p:], questions(self.all_categories_)))
        return T

    def _errors(self, rows: Rows, rebuilt: Matrix) -> Matrix:
        """In scaled units. Those of a question are divided so that guessing its shares costs 1 on average."""
        shares, question = self._shares(), questions(self.all_categories_)
        spreads = np.sqrt(np.bincount(question, shares * (1 - shares)))[question]
        return ratio(self._coded(rows) - rebuilt, np.append(self.scaling_.unit[: len(rows.numeric)], spreads))

    def _squared_errors(self, rows: Rows, rebuilt: Matrix | None = None) -> Matrix:
        """Their mean is that over the table's columns, however many categories each has."""
        E = self._errors(rows, self._decode(self._encode(rows)) if rebuilt is None else rebuilt)
        return E**2 * rows.width / len(self.columns_)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        k, epochs = self.n_components_, len(self.history_["loss"])
        rival = "PCA" if not self.all_categories_ else "FAMD" if self.numeric_columns_ else "MCA"
        rows = (
            f"{self.n_validation_rows_:,} validation rows" if self.n_validation_rows_ else "the training rows"
        )
        lines = [
            f"{self.n_parameters_:,} parameters, trained for {epochs:,} epochs; kept epoch {self.best_epoch_:,}.",
            f"Mean squared error on {rows} is {self.validation_error_:.4g}, against {self.pca_error_:.4g}"
            f" for {rival} at k = {k}.",
        ]
        if self.latent_ is not None and self._trains_twice():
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
        tables = {
            "Error": values_table(
                {type(self).__name__: self.validation_error_, rival: self.pca_error_}, "model"
            )
        }
        if self.loadings_ is not None and len(self.loadings_):
            tables["Loadings"] = self._by_component(self.loadings_, column=self.numeric_columns_)
        return lines, tables | {"Layers": layer_table(self._untrained())}


def _principal_axes(Z: Matrix, k: int) -> Components:
    """The mean and k axes. If the data span fewer, the rest are zero, and their latent variables start unused."""
    found = pca_routes.solve(Z, k)
    variances, V = found.axes.first(k)
    spare = k - V.shape[1]
    return Components(found.to_Z.origin, np.pad(variances, (0, spare)), np.pad(V, ((0, 0), (0, spare))))


def _by_pca(Z: Matrix, components: Components) -> Matrix:
    mean, _, V = components
    return pca.reconstruct(pca.scores(Z, mean, V), mean, V)
