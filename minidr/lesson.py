"""What the lessons and case studies share, so that one file is a script, a row of cells and a notebook.

Such a file is in percent format, and opens like this:

    # %% [markdown]
    # # The title
    #
    # Prose, in Markdown. Links are relative to this file. Mathematics is LaTeX, such as $Y = ZV$, or:
    #
    # $$(a + b)^2 = a^2 + 2ab + b^2$$

    # %% tags=["hide"]
    from minidr.lesson import begin, panels, say, show

    begin()

    # %%
    X = ...                                      # code that the reader should read

    # %% tags=["hide"]
    ax = panels()                                # code whose output alone matters
    ax.plot(X)
    show(ax, "name", "An optional title", alt="What it shows, for a reader who cannot see it.")
    say(f"Prose that quotes a result: {X.mean():.2f}.")

As a script, it prints its prose, its code and their output in order, and saves its figures. In a
notebook, they appear under their cells. The tag "hide" keeps a cell's code out of the terminal and off
the rendered page. A script shows only what is printed, so end no cell with a bare expression.

A terminal gets the mathematics in Unicode, so keep to the LaTeX that `plain_formula` knows, and keep each
formula on one line.
"""

import argparse
import inspect
import re
import sys
import tempfile
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from html.entities import entitydefs
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.animation import FuncAnimation, PillowWriter

from .maths.notation import Matrix

