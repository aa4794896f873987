"""Tell a gradient that was derived from one that was measured by finite differences."""

from typing import Any

import numpy as np

from act_numpy.course.exercises.checking.calling import Fault, Names
from act_numpy.course.exercises.checking.trials import outcome, trials_of
from act_numpy.course.exercises.form import Exercise

NUDGE = 1e-8
ROUGH = 1e-13


def roughness(exercise: Exercise, names: Names) -> str:
    """Over so tiny a nudge of its arguments, a formula is a straight line to its last digits.
    A finite difference is not: it magnifies rounding by one over its step."""
    backward = exercise.calls[1]
    for trial in trials_of(exercise, backward):
        below, here, above = (
            outcome(exercise, backward, names, nudged(trial.given, step))
            for step in (-NUDGE, 0, NUDGE)
        )
        if isinstance(below, Fault) or isinstance(here, Fault) or isinstance(above, Fault):
            continue
        for name in trial.right:
            bend = np.max(abs(np.add(above[name], below[name]) - np.multiply(2, here[name])))
            if bend > ROUGH * max(1, np.max(np.abs(here[name]))):
                return (
                    f"{name} carries rounding errors of {bend:.0e}, as finite differences do. "
                    "A derived gradient is exact to about 1e-15: work out the formula"
                )
    return ""


def nudged(value: Any, step: float) -> Any:
    if isinstance(value, dict):
        return {name: nudged(part, step) for name, part in value.items()}
    if np.asarray(value).dtype.kind != "f":
        return value
    return value + step * np.random.default_rng(0).uniform(-1, 1, np.shape(value))
