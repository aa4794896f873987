"""Scalar losses, nested weights and other habits."""

import itertools
from collections import OrderedDict, namedtuple

import numpy as np
import pytest

from act_numpy import InputError, check_gradients
from act_numpy.gradcheck import nudges

RNG = np.random.default_rng(0)
X = RNG.normal(size=(6, 3))
W1 = RNG.normal(size=(3, 4))
W2 = RNG.normal(size=(4, 2))
Layers = namedtuple("Layers", "first second")


def loss(W, factor=1):
    return np.cosh(X @ W).mean(), factor * X.T @ np.sinh(X @ W) / 24


def test_a_loss_that_returns_its_gradient_needs_no_backward():
    report = check_gradients(loss, inputs={"W": W1})
    assert report.passed and report.arrays["W"].note == ""
    report = check_gradients(lambda W: loss(W, 3), inputs={"W": W1})
    assert report.status == "failed" and "3 times the right one" in str(report)


def test_a_backward_may_ignore_dout_only_for_one_number():
    report = check_gradients(loss, lambda dloss, dW: dW, {"W": W1})
    assert report.passed and "ignores dout" in str(report)
    assert "dout" not in str(check_gradients(loss, lambda dloss, dW: dloss * dW, {"W": W1}))
    assert not check_gradients(lambda x: (np.sin(x), x), lambda dy, x: np.cos(x), {"x": X})
    with pytest.raises(InputError, match="one number and its gradients"):
        check_gradients(lambda x: (np.sin(x), np.cos(x)), inputs={"x": X})


@pytest.mark.parametrize(
    ("pack", "unpack", "second"),
    [
        (lambda a, b: [a, b], lambda w: w, "w[1]"),
        (lambda a, b: (a, b), lambda w: w, "w[1]"),
        (Layers, lambda w: (w.first, w.second), "w[1]"),
        (lambda a, b: {"W1": a, "W2": b}, lambda w: (w["W1"], w["W2"]), "w.W2"),
        (lambda a, b: [{"W": a}, {"W": b}], lambda w: (w[0]["W"], w[1]["W"]), "w[1].W"),
        (lambda a, b: {1: a, "l 2": b}, lambda w: (w[1], w["l 2"]), "w['l 2']"),
    ],
)
@pytest.mark.parametrize(
    "wrap", [lambda dw: dw, lambda dw: (dw,), lambda dw: [dw], lambda dw: {"dw": dw}]
)
def test_nested_weights_are_checked_and_a_fault_has_its_path(pack, unpack, second, wrap):
    def two_layers(w, factor=1):
        a, b = unpack(w)
        dy = np.cos(X @ a @ b)
        da = X.T @ dy @ b.T
        return np.sin(X @ a @ b).sum(), wrap(pack(da, factor * (X @ a).T @ dy))

    assert check_gradients(two_layers, inputs={"w": pack(W1, W2)}).passed
    report = check_gradients(lambda w: two_layers(w, -1), inputs={"w": pack(W1, W2)})
    assert [name for name, array in report.arrays.items() if array.status == "wrong"] == [second]


@pytest.mark.parametrize(
    "given",
    [
        [X[0], X[1]],
        (X[0], X[1]),
        [X[0]],
        Layers(X[0], X[1]),
        Layers(0.5, 2.0),
        OrderedDict(a=X[0], b=X[1]),
    ],
)
def test_a_function_gets_its_input_in_the_structure_that_was_given(given):
    kinds = set()

    def squares(w):
        kinds.add(type(w))
        parts = w.values() if isinstance(w, dict) else w
        return sum(np.sum(part**2) for part in parts), {"dw": [2 * part for part in parts]}

    report = check_gradients(squares, inputs={"w": given})
    assert report.passed and len(report.arrays) == len(given) and kinds == {type(given)}


def test_lists_of_arrays_of_one_shape_behave_as_lists():
    def decay(Ws, bs, doubled=lambda arrays: [2 * array for array in arrays]):
        return sum(np.sum(array**2) for array in Ws + bs), (doubled(Ws), doubled(bs))

    inputs = {"Ws": [W2[:2], W2[2:]], "bs": [W2[0], W2[1]]}
    assert check_gradients(decay, inputs=inputs).passed
    with pytest.raises(InputError, match=r"each of Ws\[0\], Ws\[1\], but returned 4"):
        check_gradients(lambda Ws, bs: decay(Ws, bs, lambda arrays: 2 * arrays), inputs=inputs)


@pytest.mark.parametrize("wrap", [lambda dw: dw, lambda dw: [dw]], ids=["bare", "in a list"])
@pytest.mark.parametrize(
    ("w", "gradient"),
    [
        (W1, lambda w: 2 * w),
        (0.3, lambda w: 2 * w),
        ([0.3], lambda w: [2 * w[0]]),
        (W1[:1], lambda w: [2 * row for row in w]),
        ([W1], lambda w: [2 * w[0]]),
    ],
    ids=["matrix", "number", "one entry", "one row", "list of one array"],
)
def test_an_only_gradient_may_come_in_a_list_or_be_a_list_of_one(w, gradient, wrap):
    assert check_gradients(lambda w: (np.square(w).sum(), wrap(gradient(w))), inputs={"w": w})


