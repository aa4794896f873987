"""Handing worksheets out to a class, and giving each mark to the student who earned it."""

import csv
import os
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

from act_numpy.course.worksheets.handouts import seed_for
from act_numpy.course.worksheets.step_sheet import worksheet_problem
from act_numpy.course.worksheets.trace import trace
from tests.course.marking.submitting import write, zipped
from tests.course.stored import FIXTURES


def test_a_class_has_problems_of_its_own_with_n_from_2_to_5():
    results = [trace(worksheet_problem(seed_for(f"student {n}", 0))) for n in range(40)]
    assert {r.n_updates for r in results} == {2, 3, 4, 5}
    assert len({r.problem for r in results}) == 40
    assert all(d.status == "ok" for r in results for d in r.differences)
    # Sheets are marked from the seed alone.
    assert worksheet_problem(2**32 + 7).h == (0.1, 0.1, 0.1, 0.2, 0.4)


def test_hand_out_collect_and_mark(cli):
    names = ["Ann Lee", "=1+1 <b>", "Cy/../x", "Di", "Ed"]
    Path("roster.txt").write_text("\n".join(names))
    options = "--roster=roster.txt", "--seed=0", "--out=w", "--json"
    students = cli("worksheet", *options).json["students"]
    sheets = sorted(Path("w/students").glob("*.txt"))
    keys = sorted(Path("w/keys").iterdir())
    assert "=1+1 &lt;b&gt;" in sheets[1].with_suffix(".html").read_text("utf-8")
    assert cli("worksheet", "--roster=roster.txt", "--out=w").code == 2

    (returned := Path("w/returned")).mkdir()
    answers = [key.read_text("utf-8").split("```")[1] for key in keys]
    (returned / "renamed.txt").write_text(sheets[0].read_text("utf-8") + answers[0], "utf-8")
    shutil.copy(sheets[1], returned)
    (returned / "c.txt").write_text(
        f"name = {names[2]}\nseed = {students[0]['seed']}\n{answers[0]}", "utf-8"
    )
    (returned / "Di.docx").write_bytes(b"PK\x03\x04")
    for name in "first", "marks":  # what the first marking writes is nobody's sheet
        options = "--csv", returned / f"{name}.csv", "--out", returned / name
        assert cli("worksheet", "--mark", returned, *options).code == 0
    rows = list(csv.DictReader((returned / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Ann Lee", "'=1+1 <b>", *names[2:]]
    ann, blank, copied, word, absent = rows
    assert (ann["score"], ann["note"], blank["score"], blank["N"]) == ("10", "", "0", "blank")
    assert "has the sheet of Ann Lee" in copied["note"] and int(copied["score"]) < 5
    assert "not plain text" in word["note"] and absent["note"] == "missing"

    shutil.move(returned, "elsewhere")
    assert "Ed: missing" in cli("worksheet", "--mark=elsewhere", "--roster=roster.txt").out
    alone = cli("worksheet", "--mark=elsewhere").out
    assert "max_score" not in alone  # an earlier gradebook is nobody's sheet
    assert "give --roster" in alone and "has the same sheet as Ann Lee" in alone


@pytest.fixture
def hand_out(cli):
    """Returns the names of the files, and a function that fills in somebody's sheet."""

    def call(roster, *options):
        Path("roster.csv").write_text(roster, "utf-8")
        assert cli("worksheet", "--roster=roster.csv", "--out=week", *options).code == 0
        blanks = sorted(Path("week/students").glob("*.txt"))
        keys = sorted(Path("week").glob("k*/*"))

        def filled(who, right):
            head = re.findall(r"(?m)^(?:name|seed|sheet) = .*", blanks[who].read_text("utf-8"))
            answers = re.findall(r"(?m)^\S+ = .*", keys[who].read_text("utf-8"))
            return "\n".join(head + answers[:right])

        return [blank.name for blank in blanks], filled

    return call


def marked(cli, files, *options):
    """Each file is newer than the one before it."""
    write("week/returned", files)
    for number, name in enumerate(files):
        os.utime(Path("week/returned", name), (1e9 + 60 * number,) * 2)
    return cli("worksheet", "--mark=week/returned", "--json", *options).json


def scores(reply):
    return [row["score"] for row in reply["students"]]


UPLOAD = "--csv=upload.csv", "--column=Week 1", "--out-of=10"
MOODLE = "{}_10{}_assignsubmission_file/answers.txt"


@pytest.mark.parametrize(
    ("names", "paths"),
    [
        (["Lê Anh", "Le Anh"], ["{}", "{}"]),
        (["Lê Anh", "Le Anh"], ["a.txt", "b.txt"]),
        (["Hùng", "Hưng"], ["{}", "{}"]),
        (["मीना", "मोना"], ["{}", "{}"]),
        (["Mark", "Ida"], ["to mark/{}", "to mark/{}"]),
        (["Ann Lee", "Joann Leeds"], ["LEE, ann/x.txt", "joannleeds.txt"]),
        (["Ada Quill", "Ada Quill"], ["01-Ada-Quill (2).txt", "{}"]),
        (["Ada Quill", "Ada Quill"], [MOODLE.format("Ada Quill", n) for n in (2, 1)]),
        (["Ada Quill", "Bo Fenn"], ["quillada_7_1_a.txt", "fennbo_LATE_8_2_a-1.txt"]),
        (["Zoë Ng", "Bo Fenn"], [unicodedata.normalize("NFD", MOODLE.format("ZOË  NG", 1)), "{}"]),
    ],
)
def test_each_sheet_reaches_its_author_from_a_folder_or_a_zip(cli, hand_out, names, paths):
    handed, filled = hand_out("\n".join(names))
    files = {paths[n].format(handed[n]): filled(n, right) for n, right in enumerate([10, 6])}
    reply = marked(cli, files)
    assert scores(reply) == [10, 6] and reply["doubtful"] == 0
    write("week", {"download.zip": zipped(files)})
    assert scores(cli("worksheet", "--mark=week/download.zip", "--json").json) == [10, 6]


def test_a_sheet_in_a_classmates_folder_is_its_authors_and_is_pointed_out(cli, hand_out):
    handed, filled = hand_out("Mark\nIda")
    reply = marked(cli, {f"Mark/{handed[0]}": filled(0, 10), f"Mark/{handed[1]}": filled(1, 6)})
    assert scores(reply) == [10, 6] and reply["students"][1]["note"] == "has the folder of Mark"


def test_a_copied_sheet_leaves_its_authors_mark_alone(cli, hand_out):
    handed, filled = hand_out("Ada Quill\nBo Fenn")
    copy = f"Bo Fenn_102_assignsubmission_file/{handed[0]}"
    reply = marked(cli, {MOODLE.format("Ada Quill", 1): filled(0, 10), copy: filled(0, 6)})
    ada, bo = reply["students"]
    assert (ada["score"], ada["doubtful"], reply["doubtful"]) == (10, False, 1)
    assert bo["doubtful"] and "has the sheet of Ada Quill" in bo["note"]


def test_the_platforms_id_outranks_the_name_and_the_sheet(cli, hand_out):
    _, filled = hand_out("Name,ID\nAda Quill,7\nAda Quill,8")
    reply = marked(cli, {"quillada_8_1_a.txt": filled(0, 10)})
    first, second = reply["students"]
    assert first["note"] == "missing" and (second["id"], second["doubtful"]) == ("8", True)


def test_a_submission_that_fits_two_students_or_none_has_a_row_of_its_own(cli, hand_out):
    hand_out("Ada Quill\nAda Quill")
    reply = marked(cli, {MOODLE.format("Ada Quill", 1): "N = 2", "stranger.txt": "N = 2"})
    notes = [row["note"].split(";")[0] for row in reply["students"]]
    assert notes[:2] == ["missing", "missing"] and reply["doubtful"] == 2
    assert notes[2:] == ["fits Ada Quill and Ada Quill (2)", "not on the class list"]


def test_two_different_sheets_are_doubtful_but_a_copy_a_blank_and_a_photo_are_not(cli, hand_out):
    _, filled = hand_out("Ada Quill")
    files = {"a.txt": filled(0, 6), "copy.txt": filled(0, 6), "blank.txt": filled(0, 0)}
    (ada,) = marked(cli, files | {"Ada Quill.jpg": b"\xff\xd8\0"})["students"]
    assert (ada["score"], ada["doubtful"]) == (6, False) and "of 4 files" in ada["note"]
    (ada,) = marked(cli, {"newer.txt": filled(0, 10)})["students"]
    assert ada["doubtful"] and "different answers" in ada["note"]


@pytest.mark.parametrize("line", ["seed = {} (mine)", "seed = {}000000", "seed = mine"])
def test_a_seed_that_cannot_be_read_costs_nothing_where_it_is_known(cli, hand_out, line):
    _, filled = hand_out("Ada Quill", "--seed=0")
    seed = seed_for("Ada Quill", 0)
    reply = marked(cli, {"a.txt": filled(0, 10).replace(f"seed = {seed}", line.format(seed))})
    assert scores(reply) == [10] and "a.txt, line 2" in reply["students"][0]["note"]
    alone = "worksheet", "--mark=week/returned/a.txt"
    assert "a.txt, line 2" in cli(*alone).err
    assert cli(*alone, f"--seed={seed}", "--json").json["score"] == 10


def test_a_doubtful_row_replaces_no_mark_in_the_export(cli, hand_out):
    _, filled = hand_out("Name,ID,Week 1\nAda Quill,7,9\nBo Fenn,8,9\nCy Orr,9,-\n")
    files = {"quillada_7_1_a.pdf": b"%PDF-1.7", "fennbo_8_2_a.txt": filled(1, 6)}
    files["fennbo_9_3_a.txt"] = filled(2, 4)
    reply = marked(cli, files, "--roster=roster.csv", *UPLOAD, "--replace")
    assert reply["doubtful"] == 2 and reply["kept"] == {"Ada Quill": "9"}
    assert Path("upload.csv").read_text().splitlines()[1:] == ["Bo Fenn,8,6"]


def test_the_seed_of_the_round_reaches_the_sheets_and_the_marking(cli, hand_out):
    _, filled = hand_out("Ada Quill", "--seed=3")
    assert f"seed = {seed_for('Ada Quill', 3)}" in filled(0, 0)
    Path("week/class.json").unlink()
    files = {"a.txt": filled(0, 10)}
    assert marked(cli, files, "--roster=roster.csv", "--seed=3")["doubtful"] == 0
    assert marked(cli, files, "--roster=roster.csv")["doubtful"] == 1


def test_namesakes_keep_their_sheets_when_the_export_changes_its_order(cli, hand_out):
    _, filled = hand_out("Name,ID\nAda Quill,7\nAda Quill,8")
    Path("later.csv").write_text("Name,ID,Week 1\nAda Quill,8,\nAda Quill,7,\n")
    files = {"quillada_7_1_a.txt": filled(0, 10), "quillada_8_2_a.txt": filled(1, 6)}
    marked(cli, files, "--roster=later.csv", *UPLOAD)
    assert Path("upload.csv").read_text() == "Name,ID,Week 1\nAda Quill,8,6\nAda Quill,7,10\n"


def test_a_student_who_joins_late_does_not_take_a_namesakes_sheet(cli, hand_out):
    _, filled = hand_out("Name,ID\nAda Quill,7")
    Path("later.csv").write_text("Name,ID\nAda Quill,8\nAda Quill,7\n")
    new, old = marked(cli, {"a.txt": filled(0, 10)}, "--roster=later.csv")["students"]
    assert (new["note"], old["score"]) == ("missing", 10) and new["seed"] != old["seed"]


WITH_IDS = [("Ada Quill", 10), ("Ada Quill (2)", 8), ("Lê Anh", 6), ("Bo Fenn", 0)]
STORED = {
    "released_class": [
        ("Ada Quill", 10),
        ("Ada Quill (2)", 8),
        ("मीना", 6),
        ("Lê Anh", 4),
        ("Fenn, Bo", 0),
    ],
    "released_class_with_ids": WITH_IDS,
    "released_network_class": [(name, 2 * score) for name, score in WITH_IDS],
    "secret_class": WITH_IDS,
}


@pytest.mark.parametrize("folder", STORED)
def test_a_class_that_a_release_handed_out_is_marked_as_it_was(cli, folder):
    """The code of each release wrote its folder. Never write one again with later code."""
    returned = (FIXTURES / folder) / "returned"
    rows = cli("worksheet", "--mark", returned, "--json").json["students"]
    assert [(row["name"], row["score"]) for row in rows] == STORED[folder]
    assert [row["note"] for row in rows] == [""] * (len(rows) - 1) + ["missing"]


def test_a_released_class_with_no_seed_is_marked_away_from_its_class_list(cli):
    stored = FIXTURES / "released_class_with_ids"
    shutil.copytree(stored / "returned", "elsewhere")
    write(".", {"roster.csv": "Name,ID\nAda Quill,8\nAda Quill,7\nLê Anh,9\n"})
    reply = cli("worksheet", "--mark=elsewhere", "--roster=roster.csv", "--json").json
    assert scores(reply) == [10, 8, 6] and reply["doubtful"] == 0


@pytest.mark.parametrize("kind", [[], ["--network"]])
def test_nothing_that_a_student_gets_makes_the_key(cli, hand_out, kind):
    _, filled = hand_out("Ada Quill", *kind)
    (row,) = marked(cli, {"a.txt": filled(0, 7)}, "--out=notes")["students"]
    assert (row["score"], row["doubtful"]) == (7, False)
    for path in [*Path("week/students").iterdir(), *Path("notes").iterdir()]:
        assert not re.search(r"\d{8}|seed", path.read_text("utf-8")), path

    own = "worksheet", "--mark=week/returned/a.txt", *kind
    assert "a sheet to hand in" in cli(*own).err and "to hand in" in cli(*own, "--seed=7").err
    assert cli(*own, f"--seed={row['seed']}", "--json").json["score"] == 7
    assert "--mark" not in Path("week/all-sheets.html").read_text("utf-8")


def test_a_class_with_a_seed_marks_its_own_sheets(cli, hand_out):
    _, filled = hand_out("Ada Quill", "--seed=3")
    write(".", {"mine.txt": filled(0, 10)})
    assert cli("worksheet", "--mark=mine.txt").code == 0


def test_last_weeks_sheet_is_another_problem_and_is_doubtful(cli, hand_out):
    _, filled = hand_out("Ada Quill")
    last_weeks = filled(0, 10)
    shutil.move("week", "last week")
    hand_out("Ada Quill")
    assert Path("week/class.json").read_bytes() != Path("last week/class.json").read_bytes()
    (ada,) = marked(cli, {"a.txt": last_weeks})["students"]
    assert ada["doubtful"] and "answers another sheet" in ada["note"]


@pytest.mark.parametrize("options", [[], ["--roster=roster.csv"]])
def test_secret_sheets_are_refused_away_from_their_class_list(cli, hand_out, options):
    _, filled = hand_out("Ada Quill")
    write("elsewhere", {"a.txt": filled(0, 10)})
    assert "beside the class.json" in cli("worksheet", "--mark=elsewhere", *options).err


def test_blind_marking_finds_each_problem_by_its_sheet(cli, hand_out):
    _, filled = hand_out("Ada Quill\nBo Fenn\nCy Orr\nDi Moss")
    rows = "".join(f"Participant 10{n},,10.00,-\n" for n in range(5))
    write(".", {"blind.csv": f"Identifier,Grade,Maximum grade,Last modified (grade)\n{rows}"})
    practice = "seed = 7\nN = 3"
    sheets = filled(1, 6), filled(0, 10), filled(2, 9), filled(2, 9), practice
    files = {MOODLE.format("Participant", n): sheet for n, sheet in enumerate(sheets)}
    reply = marked(cli, files, "--roster=blind.csv", *UPLOAD)
    assert [row["doubtful"] for row in reply["students"]] == [False, False, True, True, True]
    uploaded = Path("upload.csv").read_text().splitlines()[1:]
    assert uploaded == ["Participant 100,6,-", "Participant 101,10,-"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("paper", ["letter", "A4"])
@pytest.mark.slow
def test_the_longest_sheet_fits_one_page(hand_out, paper):
    hand_out(f"{'Wolfeschlegel ' * 7}\nBo Fenn", "--network", "--seed=1")
    page = Path("week/all-sheets.html").read_text("utf-8")
    write(".", {"sized.html": f"{page}<style>@page {{ size: {paper} }}</style>"})
    options = "--headless", "--no-sandbox", "--disable-background-networking", "--user-data-dir=own"
    command = ["chromium", *options, "--print-to-pdf=sheets.pdf", "sized.html"]
    subprocess.run(command, check=True, timeout=120)
    assert len(re.findall(rb"/Type /Page\b", Path("sheets.pdf").read_bytes())) == 2


def test_a_class_goes_through_the_weights(cli, hand_out):
    _, filled = hand_out("Ada Quill\nBo Fenn", "--network", "--seed=0")
    reply = marked(cli, {"a.txt": filled(0, 20), "b.txt": filled(1, 7)})
    assert scores(reply) == [20, 7] and reply["doubtful"] == 0
    Path("week/class.json").unlink()
    assert marked(cli, {}, "--roster=roster.csv", "--network")["doubtful"] == 0
    assert marked(cli, {}, "--roster=roster.csv")["doubtful"] == 2


def test_ctrl_c_leaves_no_half_of_a_class(cli, monkeypatch):
    Path("roster.csv").write_text("Ada Quill\nBo Fenn")
    make_folder = Path.mkdir

    def interrupted(folder, **options):
        if folder.name == "keys":
            raise KeyboardInterrupt
        make_folder(folder, **options)

    monkeypatch.setattr(Path, "mkdir", interrupted)
    assert cli("worksheet", "--roster=roster.csv", "--out=week").code == 130
    assert list(Path("week").rglob("*.*")) == []
