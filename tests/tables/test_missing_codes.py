"""Numbers that stand for no answer, and real ones that only look like them."""

import numpy as np
import pytest

from minidr import ScaleScore
from minidr.tables.guess.missing_codes import suspected_codes

rng = np.random.default_rng(0)
RATINGS, AGES = rng.integers(1, 6, 200), rng.integers(18, 81, 200)
INCOMES = rng.lognormal(10, 1, 200).round()


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (rng.integers(0, 7, 200), [-9]),
        (rng.integers(0, 11, 200), [-9, -8]),
        (RATINGS, [-1]),
        (RATINGS, [9]),
        (RATINGS, [8, 9]),
        (RATINGS, [-9, 99]),
        (RATINGS, [97, 98, 99]),
        (RATINGS % 2, [9]),
        (AGES, [-99]),
        (AGES, [-1]),
        (AGES, [999]),
        (INCOMES, [-9, -8, -1]),
        (rng.normal(10, 8, 200), [-999]),
        (rng.normal(170, 10, 200), [999.9, 9999]),
    ],
)
def test_codes_are_found(real, codes):
    assert suspected_codes(np.append(real, codes * 6)) == codes


@pytest.mark.parametrize(
    "draw",
    [
        lambda n: rng.poisson(2, n),
        lambda n: rng.geometric(0.45, n) - 1,
        lambda n: rng.integers(1, 10, n),
        lambda n: rng.integers(-1, 2, n),
        lambda n: rng.choice([-2, -1, 1, 2], n),
        lambda n: rng.choice([4, 6, 8], n),
        lambda n: rng.choice([199, 299, 499, 999], n),
        lambda n: rng.normal(8, 5, n).round(),
        lambda n: rng.normal(75, 10, n).round().clip(0, 99),
        lambda n: rng.lognormal(2.5, 0.8, n).round(),
    ],
)
def test_real_columns_are_hardly_ever_suspected(draw):
    assert sum(bool(suspected_codes(draw(n))) for n in [15, 40, 100, 500] * 50) <= 4


def test_scale_score_has_the_same_rule():
    answers = np.append(RATINGS, [9] * 4).reshape(-1, 4)
    with pytest.raises(ValueError, match="9 looks like a code"):
        ScaleScore().fit(answers)
    assert ScaleScore(limits=(1, 9)).fit(answers).limits_ == (1, 9)
