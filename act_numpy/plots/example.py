"""The updates that a network spent on each step of one example."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from act_numpy.plots.style import BLACK, TEXT_SIZE, colour_bar, labelled, new_axes, whole_numbers


def plot_updates_by_step(
    p: Sequence[Sequence[float]],
    inputs: Sequence[str],
    notes: Sequence[str],
    ax: Axes | None = None,
) -> Figure:
    """For each step a pile of N blocks shaded by pⁿ, its input below and a note above."""
    ax = new_axes(ax, width=max(7, 2 + 0.85 * len(p)))
    shades = ScalarMappable(Normalize(0, 1), "Blues")
    for t, (weights, note) in enumerate(zip(p, notes, strict=True)):
        N, colours = len(weights), shades.to_rgba(np.array(weights))
        ax.bar(t, 1, width=0.7, bottom=np.arange(N) + 0.5, color=colours, edgecolor=BLACK)
        ax.text(t, N + 0.55, note, ha="center", va="bottom", size=TEXT_SIZE - 2, parse_math=False)
    width = max(8, 44 // len(p))
    wrapped = [textwrap.fill(text, width, break_on_hyphens=False) for text in inputs]
    ax.set_xticks(range(len(p)), wrapped, parse_math=False)
    tallest = max(map(len, p))
    ax.set(xlim=(-0.7, len(p) - 0.3), ylim=(0.5, 0.5 + 1.25 * tallest))
    ax.yaxis.set_major_locator(whole_numbers())
    figure = labelled(ax, "input at each step", "update n")
    return colour_bar(figure, ax, shades, "halting probability pⁿ")
