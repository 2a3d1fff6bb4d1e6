"""Models and results show as tables in a notebook, and users' text stays text."""

import pickle

import pytest

from minidr import (
    CFA,
    PCA,
    bartlett,
    datasets,
    describe,
    kmo,
    likelihood_ratio_test,
    minimum_average_partial,
    parallel_analysis,
)

IRIS = datasets.load("iris")
MARKUP = dict(zip(["<script>", "a&b", "c", "d"], IRIS.data.values()))


def test_a_fitted_model_shows_its_first_table_and_an_unfitted_one_its_repr():
    model = PCA(2, scale="standard")
    assert model._repr_html_() is None
    page = model.fit(IRIS.data)._repr_html_()
    assert page.count("<table>") == 1 and "72.962" in page and "Loadings" in page
    assert repr(model) == "PCA(n_components=2, scale='standard')"


@pytest.mark.parametrize("name", datasets.names())
def test_a_data_set_shows_a_few_rows_and_its_credit(name):
    dataset = datasets.load(name)
    assert dataset._repr_html_().count("<tr>") == 12
    assert dataset.description[:20] in repr(dataset)


@pytest.mark.parametrize("analyse", [bartlett, kmo, minimum_average_partial, parallel_analysis])
def test_a_result_shows_as_a_table_and_is_still_a_tuple(analyse):
    result = analyse(IRIS.data)
    assert result._repr_html_().count("<table>") == 1 and "array(" not in repr(result)
    first, *_ = pickle.loads(pickle.dumps(result))
    assert first == getattr(result, result._fields[0])


def test_a_likelihood_ratio_test_shows_as_a_table():
    tests = datasets.load("holzinger_swineford").data
    a, b, c, d = list(tests)[:4]
    strict = CFA(f"f =~ {a} + {b} + {c} + {d}").fit(tests)
    free = CFA(f"f =~ {a} + {b} + {c} + {d}\n{b} ~~ {c}").fit(tests)
    assert "p_value</th>" in likelihood_ratio_test(free, strict)._repr_html_()


def test_names_are_escaped():
    model = PCA(2).fit(MARKUP)
    for result in (kmo(MARKUP), describe(model.transform(MARKUP), MARKUP), model.summary()):
        assert "&lt;script&gt;" in result._repr_html_() and "<script>" not in result._repr_html_()
