"""Ordinary wrong answers that a few fixed cases would let through, for every exercise."""

import re
from copy import deepcopy

import numpy as np
import pytest

from act_numpy.course.exercises import Exercise, tenths
from act_numpy.course.exercises.catalogue import EXERCISE_OF, EXERCISES
from act_numpy.course.exercises.checking.calling import leaves
from act_numpy.course.exercises.checking.judging import faults_in
from act_numpy.course.exercises.checking.trials import trials_of
from act_numpy.course.exercises.reference import right_functions
from tests.course.exercises.test_marks import ANOTHER_HAND, IN_PLACE, mark, ours_with

GATE = """
import numpy as np
def gate_forward(x, a, scale):
    g = scale / (1 + np.exp(-a))
    return x * g, (x, g, scale)
def gate_backward(dy, cache):
    x, g, scale = cache
    return dy * g, np.sum(dy * x * g * (1 - g / scale), axis=0)
"""
LECTURERS = Exercise(
    number=101,
    points=10,
    forward="y, cache = gate_forward(x, a, scale)",
    backward="dx, da = gate_backward(dy, cache)",
    cases=[{"x": tenths(2, 3), "a": tenths(3, seed=1), "scale": 2.0}],
    source=GATE,
)
SOLVED = [exercise for exercise in EXERCISES if not exercise.source] + [LECTURERS]
# Exercise 3's forward is given, and 16 has nothing in its cache.
CACHED = [exercise for exercise in SOLVED if exercise.backward and exercise.number not in (3, 16)]
# A halting unit has one output. The adder has ten digits, and a hundred pairs of them.
FIXED_SIZES = {1, 10, 100}


def each(exercises):
    return pytest.mark.parametrize("exercise", exercises, ids=lambda exercise: exercise.name)


def passes(exercise, call, change):
    """change: from the right function to a wrong one"""
    names = dict(right_functions(exercise.code))
    names[call.function] = change(names[call.function])
    return not any(faults_in(exercise, names).values())


def written_calls(exercise):
    return [call for call in exercise.calls if call.function in exercise.functions]


@each(SOLVED)
def test_no_size_is_the_same_in_every_case(exercise):
    sizes = {}
    for trial in trials_of(exercise, exercise.calls[0]):
        for name, value in leaves(trial.given).items():
            for axis, size in enumerate(np.shape(value)):
                sizes.setdefault((name, axis), set()).add(size)
    assert [place for place, seen in sizes.items() if len(seen) < 2 and seen - FIXED_SIZES] == []


def squeezed(value):
    if isinstance(value, tuple):
        return tuple(map(squeezed, value))
    if isinstance(value, dict):
        return {name: squeezed(part) for name, part in value.items()}
    return value.squeeze() if isinstance(value, np.ndarray) else value


@each(SOLVED)
def test_a_bare_squeeze_of_any_result_fails(exercise):
    for call in written_calls(exercise):
        shapes = {}
        for trial in trials_of(exercise, call):
            for name, value in trial.right.items():
                shapes.setdefault(name, set()).add(np.shape(value))
        arrays = [name for name in shapes if shapes[name] != {()} and "['" not in name]
        assert [name for name in arrays if not any(1 in shape for shape in shapes[name])] == []
        if arrays:
            assert not passes(exercise, call, lambda right: lambda *x: squeezed(right(*x)))


def with_constant(place, constant):
    return lambda right: lambda *x: right(*x[:place], constant, *x[place + 1 :])


@each(SOLVED)
def test_a_constant_in_place_of_an_argument_fails(exercise):
    unnoticed = []
    for call in written_calls(exercise):
        first = trials_of(exercise, call)[0].given
        for place, name in enumerate(call.arguments):
            if name in first and passes(exercise, call, with_constant(place, first[name])):
                unnoticed.append(name)
    assert unnoticed == []


@each(CACHED)
def test_a_cache_that_calls_share_fails_and_is_named(exercise):
    forward, backward = exercise.calls
    right = right_functions(exercise.code)
    last = []

    def sharing(*arguments):
        results = right[forward.function](*arguments)
        last.append(results[-1])
        return results

    def reading(*arguments):
        return right[backward.function](*arguments[:-1], last[-1])

    faults = faults_in(exercise, right | {forward.function: sharing, backward.function: reading})
    assert "a cache of its own?" in faults[backward.function]


@each([exercise for exercise in CACHED if exercise.calls[1].arguments[-1].startswith("cache")])
def test_a_backward_that_uses_up_its_cache_fails_and_is_named(exercise):
    forward, backward = exercise.calls
    right = right_functions(exercise.code)

    def boxing(*arguments):
        *results, cache = right[forward.function](*arguments)
        return *results, [deepcopy(cache)]

    def emptying(*arguments):
        return right[backward.function](*arguments[:-1], arguments[-1].pop())

    faults = faults_in(exercise, right | {forward.function: boxing, backward.function: emptying})
    assert "a second call on the same cache" in faults[backward.function]


