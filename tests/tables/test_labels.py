"""What a column is, by its name and its values together."""

import numpy as np
import pytest

from minidr import MCA, read_csv
from minidr.tables.guess.labels import is_measurement, kind_of_label, names_rows

from ..helpers import close, load

rng = np.random.default_rng(0)
ROWS = np.arange(1, 41)
SEVEN_DIGITS = rng.integers(1_000_000, 9_999_999, 40)
COLUMNS = {
    None: {
        "dose": ROWS,
        "revenue_to_date": rng.integers(20_000, 50_000, 40),
        "due date balance": rng.uniform(20_000, 900_000, 40).round(2),
        "Pipe ID": rng.normal(50, 1, 40).round(2),
        "id_score": rng.normal(size=40),
        "no": rng.integers(5, 60, 40),
        "cell_number": rng.integers(50, 90_000, 40),
        "population": SEVEN_DIGITS,
        "lines_of_code": SEVEN_DIGITS,
        "case": ROWS % 2,
        "price_index": 100 + ROWS * 3,
        "brand_name": np.array([f"b{i % 15}" for i in ROWS], object),
        "lipid": rng.integers(100, 300, 40),
        "index": rng.integers(80, 120, 40),
        "time": ROWS * 1000 + 20_000,
        "region_id": np.array(list("NESW") * 10, object),
    },
    "an identifier": {
        "customer_number": SEVEN_DIGITS,
        "AccountNo": SEVEN_DIGITS[ROWS % 25],
        "no": ROWS,
        "X": ROWS,
        "townid": ROWS // 3,
        "custid": rng.permutation(ROWS),
        "Subject": np.repeat([308, 309, 330, 331], 10),
        "user_id": ROWS % 17,
        "rownames": ROWS * 3,
        "car": np.array([f"model {i}" for i in ROWS], object),
    },
    "a date": {
        "visit": 20240101 + ROWS % 20,
        "order_date": 45_000 + ROWS,
        "created_at": 1_700_000_000_000 + ROWS * 10**7,
        "when": np.array(["2024-05-01", "03/06/2024"] * 20, object),
    },
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in COLUMNS for name in COLUMNS[kind]])
def test_name_and_values_must_agree(kind, name):
    assert kind_of_label(name, COLUMNS[kind][name]) == kind


def test_a_letter_is_a_slip_in_a_measurement_but_not_in_an_identifier(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("user_id,b\n17,1\n18,2\n19,3\nA4,4\n")
    assert read_csv(path)["user_id"].tolist() == ["17", "18", "19", "A4"]
    path.write_text("Pipe ID,b\n1.7,1\n1.8,2\n1.9,3\nA4,4\n")
    with pytest.raises(ValueError, match="'A4' in column 'Pipe ID'"):
        read_csv(path)


def test_a_few_codes_are_no_measurement():
    assert is_measurement(15 + ROWS) and is_measurement([171, 158, 190, 166])
    assert not any(map(is_measurement, [ROWS % 7, [1, 2, 3, 4, 5], [0.5, 1, 2] * 20, ROWS.astype(str)]))


def test_mca_takes_a_small_table_from_a_textbook_but_no_measurements():
    textbook = {"a": list("vwxyz"), "b": list("ppqqp"), "c": list("uuvvv")}
    close(MCA().fit(textbook).eigenvalues_, [0.8889, 0.4444, 0.3333, 0.3333], 1e-4)
    with pytest.raises(ValueError, match="'id' .* like an identifier"):
        MCA().fit({"id": ROWS.astype(str), "b": ROWS % 3})
    with pytest.raises(ValueError, match="like a measurement"):
        MCA().fit(load("iris").data)


def test_numbers_declared_as_categories_are_taken_as_such():
    frame = pytest.importorskip("pandas").DataFrame({"county": ROWS % 20, "b": ROWS % 3})
    assert len(MCA().fit(frame.astype("category")).categories_) == 23


def test_which_first_columns_name_the_rows():
    assert names_rows("year", np.array([2019, 2020, 2022])) and names_rows(
        "job", np.array(["a", "b"], object)
    )
    assert not names_rows("age", np.array([14, 3, 9])) and not names_rows("none", np.array([10, 20, 30, 40]))
