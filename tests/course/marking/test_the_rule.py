"""After the import, every cell on the platform is the true score, or as it was."""

import csv
import random
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.course.marking.submitting import write, zipped

NAMES = ["Ada Quill", "Bo Fenn", "Lê Anh", "Le Anh", "Zoë Ng", "Cy van Orr", "Di Moss", "मीना राव"]


@dataclass
class Student:
    name: str
    id: int
    earlier: str
    score: int = 0  # that their own final work deserves
    sheet: str = ""
    is_absent: bool = False

    @property
    def last_first(self):
        first, _, last = self.name.partition(" ")
        return f"{last}, {first}"


# Each gives the lines of an export. In all, the second column says who it is, the third is for
# our marks, and the last is another assignment or a comment.


def canvas(students, out_of):
    rows = [f'"{s.last_first}",{s.id},{s.earlier},4' for s in students]
    return ["Student,ID,Week 1 (71),Essay (70)", f"    Points Possible,,{out_of}.00,5.00", *rows]


def moodle(students, out_of):
    rows = [f"{s.name},Participant {s.id},{s.earlier},{out_of}.00,4" for s in students]
    return ["Full name,Identifier,Grade,Maximum grade,Marker", *rows]


def moodles_gradebook(students, out_of):
    """Its user ids are other students' numbers in the download."""
    ids = [s.id for s in students[1:] + students[:1]]
    rows = [f"{s.name},{n},{s.earlier},4" for n, s in zip(ids, students, strict=True)]
    return ["Name,id,Assignment: Week 1 (Real),Essay", *rows]


def blackboard(students, out_of):
    rows = [f"{s.name},u{s.id},{s.earlier},4" for s in students]
    return [f"Name,Username,Week 1 [Total Pts: {out_of} Score] |31,Essay", *rows]


def plain(students, out_of):
    return ["Section,Name,Week 1,Essay", *(f"A,{s.name},{s.earlier},4" for s in students)]


def sent(layout, name, id, file, text):
    """As the platform names it -> the files of the download"""
    if layout is canvas:
        first, _, last = name.lower().partition(" ")
        upload = f"{id}{sum(file.encode())}"
        return {f"{last.replace(' ', '')}{first}_{id}_{upload}_{file}": text}
    if layout is blackboard:
        stem = f"Week 1_u{id}_attempt_2025-03-04-10-20-30"
        return {f"{stem}.txt": f"Name: {name} (u{id})\n", f"{stem}_{file}": text}
    if layout is plain:
        return {f"{name}/{file}": text}
    return {f"{name}_{id}_assignsubmission_file/{file}": text}


def without_names(sheet):
    return "\n".join(line for line in sheet.splitlines() if not line.startswith(("name", "sheet")))


def numbered(sheet):
    lines = enumerate(without_names(sheet).splitlines(), 1)
    return "\n".join(f"{n}. {line.partition('=')[2]}" for n, line in lines)


# From a student and a classmate -> each file that is sent, as (name, id, file, text)
TIDY = [
    lambda s, other: [(s.name, s.id, "a.txt", s.sheet)],
    lambda s, other: [(s.name, s.id, "a.txt", without_names(s.sheet))],
    lambda s, other: [(s.name, s.id, "a.txt", s.sheet), (s.name, s.id, "scan.pdf", "%PDF-1.7")],
    lambda s, other: [],
]
SLIPS = [
    lambda s, other: [(s.name, s.id, "a.txt", other.sheet)],
    lambda s, other: [(s.name, s.id, "a.txt", numbered(s.sheet))],
    lambda s, other: [(s.name, s.id, "a.docx", "PK\x03\x04")],
    lambda s, other: [(s.name, s.id, "a.txt", s.sheet.replace("\nN = ", "\nn umber = "))],
    lambda s, other: [(s.name, s.id, "a.txt", s.sheet.replace("\nN = ", "\nN = 9, as M = "))],
    lambda s, other: [(s.name, s.id, "a.txt", s.sheet), (s.name, s.id, "b.txt", "N = 9")],
    lambda s, other: [(other.name, s.id, "z.txt", s.sheet)],
    lambda s, other: [("Red Team", other.id, "team.txt", s.sheet)],
]


