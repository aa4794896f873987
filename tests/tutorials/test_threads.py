"""What a student runs asks for one BLAS thread before NumPy loads, unless they have chosen."""

import os
import subprocess
import sys

import pytest

from act_numpy.course.book.delivery import first_cell
from act_numpy.processes import VARIABLES
from tools.run_chapters import FOLDER

SOURCES = {path.name: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.py"))}
SOURCES["first cell"] = first_cell().replace("%matplotlib inline", "import numpy")
REPORT_WHEN_NUMPY_LOADS = """
import os, sys

def hook(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        print(os.environ.get("OMP_NUM_THREADS"), os.environ.get("OPENBLAS_NUM_THREADS"), flush=True)
        os._exit(0)

sys.addaudithook(hook)
exec(sys.stdin.buffer.read())
"""


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize(
    ("chosen", "seen"),
    [
        ({}, "1 None"),
        ({"OMP_NUM_THREADS": "3"}, "3 None"),
        ({"OPENBLAS_NUM_THREADS": "3"}, "1 3"),  # OpenBLAS prefers its own variable
    ],
)
def test_one_thread_is_chosen_before_numpy_loads(name, chosen, seen):
    unset = {key: value for key, value in os.environ.items() if key not in VARIABLES}
    command = [sys.executable, "-c", REPORT_WHEN_NUMPY_LOADS]
    source = SOURCES[name].encode()
    done = subprocess.run(command, input=source, env=unset | chosen, capture_output=True)
    assert done.stdout.decode().strip() == seen
