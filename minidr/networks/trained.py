"""A trained network: what it keeps, how it encodes and decodes rows, and its summary."""

from typing import Any

import numpy as np

from ..base.diagnosable import Diagnosable
from ..base.options import declared, result
from ..base.reducer import Rebuilder
from ..base.rows import Category, Rows, questions
from ..base.summary import values_table
from ..maths.analysis.outliers import Ordinary
from ..maths.cleaning import imputation
from ..maths.neural import autoencoder, softmax
from ..maths.neural.losses import LOSSES, Loss, masked
from ..maths.notation import Matrix, Vector, ratio
from ..maths.space import Space
from ..tables.cells import counted
from ..tables.columns import Table
from .assembly import Design
from .layer_table import layer_table
from .options import NetworkOptions
from .units import Units


@declared
class Network(NetworkOptions, Diagnosable, Rebuilder):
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

    def fill(self, X: Any) -> Matrix:
        """X, with the network's estimate in place of each missing value. It needs missing="mask".

        A number stays within its column's training range, and a category is the likeliest answer.
        """
        rows = self.rows(X)
        if self.gap_model_ is None:
            raise ValueError('fill needs a model that was fitted with missing="mask".')

        def filled(block: Rows) -> Matrix:
            T, guesses = self._coded(block), self._decode(self._encode(block))
            if self.extremes_ is not None:
                guesses = guesses.clip(*self.extremes_)
            return self._as_columns(np.where(np.isnan(T), guesses, T))

        return rows.each(filled, len(self.columns_), dtype=object if self.all_categories_ else float)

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
        return np.full(rows.n, vars(self)["_leverage_"])

    # From rows to latent variables, and back.

    def _network(self, loss: Loss) -> autoencoder.Autoencoder:
        raise NotImplementedError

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
        """A new network each time, since its layers remember their last inputs, which a model must not keep."""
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

    def _trains_twice(self) -> bool:
        return all(getattr(self.options_, name) is None for name in ("epochs", "learning_rate", "patience"))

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
        errors = {type(self).__name__: self.validation_error_, rival: self.pca_error_}
        tables = {"Error": values_table(errors, "model")}
        if self.loadings_ is not None and len(self.loadings_):
            tables["Loadings"] = self._by_component(self.loadings_, column=self.numeric_columns_)
        return lines, tables | {"Layers": layer_table(self._untrained())}
