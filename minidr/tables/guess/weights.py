"""Recognise the columns that tell how a survey was drawn."""

import re

from ..categories import is_known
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
CHANCE_NAME = re.compile(r"(sampling |inclusion )?prob(ability)?")
SIZE_NAME = re.compile(r"(.* )?(height|ht|length|bmi)( .*)?")


def is_survey_weight(name: str, table: Table) -> bool:
    """Name and values must agree. A plain `weight` must average 1, and not stand beside a height or a length."""
    if is_text(table[name]) or not is_named(name, SURVEY_NAME, VAGUE_NAME):
        return False
    values = table[name][is_known(table[name])]
    if not len(values) or values.min() < 0:
        return False
    if is_named(name, SURVEY_NAME):
        return True
    is_of_a_body = any(is_named(other, SIZE_NAME) for other in table)
    return bool(abs(values.mean() - 1) < 0.15) and not is_of_a_body


def may_be_of_design(name: str, table: Table) -> bool:
    """A weight or a probability that is in doubt, in a table that otherwise looks like a survey."""
    if is_text(table[name]) or not is_named(name, VAGUE_NAME, CHANCE_NAME):
        return False
    return (
        any(is_named(other, SAMPLING_NAME, SURVEY_NAME) for other in table)
        or sum(map(is_text, table.values())) > len(table) / 2
    )
