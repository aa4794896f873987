"""The pictures whose drawing code would only distract in a chapter."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import act_numpy as act
from act_numpy import plots
from act_numpy.course.exercises.reference import right_functions

Point = tuple[float, float]
BLUE = "#CFE6F5"
ORANGE = "#FBE3B0"
GREY = "#EEEEEE"
RED = "#B84A00"  # of gradients


def blank(ax: Axes, width: float, height: float) -> Axes:
    ax.set(xlim=(0, width), ylim=(0, height))
    ax.set_axis_off()
    return ax


def box(ax: Axes, at: Point, text: str, colour: str = BLUE) -> None:
    style = {"boxstyle": "round,pad=0.4", "facecolor": colour}
    ax.text(*at, text, ha="center", va="center", size=13, bbox=style)


def label(ax: Axes, at: Point, text: str, colour: str = "black") -> None:
    ax.text(*at, text, ha="center", va="center", size=12, color=colour)


def arrow(ax: Axes, *points: Point, colour: str = "black") -> None:
    """Through the points, with the head at the last."""
    ax.plot(*zip(*points[:-1], strict=True), color=colour, linewidth=1)
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", points[-1], points[-2], arrowprops=style)


def steps_and_updates() -> Figure:
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    plain, with_act = figure.subplots(1, 2, width_ratios=(5, 9))
    blank(plain, 5, 6).set_title("an ordinary recurrent network", size=14)
    blank(with_act, 9, 6).set_title("with ACT", size=14)
    for t, N in enumerate((2, 4, 1)):
        x = 0.8 + 1.7 * t
        box(plain, (x, 0.4), f"input {t + 1}", GREY)
        box(plain, (x, 1.4), "cell")
        arrow(plain, (x, 0.65), (x, 1.15))
        x = 1.2 + 3 * t
        box(with_act, (x - 0.6, 0.4), f"input {t + 1}", GREY)
        box(with_act, (x + 0.8, N + 1.3), "average", ORANGE)
        for n in range(1, N + 1):
            box(with_act, (x, n + 0.4), "cell")
            arrow(with_act, (x - 0.75, 0.65), (x - 0.75, n + 0.3), (x - 0.3, n + 0.3))
            arrow(with_act, (x + 0.3, n + 0.4), (x + 0.8, n + 0.4), (x + 0.8, N + 1.05))
            if n > 1:
                arrow(with_act, (x, n - 0.37), (x, n + 0.17))
        if t < 2:
            arrow(plain, (1.1 + 1.7 * t, 1.4), (2.2 + 1.7 * t, 1.4))
            label(plain, (1.65 + 1.7 * t, 1.6), "state")
            corner = x + 1.7
            arrow(with_act, (x + 1.3, N + 1.3), (corner, N + 1.3), (corner, 1.52), (x + 2.7, 1.52))
            label(with_act, (corner + 0.05, N + 1.5), "state")
    return figure


def rnn_cell() -> Figure:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    ax = blank(figure.subplots(), 11, 4)
    for at, text in ((0.8, 2), "s_prev"), ((3, 3.5), "W_s"), ((5.3, 3.5), "u"), ((10.3, 2), "s"):
        box(ax, at, text, GREY)
    for x, text in (3, "×"), (5.3, "+"), (7.8, "tanh"):
        box(ax, (x, 2), text)
    for left, right in (1.35, 2.75), (3.25, 5.05), (5.55, 7.4), (8.2, 10.05):
        arrow(ax, (left, 2.1), (right, 2.1))
        arrow(ax, (right, 1.85), (left, 1.85), colour=RED)
    for x in 3, 5.3:
        arrow(ax, (x - 0.08, 3.25), (x - 0.08, 2.25))
        arrow(ax, (x + 0.08, 2.25), (x + 0.08, 3.25), colour=RED)
    label(ax, (6.5, 2.3), "z")
    gradients = {
        (9.1, 1.5): "ds",
        (6.5, 1.5): "dz = ds (1 − s²)",
        (4.15, 1.5): "dz",
        (1.8, 1.4): "ds_prev = dz W_s",
    }
    for at, text in (gradients | {(4.1, 2.8): "dW_s = dz s_prev", (5.9, 2.8): "du = dz"}).items():
        label(ax, at, text, RED)
    ax.set_ylim(1, 4)
    return figure


def lstm_cell() -> Figure:
    figure = Figure(figsize=(9.5, 4.4), layout="constrained")
    ax = blank(figure.subplots(), 12, 6)
    for at, text in {
        (0.7, 5.3): "c_prev",
        (11.4, 5.3): "c",
        (0.8, 0.6): "out_prev",
        (11.4, 3.2): "out",
    }.items():
        box(ax, at, text, GREY)
    box(ax, (5.75, 0.6), f"{'z = u + W_s out_prev':^82}")
    for x, text in (3, "i = σ"), (4.8, "f = σ"), (6.5, "g = tanh"), (8.4, "o = σ"):
        box(ax, (x, 2), text, ORANGE)
        arrow(ax, (x, 0.88), (x, 1.72))
    for at, text in {
        (4.8, 5.3): "×",
        (6.5, 5.3): "+",
        (6.5, 3.6): "×",
        (9.7, 4.3): "tanh",
        (9.7, 3.2): "×",
    }.items():
        box(ax, at, text)
    for path in (
        [(1.25, 5.3), (4.55, 5.3)], [(5.05, 5.3), (6.25, 5.3)], [(6.75, 5.3), (11.15, 5.3)],
        [(4.8, 2.28), (4.8, 5.02)], [(4.95, 3.6), (6.25, 3.6)],
        [(6.5, 2.28), (6.5, 3.32)], [(6.5, 3.88), (6.5, 5.02)],
        [(9.7, 5.3), (9.7, 4.58)], [(9.7, 4.02), (9.7, 3.48)],
        [(8.4, 2.28), (8.4, 3.2), (9.45, 3.2)], [(9.95, 3.2), (11.05, 3.2)],
        [(1.5, 0.6), (2.3, 0.6)],
    ):  # fmt: skip
        arrow(ax, *path)
    ax.plot([3, 3, 4.65], [2.28, 3.6, 3.6], color="black", linewidth=1)  # it passes under f
    label(ax, (8.8, 5.75), "the memory: no tanh and no W_s on the way")
    return figure


def broadcast() -> Figure:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    forward, backward = figure.subplots(1, 2)
    blank(forward, 5, 4).set_title("forward: one value, three uses", size=14)
    blank(backward, 5, 4).set_title("backward: three gradients, one sum", size=14)
    box(forward, (0.7, 2), "$b$", GREY)
    box(backward, (1.35, 2), "$db = dy_1 + dy_2 + dy_3$", GREY)
    for row, y in (1, 3.3), (2, 2), (3, 0.7):
        box(forward, (3.6, y), f"$y_{row} = x_{row} + b$")
        arrow(forward, (0.95, 2 + (y - 2) / 10), (2.8, y))
        box(backward, (4.4, y), f"$dy_{row}$")
        arrow(backward, (4.05, y), (2.75, 2 + (y - 2) / 7), colour=RED)
    return figure


def budget() -> Figure:
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    ax = figure.subplots()
    plots.plot_halting_budget([0.1, 0.3, 0.4, 0.4], ax=ax)
    ax.set_title("")  # it names ρ, which the chapter has not come to
    return figure


def jump() -> Figure:
    second_h = np.linspace(0.001, 0.999, 1000)
    h = np.array([np.full(1000, 0.2), second_h, np.full(1000, 0.6)])
    halting, cache = act.halting_distribution_forward(h)
    states = np.array([[1.0], [2.0], [4.0]])
    ds = np.sum(halting.p * states, axis=0) - 2
    dh = act.halting_distribution_backward(states * ds, 0.1, cache)
    rho = halting.n_updates + halting.remainder

    figure = Figure(figsize=(6.4, 4.6), layout="constrained")
    above, below = figure.subplots(2, sharex=True)
    for N in 3, 2:
        side = halting.n_updates == N
        above.plot(second_h[side], rho[side], color="C0", linewidth=2.5)
        below.plot(second_h[side], dh[1, side], color=RED, linewidth=2.5)
        label(above, (second_h[side].mean(), rho[side].mean() + 0.25), f"$N = {N}$")
    above.set_ylabel(r"ponder $\rho$", size=13)
    below.set_ylabel("$dh^{(2)}$", size=13)
    below.set_xlabel("$h^{(2)}$", size=13)
    return figure


def loss_against_bias() -> Figure:
    """Of chapter 7's problem, with one line for each pair of N."""
    step_forward = right_functions()["step_forward"]
    pieces = defaultdict(list)
    for b_h in np.linspace(0.2, 2, 600):
        w = {"W_x": 0.4, "b": -0.2, "W_s": 0.6, "W_h": -2.0, "b_h": b_h}
        s_1, rho_1, records_1 = step_forward(w, 2, 0)
        s_2, rho_2, records_2 = step_forward(w, -1, s_1)
        y = 1.5 * s_2 + 0.2
        loss = 0.5 * (y - 1.2) ** 2 + 0.1 * (rho_1 + rho_2)
        pieces[len(records_1), len(records_2)].append((b_h, loss))

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    ax = figure.subplots()
    for (first, second), points in pieces.items():
        ax.plot(*np.transpose(points), linewidth=2.5, label=f"$N = {first}$, then ${second}$")
    ax.axvline(0.8, color="grey", linestyle=":", label="the chapter's $b_h$")
    ax.set_xlabel("$b_h$", size=13)
    ax.set_ylabel("loss $L$", size=13)
    ax.legend()
    return figure


