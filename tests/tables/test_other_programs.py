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


def test_a_backslash_in_a_cell_of_several_lines(read):
    by_pandas = 't,n\n"a\\""\nb",1\nplain,2\n"x\\"",y",3\n'
    assert read(by_pandas)["t"] == ['a\\"\nb', "plain", 'x\\",y']
    by_r = '"t" "n"\n"c:\\dir\\" 1\n"two\nlines \\"q\\"" 2\n'
    assert read(by_r)["t"] == ["c:\\dir\\", 'two\nlines "q"']


MTCARS = """\
               mpg cyl    wt
Mazda RX4     21.0   6 2.620
Mazda RX4 Wag 21.0   6 2.875
Valiant       18.1   6 3.460
"""
PRINTED = {
    MTCARS: {
        "(column 1)": ["Mazda RX4", "Mazda RX4 Wag", "Valiant"],
        "mpg": [21, 21, 18.1],
        "cyl": [6, 6, 6],
        "wt": [2.62, 2.875, 3.46],
    },
    "        Income Life Exp\nAlabama   3624       69\nAlaska    6315       70\n": {
        "(column 1)": ["Alabama", "Alaska"],
        "Income": [3624, 6315],
        "Life Exp": [69, 70],
    },
    "      town   b\n1 New York 1.5\n2     <NA> 2.0\n3 San Jose  NA\n": {
        "(column 1)": [1, 2, 3],
        "town": ["New York", None, "San Jose"],
        "b": [1.5, 2, None],
    },
    "  breaks wool\n1     26    A\n2     30 <NA>\n3     54    b\n": {
        "(column 1)": [1, 2, 3],
        "breaks": [26, 30, 54],
        "wool": ["A", None, "b"],
    },
    "           x        name\n1990 Q1  1.5  Allen, Ada\n1990 Q2  2.5      Li, Bo\n": {
        "(column 1)": ["1990 Q1", "1990 Q2"],
        "x": [1.5, 2.5],
        "name": ["Allen, Ada", "Li, Bo"],
    },
    "     a      b\n100.00   2.00\n  1.50  -3.00\n": {"a": [100, 1.5], "b": [2, -3]},
}


@pytest.mark.parametrize("text", PRINTED)
def test_a_printed_table_may_have_spaces_in_its_names_and_cells(read, text):
    assert read(text) == PRINTED[text]


def test_a_printed_table_that_wraps_is_refused(read):
    with pytest.raises(ValueError, match="Ragged rows: line 5"):
        read(MTCARS + "              am\nMazda RX4      1\nMazda RX4 Wag  1\nValiant        0\n")


@pytest.mark.parametrize("fmt", ["%.18e", "%10.3f", "%-10.3f"])
def test_savetxt_with_its_header_and_footer(tmp_path, fmt):
    X = np.array([[1.5, -2, 300], [10.25, np.nan, 4], [100, 4.5, 5]])
    np.savetxt(tmp_path / "in.txt", X, fmt, header="made by a test\na b c", footer="that is all of it")
    table = read_csv(tmp_path / "in.txt")
    assert list(table) == ["a", "b", "c"]
    close(matrix(table), X, equal_nan=True)


def test_single_spaces_may_enclose_an_empty_cell(read):
    table = read("k a b\ntea 1.5 -2.0\n 10.25 \nmilk 100.0 4.5\n")
    assert table == {"k": ["tea", None, "milk"], "a": [1.5, 10.25, 100], "b": [-2, None, 4.5]}


def test_one_column_keeps_its_gaps_or_says_that_it_skipped_them(read):
    assert read('x\n"a, b"\n""\nc\n') == {"x": ["a, b", None, "c"]}
    notes = []
    assert read('"x"\n1.5\n\n3\n', notes=notes) == {"x": [1.5, 3]}
    assert notes == ["Skipped 1 row in which every cell is empty."]


@pytest.mark.parametrize("negative", ["({})", "{}-"])
def test_an_accountants_negative_numbers_are_refused(read, negative):
    cells = ["1.8", *(negative.format(n / 8) for n in range(1, 9))]
    with pytest.raises(ValueError, match="column 'change', row 2 .*negative number"):
        read("change,n\n" + "".join(f"{cell},1\n" for cell in cells))


def test_brackets_among_words_are_text(read):
    assert read("a,b\n(1),15-24\n(2),65-\n") == {"a": ["(1)", "(2)"], "b": ["15-24", "65-"]}


@pytest.mark.parametrize("units", ["-,-,-", ",–,–", "---,---,---"])
def test_a_units_row_of_dashes_is_refused(read, units):
    with pytest.raises(ValueError, match="Line 2 .*units row"):
        read(f"name,a,b\n{units}\nAda,1.5,2\nBo,2.5,3\n")


def test_dashes_may_be_declared_missing_or_be_a_diagonal(read):
    assert read("a,b\n-,-\n1,2\n3,4\n", na=["-"])["a"] == [None, 1, 3]
    assert read("a,b,c\n—,,\n.5,—,\n.2,.3,—\n")["a"] == [None, 0.5, 0.2]
