"""One step with scalar states, small enough for paper, put through the library's own pairs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from act_numpy.arrays import Array
from act_numpy.gradcheck.differences import ROUNDING
from act_numpy.layers.halting import halting_distribution_backward, halting_distribution_forward
from act_numpy.layers.mean_field import mean_field_backward, mean_field_forward
from act_numpy.layers.ponder_cost import ponder_cost_backward, ponder_cost_forward
from act_numpy.validation import InputError, check_epsilon, check_number

MAX_ACTIVATIONS = 100
MAX_MAGNITUDE = 1e6  # of a state, the target and τ
DEFAULT_TAU = 0.01
NUDGE = 1e-5
# A slope is Σ weight · L(h + k·NUDGE) / NUDGE, given as {k: weight}. An h at 0 or 1 can be
# nudged one way only; with a third point that is as accurate as the central difference.
CENTRAL = {-1: -0.5, 1: 0.5}
FROM_0, FROM_1 = {0: -1.5, 1: 2.0, 2: -0.5}, {0: 1.5, -1: -2.0, -2: 0.5}


@dataclass(frozen=True)
class Problem:
    """L = ½(s − target)² + τρ, or τρ alone without a target. The states are held fixed."""

    h: tuple[float, ...]
    states: tuple[float, ...] | None = None
    target: float | None = None
    tau: float | None = None
    epsilon: float = 0.01

    def __post_init__(self) -> None:
        if not 1 <= len(self.h) <= MAX_ACTIVATIONS:
            raise InputError(f"give 1 to {MAX_ACTIVATIONS} halting activations, not {len(self.h)}")
        for value in self.h:
            check_number("each h", value, 0, 1)
        for value in self.states or ():
            check_number("each state", value, -MAX_MAGNITUDE, MAX_MAGNITUDE)
        if self.states is not None and len(self.states) != len(self.h):
            raise InputError(f"give one state for each h: {len(self.h)}, not {len(self.states)}")
        if self.target is not None:
            if self.states is None:
                raise InputError("the target is compared with the mean state: give --states too")
            check_number("the target", self.target, -MAX_MAGNITUDE, MAX_MAGNITUDE)
        if self.tau is not None:
            check_number("tau", self.tau, 0, MAX_MAGNITUDE)
        check_epsilon(self.epsilon)

    @property
    def has_loss(self) -> bool:
        return self.target is not None or self.tau is not None

    def with_h(self, index: int, value: float) -> "Problem":
        return replace(self, h=(*self.h[:index], value, *self.h[index + 1 :]))


@dataclass(frozen=True)
class Trace:
    """Every value of both passes. Each array has one entry for each h, and is zero after N."""

    problem: Problem
    n_updates: int
    remainder: float
    p: Array
    ponder: float
    s: float
    tau: float
    loss: float
    ds: float
    dp: Array
    dstates: Array
    dR: float  # through p^N and through the ponder
    dh: Array


def trace(problem: Problem) -> Trace:
    h = np.array(problem.h, float)
    tau = DEFAULT_TAU if problem.tau is None else problem.tau

    halting, halting_cache = halting_distribution_forward(h, problem.epsilon)
    N, R = int(halting.n_updates), float(halting.remainder)
    states = np.zeros((len(h), 1))  # the updates after N never happen
    states[:N, 0] = problem.states[:N] if problem.states else 0
    s, mean_cache = mean_field_forward(halting.p, states)
    rho, ponder_cache = ponder_cost_forward(halting.n_updates, halting.remainder)
    ds = np.zeros(1) if problem.target is None else s - problem.target
    loss = float(ds[0] ** 2 / 2 + tau * rho)

    dp, dstates = mean_field_backward(ds, mean_cache)
    dremainder = ponder_cost_backward(np.array(tau), ponder_cache)
    dh = halting_distribution_backward(dp, dremainder, halting_cache)
    forward = N, R, halting.p, float(rho), float(s[0]), tau, loss
    backward = float(ds[0]), dp, dstates[:, 0], float(dp[N - 1] + dremainder), dh
    return Trace(problem, *forward, *backward)


@dataclass(frozen=True)
class Difference:
    """∂L/∂hⁿ, measured by nudging hⁿ."""

    value: float
    status: str  # "ok", "discontinuity" or "wrong"
    one_sided: bool


def finite_differences(result: Trace) -> list[Difference]:
    return [finite_difference(result, index) for index in range(len(result.p))]


def finite_difference(result: Trace, index: int) -> Difference:
    h = result.problem.h[index]
    weights = FROM_0 if h < NUDGE else FROM_1 if h + NUDGE > 1 else CENTRAL
    nudged = {k: trace(result.problem.with_h(index, h + k * NUDGE)) for k in weights}
    value = sum(weights[k] * (nudged[k].loss - result.loss) for k in weights) / NUDGE

    # Rounding in s reaches the loss multiplied by ∂L/∂s.
    largest_state = max(map(abs, result.problem.states or (0,)))
    scale = max(near.loss + abs(near.ds) * largest_state for near in nudged.values())
    allowed = 1e-6 * abs(value) + ROUNDING * scale / NUDGE
    if any(near.n_updates != result.n_updates for near in nudged.values()):
        status = "discontinuity"
    else:
        status = "ok" if abs(value - result.dh[index]) <= allowed else "wrong"
    return Difference(value, status, weights is not CENTRAL)


def trace_data(result: Trace, differences: list[Difference]) -> dict[str, Any]:
    """The values that the problem asked for, ready for JSON."""
    data: dict[str, Any] = {
        "p": result.p.tolist(),
        "n_updates": result.n_updates,
        "remainder": result.remainder,
        "ponder": result.ponder,
    }
    if result.problem.states is not None:
        data["mean_state"] = result.s
    if result.problem.has_loss:
        data["loss"] = result.loss
        data["dh"] = result.dh.tolist()
        data["dh_numeric"] = [difference.value for difference in differences]
        data["dh_status"] = [difference.status for difference in differences]
    return data
