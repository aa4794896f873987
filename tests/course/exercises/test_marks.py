"""What one exercise earns, and what its feedback says. All of it runs in this process."""

import re
from pathlib import Path

import pytest

from act_numpy.course.exercises.catalogue import EXERCISE_OF, EXERCISES
from act_numpy.course.exercises.checking.marks import mark_of
from act_numpy.course.exercises.readers_file.program import program_of
from act_numpy.course.exercises.readers_file.statements import as_stub, labelled
from act_numpy.course.exercises.reference import REFERENCE, SOURCE

ANOTHER_HAND = Path(__file__).with_name("another_hand.py").read_text("utf-8")


def mark(code, function, strict=False):
    with program_of(code) as program:
        return mark_of(EXERCISE_OF[function], program, strict)


def ours_with(old, new):
    assert old in SOURCE
    return SOURCE.replace(old, new, 1)


def test_a_right_forward_earns_its_half_alone():
    code = "import numpy as np\n" + REFERENCE["rnn_cell_forward"].text
    found = mark(code, "rnn_cell_forward")
    assert (found.score, found.feedback) == (5, "rnn_cell_backward: not written yet")


def test_a_backward_that_needs_no_cache_earns_its_half_alone():
    code = ANOTHER_HAND.replace("def spread_forward", "def other")
    assert mark(code, "spread_backward").score == 5


def test_a_known_slip_in_forward_is_paid_for_once():
    divided = ours_with("s = np.sum(p[...", "s = np.mean(p[...")
    assert mark(divided, "mean_field_forward").score == 5  # beside the backward of the textbook
    followed = divided.replace("return dp, dstates", "return dp / len(p), dstates / len(p)")
    assert mark(followed, "mean_field_forward").score == 5


def test_an_empty_forward_does_not_make_an_empty_backward_right():
    code = "def mean_field_forward(p, s): return 0 * s[0], (p, s)\n"
    code += "def mean_field_backward(ds, cache): return 0 * cache[0], 0 * cache[1]"
    found = mark(code, "mean_field_forward")
    assert found.score == 0 and "judged with your mean_field_forward" in found.feedback


@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        ("ds_prev = dz @ W_s ", "ds_prev = dz @ W_s.T ", "rnn_cell_backward"),
        ("y = x @ W.T + b", "y = x @ W.T", "linear_forward"),
        ("    y = x @ W.T + b", "    while True: pass", "linear_forward"),
        ("def linear_backward(dy, cache):", "def linear_backward(dy, cache)", "linear_backward"),
        ("R = 1 - h[: N - 1].sum()", "R = h[N - 1]", "halting_distribution_forward"),
        ("dstates = p[..., None] * ds", "dstates = 0 * states", "mean_field_backward"),
    ],
)
def test_a_mistake_costs_only_its_own_exercise_and_later_ones_name_it(old, new, culprit):
    with program_of(ours_with(old, new)) as program:
        marks = [mark_of(e, program) for e in EXERCISES if e.chapter in range(2, 9)]
    assert [m.exercise for m in marks if not m.passed] == [EXERCISE_OF[culprit]]
    blamed = {name for m in marks for name in re.findall(r"(\w+) \(chapter", m.note)}
    assert blamed == {culprit}


def test_a_function_that_is_missing_costs_nothing_later_and_is_named():
    found = mark(ours_with("def has_halted", "def forgotten"), "think_forward")
    assert found.passed and "name 'has_halted' is not defined" in found.note


def test_a_reference_solution_never_fails_a_function_that_is_right_with_the_readers_own():
    """This forward needs the layout of its writer's cache. Their backward is wrong."""
    code = ANOTHER_HAND + (
        "def linear_forward(x, W, b): return x @ W.T + b, {'x': x, 'W': W}\n"
        "def halting_unit_forward(s, W, b):\n"
        "    return logistic(linear_forward(s, W, b)[1]['x'] @ W[0] + b), None\n"
    )
    assert mark(code, "halting_unit_forward").faults["halting_unit_forward"] == ""


def test_a_table_that_a_loop_fills_is_there_and_try_outs_cost_only_themselves():
    code = """import numpy as np
ODD = []
for count in range(50):
    ODD.append(count % 2)
1 / 0
while True: pass
import act_numpy; act_numpy.train(act_numpy.preset("parity", iterations=10**9))
print("half a line
def running_parity(x):
    return np.where(x == 0, 0, np.array(ODD)[np.cumsum(x == 1)])
"""
    with program_of(code) as program:
        assert mark_of(EXERCISE_OF["running_parity"], program).passed
    assert [statement.start + 1 for statement in program.skipped] == [5, 6, 7, 8]
    assert "still ran after" in [*program.skipped.values()][2]


def test_a_long_string_at_the_margin_survives_a_syntax_error_elsewhere():
    code = (
        'def f(:\n    pass\ndef lstm_carry(p, s, c):\n    """\nMean.\n"""\n    return p @ s, p @ c'
    )
    assert mark(code, "lstm_carry").passed


def test_an_answer_above_its_untouched_stub_is_doubtful():
    found = mark(SOURCE + as_stub(REFERENCE["lstm_carry"]).text, "lstm_carry")
    assert found.score == 0 and "a stub or a reference solution further down" in found.doubt


