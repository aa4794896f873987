from dataclasses import replace

import numpy as np
import pytest

from act_numpy.course.worksheets import trace as trace_module
from act_numpy.course.worksheets.trace import Problem, trace
from act_numpy.course.worksheets.working import working

BY_HAND = Problem((0.2, 0.3, 0.6), states=(1, 2, 4), target=2, tau=0.1)


def statuses(problem):
    return [difference.status for difference in trace(problem).differences]


def lines(problem):
    result = trace(problem)
    return [line.strip() for line in working(result).splitlines()]


def test_the_example_worked_by_hand():
    result = trace(BY_HAND)
    assert (result.s, result.ponder, result.loss) == pytest.approx((2.8, 3.5, 0.67))
    assert result.dh == pytest.approx([-2.5, -1.7, 0])
    assert [d.value for d in result.differences] == pytest.approx([-2.5, -1.7, 0])


def test_each_line_has_its_numbers_put_in():
    assert {
        "n = 2: running sum = 0.2 + 0.3 = 0.5 < 0.99: go on",
        "n = 3: running sum = 0.5 + 0.6 = 1.1 ≥ 0.99: stop",
        "R = 1 − (0.2 + 0.3) = 0.5",
        "s = Σ pⁿsⁿ = 0.2 × 1 + 0.3 × 2 + 0.5 × 4 = 2.8",
        "L = ½(s − target)² + τρ = ½(2.8 − 2)² + 0.1 × 3.5 = 0.67",
        "∂L/∂s² = ∂L/∂s × p² = 0.8 × 0.3 = 0.24",
        "∂L/∂p³ = ∂L/∂s × s³ = 0.8 × 4 = 3.2",
        "∂L/∂R = ∂L/∂p³ + τ = 3.2 + 0.1 = 3.3",
        "∂L/∂h¹ = ∂L/∂p¹ − ∂L/∂R = 0.8 − 3.3 = −2.5",
    } <= set(lines(BY_HAND))


def test_the_last_sum_says_why_the_step_ended():
    assert lines(Problem((0.1, 0.1)))[2].endswith("0.2 < 0.99, but n = M: stop")
    assert lines(Problem((0.7, 0.2, 0.09, 0.5)))[3].endswith("0.99 ≥ 0.99: stop")


def test_a_nudge_that_changes_n_is_a_discontinuity():
    problem = replace(BY_HAND, h=(0.2, 0.79, 0.6))
    assert statuses(problem) == ["discontinuity", "discontinuity", "ok"]
    jump = 0.3 - 0.3172  # L with N = 2, less L with N = 3
    assert trace(problem).differences[1].value == pytest.approx(jump / 2e-5, rel=1e-3)


def test_without_a_target_the_loss_is_the_ponder_cost():
    assert trace(Problem((0.1, 0.3, 0.7, 0.4), tau=0.5)).dh == pytest.approx([-0.5, -0.5, 0, 0])


@pytest.mark.parametrize("h", [(0, 0, 0), (0.2, 0, 1), (1, 1, 1), (0, 1, 0), (0.2, 1e-7, 0.9)])
def test_activations_of_0_and_1_are_checked_too(h):
    assert statuses(Problem(h, (1, -2, 4), 2, 0.1)) == ["ok"] * 3


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_rounding_is_never_called_a_wrong_gradient(scale):
    rng = np.random.default_rng(0)
    for _ in range(20):
        h = tuple(rng.uniform(0, 0.5, 5))
        states = tuple(rng.uniform(-scale, scale, 5))
        for target in scale, trace(Problem(h, states)).s:
            assert statuses(Problem(h, states, target, tau=0)) == ["ok"] * 5


def test_a_wrong_backward_function_is_called_wrong(monkeypatch):
    monkeypatch.setattr(trace_module, "ponder_cost_backward", lambda dponder, cache: -dponder)
    assert statuses(BY_HAND) == ["wrong", "wrong", "ok"]
