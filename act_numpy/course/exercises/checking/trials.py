"""What a function must give on each case. The right forward says so, and its finite differences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.exercises.checking.calling import Fault, Names, leaves, results_of, unpacked
from act_numpy.course.exercises.checking.more_cases import with_other_numbers, with_sizes_of_one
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
    try:
        if call is not forward and exercise.has_cache:
            given = given | results_of(forward_of(exercise, names), forward, given)
        results = results_of(names.get(call.function), call, given, barred(exercise, call, strict))
    except Fault as fault:
        return fault
    return leaves(exercise.tidy(results) if call is forward else results)


def forward_of(exercise: Exercise, names: Names) -> Any:
    if exercise.forward_is_given:
        return right_forward(exercise)
    return names.get(exercise.calls[0].function)


def barred(exercise: Exercise, call: Call, strict: bool) -> tuple[str, ...]:
    """The endings of the library's functions that this one may not call."""
    if exercise.source:
        return ()  # the library has no answer to it, and may serve as a part
    if strict and call is exercise.calls[0]:
        return "forward", "backward"
    return ("backward",)


def right_results(exercise: Exercise, case: Case) -> Names:
    return leaves(exercise.tidy(results_of(right_forward(exercise), exercise.calls[0], case)))


def with_arrays(case: Case) -> Case:
    return {name: np.array(x) if isinstance(x, list) else x for name, x in case.items()}


def cases_of(exercise: Exercise) -> list[Case]:
    """Its own, and more that are made from the first."""
    first, *others = map(with_arrays, exercise.cases)
    arguments = [name for call in exercise.calls for name in call.arguments]
    smaller = with_sizes_of_one(first, partial(right_results, exercise))
    return [first, *others, *smaller, with_other_numbers(first, arguments)]


def forward_trials(exercise: Exercise) -> list[Trial]:
    cases = [*cases_of(exercise), *map(with_arrays, exercise.edges)]
    return [Trial(case, right_results(exercise, case)) for case in cases]


def backward_trials(exercise: Exercise) -> list[Trial]:
    """Where a case gives no gradient for an output, we make one up."""
    trials = []
    for number, case in enumerate(cases_of(exercise)):
        given = dict(case)
        results = results_of(right_forward(exercise), exercise.calls[0], case)
        whole = leaves(results)
        used = leaves(exercise.tidy(results))
        for seed, name in enumerate(whole, start=4 + number):
            if f"d{name}" in exercise.calls[1].arguments:
                is_used = used[name] == whole[name]
                gradient = tenths(*np.shape(whole[name]), seed=seed) * is_used
                given.setdefault(f"d{name}", gradient[()])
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
