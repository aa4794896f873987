"""Whose is a submission? The evidence is exact, and where it conflicts, the row has a doubt."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from act_numpy.course.marking.downloads import LAYOUTS, Submission
from act_numpy.course.marking.names import (
    first_name_first,
    folded,
    squeezed,
    told_apart,
    without_number,
    words,
)
from act_numpy.course.marking.roster import Student


class Clue(NamedTuple):
    what: str
    fits: set[Student]


class Claim(NamedTuple):
    work: Submission
    clues: list[Clue]  # after those that the platform gives, the most trusted first


@dataclass
class Row:
    """Of the marks. A submission that is given to nobody has one of its own."""

    name: str
    student: Student | None
    work: list[Submission] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # any one keeps its score out of the upload
    remarks: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        ids = [*(self.student.ids.values() if self.student else ()), *(w.id for w in self.work)]
        return next(iter(ids), "")

    @property
    def notes(self) -> list[str]:
        lateness = self.student.lateness if self.student and self.work else []
        on_the_work = [note for work in self.work for note in work.notes]
        return self.doubts + lateness + on_the_work + self.remarks


def index(
    students: Iterable[Student], keys: Callable[[Student], Iterable[Hashable]]
) -> dict[Hashable, set[Student]]:
    found = defaultdict(set)
    for student in students:
        for key in keys(student):
            found[key].add(student)
    return found


def spellings(student: Student) -> list[str]:
    return [student.name, first_name_first(without_number(student.name))]


def last_name_first(student: Student) -> list[str]:
    """As Canvas writes it. Any of the words may begin the last name."""
    parts = words(folded(spellings(student)[1]))
    return ["".join(parts[n:] + parts[:n]) for n in range(1, len(parts) + 1)]


class ClassList:
    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self.by_name = index(students, lambda s: map(folded, spellings(s)))
        self.by_letters = index(students, lambda s: map(squeezed, spellings(s)))
        self.by_canvas_name = index(students, last_name_first)
        self.by_id = index(students, lambda s: map(folded, s.ids.values()))

    def named(self, name: str) -> set[Student]:
        """Spaces and signs count only where they alone tell two students apart."""
        name = first_name_first(name)
        found = self.by_name[folded(name)] or self.by_letters[squeezed(name)]
        return found if squeezed(name) else set()

    def with_id(self, work: Submission) -> set[Student]:
        return {s for s in self.by_id[folded(work.id)] if platform_id(s, work) == folded(work.id)}

    def by_label(self, labels: Iterable[str]) -> dict[str, set[Student]]:
        """Whose name or id each plain file or folder bears. GitHub puts the assignment's first."""
        labels = list(labels)
        starts = Counter(
            label[: n + 1]
            for label in labels
            for n, sign in enumerate(label)
            if sign == "-"
            if any("githubusername" in s.ids for s in self.by_id[folded(label[n + 1 :])])
        )
        start = max(starts, key=starts.__getitem__, default="")
        return {k: self.by_id[folded(k.removeprefix(start))] or self.named(k) for k in labels}

    def from_platform(self, work: Submission, ids_fit: bool) -> tuple[list[Clue], list[str]]:
        """Its clues and doubts. ids_fit: the roster is known to hold this platform's ids"""
        if not work.platform:
            return [], []
        by_id = self.with_id(work)
        if work.platform == "Canvas":
            by_name = self.by_canvas_name[squeezed(work.name)]
            # Canvas may drop the letters that are not ASCII.
            by_name = by_name | {s for s in by_id if work.name in map(in_ascii, last_name_first(s))}
        else:
            by_name = self.named(work.name)
        if ids_fit and not by_id:  # a student with another id is somebody else
            by_name = {student for student in by_name if not platform_id(student, work)}
        clues = [Clue(f"the id {work.id}", by_id), Clue(f"the name {work.name}", by_name)]
        has_a_name = work.name != work.id
        if has_a_name and not by_name and self.students:
            return clues, [f"the sender, {work.name}, is no student of the list. Is it a group?"]
        return clues, []


def in_ascii(name: str) -> str:
    return name.encode("ascii", "ignore").decode()


def platform_id(student: Student, work: Submission) -> str:
    _, headings = LAYOUTS[work.platform]
    return next((folded(student.ids[key]) for key in headings if key in student.ids), "")


def listing(students: set[Student]) -> str:
    return " and ".join(sorted(student.name for student in students)[:4])


def weigh(clues: list[Clue]) -> tuple[set[Student], list[str]]:
    """Who fits, and the clues that disagree with the first."""
    telling = [clue for clue in clues if clue.fits]
    fits = telling[0].fits if telling else set()
    conflicts = []
    for clue in telling[1:]:
        if fits.isdisjoint(clue.fits):
            conflicts.append(f"has {clue.what} of {listing(clue.fits)}")
        else:
            fits = fits & clue.fits
    return fits, conflicts


def assign(claims: Sequence[Claim], class_list: ClassList) -> list[Row]:
    """A row for each student in their order, and then one for each submission that is left."""
    rows = {student: Row(student.name, student) for student in class_list.students}
    known = {work.platform for work, _ in claims if work.platform and class_list.with_id(work)}
    claimed: dict[Student, list[Row]] = defaultdict(list)
    left = []
    for work, own_clues in claims:
        clues, doubts = class_list.from_platform(work, work.platform in known)
        fits, conflicts = weigh(clues + own_clues)
        row = Row(work.name, None, [work], doubts + conflicts + work.doubts)
        if len(fits) == 1:
            claimed[next(iter(fits))].append(row)
            continue
        if rows:
            row.doubts = [f"fits {listing(fits)}" if fits else "not on the class list", *conflicts]
        left.append(row)

    for student, contest in claimed.items():
        senders = {row.id for row in contest if row.id}
        for row in contest:
            if len(senders) > 1:
                row.doubts.insert(0, f"fits {student.name}, but so does another sender")
                left.append(row)
            else:
                rows[student].work += row.work
                rows[student].doubts += row.doubts + student.holds

    everyone = [*rows.values(), *left]
    taken = {folded(student.name) for student in rows}
    for row in left:
        if folded(row.name) in taken:  # a plain (2) would make it look like a student's row
            row.name += f" [{row.id or 'unplaced'}]"
    for row, name in zip(everyone, told_apart(row.name for row in everyone), strict=True):
        row.name = name
    return everyone
