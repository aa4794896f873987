"""keep, take_ours, catch_up and check, as a notebook calls them."""

import itertools
import linecache
import shutil
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import numpy as np
import pytest

from act_numpy.course.book.editions import exercise_cells, worked_cells
from act_numpy.course.exercises.checking.calling import NotRightYet
from act_numpy.course.exercises.readers_file.saving import FILE, REPLACED
from act_numpy.course.exercises.readers_file.statements import LABEL
from act_numpy.course.exercises.reference import REFERENCE
from act_numpy.course.my_file import catch_up, keep, take_ours
from act_numpy.guards.limits import InputError
from tests.course.stored import FIXTURES

START = "import numpy as np\nfrom act_numpy.course.my_file import catch_up, check, keep, take_ours"
FORWARD = """
def rnn_cell_forward(u, s_prev, W_s):
    mine = np.tanh(u + s_prev @ W_s.T)
    return mine, (mine, W_s, s_prev)
"""
BACKWARD = """
def rnn_cell_backward(ds, cache):
    dz = ds * (1 - cache[0] ** 2)
    return dz, dz @ cache[1], dz.T @ cache[2]
"""
KEEP = "keep(rnn_cell_forward, rnn_cell_backward)"
CELL_NUMBERS = itertools.count()
PAIR = FORWARD + BACKWARD + KEEP


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("my_act", None)


def sitting(*cells):
    """Runs cells as a fresh notebook would, and gives the names that they made."""
    names = {"__name__": "__main__", "In": []}
    for cell in [START, *cells]:
        file = f"<cell {next(CELL_NUMBERS)}>"
        linecache.cache[file] = 0, None, cell.splitlines(keepends=True), file
        names["In"].append(cell)
        exec(compile(cell, file, "exec"), names)
    return names


def my_act():
    """As Python itself would import it."""
    spec = spec_from_file_location("my_act", FILE)
    sys.modules["my_act"] = module = module_from_spec(spec)
    exec(text(), vars(module))
    return module


def text():
    return FILE.read_text("utf-8")


def refusal(*cells):
    before = FILE.exists() and text()
    with pytest.raises(NotRightYet) as error:
        sitting(*cells)
    assert (FILE.exists() and text()) == before
    return str(error.value)


def test_a_new_version_replaces_the_old_which_can_be_had_back_and_notes_stay():
    sitting("def f():\n    return 1  # first\ndef g():\n    return 'τ'\nkeep(f, g)\nkeep(f)")
    FILE.write_text(text() + "# my note\n", encoding="utf-8-sig", newline="\r\n")
    assert not REPLACED.exists() and text().count("# first") == 1
    sitting("def f():\n    return 2\nkeep(f)")
    assert (my_act().f(), my_act().g()) == (2, "τ")
    assert text().count("def f") == 1 and "# my note" in text()
    sitting(REPLACED.read_text("utf-8"), "keep(f)")
    assert my_act().f() == 1


@pytest.mark.parametrize(
    "above",
    [
        "def twice(x):\n    return 2 * x\ndef f(x=3):\n    return [twice(y) for y in [x]][0]",
        "SIX = 1\nTHREE = 3\nSIX = 2 * THREE\ndef f(x=SIX):\n    return x",
        "Array = np.ndarray\nfrom typing import Any, List\ndef f(x: Array = 6) -> Any: return x",
        "import os, math as m\ndef f():\n    return m.factorial(3)",
        "from numpy import *\ndef f():\n    return sum(ones((2, 3)))",
        "g = lambda x: 2 * x\ndef f():\n    return g(3)",
        "A, B = 2, 3\ndef f():\n    return A * B",
        "TABLE = {'x': np.arange(4)}\ndef f():\n    return TABLE['x'].sum()",
        "from collections import namedtuple\nC = namedtuple('C', 'a')\ndef f(): return C(6).a",
        "from dataclasses import *\n@dataclass\nclass C:\n    a: int\ndef f(): return C(6).a",
        "import functools\n@functools.cache\ndef f():\n    return 6",
        "T = []\nfor n in range(4):\n    T.append(n)\nprint(T)\ndef f():\n    return sum(T)",
        "T = [1]\nT[0] = 2\nT += [4]\ndef f():\n    return sum(T)",
        "def g():\n    return 6\ng = np.vectorize(g)\ndef f():\n    return g()",
        "K = 12\nK = K // 2\ndef f():\n    return K",
        "import os; import math\ndef f():\n    return math.factorial(3)",
        "def same(g):\n    return g\n@same\ndef f():\n    return 6",
    ],
)
def test_what_a_function_needs_is_carried_along(above):
    sitting(above, "keep(f)", "keep(f)")
    assert my_act().f() == 6
    assert not REPLACED.exists() and "print" not in text()


