"""The lab's commands, and what only a second process can survive."""

import multiprocessing
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from act_numpy.course.book.live.cells import file_sections
from act_numpy.course.book.live.sections import REST, drafts_from
from act_numpy.course.exercises.catalogue import EXERCISES, chosen_exercises
from act_numpy.course.exercises.readers_file.program import program_of
from act_numpy.course.marking.lab.grader import Marking, mark_submission
from act_numpy.course.marking.lab.submission import code_in, scratch_copy
from act_numpy.guards.limits import InputError
from tests.course.marking.submitting import notebook, write, zipped

SOLUTION = (Path(__file__).parents[1] / "exercises/another_hand.py").read_text("utf-8")
MANUAL = (Path(__file__).parents[3] / "docs/marking-labs.md").read_text("utf-8")
PRIVATE = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]
FOR_STUDENTS = (Path(__file__).parents[3] / "docs/lab.md").read_text("utf-8")
RIGHT = "def lstm_carry(p, outs, memories):\n    return p @ outs, p @ memories\n"
WRONG = RIGHT.replace("p @ memories", "memories[-1]")
STUB = "def lstm_carry(p, outs, memories):\n    raise NotImplementedError\n"
OURS = RIGHT.replace(":\n", ":  # supplied by the course, so it earns no marks\n")


def marks(folder, files, choice="7", **options):
    write(folder, files)
    return mark_submission(folder, Marking(chosen_exercises(choice), **options)).marks


def test_the_untouched_stubs_score_nothing_and_can_be_imported(cli):
    path = cli("lab", "start", "my lab", "--json").json["answers"]
    subprocess.run([sys.executable, path], check=True)
    called = cli("lab", "check", "my lab", "--json")
    assert (called.code, called.json["score"], len(called.json["tests"])) == (1, 0, len(EXERCISES))
    for test in called.json["tests"]:
        assert list(test) == ["name", "score", "max_score", "output"]
        assert re.fullmatch(r"(\w+: not written yet\n?)+", test["output"])


def test_a_file_in_another_style_gets_full_marks_and_its_progress_by_chapter(cli):
    write(".", {"my_act.py": SOLUTION})
    called = cli("lab", "check", "my_act.py", "--chapters=1-10", "--exercises=7 9-10")
    assert called.code == 0 and re.search(r"\n(\d+) of \1 points\n$", called.out)
    out = cli("lab", "check", "my_act.py").out
    assert re.search(r"Chapter 2 +26 / 26\n +rnn_cell +10 / 10\n", out)
    assert re.search(r"\nThe main path: (\d+) of \1 points\n", out)
    assert re.search(r"Chapter 14 +0 / 2 +not written yet\n", out)


def test_start_adds_to_a_file_only_what_it_lacks(cli):
    write(".", {"my_act.py": "# my work\n" + RIGHT})
    for _ in range(2):
        assert cli("lab", "start", ".", "--exercises=7 8").code == 0
    text = Path("my_act.py").read_text("utf-8")
    assert "# my work\n" + RIGHT in text and text.count("raise NotImplementedError") == 2
    assert re.search("def has_halted.*supplied by the course", text)
    assert cli("lab", "check", ".").out.endswith("5 of 15 points\n")
    assert cli("lab", "start", ".", "--exercises=9").code == 2  # exercises.txt says otherwise
    assert Path("my_act.py").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "{start,check,gradescope}"),
        (["mark", "."], "invalid choice"),
        (["check"], "DIR"),
        (["check", "nowhere.py"], "there is no nowhere.py"),
        (["check", "notes.ipynb"], "damaged, or no notebook"),
        (["check", "other.py"], "found none of the chosen functions"),
        (["check", ".", "--csv=x"], "add --all"),
        (["start", "d", "--exercises=99"], "no choice of exercises"),
        (["start", "d", "--extra=nowhere.py"], "cannot use nowhere.py"),
        (["start", "d", "--extra=other.py"], "no list called EXERCISES"),
        (["start", "notes.ipynb"], "it is a file"),
    ],
)
def test_a_wrong_call_gets_one_line(cli, args, message):
    write(".", {"notes.ipynb": "", "other.py": "def rnn_backward(): pass"})
    called = cli("lab", *args)
    assert (called.code, called.out, called.err.count("\n")) == (2, "", 1)
    assert message in called.err


