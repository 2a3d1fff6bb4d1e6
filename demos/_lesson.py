"""What every lesson shares: its --out and --show flags, and a way to print remarks and save figures."""

import argparse
import sys
import textwrap
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import pyplot as plt


class Lesson:
    def __init__(self, about: str | None) -> None:
        parser = argparse.ArgumentParser(description=about)
        parser.add_argument(
            "--out", type=Path, default=Path("figures"), metavar="DIR", help="where the figures go"
        )
        parser.add_argument("--show", action="store_true", help="also open the figures in windows")
        self.args, self.name = parser.parse_args(), Path(sys.argv[0]).stem
        self.args.out.mkdir(parents=True, exist_ok=True)
        if not self.args.show:
            matplotlib.use("agg")
        print(str(about).splitlines()[0])

    def section(self, title: str) -> None:
        print(f"\n{title}\n{'-' * len(title)}")

    def say(self, remark: str) -> None:
        print(textwrap.fill(" ".join(remark.split()), 100))

    def panels(self, rows: int, columns: int, size: tuple[float, float], **options: Any) -> Any:
        return plt.subplots(rows, columns, figsize=size, layout="constrained", **options)[1]

    def save(self, axes: Any, name: str, title: str = "") -> None:
        figure = np.ravel(axes)[0].figure
        if title:
            figure.suptitle(title)
        path = self.args.out / f"{self.name}_{name}.png"
        figure.savefig(path, dpi=120)
        print(f"  [figure] {path}")
        if not self.args.show:
            plt.close(figure)

    def finish(self) -> None:
        print(f"\nThe figures are in {self.args.out.resolve()}")
        if self.args.show:
            plt.show()


def as_matrix(table: dict[str, Any]) -> Any:
    """A dict of numeric columns as an (n, p) array."""
    return np.column_stack(list(table.values())).astype(float)


def standardised(X: Any) -> Any:
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