def of_update(symbol: str, n: int | str) -> str:
    return f"{symbol}^{{({n})}}"


def backward_step() -> Figure:
    figure = Figure(figsize=(9.5, 4.6), layout="constrained")
    ax = blank(figure.subplots(), 12, 6.4)
    box(ax, (0.7, 3.2), "$ds^{(0)}$", GREY)
    for x, n in (3.2, 1), (6, 2), (8.8, 3):
        box(ax, (x, 3.2), f"${of_update('ds', n)}$")
        arrow(ax, (x, 4.5), (x, 3.52), colour=RED)
        label(ax, (x + 0.5, 4), f"${of_update('p', n)} ds$", RED)
        arrow(ax, (x - 0.42, 3.2), (x - (2.08 if n == 1 else 2.38), 3.2), colour=RED)
        label(ax, (x - 1.3, 3.5), f"$W_s {of_update('dz', n)}$", RED)
        box(ax, (x, 1.8), "$dh^{(3)} = 0$" if n == 3 else f"${of_update('dh', n)}$", ORANGE)
        if n != 3:
            arrow(ax, (x, 2.12), (x, 2.88), colour=RED)
            label(ax, (x + 0.65, 2.5), f"$W_h {of_update('da', n)}$", RED)
            arrow(ax, (x, 0.82), (x, 1.48), colour=RED)
    box(ax, (6, 4.8), f"{'ds, the gradient of the mean state':^70}")
    margin = " " * 23
    box(ax, (6, 0.5), rf"{margin}$dh^{{(n)}} = ds (s^{{(n)}} - s^{{(N)}}) - \tau${margin}", ORANGE)
    box(ax, (3.6, 6), "from the readout", GREY)
    box(ax, (8.4, 6), "from the next step", GREY)
    box(ax, (11.2, 0.5), r"$d\rho = \tau$", GREY)
    for path in [(3.6, 5.72), (3.6, 5.08)], [(8.4, 5.72), (8.4, 5.08)], [(10.65, 0.4), (9.1, 0.4)]:
        arrow(ax, *path, colour=RED)
    arrow(ax, (9.2, 4.8), (10.1, 4.8), (10.1, 0.62), (9.1, 0.62), colour=RED)
    return figure


