"""The tables and the picture of long addition."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from act_numpy.plots import style
from act_numpy.plots.style import TEXT_SIZE, labelled
from act_numpy.tables import table
from experiments import adder
from experiments.store import Record
from tutorials.long_addition import read, school_sum

Seeds = list[Record]
CELLS = {"thinking, right": "#BFDDF0", "thinking, wrong": style.VERMILION, "halted": "#F2F2F2"}
TESTS = {"random": "random sums", "mixed": "one wait of 100", "carries": "all waiting"}
RUNNERS = {  # the ways to stop that are timed, with their colours and markers
    adder.OURS: (style.BLUE, "o"),
    adder.WATCHING: (style.ORANGE, "s"),
    adder.MOVING: (style.GREEN, "^"),
}


def values(seeds: Seeds, test: str, key: str) -> list[float]:
    return [seed[test][key] for seed in seeds]


def span(numbers: list[float], show: Callable[[float], str]) -> str:
    """From the lowest seed to the highest, so that no failure is hidden."""
    lowest = show(min(numbers))
    highest = show(max(numbers))
    return lowest if lowest == highest else f"{lowest} to {highest}"


def each_or_span(numbers: list[float], show: Callable[[float], str]) -> str:
    """For a table's entry, in which more than five numbers could not be read."""
    return " ".join(map(show, numbers)) if len(numbers) <= 5 else span(numbers, show)


def failures(seeds: Seeds, test: str) -> str:
    """How many seeds get any sum wrong, and what share of the sums each of those gets wrong."""
    errors = [error for error in values(seeds, test, "error") if error]
    count = f"{len(errors)} of {len(seeds)}"
    return f"{count} ({span(errors, '{:.0%}'.format)} wrong)" if errors else count


def mean_updates(N: float) -> str:
    return f"{N:.1f}" if N < 10 else f"{N:,.0f}"


def updates(seeds: Seeds, test: str) -> str:
    return span(values(seeds, test, "mean N"), mean_updates)


def milliseconds(seconds: float) -> str:
    """To two figures, which is as far as two runs agree."""
    rounded = float(f"{1000 * seconds:.2g}")
    return f"{rounded} ms" if rounded < 10 else f"{rounded:,.0f} ms"


def race_table() -> str:
    sums = adder.times()["sums"]
    rows = [["sum", *RUNNERS]]
    for kind, results in sums.items():
        cells = []
        for stop in RUNNERS:
            result = results[stop]
            cell = f"{mean_updates(result['mean N'])} in {milliseconds(result['seconds'])}"
            cells.append(cell + (", wrong" if result["error"] else ""))
        rows.append([kind, *cells])
    return table(rows, markdown=True)


def seeds_table() -> str:
    rows = [["seeds that fail", *TESTS.values(), "updates per column, on random sums"]]
    for stop, seeds in adder.by_stop().items():
        cells = [failures(seeds, test) for test in TESTS]
        rows.append([stop, *cells, updates(seeds, "random")])
    return table(rows, markdown=True)


def tables() -> dict[str, str]:
    """For results.template.md."""
    times = adder.times()
    seeds = adder.by_stop()[adder.OURS]
    right = [seed for seed in seeds if not any(test["error"] for test in seed.values())]
    late = [test["most updates late"] for seed in right for test in seed.values()]
    return {
        "adder_late": str(max(late)),
        "adder_race": race_table(),
        "adder_seeds": seeds_table(),
        "adder_software": times["software"],
        "adder_rounds": str(times["rounds"]),
        "adder_iteration": milliseconds(times["seconds an iteration"]),
        "adder_tolerance": f"{adder.TOLERANCE:g}",
    }


def long_addition_figure() -> Figure:
    figure = Figure(figsize=(13, 5.4), layout="constrained")
    left, right = figure.subfigures(1, 2, width_ratios=(5, 7))
    draw_ripple(left.subplots())
    draw_race(right.subplots())
    return figure


def carry_figure() -> Figure:
    """The left half alone, for the course."""
    figure = Figure(figsize=(6.2, 5.4), layout="constrained")
    draw_ripple(figure.subplots())
    return figure


def ways_to_stop_figure() -> Figure:
    """Every seed of every way to stop."""
    figure = Figure(figsize=(8.6, 4.4), layout="constrained")
    draw_comparison(*figure.subplots(1, 2, sharey=True))
    return figure