@pytest.mark.parametrize(
    "files",
    [
        {"lab/my_act.py": RIGHT, "lab/.ipynb_checkpoints/my_act-checkpoint.py": WRONG},
        {"My_Act.py": RIGHT, "answers.py": WRONG, "07.ipynb": notebook(WRONG)},
        {"my_act (1).py": RIGHT, "my_act.py": OURS},
        {"exercises/my_act.py": RIGHT, "notebooks/my_act.py": OURS},
        {"lab.py": RIGHT, "copy.py": RIGHT, "my_act.py": STUB, "plot.py": "x"},
        {"a.zip": zipped({"lab/my_act.py": RIGHT, "__MACOSX/lab/._my_act.py": "x"})},
        {"a.zip": zipped({"b.ZIP": zipped({"MINE.PY": RIGHT})})},
    ],
)
def test_the_file_is_found(tmp_path, files):
    write(tmp_path / "in", files)
    assert scratch_copy(tmp_path / "in", ["lstm_carry"], tmp_path).copy.read_text("utf-8") == RIGHT


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"report.pdf": "x"}, "found none of the chosen functions.*report.pdf"),
        ({"my_act.py": RIGHT, "my_act (1).py": WRONG}, r"several files .*my_act \(1\).py"),
        ({"a.zip": "cut short"}, "cannot unpack a.zip"),
    ],
)
def test_none_or_several_give_the_reason(cli, tmp_path, files, reason):
    write("d", files)
    with pytest.raises(InputError, match=reason):
        scratch_copy(Path("d"), ["lstm_carry"], tmp_path)
    called = cli("lab", "check", "d", "--json")
    assert called.code == 2 and re.search(reason, called.json["output"])


def test_only_a_call_without_all_is_told_to_add_it(cli):
    write("class/ada", {"one.py": RIGHT, "two.py": WRONG})
    assert "add --all" in cli("lab", "check", "class").err
    out = cli("lab", "check", "class", "--all").out
    assert "several files" in out and "--all" not in out


def test_the_feedback_begins_with_what_was_marked_and_what_was_not(cli):
    write(".", {"my_act.py": STUB, "lab.py": WRONG, "07.ipynb": notebook(RIGHT)})
    assert cli("lab", "check", ".", "--exercises=1-3 7=4").out.splitlines()[:2] == [
        "Marked lab.py on exercises 1-3, 7, out of 39 points",
        "07.ipynb was not marked, but has its own lstm_carry",
    ]


@pytest.mark.parametrize("broken", ["lstm_carry((p,", "lstm_carry(p, p,"])
def test_a_syntax_error_costs_its_own_function_and_is_named(tmp_path, broken):
    found = marks(tmp_path, {"my_act.py": SOLUTION.replace("lstm_carry(p,", broken)}, "1-10")
    (failed,) = [mark for mark in found if not mark.passed]
    assert failed.exercise.number == 7
    assert re.search(r"SyntaxError in line \d+", failed.feedback) and "SyntaxError" in failed.doubt


UNRULY = """
import os
def cost_forward(h, losses, tau): os._exit(0)
def relative_error(a, b): print(a); os.write(1, b"past sys.stdout")
def ponder_cost_forward(N, R): globals()["numpy"] = None
def cross_entropy_forward(y, t):
    while True: print(1)
"""


def test_marking_goes_on_after_a_crash_and_one_answer_spoils_no_other(tmp_path, capfd):
    found = marks(tmp_path, {"my_act.py": SOLUTION + UNRULY}, "14 16 20 5 21 25 7")
    assert [mark.score for mark in found] == [0, 0, 10, 0, 6, 0, 5]
    assert "ended Python" in found[5].doubt and "your code printed" in found[0].feedback
    assert capfd.readouterr() == ("", "")


