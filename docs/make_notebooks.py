"""Write a notebook beside each lesson and case study. One that exists is kept, since it may hold your work."""

import re
from pathlib import Path

import jupytext

DEMOS = Path(__file__).parents[1] / "demos"
LESSONS = sorted(DEMOS.glob("course/[0-9]*.py"))
CASE_STUDIES = sorted(DEMOS.glob("[a-z]*.py"))


def as_notebook(script, suffix):
    """The script's cells, with its links to lessons changed to end in `suffix`."""
    text = re.sub(r"(\]\((?:course/)?\d\d_\w+)\.py", rf"\1{suffix}", script.read_text("utf-8"))
    if suffix == ".ipynb":  # JupyterLab would leave no space between an answer and the next question
        text = text.replace("<details>", '<details style="margin: -0.6em 0 2em">')
    notebook = jupytext.reads(text, "py:percent")
    notebook.metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for cell in notebook.cells:
        if "hide" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return notebook


if __name__ == "__main__":
    for script in LESSONS + CASE_STUDIES:
        path = script.with_suffix(".ipynb")
        if path.exists():
            print(f"Kept {path.relative_to(DEMOS.parent)}. Delete it to get a fresh copy.")
        else:
            jupytext.write(as_notebook(script, ".ipynb"), path)
