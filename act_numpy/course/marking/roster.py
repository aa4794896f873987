"""The students of a class, from a list or from the CSV of a spreadsheet or a learning platform."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from act_numpy.course.marking.names import squeezed, told_apart
from act_numpy.files.folders import PathLike
from act_numpy.files.reading import UNREADABLE, read_text
from act_numpy.guards.limits import InputError

MAX_STUDENTS = 2000
MAX_FILE_SIZE = 2_000_000
MAX_NAME = 100
# Headings, in lower case and without spaces and signs, the likeliest first.
WHOLE = "fullname", "studentname", "displayname", "name", "names", "student", "students"
FIRST = "first", "firstname", "givenname", "forename", "vorname", "prénom"
LAST = "last", "lastname", "surname", "familyname", "nachname", "nom"
IDS = ("id", "githubusername", "identifier", "username", "userid", "studentid", "idnumber",
       "studentnumber", "sisuserid", "sisloginid", "email", "emailaddress")  # fmt: skip
HEADINGS = WHOLE + FIRST + LAST + IDS
NOT_STUDENTS = "points possible", "student, test", "test student"  # rows that Canvas adds,
POSTING = re.compile(r"((Manual Posting|Muted).*)?")  # and the cells of one more
NO_NAME = re.compile(r"\S+@\S+|\w?[\d.]+")


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    ids: dict[str, str] = field(default_factory=dict)  # by heading
    cells: dict[str, str] = field(default_factory=dict)  # their row of the roster, by title

    def entry(self, heading: str) -> str:
        """heading: in lower case and without spaces and signs"""
        return next((cell for title, cell in self.cells.items() if squeezed(title) == heading), "")

    @property
    def lateness(self) -> list[str]:
        """Moodle's status is like: Submitted for grading - 2 days 3 hours late - Graded"""
        return [part for part in self.entry("status").split(" - ") if part.endswith(" late")]

    @property
    def holds(self) -> list[str]:
        """Why Moodle's grading worksheet says that their grade is not to be set now."""
        reasons = []
        if self.entry("status").lower().startswith("draft"):
            reasons.append("Moodle has this work as a draft, which was never submitted")
        if self.entry("gradecanbechanged").lower() == "no":
            reasons.append("Moodle has this grade locked")
        return reasons


def read_roster(path: PathLike) -> list[Student]:
    """Students who share a name are told apart by (2), (3), … in the order of the file."""
    lines = lines_of(path)
    try:
        start = header_line(lines)
        found = listed(lines, 0) if start is None else under_a_header(lines, start)
        students = [student for student in found if student.name.lower() not in NOT_STUDENTS]
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not 0 < len(students) <= MAX_STUDENTS:
        raise InputError(
            f"{path} must hold 1 to {MAX_STUDENTS:,} names, and holds {len(students):,}"
        )
    names = told_apart(student.name for student in students)
    return [Student(name, s.ids, s.cells) for name, s in zip(names, students, strict=True)]


def lines_of(path: PathLike) -> list[str]:
    return io.StringIO(read_text(path, MAX_FILE_SIZE), newline="").readlines()


def delimiter_of(line: str) -> str:
    return max(",;\t", key=re.sub('"[^"]*"', "", line).count)


def records(lines: list[str], start: int, stop: int) -> Iterator[tuple[int, list[str]]]:
    """The rows of the table in these lines: the first line and the cells of each."""
    trimmed = (line.rstrip(" \r\n") + "\n" for line in lines[start:stop])
    delimiter = delimiter_of(lines[start])
    first = start
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield first, [cell.strip() for cell in cells]
            first = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {first + 1}: is a quote unclosed? ({error})") from None


def name_columns(header: list[str]) -> list[int]:
    keys = [squeezed(cell) for cell in header]
    whole, first, last, bare = (
        [keys.index(key) for key in headings if key in keys][:1]
        for headings in (WHOLE, FIRST, LAST, ["name"])
    )
    halves = (first or bare) + (last or bare)  # beside one half, Name is the other
    return halves if len(set(halves)) == 2 else whole


def is_worksheet(header: list[str]) -> bool:
    """Moodle's grading worksheet, which has no names if the marking is blind."""
    return {"identifier", "grade"} <= set(map(squeezed, header))


def header_line(lines: list[str]) -> int | None:
    """The header may stand below a title, and that may be a word such as Students."""
    known = {}
    for number, line in enumerate(lines[:20]):
        cells = line.split(delimiter_of(line))
        if name_columns(cells) or is_worksheet(cells):
            known[number] = sum(squeezed(cell) in HEADINGS for cell in cells)
    return max(known, key=known.__getitem__, default=None)


def under_a_header(lines: list[str], start: int) -> Iterator[Student]:
    rows = records(lines, start, len(lines))
    _, header = next(rows)
    if len(header) == 1:  # a comma in such a list belongs to the name
        yield from listed(lines, start + 1)
        return
    columns = name_columns(header)
    keys = [squeezed(cell) for cell in header]
    for number, cells in rows:
        if cells == header or all(map(POSTING.fullmatch, cells)) or not squeezed("".join(cells)):
            continue
        if any(cells[len(header) :]) or (len(cells) > len(header) and ", " in lines[number]):
            raise InputError(
                f"line {number + 1}: more entries than the header: quote any name that has a comma"
            )
        row = dict(zip(keys, cells, strict=False))
        ids = {key: row[key].removeprefix("Participant ") for key in IDS if row.get(key)}
        name = " ".join(cells[column] for column in columns if column < len(cells)).strip()
        name = name or row.get("identifier") or next(iter(ids.values()), "")
        yield Student(checked(name, number), ids, dict(zip(header, cells, strict=False)))


def listed(lines: list[str], start: int) -> Iterator[Student]:
    """One name a line. Numbers and addresses beside it are left out."""
    rows = {}
    for number, line in enumerate(lines[start:], start):
        if re.search(r"\w", line) and not line.startswith("#"):
            _, cells = next(records(lines, number, number + 1))
            rows[number] = [cell for cell in cells if cell]
    has_ids = [any(map(NO_NAME.fullmatch, cells)) for cells in rows.values()]
    first_is_header = has_ids[:2] == [False, True] and all(has_ids[1:])
    for number, cells in rows.items():
        parts = [cell for cell in cells if not NO_NAME.fullmatch(cell)] or cells[:1]
        is_header = (first_is_header and len(parts) == len(cells) > 1) or any(
            squeezed(cell) in IDS for cell in cells
        )
        too_many = len(parts) > 2 and not re.fullmatch(r"[JS]r\.?|I+", " ".join(parts[2:]))
        if is_header or too_many:
            raise InputError(
                f"line {number + 1}: which part of {lines[number].strip()[:80]!r} is the name? "
                "Add a header with a column Name"
            )
        joint = ", " if delimiter_of(lines[number]) == "," else " "
        yield Student(checked(joint.join(parts), number))


def checked(name: str, line: int) -> str:
    if not name:
        fault = "there is no name and no id"
    elif UNREADABLE in name:
        fault = f"a letter of {name!r} cannot be read: save it as (CSV) UTF-8"
    elif len(name) > MAX_NAME or "\n" in name:
        fault = f"{name[:30]!r}… is too long for a name: is a quote unclosed?"
    else:
        return unicodedata.normalize("NFC", " ".join(name.split()))
    raise InputError(f"line {line + 1}: {fault}")
