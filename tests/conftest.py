import errno
import io
import json
import os
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads

import pytest

from act_numpy import preset
from act_numpy.cli import main

# The fixtures that build or train, each with the group of tests that share it.
SLOW_FIXTURES = {
    "live_site": "live book",
    "site": "book",
    "students_site": "book",
    "browser": "book",
    "trained": "adder",
}


@pytest.hookimpl(tryfirst=True)  # before -m and xdist read the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if groups := [SLOW_FIXTURES[name] for name in SLOW_FIXTURES if name in item.fixturenames]:
            item.add_marker(pytest.mark.slow)
            item.add_marker(pytest.mark.xdist_group(groups[0]))


@dataclass
class Called:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Call the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*args):
        code = main([str(arg) for arg in args])
        return Called(code, *capsys.readouterr())

    return call


@pytest.fixture
def tiny():
    """Settings that train in a blink."""
    return preset("parity", bits=3, hidden_size=8, batch_size=32, iterations=40)


@pytest.fixture
def full_disk(monkeypatch):
    """Inside `with full_disk():`, files can be made but not written."""

    class Full(io.FileIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    def opened(path, mode="r", *args, real=Path.open, **kwargs):
        return Full(path, mode) if mode in ("wb", "xb") else real(path, mode, *args, **kwargs)

    @contextmanager
    def block():
        with monkeypatch.context() as patch:
            patch.setattr(Path, "open", opened)
            yield

    return block
