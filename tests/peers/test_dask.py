"""The recipe in docs/large-data.md, on a local Dask cluster."""

import re
from pathlib import Path

import pytest

from minidr import PCA

from ..helpers import close

distributed = pytest.importorskip("distributed")


@pytest.mark.slow
def test_the_documented_recipe_equals_one_fit():
    page = (Path(__file__).parents[2] / "docs" / "large-data.md").read_text("utf-8")
    [recipe] = [code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "dask" in code]
    names = {}
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster):
        exec(recipe, names)
        whole = PCA(**names["pca"].get_params()).fit(names["X"].compute())
    close(names["pca"].eigenvalues_, whole.eigenvalues_)
    close(names["pca"].components_, whole.components_, 1e-6)
