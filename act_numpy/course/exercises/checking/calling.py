"""Call a reader's function, and turn whatever goes amiss into one helpful line."""

import ast
import inspect
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import count
from types import FrameType
from typing import Any

import numpy as np

from act_numpy.course.exercises.form import Call, Case

MOST_STEPS = 300_000  # of Python, in one call; a right answer needs some thousands
ENDLESS = f"it still ran after {MOST_STEPS:,} steps of Python: does a loop never end?"
Names = dict[str, Any]  # what a file or a notebook has defined
OnCall = Callable[[FrameType], None] | None  # hears of each function that is called


class NotRightYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [f"Not right yet. {self}"]  # a notebook shows this in place of a traceback


class Fault(BaseException):
    """Why a function earns nothing. It passes through a reader's `except Exception`."""

    def __init__(self, what: str, place: str = "") -> None:
        super().__init__(f"{what}\n{place}".strip())
        self.what = what
        self.is_endless = what == ENDLESS


def is_readers(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("__main__", "my_act", "reference")


def as_fault(error: BaseException) -> Fault:
    """With the first and the last line of the reader's own that were running."""
    frames = [step for step in traceback.walk_tb(error.__traceback__) if is_readers(step[0])]
    del frames[1:-1]
    lines = [f"line {step.lineno}: {step.line}" for step in traceback.StackSummary.extract(frames)]
    place = "at " + "\nwhich leads to ".join(lines) if lines else ""
    if isinstance(error, NotImplementedError):
        return Fault("is a `raise NotImplementedError` still there?", place)
    if isinstance(error, Fault):
        return Fault(error.what, place)
    if isinstance(error, SyntaxError):
        return Fault(f"{type(error).__name__} in line {error.lineno}: {error.msg}")
    return Fault(" ".join(traceback.format_exception_only(error)[-1].split())[:300], place)


@contextmanager
def watched(barred: tuple[str, ...] = (), on_call: OnCall = None) -> Iterator[None]:
    """Run a reader's code. barred: the endings of the library's functions that it may not call"""
    steps = count()

    def at_each_call(frame: FrameType, *_: Any) -> Any:
        if on_call:
            on_call(frame)
        name = frame.f_code.co_name
        module = frame.f_globals.get("__name__", "")
        if module.startswith("act_numpy."):
            if name.endswith(barred) or module.endswith(".solutions"):
                raise Fault(f"it calls the library's {name}: write the formula yourself")
            at_each_step()  # so that the library's own training is stopped too
        if not is_readers(frame):
            return None
        frame.f_trace_opcodes = True  # a loop within one line starts no new line
        return at_each_step

    def at_each_step(*_: Any) -> Any:
        if next(steps) > MOST_STEPS:
            raise Fault(ENDLESS)
        return at_each_step

    before = sys.gettrace()
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            sys.settrace(at_each_call)
            try:
                yield
            finally:
                sys.settrace(before)
    except (Exception, SystemExit, Fault) as error:
        raise as_fault(error) from None


def results_of(
    function: Any, call: Call, values: Case, barred: tuple[str, ...] = (), on_call: OnCall = None
) -> Names:
    """What the function returns, by name. An argument that has no value keeps its default."""
    given = {name: values[name] for name in call.arguments if name in values}
    copies = {name: value if is_cache(name) else deepcopy(value) for name, value in given.items()}
    try:
        inspect.signature(function).bind(*given)
    except (TypeError, ValueError):
        raise Fault(f"it is called with {len(given)} arguments: keep those of the stub") from None
    with watched(barred, on_call):
        returned = function(*copies.values())
    before = leaves(given)
    after = leaves(copies)
    for name in before:
        if is_numeric(before[name]) and not is_same(after.get(name), before[name], 1e-12):
            raise Fault(
                f"it changes its argument {name}, which the caller may still need. "
                "In place of `a *= b` or `a += b`, make a new array: `c = a * b`"
            )
    try:
        return unpacked(call.results, returned)
    except ValueError:
        raise Fault(f"does every path through it end with `return {call.returns}`?") from None


def unpacked(names: ast.expr, returned: Any) -> Names:
    """Python's own unpacking would also take an array apart, by its rows."""
    match names, returned:
        case ast.Tuple(parts), tuple() | list():
            pairs = zip(parts, returned, strict=True)
            return {name: part for pair in pairs for name, part in unpacked(*pair).items()}
        case ast.Name(name), _ if is_cache(name) or not isinstance(returned, tuple | None):
            return {name: returned}
    raise ValueError


def is_cache(name: str) -> bool:
    return name.startswith("cache")


def leaves(values: Case) -> Names:
    """Without the caches, and with dictionaries and lists of them taken apart: dw['b'], …"""
    found: Names = {}
    for name, value in values.items():
        match value:
            case _ if is_cache(name):
                pass
            case dict():
                found |= leaves({f"{name}[{key!r}]": part for key, part in value.items()})
            case list([dict(), *_]):  # from NumPy 2.6 on, an array would match without `list`
                found[f"len({name})"] = len(value)
                found |= leaves({f"{name}[{n}]": part for n, part in enumerate(value)})
            case _:
                found[name] = value
    return found


def is_numeric(value: Any) -> bool:
    try:
        return np.asarray(value).dtype.kind in "biuf"
    except ValueError:  # its rows differ in length
        return False


def is_same(a: Any, b: Any, tolerance: float = 1e-6) -> bool:
    """Shapes count, since broadcasting would hide a wrong one."""
    if not (is_numeric(a) and is_numeric(b) and np.shape(a) == np.shape(b)):
        return False
    return np.allclose(a, b, tolerance, tolerance / 10, equal_nan=True)
