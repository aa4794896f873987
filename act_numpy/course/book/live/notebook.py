"""Run a cell as in a notebook that is run from the top.

The cells above it run first, without a word. One that is folded away is left out. One that trains,
fails or takes long is skipped, and the names that it would have made then do not exist.
"""

import ast
import io
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from act_numpy.course.book.live.figures import Figure
from act_numpy.course.book.live.page import Page
from act_numpy.course.book.live.progress import Progress
from act_numpy.course.exercises.checking.calling import Fault, Names, watched
from act_numpy.course.exercises.readers_file.program import compiled, remember
from act_numpy.course.exercises.readers_file.statements import Statement, by_name, statements_in


class CellFailed(Exception):
    """Its message is for the reader."""


@dataclass(frozen=True)
class Draft:
    """A cell, with the text that its editor holds now."""

    number: int
    text: str
    functions: list[str]  # if it is a part of my_act.py
    trains: bool
    is_folded: bool

    @property
    def file(self) -> str:
        return f"<cell {self.number}>"


@dataclass(frozen=True)
class Checkpoint:
    """Where running these cells led. It saves running them again."""

    cells: list[Draft]
    files: dict[str, str]
    names: Names
    skipped: list[str]


class Notebook:
    def __init__(self, page: Page, my_act: Names) -> None:
        self.page = page
        self.my_act = my_act
        self.progress = Progress(page, my_act)
        self.names: Names = {}  # always this dictionary, since the cells' functions look in it
        self.skipped: list[str] = []  # why, for each cell that was
        self.checkpoints: list[Checkpoint] = []  # before and after the last cell that was run

    def run(self, cell: Draft, above: list[Draft]) -> None:
        self.progress.forget()
        above = [each for each in above if not each.is_folded]
        for each in above[self.resume(above) :]:
            self.pass_through(each)
        self.page.store_files()
        self.checkpoints = [self.checkpoint(above)]
        try:
            self.execute(cell)
        except BaseException as error:
            is_lack = isinstance(error, NameError | FileNotFoundError)
            advice = self.skipped if is_lack else []
            raise CellFailed("\n".join([explained(error), *advice])) from None
        if not cell.is_folded:
            self.checkpoints.append(self.checkpoint([*above, cell]))

    def resume(self, above: list[Draft]) -> int:
        """From the furthest checkpoint that still holds -> the number of cells behind it"""
        start = Checkpoint([], {}, {"__name__": "__main__"}, [])
        for each in self.checkpoints:
            if each.cells == above[: len(each.cells)] and each.files == self.page.files:
                start = each
        self.names.clear()
        self.names.update(copied(start.names))
        self.skipped = list(start.skipped)
        return len(start.cells)

    def checkpoint(self, cells: list[Draft]) -> Checkpoint:
        return Checkpoint(cells, self.page.files, copied(self.names), list(self.skipped))

    def pass_through(self, cell: Draft) -> None:
        statements = statements_in(cell.text)
        if cell.functions:
            made = {*cell.functions, *by_name(statements)} & self.my_act.keys()
            self.names.update({name: self.my_act[name] for name in made})
            return
        if cell.trains:
            self.skip(statements, f"Cell {cell.number} trains, so it runs only when you run it.")
            return
        remember(cell.text, cell.file)
        for place, statement in enumerate(statements):
            try:
                with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), watched():
                    exec(compiled(statement, cell.file), self.names)
            except Fault as fault:
                why = "it takes long, so run it yourself" if fault.is_endless else fault.what
                self.skip(statements[place:], f"Cell {cell.number} was cut short: {why}.")
                return

    def skip(self, statements: list[Statement], why: str) -> None:
        self.skipped.append(why)
        for name in {name for s in statements for name in s.makes | s.changes}:
            if not isinstance(self.names.get(name), ModuleType):
                self.names.pop(name, None)

    def execute(self, cell: Draft) -> None:
        """The files go to the page after each statement, so that Stop cannot lose them."""
        remember(cell.text, cell.file)
        compile(cell.text, cell.file, "exec")  # so that nothing runs if any of it cannot be read
        statements = statements_in(cell.text)
        for statement in statements:
            self.progress.statement = statement
            try:
                if statement is statements[-1] and is_one_expression(statement):
                    self.show(eval(compiled(statement, cell.file, "eval"), self.names))
                else:
                    exec(compiled(statement, cell.file), self.names)
            finally:
                self.page.store_files()

    def show(self, value: object) -> None:
        if isinstance(value, Figure):
            self.page.show(value)
        elif value is not None:
            print(repr(value))


def is_one_expression(statement: Statement) -> bool:
    match statement.tree:
        case ast.Module([ast.Expr()]):
            return not statement.text.endswith(";")
    return False


def copied(names: Names) -> Names:
    """What cannot be copied, such as a module or an open file, is shared."""
    copies = dict(names)
    known: dict[int, Any] = {}  # so that two names for one array stay so
    for name in names.keys() - {"__builtins__"}:
        with suppress(Exception):
            copies[name] = deepcopy(names[name], known)
    return copies


def explained(error: BaseException) -> str:
    """With the last of the reader's own lines that were running, and none of the library's."""
    steps = traceback.extract_tb(error.__traceback__)
    places = [(step.filename, step.lineno, step.line) for step in steps]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, error.text))
    lines = [
        f"{file.strip('<>')}, line {number}: {(line or '').strip()}"
        for file, number, line in places
        if file.startswith(("<cell ", "<my_act"))
    ]
    return "\n".join([*lines[-4:], traceback.format_exception_only(error)[-1].strip()])
