"""The comparison that nearly every test rests on."""

import numpy as np
import pytest

from .helpers import close


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (1e-12, 3e-12),
        (np.nan, np.nan),
        (1, np.inf),
        ([1, np.inf], [2, np.inf]),
        ([[1, 2]], [1, 2]),
        (1e-6, 0),
    ],
)
def test_close_tells_these_apart(actual, expected):
    with pytest.raises(AssertionError):
        close(actual, expected)


def test_close_allows_rounding_error_and_gaps_on_request():
    close([1e12 + 1, 1], [1e12, 0])
    close(1e-16, -1e-16, size=1)
    close([np.nan, np.inf], [np.nan, np.inf], equal_nan=True)
