"""What a function must give on each case. The right forward says so, and its finite differences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.exercises.checking.calling import Fault, Names, leaves, results_of, unpacked
from act_numpy.course.exercises.form import Call, Case, Exercise, tenths
from act_numpy.course.exercises.reference import right_functions
from act_numpy.gradcheck.differences import central_difference

STEP = 1e-5
Outcome = Names | Fault  # of one trial


@dataclass(frozen=True)
class Trial:
    given: Case
    right: Names


def right_forward(exercise: Exercise) -> Callable[..., Any]:
    return right_functions(exercise.code)[exercise.calls[0].function]


@cache
def trials_of(exercise: Exercise, call: Call) -> list[Trial]:
    return forward_trials(exercise) if call is exercise.calls[0] else backward_trials(exercise)


def outcome(
    exercise: Exercise, call: Call, names: Names, given: Case, strict: bool = False
) -> Outcome:
    """A backward function gets the cache of the forward function beside it."""
    forward = exercise.calls[0]
    if exercise.forward_is_given:
        names = names | {forward.function: right_forward(exercise)}
    try:
        if set(call.arguments) & set(forward.result_names):
            given = {**given, **results_of(names.get(forward.function), forward, given)}
        function = names.get(call.function)
        return leaves(results_of(function, call, given, barred(exercise, call, strict)))
    except Fault as fault:
        return fault


def barred(exercise: Exercise, call: Call, strict: bool) -> tuple[str, ...]:
    """The endings of the library's functions that this one may not call."""
    if exercise.source:
        return ()  # the library has no answer to it, and may serve as a part
    if strict and call is exercise.calls[0]:
        return "forward", "backward"
    return ("backward",)


def forward_trials(exercise: Exercise) -> list[Trial]:
    trials = []
    for case in [*exercise.cases, *exercise.edges]:
        given = {name: np.array(x) if isinstance(x, list) else x for name, x in case.items()}
        results = results_of(right_forward(exercise), exercise.calls[0], given)
        trials.append(Trial(given, leaves(results)))
    return trials


def backward_trials(exercise: Exercise) -> list[Trial]:
    """Where a case gives no gradient for an output, we make one up."""
    trials = []
    for trial in forward_trials(exercise)[: len(exercise.cases)]:
        given = dict(trial.given)
        for seed, (name, output) in enumerate(trial.right.items(), start=4):
            if f"d{name}" in exercise.calls[1].arguments:
                given.setdefault(f"d{name}", tenths(*np.shape(output), seed=seed)[()])
        trials.append(Trial(given, differences(exercise, right_forward(exercise), given)))
    return trials


def differences(exercise: Exercise, forward: Callable[..., Any], given: Case) -> Names:
    """The gradients that backward must return, for the loss Σ dy · y over the outputs y."""
    forward_call, backward_call = exercise.calls

    def loss(changed: Case) -> Any:
        values = {**given, **changed}
        returned = forward(*[values[name] for name in forward_call.arguments if name in values])
        outputs = unpacked(forward_call.results, returned)
        return sum(np.sum(given[f"d{y}"] * outputs[y]) for y in outputs if f"d{y}" in given)

    inputs = {name[1:]: given[name[1:]] for name in backward_call.result_names}
    return leaves({f"d{name}": slope for name, slope in gradient(loss, inputs).items()})


def gradient(loss: Callable[[Any], Any], x: Any) -> Any:
    """Of an array, or of each array in a dictionary."""
    if isinstance(x, dict):
        return {key: gradient_at(key, loss, x) for key in x}
    nudges: Array = np.eye(np.size(x)).reshape(-1, *np.shape(x))
    slopes = [central_difference(loss, x, nudge, STEP).value for nudge in nudges]
    return np.reshape(slopes, np.shape(x))


def gradient_at(key: str, loss: Callable[[Any], Any], x: Names) -> Any:
    return gradient(lambda part: loss(x | {key: part}), x[key])
