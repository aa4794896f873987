"""The rules of the one-step worksheet, and the mistakes that we can name."""

import numpy as np

from act_numpy.course.worksheets.questions import Answers, Given, own
from act_numpy.course.worksheets.trace import Trace


def each_answer(result: Trace, given: Given) -> Answers:
    h = np.array(result.problem.h)
    states = np.array(result.problem.states)
    target = result.problem.target or 0
    tau = result.tau
    n = np.arange(1, len(h) + 1)

    yield "N", result.n_updates, {"you left out the last update": result.n_updates - 1}
    N = int(own(given, "N", 0)) if own(given, "N", 0) in n else result.n_updates

    R = 1 - h[n < N].sum()
    yield "R", R, {"you took the last h from 1 too": R - h[N - 1], "that is the last h": h[N - 1]}
    R = own(given, "R", R)

    p = h * (n < N) + R * (n == N)
    yield "p", p, {"you gave the last update its h, and not the remainder": h * (n <= N)}
    p = own(given, "p", p)

    s = p @ states
    mistakes = {
        "you weighed the states by h, and not by p": (h * (n <= N)) @ states,
        "you divided by N, though p sums to 1": s / N,
        "that is the last state, and not the mean": states[N - 1],
    }
    yield "s", s, mistakes
    s = own(given, "s", s)

    yield "rho", N + R, {"you counted one update too few": N - 1 + R}
    cost = tau * own(given, "rho", N + R)

    square = (s - target) ** 2
    mistakes = {"you left out the ½": square + cost, "you left out τρ": square / 2}
    yield "L", square / 2 + cost, mistakes

    yield "dL/ds", s - target, {}
    ds = own(given, "dL/ds", s - target)

    dp = ds * states * (n <= N)
    yield "dL/dp", dp, {"you multiplied by p, and not by the state": ds * p}
    dp = own(given, "dL/dp", dp)

    dR = dp[N - 1] + tau
    yield "dL/dR", dR, {"you left out τ": dp[N - 1], "you left out R's use as a p": tau}
    dh = dp - own(given, "dL/dR", dR)

    mistakes = {
        "you left out the path through R": dp * (n < N),
        "you gave the last h a gradient": dh * (n <= N),
    }
    yield "dL/dh", dh * (n < N), mistakes