def test_importing_the_reference_solutions_earns_nothing():
    assert mark("from act_numpy.course.exercises.solutions import *", "lstm_carry").score == 0


def test_a_later_slip_is_named_beside_an_earlier_one():
    code = ours_with("ds_prev = dz @ W_s ", "ds_prev = dz @ W_s.T ").replace(" + from_halting", "")
    found = mark(code, "think_backward")
    assert found.score == 7
    assert "Where is the halting unit's?" in found.feedback and "rnn_cell_backward (" in found.note


def test_no_reference_stands_in_for_a_later_chapter():
    code = (
        "def linear_forward(x, W, b): return answer_forward(x[None], x[None, :, 0], W, b)[0][0], 0"
    )
    assert mark(code, "linear_forward").score == 0


def test_what_we_supplied_earns_nothing_and_a_changed_copy_is_doubtful():
    code = labelled(REFERENCE["lstm_carry"]).text
    found = mark(code, "lstm_carry")
    assert (found.score, found.doubt) == (0, "") and "supplied by the course" in found.feedback
    changed = mark(code.replace("p @ outs", "p.dot(outs)"), "lstm_carry")
    assert changed.score == 0 and "delete the label" in changed.doubt


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return states[99], 0", "IndexError: index 99 is out of bounds"),
        ("return states[99], 0", "at line 3: return states[99], 0"),
        ("return mean_field_forward(p, states)", "RecursionError"),
        ("while True: pass", "does a loop never end?"),
        ("raise NotImplementedError; return p", "`raise NotImplementedError` still there?"),
        ("raise SystemExit", "SystemExit"),
        ("states *= p[:, None]; return states.sum(axis=0), 0", "changes its argument states"),
        ("return (p @ states)[None], 0", "s must have shape (2,), but yours has shape (1, 2)"),
        ("p @ states", "`return s, cache`"),
        ("return p @ states", "`return s, cache`"),
        ("return p @ states / 0, 0", "a division by zero"),
        ("return (x for x in p), 0", "yours is a generator"),
        ("return [p, 1], 0", "yours is a list"),
        ("return 1.00001 * p @ states, 0", "close, but not exact"),
    ],
)
def test_what_goes_amiss_is_said_plainly(body, message):
    code = f"import numpy as np\ndef mean_field_forward(p, states):\n    {body}\n"
    assert message in mark(code, "mean_field_forward").feedback


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("lstm_carry = 3", "gives that name another value"),
        ("def lstm_carry(p, outs): pass", "keep those of the stub"),
        ("def lstm_carry(p, outs, c): return p @ outs, None", "`return out, memory`"),
    ],
)
def test_a_function_that_does_not_fit_its_stub(code, message):
    assert message in mark(code, "lstm_carry").feedback


IN_PLACE = """
import numpy as np
def numerical_gradient(f, x, delta=1e-5):
    gradient = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        old = x[i]
        x[i] = old + delta
        above = f(x)
        x[i] = old - delta
        gradient[i] = (above - f(x)) / (2 * delta)
        x[i] = old
    return gradient
"""
WRAPPED_INDEX = ours_with("R = 1 - h[: N - 1].sum()", "R = 1 - np.cumsum(h)[N - 2]")


@pytest.mark.parametrize(
    ("code", "function", "question"),
    [
        (IN_PLACE, "numerical_gradient", "Here x holds whole numbers"),
        (IN_PLACE.replace("zeros(x.shape)", "zeros_like(x)"), "numerical_gradient", "Here x holds"),
        (
            ANOTHER_HAND.replace(">= 1 - epsilon", ">= 0.99"),
            "halting_distribution_forward",
            "You ignore eps",
        ),
        (WRAPPED_INDEX, "halting_distribution_forward", "With N = 1"),
        (
            ANOTHER_HAND.replace("- tau) * r", "+ tau) * r"),
            "step_backward",
            "Does a larger early h",
        ),
        (ANOTHER_HAND.replace("ds + more", "ds"), "think_backward", "A state has three uses"),
        (
            ANOTHER_HAND.replace("c), tau, b", "c), tau * len(x), b"),
            "parity_loss",
            "The ponder is av",
        ),
        (
            ANOTHER_HAND.replace("[s[1:], s[:1]]", "[s[-1:], s[:-1]]"),
            "columns_forward",
            "Column c must",
        ),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_slip_in_another_style_gets_its_question_first(code, function, question):
    assert mark(code, function).faults[function].startswith(question)


def test_the_manuals_feedback_is_what_the_check_says():
    feedback = mark(ours_with(" - dR\n", "\n"), "halting_distribution_backward").feedback
    assert feedback in (Path(__file__).parents[3] / "docs/lab.md").read_text("utf-8")


LIBRARYS = (
    "import act_numpy as act\ndef mean_field_forward(*x): return act.mean_field_forward(*x)\n"
)


@pytest.mark.parametrize(
    "backward",
    [
        "def mean_field_backward(*x): return act.mean_field_backward(*x)",
        "from act_numpy.layers.mean_field import mean_field_backward",
    ],
)
def test_the_librarys_backward_earns_nothing_and_strict_refuses_its_forward_too(backward):
    found = mark(LIBRARYS + backward, "mean_field_forward")
    assert found.score == 5 and "calls the library's mean_field_backward" in found.feedback
    assert mark(LIBRARYS + backward, "mean_field_forward", strict=True).score == 0
