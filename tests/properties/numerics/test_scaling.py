"""Scaling, signs and safe division."""

import numpy as np
from hypothesis import given

from minidr.maths.large import moments
from minidr.maths.notation import ratio
from minidr.maths.numerics.scaling import Scaling, is_constant, scaling
from minidr.maths.numerics.spectrum import signs

from ...helpers import close, numeric_tables


def test_a_ratio_over_zero_is_zero():
    close(ratio(np.array([3.0, 3.0, 0.0]), np.array([2, 0, 0])), [1.5, 0, 0])


def test_a_column_that_differs_only_by_rounding_is_constant():
    X = np.array([[0.1 + 0.2, 1.0, 0], [0.3, 1 + 1e-14, 0], [0.3, 1.0, 0]])
    assert is_constant(*moments.mean_and_sd(X)).tolist() == [True, False, True]


@given(numeric_tables(("plain", "constant column")))
def test_each_scaling_has_its_promised_range_and_can_be_undone(X):
    varies = np.ptp(X, axis=0) > 0
    maps = [scaling(scale, X, *moments.mean_and_sd(X)) for scale in ("standard", "minmax", None)]
    standard, minmax, same = (way.apply(X) for way in maps)
    close([standard.mean(axis=0), standard.std(axis=0, ddof=1)], [0 * varies, varies])
    close([minmax.min(axis=0), minmax.max(axis=0)], [0 * varies, varies])
    close(same, X)
    close([way.undo(way.apply(X)) for way in maps], [X] * 3)
    assert all(np.all(way.unit[~varies] == 1) for way in maps)


def test_a_scaling_divides_by_any_unit():
    for unit in (1.0, 2.0):
        close(Scaling(np.ones(2), np.full(2, unit)).apply(np.array([[5, 9]])), [[4 / unit, 8 / unit]])


def test_in_a_near_tie_the_first_weight_is_made_positive():
    V = np.array([[-0.5, -0.5, 0.1], [0.5 + 1e-9, 0.501, -0.9]])
    assert signs(V).tolist() == [-1, 1, -1]
