"""What goes back to each platform: one column of marks, and a zip of feedback."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

from act_numpy.course.worksheets.worksheet import key_page
from tests.course.marking.submitting import notebook, write, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes,Essay (70),Week 1 (71),Final Score
,,,,,,,,Manual Posting,
    Points Possible,,,,,,(read only),5.00,20.00,(read only)
"Quill, Ada",7,007,aq,,A,shy,4.00,{},80
"Fenn, Bo",8,008,bf,,A,,,{},
"Student, Test",9,,t,,A,,,,
"""
WORKSHEET = """\
\ufeffIdentifier,Full name,Status,Grade,"Maximum grade","Last modified (grade)","Feedback comments"
"Participant 7","Ada Quill","Submitted for grading - 2 days 3 hours late -  - ",{},60.00,-,{}
"Participant 8","Bo Fenn","No submission - Assignment is overdue by: 3 days",,60.00,-,
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Last Access","Week 1 [Total Pts: {}] |31"
"Quill","Ada","aq","2025-03-04","{}"
"""
ON_CANVAS = "quillada_7_91_sheet.txt", "fennbo_LATE_8_92_sheet.txt"
ON_MOODLE = "Ada Quill_7_assignsubmission_file/sheet.txt"
ON_BLACKBOARD = "Week 1_aq_attempt_2025-03-04-10-20-30_sheet.txt"
UPLOAD = "--roster=export.csv", "--csv=upload.csv", "--column=Week 1"


def sheet(right):
    return "\n".join(key_page(7).split("```")[1].splitlines()[1 : right + 1])


@pytest.fixture
def mark(cli):
    """Everyone has problem 7. A submission is a text, or a number of right answers."""

    def call(export, files, *options, batch="first"):
        write(".", {"export.csv": export, "class.json": '{"Ada Quill": 7, "Bo Fenn": 7}'})
        write(batch, {k: sheet(v) if isinstance(v, int) else v for k, v in files.items()})
        return cli("worksheet", f"--mark={batch}", *UPLOAD, f"--out={batch} notes", *options)

    return call


def uploaded(path="upload.csv"):
    return list(csv.reader(io.StringIO(Path(path).read_text("utf-8-sig"))))


def replies(batch="first"):
    with zipfile.ZipFile(f"{batch} notes/feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas_gets_its_columns_up_to_section_and_ours_alone(mark):
    out = mark(CANVAS.format("", ""), {ON_CANVAS[0]: 8}).out
    assert Path("upload.csv").read_bytes() == (
        b"Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Week 1 (71)\r\n"
        b'"Quill, Ada",7,007,aq,,A,16\r\n'
    )
    assert "sets 1 of 2 entries" in out and "scaled from 10 to 20" in out


@pytest.mark.parametrize(
    ("options", "marks", "fates"),
    [
        ([], [], "stays stays"),
        (["--keep-best"], ["12"], "stays replaced"),
        (["--replace"], ["16", "12"], "replaced replaced"),
    ],
)
def test_a_mark_that_differs_is_listed_with_both_values(mark, options, marks, fates):
    out = mark(CANVAS.format("18.00", "5"), {ON_CANVAS[0]: 8, ON_CANVAS[1]: 6}, *options).out
    assert [row[-1] for row in uploaded()[1:]] == marks
    ada, bo = fates.split()
    words = " ".join(out.split())
    assert f"Quill, Ada 18.00 16 {ada} Fenn, Bo 5 12 {bo}" in words and "Fenn, Bo: late" in out
    feedback = Path("first notes/Quill, Ada_7.feedback.txt").read_text("utf-8")
    assert ("mark stands: 18.00" in feedback) == (ada == "stays") != ("8 of 10" in feedback)


def test_a_late_batch_is_another_upload_and_sends_nobodys_feedback_twice(mark):
    mark(CANVAS.format("", ""), {ON_CANVAS[0]: 8})
    everyone = {ON_CANVAS[0]: 8, ON_CANVAS[1]: 6}
    late = mark(CANVAS.format("16.00", ""), everyone, "--csv=late.csv", "--json", batch="late").json
    assert [(row[1], row[-1]) for row in uploaded("late.csv")[1:]] == [("8", "12")]
    assert list(replies()) == [ON_CANVAS[0]] and list(replies("late")) == [ON_CANVAS[1]]
    assert not late["differing"] and not late["kept"]


@pytest.mark.parametrize("option", ["--csv=upload.csv", "--csv=./export.csv", "--out=first notes"])
def test_no_file_is_overwritten(mark, option):
    mark(CANVAS.format("", ""), {ON_CANVAS[0]: 8})
    write("late", {ON_CANVAS[0]: sheet(3)})
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    refused = mark(CANVAS.format("", ""), {}, "--csv=late.csv", option, batch="late")
    assert refused.code == 2 and "never overwritten" in refused.err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_canvas_gets_feedback_under_the_name_of_a_text_that_it_has(mark):
    files = {"quillada_7_90_scan.pdf": "%PDF", ON_CANVAS[0]: 8, "fennbo_8_text.html": 6}
    mark(CANVAS.format("", ""), files)
    assert list(replies()) == [ON_CANVAS[0]] and "8 of 10 right" in replies()[ON_CANVAS[0]]
    assert len(uploaded()) == 3


def test_moodles_worksheet_gets_its_own_columns_whatever_column_is_named(mark):
    out = mark(WORKSHEET.format("", '"See me, Ada"'), {ON_MOODLE: 8}).out
    assert uploaded() == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 7", "Ada Quill", "48", "-"],
    ]
    assert "the upload before the zip" in out and "mark of 0" not in out
    assert "Ada Quill: 2 days 3 hours late" in out and "Bo Fenn: missing" in out
    assert list(replies()) == ["Ada Quill_7_assignsubmission_file_feedback.txt"]


