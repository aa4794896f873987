"""A trace written out as on paper: each formula, the numbers put in, and the result."""

from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from act_numpy.course.worksheets.trace import NUDGE, Trace
from act_numpy.layers.halting import has_halted

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def up(n: int) -> str:
    return str(n).translate(SUPERSCRIPTS)


def shown(value: float, digits: int = 10) -> str:
    """The number without the noise of floating point: 0.2, not 0.19999999999999996."""
    return f"{round(float(value), 13) + 0.0:.{digits}g}".replace("-", "−")


def term(value: float) -> str:
    """The number as it stands after an operator."""
    text = shown(value)
    return f"({text})" if text.startswith("−") else text


def listed(values: Iterable[float]) -> str:
    return f"({', '.join(map(shown, values))})"


def working(result: Trace) -> str:
    """Equation numbers of the paper stand in brackets."""
    problem = result.problem
    sections = [halting_lines(result)]
    if problem.states is not None:
        sections.append(mean_field_lines(result, problem.states))
    sections.append(ponder_lines(result))
    if problem.has_loss:
        sections += [loss_lines(result), backward_lines(result), check_lines(result)]
    return "\n\n".join("\n  ".join(lines) for lines in sections)


def halting_lines(result: Trace) -> list[str]:
    h = result.problem.h
    epsilon = result.problem.epsilon
    N = result.n_updates
    threshold = shown(1 - epsilon)
    sums = [0.0, *accumulate(h)]
    lines = [f"Halting [6, 7, 8]: h = {listed(h)}, ε = {shown(epsilon)}, M = {len(h)}"]
    for n in range(1, N + 1):
        if n < N:
            verdict = f"< {threshold}: go on"
        elif has_halted(np.array(sums[n]), epsilon):
            verdict = f"≥ {threshold}: stop"
        else:
            verdict = f"< {threshold}, but n = M: stop"
        added = f"{shown(sums[n - 1])} + {shown(h[n - 1])} = {shown(sums[n])}"
        lines.append(f"n = {n}: running sum = {added} {verdict}")
    spent = " + ".join(map(shown, h[: N - 1])) or "0"
    lines += [f"N = {N}", f"R = 1 − ({spent}) = {shown(result.remainder)}"]
    return [*lines, f"p = {listed(result.p)}"]


def mean_field_lines(result: Trace, states: tuple[float, ...]) -> list[str]:
    products = (f"{shown(result.p[i])} × {term(states[i])}" for i in range(result.n_updates))
    return [
        f"Mean field [9]: states = {listed(states)}",
        f"s = Σ pⁿsⁿ = {' + '.join(products)} = {shown(result.s)}",
    ]


def ponder_lines(result: Trace) -> list[str]:
    N = result.n_updates
    R = result.remainder
    return ["Ponder [10]", f"ρ = N + R = {N} + {shown(R)} = {shown(result.ponder)}"]


def loss_lines(result: Trace) -> list[str]:
    target = result.problem.target
    tau = shown(result.tau)
    cost = f"{tau} × {shown(result.ponder)} = {shown(result.loss)}"
    if target is None:
        return [f"Loss [12]: no target, τ = {tau}", f"L = τρ = {cost}"]
    return [
        f"Loss [12]: target = {shown(target)}, τ = {tau}",
        f"L = ½(s − target)² + τρ = ½({shown(result.s)} − {term(target)})² + {cost}",
    ]


def backward_lines(result: Trace) -> list[str]:
    N = result.n_updates
    states = result.problem.states
    target = result.problem.target
    ds = result.ds
    dp = result.dp
    dR = result.dR
    dh = result.dh
    lines = ["Backward [14, 19, 20]: N is held constant"]
    if states is None or target is None:
        lines.append(f"∂L/∂R = τ = {shown(dR)}")
        lines += [f"∂L/∂h{up(n)} = −∂L/∂R = {shown(dh[n - 1])}" for n in range(1, N)]
    else:
        lines.append(f"∂L/∂s = s − target = {shown(result.s)} − {term(target)} = {shown(ds)}")
        for n in range(1, N + 1):
            numbers = f"{shown(ds)} × {shown(result.p[n - 1])} = {shown(result.dstates[n - 1])}"
            lines.append(f"∂L/∂s{up(n)} = ∂L/∂s × p{up(n)} = {numbers}")
        for n in range(1, N + 1):
            numbers = f"{shown(ds)} × {term(states[n - 1])} = {shown(dp[n - 1])}"
            lines.append(f"∂L/∂p{up(n)} = ∂L/∂s × s{up(n)} = {numbers}")
        numbers = f"{shown(dp[N - 1])} + {shown(result.tau)} = {shown(dR)}"
        lines.append(f"∂L/∂R = ∂L/∂p{up(N)} + τ = {numbers}")
        for n in range(1, N):
            numbers = f"{shown(dp[n - 1])} − {term(dR)} = {shown(dh[n - 1])}"
            lines.append(f"∂L/∂h{up(n)} = ∂L/∂p{up(n)} − ∂L/∂R = {numbers}")
    lines.append(f"∂L/∂h{up(N)} = {shown(dh[N - 1])}, because p{up(N)} is R and not h{up(N)}")
    for n in range(N + 1, len(dh) + 1):
        lines.append(f"∂L/∂h{up(n)} = {shown(dh[n - 1])}, because update {n} never happens")
    return lines


def check_lines(result: Trace) -> list[str]:
    lines = [
        f"Check: (L(hⁿ + δ) − L(hⁿ − δ)) / 2δ, with δ = {NUDGE:.5f}",
        f"{'n':>3}  {'∂L/∂hⁿ':>12}  {'finite difference':>17}",
    ]
    for n, (dh, difference) in enumerate(zip(result.dh, result.differences, strict=True), 1):
        numbers = f"{shown(dh, 6):>12}  {shown(round(difference.value, 8), 6):>17}"
        lines.append(f"{n:>3}  {numbers}  {difference.status}")
    if any(difference.status == "discontinuity" for difference in result.differences):
        lines += [
            "At a discontinuity the nudge changes N, so the difference measures the jump in L",
            "and cannot judge the gradient. Move h a little. See tutorials/06-ponder-cost.md.",
        ]
    return lines
