"""The second process, in which a submission runs."""

import io
import json
import os
import sys
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from textwrap import indent
from typing import Any

from act_numpy.course.exercises.catalogue import EXERCISES, exercises_in
from act_numpy.course.exercises.checking.marks import Mark, mark_of
from act_numpy.course.exercises.form import Exercise
from act_numpy.course.exercises.readers_file.program import Program, program_of
from act_numpy.course.marking.lab.guard import REFUSED, confine_to
from act_numpy.course.marking.lab.submission import code_in
from act_numpy.processes import end_with_parent

MOST_PRINTED = 600  # characters that are shown for each exercise
NOT_THEIR_FAULT = REFUSED, "ModuleNotFoundError", "FileNotFoundError", "MemoryError"


@dataclass(frozen=True)
class Job:
    file: Path  # the scratch copy
    numbers: list[int]
    strict: bool
    extra: Path | None


def work(job: Job, outbox: Connection) -> None:
    """Sends a word when it is ready, then what was skipped, and then each mark.

    All of it is JSON, which unlike a pickle cannot run code.
    """
    end_with_parent()
    offered = EXERCISES + (exercises_in(job.extra) if job.extra else [])
    exercises = {exercise.number: exercise for exercise in offered}
    code = code_in(job.file)
    act_as_python_would(job.file)
    confine_to(job.file.parent)
    outbox.send_bytes(b'"ready"')
    with program_of(code) as program:
        outbox.send_bytes(json.dumps(list(program.skipped.values())).encode())
        for number in job.numbers:
            mark = mark_with_doubts(exercises[number], program, job.strict)
            outbox.send_bytes(json.dumps([mark.faults, mark.note, mark.doubt]).encode())


def mark_with_doubts(exercise: Exercise, program: Program, strict: bool) -> Mark:
    printed = Printed()
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
    mark = mark_of(exercise, program, strict)
    if mark.passed:
        return mark
    note = mark.note
    text = printed.getvalue().decode(errors="replace").rstrip()
    if text and exercise.chapter:  # in a lecturer's exercise, it could be the private cases
        note += f"\nyour code printed:\n{indent(text, '  ')}"
    lines = [line.strip() for line in mark.feedback.splitlines()]
    doubts = [line for line in lines if any(words in line for words in NOT_THEIR_FAULT)]
    if any("Error" in fault for fault in mark.faults.values()):  # it may need what was skipped
        doubts += program.skipped.values()
    return replace(mark, note=note.strip(), doubt=mark.doubt or "".join(doubts[:1]))


class Printed(io.BytesIO):
    """Keeps the start of what is printed, even by a loop that never ends."""

    def write(self, content: Any) -> int:
        super().write(content[: max(0, MOST_PRINTED - self.tell())])
        return len(content)

    def close(self) -> None:
        """The student may wrap sys.stdout.buffer anew, and the old wrapper would close it."""


def act_as_python_would(file: Path) -> None:
    """As after `python my_act.py` in the student's folder, wherever the marker stands."""
    for descriptor in 1, 2:  # nothing written here may reach the marker's own output
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    others = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd().resolve()]
    os.chdir(file.parent)
    sys.path[:] = [str(file.parent), *others]
    for helper in file.parent.glob("*.py"):  # it comes before a module that only marking has loaded
        if helper.stem not in ("os", "sys", "io", "numpy", "__main__"):
            sys.modules.pop(helper.stem, None)
    sys.dont_write_bytecode = True
