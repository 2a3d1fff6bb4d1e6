"""Some of the lessons, in a real Jupyter kernel."""

import re
import subprocess
import sys

import pytest

from . import BY_NUMBER, ROOT

pytest.importorskip("jupytext")
pytest.importorskip("nbconvert")


@pytest.mark.slow
@pytest.mark.parametrize("number", [3, 4, 6])
def test_a_notebook_runs_and_shows_each_picture_once(number, tmp_path):
    lesson = BY_NUMBER[number]
    subprocess.run([sys.executable, ROOT / "docs/make_course.py", "--out", tmp_path, str(number)], check=True)
    page = (tmp_path / f"{lesson.stem}.md").read_text("utf-8")

    drawn = re.findall(r'(?m)^(?:show|animate)\(\s*\w+,\s+"(\w+)"', lesson.read_text("utf-8"))
    shown = [tmp_path / path for path in re.findall(r"!\[.*\]\((images/.*)\)", page)]
    assert [path.stem for path in shown] == [f"{number:02}_{name}" for name in drawn]
    assert sorted(shown) == sorted((tmp_path / "images").iterdir())
    assert all(path.read_bytes().startswith((b"\x89PNG", b"GIF8")) for path in shown)
    assert "not written yet" in page
    assert not re.search(r"(?m)^\s*(False|0)$", page)  # what `check` returns is not shown
    assert str(ROOT) not in page
