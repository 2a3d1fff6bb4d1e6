"""Read text as if it were a file."""

import pytest

from minidr import read_csv


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read_csv(tmp_path / name, **options)
        return {name: [None if cell != cell else cell for cell in x.tolist()] for name, x in table.items()}

    return read