def draw_ripple(ax: Axes) -> None:
    """Columns across and updates down, as the first seed's network does one sum."""
    picture = adder.records_of("act")[0]["picture"]
    digits = read(*adder.PICTURED)
    shown = np.array(picture["digits"])
    last, C = shown.shape
    numbers = np.arange(1, last + 1)
    is_wrong = shown != school_sum(digits)
    has_halted = numbers[:, None] > picture["N"]
    kinds = np.where(has_halted, 2, is_wrong)  # their places in CELLS
    edges = np.arange(C + 1) - 0.5, np.arange(last + 1) + 0.5
    colours = ListedColormap(list(CELLS.values()))
    ax.pcolormesh(*edges, kinds, cmap=colours, vmin=0, vmax=2, edgecolor="white")

    def write(y: float, texts: list, inks: list[str]) -> None:
        for x, (text, ink) in enumerate(zip(texts, inks, strict=True)):
            ax.text(x, y, text, color=ink, size=TEXT_SIZE - 1, ha="center", va="center")

    write(-1.2, ["", *digits[0, 0, 1:]], ["black"] * C)
    write(-0.2, ["+", *digits[1, 0, 1:]], ["black"] * C)
    for n, row, row_kinds in zip(numbers, shown, kinds, strict=True):
        write(n, row, [("black", "white", "#888888")[kind] for kind in row_kinds])
    write(last + 1.2, picture["N"], [style.BLUE] * C)
    ax.set(xticks=[], ylim=(last + 1.8, -1.8))
    ax.set_yticks([*numbers, last + 1.2], [*map(str, numbers), "N"])
    labelled(ax, "", "update", "each column thinks until its carry arrives")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    key = [Patch(color=colour, label=name) for name, colour in CELLS.items()]
    below = {"loc": "upper center", "bbox_to_anchor": (0.47, 0), "columnspacing": 0.8}
    ax.legend(handles=key, ncols=3, frameon=False, fontsize=TEXT_SIZE - 3, handlelength=1, **below)


def shade_every_other_row(ax: Axes, rows: int) -> None:
    for row in range(0, rows, 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#F2F2F2", zorder=0)


def draw_race(ax: Axes) -> None:
    sums = adder.times()["sums"]
    for (stop, (colour, marker)), shift in zip(RUNNERS.items(), (-0.22, 0, 0.22), strict=True):
        times = [1000 * results[stop]["seconds"] for results in sums.values()]
        heights = np.arange(len(sums)) + shift
        ax.plot(times, heights, marker, color=colour, markersize=10, label=stop)
    shade_every_other_row(ax, len(sums))
    ax.set_yticks(range(len(sums)), [kind.replace(", ", ",\n") for kind in sums])
    ax.set(xscale="log", ylim=(len(sums) - 0.5, -0.5))
    ax.xaxis.set_major_formatter("{x:g}")
    labelled(ax, "milliseconds a sum", "", "three ways to stop")
    ax.legend(loc="upper right", fontsize=TEXT_SIZE - 2, handletextpad=0.2)


def draw_comparison(wrong: Axes, cost: Axes) -> None:
    by_stop = adder.by_stop()
    for row, (stop, seeds) in enumerate(by_stop.items()):
        errors = np.max([values(seeds, test, "error") for test in TESTS], axis=0)
        N = values(seeds, "random", "mean N")
        colour = style.BLUE if stop == adder.OURS else style.GREY
        heights = row + np.linspace(-0.3, 0.3, len(seeds))  # so that equal seeds stay apart
        wrong.plot(100 * errors, heights, "o", color=colour, markersize=5, alpha=0.8)
        cost.plot(N, heights, "o", color=colour, markersize=5, alpha=0.8)
        beside = {"xytext": (9, 0), "textcoords": "offset points", "va": "center"}
        cost.annotate(updates(seeds, "random"), (max(N), row), size=TEXT_SIZE - 1, **beside)
    for ax in wrong, cost:
        shade_every_other_row(ax, len(by_stop))
    wrong.set_yticks(range(len(by_stop)), list(by_stop))
    wrong.set(xlim=(-8, 108), ylim=(len(by_stop) - 0.5, -0.5), xticks=[0, 50, 100])
    cost.set(xlim=(0, 10.5), xticks=[0, 2, 4, 6, 8])
    labelled(wrong, "% wrong, on the worst\nof our three tests", "", "is it right?")
    labelled(cost, "updates a column,\non random sums", "", "is it cheap?")
