"""One step with scalar states, small enough for paper, put through the library's own pairs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from act_numpy.arrays import Array
from act_numpy.gradcheck.differences import ROUNDING, central_difference
from act_numpy.guards.limits import InputError, check_epsilon, check_number
from act_numpy.layers.halting import halting_distribution_backward, halting_distribution_forward
from act_numpy.layers.mean_field import mean_field_backward, mean_field_forward
from act_numpy.layers.ponder_cost import ponder_cost_backward, ponder_cost_forward

MAX_ACTIVATIONS = 100
MAX_MAGNITUDE = 1e6  # of a state, the target and τ
DEFAULT_TAU = 0.01
NUDGE = 1e-5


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

    @cached_property
    def differences(self) -> list["Difference"]:
        return [finite_difference(self, index) for index in range(len(self.p))]


def trace(problem: Problem, nudged_h: Array | None = None) -> Trace:
    h = np.array(problem.h, float) if nudged_h is None else nudged_h
    tau = DEFAULT_TAU if problem.tau is None else problem.tau

    halting, halting_cache = halting_distribution_forward(h, problem.epsilon)
    N = int(halting.n_updates)
    R = float(halting.remainder)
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


def finite_difference(result: Trace, index: int) -> Difference:
    nudged: list[Trace] = []

    def loss_at(h: Array) -> Array:
        nudged.append(trace(result.problem, h))
        return np.array(nudged[-1].loss)

    h = np.array(result.problem.h, float)
    slope = central_difference(loss_at, h, np.eye(len(h))[index], NUDGE)
    if any(near.n_updates != result.n_updates for near in nudged):
        return Difference(slope.value, "discontinuity")
    # Rounding in s reaches the loss multiplied by ∂L/∂s.
    largest_state = max(map(abs, result.problem.states or (0,)))
    scale = max(near.loss + abs(near.ds) * largest_state for near in nudged)
    allowed = 1e-6 * abs(slope.value) + ROUNDING * scale / NUDGE
    return Difference(
        slope.value, "ok" if abs(slope.value - result.dh[index]) <= allowed else "wrong"
    )


def trace_data(result: Trace) -> dict[str, Any]:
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
        data["dh_numeric"] = [difference.value for difference in result.differences]
        data["dh_status"] = [difference.status for difference in result.differences]
    return data
