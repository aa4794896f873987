"""my_act.py: the file in which a reader of the course keeps the functions that they write."""

import sys
from pathlib import Path
from types import FunctionType

from act_numpy.course.exercises.catalogue import EXERCISE_OF, MAIN_PATH, pair_of
from act_numpy.course.exercises.checking.calling import NotRightYet
from act_numpy.course.exercises.checking.marks import UNWRITTEN, mark_of, what_to_mend
from act_numpy.course.exercises.readers_file.carrying import carried
from act_numpy.course.exercises.readers_file.editing import (
    lacking,
    merged,
    refuse_clashes,
    with_reference,
    without_functions,
)
from act_numpy.course.exercises.readers_file.program import Program, program_of
from act_numpy.course.exercises.readers_file.saving import FILE, REPLACED, put_to_use, save, text_of
from act_numpy.course.exercises.readers_file.statements import (
    MODULE,
    Statement,
    by_name,
    own_names,
    statements_in,
)
from act_numpy.course.exercises.reference import REFERENCE, kept_up_to


def check(*functions: FunctionType) -> None:
    """Say whether these functions would be right in my_act.py, and if not, why."""
    if is_called_by_the_file():
        return
    names = names_of(functions)
    if unknown := [name for name in names if name not in EXERCISE_OF]:
        raise NotRightYet(f"No exercise has a function called {unknown[0]}")
    text = text_of(FILE)
    with program_of(merged(text, going_into(text, functions))) as program:
        report_skipped(program)
        for exercise in dict.fromkeys(EXERCISE_OF[name] for name in names):
            mark = mark_of(exercise, program, only=names)
            if UNWRITTEN in mark.faults.values():
                advice = "Write it in the cell above, and run that cell again."
                raise NotRightYet(f"{mark.feedback}\n{advice}")
            if not mark.is_right:
                raise NotRightYet(mark.feedback)
            print(f"Right.\n{mark.feedback}".strip())


def keep(*functions: FunctionType) -> None:
    """Put these functions into my_act.py, with the imports, constants and helpers they need."""
    if is_called_by_the_file():
        return
    names = names_of(functions)
    before = text_of(FILE)
    found = going_into(before, functions)
    incoming = {name: text for name, text in found.items() if not text.is_stub}
    refuse_clashes(before, incoming, names)
    after = merged(before, incoming)
    write(after)

    own = own_names(statements_in(after))
    supplied = [name for name in names if name in incoming and incoming[name].is_labelled]
    spared = [name for name in supplied if own.intersection(pair_of(name))]
    stubs = [name for name in found if name not in incoming]
    unwritten = [name for name in names if name in [*stubs, *lacking(after, names)]]
    taken = [name for name in names if name not in [*found, *own, *unwritten]]
    if kept := [name for name in names if name not in [*spared, *unwritten, *taken]]:
        print(f"Kept in {FILE}:", ", ".join(kept))
    if taken:
        print(f"{FILE} has the reference solution, which earns no marks:", ", ".join(taken))
    if spared:
        print(f"{FILE} has your own, and keeps it:", ", ".join(spared))
    if first := next((name for name in unwritten if name not in spared), None):
        raise NotRightYet(f'Write {first} first, or run take_ours("{first}")')


def take_ours(name: str) -> None:
    """Put the reference solution of a function and of its other half in my_act.py, and in use."""
    if is_called_by_the_file():
        return
    if name not in REFERENCE:
        raise NotRightYet(f"No chapter has a function called {name!r}")
    pair = pair_of(name)
    program = write(with_reference(without_functions(text_of(FILE), pair), pair))
    print(f"{FILE} now has the reference solution, which earns no marks:", ", ".join(pair))
    sys._getframe(1).f_globals.update({function: program.names[function] for function in pair})


def catch_up(chapter: int) -> None:
    """Add the reference solution of whatever the main path leaves in my_act.py before a chapter."""
    if is_called_by_the_file():
        return
    last = min(chapter - 1, MAIN_PATH[-1])
    before = text_of(FILE)
    missing = lacking(before, kept_up_to(last))
    after = with_reference(before, missing)
    program = write(after)
    halves = lacking(after, missing)
    if added := [function for function in missing if function not in halves]:
        print(f"{FILE} lacked these, and now has their reference solutions:", ", ".join(added))
    for half in halves:
        print(
            f"{FILE} lacks {half}, and the reference solution would not fit your cache. Write it "
            f'in chapter {EXERCISE_OF[half].chapter}, or run take_ours("{half}") for both halves.'
        )
    if advice := what_to_mend(program, kept_up_to(last)):
        print(advice)
    for copy in sorted(Path().glob(f"{MODULE}?*.py")):
        print(f"{copy} is not used. If that is the one with your work, rename it to {FILE}.")


def going_into(text: str, functions: tuple[FunctionType, ...]) -> dict[str, Statement]:
    """Another exercise comes along only if the file lacks the reader's own version of it."""
    made = by_name(statements_in(text))
    found = carried(functions)
    asked = {half for function in functions for half in pair_of(function.__name__)}
    for name, new in found.items():
        forward = pair_of(name)[0]
        if new.is_own_work and forward in made.keys() - found.keys() and made[forward].is_labelled:
            raise NotRightYet(
                f"{forward} is the reference solution, and its cache is not yours. "
                f"To use your own {name}, write your own {forward} too, and run its cell"
            )
    stay = (own_names(made.values()) & EXERCISE_OF.keys()) - asked
    return {name: new for name, new in found.items() if name not in stay}


def is_called_by_the_file() -> bool:
    """A call that was pasted into the file, or is in a submitted notebook, does nothing."""
    return sys._getframe(2).f_globals.get("__name__") == MODULE


def names_of(functions: tuple[FunctionType, ...]) -> list[str]:
    names = [getattr(function, "__name__", "") for function in functions if callable(function)]
    if len(names) < len(functions) or not all(name.isidentifier() for name in names):
        raise NotRightYet("Give functions that are written with `def`, and without quotes")
    return names


def write(text: str) -> Program:
    if not FILE.exists():
        print(f"Starting a new {FILE}, in the folder {Path.cwd()}")
        for other in Path().glob(f"*/{FILE}"):
            print(f"There is one in {other.parent} too. To go on with that, work in its folder.")
    if save(text):
        print(f"The earlier version goes to {REPLACED}.")
    program = put_to_use(text)
    report_skipped(program)
    return program


def report_skipped(program: Program) -> None:
    for reason in program.skipped.values():
        print(f"In {FILE}, {reason}")
