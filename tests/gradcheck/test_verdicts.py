"""No false pass, no false alarm, and a reason for every other verdict."""

import math
import pickle

import numpy as np
import pytest

from act_numpy import check_gradients, plots
from experiments.checker import counts

X = np.array([[0.3, -1.2, 2.0], [0.7, 0.1, -0.4], [1.5, -0.6, 0.9]])
MANY = np.random.default_rng(0).normal(size=(30, 3))


def check(f, df, x=X, **options):
    return check_gradients(lambda x: (f(x), x), lambda dy, x: dy * df(x), {"x": x}, **options)


def relu(x):
    return np.maximum(x, 0)


@pytest.mark.parametrize("offset", [1e8, 1e11, 1e13, 1e15, 1e20])
@pytest.mark.parametrize("directions", [None, 2])
def test_a_large_output_hides_no_fault_and_blames_no_right_gradient(offset, directions):
    def status(df):
        return check(lambda x: offset + np.sin(x), df, directions=directions).status

    verdict = "failed" if offset <= 1e11 else "inconclusive" if offset >= 1e15 else None
    for wrong in np.zeros_like, lambda x: -np.cos(x):
        assert status(wrong) != "passed" and verdict in (None, status(wrong))
    assert status(np.cos) != "failed"


def test_a_small_forgotten_term_beside_a_large_one():
    def f(x):
        return 1e6 * (x[0] - 30) ** 2 + 0.01 * x[1] ** 2

    assert check(f, lambda x: np.array([2e6 * (x[0] - 30), 0]), [1.0, 2.0]).status == "failed"
    assert check(f, lambda x: np.array([2e6 * (x[0] - 30), 0.02 * x[1]]), [1.0, 2.0]).passed


def test_an_output_that_rounding_freezes_is_still_checked():
    def status(first):
        return check_gradients(
            lambda x: ((1e11 + x, np.sin(x)), x),
            lambda a, b, x: first * a + b * np.cos(x),
            {"x": 0.5},
        ).status

    assert status(1) != "failed" and status(0) == "failed"


@pytest.mark.parametrize(
    ("f", "df", "x"),
    [
        (lambda x: 1e9 + 0 * x, np.zeros_like, X),
        (np.square, lambda x: 2 * x, [0.0]),
        (np.cos, lambda x: -np.sin(x), [0.0]),
        (relu, np.zeros_like, [-1e-7, -3.0]),
        (lambda x: relu(abs(x) - 0.5), np.zeros_like, [0.0, 0.4]),
        (lambda x: np.exp(x) / np.exp(x), np.zeros_like, X),
        (np.max, lambda x: x == x.max(), [1, 0.99, -2]),
    ],
)
def test_true_zeros_are_no_fault(f, df, x):
    assert check(f, df, x).arrays["x"].status in ("ok", "not exercised")


def deep(x, factor=False):
    slope = np.ones_like(x)
    for _ in range(25):
        slope = slope * 3.9 * (1 - 2 * x)
        x = 3.9 * x * (1 - x)
    return slope if factor else x


HARD = {
    "small": (np.log, np.reciprocal, [1e-8, 1e-6, 0.5]),
    "tiny and steep": (np.reciprocal, lambda x: -1 / x**2, [1e-9, -3e-7]),
    "near an edge": (np.arccos, lambda x: -1 / np.sqrt(1 - x * x), [1 - 1e-7]),
    "raises past the edge": (lambda x: math.sqrt(1 - x), lambda x: -0.5 / np.sqrt(1 - x), 1 - 1e-6),
    "on an edge": (lambda x: x + np.sqrt(x) ** 4, lambda x: 1 + 2 * x, [0.0]),
    "steep": (lambda x: np.sin(1e6 * x), lambda x: 1e6 * np.cos(1e6 * x), X),
    "a fine wiggle": (lambda x: x + np.sin(1e7 * x) / 1e7, lambda x: 1 + np.cos(1e7 * x), [0.3]),
    "a long recurrence": (deep, lambda x: deep(x, factor=True), [0.2, 0.31, 0.6]),
    "near a kink": (lambda x: abs(x - 1), lambda x: np.sign(x - 1), [1 + 2e-7]),
    "one huge entry": (np.exp, np.exp, [0, 1, -1e9]),
    "cancelling": (lambda x: (x + 1e6) - 1e6, np.ones_like, X),
}


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("directions", [None, 3])
def test_a_hard_case_passes_when_right_and_fails_when_off_by_a_thousandth(name, directions):
    f, df, x = HARD[name]
    assert check(f, df, x, directions=directions).passed
    assert check(f, lambda x: 1.001 * df(x), x, directions=directions).status == "failed"


