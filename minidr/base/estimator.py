"""What all estimators share: a fit as one step, columns matched by name, and scikit-learn's methods."""

import copy
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ClassVar, Concatenate, Literal, ParamSpec, Self, TypeVar

import numpy as np

from ..maths.notation import Matrix, Vector
from ..tables.columns import Columns, Table, with_logarithms
from . import scikit_learn
from .options import check_value, declared, options_of, result
from .summary import Summary


class Note(UserWarning):
    """Something that a fit changed or found, and that its user should know. Also kept in `notes_`."""


@declared
class Estimator:
    """A subclass declares its options and results, and writes `fit`, `_transform` and `_summary`.

    Options may be changed after a fit, to take effect at the next. So all but `fit` read `options_`.
    """

    options_: Self = result()  # an unfitted copy, with the options that the fit ran with
    inputs_: list[str] = result()  # every column of the training table
    has_names_: bool = result()  # False if those are only x0, x1, …
    columns_: list[str] = result()  # the columns that the model reads
    n_components_: int = result()
    n_rows_: int = result()  # how many rows it was fitted on
    notes_: list[str] = result()
    from_matrix_: bool = result(False)  # whether it saw only a covariance matrix
    command_line_: dict[str, Any] | None = result(None)  # what a command chose, for `minidr transform`

    _prefix: ClassVar[str] = "Dim"  # its outputs are Dim1, Dim2, …
    _input_tags: ClassVar[dict[str, bool]] = {}
    _needs_labels: ClassVar[bool] = False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        raise NotImplementedError

    def transform(self, X: Any) -> Any:
        """The reduced rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(self._transform(X), X)

    def fit_transform(self, X: Any, y: Any = None, **fit_options: Any) -> Any:
        """`fit`, then `transform` the same rows."""
        return self.fit(X, y, **fit_options).transform(X)

    def summary(self) -> Summary:
        """The results, for printing. Its `tables` holds them as dicts of columns."""
        self.require_fit()
        lines, tables = self._summary()
        size = f"{self.n_rows_:,} rows and {len(self.columns_):,} columns"
        return Summary(f"{type(self).__name__} of {size}", lines + self.notes_, tables)

    def _transform(self, X: Any) -> Matrix:
        raise NotImplementedError

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        """Sentences, and tables by title."""
        raise NotImplementedError

    # Steps of a fit.

    def blank(self) -> Self:
        """A model with the same options, once they have been checked, ready for its results."""
        options = {}
        for option in options_of(self):
            value = options[option.name] = getattr(self, option.name)
            if value is not option.default:
                check_value(option.name, value, option.type, **option.metadata["limits"])
        model = type(self)(**options)
        model.options_ = type(self)(**{name: copy.copy(value) for name, value in options.items()})
        model.notes_ = []
        return model

    def _become(self, model: Self) -> Self:
        """Take over another model's results, and pass on its notes."""
        for stale in [name for name in vars(self) if name.endswith("_")]:
            del vars(self)[stale]
        vars(self).update(vars(model))
        for note in self.notes_:
            warnings.warn(note, Note, stacklevel=3)
        return self

    def _read(self, X: Any) -> Columns:
        """The training table, whose columns are remembered."""
        table = Columns(X)
        self.inputs_, self.columns_ = list(table.names), list(table.names)
        self.has_names_, self.n_rows_ = table.is_named, table.n_rows
        return table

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

    # Steps of using a fit.

    def require_fit(self) -> None:
        """Raise an error unless the model has been fitted."""
        if not self.__sklearn_is_fitted__():
            raise scikit_learn.not_fitted(type(self).__name__)

    def _require_rows_seen(self) -> None:
        self.require_fit()
        if self.from_matrix_:
            raise ValueError(
                f"This {type(self).__name__} was fitted to a matrix, so it lacks the columns' means, which it needs"
                " to score or rebuild rows. Fit it to the rows instead."
            )

    def _match(self, X: Any) -> Columns:
        """X with its columns under the names that they had in the fit."""
        self._require_rows_seen()
        return self._matched(X)

    def _matched(self, X: Any) -> Columns:
        table = Columns(X).matched(self.inputs_, self.columns_, self.has_names_, type(self).__name__)
        logged = (self.command_line_ or {}).get("log")
        return (
            Columns(with_logarithms({name: table[name] for name in self.columns_}, logged))
            if logged
            else table
        )

    def _output_names(self, input_names: Sequence[str] | None = None) -> list[str]:
        return [f"{self._prefix}{a + 1}" for a in range(self.n_components_)]

    def _by_component(self, values: Matrix, **labels: Any) -> Table:
        """A table of label columns, then a column of `values` for each component."""
        table = {name: np.asarray(column) for name, column in labels.items()}
        return table | dict(zip(self._output_names(), values.T))

    def _output(self, Y: Matrix, X: Any) -> Any:
        """Y in the container that set_output, or scikit-learn's global setting, asks for."""
        container = self.container() or scikit_learn.default_container()
        return Y if container == "default" else scikit_learn.as_frame(container, Y, self._output_names(), X)

    def container(self) -> str | None:
        """What `set_output` chose."""
        return vars(self).get("_sklearn_output_config", {}).get("transform")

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

    def set_fit_request(self, *, sample_weight: bool | str | None = None) -> Self:
        """Say whether scikit-learn's metadata routing should pass weights to `fit`, or under which name."""
        # The name that sklearn.clone copies.
        self._metadata_request = scikit_learn.request(self, sample_weight)
        return self

    def get_metadata_routing(self) -> Any:
        """What `set_fit_request` chose. Until it is called, weights that are routed here are an error."""
        return copy.deepcopy(vars(self).get("_metadata_request")) or scikit_learn.request(self, None)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self.require_fit()
        if input_features is not None:
            if len(input_features) != len(self.inputs_):
                raise ValueError(f"input_features should have length equal to {len(self.inputs_)}.")
            is_numbered = all(map(str.isdigit, self.inputs_))  # scikit-learn takes whole numbers for no names
            if self.has_names_ and not is_numbered and list(input_features) != self.inputs_:
                raise ValueError("input_features is not equal to feature_names_in_.")
        return np.array(self._output_names(input_features), object)

    @property
    def n_features_in_(self) -> int:
        return len(self.inputs_)

    @property
    def feature_names_in_(self) -> Vector:
        if not self.has_names_:
            raise AttributeError("The training table had no column names.")
        return np.array(self.inputs_, object)

    def __sklearn_is_fitted__(self) -> bool:
        return "n_components_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        allows_nan = self.get_params().get("missing") != "error"
        return scikit_learn.tags({"allow_nan": allows_nan, **self._input_tags}, self._needs_labels)

    def __repr__(self) -> str:
        values = [(option, repr(getattr(self, option.name))) for option in options_of(self)]
        changed = [f"{option.name}={text}" for option, text in values if text != repr(option.default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _repr_html_(self) -> str | None:
        """What a notebook shows. Before a fit, None leaves it to show the repr."""
        return self.summary().brief()._repr_html_() if self.__sklearn_is_fitted__() else None


Model = TypeVar("Model", bound=Estimator)
Arguments = ParamSpec("Arguments")


def afresh(
    fit: Callable[Concatenate[Model, Arguments], Model],
) -> Callable[Concatenate[Model, Arguments], Model]:
    """Run `fit` on a blank copy, so that an earlier fit leaves nothing behind, and survives a failure."""

    @wraps(fit)
    def fit_a_blank_copy(self: Model, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Model:
        return self._become(fit(self.blank(), *args, **kwargs))

    return fit_a_blank_copy
