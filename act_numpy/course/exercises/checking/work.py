"""Tell a function that leaves halted work out from one that does it and throws it away."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from act_numpy.course.exercises.checking.calling import Fault, Names, results_of
from act_numpy.course.exercises.checking.trials import right_forward
from act_numpy.course.exercises.form import Exercise

LEEWAY = 2  # another style may take more, such as a sigmoid that is written with tanh


def wasted_work(exercise: Exercise, names: Names) -> str:
    yours = tanh_count(exercise, names[exercise.calls[0].function])
    needed = tanh_count(exercise, right_forward(exercise))
    if yours <= LEEWAY * needed:
        return ""
    return (
        f"its results are right, but it takes the tanh of {yours:,} numbers where {needed:,} "
        "are enough. Does an update still compute the rows that have halted?"
    )


def tanh_count(exercise: Exercise, forward: Callable[..., Any]) -> int:
    """Every update ends in a tanh, however it is written. Work that we cannot see counts as 0."""
    sizes = []

    class Counted(np.ndarray):
        """NumPy passes each result that it computes from such an array through this method."""

        def __array_wrap__(self, result: Any, context: Any = None, *_: Any) -> Any:
            if context and context[0] is np.tanh:
                sizes.append(result.size)
            return result.view(Counted)

    w = {name: weights.view(Counted) for name, weights in exercise.lean_on["w"].items()}
    with suppress(Fault):  # the results have been judged already, on plain arrays
        results_of(forward, exercise.calls[0], exercise.lean_on | {"w": w})
    return sum(sizes)
