"""Inputs that hide a wrong gradient, and moves that could make a right one look wrong."""

import numpy as np
import pytest

import act_numpy as act
from act_numpy import check_gradients

RNG = np.random.default_rng(0)
X = RNG.normal(size=(4, 5))
GAMMA = RNG.uniform(0.5, 2, 5)
COVARIANCE = np.cov(RNG.normal(size=(5, 20)))


def check_layer_norm(slip=None, gamma=GAMMA, **options):
    def forward(x, gamma, beta):
        scale = np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        normed = (x - x.mean(axis=1, keepdims=True)) / scale
        return gamma * normed + beta, (gamma, scale, normed)

    def backward(dy, cache):
        gamma, scale, normed = cache
        dn = dy if slip in ("no gamma", "gamma last") else dy * gamma
        by_mean = dn.mean(axis=1, keepdims=True)
        by_variance = normed * (dn * normed).mean(axis=1, keepdims=True)
        right = (dn - by_mean - by_variance) / scale
        dx = {
            "no mean": (dn - by_variance) / scale,
            "no variance": (dn - by_mean) / scale,
            "neither": dn / scale,
            "no scale": right * scale,
            "gamma last": right * gamma,
        }.get(slip, right)
        return dx, (dy * normed).sum(axis=0), dy.sum(axis=0)

    inputs = {"x": X, "gamma": gamma, "beta": np.zeros(5)}
    return check_gradients(forward, backward, inputs, **options)


@pytest.mark.parametrize(
    ("slip", "note"),
    [
        ("no mean", "constant along axis 1: is a path through a mean or a sum missing?"),
        ("no variance", "is a path through a variance or a norm missing?"),
        ("neither", "through a mean and through a variance both missing?"),
        ("no scale", "off by a factor that is constant along axis 1"),
    ],
)
def test_a_slip_along_an_axis_is_named(slip, note):
    report = check_layer_norm(slip)
    assert report.names_with("wrong") == ["x"] and note in report.arrays["x"].note


@pytest.mark.parametrize("directions", [None, 3])
@pytest.mark.parametrize("slip", ["no gamma", "gamma last"])
def test_ones_do_not_hide_a_forgotten_factor(slip, directions):
    report = check_layer_norm(slip, np.ones(5), directions=directions)
    assert report.names_with("wrong") == ["x"]
    assert "only with gamma, beta moved a little" in report.arrays["x"].note


@pytest.mark.parametrize("seed", range(10))
def test_a_right_gradient_passes_at_ones_and_the_report_says_where_it_looked(seed):
    report = check_layer_norm(gamma=np.ones(5), seed=seed)
    assert report.passed and "the values of gamma, beta could hide" in str(report)
    assert report.note.endswith("Checked again with gamma, beta moved a little: the same verdict")


@pytest.mark.parametrize(("factors", "status"), [((1, 1), "ok"), ((-7, 3), "wrong")])
def test_zero_weights_are_judged_nearby(factors, status):
    def loss(W1, W2):
        hidden = np.tanh(X @ W1)
        error = hidden @ W2 - 1
        dW1 = X.T @ (error @ W2.T * (1 - hidden**2))
        return np.sum(error**2) / 2, (factors[0] * dW1, factors[1] * hidden.T @ error)

    report = check_gradients(loss, inputs={"W1": np.zeros((5, 3)), "W2": np.zeros((3, 1))})
    assert report.names_with(status) == ["W1", "W2"]


@pytest.mark.parametrize(("factor", "status"), [(2, "ok"), (5, "wrong nearby")])
def test_a_minimum_is_judged_nearby(factor, status):
    def loss(a, b):
        return (a - 3) ** 2 + np.sin(b), (factor * (a - 3), np.cos(b))

    assert check_gradients(loss, inputs={"a": 3.0, "b": 0.4}).arrays["a"].status == status


def test_a_check_that_exercised_nothing_has_not_passed():
    report = check_gradients(lambda x: (x.clip(0), x), lambda dy, x: -dy * (x > 0), {"x": [-1, -2]})
    assert report.status == "inconclusive" and not report and "nothing was tested" in str(report)


def test_an_input_that_forward_does_not_use_spoils_nothing():
    report = check_gradients(lambda a, b: (a * a, (2 * a, 0)), inputs={"a": 0.3, "b": 0.5})
    assert report.passed and report.arrays["b"].status == "not exercised"


@pytest.mark.parametrize("mask", [np.ones(5), np.array([1, 0, 1, 1, 0])])
def test_a_switch_is_not_moved(mask):
    def forward(x, mask):
        return np.where(mask > 0.5, x, 0), mask

    def backward(dy, mask):
        return dy * mask, np.zeros(5)

    report = check_gradients(forward, backward, {"x": X, "mask": mask})
    assert report.passed and "No point nearby" in report.note


def test_a_doubt_at_the_point_nearby_is_reported_and_blames_no_one():
    def forward(gamma):
        return gamma + 1e15 * (gamma[0] < 0.995), None

    report = check_gradients(forward, lambda dy, _: dy, {"gamma": np.ones(2)})
    assert report.passed and report.note.endswith("moved a little: inconclusive there")


@pytest.mark.parametrize("excess", [lambda n: np.sqrt(n - 1) ** 4, lambda n: [0][int(n < 1)]])
@pytest.mark.parametrize(("power", "wrong"), [(1, []), (0, ["x"])])
def test_an_input_at_the_edge_of_its_domain_stays_while_the_others_move(excess, power, wrong):
    def forward(x, gamma, n):
        return gamma * x + n + excess(n), (x, gamma)

    def backward(dy, cache):
        x, gamma = cache
        return dy * gamma**power, (dy * x).sum(axis=0), dy.sum()

    report = check_gradients(forward, backward, {"x": X, "gamma": np.ones(5), "n": 1.0})
    assert report.names_with("wrong") == wrong


