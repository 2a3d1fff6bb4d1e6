"""Run commands in a scratch folder."""

import shlex
from typing import NamedTuple

import pytest
from matplotlib import pyplot

from minidr.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        result = Result(main(shlex.split(command)), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return run


@pytest.fixture(autouse=True)
def no_figures_left_open():
    yield
    pyplot.close("all")
