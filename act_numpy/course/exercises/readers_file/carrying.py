"""Find the text of some functions, and of the imports, constants and helpers that they need."""

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from textwrap import dedent
from types import FunctionType

from act_numpy.course.exercises.catalogue import pair_of
from act_numpy.course.exercises.checking.calling import Names, NotRightYet
from act_numpy.course.exercises.readers_file.statements import MODULE, Statement, statements_in


def needed_for(names: Iterable[str], history: Sequence[Statement]) -> dict[str, Statement]:
    """What makes each of these names, and then each name that those use."""
    found: dict[str, Statement] = {}
    waiting = list(names)
    for name in waiting:  # it grows as we go
        if name not in found and (maker := maker_of(name, history)):
            found[name] = maker
            waiting += maker.uses
    return found


def maker_of(name: str, history: Sequence[Statement]) -> Statement | None:
    """The statement that last made it. A constant comes with those that have changed it since."""
    makers = [s for s in history if name in s.makes - s.changes]
    if not makers:
        return None
    maker = makers[-1]
    if maker.imports:
        return maker
    changers = [s for s in history[history.index(maker) + 1 :] if name in s.changes]
    return Statement("\n".join(s.text for s in [maker, *changers]))


def carried(functions: Sequence[FunctionType]) -> dict[str, Statement]:
    """From a notebook or a script. What was imported from my_act.py is there already."""
    written = [function for function in functions if function.__module__ != MODULE]
    if not written:
        return {}
    notebook = inspect.unwrap(written[0]).__globals__
    imported = {name for name, value in notebook.items() if is_from_my_file(name, value)}
    history = [
        statement
        for code in code_run_so_far(written[0], notebook)
        for statement in spelled_out(code, notebook)
        if statement.tree and not statement.makes & imported
    ]
    # The history also has cells that failed, but a function knows its own text.
    for name, value in notebook.items():
        if getattr(value, "__globals__", None) is notebook and value.__name__ == name:
            with suppress(NotRightYet):
                history.append(source_of(value))
    history += [source_of(function) for function in written]
    asked = [function.__name__ for function in written]
    forwards = [pair_of(name)[0] for name in asked]  # a backward function needs its cache
    needed = needed_for(asked + forwards, history)
    return {name: text for name, text in needed.items() if name in asked or not text.is_stub}


def is_from_my_file(name: str, value: object) -> bool:
    return inspect.isfunction(value) and (value.__module__, value.__name__) == (MODULE, name)


def source_of(function: FunctionType) -> Statement:
    try:
        return Statement(dedent(inspect.getsource(function)).rstrip())
    except OSError:  # as at Python's own prompt
        raise NotRightYet(
            f"Python has not kept the text of {function.__name__}, so paste it into {MODULE}.py"
        ) from None


def code_run_so_far(function: FunctionType, notebook: Names) -> list[str]:
    if "In" in notebook:  # IPython's list of cells
        return notebook["In"]
    lines = linecache.getlines(inspect.unwrap(function).__code__.co_filename, notebook)
    stack = traceback.walk_stack(sys._getframe())
    reached = [line for frame, line in stack if frame.f_locals is notebook] or [len(lines)]
    return ["".join(lines[: reached[0]])]


def spelled_out(code: str, notebook: Names) -> Iterator[Statement]:
    """Its statements, with an import of its own for each name, even after `import *`."""
    for statement in statements_in(code):
        match statement.node:
            case ast.ImportFrom(str(module), [ast.alias("*")]) if module in sys.modules:
                names = sorted(notebook.keys() & dir(sys.modules[module]))
                yield from (Statement(f"from {module} import {name}") for name in names)
            case _:
                yield from map(Statement, statement.imports or [statement.text])
