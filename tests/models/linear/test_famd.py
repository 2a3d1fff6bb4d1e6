"""FAMD's ways with the columns of real tables."""

import numpy as np
import pytest

from minidr import FAMD, describe, load, save

from ... import helpers
from ...helpers import close, rows_of

ATHLETES = helpers.load("athletes")
TABLE = {"sex": ATHLETES.labels["sex"], **ATHLETES.data, "sport": ATHLETES.labels["sport"]}


def test_codes_can_be_declared_categorical_and_truth_values_are():
    coded = TABLE | {"sport": np.unique(TABLE["sport"], return_inverse=True)[1], "sex": TABLE["sex"] == "m"}
    close(FAMD(categorical=["sport"]).fit_transform(coded), FAMD().fit_transform(TABLE))


def test_gaps_of_both_kinds(tmp_path):
    gappy = {
        name: column.astype(object if name == "sport" else column.dtype) for name, column in TABLE.items()
    }
    gappy["wt"][0], gappy["sport"][1] = np.nan, None
    dropped = FAMD(missing="drop").fit_transform(gappy)
    assert np.isnan(dropped[:2]).all()
    close(dropped[2:], FAMD().fit_transform(rows_of(TABLE, slice(2, None))))
    filled = gappy | {"wt": np.nan_to_num(gappy["wt"], nan=np.nanmean(gappy["wt"]))}
    filled["sport"] = np.where(np.arange(202) == 1, "Row", TABLE["sport"])
    save(FAMD(missing="impute").fit(gappy), tmp_path / "model")
    close(load(tmp_path / "model").transform(gappy), FAMD().fit_transform(filled))
    assert ("sport", None) in FAMD(missing="category").fit(gappy).categories_


def test_a_constant_column_of_either_kind_changes_nothing():
    padded = TABLE | {"same": np.full(202, 0.1), "planet": ["Earth"] * 202}
    model = FAMD().fit(padded)
    close(model.transform(padded), FAMD().fit_transform(TABLE))
    close(model.associations_[-2:], np.zeros((2, 2)))


def test_supplementary_columns_are_described_and_an_unknown_answer_is_named():
    model = FAMD(supplementary=["sex", "wt"]).fit(TABLE)
    close(model.supplementary_.v_test, describe(model.transform(TABLE), {"sex": TABLE["sex"]}).v_test)
    with pytest.raises(ValueError, match="'sport' has the value 'Chess'"):
        model.transform(rows_of(TABLE, [0]) | {"sport": ["Chess"]})


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([f"athlete {i}" for i in range(202)], "'odd'.*identifier"),
        (np.arange(202).astype("datetime64[D]"), "'odd' holds dates"),
        ([*range(201), "oops"], "'odd'"),
        ([*(np.arange(201) % 30 / 2), "oops"], "'odd' holds .*'oops'"),
        (np.full(202, np.inf), "infinite.*'odd'"),
    ],
)
def test_a_column_that_is_neither_numbers_nor_categories_is_named(column, message):
    with pytest.raises(ValueError, match=message):
        FAMD().fit(TABLE | {"odd": column})


def test_a_table_too_large_to_rescale_whole_gives_the_same_map():
    close(
        FAMD().fit(rows_of(TABLE, np.tile(np.arange(202), 300))).transform(TABLE), FAMD().fit_transform(TABLE)
    )