@pytest.mark.parametrize("f", [np.sin, relu, np.zeros_like])
def test_an_ordinary_check_costs_little_more_than_two_calls_an_entry(f):
    calls = []
    df = {np.sin: np.cos, relu: lambda x: x > 0}.get(f, f)
    assert check(lambda x: calls.append(1) or f(x), df, MANY).status != "failed"
    assert len(calls) <= 2.2 * 90


@pytest.mark.parametrize("slope_at_0", [0, 0.5, 1])
def test_a_kink_is_named_whichever_slope_is_given_there(slope_at_0):
    report = check(relu, lambda x: np.where(x == 0, slope_at_0, x > 0), [-1, 0, 1])
    assert report.status == "inconclusive" and "[1] on a kink" in str(report)


def test_a_kink_does_not_excuse_the_other_entries():
    assert check(relu, lambda x: 2 * (x > 0), [0, 1]).status == "failed"


@pytest.mark.parametrize("seed", range(5))
def test_a_forward_that_does_not_repeat(seed):
    rng = np.random.default_rng(seed)
    report = check(lambda x: x * (rng.random() < 0.5), lambda x: 0.5, [1.0, 2.0])
    assert report.status == "inconclusive" and "forward does not repeat" in str(report)


@pytest.mark.parametrize(
    ("f", "df"),
    [
        (
            lambda x: np.float64(2) * np.tanh(x).astype(np.float32).astype(float),
            lambda x: 2 / np.cosh(x) ** 2,
        ),
        (lambda x: x * np.sin(x.astype(np.float32)), lambda x: np.sin(x) + x * np.cos(x)),
    ],
)
def test_float32_inside_is_named(f, df):
    report = check(f, df)
    assert report.status != "failed" and "float32" in str(report)
    assert not check(f, lambda x: 1.5 * df(x)).passed


def test_labels_among_the_inputs_are_pointed_out():
    report = check_gradients(
        lambda x, t: (x * t, t), lambda dy, t: {"x": dy * t}, {"x": [1.0], "t": [1]}
    )
    assert "If t is an index or a label" in report.arrays["t"].note


@pytest.mark.parametrize(
    ("slip", "note"),
    [
        (lambda dx: -dx, "opposite sign"),
        (
            lambda dx: dx / 3,
            "0.333333 times the right one: a sum for a mean over 3 (the batch size?)",
        ),
        (lambda dx: 2 * dx, "2 times the right one"),
        (lambda dx: dx.T, "it is transposed"),
        (lambda dx: 0 * dx, "it is zero"),
        (lambda dx: dx * [[1], [0], [1]], "only some rows: 1"),
        (lambda dx: dx * [1, 1, 5], "only some columns: 2"),
        (lambda dx: dx + X**2, ""),
        (lambda dx: dx + X[0], "constant along axis 0: is a path through a mean or a sum missing?"),
    ],
)
def test_the_pattern_of_a_wrong_gradient_is_named(slip, note):
    report = check_gradients(lambda x: (np.sin(x), x), lambda dy, x: slip(dy * np.cos(x)), {"x": X})
    found = report.arrays["x"].note
    assert report.status == "failed" and note in found and bool(note) == bool(found)


@pytest.mark.parametrize("b", [X + 1, X[0]])
def test_swapped_gradients_name_each_other(b):
    def backward(dy, cache):
        db = dy * X
        return (db if b.ndim == 2 else db.sum(axis=0)), dy * b

    report = check_gradients(lambda a, b: (a * b, None), backward, {"a": X, "b": b})
    assert "gradient of b" in report.arrays["a"].note and "gradient of a" in report.arrays["b"].note


def test_the_picture_and_the_notebook_table():
    report = check(np.sin, lambda x: np.cos(x) * np.where(x == 0.7, 1.01, 1))
    agreement, errors = plots.plot_gradient_check(report).axes
    (wrong,) = agreement.lines[1].get_xydata()
    assert wrong[1] / wrong[0] == pytest.approx(1.01) and len(agreement.lines[0].get_xdata()) == 8
    assert np.median(errors.lines[0].get_ydata()) == pytest.approx(0.01, rel=0.05)
    assert pickle.loads(pickle.dumps(report)) == report
    html = check_gradients(lambda **x: (x["<b>"], 0), lambda dy, _: dy, {"<b>": X})._repr_html_()
    assert "<td>&lt;b&gt;</td><td>ok</td>" in html


