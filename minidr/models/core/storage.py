"""Model files: one .npz holding a JSON header and plain arrays, and never a pickle.

docs/files.md gives the format. A fitted model is its options and its attributes that end in an
underscore, so renaming or reshaping one of those needs a new VERSION, and a migration in `load`.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...maths.ca import ColumnMap
from ...maths.cleaning.imputation import GapModel
from ...maths.factors.cfa import Cells, Model
from ...maths.large.streaming import Digest
from ...maths.maps.kernel_pca import KernelAxes, WayBack
from ...maths.neural.autoencoder import Design
from ...maths.notation import Matrix
from ...maths.numerics.scaling import Scaling
from ...tables.files import FilePath, replacing
from ..analysis.description import Description
from ..analysis.dimensions import Advice
from ..linear.answers import Tally
from ..neural.units import Units
from .estimator import Estimator
from .options import ESTIMATORS, check_options
from .summary import PrintedTable

VERSION = 1
MAX_BYTES = 8_000_000_000
RECORDS: dict[str, Any] = {
    record.__name__: record
    for record in (Advice, Cells, ColumnMap, Description, Design, Digest, GapModel)
    + (KernelAxes, Model, Scaling, Tally, Units, WayBack)
}


def save(model: Estimator, path: FilePath) -> None:
    """Write a fitted model to exactly this path, replacing it only once the whole file is written."""
    if ESTIMATORS.get(type(model).__name__) is not type(model):
        raise TypeError(
            f"save takes one of minidr's estimators and then a path, but got a {type(model).__name__}."
        )
    model._require_fit()
    arrays: dict[str, Any] = {}
    header = {
        "format": "minidr",
        "version": VERSION,
        "estimator": type(model).__name__,
        "options": _encode(model.get_params(), arrays),
        "results": _encode(model._results(), arrays),
        "output": getattr(model, "_sklearn_output_config", {}).get("transform"),
    }
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with replacing(path) as scratch, open(scratch, "wb") as file:
        np.savez(file, **arrays)


def load(path: FilePath) -> Any:
    """Read a model that `save` wrote. No code in the file is run."""
    with open(path, "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                    problem = f"unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB"
                elif (
                    "header" not in arrays
                    or (header := json.loads(arrays["header"].tobytes()))["format"] != "minidr"
                ):
                    problem = "is an archive, but not a minidr model file"
                elif header["version"] > VERSION or header["estimator"] not in ESTIMATORS:
                    problem = (
                        f"was saved by a newer minidr (format {header['version']}). Upgrade minidr to open it"
                    )
                else:
                    return _rebuild(header, arrays)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            LookupError,
            ValueError,
            TypeError,
            RuntimeError,
        ):
            problem = "is not a minidr model file, or is truncated or damaged. Save or copy it again"
    raise ValueError(f"{path} {problem}.")


def _rebuild(header: dict[str, Any], arrays: Mapping[str, Matrix]) -> Any:
    model = ESTIMATORS[header["estimator"]](**_decode(header["options"], arrays))
    check_options(model)
    vars(model).update(
        {name: v for name, v in _decode(header["results"], arrays).items() if name.endswith("_")}
    )
    model._require_fit()
    return model.set_output(transform=header["output"])


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    """A value as JSON. All but scalars and lists become {kind: content}, and numeric arrays go into `arrays`."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray) and value.dtype != object:
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, Mapping):
        return {
            "table" if isinstance(value, PrintedTable) else "dict": {
                k: _encode(v, arrays) for k, v in value.items()
            }
        }
    if type(value) in RECORDS.values():
        return {type(value).__name__: {k: _encode(v, arrays) for k, v in value._asdict().items()}}
    items = [_encode(item, arrays) for item in value]
    return (
        {"objects": items}
        if isinstance(value, np.ndarray)
        else {"tuple": items}
        if isinstance(value, tuple)
        else items
    )


def _decode(value: Any, arrays: Mapping[str, Matrix]) -> Any:
    if isinstance(value, list):
        return [_decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    [(kind, content)] = value.items()
    if kind == "array":
        return arrays[content]
    if kind in ("objects", "tuple"):
        items = _decode(list(content), arrays)
        return tuple(items) if kind == "tuple" else np.array(items, object)
    parts = {name: _decode(part, arrays) for name, part in dict(content).items()}
    return parts if kind == "dict" else PrintedTable(parts) if kind == "table" else RECORDS[kind](**parts)
