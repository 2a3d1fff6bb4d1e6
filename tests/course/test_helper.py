"""minidr.lesson makes one file work as a script and a cell at a time."""

import os
import subprocess
import sys

import pytest
from PIL import Image

from minidr.lesson import say, table

from . import ROOT

SCRIPT = """\
# %% [markdown]
# # The title, with λ

# %%
from minidr.lesson import animate, begin, panels, show

begin()
print("after begin")

# %% [markdown]
# Prose with [a link](elsewhere.py).

# %%
print(6 * 7)

# %% tags=["hide"]
show(panels(size=(2, 2)), "still")
ax = panels(size=(2, 2))
animate(ax, "film", ax.set_title, ["a", "b", "c"])
"""


def python(folder, *arguments, script=SCRIPT, **settings):
    """Run in `folder`, with the script elsewhere, and an output that cannot encode Greek."""
    (folder / "source").mkdir()
    (folder / "source/tiny.py").write_text(script, "utf-8")
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8", **settings)


def test_a_script_prints_prose_code_and_output_once_each_and_in_order(tmp_path):
    printed = python(tmp_path, "source/tiny.py", "--out", "a/b", check=True).stdout
    lines = [line.strip() for line in printed.splitlines() if line]
    assert lines[:5] == ["# The title, with λ", "after begin", "Prose with a link.", "| print(6 * 7)", "42"]
    assert "panels" not in printed
    assert sorted(path.name for path in (tmp_path / "a/b").iterdir()) == ["tiny_film.gif", "tiny_still.png"]
    with Image.open(tmp_path / "a/b/tiny_film.gif") as film:
        assert film.n_frames == 3


@pytest.mark.slow
def test_an_error_names_its_line_and_fails_the_script(tmp_path):
    run = python(tmp_path, "source/tiny.py", script=SCRIPT.replace("6 * 7", "6 / 0"))
    assert run.returncode == 1
    assert 'tiny.py", line 14' in run.stderr


@pytest.mark.slow
def test_cells_sent_to_a_console_run_once_and_ignore_its_flags(tmp_path):
    code = "exec(open('source/tiny.py', encoding='utf-8').read())"
    printed = python(tmp_path, "-c", code, "--port", "1", check=True).stdout
    assert printed.splitlines()[:2] == ["after begin", "42"]
    assert (tmp_path / "figures/lesson_still.png").exists()


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("One\n    sentence.", "One sentence."),
        ("<details><summary>Answer</summary>\n\nNo.\n\n</details>", "Answer: No."),
        ("- one\n- two", "- one\n- two"),
        ("See it.\n\n![A film.](film.gif)", "See it."),
        (r"So $Cv = \lambda_1 v$, and $x^{-10}$.", "So Cv = λ₁ v, and x⁻¹⁰."),
        (r"$$C = \frac{Z^\top Z}{n - 1}$$", "C = ZᵀZ / (n − 1)"),
        (r"$$\frac{P_{ij} - r_i c_j}{\sqrt{r_i c_j}}$$", "(Pᵢⱼ − rᵢ cⱼ) / (√(rᵢ cⱼ))"),
        (r"$$w \leftarrow \frac{\hat m}{\sqrt{\hat v} + 10^{-8}}$$", "w ← m̂ / (√v̂ + 10⁻⁸)"),
    ],
)
def test_markdown_reads_well_in_a_terminal(prose, expected, capsys):
    say(prose)
    assert capsys.readouterr().out.strip() == expected


def test_a_table_lines_up_and_has_no_negative_zero(capsys):
    table([[1, -1e-9], [20, 3.14159]], ["a", "bb"], ["n", "x"])
    assert capsys.readouterr().out.splitlines()[:3] == ["     n     x", "a    1  0.00", "bb  20  3.14"]