@pytest.mark.parametrize(
    ("status", "may_change", "reason"),
    [("Draft (not submitted) -  - ", "Yes", "a draft"), ("Submitted for grading", "No", "locked")],
)
def test_a_draft_or_a_locked_grade_is_left_alone_and_listed(mark, status, may_change, reason):
    export = "Identifier,Full name,STATUS,Grade,Maximum grade,Grade Can Be Changed\n"
    export += f"Participant 7,Ada Quill,{status},,10,{may_change}\n"
    export += "Participant 8,Bo Fenn,Submitted for grading,,10,Yes\n"
    bos = "Bo Fenn_8_assignsubmission_file/sheet.txt"
    listed = mark(export, {ON_MOODLE: 8, bos: 6}, "--replace").out.splitlines()[1]
    assert listed.startswith("! Ada Quill") and reason in listed and "8 of 10" in listed
    assert uploaded()[1:] == [["Participant 8", "Bo Fenn", "6"]] and len(replies()) == 1


def test_the_zeros_that_moodle_may_skip_are_named(mark):
    out = mark(WORKSHEET.format("", ""), {ON_MOODLE: "N = 77"}).out
    assert uploaded()[1][2] == "0" and "mark of 0, so check these: Ada Quill" in out


def test_an_earlier_sheet_with_answers_that_the_later_lacks_is_doubtful(mark):
    files = {"quillada_7_90_a.txt": 8, "quillada_7_91_a.txt": 3}
    files |= {"fennbo_8_92_a.txt": "N = 77", "fennbo_8_93_a.txt": 6}
    out = mark(CANVAS.format("", ""), files).out
    assert "! Quill, Ada: quillada_7_90_a.txt was not marked, but answers" in out
    assert [(row[1], row[-1]) for row in uploaded()[1:]] == [("8", "12")]


@pytest.mark.parametrize("old", ["", "18"])
def test_feedback_names_the_file_and_the_total(mark, old):
    mark(CANVAS.format(old, ""), {ON_CANVAS[0]: 8})
    feedback = Path("first notes/Quill, Ada_7.feedback.txt").read_text("utf-8")
    assert "Marked sheet.txt on the worksheet's questions, out of 10 points" in feedback


def test_on_canvas_the_feedback_for_a_notebook_or_a_zip_opens_as_one(cli):
    code = "def lstm_carry(p, outs, memories):\n    return p @ outs, p @ memories\n"
    files = {"quillada_7_1_lab.ipynb": notebook(code), "quillada_7_2_report.pdf": "%PDF"}
    write("in", files | {"fennbo_8_3_lab.zip": zipped({"my_act.py": code})})
    cli("lab", "check", "in", "--all", "--exercises=7", "--out=notes")
    with zipfile.ZipFile("notes/feedback.zip") as archive:
        (cell,) = json.loads(archive.read("quillada_7_1_lab.ipynb"))["cells"]
        inner = zipfile.ZipFile(archive.open("fennbo_8_3_lab.zip")).read("feedback.txt")
    assert "Marked lab.ipynb" in cell["source"] and b"5 of 5 points" in inner


def test_moodles_gradebook_states_no_maximum(mark):
    export = "First name,Last name,Email address,Assignment: Week 1 (Real)\nAda,Quill,a@b.org,-\n"
    assert "give --out-of N" in mark(export, {ON_MOODLE: 8}).err
    assert not Path("upload.csv").exists()
    mark(export, {}, "--out-of=60")
    assert uploaded()[1] == ["Ada", "Quill", "a@b.org", "48"]


