"""Exports give the table inside them, with a note of what was skipped, and data are never taken for trimmings."""

import pytest

YEARS = "geo,2019,2020\nAT,1.5,:\nBE,3,..\nCZ,2.5,4\n"
BY_YEAR = {"geo": ["AT", "BE", "CZ"], "2019": [1.5, 3, 2.5], "2020": [None, None, 4]}
ANSWERS = "Q1,Q2\nDaily,A\nNever,B\nDaily,B\n"
BY_QUESTION = {"Q1": ["Daily", "Never", "Daily"], "Q2": ["A", "B", "B"]}

ABOVE = {
    "forty comments": "# made by a program, at noon\n" * 40,
    "a comment as wide as the table": '# say "a, b, c\n#x,y,z\n',
    "padded comments": "# one,,\n#two,,\n",
    "World Bank": '"Data Source","World Development Indicators",\n\n"Last Updated Date","2024-06-28",\n\n',
    "Eurostat": "Data extracted on 1 May,,\nDataset:,GDP,\n,,\nTime frequency,,Annual\n,,\n",
    "quoted comments": '"# one, two",,\n' * 40,
    "no gap": "Dataset: GDP,,\nUnit,Percent,\n",
    "a title with a comma": "Growth, by country\n",
}
BELOW = {
    "source": ",,\nSource: Eurostat,,\n",
    "no gap": "Source: Eurostat,,\n",
    "commas": "Source: Eurostat, OECD, 2024\n",
    "several lines": ",,\nFigures are rounded.,,\nProvisional,,\n,,\nSource: ONS,,\n",
    "unpadded": "All figures are provisional\n",
    "legend": ",,\nSpecial value,,\n:,not available,\np,provisional,\n",
    "World Bank": ",,\n,,\nData from database: World Development Indicators,,\nLast Updated: 06/28/2024,,\n",
    "OECD": "Data extracted on 12 Jan 2024 from OECD.Stat,,\n",
    "comments": "#end\n# really, the end\n",
    "in two cells": ",,\nSource:,Eurostat,nama_10\nLast update:,2024,\n",
    "a sentence with commas": "\nFigures are rounded, and may not add, see annex\n",
    "footnotes": "(1) Provisional.,,\nNote. N = 200,,\n",
    "one word": "\nEurostat\n",
}
EXPORTS = {f"above: {kind}": (text + YEARS, BY_YEAR) for kind, text in ABOVE.items()}
EXPORTS |= {f"below: {kind}": (YEARS + text, BY_YEAR) for kind, text in BELOW.items()}
EXPORTS |= {
    "a comment among rows": (YEARS.replace("BE", "# checked\nBE"), BY_YEAR),
    "comments above words": ("# wave 2, spring\n" + ANSWERS, BY_QUESTION),
    "a footer below words": (ANSWERS + ",\nSource: our survey,\n", BY_QUESTION),
    "Qualtrics": (
        ANSWERS.replace(
            "Q2\n", 'Q2\n"How\noften?",Which brand?\n"{""ImportId"":""QID1""}",{"ImportId":"QID2"}\n'
        ),
        BY_QUESTION,
    ),
    "Eurostat's flags": (
        "unit,geo\\TIME_PERIOD\t2019 \t2020 \nPC,AT\t1.5 p\t: c\nPC,BE\t3 \t4 be\n",
        {"unit,geo\\TIME_PERIOD": ["PC,AT", "PC,BE"], "2019": [1.5, 3], "2020": [None, 4]},
    ),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_gives_its_table_and_a_note(read, kind):
    text, table = EXPORTS[kind]
    notes = []
    assert read(text, notes=notes) == table
    assert len(notes) == 1 and notes[0].startswith("Skipped")


@pytest.mark.parametrize("separator", " \t")
@pytest.mark.parametrize("quote", ['"', ""])
def test_the_header_of_write_table_is_one_name_short(read, separator, quote):
    text = '"a" "b"\n"r1" 1.5 2\n"r2" NA 4\n"r3" 2.5 3\n'.replace(" ", separator).replace('"', quote)
    assert read(text) == {"(column 1)": ["r1", "r2", "r3"], "a": [1.5, None, 2.5], "b": [2, 4, 3]}


def test_write_table_keeps_spaces_and_quotation_marks_in_text(read):
    table = read('"a b" "c"\n"x, y" 1\n"6\\" nail" 2\n')
    assert table == {"a b": ["x, y", '6" nail'], "c": [1, 2]}


@pytest.mark.parametrize(
    "column", [["Full name", "Ada King", "Bo Li"], ["Day of sale", "1 May 2020", "2 May 2020"]]
)
def test_one_column_is_not_cut_at_its_spaces(read, column):
    assert read("\n".join(column)) == {column[0]: column[1:]}


@pytest.mark.parametrize(
    "second",
    [
        "Response,Open-Ended Response",
        "Response,Response",
        ",Response",
        "How often?,Which brand?",
        "Start Date,Your brand",
    ],
)
def test_a_second_header_is_refused(read, second):
    with pytest.raises(ValueError, match="Line 2 .*second header"):
        read(ANSWERS.replace("Q2\n", f"Q2\n{second}\n"))


@pytest.mark.parametrize(
    "text, header, first_column",
    [
        ("x,,,\ny,1,2,3\nz,4,5,6\n", False, ["x", "y", "z"]),
        ("Title,,,\n,,,\ny,1,2,3\nz,4,5,6\n", False, ["y", "z"]),
        ("#ff0000,1,2\n#00ff00,3,4\nblue,5,6\n", False, ["#ff0000", "#00ff00", "blue"]),
        ("#,name\n1,Ada\n2,Bo\n", None, [1, 2]),
        ("# made today\n# x,y\n1,2\n3,4\n", None, [1, 3]),
        ("grade,a,b\ngood,3,10\npoor,1,8\naverage,2,9\n", None, ["good", "poor", "average"]),
        ("size,a,b\nbig,3,1\nbig,5,8\nsmall,1,4\naverage,2,9\n", None, ["big", "big", "small", "average"]),
        ("rate,a,b\nfast,3,1\nslow,5,8\naverage,2,9\n", None, ["fast", "slow", "average"]),
        ("geo,a,b\nChad,1,2\nTrinidad and Tobago,,\n", None, ["Chad", "Trinidad and Tobago"]),
        ("name,a,b\nAda,1,2\n\nBo,,\n", None, ["Ada", "Bo"]),
        ("name,a,b\nAda,1,2\nNote: Bo,3,\n", None, ["Ada", "Note: Bo"]),
        ("a,b\nx,1\nNote: y,tea\nz,milk\nw,tea\n", None, ["x", "Note: y", "z", "w"]),
        ("result,age\nResponse,54\nStable,61\n", None, ["Response", "Stable"]),
    ],
)
def test_data_are_not_taken_for_trimmings(read, text, header, first_column):
    assert next(iter(read(text, header=header).values())) == first_column


@pytest.mark.parametrize(
    "text, message",
    [
        ("Ada,1990,1995\nBo,1985,2001\nCy,1970,1999\n", "no header"),
        ("site,a,b\nx,1,2\nx,3,5\ny,2,2\nAverage,2,3\n", "totals row"),
        (YEARS + "Total,7,4\nSource: ONS,,\n", "totals row"),
        (YEARS + "DK\n", "Ragged rows: line 5"),
        ("name,height\nAda,1,62\nBo,1,80\n", "Ragged rows"),
    ],
)
def test_what_is_in_doubt_is_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_skip_rows_takes_the_place_of_any_guess(read):
    notes = []
    assert read('Wave,2\n"open,quote\n' + ANSWERS, skip_rows=2, notes=notes) == BY_QUESTION
    assert notes == ["Skipped the first 2 lines, as asked."]
    assert list(read("# a,b\nx,y\nz,w\n", skip_rows=0)) == ["# a", "b"]
    with pytest.raises(ValueError, match="0 or more"):
        read(ANSWERS, skip_rows=-1)


R = [[1, 0.5, 0.3, 0.1], [0.5, 1, 0.2, 0.4], [0.3, 0.2, 1, 0.6], [0.1, 0.4, 0.6, 1]]
TRIANGLES = {"lower": int.__ge__, "upper": int.__le__, "below": int.__gt__, "above": int.__lt__}


@pytest.mark.parametrize(
    "part, is_cut_short", [*((part, False) for part in TRIANGLES), ("lower", True), ("below", True)]
)
@pytest.mark.parametrize("header", [None, False])
def test_a_triangle_has_gaps_where_it_is_empty(read, part, is_cut_short, header):
    names = ["age", "years at school", "pay", "hours of work"]
    rows = [
        [name] + [R[i][j] if TRIANGLES[part](i, j) else None for j in range(4)]
        for i, name in enumerate(names)
    ]
    lines = [",".join("" if cell is None else str(cell) for cell in row) for row in rows]
    if is_cut_short:
        lines = [line.rstrip(",") for line in lines]
    if header is None:
        lines.insert(0, ",".join(["", *names]))
    columns = list(map(list, zip(*rows)))
    if header is False and part == "below":  # nothing shows that there is a last, empty column
        columns.pop()
    assert list(read("\n".join(lines), header=header).values()) == columns


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("above", ["", "Our survey,,,\n"])
@pytest.mark.parametrize(
    "top, first, row",
    [
        ("id,sex,,age", "r1,f,yes,unknown", "r{0},m,no,{0}"),
        ("id,age,sex,", "r1,unknown,f,yes", "r{0},{0},m,no"),
        ("id,,sex,age", "r1,NA,f,unknown", "r{0},{0}.5,m,{0}"),
    ],
)
def test_a_header_with_an_empty_cell_is_not_a_title_above_a_stray_word(read, top, first, row, above, header):
    text = above + "\n".join([top, first, *map(row.format, range(2, 41))])
    with pytest.raises(ValueError, match="'unknown' in column 'age', row 1 "):
        read(text, header=header)
    assert read(text, header=header, na=["unknown"])["age"] == [None, *range(2, 41)]


def test_a_row_that_spans_the_names_below_it_is_still_a_title(read):
    assert list(read("Site,Before,,After\nid,a,b,c\nx,1,2,3\ny,4,5,6\n")) == ["id", "a", "b", "c"]
