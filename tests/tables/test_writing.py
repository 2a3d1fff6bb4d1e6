"""What is written reads back the same, and never destroys what was there."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import PCA, load, read_csv, save, write_csv
from minidr.tables.files import replacing


def test_written_text_is_never_a_formula(tmp_path):
    write_csv({"=head": ["=1+1", "@cmd", "-2+3", "a;=b"], "x": [-1.5, np.nan, 2, 3]}, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "'=head,x\n'=1+1,-1.5\n'@cmd,\n'-2+3,2.0\n\"a;=b\",3.0\n"


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyError), replacing(tmp_path / "out") as scratch:
        scratch.write_text("half")
        raise KeyError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


words = st.text('abé ,;"\n\t|$<', max_size=6).map(lambda text: f"w{text}z")


@given(
    st.lists(st.tuples(words, st.floats(-1e300, 1e300), st.integers(-(10**9), 10**9)), min_size=1, max_size=3)
)
def test_what_is_written_reads_back(tmp_path_factory, rows):
    path, table = tmp_path_factory.getbasetemp() / "round_trip.csv", dict(zip("abc", map(list, zip(*rows))))
    write_csv(table, path)
    # Types too.
    assert repr({name: column.tolist() for name, column in read_csv(path).items()}) == repr(table)


@pytest.mark.parametrize(
    "table",
    [
        {"drink": ["tea", "NA", None, "milk"], "country": ["FR", "NA", None, "DE"], "x": [1, 2, 3, 5]},
        {"drink": ["tea", None, "milk"], "size": ["big", None, "big"]},
        {"text": ["fine", "Note: late", "Source: me"], "x": [1.5, np.nan, np.nan]},
        {"text": ["fine", "good", "# one"], "tag": ["a", "b", None]},
        {"# of cups": ["few", "many"], "drink": ["tea", "milk"]},
    ],
)
def test_text_that_looks_like_a_gap_or_a_note_reads_back(tmp_path, table):
    write_csv(table, tmp_path / "out.csv")
    assert repr({name: x.tolist() for name, x in read_csv(tmp_path / "out.csv").items()}) == repr(table)


needs_streams = pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="names for streams differ")


@needs_streams
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_stream_is_added_to(tmp_path, name, mode):
    with open(tmp_path / "log", mode) as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        print("before", file=log, flush=True)
        write_csv({"a": [1]}, tmp_path / name.format(log.fileno()))
        print("after", file=log)
    assert (tmp_path / "log").read_text() == "before\na\n1\nafter\n"


@needs_streams
def test_a_model_sent_to_a_stream_is_whole(tmp_path):
    model = PCA(1).fit([[1, 2], [3, 5], [4, 4]])
    with open(tmp_path / "model", "ab") as file:
        save(model, f"/dev/fd/{file.fileno()}")
    assert load(tmp_path / "model").transform([[0, 1]]) == model.transform([[0, 1]])


@pytest.mark.slow
@needs_streams
@pytest.mark.parametrize(
    "command, start", [("pca iris --scores", b"species,PC1"), ("pca iris --plot", b"\x89PNG")]
)
def test_a_command_adds_to_the_log_behind_stdout(tmp_path, command, start):
    (tmp_path / "log").write_text("before\n")
    with open(tmp_path / "log", "ab") as log:
        subprocess.run(
            [sys.executable, "-m", "minidr", *command.split(), "/dev/stdout"], stdout=log, check=True
        )
    assert (tmp_path / "log").read_bytes().startswith(b"before\n" + start)
