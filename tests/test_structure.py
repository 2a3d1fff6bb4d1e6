"""The layout that makes the source readable."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import minidr
from minidr.models.core.options import ESTIMATORS

ROOT = Path(minidr.__file__).parent
MAY_IMPORT = {
    "maths": {"numpy"},
    "tables": {"numpy", "maths"},
    "datasets": {"numpy", "tables", "models"},
    "models": {"numpy", "maths", "tables"},
    "plot": {"numpy", "matplotlib", "maths", "tables", "models"},
    "cli": {"numpy", "matplotlib", "maths", "tables", "models", "plot", "minidr"},
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level != 1:
            yield (node.module or "minidr").split(".")[0]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    for path in (ROOT / layer).glob("*.py"):
        on_request = {"sklearn", "pandas", "polars"} if path.name == "scikit_learn.py" else set()
        assert set(imported_by(path)) - sys.stdlib_module_names <= MAY_IMPORT[layer] | on_request, path


def test_fitting_imports_no_library_but_numpy():
    code = "import sys, minidr.cli; minidr.PCA().fit_transform([[1, 2], [3, 5]]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"matplotlib", "sklearn", "scipy", "pandas", "polars", "pyarrow"} & set(loaded)


def test_every_public_name_has_a_docstring_and_every_estimator_an_example():
    public = [
        getattr(module, name) for module in (minidr, minidr.plot, minidr.datasets) for name in module.__all__
    ]
    for cls in ESTIMATORS.values():
        assert ">>>" in cls.__doc__ and cls in public
        public += [method for name, method in inspect.getmembers(cls, inspect.isfunction) if name[0] != "_"]
    assert [thing for thing in public if not inspect.getdoc(thing)] == []
