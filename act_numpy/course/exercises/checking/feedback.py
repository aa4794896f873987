"""Tell a reader what their function gave, what it should give, and on which arguments."""

import ast
from typing import Any

import numpy as np

from act_numpy.course.exercises.checking.calling import Fault, Names, is_numeric, is_same
from act_numpy.course.exercises.checking.trials import Trial
from act_numpy.course.exercises.form import Call, Case, Exercise
from act_numpy.gradcheck.patterns import pattern

MOST_SHOWN = 24  # entries of one array


def described(
    exercise: Exercise,
    call: Call,
    trial: Trial,
    yours: Names | Fault,
    name: str,
    questions: list[str],
) -> str:
    """name: the first result that is wrong. questions: those of the mistakes that it looks like"""
    if not exercise.chapter:  # a lecturer's cases, and their right results, stay private
        verdict = str(yours) if isinstance(yours, Fault) else f"{name} is wrong"
        return "\n".join([*questions, verdict])
    is_backward = call is not exercise.calls[0]
    if isinstance(yours, Fault):
        lines = [str(yours)]
    else:
        right = np.asarray(trial.right[name], float)
        lines = comparison(name, yours.get(name), right, is_backward, with_hint=not questions)
    lines.append(f"in {shown_call(exercise, call, trial.given)}")
    if is_backward:
        lines.append(f"after {shown_call(exercise, exercise.calls[0], trial.given)}")
    return "\n".join([*questions, *lines])


def comparison(name: str, yours: Any, right: Any, is_backward: bool, with_hint: bool) -> list[str]:
    if yours is None:
        return [f"{name} is missing"]
    if not is_numeric(yours):
        return [f"{name} must be an array of numbers, but yours is a {type(yours).__name__}"]
    is_float32 = np.asarray(yours).dtype == np.float32
    yours = np.asarray(yours, float)
    if yours.shape != right.shape:
        wanted = f"have shape {right.shape}" if right.shape else "be one number"
        return [f"{name} must {wanted}, but yours has shape {yours.shape}"]
    hint = ""
    if not np.isfinite(yours).all():
        hint = "look for an overflow, or a division by zero"
    elif is_same(yours, right, 1e-4):
        hint = "it is close, but not exact" + (": work in float64" if is_float32 else "")
    elif is_backward and yours.any() and right.any():
        hint = pattern(name, yours, right, ~np.isclose(yours, right), {name: yours}, [])
    lines = [f"{name} is wrong: {hint}" if hint else f"{name} is wrong"] if with_hint else []
    while right.size > MOST_SHOWN:  # so show only its first wrong row
        row = next(row for row in range(len(right)) if not is_same(yours[row], right[row]))
        name += f"[{row}]"
        yours = yours[row]
        right = right[row]
    source = "finite differences give" if is_backward else "it should be"
    return [*lines, f"your {name} is {shown(yours)}", f"{source} {shown(right)}"]


def shown_call(exercise: Exercise, call: Call, given: Case) -> str:
    """The arguments have the names that the reader knows from the stub."""
    stub = exercise.definition(call).node
    assert isinstance(stub, ast.FunctionDef)
    arguments = [
        f"{argument.arg}={shown(given[name])}" if name in given else argument.arg
        for argument, name in zip(stub.args.args, call.arguments, strict=False)
        if name in given or call is not exercise.calls[0]
    ]
    return f"{call.function}({', '.join(arguments)})"


def shown(value: Any) -> str:
    if callable(value):
        return value.__name__
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {shown(part)}" for key, part in value.items()) + "}"
    if np.size(value) > MOST_SHOWN:
        return f"<an array of shape {np.shape(value)}>"
    if np.ndim(value):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, bool | np.bool_):
        return str(value)
    return f"{round(float(value), 6) + 0.0:.7g}"  # adding 0.0 turns -0 into 0