def one_step() -> Figure:
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    ax = blank(figure.subplots(), 12, 6)
    box(ax, (0.7, 3), "$s^{(0)}$", GREY)
    for x, n in (3, 1), (5.5, 2), (8, 3):
        box(ax, (x, 3), f"${of_update('s', n)}$")
        box(ax, (x - 0.9, 1.9), "$x$", GREY)
        box(ax, (x + 0.5, 1.9), f"${of_update('h', n)}$", ORANGE)
        arrow(ax, (x - (1.93 if n == 1 else 2.13), 3), (x - 0.37, 3))
        arrow(ax, (x - 0.8, 2.17), (x - 0.2, 2.7))
        arrow(ax, (x + 0.15, 2.7), (x + 0.45, 2.2))
        arrow(ax, (x + 0.5, 1.6), (x + 0.5, 0.88))
        arrow(ax, (x, 3.3), (x, 4.1))
    mean = "$s = p^{(1)} s^{(1)} + p^{(2)} s^{(2)} + p^{(3)} s^{(3)}$"
    box(ax, (5.5, 4.4), f"       mean field:  {mean}       ")
    box(ax, (6, 0.6), f"{'halting distribution:  N, R, p':^72}", ORANGE)
    box(ax, (3, 5.6), "readout $y$", GREY)
    box(ax, (8, 5.6), "to the next step", GREY)
    box(ax, (11.1, 0.6), r"$\rho = N + R$", ORANGE)
    arrow(ax, (3, 4.7), (3, 5.32))
    arrow(ax, (8, 4.7), (8, 5.32))
    arrow(ax, (9.1, 0.6), (10.3, 0.6))
    arrow(ax, (9.1, 0.75), (9.7, 0.75), (9.7, 4.4), (8.6, 4.4))
    label(ax, (9.95, 2.5), "$p$")
    return figure


