"""Run each lesson as a notebook, and write it with its output and figures as a page in docs/course/.

python docs/make_course.py [--out DIR] [NUMBER ...]
"""

import argparse
import base64
import io
from pathlib import Path

from jinja2 import DictLoader
from make_notebooks import LESSONS, as_notebook
from nbconvert import MarkdownExporter
from nbconvert.preprocessors import ExecutePreprocessor
from PIL import Image  # installed with matplotlib
from traitlets.config import Config

# nbconvert's own Markdown page, but with GIFs and fenced output. A progress line that was erased is left out.
TEMPLATE = """
{% extends "markdown/index.md.j2" %}
{% block input %}
```python
{{ cell.source }}
```
{% endblock input %}
{% block stream %}
{% if output.text.strip() %}
```text
{{ output.text.rstrip() }}
```
{% endif %}
{% endblock stream %}
{% block display_data %}
{% if "name" in output.metadata %}
![{{ output.metadata.alt }}]({{ output.metadata.path }})
{% else %}
{{ super() }}
{% endif %}
{% endblock display_data %}
"""
CONFIG = Config(
    TagRemovePreprocessor={"remove_input_tags": {"hide"}},
    CoalesceStreamsPreprocessor={"enabled": True},
    ExtractOutputPreprocessor={"enabled": False},  # it would leave a GIF as base64 text
)


def render(lesson, folder):
    notebook = as_notebook(lesson, ".md")
    ExecutePreprocessor(timeout=300).preprocess(notebook, {"metadata": {"path": lesson.parent}})
    for stale in folder.glob(f"images/{lesson.name[:2]}_*"):
        stale.unlink()
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "name" in output.get("metadata", {}):  # a picture from minidr.lesson
                output.metadata["path"] = f"images/{lesson.name[:2]}_{output.metadata.name}"
                save_picture(output.data, folder / output.metadata.path)

    exporter = MarkdownExporter(CONFIG, extra_loaders=[DictLoader({"page": TEMPLATE})], template_file="page")
    text, _ = exporter.from_notebook_node(notebook)
    page = f"{signposts(lesson)}\n\n{text.strip()}\n"
    (folder / f"{lesson.stem}.md").write_text(page, "utf-8", newline="\n")


def signposts(lesson):
    """The links at the top of a page."""
    place = LESSONS.index(lesson)
    links = ["[The course](README.md)", "[Glossary](glossary.md)"]
    if place > 0:
        links.append(f"[Previous lesson]({LESSONS[place - 1].stem}.md)")
    if lesson != LESSONS[-1]:
        links.append(f"[Next lesson]({LESSONS[place + 1].stem}.md)")
    links.append(f"[The script that made this page](../../demos/course/{lesson.name})")
    return " · ".join(links)


def save_picture(data, path):
    """Git keeps every version of a picture, and a PNG with a palette takes a third of the room."""
    picture = base64.b64decode(data[f"image/{path.suffix[1:]}"])
    if path.suffix == ".gif":
        path.write_bytes(picture)
    else:
        image = Image.open(io.BytesIO(picture)).convert("RGB")
        image.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("numbers", nargs="*", type=int, help="which lessons (default: all)")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "course")
    args = parser.parse_args()
    (args.out / "images").mkdir(parents=True, exist_ok=True)
    for lesson in LESSONS:
        if int(lesson.name[:2]) in args.numbers or not args.numbers:
            print(lesson.name)
            render(lesson, args.out)
