"""Recognise the columns that describe a survey's design: its weights, strata and sampling units."""

import re

from ..categories import known_values
from ..columns import Table
from .labels import is_named, is_text

# These are matched against a name's words, in lower case and with a space between them.
WEIGHT = r"(weights?|wg?h?ts?)"
DESIGN = (
    r"(survey|svy|sampling|design|post ?strat\w*|raked?|raking|expansion|calibration|replicate|probability)"
)
SURVEY_NAME = re.compile(
    rf"(.* )?{DESIGN} ?{WEIGHT}( ?\d+)?|(p|an|d|psp)(weight|wght)|(per|hh|fnl|finl|asec)(wt|wgt)|"
    r"wtss\w*|wt(int|mec)\d ?yr"
)
VAGUE_NAME = re.compile(rf".*{WEIGHT}( .*|\d+)?|w")
SAMPLING_NAME = re.compile(r"strat(um|a)|psu|sdmv(stra|psu)|v(strat|psu)")
SIZE_NAME = re.compile(r"(.* )?(height|ht|length|bmi)( .*)?")


def is_survey_weight(name: str, table: Table) -> bool:
    """The name and the values must agree. A plain `weight` must average 1, in a table with no height or length."""
    if is_text(table[name]) or not is_named(name, SURVEY_NAME, VAGUE_NAME):
        return False
    values = known_values(table[name])
    if not len(values) or values.min() < 0:
        return False
    is_of_a_body = any(is_named(other, SIZE_NAME) for other in table)
    return is_named(name, SURVEY_NAME) or (abs(values.mean() - 1) < 0.15 and not is_of_a_body)
