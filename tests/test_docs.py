"""The code in the README and the docs runs, and what they point to exists."""

import ast
import inspect
import re
import runpy
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest
from matplotlib import pyplot as plt

from minidr.cli import main
from minidr.maths import pca

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COURSE = sorted([*ROOT.glob("docs/course/*.md"), *ROOT.glob("demos/course/[0-9]*.py")])
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pages
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {**vars(pca), "__name__": "__main__"}  # the README quotes from that file
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.S):
        if language == "python" and all(map(find_spec, re.findall(r"(?m)^(?:from|import) (\w+)", code))):
            exec(code, names)  # a block that needs an extra waits until that is installed
        for command in re.findall(r"(?m)^minidr (.*)", code):
            assert main(shlex.split(command)) == 0
    plt.close("all")


@pytest.mark.parametrize("page", PAGES + COURSE, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    paths = [page.parent / link for link in re.findall(r"\]\(([^#):]+)[^):]*\)", text)]
    paths += [ROOT / path for path in re.findall(r"(?<![\w/])(?:tests|demos|minidr)/[\w/]+\.(?:py|R)", text)]
    assert [path for path in paths if not path.exists()] == []


def test_the_reading_guide_names_every_file_of_mathematics_and_no_other():
    named = set(re.findall(r"`(\w+\.py)`", (ROOT / "docs/reading-guide.md").read_text("utf-8")))
    files = {path.name for path in ROOT.glob("minidr/maths/**/*.py")} - {"__init__.py"}
    assert named == files


def test_every_file_of_mathematics_cites_a_source():
    for path in ROOT.glob("minidr/maths/**/*.py"):
        if path.name not in ("__init__.py", "notation.py"):
            assert re.search(r"\((19|20)\d\d\)", ast.get_docstring(ast.parse(path.read_text("utf-8")))), path


def test_the_readme_shows_pca_as_it_is_in_the_source():
    readme = (ROOT / "README.md").read_text("utf-8")
    [shown] = [code for code in re.findall(r"```python\n(.*?)```", readme, re.S) if "def by_eigh" in code]
    assert shown == f"{inspect.getsource(pca.by_eigh)}\n\n{inspect.getsource(pca.scores)}"


def test_the_api_page_is_current():
    assert runpy.run_path(str(ROOT / "docs/make_api.py"))["page"]() == (ROOT / "docs/api.md").read_text(
        "utf-8"
    ), "run make docs"
