"""Worksheets for a class: a sheet for each student, and the record of who got which."""

import hashlib
import json
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from act_numpy.course.marking.names import file_stem, folded
from act_numpy.course.marking.owners import ClassList, index
from act_numpy.course.marking.roster import MAX_FILE_SIZE, Student
from act_numpy.course.worksheets.worksheet import (
    NETWORK,
    PAGE,
    answer_sheet,
    as_html,
    code_of,
    key_page,
    problem_number,
    problem_page,
)
from act_numpy.files.reading import read_text
from act_numpy.files.writing import write_new
from act_numpy.guards.limits import MAX_SEED, InputError

CLASS_LIST = "class.json"
IDS = "ids.json"
STUDENTS = "students"
KEYS = "keys"
ALL_SHEETS = "all-sheets.html"


class Handout(NamedTuple):
    number: int
    name: str
    seed: int  # the number of its problem
    is_on_record: bool = False  # in a class list, and not only worked out from the name

    @property
    def stems(self) -> list[str]:
        """Of its files. Those of earlier classes lack the marks that \\w does not match."""
        earlier = "-".join([f"{self.number:02}", *re.findall(r"\w+", self.name)])[:60]
        return [file_stem(self.number, self.name), earlier]


Handouts = dict[Student, Handout]


def seed_for(name: str, round_seed: int) -> int:
    """A seed follows from the name, so a student who joins late changes nobody else's."""
    digest = hashlib.sha256(f"{round_seed} {name}".encode()).digest()
    return MAX_SEED + 1 + int.from_bytes(digest[:4], "big")


def secret_problems(count: int, network: bool) -> list[int]:
    """From the system's randomness, so that nobody can draw them again. No two share a code."""
    by_code: dict[str, int] = {}
    while len(by_code) < count:
        number = problem_number(MAX_SEED + 1 + secrets.randbits(32), network)
        by_code[code_of(number)] = number
    return list(by_code.values())


def new_handouts(students: list[Student], round_seed: int | None, network: bool) -> Handouts:
    if round_seed is None:
        problems = secret_problems(len(students), network)
    else:
        problems = [problem_number(seed_for(s.name, round_seed), network) for s in students]
    return {
        student: Handout(number, student.name, problem)
        for number, (student, problem) in enumerate(zip(students, problems, strict=True), 1)
    }


def handouts_given(
    students: list[Student], round_seed: int, network: bool, saved: Handouts
) -> Handouts:
    """As the class list has them, or else as they follow from the name.

    Blind marking hides the names. Then the class list's handouts stay, but are nobody's.
    """
    kept = handouts_kept(students, saved)
    if not kept and all(student.name.startswith("Participant ") for student in students):
        return saved
    network = network or any(handout.seed >= NETWORK for handout in saved.values())
    taken = {handout.seed for handout in kept.values()}
    handouts = new_handouts(students, round_seed, network)
    for student, handout in handouts.items():
        if handout.seed in taken:  # a namesake has had it
            handouts[student] = handout._replace(seed=handout.seed + 1)
    return handouts | kept


def handouts_kept(students: list[Student], saved: Handouts) -> Handouts:
    """A student who is among the saved ones keeps that handout: by id, or failing that by name."""
    by_id = index(saved, lambda student: student.ids.items())
    by_name = index(saved, lambda student: [folded(student.name)])
    earlier = ClassList(list(saved))
    matches = [(student, by_id[key]) for student in students for key in student.ids.items()]
    matches += [(student, by_name[folded(student.name)]) for student in students]
    matches += [(student, earlier.named(student.name)) for student in students]
    free = dict(saved)
    kept = {}
    for student, same in matches:
        if len(same) == 1 and student not in kept and same <= free.keys():
            kept[student] = free.pop(*same)
    return kept


def write_class(handouts: Handouts, folder: Path, is_secret: bool) -> dict[str, str]:
    """Nothing is overwritten. Returns where the parts are."""
    records: dict[str, object] = {CLASS_LIST: {h.name: h.seed for h in handouts.values()}}
    if ids := {student.name: student.ids for student in handouts if student.ids}:
        records[IDS] = ids
    files = {folder / k: json.dumps(v, indent=1, ensure_ascii=False) for k, v in records.items()}
    sections = []
    for number, name, seed, _ in handouts.values():
        stem = file_stem(number, name)
        sections.append(as_html(name, problem_page(seed, f"{stem}.txt", is_secret)))
        files[folder / STUDENTS / f"{stem}.html"] = PAGE + sections[-1]
        files[folder / STUDENTS / f"{stem}.txt"] = answer_sheet(seed, name, is_secret)
        files[folder / KEYS / f"{stem}.md"] = f"For {name}\n\n{key_page(seed)}"
    files[folder / ALL_SHEETS] = PAGE + "".join(sections)
    write_new({path: text.encode() for path, text in files.items()})
    parts = {"sheets": STUDENTS, "keys": KEYS, "printable": ALL_SHEETS}
    return {key: str(folder / part) for key, part in parts.items()}


def saved_handouts(*folders: Path) -> Handouts:
    """What `write_class` left in the first of these folders that has a class list."""
    for folder in (folder for folder in folders if (folder / CLASS_LIST).is_file()):
        try:
            seeds = json.loads(read_text(folder / CLASS_LIST, MAX_FILE_SIZE))
            ids = {}
            if (folder / IDS).is_file():
                ids = json.loads(read_text(folder / IDS, MAX_FILE_SIZE))
            return {
                Student(name, dict(ids.get(name, {}))): Handout(number, name, int(seed), True)
                for number, (name, seed) in enumerate(seeds.items(), 1)
            }
        except (ValueError, TypeError, AttributeError):
            raise InputError(
                f"{folder / CLASS_LIST} or its {IDS} is damaged: put back a copy"
            ) from None
    return {}
