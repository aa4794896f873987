"""The rules of the worksheet that goes through the weights, and the mistakes that we can name."""

from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.worksheets.questions import Answers, Given, KnownMistakes, own
from act_numpy.layers.halting import halting_distribution_forward
from act_numpy.layers.sigmoid import sigmoid

M = 3
n = np.arange(1, M + 1)


@dataclass(frozen=True)
class Unit:
    """A network of one unit, and one step for it to make."""

    W_x: float
    w_flag: float
    b: float
    W_s: float
    W_h: float
    b_h: float
    W_y: float
    b_y: float
    x: float
    s0: float
    target: float
    tau: float

    def update(self, s_prev: Array | float, flag: Array | float) -> Array:
        return np.tanh(self.W_x * self.x + self.w_flag * flag + self.b + self.W_s * s_prev)

    def activation(self, s: Array) -> Array:
        return sigmoid(self.W_h * s + self.b_h)

    def all_states(self) -> Array:
        """As if it never halted."""
        states = [self.update(self.s0, 1)]
        while len(states) < M:
            states.append(self.update(states[-1], 0))
        return np.array(states)


def updates_made(h: Array) -> int:
    halting, _ = halting_distribution_forward(h)
    return int(halting.n_updates)


def each_answer(unit: Unit, given: Given) -> Answers:
    N = updates_made(unit.activation(unit.all_states()))
    if own(given, "N", 0) in n:
        N = int(own(given, "N", 0))
    made = n <= N
    before_last = n < N

    states = own(given, "states", unit.all_states() * made)
    previous = np.array([unit.s0, *states[:-1]])
    mistakes: KnownMistakes = {
        "you left out the flag": unit.update(previous, 0) * made,
        "the flag is 1 at the first update only": unit.update(previous, 1) * made,
    }
    yield "states", unit.update(previous, n == 1) * made, mistakes

    h = unit.activation(states) * made
    yield "h", h, {"that is a, before the sigmoid": (unit.W_h * states + unit.b_h) * made}
    h = own(given, "h", h)

    yield "N", updates_made(h), {"you left out the last update": updates_made(h) - 1}

    p = h * before_last + (1 - h @ before_last) * (n == N)
    yield "p", p, {"you gave the last update its h, and not the remainder": h}
    p = own(given, "p", p)

    mistakes = {
        "you weighed the states by h, and not by p": h @ states,
        "that is the last state, and not the mean": states[N - 1],
    }
    yield "s", p @ states, mistakes
    s = own(given, "s", p @ states)

    yield "y", unit.W_y * s + unit.b_y, {"you left out b_y": unit.W_y * s}
    dy = own(given, "y", unit.W_y * s + unit.b_y) - unit.target

    cost = unit.tau * (N + p[N - 1])
    mistakes = {"you left out the ½": dy**2 + cost, "you left out τρ": dy**2 / 2}
    yield "L", dy**2 / 2 + cost, mistakes

    yield "dL/db_y", dy, {}
    dy = own(given, "dL/db_y", dy)
    yield "dL/dW_y", dy * s, {"you multiplied by W_y, and not by s": dy * unit.W_y}
    yield "dL/ds", dy * unit.W_y, {"that is ∂L/∂y: go on through W_y": dy}
    ds = own(given, "dL/ds", dy * unit.W_y)

    trade = ds * (states - states[N - 1])
    mistakes = {
        "you left out τ": trade * before_last,
        "you left out the path through R": ds * states * before_last,
        "you gave the last h a gradient": (trade - unit.tau) * made,
    }
    yield "dL/dh", (trade - unit.tau) * before_last, mistakes
    dh = own(given, "dL/dh", (trade - unit.tau) * before_last)

    yield "dL/da", dh * h * (1 - h), {"you left out the sigmoid's slope": dh}
    da = own(given, "dL/da", dh * h * (1 - h))

    from_mean = p * ds
    from_halting = unit.W_h * da
    slope = 1 - states**2
    dz = np.zeros(M + 1)  # the last update has no next one
    for k in reversed(range(N)):
        dz[k] = (from_mean[k] + from_halting[k] + unit.W_s * dz[k + 1]) * slope[k]
    dz = own(given, "dL/dz", dz[:M])
    from_next = unit.W_s * np.append(dz[1:], 0)
    mistakes = {
        "you left out the path through the mean field": from_halting + from_next,
        "you left out the path through the halting unit": from_mean + from_next,
        "you left out the path through the next update": from_mean + from_halting,
    }
    dstates = from_mean + from_halting + from_next
    yield "dL/dstates", dstates, mistakes
    dstates = own(given, "dL/dstates", dstates)

    mistakes = {
        "you left out the slope of tanh": dstates,
        "the slope of tanh has the square of the state": dstates * (1 - states),
    }
    yield "dL/dz", dstates * slope, mistakes
    dz = own(given, "dL/dz", dstates * slope)

    def summed(terms: Array) -> KnownMistakes:
        return {"add up the terms of all the updates": terms[0]}

    yield "dL/db_h", da.sum(), {"you summed ∂L/∂h, and not ∂L/∂a": dh.sum()} | summed(da)
    yield "dL/dW_h", da @ states, summed(da * states)
    yield "dL/db", dz.sum(), summed(dz)
    yield "dL/dW_x", dz.sum() * unit.x, summed(dz * unit.x)
    yield "dL/dw_flag", dz[0], {"the flag is 1 at the first update only": dz.sum()}
    mistakes = {"W_s multiplied the state before, and not the new one": dz @ states}
    yield "dL/dW_s", dz @ previous, mistakes | summed(dz * previous)
