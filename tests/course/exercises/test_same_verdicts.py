"""One my_act.py gets the same verdicts everywhere. book/test_live_book.py adds the real browser."""

import subprocess
import sys
from pathlib import Path

import pytest

from act_numpy.course.exercises.readers_file.statements import statements_in
from tests.course.exercises.readers_files import FILES, MARKED

every_file = pytest.mark.parametrize(("text", "wrong"), FILES.values(), ids=list(FILES))
IN_A_KERNEL = """
from IPython import InteractiveShell
shell = InteractiveShell.instance()
for cell in {cells!r}:
    shell.run_cell(cell, store_history=True)
for number, call in {calls!r}.items():
    if not shell.run_cell(call, store_history=True).success:
        print("not right:", number)
"""


def not_right_in(cli, file):
    tests = cli("lab", "check", file, "--chapters=1-5", "--json").json["tests"]
    return {int(test["name"].split()[0]) for test in tests if test["score"] < test["max_score"]}


@every_file
def test_from_lab_check(cli, text, wrong):
    Path("my_act.py").write_text(text, "utf-8")
    assert not_right_in(cli, "my_act.py") == wrong


@every_file
def test_in_a_notebook_and_in_the_file_that_it_keeps(cli, monkeypatch, text, wrong):
    pytest.importorskip("IPython")
    monkeypatch.setenv("IPYTHONDIR", "ipython")
    cells = ["from act_numpy.course.my_file import check, keep"]
    cells += [statement.text for statement in statements_in(text)]
    calls = {e.number: "check({0})\nkeep({0})".format(", ".join(e.functions)) for e in MARKED}
    Path("kernel.py").write_text(IN_A_KERNEL.format(cells=cells, calls=calls), "utf-8")
    command = [sys.executable, "-X", "utf8", "kernel.py"]
    said = subprocess.run(command, capture_output=True, encoding="utf-8").stdout.splitlines()
    assert {int(line.split()[-1]) for line in said if line.startswith("not right:")} == wrong
    assert not_right_in(cli, "my_act.py") == wrong
