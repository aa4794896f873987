import json
import os
from dataclasses import dataclass

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads

import pytest

from act_numpy import preset
from act_numpy.cli import main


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
