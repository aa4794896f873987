"""What one call's result cannot show: is a gradient derived, and is its cache its own?"""

from contextlib import suppress
from types import FrameType

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.exercises.checking.calling import (
    Fault,
    Names,
    is_numeric,
    is_same,
    leaves,
    results_of,
)
from act_numpy.course.exercises.checking.more_cases import shrunk
from act_numpy.course.exercises.checking.trials import forward_of, outcome, trials_of
from act_numpy.course.exercises.form import Case, Exercise

SHARED = (
    "its result changes if the forward function is called again in between. A network calls "
    "that many times before any backward pass, so does each call make a cache of its own?"
)
SPOILED = (
    "a second call on the same cache gives another result. Does it write into its cache, "
    "or reverse or empty a list there?"
)
MEASURED = (
    "it takes finite differences of the forward function. Those are for checking a gradient, "
    "outside this function. Here, derive it with the chain rule"
)


def fault_of_method(exercise: Exercise, names: Names) -> str:
    """Of a backward function whose results are right."""
    trials = trials_of(exercise, exercise.calls[1])
    try:
        refuse_differences(exercise, names, trials[0].given)
        for trial in trials:
            refuse_cache_faults(exercise, names, trial.given)
    except Fault as fault:
        return str(fault)
    return ""


def refuse_cache_faults(exercise: Exercise, names: Names, given: Case) -> None:
    forward, backward = exercise.calls
    if not exercise.has_cache:
        return
    alone = outcome(exercise, backward, names, given)
    values = given | results_of(forward_of(exercise, names), forward, given)
    with suppress(Fault):  # only its side effects matter
        results_of(forward_of(exercise, names), forward, shrunk(given))
    for why in SHARED, SPOILED:
        try:
            again = leaves(results_of(names[backward.function], backward, values))
        except Fault:
            raise Fault(why) from None
        if isinstance(alone, dict) and not all(is_same(again.get(n), alone[n]) for n in alone):
            raise Fault(why)


def refuse_differences(exercise: Exercise, names: Names, given: Case) -> None:
    """Backward may call forward, but not at a point that is a nudge away from another."""
    forward, backward = exercise.calls
    points: list[Array] = []

    def record(frame: FrameType) -> None:
        if frame.f_code.co_name == forward.function:
            points.append(point_of(frame))

    def refuse(frame: FrameType) -> None:
        if frame.f_code.co_name == "numerical_gradient":
            raise Fault(MEASURED)
        if frame.f_code.co_name == forward.function:
            if any(is_nudge(point_of(frame), point) for point in points):
                raise Fault(MEASURED)
            record(frame)

    if exercise.has_cache:
        given = given | results_of(forward_of(exercise, names), forward, given, on_call=record)
    results_of(names[backward.function], backward, given, on_call=refuse)


def point_of(frame: FrameType) -> Array:
    """The real numbers among the arguments of a call that has just begun."""
    arrays = [
        np.ravel(value) for value in leaves(dict(frame.f_locals)).values() if is_numeric(value)
    ]
    return np.concatenate([[], *(array for array in arrays if array.dtype.kind == "f")])


def is_nudge(this: Array, that: Array) -> bool:
    """One entry has moved, or several by the same amount."""
    if this.shape != that.shape:
        return False
    moves = (this - that)[this != that]
    return moves.size > 0 and np.allclose(moves, moves[0], rtol=1e-3, atol=0)
