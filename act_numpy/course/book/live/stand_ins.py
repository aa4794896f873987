"""What the browser has in place of the modules that cannot work there."""

import sys
from types import SimpleNamespace
from typing import Any

import numpy as np


class Undrawn:
    """Takes the place of a figure and all its parts. It accepts every call, and does nothing."""

    def __getattr__(self, name: str) -> "Undrawn":
        if name.startswith("__"):  # NumPy and Python ask for these to find out what it is
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Undrawn":
        return self

    def subplots(self, nrows: int = 1, ncols: int = 1, **kwargs: Any) -> Any:
        return np.full((nrows, ncols), self).squeeze()[()]

    def __repr__(self) -> str:
        return "The browser has no matplotlib, so this figure was not drawn."


def not_needed(*args: Any, **kwargs: Any) -> None:
    print("That call is for notebooks. In this book, the editors with a blue frame are my_act.py.")


def install() -> None:
    modules: dict[str, Any] = sys.modules
    for name in "matplotlib", "matplotlib.colors", "matplotlib.figure", "act_numpy.plots":
        modules[name] = Undrawn()
    calls = dict.fromkeys(["check", "keep", "take_ours", "catch_up"], not_needed)
    modules["act_numpy.course.my_file"] = SimpleNamespace(**calls)
