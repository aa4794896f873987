"""What the page can ask of Python. worker.js passes the requests on."""

import json
import tempfile
from base64 import b64decode
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from act_numpy.course.book.live.notebook import CellFailed, Draft, Notebook
from act_numpy.course.book.live.page import Page, Printer
from act_numpy.course.book.live.sections import Drafts, Section, drafts_from, migrated
from act_numpy.course.exercises.catalogue import EXERCISE_OF, EXERCISES, LIVE_CHAPTERS, pair_of
from act_numpy.course.exercises.checking.marks import mark_of, what_to_mend
from act_numpy.course.exercises.readers_file.editing import lacking
from act_numpy.course.exercises.readers_file.program import program_of, run_whole
from act_numpy.course.exercises.readers_file.saving import FILE, text_of
from act_numpy.course.exercises.readers_file.statements import (
    MODULE,
    by_name,
    labelled,
    own_names,
    statements_in,
)
from act_numpy.course.exercises.reference import REFERENCE, built_on, usable_in
from act_numpy.guards.limits import InputError


class Worker:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.text: str | None = None  # of the program that the notebook works with

    def answer(self, request: str) -> None:
        """request: JSON, with the name of a method below, its arguments, and the stored files"""
        method, arguments, files = json.loads(request)
        self.page.take_files(files)
        printer = Printer(self.page)
        try:
            with redirect_stdout(printer), redirect_stderr(printer):
                reply = {"result": getattr(self, method)(**arguments)}
        except (CellFailed, InputError) as error:
            reply = {"error": str(error)}
        printer.send()
        self.page.tell("answer", **reply)

    def check(self, file: str, start: int, end: int, functions: list[str]) -> str:
        """Of the editor that has these functions, and the file's lines from start to end."""
        with program_of(file) as program:
            statements = [s for s in program.statements if start <= s.start < end]
            for statement in statements:
                print(program.printed[statement], end="")
            skipped = [program.skipped[s] for s in statements if s in program.skipped]
            exercises = dict.fromkeys(EXERCISE_OF[f] for f in functions if f in EXERCISE_OF)
            marks = [mark_of(exercise, program, only=functions) for exercise in exercises]
        feedback = [mark.feedback for mark in marks]
        feedback += [f"In {FILE}, {why}" for why in skipped if why not in "".join(feedback)]
        said = "\n".join(filter(None, feedback))
        if not all(mark.is_right for mark in marks):
            raise CellFailed(f"Not right yet.\n{said}")
        if marks:
            return f"Right.\n{said}".strip()
        if skipped:
            raise CellFailed(said)
        return f"This is in {FILE}."

    def run(self, file: str, chapter: int, cells: list[dict[str, Any]]) -> str:
        """The last of these cells."""
        *above, cell = [Draft(**each) for each in cells]
        stand_ins = stand_ins_for(file, chapter)
        text = "\n\n\n".join([file, *(labelled(REFERENCE[name]).text for name in stand_ins)])
        if text != self.text:
            self.text = text
            self.program = run_whole(text, ModuleType(MODULE), f"<{FILE}>")
            self.notebook = Notebook(self.page, self.program.names)
        reached = built_on(chapter) + [name for each in above for name in each.functions]
        if unwritten := [name for name in stand_ins if name in reached]:
            print(f"Reference solutions stand in for what you have not written: {few(unwritten)}.")
        if advice := what_to_mend(self.program, reached):
            print(advice)
        self.notebook.run(cell, above)
        return "Done."

    def marks(self, file: str) -> dict[int, float]:
        """The points that the file earns, by chapter."""
        with program_of(file) as program:
            return {
                chapter: sum(mark_of(e, program).score for e in EXERCISES if e.chapter == chapter)
                for chapter in LIVE_CHAPTERS
            }

    def read(self, name: str, content: str, sections: list[dict[str, str]]) -> Drafts:
        """A file that the reader wants to load, in base64."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, name)
            file.write_bytes(b64decode(content))
            try:
                text = text_of(file)
            except InputError as error:
                raise InputError(str(error).replace(str(file), name)) from None
        if not by_name(statements_in(text)).keys() & REFERENCE.keys():
            raise InputError(f"{name} has none of the course's functions. Is it your {FILE}?")
        return drafts_from(text, [Section(**section) for section in sections])

    def migrate(self, file: str, typed: Drafts, sections: list[dict[str, str]]) -> Drafts:
        return migrated(file, typed, [Section(**section) for section in sections])


def stand_ins_for(file: str, chapter: int) -> list[str]:
    """What catch_up would add in a notebook. It goes into no editor, so no answer is given away."""
    own = own_names(statements_in(file))
    unwritten = lacking(file, usable_in(chapter))
    return [name for name in unwritten if not own.intersection(pair_of(name))]


def few(names: list[str]) -> str:
    return ", ".join(names) if len(names) < 5 else f"{names[-1]} and {len(names) - 1} more"
