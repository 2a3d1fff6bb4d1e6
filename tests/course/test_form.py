"""Each lesson agrees with the source that it points to, with the solutions, and with its page."""

import ast
import re

import pytest
from PIL import Image

from . import LESSONS, ROOT

lessons = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)


def definitions(path):
    nodes = ast.parse(path.read_text("utf-8")).body
    return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}


@lessons
def test_a_link_that_names_a_function_leads_to_the_file_that_defines_it(lesson):
    links = re.findall(r"\[`(\w+)`\]\((\.\./\.\./minidr/maths/[\w/]+\.py)\)", lesson.read_text("utf-8"))
    assert links
    assert [name for name, path in links if name not in definitions(lesson.parent / path)] == []


def test_every_solution_has_a_stub_with_its_signature_and_a_check():
    stubs, solutions = {}, {}
    for lesson in LESSONS:
        for name in re.findall(r"(?m)^check\((\w+)\)", lesson.read_text("utf-8")):
            stub = definitions(lesson)[name]
            assert ast.unparse(stub.body[-1]) == "raise NotImplementedError"
            stubs[name] = ast.unparse(stub.args)
    for path in ROOT.glob("demos/course/solutions/*.py"):
        solutions |= {name: ast.unparse(node.args) for name, node in definitions(path).items()}
    assert len(stubs) == 14
    assert stubs == solutions


@lessons
def test_the_page_has_the_lessons_present_prose_and_code(lesson):
    page = (ROOT / "docs/course" / f"{lesson.stem}.md").read_text("utf-8")
    script = re.sub(r"(\]\(\d\d_\w+)\.py", r"\1.md", lesson.read_text("utf-8"))
    for cell in re.split(r"(?m)^# %%", script):
        marker, _, body = cell.partition("\n")
        if "[markdown]" in marker:
            body = re.sub(r"(?m)^# ?", "", body)
        assert "hide" in marker or body.strip() in page, "run make docs"


def test_the_four_animations_move():
    paths = list(ROOT.glob("docs/course/images/*.gif"))
    assert len(paths) == 4
    for path in paths:
        with Image.open(path) as film:
            assert film.n_frames > 20


def test_the_pictures_are_small():
    sizes = [path.stat().st_size for path in ROOT.glob("docs/course/images/*")]
    assert max(sizes) < 1e6
    assert sum(sizes) < 4e6
