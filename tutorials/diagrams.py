"""The pictures of boxes and arrows. Their drawing code would only distract in a chapter."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Point = tuple[float, float]
BLUE, ORANGE, GREY = "#CFE6F5", "#FBE3B0", "#EEEEEE"


def blank(ax: Axes, width: float, height: float) -> Axes:
    ax.set(xlim=(0, width), ylim=(0, height))
    ax.set_axis_off()
    return ax


def box(ax: Axes, at: Point, text: str, colour: str = BLUE) -> None:
    style = {"boxstyle": "round,pad=0.4", "facecolor": colour}
    ax.text(*at, text, ha="center", va="center", size=13, bbox=style)


def arrow(ax: Axes, *points: Point) -> None:
    """Through the points, with the head at the last."""
    ax.plot(*zip(*points[:-1], strict=True), color="black", linewidth=1)
    style = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", points[-1], points[-2], arrowprops=style)


def steps_and_updates() -> Figure:
    figure = Figure(figsize=(9, 4), layout="constrained")
    panels = {"an ordinary recurrent network": (1, 1, 1), "with ACT": (2, 4, 1)}
    for ax, (title, counts) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        blank(ax, 6, 5).set_title(title, size=14)
        for t, N in enumerate(counts):
            x = 1 + 2 * t
            box(ax, (x, 0.4), f"input {t + 1}", GREY)
            for n in range(1, N + 1):
                box(ax, (x, n + 0.4), "cell")
                arrow(ax, (x, n - 0.37), (x, n + 0.17))
            if t < len(counts) - 1:
                arrow(ax, (x + 0.35, N + 0.4), (x + 1, N + 0.4), (x + 1, 1.4), (x + 1.63, 1.4))
                ax.text(x + 0.95, N + 0.5, "state", ha="center", size=11)
    return figure


def one_step() -> Figure:
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    ax = blank(figure.subplots(), 12, 6)
    box(ax, (0.8, 3), "s⁰", GREY)
    for x, n, flag in (3, "¹", 1), (5.5, "²", 0), (8, "³", 0):
        box(ax, (x, 3), f"s{n}")
        box(ax, (x - 0.9, 1.9), f"x, flag {flag}", GREY)
        box(ax, (x + 0.5, 1.9), f"h{n}", ORANGE)
        arrow(ax, (x - (1.9 if flag else 2.2), 3), (x - 0.3, 3))
        arrow(ax, (x - 0.8, 2.17), (x - 0.2, 2.72))
        arrow(ax, (x + 0.15, 2.72), (x + 0.45, 2.18))
        arrow(ax, (x + 0.5, 1.62), (x + 0.5, 0.88))
        arrow(ax, (x, 3.28), (x, 4.12))
    box(ax, (5.5, 4.4), f"{'mean field:  s = p¹ s¹ + p² s² + p³ s³':^63}")
    box(ax, (6, 0.6), f"{'halting distribution:  N, R, p':^72}", ORANGE)
    box(ax, (3, 5.6), "readout y", GREY)
    box(ax, (8, 5.6), "s⁰ of the next step", GREY)
    box(ax, (11.1, 0.6), "ρ = N + R", ORANGE)
    arrow(ax, (3, 4.68), (3, 5.32))
    arrow(ax, (8, 4.68), (8, 5.32))
    arrow(ax, (9, 0.6), (10.3, 0.6))
    arrow(ax, (9, 0.75), (9.7, 0.75), (9.7, 4.4), (8.55, 4.4))
    ax.text(9.85, 2.5, "p", size=13)
    return figure


DIAGRAMS = {
    "figures/01-steps-and-updates.png": steps_and_updates,
    "figures/07-one-step.png": one_step,
}
