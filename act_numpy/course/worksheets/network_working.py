"""The key to a worksheet that goes through the weights, written out as on paper."""

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.worksheets.network_rules import Unit, each_answer
from act_numpy.course.worksheets.working import shown, term, up


def line(name: str, formula: str, result: float, *numbers: float) -> str:
    """The formula has a {} for each number."""
    terms = [term(round(float(number), 4)) for number in numbers]
    return f"{name} = {formula.format(*terms)} = {shown(round(float(result), 4))}"


def sum_of_products(name: str, result: float, first: Array, second: Array) -> str:
    formula = " + ".join(["{} × {}"] * len(first))
    return line(name, formula, result, *np.column_stack([first, second]).ravel())


def working(unit: Unit) -> str:
    key = {name: np.asarray(answer) for name, answer, _ in each_answer(unit, {})}
    N = int(key["N"])
    key = {name: answer[:N] if answer.ndim else answer for name, answer in key.items()}
    sections = forward_lines(unit, key), backward_lines(unit, key), weight_lines(unit, key)
    return "\n\n".join("\n  ".join(lines) for lines in sections)


def forward_lines(unit: Unit, key: dict[str, Array]) -> list[str]:
    lines = ["Forward"]
    s_prev = unit.s0
    for n, (s, h) in enumerate(zip(key["states"], key["h"], strict=True), 1):
        numbers = unit.W_x, unit.x, unit.w_flag, n == 1, unit.b, unit.W_s, s_prev
        lines.append(line(f"s{up(n)}", "tanh({} × {} + {} × {} + {} + {} × {})", s, *numbers))
        lines.append(line(f"h{up(n)}", "σ({} × {} + {})", h, unit.W_h, s, unit.b_h))
        s_prev = s
    N = len(key["h"])
    spent = key["h"].sum()
    why = "which reaches 0.99" if spent > 0.99 else "but the cap ends the step"
    R = key["p"][-1]
    return [
        *lines,
        f"N = {N}: the h add up to {spent:.4f}, {why}",
        line(f"p{up(N)} = R", "1" + " − {}" * (N - 1), R, *key["h"][:-1]),
        sum_of_products("s", float(key["s"]), key["p"], key["states"]),
        line("y", "{} × {} + {}", float(key["y"]), unit.W_y, float(key["s"]), unit.b_y),
        line(
            "L",
            "½({} − {})² + {} × ({} + {})",
            *key_numbers(key, "L", "y"),
            unit.target,
            unit.tau,
            N,
            R,
        ),
    ]


def key_numbers(key: dict[str, Array], *names: str) -> list[float]:
    return [float(key[name]) for name in names]


def backward_lines(unit: Unit, key: dict[str, Array]) -> list[str]:
    y, s, dy, dW_y, ds = key_numbers(key, "y", "s", "dL/db_y", "dL/dW_y", "dL/ds")
    lines = [
        "Backward",
        line("∂L/∂b_y = ∂L/∂y", "{} − {}", dy, y, unit.target),
        line("∂L/∂W_y", "{} × {}", dW_y, dy, s),
        line("∂L/∂s", "{} × {}", ds, dy, unit.W_y),
    ]
    states = key["states"]
    dz_next = 0.0
    for k in reversed(range(len(states))):
        n = up(k + 1)
        h, p, dh, da = (key[name][k] for name in ("h", "p", "dL/dh", "dL/da"))
        if k == len(states) - 1:
            lines.append(f"∂L/∂h{n} = 0, because the last p is R. So ∂L/∂a{n} = 0")
        else:
            lines.append(
                line(f"∂L/∂h{n}", "{} × ({} − {}) − {}", dh, ds, states[k], states[-1], unit.tau)
            )
            lines.append(line(f"∂L/∂a{n}", "{} × {} × (1 − {})", da, dh, h, h))
        ds_n = key["dL/dstates"][k]
        dz = key["dL/dz"][k]
        numbers = p, ds, unit.W_h, da, unit.W_s, dz_next
        lines.append(line(f"∂L/∂s{n}", "{} × {} + {} × {} + {} × {}", ds_n, *numbers))
        lines.append(line(f"∂L/∂z{n}", "{} × (1 − {} × {})", dz, ds_n, states[k], states[k]))
        dz_next = dz
    return lines


def weight_lines(unit: Unit, key: dict[str, Array]) -> list[str]:
    states = key["states"]
    ones = np.ones(len(states))
    factors = {
        "b_h": (key["dL/da"], ones),
        "W_h": (key["dL/da"], states),
        "b": (key["dL/dz"], ones),
        "W_x": (key["dL/dz"], unit.x * ones),
        "w_flag": (key["dL/dz"], np.arange(len(states)) == 0),
        "W_s": (key["dL/dz"], np.array([unit.s0, *states[:-1]])),
    }
    lines = ["The weights: one term for each update"]
    for name, (gradients, values) in factors.items():
        lines.append(sum_of_products(f"∂L/∂{name}", float(key[f"dL/d{name}"]), gradients, values))
    return lines
