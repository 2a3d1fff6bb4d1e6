"""One self-contained HTML page. Everything put on it is escaped, and it runs and fetches nothing."""

import base64
import io
import re
from html import escape
from typing import Any

from matplotlib import pyplot as plt

from ..base.summary import table_as_html
from ..tables.columns import Table

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 68rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; line-height: 1.2; } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; }
p, li { max-width: 46rem; } li { margin: .3rem 0; }
.findings { background: #eef5fa; border-left: 4px solid #0072B2; padding: .7rem 1rem .7rem 2rem; }
figure { display: inline-block; vertical-align: top; margin: .8rem .5rem .8rem 0; break-inside: avoid; }
img { display: block; width: 100%; } figcaption, .scroll p { font-size: .85rem; color: #555; }
/* A shadow shows that there is more to the right. A white patch, which scrolls, covers it at the end. */
.scroll { overflow-x: auto; background: linear-gradient(white, white) right / 1rem 100% no-repeat local,
          linear-gradient(to left, #0004, #0000) right / .7rem 100% no-repeat; }
.scroll p { position: sticky; left: 0; margin-top: 0; }
table { border-collapse: collapse; font-size: .9rem; overflow-wrap: normal; margin: .8rem 0; }
th, td { padding: .15rem .7rem; border-bottom: 1px solid #e4e4e4; font-variant-numeric: tabular-nums; }
th { vertical-align: bottom; } td { white-space: nowrap; }
@media screen and (max-width: 34rem) {
  h1 { font-size: 1.35rem; } .findings, .findings ul { padding-left: 1.3rem; } th, td { padding: .15rem .4rem; }
  figure { margin-right: 0; } figcaption::before { content: "↔ Scroll sideways to see the whole figure. "; }
}
@media print { img { min-width: 0 !important; } }
"""
# Pixels for each inch of a figure. Rather than shrink its 8-point labels below 9 pixels, a figure scrolls.
USUAL, LEAST = 90, 81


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

    def table(self, columns: Table, most: int | None = None) -> None:
        """Its first `most` rows, and a line that counts any others."""
        self.parts.append(f'<div class="scroll" tabindex="0">{table_as_html(columns, most)}</div>')

    def figure(self, ax: Any, caption: str) -> None:
        picture, inches = io.BytesIO(), ax.figure.get_figwidth()
        ax.figure.savefig(picture, format="png", dpi=120, pil_kwargs={"compress_level": 3})
        plt.close(ax.figure)
        self.parts.append(
            f'<figure style="width:min(100%,{USUAL * inches:.0f}px)"><div class="scroll" tabindex="0">'
            f'<img alt="{escape(caption)}" style="min-width:{LEAST * inches:.0f}px"'
            f' src="data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}">'
            f"</div><figcaption>{escape(caption)}</figcaption></figure>"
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
