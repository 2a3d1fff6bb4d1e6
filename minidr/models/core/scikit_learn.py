"""What scikit-learn expects to get back from an estimator, without depending on it.

scikit-learn, pandas and polars are imported here only when the caller is already using them.
"""

import inspect
import sys
import warnings
from typing import Any

from ...maths.notation import Matrix, Vector
from ...tables.cells import is_categorical, is_missing, library_of
from ...tables.unchanged import exact_array


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


def not_fitted(name: str) -> Exception:
    error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
    return error(f"This {name} is not fitted yet. Call fit first.")


def warn_of_column_vector() -> None:
    """scikit-learn asks this of a classifier, in these words."""
    if exceptions := sys.modules.get("sklearn.exceptions"):
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, exceptions.DataConversionWarning, stacklevel=2)


def default_container() -> str:
    """scikit-learn's global setting for what `transform` returns."""
    sklearn = sys.modules.get("sklearn")
    return sklearn.get_config()["transform_output"] if sklearn else "default"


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
    import pandas

    is_own = library_of(original) == "pandas"
    if changed is None and is_own:
        return pandas.Series(original).reset_index(drop=True)
    values = exact_array(original) if changed is None else changed
    column = pandas.Series(values).infer_objects()
    if not is_own:
        return column
    if is_categorical(original):
        categories = original.dtype.categories.union(column.unique(), sort=False)
        return column.astype(pandas.CategoricalDtype(categories, original.dtype.ordered))
    if values.dtype.kind == "f" and original.dtype.kind != "f":  # a mean need not be whole
        return column
    return column.astype(original.dtype)


def _for_polars(original: Any, changed: Vector | None) -> Any:
    import polars

    is_own = library_of(original) == "polars"
    if changed is None and library_of(original) in ("polars", "pyarrow"):
        return polars.Series(original)
    values = exact_array(original) if changed is None else changed
    if values.dtype == object:
        column = polars.Series([None if is_missing(cell) else cell for cell in values], strict=False)
    else:
        column = polars.Series(values)
    if not is_own or values.dtype.kind == "f":
        return column
    retyped = column.cast(original.dtype, strict=False)  # an Enum may lack the value that was filled in
    return column if retyped.null_count() else retyped


def request(model: Any, sample_weight: bool | str | None) -> Any:
    from sklearn.utils.metadata_routing import MetadataRequest

    wanted = MetadataRequest(owner=type(model).__name__)
    if "sample_weight" in inspect.signature(model.fit).parameters:
        wanted.fit.add_request(param="sample_weight", alias=sample_weight)
    elif sample_weight:
        raise TypeError(f"{type(model).__name__}.fit takes no sample_weight.")
    return wanted
