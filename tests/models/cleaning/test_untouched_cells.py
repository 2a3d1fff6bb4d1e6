"""Cleaning changes only the cells that it must, and only on evidence."""

from datetime import date

import numpy as np
import pytest

from minidr import FeatureFilter, Imputer, load, save
from minidr.cli import main

LONG = 2**60 + np.array([1, 4, 2, 9, 3, 7])
DAYS = np.array(
    ["2020-01-03", "2020-01-01", "2020-01-03", "2021-05-06", "2022-02-02", "2019-01-01"], "M8[ns]"
)
GAPPY = np.array([1.5, np.nan, 0.5, 2, 7, 1])
cleaners = pytest.mark.parametrize("cleaner", [Imputer, FeatureFilter])


@pytest.mark.parametrize("strategy", ["mean", "median", "knn", "pca"])
def test_fills_stay_within_each_columns_training_range(strategy):
    rng = np.random.default_rng(0)
    X = np.exp(1.5 * rng.standard_normal((500, 1)) + 0.5 * rng.standard_normal((500, 5)))
    X[rng.random(X.shape) < 0.2] = np.nan
    model = Imputer(strategy).fit(X)
    filled = model.transform(X)
    assert np.all((filled >= np.nanmin(X, axis=0)) & (filled <= np.nanmax(X, axis=0)))
    far_out = model.transform([[1e6, 1e6, -5, 1e6, np.nan]])[0]
    assert far_out[:4].tolist() == [1e6, 1e6, -5, 1e6] and far_out[4] <= np.nanmax(X[:, 4])


@cleaners
def test_long_whole_numbers_and_dates_pass_through(cleaner):
    table = {"id": LONG, "day": DAYS, "count": np.array([3, 1, 1, 2, 3, 5], np.int8), "x": GAPPY}
    model = cleaner().fit(table)
    cleaned, array = model.transform_table(table), model.transform(table)
    for j, name in enumerate(["id", "day", "count"]):
        assert cleaned[name].dtype == table[name].dtype
        assert list(cleaned[name]) == list(table[name]) == list(array[:, j])
    assert cleaner().fit_transform({"id": LONG, "x": GAPPY})[:, 0].tolist() == LONG.tolist()


@cleaners
def test_long_whole_numbers_among_gaps_keep_their_digits(cleaner):
    table = {"id": [None, *LONG.tolist()[1:]], "x": GAPPY}
    assert cleaner().fit(table).transform_table(table)["id"].tolist()[1:] == LONG.tolist()[1:]


def test_a_missing_date_is_filled_with_a_date_even_after_saving(tmp_path):
    days = [date(2020, 1, 3), date(2020, 1, 3), None, date(2021, 1, 1)]
    save(Imputer().fit({"a": DAYS[:4], "b": days}), tmp_path / "model")
    filled = load(tmp_path / "model").transform_table({"a": np.array(["NaT"], "M8[ns]"), "b": [None]})
    assert filled["a"][0] == DAYS[0] and filled["b"][0] == days[0]


@cleaners
def test_pandas_columns_keep_their_types(cleaner):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": LONG, "day": DAYS, "x": GAPPY.astype(np.float32)}, index=list("fedcba"))
    frame["zoned"] = frame["day"].dt.tz_localize("Europe/Paris").mask(frame["x"].isna())
    frame["wait"] = (frame["day"] - frame["day"].min()).mask(frame["x"].isna())
    frame["size"] = pandas.Categorical(["S", "L", None, "S", "L", "S"], ["S", "L"], ordered=True)
    frame["code"] = pandas.array([None, *LONG.tolist()[:0:-1]], "Int64")
    cleaned = cleaner().set_output(transform="pandas").fit_transform(frame)
    assert cleaned.dtypes.equals(frame.dtypes)
    for name in frame:
        known = frame[name].notna()
        assert cleaned[name][known].equals(frame[name][known])
    if cleaner is Imputer:
        assert cleaned.notna().all(axis=None) and cleaned.loc["e", "zoned"] == frame.loc["f", "zoned"]


@cleaners
def test_polars_columns_keep_their_types(cleaner):
    polars = pytest.importorskip("polars")
    size = polars.Series(["S", "L", None, "S", "L", "S"], dtype=polars.Enum(["S", "L"]))
    frame = polars.DataFrame({"id": [None, *LONG.tolist()[1:]], "day": DAYS, "size": size})
    frame = frame.with_columns(
        date=frame["day"].dt.date().shift(1), zoned=frame["day"].dt.replace_time_zone("Asia/Tokyo").shift(1)
    )
    cleaned = cleaner().set_output(transform="polars").fit_transform(frame)
    assert cleaned.schema == frame.schema and cleaned[3:].equals(frame[3:])
    if cleaner is Imputer:
        assert cleaned["zoned"][0] == frame["zoned"][1] and cleaned["date"][0] == date(2020, 1, 3)


@pytest.mark.parametrize("command", ["imputer", "feature-filter"])
def test_commands_write_untouched_cells_as_they_were(command, tmp_path):
    rows = [f"{LONG[i]},{DAYS[i].astype('M8[D]')},{i % 4},{GAPPY[i]}" for i in range(6)]
    (tmp_path / "in.csv").write_text("\n".join(["code,day,count,x", *rows]))
    main([command, str(tmp_path / "in.csv"), "--scores", str(tmp_path / "out.csv")])
    written = (tmp_path / "out.csv").read_text().splitlines()[1:]
    assert [line.split(",")[:3] for line in written] == [row.split(",")[:3] for row in rows]


@pytest.mark.parametrize("shared", [2, 3, 5, 12])
@pytest.mark.parametrize("is_rating", [False, True])
def test_a_few_shared_rows_drop_no_column_of_noise(shared, is_rating):
    rng = np.random.default_rng(0)
    for _ in range(100):
        X = rng.integers(3, size=(100, 2)).astype(float) if is_rating else rng.standard_normal((100, 2))
        X[:50, 0] = X[50 + shared :, 1] = np.nan
        assert not FeatureFilter().fit(X).dropped_


def test_a_copy_is_dropped_when_enough_rows_show_it():
    X = np.random.default_rng(0).standard_normal((100, 1)) * [1, 2]
    X[:50, 0] = X[62:, 1] = np.nan
    assert FeatureFilter().fit(X).kept_ == ["x0"]
