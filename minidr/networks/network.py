"""The options, results and steps that the autoencoder and the VAE share."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal

import numpy as np

from ..base.coding import read_mixed, read_new
from ..base.estimator import Estimator
from ..base.filling import filled_table
from ..base.geometry import Geometry, linear_geometry
from ..base.options import (
    categorical_option,
    declared,
    missing_option,
    option,
    result,
    scale_option,
    unknown_option,
)
from ..base.rows import Category, Rows
from ..base.scikit_learn import require_fit
from ..base.summary import Summary
from ..base.weights import weighted_mean
from ..maths import em, pca
from ..maths.analysis.correlation import pairwise_correlation
from ..maths.analysis.means import standard_error
from ..maths.neural.autoencoder import Autoencoder as BareNetwork
from ..maths.neural.autoencoder import start_at_random
from ..maths.neural.early_stopping import History
from ..maths.neural.pca_start import Affine, start_at
from ..maths.notation import Matrix, Vector
from ..maths.numerics.scaling import Scale
from ..maths.space import Space
from ..tables.columns import Columns
from .assembly import Design
from .preparation import Prepared, by_pca, prepare
from .summary import FEWEST_TO_JUDGE, network_summary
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
        ' By default, noise is added only if learning_rate is None, and only to an Autoencoder with loss="mse".',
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
        "The size of each step. A number gives plain training at that rate, and keeps the best epoch. None starts at"
        " 0.01 or less, falls to 0, and keeps the last epoch. After a PCA start, None also brings weight"
        " decay and noise.",
        above=0,
    )
    validation_fraction: float = option(
        0.1,
        "The share of rows held out, to compare the network with PCA and to stop early."
        " Copies of a row stay together."
        " If epochs, learning_rate and patience are all None, a second round of training then uses every row.",
        at_least=0,
        below=1,
    )
    patience: int | None = option(
        None,
        "Stop after this many epochs without progress, and keep the best. If only learning_rate is given, it"
        " waits for the default number of epochs.",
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
    # Older model files lack these.
    _difference_se: float = result(np.nan)  # the standard error of validation_error_ − pca_error_
    _beats_pca: Vector | bool = result(True)  # in each coded column of the training rows
    _latent: Space | None = result(None)  # the principal axes of the latent variables
    _leverage: float = result(0.0)  # how far the network leans towards each training row
    loadings_: Matrix | None = result(None)
    category_coordinates_: Matrix | None = result(None)

    _prefix = "Code"
    _input_tags = {"categorical": True, "string": True}

    def fill(self, X: Any) -> Any:
        """X, with an estimate in place of each missing value, whatever the option `missing` is.

        PCA makes a first guess from the rest of the row, and one pass through the network improves it. A number
        stays within its column's training range, and a category is the likeliest answer. It follows `set_output`.
        """

        def estimates(rows: Rows) -> Matrix:
            guessed = em.fill(rows.coded(self._units.shares), self._units.gap_model)
            # Unscaled columns of small numbers hardly count in the loss, so the network may not have learned them.
            best = np.where(self._beats_pca, self._rebuilt(guessed), guessed)
            return best.clip(*self._units.extremes)

        return filled_table(self, X, estimates)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""
        return self._errors_of(read_new(self, X))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the mean reconstruction error, so that higher is better. To choose n_components, use `compare`."""
        rows = read_new(self, X, sample_weight)
        return -weighted_mean(self._errors_of(rows)[rows.used], rows.w)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        return self._summary(
            *network_summary(self, self._network(), self._n_validation_rows, self._difference_se)
        )

    # From coded rows to latent variables, and back.

    def _network(self) -> BareNetwork:
        """A new one each time, since its layers remember their last inputs, which a model must not keep."""
        network = self._design.network(self._units, self.n_components_)
        network.weights[:] = self._weights
        return network

    def _latent_of(self, rows: Rows) -> Matrix:
        return rows.each(lambda block: self._encode(block.coded(self._units.shares)), self.n_components_)

    def _encode(self, T: Matrix) -> Matrix:
        """y = linear(z) + layers(z), as in pca_start.Shortcut. After a random start, there are only the layers."""
        Z = self._units.inputs(T)  # in float64, so that a row's result does not depend on its batch
        return self._network().encoder.forward(Z)[:, : self.n_components_]  # a VAE also gives spreads

    def _decode(self, Y: Matrix) -> Matrix:
        """o = linear(y) + layers(y), in the same way."""
        return self._units.rebuilt(self._network().decoder.forward(Y))

    def _rebuilt(self, T: Matrix) -> Matrix:
        return self._decode(self._encode(T))

    def _errors_of(self, rows: Rows) -> Vector:
        def errors(block: Rows) -> Matrix:
            T = block.coded(self._units.shares)
            return self._row_means(self._units.errors(T, self._rebuilt(T)))[:, None]

        return rows.each(errors, 1)[:, 0]

    def _row_means(self, E: Matrix) -> Vector:
        """Of the squared errors, over the table's columns, however many categories each has."""
        return np.nanmean(E**2, axis=1) * E.shape[1] / len(self.columns_)

    # The steps of a fit.

    def _read(self, X: Any, rng: np.random.Generator) -> Prepared:
        self.coding_, rows = read_mixed(self, Columns(X))
        data = prepare(rows, self, rng)
        rows_differ = data.axes.variances.any()  # or `_count` refuses them
        self._count(self.n_components, available=self.n_components if rows_differ else 0)
        self.n_rows_, self._units, self._sample = rows.n, data.units, rows.sample()
        return data

    def _start(self, data: Prepared, encode: Affine, decode: Affine, rng: np.random.Generator) -> BareNetwork:
        """A network with its first weights. After a PCA start, it computes these maps from z to y and back."""
        network = self._design.network(data.units, self.n_components_)
        if self.start == "pca":
            start_at_random(network, rng)
            start_at(network, encode, data.units.as_decoder(decode))
        else:
            start_at_random(network, rng, gain=1 / 3)  # as PyTorch does
        self._weights = network.weights  # the same array, and not a copy, so training changes both
        self.n_parameters_ = len(network.weights)
        self.history_, self.best_epoch_ = {"loss": np.zeros(0), "validation_loss": np.zeros(0)}, 0
        return network

    def _record(self, history: History) -> None:
        """Add a round of training to the history."""
        # From the loss of a cell of Z to that of a column of the table, in the units of its `scale`.
        power = {"mse": 2, "huber": 2, "mae": 1}.get(self.loss, 0)
        unit = self._units.size**power * len(self.coding_.owners) / len(self.columns_)
        for name, losses in (("loss", history.training), ("validation_loss", history.validation)):
            self.history_[name] = np.append(self.history_[name], unit * np.array(losses))
        self.best_epoch_ += history.best_epoch

    def _compare_with_pca(self, data: Prepared) -> float:
        """On the validation rows, or if there are none, on the training rows. Returns the network's median error."""
        units, judged = data.units, data.order[: min(data.n_held or 2000, 2000)]
        T = data.T[judged]
        new = self._row_means(units.errors(T, self._rebuilt(T)))
        pcas = self._row_means(units.errors(T, units.to_Z.undo(by_pca(units.inputs(T), data.axes))))
        self.validation_error_, self.pca_error_ = float(new.mean()), float(pcas.mean())
        self._n_validation_rows = data.n_held
        if data.n_held:
            copies = data.copies[judged]
            is_enough = len(set(copies)) >= FEWEST_TO_JUDGE
            self._difference_se = standard_error(new - pcas, copies) if is_enough else np.inf
        return float(np.median(new))

    def _calibrate(self, data: Prepared, typical_new: float) -> None:
        """See how far `fill` and `diagnose` can trust the final weights, given a held-out row's typical error."""
        T = data.T[data.order[data.n_held :][:500]]
        rebuilt = self._rebuilt(T)
        # `fill` trusts the network only in the columns where it comes closer than the noise that PCA leaves.
        self._beats_pca = np.nansum((T - rebuilt) ** 2 - data.units.gap_model.to_Z.unit**2, axis=0) < 0
        # `diagnose` sets its limit from training rows, whose errors are smaller than those of new rows. In a
        # regression, a row with leverage h has its squared error shrunk by (1 − h)². This finds that h.
        typical_own = np.median(self._row_means(data.units.errors(T, rebuilt)))
        self._leverage = 1 - np.sqrt(typical_own / typical_new) if typical_new > typical_own > 0 else 0.0

    def _interpret(self, data: Prepared) -> Vector:
        """See what the latent variables stand for. Returns their variances along their own principal axes."""
        # A sample could miss a rare category.
        rows = data.rows if data.rows.categories else data.rows.sample()
        codes = self._latent_of(rows)[rows.used]
        mean, found, V = pca.by_eigh(codes)
        variances = found.clip(1e-24 * found[0] + 1e-200)
        # This brings the latent variables to the units of the errors.
        stretch = self._units.size * np.sqrt(data.axes.variances.sum() / variances.sum())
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
            T = rows.coded(self._units.shares)
            codes = self._encode(T)
            return latent.place(codes)[0], np.nan_to_num(self._units.errors(T, self._decode(codes)))

        space = latent._replace(V=np.zeros((len(self.coding_.owners), self.n_components_)))
        masses = linear_geometry(space, self.n_rows_).masses
        return Geometry(space, place, masses, latent.V.T, leverage=self._leverage)
