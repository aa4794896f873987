"""A lecturer's own exercises. Each is tried first, so no fault in it is taken for a student's."""

from pathlib import Path

import numpy as np

from act_numpy.course.exercises.catalogue import EXERCISES, exercises_in
from act_numpy.course.exercises.checking.calling import Fault, as_fault
from act_numpy.course.exercises.checking.judging import known_outcomes
from act_numpy.course.exercises.checking.trials import trials_of
from act_numpy.course.exercises.form import Exercise, Slip, definitions_in
from act_numpy.guards.limits import InputError


def extra_exercises(file: Path) -> list[Exercise]:
    place = ""
    try:
        extra = exercises_in(file)
        for exercise in extra:
            place = f", exercise {exercise.number}"
            check_form(exercise)
            check_results(exercise)
    except (Exception, Fault) as error:
        problem = error if type(error) is InputError else as_fault(error).what
        raise InputError(f"cannot use {file}{place}: {problem}") from None
    keys = [key for e in [*EXERCISES, *extra] for key in [e.number, *e.functions]]
    if taken := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"{file}: another exercise has the number or name {taken[0]}")
    return extra


def check_form(exercise: Exercise) -> None:
    forward, *others = exercise.calls
    cases = [*exercise.cases, *exercise.edges]
    if forward.function not in definitions_in(exercise.code):
        raise InputError(f"the file has no function {forward.function}")
    if not (exercise.cases and all(isinstance(case, dict) for case in cases)):
        raise InputError("`cases` and `edges` are lists of dictionaries, with at least one case")
    known = [*forward.arguments, *(f"d{name}" for name in forward.result_names)]
    named = [name for case in cases for name in case]
    named += [n for call in others for n in call.arguments if n not in forward.result_names]
    if unknown := [name for name in named if name not in known]:
        raise InputError(f"{unknown[0]} is none of {', '.join(known)}")
    gradients = [f"d{name}" for name in forward.arguments]
    if unknown := [name for call in others for name in call.result_names if name not in gradients]:
        raise InputError(f"backward returns {unknown[0]}, which is none of {', '.join(gradients)}")
    code = "".join(exercise.definition(call).text for call in exercise.calls)
    if not all(isinstance(slip, Slip) and slip.right in code for slip in exercise.slips):
        raise InputError("`slips` takes Slip(question, right, wrong), with `right` in your code")


def check_results(exercise: Exercise) -> None:
    for call in exercise.calls:
        for number, trial in enumerate(trials_of(exercise, call), 1):
            if not all(np.isfinite(value).all() for value in trial.right.values()):
                raise InputError(f"case {number} gives NaN or infinity for {call.function}")
        for question, _, shows_at in known_outcomes(exercise, call):
            if not shows_at:
                raise InputError(
                    f"no case exposes the known mistake {question!r} in {call.function}, "
                    "so it would earn full marks: add a case on which it gives a wrong result"
                )