WIDTH = 100  # of prose in the terminal
LATEX_IN_UNICODE = {  # replaced in this order
    r"\\(?:left|right|frac|mathrm)\b": "",
    r"\\text\{(.*?)\}": r"\1",
    r"\}\{": "} / {",  # the two halves of a fraction
    r"\\hat (\w)": "\\1\N{COMBINING CIRCUMFLEX ACCENT}",
    r"\^\\top( (?=\w))?": "ᵀ",
    r" ?\\qquad ?": " " * 6,
    r"\\sqrt": "√",
    r"\\cdot": "·",
    r"\\leftarrow": "←",
    r"\\partial ": "∂",
    r"\\lVert |\\rVert": "‖",
    "-": "−",
}
SMALL_LETTERS = {
    "^": str.maketrans("0123456789−t", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵗ", "{}"),
    "_": str.maketrans("0123aijlp", "₀₁₂₃ₐᵢⱼₗₚ", "{}"),
}
options = argparse.Namespace(out=Path("figures"), show=False, name="lesson")


def begin() -> None:
    """In a script, read the flags, run the rest of the file with its prose printed between the cells, and exit.

    In a notebook or an editor's console, where the reader runs the cells, only shorten numbers and warnings.
    """
    np.set_printoptions(precision=3, suppress=True, linewidth=WIDTH)
    warnings.formatwarning = lambda message, category, *_, **__: f"{category.__name__}: {message}\n"
    caller = sys._getframe(1)
    script = Path(caller.f_code.co_filename)
    if in_notebook() or script.name != Path(sys.argv[0]).name:
        return

    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    parser = argparse.ArgumentParser(description="Print this lesson, and save its figures.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the figures go (default: figures)")
    parser.add_argument("--show", action="store_true", help="also open each figure, until you close it")
    parser.parse_args(namespace=options)
    options.name = script.stem
    if not options.show:
        plt.switch_backend("agg")

    cells = re.split(r"(?m)^(?=# %%)", script.read_text("utf-8"))
    last_code = [cell for cell in cells if not cell.startswith("# %% [markdown]")][-1]
    start = 0  # how many lines lie above the cell
    for cell in cells:
        marker, _, body = cell.partition("\n")
        if "[markdown]" in marker:
            say(re.sub(r"(?m)^# ?", "", body))
        elif start >= caller.f_lineno and '"hide"' not in marker:
            print(textwrap.indent(body.strip(), "  | ", lambda _: True), end="\n\n")
        done = max(start, caller.f_lineno)  # the lines down to begin() have run already
        code = "\n" * done + "\n".join(cell.split("\n")[done - start :])  # padded, for true line numbers
        exec(compile(code, script, "exec"), caller.f_globals)
        start += cell.count("\n")
        if cell is last_code:  # so that the closing prose has the last word
            print(f"The figures are in {options.out.resolve()}")
    sys.exit()


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def say(prose: str) -> None:
    """Show Markdown. Indentation that its lines share is ignored, so a triple-quoted string will do."""
    prose = inspect.cleandoc(prose).strip()
    if in_notebook():
        import_module("IPython.display").display_markdown(prose, raw=True)
        return
    prose = re.sub(r"\$\$(.+?)\$\$", r"    $\1$", prose)  # an equation on its own line is indented
    prose = re.sub(r"\$(.+?)\$", lambda match: plain_formula(match[1]), prose)
    prose = re.sub(r"!\[.*\)", "", prose)  # a picture
    prose = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", prose)  # a link's text
    prose = re.sub(r"</summary>\s*", ": ", prose)  # a terminal cannot fold an answer away
    prose = re.sub(r"</?(details|summary)>|\*\*|(?m:^> ?)", "", prose)
    print()
    for paragraph in re.split(r"\n\s*\n", prose.strip()):
        is_laid_out = re.match(r"\s|- |[|#]|```", paragraph)  # an equation, list, table or heading
        print(paragraph if is_laid_out else textwrap.fill(paragraph, WIDTH), end="\n\n")


def plain_formula(latex: str) -> str:
    """A formula in Unicode, for a terminal."""
    text = latex
    for pattern, replacement in LATEX_IN_UNICODE.items():
        text = re.sub(pattern, replacement, text)
    # Any other command is a symbol that HTML knows by the same name, such as lambda, or a function such as tanh.
    text = re.sub(r"\\([a-z]+)", lambda match: entitydefs.get(match[1], match[1]), text)
    text = re.sub(r"([_^])(\{.*?\}|.)", lambda match: match[2].translate(SMALL_LETTERS[match[1]]), text)
    text = re.sub(r"\{([^ {}]+)\}", r"\1", text)  # a group of one term needs no brackets
    return text.replace("{", "(").replace("}", ")")


def table(values: Any, rows: Iterable[Any] = (), columns: Iterable[Any] = (), form: str = ".2f") -> None:
    """Print a matrix, or a list of rows, with names. Floats take the format `form`; the rest is as it comes."""
    form = re.sub(r"^\.", "z.", form)  # z prints −0.00 as 0.00
    cells = [
        [format(x, form) if isinstance(x, float | np.floating) else str(x) for x in row] for row in values
    ]
    names = list(map(str, rows)) or [""] * len(cells)
    if header := list(map(str, columns)):
        cells, names = [header, *cells], ["", *names]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for name, row in zip(names, cells):
        print(name.ljust(max(map(len, names))), *map(str.rjust, row, widths), sep="  ")
    print()


def panels(rows: int = 1, columns: int = 1, size: tuple[float, float] = (6.4, 4.2), **settings: Any) -> Any:
    """The axes of a new figure of this many inches. `settings` go to `plt.subplots`."""
    with plt.rc_context({"axes.spines.top": False, "axes.spines.right": False}):
        return plt.subplots(rows, columns, figsize=size, layout="constrained", **settings)[1]


def show(axes: Any, name: str, title: str = "", alt: str = "") -> None:
    """Show the figure that holds these axes. A script saves it as SCRIPT_name.png."""
    figure = np.ravel(axes)[0].figure
    if title:
        figure.suptitle(title)
    publish(figure, f"{name}.png", alt, lambda path: figure.savefig(path, dpi=100, bbox_inches="tight"))


def animate(
    axes: Any, name: str, draw: Callable[[Any], object], frames: Sequence[Any], fps: int = 10, alt: str = ""
) -> None:
    """Show a GIF, SCRIPT_name.gif. For each of the frames, `draw(frame)` updates what is on the axes."""
    figure = np.ravel(axes)[0].figure
    draw(frames[0])
    figure.draw_without_rendering()
    figure.set_layout_engine(None)  # or the panels would shift from frame to frame

    def save(path: Path) -> None:
        with PillowWriter(fps).saving(figure, path, dpi=90) as writer:
            for frame in frames:
                draw(frame)
                writer.grab_frame()
        if options.show:  # the window plays it for as long as the figure keeps hold of it
            figure.film = FuncAnimation(figure, draw, frames, interval=1000 / fps)  # type: ignore[arg-type]

    publish(figure, f"{name}.gif", alt, save)


def publish(figure: Any, file_name: str, alt: str, save: Callable[[Path], object]) -> None:
    """Put a picture under the cell or in a file. Closing its figure stops a notebook from showing it again."""
    if in_notebook():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, file_name)
            save(path)
            picture = {f"image/{path.suffix[1:]}": path.read_bytes()}
            import_module("IPython.display").publish_display_data(picture, {"name": file_name, "alt": alt})
    else:
        options.out.mkdir(parents=True, exist_ok=True)
        path = options.out / f"{options.name}_{file_name}"
        save(path)
        print(f"  [figure] {path}")
        if options.show:
            plt.show()
    plt.close(figure)


def as_matrix(columns: Mapping[str, Any]) -> Matrix:
    """A dict of numeric columns as an (n, p) array."""
    return np.column_stack(list(columns.values())).astype(float)


def standardised(X: Matrix) -> Matrix:
    """Each column with mean 0 and standard deviation 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