def test_a_script_keeps_what_it_has_run_so_far():
    Path("script.py").write_text(f"{START}\nK = 6\ndef f():\n    return K\nkeep(f)\nK = 7")
    subprocess.run([sys.executable, "script.py"], check=True)
    assert "K = 6" in text() and "K = 7" not in text()


def test_check_judges_the_text_that_keep_would_save_and_saves_nothing():
    """Only the notebook's history has the names, so the file would lack `scale`."""
    carry = "def lstm_carry(p, s, c):\n    return scale * p @ s, p @ c\ncheck(lstm_carry)"
    assert "name 'scale' is not defined" in refusal("globals()['scale'] = 1", carry)
    sitting("scale = 1", carry)
    assert not FILE.exists()


@pytest.mark.parametrize(
    ("line", "name"),
    [("import my_act", "my_act.f"), ("from my_act import f as other", "other")],
)
def test_the_usual_ways_to_import_from_the_file_work_in_it(line, name):
    sitting("def f():\n    return 6\nkeep(f)")
    sitting(line, f"def g():\n    return {name}()\nkeep(g)")
    assert my_act().g() == 6


@pytest.mark.parametrize(
    "second",
    [
        "def slope(h):\n    return h\ndef g(h):\n    return slope(h)",
        "from numpy import sum\ndef g(): sum",
    ],
)
def test_a_helper_does_not_change_what_another_function_means(second):
    sitting("def slope(s):\n    return sum([s], 1)\ndef f(s):\n    return slope(s)\nkeep(f)")
    assert "means something else in your file" in refusal(second, "keep(g)")
    sitting("def slope(s):\n    return -s\nkeep(slope)")
    assert my_act().f(2) == -2


def test_what_was_imported_from_the_file_stays_there():
    sitting("K = [6]\ndef f():\n    return K\nkeep(f)")
    sitting("from my_act import *", "def g():\n    return np.sum(K + f())\nkeep(g)")
    assert my_act().g() == 12 and "from my_act" not in text()


@pytest.mark.parametrize("cell", ["keep(np)", "keep('f')", "check(lambda: 1)"])
def test_only_a_def_can_be_kept_or_checked(cell):
    assert "written with `def`" in refusal(cell)


def test_what_fails_in_the_file_is_reported_and_stops_nothing(capsys):
    FILE.write_text(f"{START}\ndef broken(:\n    pass\n1 / 0\n{PAIR}\ncatch_up(3)\n")
    names = sitting("catch_up(3)\nfrom my_act import linear_forward, rnn_cell_forward")
    assert "mine" in names["rnn_cell_forward"].__code__.co_varnames and "def broken(:" in text()
    said = capsys.readouterr().out
    assert said.count("was skipped") == 2 and said.count("lacked these") == 1


@pytest.mark.parametrize("command", [lambda cli: catch_up(3), lambda cli: cli("lab", "start", ".")])
def test_what_was_typed_into_a_stub_is_never_lost(cli, command):
    FILE.write_text("def linear_forward(x, W, b):\n    raise NotImplementedError\n    # nearly\n")
    command(cli)
    assert any("# nearly" in file.read_text("utf-8") for file in Path().glob("my_act*"))


def test_keep_says_kept_only_if_the_file_has_the_function(capsys):
    sitting(PAIR)
    capsys.readouterr()
    with pytest.raises(NotRightYet, match="Write rnn_cell_forward first"):
        sitting("from my_act import *\nopen('my_act.py', 'w').close()", KEEP)
    assert "Kept" not in capsys.readouterr().out


