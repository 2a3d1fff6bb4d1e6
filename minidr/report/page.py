"""One self-contained HTML page. Everything put on it is escaped, and it runs and fetches nothing."""

import base64
import io
import re
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from matplotlib import pyplot as plt

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 68rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; line-height: 1.2; } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; }
p, li { max-width: 46rem; } li { margin: .3rem 0; }
.findings { background: #eef5fa; border-left: 4px solid #0072B2; padding: .7rem 1rem .7rem 2rem; }
figure { display: inline-block; vertical-align: top; margin: .8rem .5rem .8rem 0; break-inside: avoid; }
img { width: 100%; } figcaption { font-size: .85rem; color: #555; }
.scroll { overflow-x: auto; } table { border-collapse: collapse; font-size: .9rem; overflow-wrap: normal; }
th, td { padding: .15rem .7rem; border-bottom: 1px solid #e4e4e4; font-variant-numeric: tabular-nums; }
.words { text-align: left; } td { vertical-align: top; }
.figures { text-align: right; } td.figures { white-space: pre; }
"""


FIGURES = re.compile(r"([-+\d.,%e* ]|to)*")  # a cell that is set to the right


class Point(NamedTuple):
    """One finding."""

    text: str
    details: Sequence[str] = ()


class Page:
    def __init__(self, title: str, scope: str, findings: list[Point]) -> None:
        self.title, self.scope, self.findings = title, scope, findings
        self.parts: list[str] = []

    def heading(self, text: str) -> None:
        self.parts.append(f"<h2>{escape(text)}</h2>")

    def say(self, *sentences: str) -> None:
        self.parts += [f"<p>{escape(sentence)}</p>" for sentence in sentences]

    def table(self, columns: dict[str, list[str]]) -> None:
        kinds = ["figures" if all(map(FIGURES.fullmatch, cells)) else "words" for cells in columns.values()]

        def row(tag: str, cells: Sequence[str]) -> str:
            return "".join(
                f'<{tag} class="{kind}">{escape(cell)}</{tag}>' for kind, cell in zip(kinds, cells)
            )

        rows = [row("th", list(columns)), *(row("td", cells) for cells in zip(*columns.values()))]
        self.parts.append(f'<div class="scroll"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>')

    def figure(self, ax: Any, caption: str) -> None:
        picture, width = io.BytesIO(), 72 * ax.figure.get_figwidth()
        ax.figure.savefig(picture, format="png", dpi=110, pil_kwargs={"compress_level": 3})
        plt.close(ax.figure)
        image = (
            f'<img alt="{escape(caption)}"'
            f' src="data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}">'
        )
        self.parts.append(
            "<figure"
            f' style="width:min(100%,{width:.0f}px)">{image}<figcaption>{escape(caption)}</figcaption></figure>'
        )

    def html(self) -> str:
        findings = "".join(map(_as_item, self.findings))
        return "\n".join(
            [
                '<!doctype html><html lang="en"><head><meta charset="utf-8">',
                '<meta name="viewport" content="width=device-width, initial-scale=1">',
                (
                    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:;'
                    " style-src 'unsafe-inline'\">"
                ),
                f"<title>{escape(self.title)}</title><style>{STYLE}</style></head><body>",
                f"<h1>{escape(self.title)}</h1><p>{escape(self.scope)}</p>",
                f'<ul class="findings">{findings}</ul>',
                *self.parts,
                "</body></html>\n",
            ]
        )


def _as_item(point: Point) -> str:
    details = "".join(f"<li>{escape(detail)}</li>" for detail in point.details)
    return f"<li>{escape(point.text)}<ul>{details}</ul></li>" if details else f"<li>{escape(point.text)}</li>"
