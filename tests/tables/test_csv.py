"""Files as people save them give the clean file's table, or a message that names the cause."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import read_csv
from minidr.tables.csv import reader as csv_reader

CLEAN = "name,height,weight\nAda,1.62,55\nBo,1.8,\nCy,1.75,70\nDee,1.7,64\n"
TABLE = {"name": ["Ada", "Bo", "Cy", "Dee"], "height": [1.62, 1.8, 1.75, 1.7], "weight": [55, None, 70, 64]}


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.62", '"1,62"')
    .replace("1.8", '"1,8"')
    .replace("1.75", '"1,75"')
    .replace("1.7", '"1,7"'),
    "blank rows": "\n" + CLEAN.replace("\nCy", "\n\n,,\nCy") + "\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "title": "Clinic visits, spring\n\n" + CLEAN.replace(",", ";"),
    "padded title": "Clinic visits,,\n,,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    **{
        f"marker {marker}": CLEAN.replace("1.8,", f"1.8,{marker}")
        for marker in (
            "NA",
            "N/A",
            "nan",
            "null",
            ".",
            "-",
            "?",
            "#N/A",
            ":",
            "..",
            "#NULL!",
            "#DIV/0!",
            ".a",
        )
    },
}
REFUSED = {
    "--encoding": CLEAN.replace("Ada", "Zoë").encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "Excel workbook": b"PK\x03\x04\x14\x00\x06\x00\x08\x00\xff\xfe",
    "no header": CLEAN.partition("\n")[2],
    "Duplicate.*'height'": CLEAN.replace("weight", "height"),
    "units row": CLEAN.replace("\nAda", "\n,m,kg\nAda"),
    "totals row": CLEAN + "Total,6.87,189\n",
    "'1,070' .*thousands": CLEAN.replace("70", '"1,070"'),
    "Ragged rows: line 4": CLEAN.replace("1.75,70", "1.75"),
    "Ragged rows: line 5": CLEAN.replace("64", "64,9"),
    "is empty": "\n\n",
    "no rows of data": "a,b\n",
    "'tall' in column 'height', row 3": CLEAN.replace("1.75", "tall"),
    "never closed": CLEAN.replace("Cy", '"Cy'),
    "could have a decimal mark or a thousands": "a;b\n1,234;5\n2,345;6\n",
}


@pytest.mark.parametrize("variant", SAME)
def test_a_harmless_variant_reads_as_the_clean_file(read, variant):
    assert read(SAME[variant]) == TABLE


@pytest.mark.parametrize("message", REFUSED)
def test_anything_else_names_its_cause(read, message):
    with pytest.raises(ValueError, match=message):
        read(REFUSED[message])


def test_each_cure_works(read):
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == TABLE
    assert list(read(REFUSED["no header"], header=False).values()) == list(TABLE.values())
    assert read(CLEAN.replace("1.8,", "1.8,-99"), na=["-99"]) == TABLE
    assert read(CLEAN.replace("1.75", "tall"), text=["height"])["height"] == ["1.62", "1.8", "tall", "1.7"]
    assert read("a;b\n1,234;5\n2,345;6\n", decimal=",")["a"] == [1.234, 2.345]


def test_labels_that_look_the_same_are_the_same(read):
    assert read("a,x\ncafe\u0301 noir,1\ncaf\u00e9\u00a0noir,2\n")["a"] == ["café noir"] * 2


def test_category_text_stays_distinct_text(read):
    table = read("country,answer,code,x\nNA,None,01,1\nFR,Some,1,2\nNA,None,01,4\n")
    assert table == {
        "country": ["NA", "FR", "NA"],
        "answer": ["None", "Some", "None"],
        "code": ["01", "1", "01"],
        "x": [1, 2, 4],
    }


@pytest.mark.parametrize("late", ["oops", "1_000", "0x1F"])
def test_a_stray_word_far_down_is_still_found(read, late):
    with pytest.raises(ValueError, match=f"'{late}' in column 'b', row 301"):
        read("a,b\n" + "".join(f"{i},{i}.5\n" for i in range(300)) + f"7,{late}\n")


def test_a_column_that_changes_far_down_is_read_whole(read):
    table = read("a,b,c\n" + "".join(f"{i},{i},{i}\n" for i in range(300)) + "0.5,007,NA\n")
    assert [column[-1] for column in table.values()] == [0.5, "007", None]


digits = st.text("0123456789", min_size=1, max_size=22)


@given(
    st.lists(
        st.floats(-1e15, 1e15).map(repr)
        | st.tuples(st.sampled_from(["", "-"]), digits, digits).map(
            lambda t: f"{t[0]}{t[1][:9].lstrip('0')}.{t[2]}"
        ),
        min_size=1,
    )
)
def test_every_number_is_the_float_that_python_reads(tmp_path_factory, texts):
    path, texts = tmp_path_factory.getbasetemp() / "decimals.csv", [*texts, "9007199254740993.0", "0.5"]
    path.write_text("\n".join(["a_header_that_is_longer_than_any_number", *texts]))
    assert [*read_csv(path).values()][0].tolist() == [float(text) for text in texts]


def test_whole_numbers_stay_whole_beside_long_decimals(read):
    assert repr(read("id,class,F\n500,a,-0.25259747642124913\n501,b,0.5\n")["id"]) == "[500, 501]"


def test_a_quotation_mark_inside_a_cell_is_only_text(read):
    assert read('a,b\n5" nail,1\n6" nail,2\n  "x, ""y""",3\n')["a"] == ['5" nail', '6" nail', 'x, "y"']


