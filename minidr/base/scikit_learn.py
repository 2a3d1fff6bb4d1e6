"""Return what scikit-learn expects from an estimator, without depending on scikit-learn.

scikit-learn, pandas and polars are imported here only when the caller is already using them.
"""

import copy
import inspect
import sys
import warnings
from typing import Any

from ..maths.notation import Matrix, Vector
from ..tables.cells import is_categorical, is_missing, library_of
from ..tables.unchanged import exact_array

UNCHANGED = "$UNCHANGED$"  # scikit-learn's word for a request that is to be left as it is


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


def require_fit(model: Any) -> None:
    """Raise an error unless the model has been fitted."""
    if not model.__sklearn_is_fitted__():
        error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
        raise error(f"This {type(model).__name__} is not fitted yet. Call fit first.")


def warn_of_column_vector() -> None:
    """scikit-learn requires a classifier to give this warning, in exactly these words."""
    if exceptions := sys.modules.get("sklearn.exceptions"):
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, exceptions.DataConversionWarning, stacklevel=2)


def chosen_container(model: Any) -> str | None:
    """What the model's `set_output` chose."""
    return vars(model).get("_sklearn_output_config", {}).get("transform")


def container_for(model: Any) -> str:
    """That, or else scikit-learn's global setting for what `transform` returns."""
    sklearn = sys.modules.get("sklearn")
    return chosen_container(model) or (sklearn.get_config()["transform_output"] if sklearn else "default")


def as_frame(library: str, Y: Matrix, names: list[str], X: Any) -> Any:
    """Y as a "pandas" or "polars" data frame, with the index of X if it has one."""
    if library == "pandas":
        import pandas

        index = X.index if library_of(X) == "pandas" else None
        return pandas.DataFrame(Y, columns=names, index=index, copy=False)
    import polars

    return polars.DataFrame(dict(zip(names, Y.T)))


def tags(inputs: dict[str, bool], is_classifier: bool) -> Any:
    from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags, TransformerTags

    return Tags(
        estimator_type="classifier" if is_classifier else None,
        classifier_tags=ClassifierTags() if is_classifier else None,
        target_tags=TargetTags(required=is_classifier),
        transformer_tags=TransformerTags(),
        input_tags=InputTags(**inputs),
    )


def columns_as_frame(library: str, originals: dict[str, Any], changed: dict[str, Vector], X: Any) -> Any:
    """A "pandas" or "polars" data frame of the original columns, with the changed ones in their places."""
    if library == "pandas":
        import pandas

        columns = {name: _for_pandas(column, changed.get(name)) for name, column in originals.items()}
        frame = pandas.DataFrame(columns)
        return frame.set_axis(X.index) if library_of(X) == "pandas" else frame
    import polars

    return polars.DataFrame(
        {name: _for_polars(column, changed.get(name)) for name, column in originals.items()}
    )


def _for_pandas(original: Any, changed: Vector | None) -> Any:
    """The column as a pandas series. If it came from pandas, it keeps its type where that can hold the values."""
    import pandas

    if library_of(original) != "pandas":
        return pandas.Series(exact_array(original) if changed is None else changed).infer_objects()
    if changed is None:
        return pandas.Series(original).reset_index(drop=True)
    column, dtype = pandas.Series(changed).infer_objects(), original.dtype
    if is_categorical(original):
        dtype = pandas.CategoricalDtype(dtype.categories.union(column.unique(), sort=False), dtype.ordered)
    elif changed.dtype.kind == "f" and dtype.kind != "f":  # a mean may not be an integer
        return column
    return column.astype(dtype)


def _for_polars(original: Any, changed: Vector | None) -> Any:
    """The column as a polars series. If it came from polars, it keeps its type where that can hold the values."""
    import polars

    library = library_of(original)
    if changed is None and library in ("polars", "pyarrow"):
        return polars.Series(original)
    values = exact_array(original) if changed is None else changed
    cells = [None if is_missing(cell) else cell for cell in values] if values.dtype == object else values
    column = polars.Series(cells, strict=False)
    if library != "polars" or values.dtype.kind == "f":
        return column
    retyped = column.cast(original.dtype, strict=False)  # an Enum may not have the value that was filled in
    return column if retyped.null_count() else retyped


def requests_of(model: Any) -> Any:
    """The object with which a model asks scikit-learn's metadata routing for the rows' weights."""
    from sklearn.utils.metadata_routing import MetadataRequest

    if "_metadata_request" in vars(model):  # the name that sklearn.clone copies
        return copy.deepcopy(vars(model)["_metadata_request"])
    requests = MetadataRequest(owner=type(model).__name__)
    for method in ("fit", "score"):
        if hasattr(model, method) and "sample_weight" in inspect.signature(getattr(model, method)).parameters:
            getattr(requests, method).add_request(param="sample_weight", alias=None)
    return requests


def request_weights(model: Any, method: str, alias: bool | str | None) -> None:
    requests = vars(model)["_metadata_request"] = requests_of(model)
    if alias == UNCHANGED:
        return
    if "sample_weight" in getattr(requests, method).requests:
        getattr(requests, method).add_request(param="sample_weight", alias=alias)
    elif alias:
        raise TypeError(f"{type(model).__name__}.{method} takes no sample_weight.")