def test_a_file_whose_accents_would_be_lost_is_left_alone():
    FILE.write_bytes(before := "AUTHOR = 'Zoë'\n".encode("cp1252"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        sitting(PAIR)
    assert FILE.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_stays_a_link_and_a_private_file_private():
    (synced := Path("synced.py")).touch(mode=0o600)
    FILE.symlink_to(synced)
    sitting(PAIR)
    assert "mine" in synced.read_text("utf-8") and synced.stat().st_mode & 0o777 == 0o600


def test_a_backward_is_checked_with_the_forward_that_the_notebook_has_not_kept_yet(capsys):
    sitting(FORWARD, BACKWARD, "check(rnn_cell_backward)")
    assert capsys.readouterr().out == "Right.\n"


def test_a_backward_of_ones_own_beside_the_reference_forward_is_explained_and_changes_nothing():
    take_ours("rnn_cell_forward")
    for call in "check(rnn_cell_backward)", KEEP:
        said = refusal("from my_act import rnn_cell_forward", BACKWARD, call)
        assert "write your own rnn_cell_forward too" in said


def test_keep_does_not_call_a_reference_solution_kept(capsys):
    sitting(FORWARD, "take_ours('rnn_cell_backward')", KEEP)
    assert "Kept" not in capsys.readouterr().out


def test_another_exercise_that_was_mended_in_the_file_is_not_replaced_on_the_way():
    sitting(PAIR)
    stale = FORWARD.replace("mine", "stale")
    sitting(stale, REFERENCE["repeat_forward"].text, "keep(repeat_forward)")
    assert "stale" not in text() and "def repeat_forward" in text()


def test_what_a_helper_needs_moves_above_it():
    sitting("def f():\n    return 1\nkeep(f)")
    sitting("from math import factorial\nK = 3\ndef g():\n    return factorial(K)\nkeep(g)")
    sitting(
        "from math import factorial\nK = 3\nSIX = factorial(K)\ndef f():\n    return SIX\nkeep(f)"
    )
    assert my_act().f() == my_act().g() == 6 and "K = 3" not in REPLACED.read_text("utf-8")


def test_a_helper_is_kept_as_it_runs_and_not_as_a_failed_cell_had_it():
    sitting(
        "def g():\n    return 6",
        "In.append('def g(): return 0')",
        "def f():\n    return g()\nkeep(f)",
    )
    assert my_act().f() == 6


def test_a_decorator_goes_with_its_function_even_if_that_cannot_be_read():
    FILE.write_text(f"@staticmethod\ndef linear_forward(x)\n    pass\n{FORWARD}")
    take_ours("linear_forward")
    assert "@static" not in text() and "@static" in REPLACED.read_text("utf-8")


def test_a_forward_is_kept_before_its_backward_is_written():
    with pytest.raises(NotRightYet, match="Write rnn_cell_backward first"):
        sitting(FORWARD, "def rnn_cell_backward(ds, c):\n    raise NotImplementedError", KEEP)
    assert "mine" in text() and "backward" not in text()


def test_where_python_has_no_source_it_says_to_paste():
    exec("def f():\n    return 1", names := {})
    with pytest.raises(NotRightYet, match="paste it into my_act.py"):
        keep(names["f"])


def test_catching_up_adds_what_is_missing_with_a_label_and_replaces_nothing(capsys):
    sitting(PAIR)
    catch_up(5)
    assert "mine" in text() and hasattr(my_act(), "halting_unit_backward")
    assert not hasattr(my_act(), "mean_field_forward")
    assert text().count(LABEL) == text().count("def ") - 2
    assert "lacked these" in capsys.readouterr().out
    catch_up(5)
    assert capsys.readouterr().out == ""


def test_a_further_chapter_gets_no_answers_to_the_others():
    catch_up(16)
    assert "cost_forward" in text() and "lstm" not in text()


def test_their_half_is_never_joined_to_ours(capsys):
    sitting(FORWARD, "keep(rnn_cell_forward)")
    catch_up(3)
    assert not hasattr(my_act(), "rnn_cell_backward")
    assert "would not fit your cache" in capsys.readouterr().out


def test_keeping_one_half_removes_our_other_half():
    take_ours("rnn_cell_forward")
    sitting(FORWARD, "keep(rnn_cell_forward)")
    assert "mine" in text() and "backward" not in text()


def test_ours_is_in_use_at_once_with_all_that_it_needs(capsys):
    stub = "def answer_forward():\n    raise NotImplementedError"
    names = sitting(
        stub, "take_ours('answer_backward')", "check(answer_forward)", "keep(answer_forward)"
    )
    assert names["answer_forward"].__module__ == "my_act" and "def has_halted" in text()
    assert "Right.\nanswer_forward: supplied by the course" in capsys.readouterr().out
    with pytest.raises(NotRightYet, match="No chapter has a function called 'linear'"):
        take_ours("linear")


def test_taking_ours_loses_nothing():
    sitting(PAIR, "take_ours('rnn_cell_backward')")
    assert "mine" not in text() and FORWARD.strip() in REPLACED.read_text("utf-8")


def test_a_worked_notebook_leaves_the_readers_own_and_labels_the_rest(capsys):
    sitting(FORWARD, "keep(rnn_cell_forward)")
    for pair in "rnn_cell", "linear":
        halves = [f"{pair}_forward", f"{pair}_backward"]
        code = "\n".join([*(REFERENCE[half].text for half in halves), f"keep({', '.join(halves)})"])
        sitting(*worked_cells(code, 2))
    assert "mine" in text() and "rnn_cell_backward" not in text() and text().count(LABEL) == 2
    assert "has your own, and keeps it" in capsys.readouterr().out


def test_a_worked_notebook_saves_its_weights_apart():
    np.savez("paper_weights.npz", mine=1)
    names = sitting(
        *worked_cells('np.savez("paper_weights.npz", ours=2)\nw = np.load("paper_weights.npz")', 9)
    )
    with names["w"] as worked, np.load("paper_weights.npz") as own:
        assert (worked.files, own.files) == (["ours"], ["mine"])


def test_what_was_imported_earlier_calls_the_new_functions():
    sitting("def f():\n    return 1\ndef g():\n    return f()\nkeep(g)")
    names = sitting("from my_act import g", "def f():\n    return 2\nkeep(f)")
    assert names["g"]() == 2


def test_a_new_file_says_where_it_is_and_other_copies_are_noticed(tmp_path, capsys):
    Path("exercises").mkdir()
    Path("exercises/my_act.py").touch()
    Path("my_act (1).py").touch()
    catch_up(3)
    said = capsys.readouterr().out
    assert str(tmp_path) in said and "in exercises too" in said and "my_act (1).py is not" in said


def test_an_empty_file_gets_its_import():
    FILE.touch()
    catch_up(3)
    assert my_act().rnn_cell_forward(np.eye(2), np.eye(2), np.eye(2))[0].shape == (2, 2)


def test_catching_up_and_a_later_check_both_name_the_wrong_function_of_the_file(capsys):
    sitting(PAIR.replace("@ cache[1]", "@ cache[1].T"))
    think = [REFERENCE[f"think_{half}"].text for half in ("forward", "backward")]
    sitting("catch_up(8)\nfrom my_act import *", *think, "check(think_forward, think_backward)")
    assert capsys.readouterr().out.count("not right yet: rnn_cell_backward (chapter 2).") == 2


@pytest.mark.parametrize(
    ("release", "scores"),
    [
        ("released_my_act.txt", [10, 15, 10, 10, 10]),
        ("released_labelled_my_act.txt", [10, 0, 0, 0, 0]),
    ],
)
def test_the_file_of_a_release_opens_whole_and_is_marked(cli, release, scores):
    shutil.copy((FIXTURES / release), FILE)
    tests = cli("lab", "check", FILE, "--exercises=1-4 8", "--json").json["tests"]
    assert [test["score"] for test in tests] == scores
    before = text()
    catch_up(10)
    assert all(function in text() for function in before.split("\n\n\n"))


ALONE = """
import sys
sys.modules["act_numpy"] = None
from my_act import *

rng = np.random.default_rng(0)
def loss_of(w, batch):
    return parity_loss(w, *batch, 0.01, 10)

w = random_weights(rng, 3, 12, 1)
batch = parity_batch(rng, 200, 3)
assert max(gradient_errors(lambda w: loss_of(w, batch), w).values()) < 1e-6
w = train(w, lambda w, _: loss_of(w, parity_batch(rng, 32, 3))[1], 600, 0.03)
assert loss_of(w, batch)[0] < 0.1
"""


def test_after_chapter_8_the_file_checks_and_trains_with_numpy_alone():
    catch_up(9)
    Path("alone.py").write_text(ALONE, encoding="utf-8")
    subprocess.run([sys.executable, "alone.py"], check=True)


@pytest.mark.parametrize("is_own", [True, False], ids=["own", "reference"])
def test_the_notebook_prints_think_renamed_and_unlabelled_and_keeps_nothing(is_own, capsys):
    think = f"{REFERENCE['think_forward'].text}\n\n{REFERENCE['think_backward'].text}"
    if is_own:
        think = think.replace("caches", "my_caches")
        sitting("catch_up(chapter=9)", f"{think}\nkeep(think_forward, think_backward)")
    sitting("catch_up(chapter=9)")
    before = FILE.read_text("utf-8")
    capsys.readouterr()
    start, *_ = exercise_cells(REFERENCE["ripple_forward"].text, 9)
    sitting(start)
    assert capsys.readouterr().out.strip() == think.replace("think_", "ripple_")
    assert FILE.read_text("utf-8") == before
