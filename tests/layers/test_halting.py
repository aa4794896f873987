from fractions import Fraction

import numpy as np
import pytest

import act_numpy as act
from act_numpy.layers.halting import halting_distribution_forward

RIGHT_VALUES = [
    ([0.1, 0.3, 0.4, 0.4], 0.01, 4, [0.1, 0.3, 0.4, 0.2], 4.2),
    ([0.6, 0.6], 0.01, 2, [0.6, 0.4], 2.4),
    ([0.995, 0.5], 0.01, 1, [1, 0], 2),
    ([0.5, 0.495, 0.5], 0.01, 2, [0.5, 0.5, 0], 2.5),
    ([0.1, 0.1, 0.1], 0.01, 3, [0.1, 0.1, 0.8], 3.8),
    ([0.2], 0.01, 1, [1], 2),
    ([0.5, 0.25, 0.5], 0.25, 2, [0.5, 0.5, 0], 2.5),
    ([0.7, 0.2, 0.09, 0.5], 0.01, 3, [0.7, 0.2, 0.1, 0], 3.1),
    ([0, 0, 1, 1], 0, 3, [0, 0, 1, 0], 4),
]


@pytest.mark.parametrize(("h", "epsilon", "N", "p", "rho"), RIGHT_VALUES)
def test_right_values(h, epsilon, N, p, rho):
    halting, _ = act.halting_distribution_forward(h, epsilon)
    assert halting.n_updates == N
    assert halting.p == pytest.approx(p)
    assert halting.remainder == pytest.approx(p[N - 1])
    assert act.ponder_cost_forward(halting.n_updates, halting.remainder)[0] == pytest.approx(rho)


def test_halting_unit_value():
    h, _ = act.halting_unit_forward([[1.0, 2.0]], [[0.5, -1.0]], [1.0])
    assert h == pytest.approx([1 / (1 + np.exp(0.5))])


def test_a_batch_agrees_with_exact_fractions():
    hundredths = np.random.default_rng(0).integers(0, 50, size=(6, 2000))
    halting, _ = act.halting_distribution_forward(hundredths / 100)
    for row, column in enumerate(hundredths.T.tolist()):
        h = [Fraction(value, 100) for value in column]
        N = next((n for n in range(1, 6) if sum(h[:n]) >= Fraction(99, 100)), 6)
        assert halting.n_updates[row] == N
        assert halting.remainder[row] == pytest.approx(float(1 - sum(h[: N - 1])))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("epsilon", [0, 0.01, 0.5])
def test_p_is_a_distribution_in_the_precision_of_h(dtype, epsilon):
    h = (np.random.default_rng(1).random((30, 500)) ** 6).astype(dtype)
    halting, cache = act.halting_distribution_forward(h, epsilon)
    assert halting.p.sum(axis=0) == pytest.approx(1, abs=1e-6)
    assert ((halting.remainder > 0) & (halting.remainder <= 1)).all()
    assert halting.p.dtype == halting.remainder.dtype == dtype
    assert act.halting_distribution_backward(h, 0.1, cache).dtype == dtype


def test_the_sum_of_p_has_no_gradient():
    h = np.random.default_rng(2).random((5, 40)) / 2
    _, cache = act.halting_distribution_forward(h)
    assert not act.halting_distribution_backward(np.ones_like(h), 0, cache).any()


def test_ponder_gradient_is_minus_one_before_the_last_update():
    halting, cache = act.halting_distribution_forward([0.5, 0.3, 0.4, 0.9])
    _, ponder_cache = act.ponder_cost_forward(halting.n_updates, halting.remainder)
    dremainder = act.ponder_cost_backward(1, ponder_cache)
    dh = act.halting_distribution_backward(np.zeros(4), dremainder, cache)
    assert dh.tolist() == [-1, -1, 0, 0]


def test_the_bare_pair_can_be_checked_at_h_of_zero():
    report = act.check_gradients(
        halting_distribution_forward,
        act.halting_distribution_backward,
        {"h": [0.5, 0, 1]},
        outputs=lambda out: (out.p, out.remainder),
    )
    assert report.passed


def test_mean_field_of_the_running_example():
    halting, _ = act.halting_distribution_forward([0.1, 0.3, 0.4, 0.4])
    assert act.mean_field_forward(halting.p, [[1], [2], [3], [4]])[0] == pytest.approx([2.7])


def test_backward_pass_by_hand():
    halting, halting_cache = act.halting_distribution_forward([0.2, 0.3, 0.6])
    s, mean_cache = act.mean_field_forward(halting.p, [[1], [2], [4]])
    rho, ponder_cache = act.ponder_cost_forward(halting.n_updates, halting.remainder)
    assert halting.p == pytest.approx([0.2, 0.3, 0.5])
    assert (s[0], rho, (s[0] - 2) ** 2 / 2 + 0.1 * rho) == pytest.approx((2.8, 3.5, 0.67))
    dp, _ = act.mean_field_backward(s - 2, mean_cache)
    dremainder = act.ponder_cost_backward(0.1, ponder_cache)
    dh = act.halting_distribution_backward(dp, dremainder, halting_cache)
    assert dh == pytest.approx([-2.5, -1.7, 0])


@pytest.mark.parametrize(("before", "jump"), [([], 0.01), ([0.5], 0.51)])
def test_the_jump_of_the_ponder_where_n_changes(before, jump):
    def rho(h):
        halting, _ = act.halting_distribution_forward([*before, h, 1])
        return halting.n_updates + halting.remainder

    edge = 0.99 - sum(before)
    assert rho(edge - 1e-9) - rho(edge + 1e-9) == pytest.approx(jump, abs=1e-6)