def make_class(cli, rng, layout, out_of, habits):
    earlier_marks = ["", "", "-", "EX", "0", "3", "7.5", "9"]
    names = rng.sample(NAMES, rng.randint(2, 6))
    students = [Student(name, 11 + n, rng.choice(earlier_marks)) for n, name in enumerate(names)]
    write(".", {"export.csv": "\n".join(layout(students, out_of)) + "\n"})
    assert cli("worksheet", "--roster=export.csv", "--out=week").code == 0

    blanks = sorted(Path("week/students").glob("*.txt"))
    for student, blank, key in zip(
        students, blanks, sorted(Path("week/keys").iterdir()), strict=True
    ):
        head = blank.read_text("utf-8").splitlines()[1:3]
        answers = key.read_text("utf-8").split("```")[1].splitlines()[1:]
        student.score = rng.randint(1, 10)
        student.sheet = "\n".join(head + answers[: student.score])

    files = {}
    for student in students:
        other = rng.choice([s for s in students if s is not student])
        submissions = rng.choice(habits)(student, other)
        student.is_absent = not submissions
        for submission in submissions:
            files |= sent(layout, *submission)
    if layout is plain:  # a zip's only folder would be taken for the class
        files = {f"class/{name}": text for name, text in files.items()}
    write("week", {"download.zip": zipped(files)})
    return students


def cells_in(path):
    """By who it is, and by title."""
    rows = list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))
    return {(list(row.values())[1], title): cell for row in rows for title, cell in row.items()}


@pytest.mark.parametrize("seed", range(300))
@pytest.mark.slow
def test_after_the_import_every_cell_is_the_true_score_or_as_it_was(cli, seed):
    rng = random.Random(seed)
    layout = rng.choice([canvas, moodle, moodles_gradebook, blackboard, plain])
    out_of = rng.choice([5, 10, 100])
    is_tidy = seed % 3 == 0
    policy = rng.choice([[], ["--keep-best"], ["--replace"]])
    students = make_class(cli, rng, layout, out_of, TIDY if is_tidy else TIDY + SLIPS)
    options = ["--roster=export.csv", "--csv=upload.csv", "--column=Week 1", *policy]
    if layout in (moodles_gradebook, plain):
        options.append(f"--out-of={out_of}")
    reply = cli("worksheet", "--mark=week/download.zip", *options, "--json").json

    header, *rows = csv.reader(layout(students, out_of))
    places = [(row[1], header[2]) for row in rows[-len(students) :]]
    before = cells_in("export.csv")
    for student, place in zip(students, places, strict=True):  # the teacher goes on working
        before[place[0], header[-1]] = rng.choice(["", "1", "5"])
        if student.is_absent:
            before[place] = rng.choice(["", "EX", "2"])
    after = before | cells_in("upload.csv")  # an import sets every cell, blank or not

    changed = {place for place in after if after[place] != before.get(place)}
    assert changed <= set(places)
    differing = {row["name"]: (row["old"], float(row["new"])) for row in reply["differing"]}
    fallen = [row["name"] for row in reply["fallen"]]
    for student, place, row in zip(students, places, reply["students"], strict=False):
        true_score = student.score * out_of / 10
        is_sure = not (row["doubtful"] or row["note"] == "missing")
        is_empty = student.earlier in ("", "-")
        mark = None if is_empty or student.earlier == "EX" else float(student.earlier)
        gives_way = mark is not None and (
            policy == ["--replace"] or (policy == ["--keep-best"] and mark < true_score)
        )
        if is_sure and (is_empty or gives_way):
            assert float(after[place]) == true_score
        else:
            assert after[place] == before[place]
        differs = is_sure and not is_empty and mark != true_score
        assert differing.get(row["name"]) == ((student.earlier, true_score) if differs else None)
        assert (row["name"] in fallen) == (differs and gives_way and mark > true_score)
        assert not is_tidy or is_sure != student.is_absent, row["note"]

    has_upload_of_feedback = layout in (canvas, moodle, moodles_gradebook)
    replies = zipfile.ZipFile(reply["zip"]).namelist() if reply["zip"] else []
    assert len(replies) == (len(changed) if has_upload_of_feedback else 0)
