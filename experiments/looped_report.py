"""The tables and the picture of the looped Transformer."""

import json

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from act_numpy.arrays import Array
from act_numpy.plots import style
from act_numpy.plots.style import TEXT_SIZE, labelled
from act_numpy.tables import table
from experiments import looped, looped_stack
from experiments.adder_report import each_or_span
from experiments.store import RECORDS, Record
from tools import adder_weights
from tutorials import long_addition

BANDS = (32, range(16)), (32, range(9, 16)), (64, range(16)), (64, range(17, 32))


def percent_wrong(record: Record, T: int, distances: range) -> float:
    return 100 * float(np.mean([record[f"among {T}"]["wrong"][d] for d in distances]))


def band_title(T: int, distances: range) -> str:
    return f"among {T}, at {distances[0]} to {distances[-1]} links"


def by_seed() -> str:
    distances = 2, 4, 8, 15
    N_titles = [f"N at {distance} links" for distance in distances]
    rows = [["seed", "% wrong", "mean N", *N_titles, "links ahead that it looks"]]
    for seed, record in enumerate(looped.records_of("act")):
        N = record["among 32"]["N"]
        numbers = [percent_wrong(record, 32, range(16)), np.mean(N), *(N[d] for d in distances)]
        looks = ", ".join(str(links) for links in np.argmax(record["attention"], axis=1))
        rows.append([str(seed), *(f"{number:.1f}" for number in numbers), looks])
    return table(rows, markdown=True)


def against_repeats() -> str:
    labels = {"act": "ACT"} | {name: f"{M} fixed repeats" for name, M in looped.REPEATS.items()}
    rows = [["% wrong, by seed", *(band_title(*band) for band in BANDS)]]
    for name, label in labels.items():
        seeds = looped.records_of(name)
        errors = [[percent_wrong(record, *band) for record in seeds] for band in BANDS]
        rows.append([label, *(each_or_span(band, "{:.1f}".format) for band in errors)])
    return table(rows, markdown=True)


def stack_rates() -> str:
    labels = {"loop": "loop", "different": "stack", "equal": "stack whose blocks start equal"}
    rows = [["loss on seed 100, at a learning rate of", *map(str, looped_stack.RATES)]]
    for name, by_rate in looped_stack.tuning().items():
        losses = {rate: f"{record['loss']:.3f}" for rate, record in by_rate.items()}
        rows.append([labels[name], *(losses.get(rate, "not run") for rate in looped_stack.RATES)])
    return table(rows, markdown=True)


def printed_rows(record: Record) -> dict[str, list[str]]:
    """The lines that the chapter printed on one seed, as words, by the first word of each."""
    lines = "".join(block["printed"] for block in record["blocks"]).splitlines()
    return {label: words for label, *words in map(str.split, lines)}


def against_a_stack() -> str:
    titles = "wrong", "mean N", "wrong at N = 3"
    rows = [["seed", *(f"{title}: loop, stack" for title in titles)]]
    lines = (RECORDS / "seeds-of-chapters-16.jsonl").read_text("utf-8").splitlines()
    for record in map(json.loads, lines):
        printed = printed_rows(record)
        _, *pairs = zip(printed["loop"], printed["stack"], strict=True)  # first, the weights
        rows.append([str(record["seed"]), *(", ".join(pair) for pair in pairs)])
    return table(rows, markdown=True)


def tables() -> dict[str, str]:
    return {
        "looped_seeds": by_seed(),
        "looped_repeats": against_repeats(),
        "looped_stack": against_a_stack(),
        "looped_stack_rates": stack_rates(),
    }


def looped_figure() -> Figure:
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    draw_attention(left)
    draw_updates(right)
    return figure


def draw_attention(ax: Axes) -> None:
    looks = np.mean([record["attention"] for record in looped.records_of("act")], axis=0)
    updates, links = looks.shape
    for n, shares in enumerate(looks, 1):
        ax.axhline(n, color=style.GREY, linewidth=0.8)
        ax.bar(range(links), -0.85 * shares, bottom=n, color=style.BLUE)
    ax.set(xticks=[1, 2, 4, 8, 15], yticks=range(1, updates + 1), ylim=(updates + 0.1, 0))
    labelled(ax, "links ahead", "update", "where a chain's farthest token looks")


def adders_updates(longest: int) -> Array:
    """The N of the book's adder in the columns 1, 2, … to the left of where a carry starts."""
    _, N = long_addition.add(adder_weights.load(), "4" * longest + "5", "5" * longest + "5")
    return N[-2:0:-1]


def draw_updates(ax: Axes) -> None:
    distances = range(16)
    for record in looped.records_of("act"):
        ax.plot(distances, record["among 32"]["N"], color=style.BLUE, linewidth=1, alpha=0.7)
    ax.plot(distances[1:], adders_updates(15), "--", color=style.ORANGE, linewidth=2.2)
    ax.text(8.5, 10.5, "the adder", size=TEXT_SIZE, ha="right")
    ax.text(15, 0.7, "the looped Transformer, 10 seeds", size=TEXT_SIZE - 2, ha="right")
    ax.set(ylim=(0, 17), xticks=[0, 2, 4, 8, 15], yticks=range(0, 17, 4))
    labelled(ax, "distance, in links or columns", "updates N", "how long it takes")
