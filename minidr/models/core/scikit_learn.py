"""Everything that scikit-learn asks of an estimator, without depending on it.

scikit-learn, pandas and polars are imported here only when the caller is already using them.
"""

import sys
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, ClassVar, Self

import numpy as np

from ...maths.notation import Matrix, Vector
from ...tables.cells import library_of
from .options import options_of


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class ScikitLearnProtocol:
    __dataclass_fields__: ClassVar[dict[str, Any]]
    n_features_in_: int
    feature_names_in_: Vector
    _input_tags: ClassVar[dict[str, bool]] = {}
    _needs_labels = False

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, by name."""
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def set_params(self, **options: Any) -> Self:
        """Change options. They are checked, and take effect, at the next `fit`."""
        for name, value in options.items():
            if name not in self.get_params():
                raise ValueError(
                    f"{type(self).__name__} has no option {name!r}. It has {', '.join(self.get_params())}."
                )
            setattr(self, name, value)
        return self

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` return a "pandas" or "polars" data frame, or an array ("default")."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f"transform must be 'default', 'pandas' or 'polars', not {transform!r}.")
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # the name that sklearn.clone copies
        return self

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self._require_fit()
        if input_features is not None:
            if len(input_features) != self.n_features_in_:
                raise ValueError(f"input_features should have length equal to {self.n_features_in_}.")
            if list(getattr(self, "feature_names_in_", input_features)) != list(input_features):
                raise ValueError("input_features is not equal to feature_names_in_.")
        return np.array(self._output_names(input_features), object)

    def _output_names(self, input_names: Sequence[str] | None = None) -> list[str]:
        raise NotImplementedError

    def _output(self, Y: Matrix, X: Any) -> Any:
        """Y in the container that set_output, or scikit-learn's global setting, asks for."""
        sklearn = sys.modules.get("sklearn")
        everywhere = sklearn.get_config()["transform_output"] if sklearn else "default"
        container = getattr(self, "_sklearn_output_config", {}).get("transform", everywhere)
        if container == "default":
            return Y
        names = self._output_names()
        if container == "pandas":
            import pandas

            index = X.index if library_of(X) == "pandas" else None
            return pandas.DataFrame(Y, columns=names, index=index, copy=False).infer_objects()
        import polars

        return polars.DataFrame({name: y.tolist() if Y.dtype == object else y for name, y in zip(names, Y.T)})

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = {"allow_nan": getattr(self, "missing", None) != "error", **self._input_tags}
        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=self._needs_labels),
            transformer_tags=TransformerTags(),
            input_tags=InputTags(**inputs),
        )

    def __repr__(self) -> str:
        values = [(option, repr(getattr(self, option.name))) for option in options_of(self)]
        changed = [f"{option.name}={text}" for option, text in values if text != repr(option.default)]
        return f"{type(self).__name__}({', '.join(changed)})"
