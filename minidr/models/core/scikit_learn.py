"""What scikit-learn expects to get back from an estimator, without depending on it.

scikit-learn, pandas and polars are imported here only when the caller is already using them.
"""

import sys
from typing import Any

from ...maths.notation import Matrix
from ...tables.cells import library_of


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


def not_fitted(name: str) -> Exception:
    error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
    return error(f"This {name} is not fitted yet. Call fit first.")


def default_container() -> str:
    """scikit-learn's global setting for what `transform` returns."""
    sklearn = sys.modules.get("sklearn")
    return sklearn.get_config()["transform_output"] if sklearn else "default"


def as_frame(library: str, Y: Matrix, names: list[str], X: Any) -> Any:
    """Y as a "pandas" or "polars" data frame, with the index of X if it has one."""
    if library == "pandas":
        import pandas

        index = X.index if library_of(X) == "pandas" else None
        return pandas.DataFrame(Y, columns=names, index=index, copy=False).infer_objects()
    import polars

    return polars.DataFrame({name: y.tolist() if Y.dtype == object else y for name, y in zip(names, Y.T)})


def tags(inputs: dict[str, bool], is_classifier: bool) -> Any:
    from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags, TransformerTags

    return Tags(
        estimator_type="classifier" if is_classifier else None,
        classifier_tags=ClassifierTags() if is_classifier else None,
        target_tags=TargetTags(required=is_classifier),
        transformer_tags=TransformerTags(),
        input_tags=InputTags(**inputs),
    )