@pytest.mark.parametrize("x", [[0, 0, -np.inf], [0.5, 0.5, -np.inf]])
def test_a_mask_stays_a_mask_where_the_checker_moves_an_input(x):
    """It moves zeros, and entries that are tied in a maximum."""
    lasts = set()

    def forward(x):
        lasts.add(x[-1])
        return x.max(), x

    def backward(dy, x):
        return 30 * dy * (x == x.max())

    report = check_gradients(forward, backward, {"x": x}, directions=5)
    assert report.status == "failed" and lasts == {-np.inf}


def test_zeros_beside_a_mask_are_moved_and_the_mask_is_not():
    seen = []

    def forward(x):
        seen.append(x)
        return np.exp(x), np.exp(x)

    report = check_gradients(forward, lambda dy, y: dy * (y > 0), {"x": [0, 0, -np.inf]})
    assert report.status == "failed" and {x[-1] for x in seen} == {-np.inf}


def check_linear(W, transposed, gain=None, **options):
    """A gain, if it is given, is forgotten in dx."""

    def forward(x, W, gain=1):
        return gain * (x @ W), (x, W, gain)

    def backward(dy, cache):
        x, W, gain = cache
        dx = dy @ (W.T if transposed else W)
        return {"x": dx, "W": x.T @ (gain * dy), "gain": (dy * (x @ W)).sum(axis=0)}

    inputs = {"x": X[:, : len(W)], "W": W} | ({} if gain is None else {"gain": gain})
    return check_gradients(forward, backward, inputs, **options)


@pytest.mark.parametrize("directions", [None, 3])
@pytest.mark.parametrize(
    "W",
    [np.eye(3), np.full((3, 3), 0.1), 0.5 * np.eye(2), np.diag([2, 3, 4]), [[2, 3], [3, 2]]],
    ids=["identity", "constant", "scaled", "diagonal", "typed"],
)
def test_a_regular_matrix_does_not_hide_a_forgotten_transpose(W, directions):
    assert check_linear(W, transposed=True, directions=directions).passed
    report = check_linear(W, transposed=False, directions=directions)
    assert report.status == "inconclusive" and report.names_with("wrong nearby") == ["x"]
    assert "only with W moved a little" in str(report) and "random valid inputs" in str(report)


def test_a_fault_that_ones_hide_is_certain_even_beside_the_identity():
    report = check_linear(np.eye(3), transposed=True, gain=np.ones(3))
    assert report.names_with("wrong") == ["x"]


def check_quadratic_form(x, A):
    def form(x, A):
        return x @ A @ x, (2 * A @ x, np.outer(x, x))  # right for a symmetric A

    return check_gradients(form, inputs={"x": x, "A": A})


def check_cross_entropy(z, targets):
    def loss(z, targets):
        log_p = z - np.logaddexp.reduce(z)
        return -targets @ log_p, (np.exp(log_p) - targets, -log_p)  # right if targets sum to 1

    return check_gradients(loss, inputs={"z": z, "targets": targets})


def check_masked_squares(x, mask):
    def loss(x, mask):
        return np.sum((mask * x) ** 2), (2 * mask * x, 2 * mask * x**2)  # right if mask² = mask

    return check_gradients(loss, inputs={"x": x, "mask": mask})


@pytest.mark.parametrize(
    ("check", "x", "constrained", "status"),
    [
        (check_quadratic_form, X[0], COVARIANCE, "passed"),
        (check_quadratic_form, X[0, :2], COVARIANCE[:2, :2], "passed"),
        (check_quadratic_form, X[0], np.eye(5), "inconclusive"),
        (check_quadratic_form, np.zeros(5), COVARIANCE, "inconclusive"),
        (check_cross_entropy, X[0], GAMMA / GAMMA.sum(), "passed"),
        (check_cross_entropy, X[0], np.full(5, 0.2), "inconclusive"),
        (check_cross_entropy, X[0], [0, 0, 1, 0, 0], "inconclusive"),
        (check_masked_squares, X[0], [1, 0, 1, 1, 0], "inconclusive"),
    ],
)
def test_a_gradient_that_counts_on_a_constraint_is_not_called_wrong(check, x, constrained, status):
    assert check(x, constrained).status == status


def test_a_constraint_that_forward_asserts_is_kept():
    def form(x, A):
        assert np.allclose(A, A.T, atol=1e-3)
        return x @ A @ x, (2 * A @ x, np.outer(x, x))

    report = check_gradients(form, inputs={"x": X[0], "A": np.eye(5)})
    assert report.passed and "No point nearby" in report.note


@pytest.mark.parametrize("seed", range(5))
def test_a_move_may_change_n(seed):
    report = check_gradients(
        act.halting_distribution_forward,
        act.halting_distribution_backward,
        {"h": np.full(6, 0.25)},  # N is 4 here, and 5 nearby
        outputs=lambda out: (out.p, out.remainder),
        constant=lambda out: out.n_updates,
        seed=seed,
    )
    assert report.passed and report.note.endswith("with h moved a little: the same verdict")


def test_a_move_that_breaks_a_tie_leaves_it_a_kink():
    def largest(x):
        return x.max(), np.eye(4)[x.argmax()]

    assert check_gradients(largest, inputs={"x": np.full(4, 0.3)}).arrays["x"].status == "kink"
