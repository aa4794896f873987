"""Show a training as it goes. The page listens to two of the functions that chapter 8 gives.

`train` says how far a run is, and `show_progress` has its loss and its N. Both do what they did.
"""

import ast
import time
from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from act_numpy.course.book.live.figures import Figure
from act_numpy.course.book.live.page import Page
from act_numpy.course.exercises.checking.calling import Names
from act_numpy.course.exercises.readers_file.statements import Statement

PAUSE = 0.5  # seconds between two reports
RECENT = 50  # iterations that give the pace, since a curriculum slows a run down


class Progress:
    def __init__(self, page: Page, my_act: Names) -> None:
        self.page = page
        self.statement: Statement | None = None  # that the reader is running, if any
        self.runs: list[tuple[str, list[tuple[int, float, float]]]] = []  # a name, and its curves
        self.longest = 0  # the iterations of the longest run
        if "train" in my_act and "show_progress" in my_act:
            my_act["train"] = self.counting(my_act["train"])
            my_act["show_progress"] = self.drawing(my_act["show_progress"])

    def forget(self) -> None:
        self.statement = None
        self.runs = []
        self.longest = 0

    def counting(self, train: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(train)
        def counted(w: Any, gradients_at: Any, iterations: int, *more: Any, **options: Any) -> Any:
            if self.statement:
                self.runs.append((name_of(self.statement), []))
                self.longest = max(self.longest, iterations)
                gradients_at = self.timed(gradients_at, iterations)
            return train(w, gradients_at, iterations, *more, **options)

        return counted

    def timed(self, gradients_at: Callable[..., Any], iterations: int) -> Callable[..., Any]:
        times = deque([time.monotonic()], RECENT)
        told_at = times[0]

        def at(w: Any, iteration: int) -> Any:
            nonlocal told_at
            dw = gradients_at(w, iteration)
            times.append(time.monotonic())
            if times[-1] > told_at + PAUSE:
                told_at = times[-1]
                pace = (times[-1] - times[0]) / (len(times) - 1)
                place = {"run": len(self.runs), "iteration": iteration, "iterations": iterations}
                self.page.tell("progress", seconds_left=pace * (iterations - iteration), **place)
            return dw

        return at

    def drawing(self, show_progress: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(show_progress)
        def drawn(iteration: int, loss: float, N: Any, *more: Any, **options: Any) -> Any:
            if self.runs:
                _, curves = self.runs[-1]
                curves.append((iteration, loss, np.mean(N)))
                self.page.show(self.figure())
            return show_progress(iteration, loss, N, *more, **options)

        return drawn

    def figure(self) -> Figure:
        figure = Figure()
        left, right = figure.subplots(1, 2)
        for name, curves in self.runs:
            if curves:
                iterations, losses, mean_N = np.transpose(curves)
                left.plot(iterations, losses, label=name)
                right.plot(iterations, mean_N)
        for ax, measure in (left, "loss"), (right, "mean N"):
            ax.set(xlabel="iteration", ylabel=measure, xlim=(0, self.longest), ylim=(0, None))
        return figure


def name_of(statement: Statement) -> str:
    """A run is named by the code that started it."""
    if isinstance(statement.node, ast.Assign):
        return ast.unparse(statement.node.value)
    return statement.text.partition("\n")[0]