def test_inner_quotation_marks_need_not_be_doubled(read):
    assert read('a,b\n"say "hi" now",1\n"two\n\nlines" ,2\n')["a"] == ['say "hi" now', "two\n\nlines"]


def test_a_cell_may_be_longer_than_csv_allows(read):
    limit = csv.field_size_limit()
    long = "line\n" * limit + "end"
    assert read(f'a,b\n"{long}",1\nshort,2\n')["a"] == [long, "short"]
    assert csv.field_size_limit() == limit


def test_a_change_in_a_later_block_of_rows_is_found(read):
    table = read("a,b,c,d,e\n" + "1,2,3,4,5\n" * 14_000 + "1.0,007,,12345678901234567,5\n")
    assert repr([column[0] for column in table.values()]) == "[1.0, '2', 3.0, '4', 5]"


@pytest.mark.parametrize(
    "cells, labels",
    [
        ("tea NA milk", ["tea", None, "milk"]),
        ('"tea" NA "NA"', ["tea", None, "NA"]),
        ("FR NA DE", ["FR", "NA", "DE"]),
        ("EMEA NA APAC", ["EMEA", "NA", "APAC"]),
        ('"FR" NA "DE"', ["FR", None, "DE"]),
        ("M NA F", ["M", None, "F"]),
        ("TRUE NA FALSE", ["TRUE", None, "FALSE"]),
        ("007 NA 012", ["007", None, "012"]),
    ],
)
def test_a_bare_na_is_missing_except_among_bare_codes(read, cells, labels):
    assert read("a,x\n" + "".join(f"{cell},1\n" for cell in cells.split()))["a"] == labels


def test_a_later_file_can_read_na_as_the_first_did(read):
    keep_na = {}
    read("country,drink,x\nFR,tea,1\nDE,IPA,2\n", keep_na=keep_na)
    later = read("country,drink,x\nNA,IPA,1\nNA,NA,2\n", keep_na=keep_na, text=list(keep_na))
    assert later == {"country": ["NA", "NA"], "drink": ["IPA", None], "x": [1, 2]}


@pytest.mark.parametrize(
    "name, start, kind",
    [
        ("a.sav", b"", "SPSS"),
        ("a.XLSX", b"PK", "spreadsheet"),
        ("a.csv", b"$FL2", "SPSS"),
        ("a.dta", b"r\2", "Stata"),
        ("a", b"<stata_dta>", "Stata"),
        ("a.csv", b"PAR1", "Parquet"),
    ],
)
def test_another_format_is_named(read, name, start, kind):
    with pytest.raises(ValueError, match=f"{kind} file, not CSV"):
        read(start + b"\0\xff", name)


def test_a_point_among_decimal_commas_is_never_read_as_one(read):
    with pytest.raises(ValueError, match="'1.234' in column 'b'"):
        read("a;b\n1,5;2\n2,5;1.234\n")


@pytest.mark.parametrize("n", [3, 2000])
def test_lists_of_whole_numbers_beside_decimal_points_are_text(read, n):
    table = read("age,source\n" + "0.375,1\n" * n + '2.6,"4,6"\n')
    assert table == {"age": [0.375] * n + [2.6], "source": ["1"] * n + ["4,6"]}


def test_decimal_commas_beside_decimal_points_are_refused(read):
    with pytest.raises(ValueError, match="'4,6' in column 'b'"):
        read('a,b\n0.375,"4,6"\n2.6,"1,5"\n')


def test_an_exponent_does_not_tell_the_decimal_mark(read):
    with pytest.raises(ValueError, match="could have a decimal mark"):
        read("a;b\n3.543;1E-07\n")


def test_size_limits(read, monkeypatch):
    with pytest.raises(ValueError, match="100,000 columns"):
        read("a," * 100_002 + "\n1\n")
    monkeypatch.setattr(csv_reader, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="larger than the limit"):
        read(CLEAN)


cells = st.sampled_from(
    ["", "a", "b", "1", "2.5", "3,5", "-", "NA", "01", '"', " ", "Total", "1e400", "−4", "9" * 30]
)
grids = st.lists(st.lists(cells, min_size=1, max_size=4), max_size=6)


@given(
    st.binary(max_size=40)
    | st.builds(lambda rows, sep: "\n".join(map(sep.join, rows)).encode(), grids, st.sampled_from(",;\t"))
)
def test_any_file_gives_a_rectangular_table_or_a_sentence(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    path.write_bytes(content)
    try:
        table = read_csv(path)
    except ValueError as error:
        assert type(error) is ValueError and str(error).endswith(".")
    else:
        assert len({len(column) for column in table.values()}) == 1


@pytest.mark.parametrize(
    "first, last, expected",
    [
        ("1", "", [1.0, None]),
        ("", "2.5", [None, 2.5]),
        ("1", "-1_0", "'-1_0' in column 'a', row 101"),
        ("1", "0777", ["1", "0777"]),
        ("1", "9" * 400, ["1", "9" * 400]),
        ("1.5", " n/a ", [1.5, None]),
        ("1.5", "−2", [1.5, -2.0]),
        ("1.5", "1,2", "Ragged rows: line 102"),
    ],
)
@pytest.mark.parametrize("beside", ["3", "", "3,"])
def test_a_late_cell_reads_the_same_beside_numbers_gaps_and_trailing_separators(
    read, first, last, expected, beside
):
    text = f"a,b\n{first},5\n" + f"1,{beside}\n" * 99 + f"{last},4\n"
    if isinstance(expected, str):
        with pytest.raises(ValueError, match=expected):
            read(text)
    else:
        column = read(text)["a"]
        assert repr([column[0], column[-1]]) == repr(expected)