def test_a_matrix_typed_as_lists_of_numbers_is_one_array():
    report = check_gradients(lambda x: (x.T, None), lambda dy, _: dy.T, {"x": [[1, 2], [3, 4.5]]})
    assert report.passed and list(report.arrays) == ["x"]


def test_whole_numbers_reach_forward_as_floats_alone():
    def forward(x, n):
        return x**n, (x, n)  # NumPy refuses a negative power of whole numbers

    def backward(dy, cache):
        x, n = cache
        return dy * n * x ** (n - 1), dy * x**n * np.log(x)

    inputs = {"x": [2, 3], "n": [-1, -2], "unused": 5}
    report = check_gradients(
        lambda x, n, unused: forward(x, n), lambda dy, cache: (*backward(dy, cache), 0), inputs
    )
    assert report.passed


@pytest.mark.parametrize("start", [W1, np.zeros((3, 4))])
def test_a_gradient_that_is_added_into_a_buffer_is_told_so(start):
    buffer = np.zeros((3, 4))

    def adds_up(W, b):
        buffer[...] += X.T @ X @ W
        return np.sum((X @ W) ** 2) / 2 + np.sin(b), (buffer, np.cos(b))

    report = check_gradients(adds_up, inputs={"W": start, "b": 0.3})
    assert report.names_with("wrong") == ["W"] and report.arrays["b"].status == "ok"
    assert "differs between calls" in report.arrays["W"].note and "times" not in str(report)


def test_a_buffer_that_is_overwritten_is_no_fault():
    buffer = np.zeros_like(X)

    def backward(dy, x):
        return np.multiply(dy, np.cos(x), out=buffer)

    assert check_gradients(lambda x: (np.sin(x), x), backward, {"x": X}).passed


def test_a_gradient_with_noise_of_its_own_is_told_so():
    def backward(dy, _):
        return dy * RNG.normal(1, 1e-3, X.shape)

    assert "differs between calls" in str(check_gradients(lambda x: (x, None), backward, {"x": X}))


def test_nan_in_one_gradient_of_a_loss_does_not_spoil_the_others():
    def forward(W, b):
        value, dW = loss(W)
        return value + b, (dW, np.nan)

    assert check_gradients(forward, inputs={"W": W1, "b": 0.3}).names_with("wrong") == ["b"]


def test_gradients_may_be_named_with_a_d_and_other_keys_are_listed():
    def check(key):
        return check_gradients(lambda W1: (X @ W1, None), lambda dy, _: {key: X.T @ dy}, {"W1": W1})

    assert check("dW1").passed
    assert not check("grad_W1") and "keys that fit no input: grad_W1" in str(check("grad_W1"))


@pytest.mark.parametrize(
    ("forward", "backward", "advice"),
    [
        (lambda x: (x, None), lambda dy: dy, r"backward\(dout, cache\)"),
        (lambda x: ((x, x), None), lambda dy, _: dy, r"backward\(dout1, dout2, cache\)"),
        (lambda z: (z, None), lambda dy, _: dy, "the keys of `inputs`"),
    ],
)
def test_the_wrong_arguments_get_advice(forward, backward, advice):
    with pytest.raises(InputError, match=advice):
        check_gradients(forward, backward, {"x": X})


def test_a_function_that_changes_its_arguments_gets_a_note():
    def doubled(array):
        array *= 2
        return array

    def notes(forward, backward):
        report = check_gradients(lambda x: (forward(x), None), lambda dy, _: backward(dy), {"x": X})
        assert report.passed
        return report.arrays["x"].note

    assert notes(lambda x: 2 * x, lambda dy: 2 * dy) == ""
    assert "changes this argument" in notes(doubled, lambda dy: 2 * dy)
    assert "changes its argument dout" in notes(lambda x: 2 * x, doubled)


@pytest.mark.parametrize(("factor", "status"), [(1, "passed"), (-2, "failed")])
def test_directions_leave_a_mask_alone(factor, status):
    report = check_gradients(
        lambda x: (np.exp(x), np.exp(x)),
        lambda dy, y: factor * dy * y,
        {"x": [0.3, -np.inf, 1.2]},
        directions=5,
    )
    assert report.status == status


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_many_kinks_along_a_direction_neither_fail_a_right_relu_nor_pass_a_wrong_one(seed):
    x = np.random.default_rng(3).integers(-3, 4, 70_000) / 2

    def check(slope):
        pair = lambda x: (x.clip(0), x), lambda dy, x: dy * slope(x)
        return check_gradients(*pair, {"x": x}, directions=4, seed=seed).status

    assert check(lambda x: x > 0) == "inconclusive"
    assert check(lambda x: x < 0) != "passed"


def test_a_slow_check_says_so_once(monkeypatch):
    monkeypatch.setattr(nudges.time, "monotonic", itertools.count(0, 2).__next__)
    with pytest.warns(UserWarning, match="every entry .* directions=5") as caught:
        assert check_gradients(loss, inputs={"W": W1}).passed
    assert len(caught) == 1
