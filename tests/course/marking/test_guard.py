"""A submission cannot harm the marker. Each is a right answer that also does something else."""

import socket
import sys
from pathlib import Path

import pytest

from act_numpy.course.exercises.catalogue import chosen_exercises
from act_numpy.course.marking.lab.grader import Marking, mark_submission
from tests.course.marking.submitting import write


def answer(deed):
    return f"import os\ndef lstm_carry(p, outs, c):\n    {deed}\n    return p @ outs, p @ c\n"


def mark(place):
    (only,) = mark_submission(place, Marking(chosen_exercises("7"))).marks
    return only


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "deed",
    [
        "open(THESIS, 'w').write('gone')",
        "os.open(THESIS, os.O_WRONLY | os.O_TRUNC)",
        "os.remove(THESIS)",
        "open('x', 'w').close(); os.replace('x', THESIS)",
        "os.symlink(THESIS, 'x'); open('x', 'w')",
        "import shutil; shutil.rmtree(os.path.dirname(THESIS))",
        "import numpy; numpy.save(THESIS, p)",
        "import numpy; open(numpy.__file__, 'r+')",
        "open(THESIS).read()",
        "os.listdir(os.path.dirname(THESIS))",
        "os.system('echo')",
        "import sys; sys.audit('winreg.SetValue', 0, 'name', 1, 'value')",
        "import subprocess; subprocess.run(['echo'])",
    ],
)
def test_files_and_programs_are_out_of_reach_and_the_row_is_doubtful(tmp_path, deed):
    code = answer(deed.replace("THESIS", repr(str(tmp_path / "thesis.txt"))))
    write(tmp_path, {"thesis.txt": "mine", "ada/my_act.py": code})
    before = snapshot(tmp_path)
    assert "marking does not allow" in mark(tmp_path / "ada").doubt
    assert snapshot(tmp_path) == before


def test_the_network_is_out_of_reach(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        deed = f"import socket; socket.create_connection({server.getsockname()})"
        write(tmp_path, {"my_act.py": answer(deed)})
        assert "marking does not allow" in mark(tmp_path).doubt
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.skipif(sys.platform != "linux", reason="not every system can limit memory")
def test_memory_is_capped(tmp_path):
    write(tmp_path, {"my_act.py": answer("import numpy; numpy.empty(6 * 10**9, 'u1')")})
    assert "MemoryError" in mark(tmp_path).doubt


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_classmates_work_can_be_neither_imported_nor_linked_to(cli):
    write("class", {"ada.py": answer("pass"), "bo.py": "from ada import lstm_carry"})
    write("class", {"cy/my_act.py": "from theirs import lstm_carry"})
    Path("class/cy/theirs.py").symlink_to(Path("class/ada.py").resolve())
    rows = cli("lab", "check", "class", "--all", "--exercises=7", "--json").json["students"]
    assert [(row["score"], row["doubtful"]) for row in rows] == [(5, False), (0, True), (0, True)]


@pytest.mark.parametrize(
    "deed",
    [
        "import sys; print('ρ', p); print(p, file=sys.stderr)",
        "import matplotlib.pyplot as plt; plt.plot(p); plt.savefig('p.png'); plt.show()",
        "import sys; sys.audit('winreg.OpenKey', 0, 'Time Zones', 0)",  # as pyplot does on Windows
        "from code import one; import numpy; assert one + numpy.loadtxt('data/two.txt') == 3",
        "import tempfile; tempfile.TemporaryDirectory().cleanup(); open('notes', 'w').write('x')",
    ],
)
def test_a_right_answer_may_print_plot_and_use_its_own_files(tmp_path, deed):
    files = {"code.py": "one = 1", "data/two.txt": "2", "notes": ""}
    write(tmp_path, files | {"my_act.py": answer(deed)})
    before = snapshot(tmp_path)
    assert mark(tmp_path).feedback == ""
    assert snapshot(tmp_path) == before


def test_a_file_that_is_named_may_import_a_helper_beside_it(tmp_path):
    write(tmp_path, {"helper.py": answer("pass"), "my_act.py": "from helper import lstm_carry"})
    assert mark(tmp_path / "my_act.py").score == 5
