"""What the browser has in place of the things that cannot work there."""

import builtins
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from act_numpy.course.book.live import figures

# Those that act_numpy.plots imports.
OF_MATPLOTLIB = [f"matplotlib.{name}" for name in ("axes", "cm", "colors", "figure", "ticker")]


def unavailable(name: str) -> type:
    """It may be imported, and stand in a type hint. Only its use is refused."""
    if name.startswith("__"):
        raise AttributeError(name)
    return type(name, (), {"__init__": lambda *args, **options: figures.refuse(name)})


def matplotlib_module(name: str) -> ModuleType:
    module = ModuleType(name)
    names = vars(module)
    names.update(Figure=figures.Figure, Axes=figures.Axes, ListedColormap=figures.ListedColormap)
    names.update(__getattr__=unavailable)
    return module


def refuse_other_modules(name: str, *_: Any) -> None:
    if name.startswith("matplotlib."):
        raise ImportError(f"{name} is not available. {figures.ADVICE}.")


def not_needed(*args: Any, **options: Any) -> None:
    print("That call is for notebooks. In this book, the editors with a blue frame are my_act.py.")


def no_input(prompt: str = "") -> str:
    raise RuntimeError("This page has no input(). Write the value into the cell, and run it again")


def install() -> None:
    modules: dict[str, Any] = sys.modules
    modules["matplotlib"] = ModuleType("matplotlib")
    vars(modules["matplotlib"]).update(__path__=[], rcParams={}, font_manager=None)
    for name in OF_MATPLOTLIB:
        modules[name] = matplotlib_module(name)
    finders: list[Any] = sys.meta_path
    finders.append(SimpleNamespace(find_spec=refuse_other_modules))
    calls = dict.fromkeys(["check", "keep", "take_ours", "catch_up"], not_needed)
    modules["act_numpy.course.my_file"] = SimpleNamespace(**calls)
    vars(builtins).update(input=no_input)
