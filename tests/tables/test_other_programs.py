"""Files as other programs write them."""

import numpy as np
import pytest

from minidr import read_csv, write_csv

from ..helpers import close, matrix


@pytest.fixture
def saved(tmp_path):
    def read(text):
        (tmp_path / "in.csv").write_text(text, "utf-8")
        return read_csv(tmp_path / "in.csv")

    return read


def test_a_backslash_is_an_ordinary_character_unless_only_r_could_have_meant_it(saved):
    by_pandas = 'text\tn\n"a\\"""\t1\nplain\t2\n"say ""hi"""\t3\nmore\t4\n'
    assert saved(by_pandas)["text"].tolist() == ['a\\"', "plain", 'say "hi"', "more"]
    by_r = '"text"\t"n"\n"5\\""\t1\n"plain"\t2\n"say \\"hi\\""\t3\n'
    assert saved(by_r)["text"].tolist() == ['5"', "plain", 'say "hi"']


@pytest.mark.parametrize(
    "text",
    [
        "       a       b\n    1.50   -2.00\n   10.25    3.00\n  100.00    4.50\n",
        "       a    b\n1   1.50 -2.0\n2  10.25  3.0\n3 100.00  4.5\n",
    ],
)
def test_columns_may_be_lined_up_with_spaces(saved, text):
    table = saved(text)
    close(matrix({name: table[name] for name in "ab"}), [[1.5, -2], [10.25, 3], [100, 4.5]])


def test_in_one_column_an_empty_quoted_cell_is_a_row(saved):
    close(saved('x\n1.5\n""\n2.5\n""\n')["x"], [1.5, np.nan, 2.5, np.nan], equal_nan=True)
    assert saved('x\ntea\n""\nmilk\n')["x"].tolist() == ["tea", None, "milk"]


def test_a_bare_nan_is_missing_and_the_text_nan_reads_back(saved, tmp_path):
    table = saved("drink,land,n\ntea,FR,1\nnan,NA,2\nNaN,nan,3\nmilk,DE,4\n")
    assert table["drink"].tolist() == ["tea", None, None, "milk"] and table["land"].tolist() == [
        "FR",
        "NA",
        None,
        "DE",
    ]
    write_csv({"bread": ["nan", "roti", None], "n": [1, 2, 3]}, tmp_path / "out.csv")
    assert read_csv(tmp_path / "out.csv")["bread"].tolist() == ["nan", "roti", None]
