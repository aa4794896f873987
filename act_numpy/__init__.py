"""Adaptive Computation Time (Graves, 2016) in plain NumPy, every gradient written by hand.

To read the code, start in `layers`, then `network`.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from act_numpy.api import *

__version__ = "0.1.0"
__all__ = [
    "ACT",
    "Addition",
    "Batch",
    "Cell",
    "DivergenceError",
    "InputError",
    "Logic",
    "Network",
    "Parity",
    "PonderNet",
    "Repeat",
    "Run",
    "Settings",
    "Sort",
    "Task",
    "check_gradients",
    "evaluate",
    "expected_loss_backward",
    "expected_loss_forward",
    "geometric_halting_backward",
    "geometric_halting_forward",
    "geometric_kl_backward",
    "geometric_kl_forward",
    "gru_cell_backward",
    "gru_cell_forward",
    "halting_distribution_backward",
    "halting_distribution_forward",
    "halting_unit_backward",
    "halting_unit_forward",
    "linear_backward",
    "linear_forward",
    "load_run",
    "lstm_cell_backward",
    "lstm_cell_forward",
    "mean_field_backward",
    "mean_field_forward",
    "ponder_cost_backward",
    "ponder_cost_forward",
    "preset",
    "rnn_cell_backward",
    "rnn_cell_forward",
    "sigmoid_cross_entropy_backward",
    "sigmoid_cross_entropy_forward",
    "softmax_cross_entropy_backward",
    "softmax_cross_entropy_forward",
    "sweep",
    "train",
]


def __getattr__(name: str) -> Any:
    # NumPy loads on first use, so the command line can still choose its number of BLAS threads.
    if name not in __all__:
        raise AttributeError(f"module 'act_numpy' has no attribute {name!r}")
    return getattr(importlib.import_module("act_numpy.api"), name)


def __dir__() -> list[str]:
    return __all__
