"""What plots return, where matplotlib's own types would clutter a notebook."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib import pyplot as plt
from matplotlib.figure import Figure


class ShownOnce(Figure):
    """A notebook shows a cell's last value, and then every figure still open: a returned figure, twice."""

    def _repr_mimebundle_(self, **_: Any) -> None:
        """Called as the figure is shown as a value. It can still be changed and saved once closed."""
        if "inline" in matplotlib.get_backend():
            plt.close(self)


class Panels(np.ndarray[Any, np.dtype[Any]]):
    """An array of axes that a notebook counts, and does not list."""

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(f"<{' × '.join(map(str, self.shape))} Axes>")