def test_what_the_count_of_steps_misses_is_stopped_by_the_clock_and_is_doubtful(tmp_path):
    sleeping = "import time\ndef running_parity(x): time.sleep(999)"
    (mark,) = marks(tmp_path, {"my_act.py": sleeping}, "11", seconds=0.5)
    assert "still ran after 0.5 s" in mark.doubt and multiprocessing.active_children() == []


def test_a_file_that_cannot_be_run_to_its_end_is_refused_once(tmp_path):
    write(tmp_path, {"my_act.py": RIGHT + "import os\nos._exit(0)"})
    result = mark_submission(tmp_path, Marking(EXERCISES))
    assert "my_act.py cannot be run to its end" in result.refusal


def test_what_was_skipped_is_reported_and_makes_only_an_error_doubtful(cli):
    write(".", {"my_act.py": WRONG + "K = 1 / 0\ndef running_parity(x): return K"})
    assert "line 3, `K = 1 / 0`, was skipped" in cli("lab", "check", ".", "--json").json["output"]
    assert [bool(mark.doubt) for mark in marks(Path(), {}, "11 7")] == [True, False]


def test_an_interrupt_does_not_wait_for_the_submission(tmp_path):
    (stop := threading.Event()).set()
    with pytest.raises(KeyboardInterrupt):
        marks(tmp_path, {"my_act.py": RIGHT}, stop=stop)
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    path = tmp_path / "my_act.py"
    path.write_text('if True:  # Zoë\n    name = "Zoë"[:2]\n', encoding=encoding, newline=newline)
    assert loaded(path, "name") == "Zo"


def loaded(path, name):
    with program_of(code_in(path)) as program:
        return program.names[name]


NOT_PYTHON = """! echo it's
files = !ls
len?
pip install (nothing
for n in 1, 2:
    %timeit -n 3 n + 1
def broken(:
    return 1
from google.colab import drive
while True: pass
raise SystemExit
"""


@pytest.mark.parametrize(
    "cells",
    [
        [NOT_PYTHON + RIGHT + NOT_PYTHON],
        [RIGHT, "%%writefile draft.py\n" + WRONG, "%%script false\n" + WRONG],
        ["%%writefile my_act.py\n" + RIGHT, "!act-numpy lab check ."],
        [WRONG, "%%time\n" + RIGHT],
        [" import numpy as np\n", RIGHT.replace("p @ outs", "np.dot(p, outs)")],
        ["from numpy import *  # all", RIGHT.replace("p @ outs", "dot(p, outs)")],
        [RIGHT, RIGHT.replace("return p", "return (p")],
        [RIGHT.replace("(p,", "(p: Unknown,")],
        ["K = [0]\nK[0] = 1", RIGHT.replace("p @ outs", "K[0] * p @ outs")],
    ],
)
def test_what_is_not_python_or_fails_in_a_notebook_is_skipped(tmp_path, cells):
    write(tmp_path, {"lab.ipynb": notebook(*cells)})
    out, memory = loaded(tmp_path / "lab.ipynb", "lstm_carry")(np.ones(2), np.eye(2), np.eye(2))
    assert out.tolist() == memory.tolist() == [1, 1]


def test_an_exercise_notebook_that_is_filled_in_earns_marks_and_a_worked_one_none(cli):
    worked = (Path(__file__).parents[3] / "tutorials/notebooks/02-rnn-cell.ipynb").read_text(
        "utf-8"
    )
    write(".", {"worked.ipynb": worked, "mine.ipynb": worked.replace("# supplied by the", "#")})
    assert cli("lab", "check", "mine.ipynb", "--chapters=2").out.endswith("26 of 26 points\n")
    assert "0 / 26   supplied by" in cli("lab", "check", "worked.ipynb", "--chapters=2").out


