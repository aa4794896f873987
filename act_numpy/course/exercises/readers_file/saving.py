"""Read and write my_act.py. Whatever leaves it can be had back."""

import sys
import time
from pathlib import Path
from types import ModuleType

from act_numpy.course.exercises.catalogue import EXERCISES
from act_numpy.course.exercises.readers_file.editing import NEW_FILE
from act_numpy.course.exercises.readers_file.program import Program, run_whole
from act_numpy.course.exercises.readers_file.statements import MODULE, labelled, statements_in
from act_numpy.course.exercises.reference import REFERENCE
from act_numpy.files.reading import UNREADABLE, read_text
from act_numpy.files.writing import write_atomically
from act_numpy.guards.limits import InputError

FILE = Path(f"{MODULE}.py")  # in the folder that the reader works in
REPLACED = Path(f"{MODULE}_replaced.txt")
MOST_CODE = 500_000  # bytes


def text_of(file: Path) -> str:
    if not file.exists():
        return NEW_FILE
    text = read_text(file, MOST_CODE)
    if UNREADABLE in text:
        raise InputError(f"{file.name} has letters that would be lost: save it as UTF-8 first")
    return "\n".join(text.splitlines()) + "\n"


def save(text: str, file: Path = FILE) -> bool:
    """-> whether anything of the reader's went to the file of what was replaced"""
    before = text_of(file)
    nothing_lost = [
        *statements_in(text),
        *map(labelled, REFERENCE.values()),
        *(stub for exercise in EXERCISES for stub in exercise.stubs),
    ]
    known = {statement.text for statement in nothing_lost}
    lost = [old.text for old in statements_in(before) if old.text not in known]
    if lost:
        with file.with_name(REPLACED.name).open("a", encoding="utf-8") as replaced:
            replaced.writelines(f"# Replaced on {time.ctime()}\n{old}\n\n\n" for old in lost)
    if text != before or not file.exists():
        write_atomically(file, text.encode())
    return bool(lost)


def put_to_use(text: str) -> Program:
    """`import my_act` now finds this text. What was imported earlier calls the new functions."""
    path = str(FILE.resolve())
    module = sys.modules.get(MODULE)
    if module is None or module.__file__ != path:
        module = ModuleType(MODULE)
    return run_whole(text, module, path)