def columns() -> Figure:
    """2,746 + 3,258. The carry from the units has two columns of 9 to cross. One is slow."""
    figure = Figure(figsize=(8.5, 5), layout="constrained")
    ax = blank(figure.subplots(), 12, 6.6)
    pairs = "0 + 0", "2 + 3", "7 + 2", "4 + 5", "6 + 8"
    updates = 2, 4, 4, 2, 2
    for column, (pair, N) in enumerate(zip(pairs, updates, strict=True)):
        x = 2.6 + 2.1 * column
        label(ax, (x, 6.2), pair)
        label(ax, (x, 0.3), f"$N = {N}$")
        for n in range(1, 5):
            y = 6.7 - 1.4 * n
            is_kept = n > N
            text = "kept" if is_kept else "halts" if n == N else "runs"
            box(ax, (x, y), text, {"kept": GREY, "halts": ORANGE, "runs": BLUE}[text])
            if n > 1:
                arrow(ax, (x, y + 1.12), (x, y + 0.28), colour="grey" if is_kept else "black")
            if n > 1 and not is_kept and column < 4:
                arrow(ax, (x + 1.6, y + 1.15), (x + 0.5, y + 0.25))
    for n in range(1, 5):
        label(ax, (0.8, 6.7 - 1.4 * n), f"update {n}")
    return figure


DIAGRAMS = {
    "figures/01-steps-and-updates.png": steps_and_updates,
    "figures/02-cell.png": rnn_cell,
    "figures/02-graph.png": broadcast,
    "figures/04-budget.png": budget,
    "figures/06-jump.png": jump,
    "figures/07-one-step.png": one_step,
    "figures/07-backward.png": backward_step,
    "figures/07-jumps.png": loss_against_bias,
    "figures/09-columns.png": columns,
    "figures/11-lstm.png": lstm_cell,
}