def test_the_manuals_private_exercise_is_handed_out_without_its_answer_and_marked(cli):
    write(".", {"private.py": PRIVATE})
    start, check = re.findall(r"^act-numpy (.*--extra.*)", MANUAL, re.M)
    assert cli(*start.split()).code == 0
    stubs = Path("handout/my_act.py").read_text("utf-8")
    assert "def gate_backward(dy, cache):" in stubs and "def rnn_cell_forward" in stubs
    assert "np.exp(-a))," not in stubs
    assert "def gate_forward" in drafts_from(stubs, file_sections())[REST]
    forward = "def gate_forward(x, a):\n    g = 1 / (1 + np.exp(-a))\n    return x * g, (x, g)\n"
    backward = "def gate_backward(dy, c): return dy * c[1], (dy * c[0] * c[1] * (1 - c[1])).sum(0)"
    codes = forward, forward + backward, forward + backward[:-6] + "mean(0)"
    files = {f"{n}/my_act.py": stubs + code for n, code in enumerate(codes)}
    write(".", {"submissions.zip": zipped(files)})
    assert [row["score"] for row in cli(*check.split(), "--json").json["students"]] == [5, 10, 5]
    without_extra = cli(*check.replace("--extra private.py --csv marks.csv", "").split())
    assert "'101' is no choice of exercises" in without_extra.err


@pytest.mark.parametrize(
    ("sign", "backward", "said"),
    [("a", "dy, dy[0]", "Does your gate open as a grows?"), ("-a", "dy, dy[0]", "dx is wrong")],
)
def test_feedback_on_a_private_exercise_has_no_number_of_its_cases(cli, sign, backward, said):
    code = "import numpy as np\n"
    code += f"def gate_forward(x, a):\n    print(x)\n    return x / (1 + np.exp({sign})), 0\n"
    code += f"def gate_backward(dy, cache):\n    return {backward}\n"
    write(".", {"private.py": PRIVATE, "my_act.py": code})
    options = "--exercises=101", "--extra=private.py", "--json"
    (test,) = cli("lab", "check", "my_act.py", *options).json["tests"]
    assert said in test["output"] and not re.search(r"\d", test["output"])


@pytest.mark.parametrize(("da", "is_right"), [("dp * h * used", True), ("dp * h", False)])
def test_a_student_can_check_a_private_exercise_that_returns_n(da, is_right):
    answer = f"""import numpy as np
def share_forward(h, a):
    N = 1 + int(np.argmax(np.cumsum(h) >= 0.4))
    used = np.arange(len(h)) < N
    return (h * a * used, N), (h, a, used)
def share_backward(dp, cache):
    h, a, used = cache
    return dp * a * used, {da}
"""
    recipe = re.search(r"```python\n(.*?share_forward.*?)```", FOR_STUDENTS, re.S)[1]
    reports = []
    with program_of(answer):
        exec(recipe, {"print": reports.append})
    assert reports[0].passed == is_right


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("101", "7", "has the number or name 7"),
        ('"a": [', '"b": [', "exercise 101: b is none of x, a, dy"),
        ("(dy, cache)", "(dout, cache)", "dout is none of"),
        ("dx, da =", "dx, db =", "backward returns db"),
        ('"y, cache = gate_forward(x, a)"', "gate_forward", "as a call in quotes"),
        ("def gate_forward", "def gate", "no function gate_forward"),
        ("[[2.0]]", "[[np.nan]]", "case 2 gives NaN"),
        ("[Slip(", "[(", "`slips` takes Slip"),
        ('"np.exp(-a)"', '"np.exp(-b)"', "`right` in your code"),
        ('"np.exp(a)"', '"np.exp(a +)"', "SyntaxError"),
        ('"np.exp(a)"', '"np.exp(-np.maximum(a, -50))"', "no case exposes the known mistake"),
    ],
)
def test_a_fault_in_a_private_exercise_is_the_lecturers(cli, old, new, message):
    write(".", {"private.py": PRIVATE.replace(old, new)})
    called = cli("lab", "start", "gates", "--extra=private.py")
    assert called.code == 2 and message in called.err
