"""Marking a class, choosing exercises, and the autograder."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.course.marking.submitting import notebook, write, zipped
from tests.course.stored import FIXTURES

SOLUTION = (Path(__file__).parents[1] / "exercises/another_hand.py").read_text(encoding="utf-8")
RIGHT = "def lstm_carry(p, outs, memories):\n    return p @ outs, p @ memories\n"  # 5 points
WRONG = RIGHT.replace("p @ memories", "memories[-1]")


def test_a_class_gets_a_row_and_feedback_for_everyone(cli):
    cells = (
        "%matplotlib inline\n!pip install x",
        "undefined()",
        SOLUTION + "x = (5\n    %len('ab'))",
    )
    half = SOLUTION + "def lstm_carry(p, outs, c): return p @ outs, c[-1]"
    write(
        "class",
        {
            "Zoë/my_act.py": half,
            "=cmd.ipynb": notebook(*cells),
            "007.docx": b"PK",
            ".DS_Store": "",
        },
    )
    for csv_file, out in ("first.csv", "first"), ("marks.csv", "notes"):
        options = "--all", "--exercises=1-10", f"--csv=class/{csv_file}", f"--out={out}", "--json"
        called = cli("lab", "check", "class", *options)
    students = [(s["name"], s["score"], len(s["tests"])) for s in called.json["students"]]
    assert students == [("007", 0, 10), ("=cmd", 100, 10), ("Zoë", 95, 10)] and called.code == 0
    assert "students: 3/3" in called.err
    rows = list(csv.DictReader(Path("class/marks.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["name"], r["score"], r["7 lstm_carry"]) for r in rows] == [
        ("'007", "0", "0"),
        ("'=cmd", "100", "5"),
        ("Zoë", "95", "0"),
    ]
    assert "Do you average it with p?" in Path("notes/Zoë.feedback.txt").read_text("utf-8")


def marks(cli, place, *options):
    called = cli("lab", "check", place, "--all", "--exercises=7", "--json", *options)
    return {row["name"]: row["score"] for row in called.json["students"]}


USES_MODULE = "from mixing import mix\ndef lstm_carry(p, s, c): return mix(p, s), mix(p, c)"
ATTEMPT = "Lab 1_aquill_attempt_2025-03-0{}-10-20-30"
DOWNLOADS = {
    "Canvas": {
        "quillada_101_9001_my_act.py": WRONG,
        "quillada_101_10007_my_act-1.py": USES_MODULE,
        "quillada_101_9003_mixing.py": "def mix(p, rows): return p @ rows",
        "quillada_101_text.html": "<p>Done.</p>",
        "fennbo_LATE_102_9002_my_act.py": WRONG,
    },
    "Moodle": {
        "Ada Quill_101_assignsubmission_file/my_act.py": RIGHT,
        "Ada Quill_101_assignsubmission_onlinetext_/onlinetext.html": "<p>Done.</p>",
        "Bo Fenn_102_assignsubmission_file/my_act.py": WRONG,
    },
    "Moodle, flat": {
        "Ada Quill_101_assignsubmission_file_lab.zip": zipped({"lab/my_act.py": RIGHT}),
        "Bo Fenn_102_assignsubmission_file_my_act.py": WRONG,
    },
    "Blackboard": {
        ATTEMPT.format(4) + ".txt": "Name: Ada Quill (aquill)\n",
        ATTEMPT.format(4) + "_my_act.py": WRONG,
        ATTEMPT.format(5) + ".txt": "Name: Ada Quill (aquill)\n",
        ATTEMPT.format(5) + "_second try.py": RIGHT,
        "Lab 1_bfenn_attempt_2025-03-04-11-00-00_my_act.py": WRONG,
    },
    "GitHub": {
        "lab-1-sample-ada/my_act.py": RIGHT,
        "lab-1-sample-ada/old/draft.py": WRONG,
        "lab-1-sample-bo/my_act.py": WRONG,
    },
}
ROSTER = """Name,ID,Username,github_username
Bo Fenn,102,bfenn,sample-bo
Ada Quill,101,aquill,sample-ada
Cy Moss,103,cmoss,sample-cy
"""


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_download_is_marked_as_it_comes_zipped_or_not(cli, platform):
    write("class", DOWNLOADS[platform])
    write(".", {"class.zip": zipped(DOWNLOADS[platform]), "roster.csv": ROSTER})
    wanted = {"Bo Fenn": 0, "Ada Quill": 5, "Cy Moss": 0}
    assert marks(cli, "class", "--roster=roster.csv") == wanted
    assert marks(cli, "class.zip", "--roster=roster.csv") == wanted
    assert sorted(marks(cli, "class").values()) == [0, 5]


def test_the_marks_go_into_the_export_and_an_absentees_cell_stays(cli):
    write("class", DOWNLOADS["Canvas"])
    export = 'Student,ID,Lab (7)\r\n"Quill, Ada",101,\r\n"Fenn, Bo",102,3\r\n"Moss, Cy",103,EX\r\n'
    write(".", {"export.csv": export})
    options = "--all", "--exercises=7", "--roster=export.csv", "--column=lab", "--out-of=5"
    out = cli("lab", "check", "class", *options, "--csv=upload.csv").out
    assert "Fenn, Bo: late" in out and "Moss, Cy: missing" in out
    assert Path("upload.csv").read_text() == 'Student,ID,Lab (7)\n"Quill, Ada",101,5\n'


@pytest.mark.parametrize(
    ("files", "roster", "wanted"),
    [
        pytest.param(
            {"fennbo_102_9001_my_act.py": RIGHT, "quillada_777_9002_my_act.py": RIGHT},
            ROSTER,
            {"Bo Fenn": 5, "Ada Quill": 0, "Cy Moss": 0, "quillada": 5},
            id="a namesake with another id is somebody else",
        ),
        pytest.param(
            {"quillada_1_9001_my_act.py": RIGHT, "quillada_2_9002_my_act.py": WRONG},
            "Ada Quill",
            {"Ada Quill": 0, "quillada": 5, "quillada (2)": 0},
            id="neither of two senders gets the one name",
        ),
        pytest.param(
            {
                ATTEMPT.format(4) + ".txt": "Name: Ada Quill (aquill)\n",
                ATTEMPT.format(4) + "_my_act.py": RIGHT,
            },
            "Ada Quill",
            {"Ada Quill": 5},
            id="only the receipt has the name",
        ),
    ],
)
def test_a_submission_goes_to_its_sender_or_to_nobody(cli, files, roster, wanted):
    write("class", files | {"roster.csv": roster})  # which is no submission
    assert marks(cli, "class", "--roster=class/roster.csv") == wanted


def test_strict_reaches_a_class(cli):
    borrowed = "from act_numpy import mean_field_forward as f\n"
    borrowed += "def lstm_carry(p, s, c): return f(p, s)[0], f(p, c)[0]"
    write("class", {"ada.py": borrowed, "bo/my_act.py": borrowed, "bo/more.py": ""})
    write("class", {"mosscy_103_9001_my_act.py": borrowed})
    assert set(marks(cli, "class").values()) == {5}
    assert set(marks(cli, "class", "--strict").values()) == {0}


def test_one_students_files_cannot_stop_the_marking(cli):
    write("class", {"ada.py": RIGHT, "bo/my_act.ipynb": "[" * 200_000, "cy.zip": "cut short"})
    assert marks(cli, "class") == {"ada": 5, "bo": 0, "cy": 0}


def test_the_choice_of_exercises_that_a_release_saved(cli):
    write("class", {"ada.py": SOLUTION})
    shutil.copy((FIXTURES / "released_class") / "exercises.txt", "class")
    (ada,) = cli("lab", "check", "class", "--all", "--json").json["students"]
    assert [test["score"] for test in ada["tests"]] == [10, 10, 30]


def test_a_file_that_is_no_gradebook_is_not_replaced(cli):
    write(".", {"roster.csv": "Ann Lee", "class/ann.py": ""})
    assert cli("lab", "check", "class", "--all", "--csv=roster.csv").code == 2
    assert Path("roster.csv").read_text() == "Ann Lee"


def test_students_follow_the_instructors_choice_and_cannot_change_it(cli):
    cli("lab", "start", "class/ann", "--exercises", "3-4, 9 = 30")
    stubs = Path("class/ann/my_act.py").read_text("utf-8")
    assert (
        stubs.count("NotImplementedError") == 5
        and "def rescaled_backward" in stubs
        and "rnn_cell_backward" not in stubs
    )
    exec(stubs, {"__name__": "__main__"})
    write("class/ann", {"my_act.py": SOLUTION})
    assert cli("lab", "check", "class/ann").out.endswith("50 of 50 points\n")
    write("class", {"exercises.txt": "7=3"})
    assert cli("lab", "check", "class", "--all", "--json").json["students"][0]["score"] == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_the_autograder_marks_with_its_own_copy_of_the_package(cli, tmp_path):
    cli("lab", "gradescope", "grader.zip", "--exercises=7=40 1", "--strict")
    with zipfile.ZipFile("grader.zip") as archive:
        archive.extractall("source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "-m venv" in archive.read("setup.sh").decode()
    borrowed = "import act_numpy\nassert 'source' in act_numpy.__file__\n"
    borrowed += (
        "def lstm_carry(p, s, c): return [act_numpy.mean_field_forward(p, a)[0] for a in (s, c)]"
    )
    write(
        ".",
        {
            "submission/lab/my_act.py": SOLUTION + borrowed,
            "venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"',
        },
    )
    Path("venv/bin/python").chmod(0o755)
    subprocess.run(
        ["bash", "source/run_autograder"],
        env=os.environ | {"AUTOGRADER": str(tmp_path)},
        check=True,
    )
    results = json.loads(Path("results/results.json").read_text())
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(10, 10), (0, 40)]


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"Bo Fenn/my_act.py": WRONG, "Bo Fenn.zip": zipped({"my_act.py": RIGHT})}, "several"),
        ({"fennbo_102_1_my_act.py": WRONG, "fennbo_102_2_my_act (1).py": RIGHT}, "several"),
        ({"fennbo_102_1_my_act.py": RIGHT.replace("):", ")")}, "SyntaxError"),
        ({"Bo Fenn.py": "from absent import f\n" + RIGHT.replace("p @ outs", "f(p)")}, "absent"),
        ({"redteam_102_1_my_act.py": RIGHT}, "Is it a group?"),
        ({"quillada_102_1_my_act.py": RIGHT}, "has the name quillada of Ada Quill"),
    ],
)
def test_what_we_are_not_sure_of_leaves_the_cell_and_tells_no_score(cli, files, doubt):
    export = "Name,ID,Lab\nBo Fenn,102,4\nAda Quill,101,\n"
    write("class", files)
    write(".", {"export.csv": export})
    options = "--roster=export.csv", "--column=Lab", "--out-of=5", "--csv=upload.csv", "--out=notes"
    lines = cli("lab", "check", "class", "--all", "--exercises=7", *options).out.splitlines()
    assert lines[0].endswith("(!): 1") and lines[1].startswith("! Bo Fenn") and doubt in lines[1]
    assert Path("upload.csv").read_text() == "Name,ID,Lab\n"
    feedback = Path("notes/Bo Fenn_102.feedback.txt").read_text("utf-8")
    assert "earlier mark stands: 4" in feedback and "0" not in feedback


PARITY = "def running_parity(x):\n    return (x == 1).cumsum() % 2 * (x != 0)\n"  # 2 points
LABELLED = RIGHT.replace(":\n", ":  # supplied by the course, so it earns no marks\n")


def row_for(cli, files):
    write("class", files)
    called = cli("lab", "check", "class", "--all", "--exercises=7 11", "--json")
    (row,) = called.json["students"]
    return row


@pytest.mark.parametrize(
    ("files", "unmarked"),
    [
        ({"bo/my_act.py": PARITY, "bo/11.ipynb": notebook(RIGHT)}, "11.ipynb"),
        ({"bo/my_act.py": PARITY + LABELLED, "bo/gates.py": RIGHT}, "gates.py"),
        ({"bo/my_act.py": PARITY + WRONG, "bo/11.ipynb": notebook(RIGHT, LABELLED)}, "11.ipynb"),
        ({"bo/my_act.py": PARITY, "bo/11.ipynb": "cut short"}, "11.ipynb"),
        ({"bo_1_8_my_act.py": RIGHT, "bo_1_9_my_act-1.py": PARITY}, "bo_1_8_my_act.py"),
        (
            {
                ATTEMPT.format(4) + "_lab.zip": zipped({"first.py": RIGHT}),
                ATTEMPT.format(5) + "_my_act.py": PARITY,
            },
            "first.py",
        ),
    ],
)
def test_work_in_a_file_that_was_not_marked_makes_the_row_doubtful(cli, files, unmarked):
    row = row_for(cli, files)
    assert row["doubtful"] and f"{unmarked} was not marked" in row["note"]


@pytest.mark.parametrize(
    ("marked", "other"),
    [
        pytest.param(PARITY + RIGHT, WRONG, id="a draft of what passed"),
        pytest.param(PARITY + WRONG, WRONG + "  # the cell that was kept", id="the same mistake"),
        pytest.param(PARITY, LABELLED, id="a reference solution"),
        pytest.param(PARITY, "def lstm_carry(p, s, c):\n    raise NotImplementedError", id="stub"),
        pytest.param(PARITY, "from helper import lstm_carry", id="an import"),
    ],
)
def test_a_file_that_could_earn_nothing_more_raises_no_doubt(cli, marked, other):
    row = row_for(cli, {"bo/my_act.py": marked, "bo/11.ipynb": notebook(other)})
    assert not row["doubtful"], row["note"]


def test_the_courses_own_programs_are_nobodys_work(cli):
    assert cli("tutorials", "class/bo", "--students").code == 0
    write("class/bo/exercises", {"my_act.py": PARITY})
    (row,) = cli("lab", "check", "class", "--all", "--chapters=1-8", "--json").json["students"]
    assert (row["score"], row["note"]) == (2, "")


def test_a_missing_colon_leaves_the_score_as_it_stands_and_the_feedback(cli):
    write("class", {"bo.py": PARITY + RIGHT.replace("):", ")")})
    out = cli("lab", "check", "class", "--all", "--exercises=7 11", "--out=notes").out
    assert "(as it stands, 2 of 7)\nTo settle one" in out
    assert "The class was marked on exercises 7, 11, out of 7 points" in out
    feedback = Path("notes/bo.feedback.txt").read_text("utf-8")
    assert "not final" in feedback and "SyntaxError" in feedback and "2 of 7 points" in feedback


def test_work_that_may_be_a_classmates_is_not_shown(cli):
    write(".", {"class/quillada_102_1_my_act.py": WRONG, "roster.csv": ROSTER})
    cli("lab", "check", "class", "--all", "--exercises=7", "--roster=roster.csv", "--out=notes")
    feedback = Path("notes/Bo Fenn_102.feedback.txt").read_text("utf-8")
    assert "no mark yet" in feedback and "lstm_carry" not in feedback


def test_a_stray_line_costs_a_right_file_nothing(cli):
    write("class", {"ada.py": RIGHT + "lstm_carry(1)", "bo.py": "import absent\n" + RIGHT})
    rows = cli("lab", "check", "class", "--all", "--exercises=7", "--json").json["students"]
    assert [(row["score"], row["doubtful"]) for row in rows] == [(5, False)] * 2


def test_the_summary_has_the_share_who_passed_and_the_commonest_mistake(cli):
    write("class", {"ada.py": RIGHT, "bo.py": WRONG, "cy.py": "\n" + WRONG, "di.py": WRONG})
    out = cli("lab", "check", "class", "--all", "--exercises=7").out
    assert re.search(r"7 lstm_carry +25%", out)
    assert "3  7 lstm_carry: The memory is part of the state" in out
