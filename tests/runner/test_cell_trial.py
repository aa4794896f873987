"""Faults of a user's cell that one update does not show."""

import warnings

import numpy as np
import pytest

import act_numpy as act
from act_numpy.runner.cell_trial import check_cell


class Plain:
    gates = state_parts = 1

    def forward(self, u, s_prev, W_s):
        s = np.tanh(u + s_prev @ W_s.T)
        return s, (s_prev, W_s, s)

    def backward(self, ds, cache):
        s_prev, W_s, s = cache
        dz = ds * (1 - s * s)
        return dz, dz @ W_s, dz.T @ s_prev


class Forgetful(Plain):
    def forward(self, u, s_prev, W_s):
        s, self.kept = super().forward(u, s_prev, W_s)
        return s, None

    def backward(self, ds, cache):
        return super().backward(ds, self.kept)


class AddsToU(Plain):
    def forward(self, u, s_prev, W_s):
        u += s_prev @ W_s.T
        s = np.tanh(u)
        return s, (s_prev, W_s, s)


class Bare(Plain):
    def forward(self, u, s_prev, W_s):
        return np.tanh(u + s_prev @ W_s.T)


class Counting(Plain):
    calls = 0

    def forward(self, u, s_prev, W_s):
        self.calls += 1
        return super().forward(u, s_prev, W_s)


class Accumulating(Plain):
    dW_s = 0

    def backward(self, ds, cache):
        du, ds_prev, dW_s = super().backward(ds, cache)
        self.dW_s += dW_s
        return du, ds_prev, self.dW_s


class Gained(Plain):
    """Its backward forgets the gain, which starts at 1."""

    def own_weights(self, hidden_size, rng):
        return {"gain": np.ones(hidden_size)}

    def forward(self, u, s_prev, W_s, gain):
        s, cache = super().forward(u, s_prev, W_s)
        return gain * s, cache

    def backward(self, ds, cache):
        return *super().backward(ds, cache), (ds * cache[-1]).sum(axis=0)


class Mixed(Plain):
    """Its backward forgets to transpose a matrix that starts as the identity."""

    def own_weights(self, hidden_size, rng):
        return {"mix": np.eye(hidden_size)}

    def forward(self, u, s_prev, W_s, mix):
        s, cache = super().forward(u, s_prev, W_s)
        return s @ mix, (cache, s, mix)

    def backward(self, ds, cache):
        inner_cache, s, mix = cache
        return *super().backward(ds @ mix, inner_cache), s.T @ ds


class Diagonal:
    """It has no use for W_s."""

    gates = state_parts = 1

    def __init__(self, gradient_of):
        self.gradient_of = gradient_of

    def forward(self, u, s_prev, W_s):
        s = np.tanh(u + 0.5 * s_prev)
        return s, (s, W_s)

    def backward(self, ds, cache):
        s, W_s = cache
        dz = ds * (1 - s * s)
        return dz, 0.5 * dz, self.gradient_of(W_s)


class InFloat32(Plain):
    def forward(self, *inputs):
        return super().forward(*(x.astype(np.float32) for x in inputs))


class WrongInFloat32(InFloat32):
    def backward(self, ds, cache):
        return super().backward(-ds, cache)


class OnAKink(Plain):
    """Its own weights start at 0, where the slope of abs is anyone's choice."""

    def own_weights(self, hidden_size, rng):
        return {"shift": np.zeros(hidden_size)}

    def forward(self, u, s_prev, W_s, shift):
        s, cache = super().forward(u + abs(shift), s_prev, W_s)
        return s, (cache, shift)

    def backward(self, ds, cache):
        du, ds_prev, dW_s = super().backward(ds, cache[0])
        return du, ds_prev, dW_s, du.sum(axis=0) * np.where(cache[1] < 0, -1, 1)


class Relu(Plain):
    def forward(self, u, s_prev, W_s):
        s = np.maximum(u + s_prev @ W_s.T, 0)
        return s, (s_prev, W_s, s)

    def backward(self, ds, cache):
        s_prev, W_s, s = cache
        dz = ds * (s > 0)
        return dz, dz @ W_s, dz.T @ s_prev


