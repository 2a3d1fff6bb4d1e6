"""Model files: one .npz holding a JSON header and plain arrays, and never a pickle.

docs/files.md gives the format. A file holds an estimator's declared options and results (options.py).
It names no class but the estimator: a record is stored as a plain tuple, and its declared type restores it.
So to rename or reshape a result, or to reorder a record's fields, needs a new VERSION and a migration.
"""

import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import MISSING
from typing import Any, get_type_hints

import numpy as np

from ..maths.notation import Matrix
from ..tables.files import FilePath, replacing
from . import migrations
from .estimator import Estimator
from .options import ESTIMATORS, alternatives, results_of
from .scikit_learn import chosen_container, require_fit
from .summary import PrintedTable

VERSION = 4
MAX_BYTES = 8_000_000_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, RuntimeError)


def save(model: Estimator, path: FilePath) -> None:
    """Write a fitted model to exactly this path, replacing it only once the whole file is written."""
    if ESTIMATORS.get(type(model).__name__) is not type(model):
        raise TypeError(
            f"save takes one of minidr's estimators and then a path, but got a {type(model).__name__}."
        )
    require_fit(model)
    state: Any = model.__getstate__()
    results = {_key(own.name): state.get(own.name, own.default) for own in results_of(model)}
    results["options_"] = model.options_.get_params()
    arrays: dict[str, Any] = {}
    header = {
        "format": "minidr",
        "version": VERSION,
        "estimator": type(model).__name__,
        "options": _encode(model.get_params(), arrays),
        "results": _encode(results, arrays),
        "output": chosen_container(model),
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
        except DAMAGE:
            problem = "is not a minidr model file, or is truncated or damaged. Save or copy it again"
    raise ValueError(f"{path} {problem}.")


def _rebuild(header: dict[str, Any], arrays: Mapping[str, Matrix]) -> Any:
    cls = ESTIMATORS[header["estimator"]]
    options, results = _decode(header["options"], arrays), _decode(header["results"], arrays)
    if header["version"] == 1:
        results = migrations.from_version_1(header["estimator"], options, results)
    if header["version"] <= 2:
        results = migrations.from_version_2(header["estimator"], results)
    if header["version"] <= 3:
        results = migrations.from_version_3(header["estimator"], options, results)
    fitted_with = results.pop("options_")
    model = cls(**fitted_with | options)
    model.options_ = cls(**fitted_with)
    for declared in results_of(cls):
        if (key := _key(declared.name)) in results:
            setattr(model, declared.name, _restored(results[key], declared.type))
        elif declared.default is MISSING and key != "options_":
            raise LookupError(key)
    return model.set_output(transform=header["output"])


def _key(name: str) -> str:
    """A result's name in the file, which is the same whether the result is public or not."""
    return f"{name.strip('_')}_"


def _restored(value: Any, declared: Any) -> Any:
    """A plain tuple as the record, and a plain dict as the table, that its declaration calls for."""
    for kind in alternatives(declared):
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return kind(*map(_restored, value, get_type_hints(kind).values()))
        if isinstance(value, dict) and kind is PrintedTable:
            return PrintedTable(value)
    return value


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    """A value as JSON. All but scalars and lists become {kind: content}, and numeric arrays go into `arrays`."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):  # JSON has no NaN
        return {"float": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray) and value.dtype != object:
        name = f"array{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if isinstance(value, Mapping):
        return {"dict": {name: _encode(part, arrays) for name, part in value.items()}}
    items = [_encode(item, arrays) for item in value]
    if isinstance(value, np.ndarray):
        return {"objects": items}
    return {"tuple": items} if isinstance(value, tuple) else items


def _decode(value: Any, arrays: Mapping[str, Matrix]) -> Any:
    if isinstance(value, list):
        return [_decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    [(kind, content)] = value.items()
    if kind == "float":
        return float(content)
    if kind == "array":
        return arrays[content]
    if kind in ("objects", "tuple"):
        items = _decode(list(content), arrays)
        return tuple(items) if kind == "tuple" else np.array(items, object)
    parts = {name: _decode(part, arrays) for name, part in dict(content).items()}
    # Version 1 had two more kinds: "table", and a record's name with its fields in order.
    return parts if kind in ("dict", "table") else tuple(parts.values())
