"""The code in the README and the docs runs, and what they point to exists."""

import re
import runpy
import shlex
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from matplotlib import pyplot as plt

from minidr.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COURSE = sorted([*ROOT.glob("docs/course/*.md"), *ROOT.glob("demos/course/[0-9]*.py")])
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pages
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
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


def test_the_reading_guide_covers_the_mathematics_and_its_exercises_exist():
    text = (ROOT / "docs/reading-guide.md").read_text("utf-8")
    assert [path.name for path in ROOT.glob("minidr/maths/*.py") if f"`{path.name}`" not in text] == []
    for name, module in re.findall(r"Exercise: `([\w.]+)` in `(\w+)\.py`", text):
        assert callable(reduce(getattr, name.split("."), import_module(f"minidr.maths.{module}")))


def test_the_api_page_is_current():
    assert runpy.run_path(str(ROOT / "docs/make_api.py"))["page"]() == (ROOT / "docs/api.md").read_text(
        "utf-8"
    ), "run make docs"