@pytest.mark.parametrize(
    ("points", "old", "options", "new"),
    [
        ("20 Score", "Needs Grading", [], "16"),
        ("20 Percentage", "", [], "80"),
        ("20 Percentage", "85.00", ["--keep-best"], None),
        ("20 Score", "Needs Grading(12.00)", [], None),
        ("20 Score", "Needs Grading(12.00)", ["--keep-best"], "16"),
        ("20 Score", "Needs Grading(18.00)", ["--keep-best"], None),
        ("20 Score", "Exempt", ["--replace"], None),
        ("1,000.00 Score", "", [], "800"),
    ],
)
def test_blackboard_gets_quoted_cells_in_the_columns_units(mark, points, old, options, new):
    assert mark(BLACKBOARD.format(points, old), {ON_BLACKBOARD: 8}, *options).code == 0
    header, *rows = Path("upload.csv").read_text().splitlines()
    assert header == f'"Last Name","First Name","Username","Week 1 [Total Pts: {points}] |31"'
    assert rows == ([f'"Quill","Ada","aq","{new}"'] if new else [])
    assert not Path("first notes/feedback.zip").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", ";\t")
def test_the_upload_has_the_exports_encoding_delimiter_and_decimal_sign(mark, encoding, delimiter):
    export = "Week 1;ID;Student\n5,00;;Points\u00a0Possible\n;ø7;Ada Quill\n"
    mark(export.replace(";", delimiter).encode(encoding), {"Ada Quill.txt": 7})
    wanted = "ID;Student;Week 1\r\nø7;Ada Quill;3,5\r\n".replace(";", delimiter)
    assert Path("upload.csv").read_bytes() == wanted.encode(encoding)


def test_no_name_is_a_formula(mark):
    export = "Name,ID,+Bonus\n=Ada Quill,7,\n"
    mark(export, {ON_CANVAS[0]: 8}, "--column=+Bonus", "--out-of=2.5")
    assert uploaded() == [["Name", "ID", "'+Bonus"], ["'=Ada Quill", "7", "2"]]


@pytest.mark.parametrize(
    ("export", "options", "cause"),
    [
        ("Name,Week 1 (1),Week 1 (2)\nAl,,", [], "give one of them in full"),
        ("Name,ID\nAl,1", ["--column=id"], "no place for marks"),
        ("Name\nAlder, Ann\nAlder, Cy", [], "a list of names"),
        ("Al\nBo", [], "a list of names"),
        ("Name,Week 1\nAl,\nAl,", ["--out-of=10"], "no id to tell them apart"),
        ("Name,Week 1\nAl,", ["--out-of=0"], "--out-of must be"),
        (b"Name,Section,Week 1\nAda Quill,\xdc,", ["--out-of=10"], "save it as CSV UTF-8"),
        (CANVAS.format("", ""), ["--column=Weak 1"], "no column 'Weak 1': name one of"),
        (CANVAS.format("", ""), ["--column=Weak 1", "--out-of=10"], "no column 'Weak 1'"),
        (CANVAS.format("", ""), ["--column=Final Score"], "states no maximum"),
        (CANVAS.format("", ""), ["--out-of=10"], "is out of 20"),
        (CANVAS.format("", ""), ["--keep-best", "--replace"], "not allowed with"),
        (WORKSHEET.replace("Maximum grade", "Scale"), ["--out-of=10"], "a scale's words"),
        (BLACKBOARD.format("20 Letter", ""), [], "takes no numbers"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_column_that_cannot_be_filled(mark, export, options, cause):
    assert cause in mark(export, {"Ada Quill.txt": 8}, *options).err
    assert not Path("upload.csv").exists() and not Path("first notes").exists()


@pytest.mark.parametrize("option", ["--keep-best", "--replace", "--out-of=5"])
def test_what_is_for_an_upload_is_refused_without_one(cli, option):
    write("sheets", {"a.txt": "seed = 7\nN = 3"})
    assert "add --column" in cli("worksheet", "--mark=sheets", "--csv=marks.csv", option).err
    assert "to mark a class" in cli("worksheet", "--mark=sheets/a.txt", option).err


@pytest.mark.parametrize(("options", "cell"), [([], "0"), (["--follow-through"], "2")])
def test_follow_through_uploads_the_score_in_which_a_slip_is_carried(mark, options, cell):
    mark(CANVAS.format("", ""), {ON_CANVAS[0]: "R = 0.95\nrho = 3.95"}, *options)
    assert uploaded()[1][-1] == cell


def test_a_lab_from_two_downloads_that_differ_is_not_uploaded(cli):
    right = "def lstm_carry(p, outs, memories):\n    return p @ outs, p @ memories\n"
    write(".", {"export.csv": "Name,Week 1\nAda Quill,\nBo Fenn,\n"})
    for download, adas in ("Lab", "def lstm_carry(p, s, c): return s, c"), ("Lab (1)", right):
        files = {"Ada Quill_4_assignsubmission_file/my_act.py": adas}
        write(f"in/{download}", files | {"Bo Fenn_5_assignsubmission_file/my_act.py": right})
    out = cli("lab", "check", "in", "--all", "--exercises=7", *UPLOAD, "--out-of=20").out
    assert "! Ada Quill: two downloads differ" in out and uploaded()[1:] == [["Bo Fenn", "20"]]
