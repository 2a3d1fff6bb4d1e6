"""The KernelPCA estimator. The mathematics is in maths/maps/kernel_pca.py."""

from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...base.coding import read_new, read_scores, read_training
from ...base.estimator import Estimator
from ...base.geometry import mean_squared_errors
from ...base.options import (
    estimator,
    missing_option,
    option,
    result,
    scale_option,
)
from ...base.rows import Rows
from ...base.scikit_learn import require_fit
from ...base.summary import Summary, variance_table
from ...maths.analysis.distances import middle
from ...maths.large.blocks import blocks
from ...maths.large.moments import mean_and_sd
from ...maths.maps import kernel_pca
from ...maths.maps.kernel_pca import Kernel
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling, scaling
from ...maths.numerics.spectrum import signs
from ...tables.columns import Columns

MAX_ROWS = 20_000  # the kernel matrix is then 3.2 GB


@estimator
class KernelPCA(Estimator):
    """PCA after a nonlinear mapping of the rows. It can separate shapes such as one ring inside another.

    It takes at most 20,000 rows, and `inverse_transform` is exact only for the linear kernel.

    Results:
        embedding_: the scores of the training rows. gamma_: the value of gamma that was used.
        explained_variance_, explained_variance_ratio_: measured in the kernel's feature space.

    >>> from minidr import datasets
    >>> KernelPCA(2, scale="standard").fit_transform(datasets.load("iris").data).shape
    (150, 2)
    """

    n_components: int | None = option(2, "How many components, or None for all.", above=0)
    _: KW_ONLY
    scale: Scale = scale_option()
    missing: Literal["error", "drop", "impute"] = missing_option()
    kernel: Literal["rbf", "poly", "linear", "cosine"] = option(
        "rbf", "How the similarity of two rows is measured."
    )
    gamma: float | None = option(
        None,
        'For "rbf" and "poly": a larger value is more nonlinear. None chooses it from the data.',
        above=0,
    )
    degree: int = option(3, 'The degree of "poly".', above=0)

    embedding_: Matrix = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    gamma_: float = result()
    _scaling: Scaling = result()
    _rows: Matrix = result()  # the training rows, scaled
    _axes: kernel_pca.KernelAxes = result()
    _way_back: kernel_pca.WayBack = result()

    _prefix = "KPC"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        with self._new_fit():
            table = Columns(X)
            if table.n_rows > MAX_ROWS:
                raise ValueError(
                    f"Kernel PCA compares every pair of rows, so its limit is {MAX_ROWS:,} rows, and there are "
                    f"{table.n_rows:,}. Fit it on a sample and transform the rest, or use UMAP or Autoencoder."
                )
            self.coding_, usable = read_training(self, table)
            rows, self.n_rows_ = usable.X, usable.n
            if np.all(rows == rows[0]):
                self._count(self.n_components, available=0)

            # Moving the origin among the rows changes neither "linear" nor "rbf", and saves digits.
            is_linear = self.kernel == "linear"
            mean, sd = mean_and_sd(rows)
            origin, unit = scaling(self.scale, rows, mean, sd)
            self._scaling = Scaling(
                middle(rows) if self.kernel == "rbf" else mean if is_linear else origin, unit
            )
            Z = self._rows = self._scaling.apply(rows)
            self.gamma_ = float(
                self.gamma or kernel_pca.typical_gamma(Z - Z.mean(axis=0) if self.kernel == "rbf" else Z)
            )

            axes = self._find_axes(Z)
            self._count(self.n_components, len(axes.variances))
            Y = axes.weights * (len(Z) - 1) * axes.variances  # K̃u / σ = σu
            flips = signs(Z.T @ Y if is_linear else Y)  # ZᵀY lies along PCA's axes
            n_landmarks = 0 if is_linear else min(len(Z), 200)

            self._axes = axes._replace(weights=axes.weights * flips)
            self.embedding_ = Y * flips
            self.explained_variance_ = axes.variances.copy()
            self.explained_variance_ratio_ = axes.variances / axes.total
            self._way_back = kernel_pca.learn_way_back(self.embedding_, Z, n_landmarks)
        return self

    def transform(self, X: Any) -> Any:
        """The scores of the rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(read_new(self, X).each(self._encode, self.n_components_), X)

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores, in the original units. The columns are in the order of `columns_`."""
        Y = read_scores(self, Y)
        return self.coding_.rebuild(Y, self._decode)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""
        rows = read_new(self, X)
        return mean_squared_errors(
            rows, lambda block: (block.X - self._decode(self._encode(block))) / self._scaling.unit
        )

    def _find_axes(self, Z: Matrix) -> kernel_pca.KernelAxes:
        try:
            with np.errstate(over="raise"):
                return kernel_pca.kernel_axes(Z, self._kernel(), self.n_components)
        except FloatingPointError:
            raise ValueError(
                "The kernel overflowed. Use a smaller gamma or degree, or scale the columns."
            ) from None

    def _kernel(self) -> Kernel:
        return Kernel(self.options_.kernel, self.gamma_, int(self.options_.degree))

    def _encode(self, rows: Rows) -> Matrix:
        Z = self._scaling.apply(rows.numbers)
        parts = blocks(len(Z), len(self._rows), cells=2**22)
        return np.vstack(
            [kernel_pca.scores(Z[part], self._rows, self._kernel(), self._axes) for part in parts]
        )

    def _decode(self, Y: Matrix) -> Matrix:
        return self._scaling.undo(self._way_back.features(Y) @ self._way_back.coefficients)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        kernel = self.options_.kernel
        gamma = f" with gamma {self.gamma_:.4g}" if kernel in ("rbf", "poly") else ""
        return self._summary(
            [f"The kernel is {kernel}{gamma}. Percentages are of the variance in its feature space."],
            variance_table(self),
        )