def test_on_random_functions_with_and_without_a_planted_fault():
    right, wrong, right_at_ones, hidden_at_ones, right_at_eye, hidden_at_eye = counts(range(100))
    assert set(right + right_at_ones + right_at_eye) <= {"passed", "inconclusive"}
    assert wrong["passed"] == 0
    assert right["inconclusive"] + wrong["inconclusive"] < 0.05 * 200
    assert hidden_at_ones["failed"] > 90 and hidden_at_eye["wrong nearby"] > 90


@pytest.mark.parametrize("seed", range(4))
def test_a_gradient_whose_terms_cancel_passes_cheaply(seed):
    """A bias before the mean is taken away."""
    calls = []

    def forward(x, b):
        calls.append(1)
        return x + b - (x + b).mean(axis=0), None

    def backward(dy, _):
        return dy - dy.mean(axis=0), (dy - dy.mean(axis=0)).sum(axis=0)

    assert check_gradients(forward, backward, {"x": MANY[:27], "b": X[0]}, seed=seed)
    assert len(calls) < 1.5 * 2 * 84


def test_rounding_in_backward_where_a_unit_saturates_is_no_fault():
    def t(x):
        return np.tanh(0.8 * (x + 0.045 * x**3))

    def slope(x):
        return (1 + t(x) + x * (1 - t(x) ** 2) * 0.8 * (1 + 0.135 * x * x)) / 2

    assert check(lambda x: x * (1 + t(x)) / 2, slope, np.linspace(-9, 9, 91)).passed


def report_on(f, backward, x, **options):
    return check_gradients(lambda x: (f(x), x), backward, {"x": x}, **options)


SIGNS = np.array([1.0, -1.0])
AT_TIES = [
    (lambda x: np.maximum(x, 0), lambda d, x: d * (x > 0), np.zeros(2)),
    (lambda x: SIGNS @ np.maximum(x, 0), lambda d, x: d * SIGNS * (x > 0), np.zeros(2)),
    (lambda x: x.max(1), lambda d, x: d[:, None] * np.eye(2)[x.argmax(1)], np.ones((2, 2))),
]


@pytest.mark.parametrize(("f", "backward", "x"), AT_TIES)
def test_at_ties_a_right_gradient_never_fails_along_directions(f, backward, x):
    statuses = {report_on(f, backward, x, directions=5, seed=seed).status for seed in range(20)}
    assert statuses == {"inconclusive"}


def test_a_tie_does_not_excuse_a_gradient_that_is_wrong_beside_it():
    f, backward, _ = AT_TIES[0]
    report = report_on(f, lambda d, x: 30 * backward(d, x), [0.0, 1.0, 2.0], directions=5)
    assert report.status == "failed"


@pytest.mark.parametrize("last", [0.9, -np.inf])
@pytest.mark.parametrize(("factor", "status"), [(1, "passed"), (1.01, "failed")])
def test_masked_entries_are_left_out_and_the_rest_is_checked(last, factor, status):
    def log_softmax(x):
        return np.append(x[:2] - np.logaddexp(*x[:2]), -np.inf)

    def backward(d, x):
        return d - factor * np.exp(log_softmax(x)) * d.sum()

    assert report_on(log_softmax, backward, [0.1, 0.5, last]).status == status


@pytest.mark.parametrize(
    ("x", "directions", "note"),
    [(0.7, None, ""), (0.7, 3, ""), ([0, 0.7, 0], None, "it is wrong in only some entries: 1")],
)
def test_one_wrong_number_is_no_constant_factor(x, directions, note):
    report = report_on(np.square, lambda d, x: d * np.sin(x), x, directions=directions)
    assert (report.status, report.arrays["x"].note) == ("failed", note)


def test_a_gradient_that_cancels_to_zero_shows_no_error_of_1():
    def backward(d, _):
        return d - d.mean(), (d - d.mean()).sum()

    inputs = {"x": [0.1, 0.5, 0.9], "b": 0.3}
    report = check_gradients(lambda x, b: (x + b - (x + b).mean(), None), backward, inputs)
    assert report.passed and report.rows()[2][-1] == "both near 0"
