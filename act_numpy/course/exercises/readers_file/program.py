"""The reader's program is the text of my_act.py, run whole, from the top, in a fresh namespace."""

import __future__

import io
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from types import CodeType, ModuleType

from act_numpy.course.exercises.checking.calling import Fault, Names, watched
from act_numpy.course.exercises.readers_file.statements import MODULE, Statement, statements_in

NO_HINTS = __future__.annotations.compiler_flag  # a type hint is never run, so it cannot fail


@dataclass(eq=False)
class Program:
    statements: list[Statement]
    names: Names
    printed: dict[Statement, str] = field(default_factory=dict)
    skipped: dict[Statement, str] = field(default_factory=dict)  # each with the reason


def run_whole(text: str, module: ModuleType, file: str) -> Program:
    """A statement that fails, or passes the limit of steps, is skipped. file: for tracebacks"""
    sys.modules[MODULE] = module
    names = vars(module)
    names.clear()
    names.update(vars(ModuleType(MODULE)), __file__=file)
    names["display"] = print  # a notebook has it built in, and the marker must agree
    remember(text, file)
    program = Program(statements_in(text), names)
    for statement in program.statements:
        with redirect_stdout(io.StringIO()) as printed:
            try:
                with watched():
                    exec(compiled(statement, file), names)
            except Fault as fault:
                head = statement.text.partition("\n")[0][:60]
                place = f"line {statement.start + 1}, `{head}`"
                program.skipped[statement] = f"{place}, was skipped: {fault.what}"
        program.printed[statement] = printed.getvalue()
    return program


@contextmanager
def program_of(text: str) -> Iterator[Program]:
    """Within the block, it is what `import my_act` finds."""
    in_use = sys.modules.get(MODULE)
    try:
        yield run_whole(text, ModuleType(MODULE), f"<{MODULE}.py>")
    finally:
        sys.modules.pop(MODULE, None)
        if in_use:
            sys.modules[MODULE] = in_use


def compiled(statement: Statement, file: str, mode: str = "exec") -> CodeType:
    """The blank lines above it give it its true line numbers."""
    return compile("\n" * statement.start + statement.text + "\n", file, mode, NO_HINTS)


def remember(code: str, file: str) -> None:
    """So that a traceback and `inspect` can find text that is in no real file."""
    linecache.cache[file] = 0, None, code.splitlines(keepends=True), file
