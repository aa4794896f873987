"""Hold one exercise's functions to their trials, and name the mistake behind a wrong result."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from act_numpy.course.exercises.checking.calling import Fault, Names, is_same, watched
from act_numpy.course.exercises.checking.feedback import described
from act_numpy.course.exercises.checking.method import fault_of_method
from act_numpy.course.exercises.checking.trials import (
    Outcome,
    Trial,
    differences,
    outcome,
    trials_of,
)
from act_numpy.course.exercises.checking.work import wasted_work
from act_numpy.course.exercises.form import Call, Exercise
from act_numpy.course.exercises.reference import right_functions

Place = tuple[int, str]  # a trial's number, and a result's name


def faults_in(exercise: Exercise, names: Names, strict: bool = False) -> dict[str, str]:
    """For each function of the exercise, why it is wrong, or "" if it is right."""
    forward, *others = exercise.calls
    faults = {}
    if not exercise.forward_is_given:
        trials = trials_of(exercise, forward)
        faults[forward.function] = fault_on(trials, exercise, forward, names, strict)
    if exercise.lean_on and not faults[forward.function]:
        faults[forward.function] = wasted_work(exercise, names)
    for backward in others:
        before = faults.get(forward.function, "")
        faults[backward.function] = backward_fault(exercise, names, strict, before)
    return faults


def backward_fault(exercise: Exercise, names: Names, strict: bool, forward_fault: str) -> str:
    forward, backward = exercise.calls
    trials = trials_of(exercise, backward)
    fault = fault_on(trials, exercise, backward, names, strict)
    if not (fault and forward_fault):
        return fault or fault_of_method(exercise, names)
    # A known mistake is paid for once: the gradient of the forward function as it is counts too.
    if any(slip.question in forward_fault for slip in exercise.slips):
        with suppress(Fault):
            followed = [followed_through(exercise, names, trial) for trial in trials]
            if not fault_on(followed, exercise, backward, names, strict):
                return fault_of_method(exercise, names)
    return f"it is judged with your {forward.function}, so mend that first"


def followed_through(exercise: Exercise, names: Names, trial: Trial) -> Trial:
    own_forward = names[exercise.calls[0].function]
    with watched():
        return Trial(trial.given, differences(exercise, own_forward, trial.given))


def fault_on(
    trials: list[Trial], exercise: Exercise, call: Call, names: Names, strict: bool
) -> str:
    yours = []
    for trial in trials:
        yours.append(outcome(exercise, call, names, trial.given, strict))
        if getattr(yours[-1], "is_endless", False):
            break
    wrong = differing(yours, [trial.right for trial in trials], trials)
    if not wrong:
        return ""
    # A mistake that explains every result is surer than one that explains only those it spoils.
    is_complete = len(yours) == len(trials)
    wholly = []
    partly = []
    for question, its, spoiled in known_outcomes(exercise, call):
        unexplained = differing(yours, its, trials)
        if spoiled and not unexplained:
            wholly.append(question)
        elif wrong[0] in spoiled and not set(spoiled) & set(unexplained) and is_complete:
            partly.append(question)
    number, name = wrong[0]
    questions = list(dict.fromkeys(wholly or partly))
    return described(exercise, call, trials[number], yours[number], name, questions)


def differing(these: list[Outcome], those: list[Outcome], trials: list[Trial]) -> list[Place]:
    return [
        (number, name)
        for number, (this, that, trial) in enumerate(zip(these, those, trials, strict=False))
        for name in trial.right
        if not agree(this, that, name)
    ]


def agree(this: Outcome, that: Outcome, name: str) -> bool:
    if isinstance(this, Fault) or isinstance(that, Fault):
        return getattr(this, "what", None) == getattr(that, "what", None)
    return this.get(name) is that.get(name) or is_same(this.get(name), that.get(name))


@cache
def known_outcomes(exercise: Exercise, call: Call) -> list[tuple[str, list[Outcome], list[Place]]]:
    """For each known mistake: its question, what it gives, and where that is wrong."""
    trials = trials_of(exercise, call)
    known = []
    for question, names in mistaken_versions(exercise, call):
        its = [outcome(exercise, call, names, trial.given) for trial in trials]
        known.append((question, its, differing(its, [trial.right for trial in trials], trials)))
    return known


def mistaken_versions(exercise: Exercise, call: Call) -> Iterator[tuple[str, Names]]:
    """Each known mistake's question, and the right functions with that mistake made in this one."""
    text = exercise.definition(call).text
    for slip in exercise.slips:
        for wrong in slip.wrong if slip.right in text else ():
            names = dict(right_functions(exercise.code))
            exec(text.replace(slip.right, wrong), names)
            yield slip.question, names
