"""One self-contained HTML page. Everything put on it is escaped, and it runs and fetches nothing."""

import base64
import io
import re
from html import escape
from typing import Any

from matplotlib import pyplot as plt

from ..models.core.summary import table_as_html
from ..tables.columns import Table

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
table { margin: .8rem 0; }
"""


class Page:
    def __init__(self, title: str, scope: str, findings: list[tuple[str, list[str]]]) -> None:
        self.title = escape(title)
        self.parts = [f'<h1>{self.title}</h1><p>{escape(scope)}</p><ul class="findings">']
        for text, details in findings:
            items = "".join(f"<li>{escape(detail)}</li>" for detail in details)
            self.parts.append(f"<li>{_text(text)}{items and f'<ul>{items}</ul>'}</li>")
        self.parts.append("</ul>")

    def heading(self, text: str) -> None:
        self.parts.append(f"<h2>{escape(text)}</h2>")

    def say(self, *sentences: str) -> None:
        self.parts += [f"<p>{_text(sentence)}</p>" for sentence in sentences]

    def table(self, columns: Table) -> None:
        self.parts.append(f'<div class="scroll">{table_as_html(columns)}</div>')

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
        head = (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;"""
            f""" style-src 'unsafe-inline'">\n<title>{self.title}</title><style>{STYLE}</style></head><body>"""
        )
        return "\n".join([head, *self.parts, "</body></html>\n"])


def _text(sentence: str) -> str:
    """Escaped, and with a page's quotation marks in place of those that were written for the terminal."""
    return escape(re.sub(r"""(?<![\w“])(['"])([^“”]*?)\1(?![\w”])""", r"“\2”", sentence))
