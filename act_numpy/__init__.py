"""Adaptive Computation Time (Graves, 2016) in plain NumPy, every gradient written by hand.

To read the code, start in `layers`, then `network`. The public names are those in `api`.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # what an editor sees, so that "go to definition" lands on the formula
    from act_numpy.api import *  # noqa: F403

__version__ = "0.6.0"


def __getattr__(name: str) -> Any:
    # NumPy loads on first use, so the command line can still choose its number of BLAS threads.
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or name not in __dir__():
        raise AttributeError(f"module 'act_numpy' has no attribute {name!r}")
    from act_numpy.guards.pairs import guarded

    globals()[name] = guarded(getattr(importlib.import_module("act_numpy.api"), name))
    return globals()[name]


def __dir__() -> list[str]:
    return [name for name in dir(importlib.import_module("act_numpy.api")) if name[0] != "_"]
