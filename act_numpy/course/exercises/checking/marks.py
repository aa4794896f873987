"""The mark of one exercise. It is for the reader's own work, and for this exercise's alone."""

import io
from collections.abc import Collection
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from textwrap import indent

from act_numpy.course.exercises.catalogue import EXERCISE_OF
from act_numpy.course.exercises.checking.calling import Names
from act_numpy.course.exercises.checking.judging import faults_in
from act_numpy.course.exercises.form import Exercise
from act_numpy.course.exercises.readers_file.program import Program
from act_numpy.course.exercises.reference import REFERENCE, right_functions, usable_in

UNWRITTEN = "not written yet"
SUPPLIED = "supplied by the course, so it earns no marks"
CHANGED = "labelled as the course's, but changed. If it is your own work, delete the label"
OVERRULED = "written, but a stub or a reference solution further down takes its place"
STOOD_IN = "It was judged with reference solutions in place of your other functions."

Faults = dict[str, str]  # by function: why it earns nothing, or ""


@dataclass(frozen=True)
class Mark:
    exercise: Exercise
    faults: Faults
    note: str = ""
    doubt: str = ""  # why a fault may not be the reader's

    @property
    def passed(self) -> bool:
        return not any(self.faults.values())

    @property
    def is_right(self) -> bool:
        """A reference solution is right too, though it earns nothing."""
        return set(self.faults.values()) <= {"", SUPPLIED}

    @property
    def score(self) -> float:
        right = sum(not fault for fault in self.faults.values())
        return plain(self.exercise.points * right / len(self.faults))

    @property
    def feedback(self) -> str:
        lines = [
            f"{function}: {indent(fault, '  ').lstrip()}"
            for function, fault in self.faults.items()
            if fault
        ]
        return "\n".join([*lines, self.note]).strip()


def plain(points: float) -> float:
    """5 rather than 5.0"""
    return int(points) if points == int(points) else points


def mark_of(
    exercise: Exercise, program: Program, strict: bool = False, only: Collection[str] = ()
) -> Mark:
    """only: some of its functions"""
    functions = [function for function in exercise.functions if not only or function in only]
    unearned = {function: why_unearned(function, program) for function in functions}
    unclear = [f for f in functions if unearned[f] not in ("", UNWRITTEN, SUPPLIED)]
    doubt = "; ".join(f"{function}: {unearned[function]}" for function in unclear)
    if all(unearned.values()):
        return Mark(exercise, unearned, doubt=doubt)

    own, fair = own_and_fair_faults(exercise, program, strict)
    note = ""
    if spared := [own[f] for f in functions if own[f] != fair[f] and not unearned[f]]:
        advice = what_to_mend(program, others_of(exercise), strict)
        symptom = spared[0].splitlines()[0]
        note = f"{STOOD_IN} {advice or f'With yours: {symptom}'}"
    return Mark(exercise, {f: unearned[f] or fair[f] for f in functions}, note, doubt)


def why_unearned(function: str, program: Program) -> str:
    makers = [statement for statement in program.statements if function in statement.makes]
    run = [maker for maker in makers if maker not in program.skipped]
    if function not in program.names or (run and not run[-1].is_own_work):
        if own := [maker for maker in makers if maker.is_own_work]:
            return program.skipped.get(own[-1], OVERRULED)
        if run and run[-1].is_labelled:
            return SUPPLIED if run[-1].means(REFERENCE.get(function, run[-1])) else CHANGED
        return UNWRITTEN
    if not callable(program.names[function]):
        return "later code gives that name another value: rename that value"
    return ""


@lru_cache(100)
def own_and_fair_faults(
    exercise: Exercise, program: Program, strict: bool
) -> tuple[Faults, Faults]:
    """A function is right if it is so among the reader's others, or among their references."""
    own = faults_with({}, exercise, program, strict)
    if not any(own.values()):
        return own, own
    references = {name: right_functions()[name] for name in others_of(exercise)}
    second_try = faults_with(references, exercise, program, strict)
    return own, {function: own[function] and second_try[function] for function in own}


def faults_with(stand_ins: Names, exercise: Exercise, program: Program, strict: bool) -> Faults:
    before = dict(program.names)
    program.names.update(stand_ins)
    try:
        return faults_in(exercise, program.names, strict)
    finally:
        program.names.clear()
        program.names.update(before)


def others_of(exercise: Exercise) -> list[str]:
    """A later chapter's are left out, or a call to one of them would earn marks unwritten."""
    names = usable_in(exercise.chapter) if exercise.chapter else list(REFERENCE)
    return [name for name in names if name not in exercise.functions]


def what_to_mend(program: Program, functions: Collection[str], strict: bool = False) -> str:
    """Names the first wrong function of each exercise that the reader has written among these."""
    wrong: dict[Exercise, str] = {}
    for function in (f for f in functions if f in EXERCISE_OF):
        exercise = EXERCISE_OF[function]
        with redirect_stdout(io.StringIO()):
            unearned = why_unearned(function, program)
            fault = unearned or own_and_fair_faults(exercise, program, strict)[1][function]
        if fault not in ("", UNWRITTEN, SUPPLIED):
            wrong.setdefault(exercise, f"{function} (chapter {exercise.chapter})")
    return f"These of yours are not right yet: {', '.join(wrong.values())}." if wrong else ""
