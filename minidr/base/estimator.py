"""The base class of every estimator: its options, its results, how it is shown, and scikit-learn's protocol.

It knows nothing of any method. Each estimator writes its own `fit`, `transform` and `summary`.
"""

import copy
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Literal, Self

import numpy as np

from ..maths.analysis.outliers import Ordinary
from ..maths.notation import Matrix, Vector
from ..tables.cells import listed
from ..tables.columns import Table
from . import scikit_learn
from .coding import Coding
from .geometry import ordinary_rows
from .options import check_value, declared, options_of, result, results_of
from .rows import Rows
from .scikit_learn import UNCHANGED, require_fit
from .summary import Summary


class Note(UserWarning):
    """Something that a fit changed or found, and that its user should know. Also kept in `notes_`."""


@declared
class Estimator:
    """Options may be changed after a fit, to take effect at the next. So all methods but `fit` read `options_`.

    The one exception is the option `unknown`, which takes effect at once.
    """

    options_: Self = result()  # an unfitted copy, with the options that the fit ran with
    coding_: Coding = result()  # how the table became numbers
    n_components_: int = result()
    n_rows_: int = result()  # how many rows it was fitted on
    notes_: list[str] = result()
    command_line_: dict[str, Any] | None = result(None)  # what a command chose, for `minidr transform`
    _sample: Rows | None = result(None)  # some training rows, until `diagnose` needs its limits
    _ordinary: Ordinary | None = result(None)  # what those rows were like
    _noise: float | None = result(None)  # with which a saved "pairwise" model scores an incomplete row

    _prefix: ClassVar[str] = "Dim"  # its outputs are Dim1, Dim2, …
    _input_tags: ClassVar[dict[str, bool]] = {}
    _needs_labels: ClassVar[bool] = False

    @property
    def columns_(self) -> list[str]:
        return self.coding_.columns

    @property
    def numeric_columns_(self) -> list[str]:
        return self.coding_.numeric

    def fit_transform(self: Any, X: Any, y: Any = None, **fit_options: Any) -> Any:
        """`fit`, then `transform` the same rows."""
        return self.fit(X, y, **fit_options).transform(X)

    # Steps of a fit.

    @contextmanager
    def _new_fit(self, *kept: str) -> Iterator[None]:
        """Check the options, and forget all earlier results but those `kept`. If the fit fails, they come back."""
        options = {}
        for option in options_of(self):
            value = options[option.name] = getattr(self, option.name)
            if value is not option.default:
                check_value(option.name, value, option.type, **option.metadata["limits"])
                options[option.name] = copy.copy(value)

        before = vars(self).copy()
        for earlier in results_of(self):
            if earlier.name not in kept:
                vars(self).pop(earlier.name, None)
        self.notes_ = []
        vars(self)["options_"] = type(self)(**options)
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise
        for note in self.notes_:
            warnings.warn(note, Note, stacklevel=4)

    def _count(self, wanted: int | None, available: int) -> int:
        """Set n_components_, never past the number of dimensions that the data really have."""
        if available == 0:
            raise ValueError(
                "The rows do not differ, so there is nothing to reduce. Check the columns that were chosen."
            )
        if wanted is not None and wanted > available:
            self.notes_.append(
                f"Kept {available} of the {wanted} components asked for: the data span no more."
            )
        self.n_components_ = min(int(wanted or available), available)
        return self.n_components_

    def _twin(self, rows: Rows, k: int) -> Self:
        """A model with the options and the columns of this fit, ready to keep k axes of other rows."""
        twin = type(self)(**self.options_.get_params() | {"n_components": k})
        twin.options_, twin.notes_, twin.n_rows_ = self.options_, [], rows.n
        twin.coding_ = self.coding_._replace(categories=rows.categories)
        return twin

    # Steps of giving results.

    def _output(self, Y: Matrix, X: Any) -> Any:
        """The scores Y of X, in the container that `set_output` asks for."""
        container = scikit_learn.container_for(self)
        if container == "default":
            return Y
        return scikit_learn.as_frame(container, Y, list(self.get_feature_names_out()), X)

    def _summary(self, lines: list[str], tables: dict[str, Table]) -> Summary:
        """These sentences and tables, with a title and the fit's notes."""
        title = f"{type(self).__name__} of {self.n_rows_:,} rows and {len(self.columns_):,} columns"
        if self.coding_.logged:
            lines = [*lines, f"The logarithms of {listed(self.coding_.logged)} were analysed."]
        return Summary(title, lines + self.notes_, tables)

    # scikit-learn's protocol.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, by name."""
        return {option.name: getattr(self, option.name) for option in options_of(self)}

    def set_params(self, **options: Any) -> Self:
        """Change options. They are checked, and take effect, at the next `fit`."""
        known = self.get_params()
        for name, value in options.items():
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no option {name!r}. It has {', '.join(known)}.")
            setattr(self, name, value)
        return self

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` return a "pandas" or "polars" data frame, or an array ("default")."""
        check_value("transform", transform, Literal["default", "pandas", "polars"] | None)
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # the name that sklearn.clone copies
        return self

    def set_fit_request(self, *, sample_weight: bool | str | None = UNCHANGED) -> Self:
        """Say whether scikit-learn's metadata routing should pass weights to `fit`, or under which name."""
        scikit_learn.request_weights(self, "fit", sample_weight)
        return self

    def set_score_request(self, *, sample_weight: bool | str | None = UNCHANGED) -> Self:
        """The same for `score`."""
        scikit_learn.request_weights(self, "score", sample_weight)
        return self

    def get_metadata_routing(self) -> Any:
        """What those two chose. Until they are called, weights that are routed here are an error."""
        return scikit_learn.requests_of(self)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self._check_features(input_features)
        return np.array([f"{self._prefix}{a + 1}" for a in range(self.n_components_)], object)

    def _check_features(self, names: Sequence[str] | None) -> None:
        require_fit(self)
        if names is not None:
            inputs = self.coding_.inputs
            if len(names) != len(inputs):
                raise ValueError(f"input_features should have length equal to {len(inputs)}.")
            is_numbered = all(map(str.isdigit, inputs))  # scikit-learn takes whole numbers for no names
            if self.coding_.has_names and not is_numbered and list(names) != inputs:
                raise ValueError("input_features is not equal to feature_names_in_.")

    @property
    def n_features_in_(self) -> int:
        return len(self.coding_.inputs)

    @property
    def feature_names_in_(self) -> Vector:
        if not self.coding_.has_names:
            raise AttributeError("The training table had no column names.")
        return np.array(self.coding_.inputs, object)

    def __sklearn_is_fitted__(self) -> bool:
        return "n_components_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        allows_nan = self.get_params().get("missing") != "error"
        return scikit_learn.tags({"allow_nan": allows_nan, **self._input_tags}, self._needs_labels)

    # Copying and showing.

    def __getstate__(self) -> dict[str, Any]:
        """The sample of training rows is never saved, pickled or copied: only what those rows were like."""
        ordinary_rows(self)
        return vars(self)

    def __repr__(self) -> str:
        values = [(option, repr(getattr(self, option.name))) for option in options_of(self)]
        changed = [f"{option.name}={text}" for option, text in values if text != repr(option.default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _repr_html_(self: Any) -> str | None:
        """What a notebook shows. Before a fit, it gets None, and so shows the repr."""
        return self.summary().brief()._repr_html_() if self.__sklearn_is_fitted__() else None