def test_a_case_is_not_cut_where_that_would_change_its_meaning():
    """The shares of a mean field would no longer add up to 1."""
    exercise = EXERCISE_OF["mean_field_forward"]
    for trial in trials_of(exercise, exercise.calls[0]):
        assert np.allclose(np.sum(trial.given["p"], axis=0), 1)


BY_DIFFERENCES = {
    "rescaled_backward": """
def rescaled_backward(dp, h, N):
    f = lambda nudge: dp @ rescaled_forward(h + nudge, N)
    return np.array([f(nudge) - f(-nudge) for nudge in 1e-5 * np.eye(len(h))]) / 2e-5
""",
    "spread_backward": """
def spread_backward(d, h, states):
    dh = numerical_gradient(lambda h: d * spread_forward(h, states), h)
    return dh, numerical_gradient(lambda states: d * spread_forward(h, states), states)
""",
    "cross_entropy_backward": """
def cross_entropy_forward(y, t): return np.logaddexp(0, y) - t * y, (y, t)
def cross_entropy_backward(d, cache):
    above, below = (cross_entropy_forward(cache[0] + e, cache[1])[0] for e in (1e-5, -1e-5))
    return d * (above - below) / 2e-5
""",
    "ponder_cost_backward": """
def ponder_cost_forward(N, R): return N + R, (N, R, N + R)
def ponder_cost_backward(d, cache):
    return d * (ponder_cost_forward(cache[0], cache[1] + 1)[0] - cache[2])
""",
}
DERIVED = {
    "cross_entropy_backward": """
def cross_entropy_forward(y, t): return np.logaddexp(0, y) - t * y, (y, t)
def cross_entropy_backward(d, cache):
    y, t = cache
    q = 1 / (1 + np.exp(-y))
    return d * (-t / q + (1 - t) / (1 - q)) * np.exp(-y) / (1 + np.exp(-y)) ** 2
""",
    "linear_backward": """
def linear_forward(x, W, b): return x @ W.T + b, (x, W)
def linear_backward(dy, cache):
    dx, _ = linear_forward(dy, cache[1].T, 0)
    dW, _ = linear_forward(dy.T, cache[0].T, 0)
    return dx.astype(np.float32), dW, dy.sum(axis=0)
""",
    "rescaled_backward": """
def rescaled_backward(dp, h, N):
    return (np.arange(len(h)) < N) * (dp - dp @ rescaled_forward(h, N)) / h[:N].sum()
""",
}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("function", BY_DIFFERENCES)
def test_finite_differences_of_the_forward_are_never_right(function, strict):
    code = f"{ANOTHER_HAND}\nimport numpy as np{BY_DIFFERENCES[function]}"
    assert "it takes finite differences" in mark(code, function, strict).faults[function]


@pytest.mark.parametrize("function", DERIVED)
def test_strict_accuses_no_derived_gradient(function):
    code = f"{ANOTHER_HAND}\nimport numpy as np{DERIVED[function]}"
    assert mark(code, function, strict=True).feedback == ""


def test_the_h_of_a_halted_column_may_be_anything():
    line = '        h, unit_cache = halting_unit_forward(s, w["W_h"], w["b_h"])\n'
    before = 'running, w["W_s"], w["W_n"])\n'
    code = ours_with(before + line, f"{before}{line}        h = h * running\n")
    assert mark(code, "ripple_forward").feedback == ""


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("(2 * delta)", "2*delta", "divide by delta, or"),
        ("        x[i] = old\n", "", "entry of x back"),
    ],
)
def test_a_mistake_in_a_difference_gets_its_own_question_and_no_other(old, new, question):
    code = IN_PLACE.replace("    gradient = ", "    x = x.astype(float)\n    gradient = ").replace(
        old, new
    )
    feedback = mark(code, "numerical_gradient").feedback
    assert question in feedback and feedback.count("?") == 1 and "float64" not in feedback


def test_an_error_in_a_right_function_shows_the_line_that_called_it():
    code = ours_with("return h, (h, linear_cache)", "return h, (h[:, None], linear_cache)")
    feedback = mark(code, "halting_unit_backward").feedback
    assert "Is the h in your cache one too?" in feedback
    assert re.search(r"at line \d+: return linear_backward.*\n *which leads to line", feedback)


def test_the_reference_solutions_stay_finite_where_a_choice_is_all_but_sure():
    log_p, _ = right_functions()["geometric_forward"](np.array([38.0, 0.0, 0.0]))
    assert log_p.min() == pytest.approx(-38 - np.log(2))
    assert right_functions()["bits_for"](np.array([800.0, 800.0]), 0) == pytest.approx(1)