class Noisy(Plain):
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def forward(self, u, s_prev, W_s):
        return super().forward(u + self.rng.normal(0, 0.1, u.shape), s_prev, W_s)


class StraightThrough(Plain):
    def forward(self, u, s_prev, W_s):
        s, cache = super().forward(u, s_prev, W_s)
        return np.sign(s), cache


def train(cell, **changes):
    return act.train(act.preset("parity", bits=4, iterations=2, **changes), cell=cell)


def test_a_right_cell_gets_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert train(Plain()).summary


@pytest.mark.parametrize("cell", [OnAKink, Relu, Noisy, InFloat32])
@pytest.mark.parametrize("hidden_size", [1, 8, 64])
def test_a_kink_or_an_inconclusive_check_refuses_nothing(cell, hidden_size):
    summary = train(cell(), hidden_size=hidden_size).summary
    assert not summary.surrogate_gradient


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (Accumulating, "dW_s: the gradient differs between calls"),
        (Gained, "du: .*only with gain moved"),
        (Mixed, "du: .*only with mix moved"),
        (WrongInFloat32, "fails its gradient check"),
        (StraightThrough, "should be zero.*\\n.*give the cell `surrogate_gradient = True`"),
    ],
)
def test_a_wrong_gradient_is_not_trained_and_leaves_no_folder(cell, reason, tiny, tmp_path):
    with pytest.raises(act.InputError, match=reason):
        act.train(tiny, tmp_path / "run", cell=cell())
    with pytest.raises(act.InputError, match=reason):
        act.sweep("parity", out=tmp_path / "sweep", cell=cell())
    assert not list(tmp_path.iterdir())


def test_a_surrogate_is_trained_and_the_saved_run_says_so(tiny, tmp_path):
    class OnPurpose(StraightThrough):
        surrogate_gradient = True

    act.train(tiny, tmp_path, cell=OnPurpose())
    assert '"surrogate_gradient": true' in (tmp_path / "summary.json").read_text()
    assert act.load_run(tmp_path, cell=OnPurpose()).summary.surrogate_gradient


def test_a_surrogate_must_still_have_the_right_shapes():
    cell = Bare()
    cell.surrogate_gradient = True
    with pytest.raises(act.InputError, match="`s, cache`"):
        train(cell)


@pytest.mark.parametrize("hidden_size", [1, 18])
def test_rounding_in_the_backward_of_a_float32_cell_is_no_fault(hidden_size):
    class Lstm:
        gates = 4
        state_parts = 2

        def forward(self, *inputs):
            return act.lstm_cell_forward(*(x.astype(np.float32) for x in inputs))

        def backward(self, ds, cache):
            return act.lstm_cell_backward(ds.astype(np.float32), cache)

    assert train(Lstm(), hidden_size=hidden_size).summary


def test_none_for_a_gradient_is_explained_and_the_advice_works():
    with pytest.raises(act.InputError, match="None for dW_s.*return zeros of its shape"):
        train(Diagonal(lambda W_s: None))
    assert train(Diagonal(np.zeros_like)).summary


def test_a_cache_on_self_is_named():
    with pytest.raises(act.InputError, match="not for several. .* on `self`"):
        train(Forgetful(), repeats=3)
    with pytest.raises(act.InputError, match="on `self`"):
        train(Forgetful())


def test_a_changed_argument_is_named():
    with pytest.raises(act.InputError, match="Its forward changes u"):
        train(AddsToU())


@pytest.mark.parametrize(("cell", "advice"), [(Bare(), "`s, cache`"), (Plain, r"pass Plain\(\)")])
def test_what_is_no_cell_is_refused_with_advice(cell, advice):
    with pytest.raises(act.InputError, match=advice):
        train(cell)


def test_the_trial_leaves_the_users_cell_as_it_was():
    cell = Counting()
    check_cell(act.Network(cell, 2, 3, 1))
    assert cell.calls == 0
