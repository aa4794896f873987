"""Figures and progress in the live book. tests/tutorials holds each figure to matplotlib's."""

import json
import subprocess
import sys

import numpy as np
import pytest

from act_numpy.course.book.live import progress
from act_numpy.course.book.live.figures import Figure
from tests.course.book.test_live_cells import chapter, readers_folder  # noqa: F401


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda ax: ax.hist([1]), "Axes.hist"),
        (lambda ax: ax.plot([1], alpha=0.5), "The option alpha"),
        (lambda ax: ax.plot([1], "r--"), "the format 'r--'"),
        (lambda ax: ax.set(aspect=1), "The setting aspect"),
        (lambda ax: ax.bar(["a"], [1]), "A bar at a name"),
        (lambda ax: ax.pcolormesh(np.eye(2)), "A pcolormesh"),
        (lambda ax: ax.figure.savefig("a.png"), "Figure.savefig"),
    ],
)
def test_any_other_call_is_named_and_the_reader_is_told_what_there_is(call, named):
    with pytest.raises(AttributeError, match=f"{named}.* is not available.*ax.plot"):
        call(Figure().subplots())


def test_a_diverged_run_leaves_a_gap_and_too_many_points_are_refused():
    figure = Figure()
    ax = figure.subplots()
    ax.plot([1, np.nan, np.inf])
    ax.set_ylim(0, 2)
    (panel,) = json.loads(json.dumps(figure.as_data(), allow_nan=False))["panels"]
    assert (panel["lines"][0]["y"], panel["ylim"]) == ([1, None, None], [0, 2])
    with pytest.raises(ValueError, match="at most 20,000 points"):
        ax.plot(np.zeros(10**5))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import matplotlib.pyplot", "from matplotlib.figure import Figure"),
        ("from matplotlib import pyplot as plt; plt.plot([1])", "from matplotlib.figure import"),
        ("input('Which? ')", "This page has no input()"),
        ("from act_numpy import plots; print(plots.plot_gradient_check)", "<function plot_"),
        ("from act_numpy.course.my_file import keep; keep(print)", "editors with a blue frame"),
    ],
)
def test_what_the_browser_lacks_says_what_to_use(code, said):
    install = "from act_numpy.course.book.live import stand_ins; stand_ins.install()"
    command = [sys.executable, "-c", f"{install}\n{code}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert said in (done.stdout + done.stderr).splitlines()[-1]


def test_a_training_says_how_far_it_is_and_draws_the_curves_that_it_returns(monkeypatch):
    monkeypatch.setattr(progress, "PAUSE", 0)
    tab = chapter(8)
    first = "train_on_parity(H=2, iterations=200)"
    shown = tab.run(
        -1, f"_, a = {first}\n_ = train_on_parity(H=2, iterations=100)\na[:, 1].tolist()"
    )
    *_, figure = [message["figure"] for message in tab.heard if message["kind"] == "figure"]
    losses, _ = figure["panels"]
    assert [line["label"] for line in losses["lines"]] == [first, first.replace("200", "100")]
    assert str(losses["lines"][0]["y"]) in shown and losses["xlim"] == [0, 200]
    told = [message for message in tab.heard if message["kind"] == "progress"]
    assert told[0]["iterations"] == 200 and told[0]["seconds_left"] > 0
    assert (told[-1]["run"], told[-1]["iteration"], told[-1]["seconds_left"]) == (2, 100, 0)
