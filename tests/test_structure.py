"""The layout that makes the source readable."""

import ast
import inspect
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import minidr
from minidr.base.options import ESTIMATORS

ROOT = Path(minidr.__file__).parent
FOLDERS = sorted({path.parent for path in ROOT.rglob("*.py")})
# Each part of the package may import those before it.
LAYERS = ["maths", "tables", "base", "pca", "mca", "networks", "autoencoder", "relatives", "analysis"]
LAYERS += ["datasets", "plot", "report", "minidr", "cli"]
MAY_IMPORT = {layer: {"numpy", *LAYERS[:place]} for place, layer in enumerate(LAYERS)}
MAY_IMPORT |= {layer: MAY_IMPORT[layer] | {"matplotlib"} for layer in ("plot", "report", "cli")}
MAY_IMPORT["exercises"] = {"numpy", "maths"}
MAY_IMPORT["exercises"] |= {"tables"}
THREE_METHODS = ["pca", "mca", "autoencoder"]


def imported_by(path):
    """The full dotted name of each thing that a file imports, as a list, even from inside a function."""
    package = ".".join(path.parent.relative_to(ROOT.parent).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def layer_of(name):
    """A library, or a folder at the top of minidr, or else "minidr" for its public names."""
    is_folder = name[0] == "minidr" and len(name) > 1 and name[1] in MAY_IMPORT
    return name[1] if is_folder else name[0]


def unit_of(name):
    """The innermost folder. A file that stands beside folders, such as maths/pca.py, counts on its own."""
    path = ROOT
    for part in name[1:]:
        path = path / part
        if not any(folder.parent == path for folder in FOLDERS):
            break
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "layer", [folder.name for folder in FOLDERS if folder.parent == ROOT] + THREE_METHODS
)
def test_imports_run_one_way(layer):
    for path in [*ROOT.glob(f"{layer}/**/*.py"), *ROOT.glob(f"{layer}.py")]:
        on_request = {"sklearn", "pandas", "polars"} if path.name == "scikit_learn.py" else set()
        imported = set(map(layer_of, imported_by(path))) - sys.stdlib_module_names
        assert imported <= {layer} | MAY_IMPORT[layer] | on_request, path


def test_no_folders_import_each_other_even_by_way_of_a_third():
    needs = defaultdict(set)
    for path in ROOT.rglob("*.py"):
        unit = unit_of(path.with_suffix("").relative_to(ROOT.parent).parts)
        needs[unit] |= {unit_of(name) for name in imported_by(path) if name[0] == "minidr"} - {unit}
    order = list(TopologicalSorter(needs).static_order())  # raises CycleError, which names the folders
    assert order.index("maths/pca") < order.index("pca") < order.index("report")


@cache
def files_needed():
    """For each file, those that it imports."""
    modules = {
        ".".join(path.with_suffix("").relative_to(ROOT.parent).parts): path for path in ROOT.rglob("*.py")
    }
    return {
        module: {".".join(name[:end]) for name in imported_by(path) for end in (-1, None)} & modules.keys()
        for module, path in modules.items()
    }


def test_no_files_import_each_other_even_for_types():
    order = list(TopologicalSorter(files_needed()).static_order())  # raises CycleError, which names the files
    assert order.index("minidr.base.estimator") < order.index("minidr.pca")


@pytest.mark.parametrize("method", THREE_METHODS)
def test_the_three_methods_need_no_relative_no_guess_and_no_csv_reader(method):
    needs, reached = files_needed(), [f"minidr.{method}"]
    for module in reached:
        reached += needs[module].difference(reached)
    assert "minidr.maths.notation" in reached
    assert not [module for module in reached if {"relatives", "guess", "csv"} & set(module.split("."))]


@pytest.mark.parametrize("cls", ESTIMATORS.values())
def test_an_estimator_has_its_own_fit_and_transform_and_at_most_one_more_base_class(cls):
    assert {"fit", "transform"} <= set(vars(cls)) and len(cls.__mro__) - 1 <= 3
    assert not hasattr(cls, "inverse_transform") or "inverse_transform" in vars(cls)


def test_no_method_is_a_stub():
    assert not [
        path for path in ROOT.rglob("*.py") if "raise NotImplementedError\n" in path.read_text("utf-8")
    ]


def test_no_file_imports_a_private_name():
    for path in ROOT.rglob("*.py"):
        assert not [name for name in imported_by(path) if re.fullmatch("_[^_].*", name[-1])], path


def test_every_folder_says_what_lives_there():
    for folder in FOLDERS:
        assert ast.get_docstring(ast.parse((folder / "__init__.py").read_text("utf-8"))), folder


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
