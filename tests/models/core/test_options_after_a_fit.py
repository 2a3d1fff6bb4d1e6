"""A fit keeps the options that it ran with, until the next fit."""

import numpy as np
import pytest

from minidr import load, save

from ..cases import CASES, fitted, table_for, with_gap


def everything_offered(model, table):
    Y = model.transform(table)
    offered = [Y, str(model.summary())]
    for method in ("reconstruction_error", "predict_proba"):
        if hasattr(model, method):
            offered.append(getattr(model, method)(table))
    if hasattr(model, "inverse_transform"):
        offered.append(model.inverse_transform(np.nan_to_num(Y)))
    return [np.asarray(part).astype(str).tolist() for part in offered]


@pytest.mark.parametrize("name", CASES)
def test_changing_every_option_changes_no_result_even_after_saving(name, tmp_path):
    takes_gaps = "missing" in CASES[name]().get_params()
    model = fitted(name, missing="impute") if takes_gaps else fitted(name)
    before = everything_offered(model, with_gap(name))
    model.set_params(**dict.fromkeys(model.get_params(), "nonsense"))
    save(model, tmp_path / "model")
    for same in (model, load(tmp_path / "model")):
        assert everything_offered(same, with_gap(name)) == before
        with pytest.raises(ValueError, match="nonsense"):
            same.fit(table_for(name))
