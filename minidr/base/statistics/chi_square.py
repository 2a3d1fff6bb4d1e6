"""A chi-square test as users receive it."""

import numpy as np

from ...maths.numerics import distributions
from ..summary import Summary, displayed


@displayed
class ChiSquareTest(distributions.ChiSquareTest):
    """A test statistic (`chi2`), its degrees of freedom (`df`), and its `p_value`."""

    def summary(self) -> Summary:
        table = {name: np.array([value]) for name, value in self._asdict().items()}
        return Summary("Chi-square test", [], {"": table})
