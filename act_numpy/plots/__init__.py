"""Results in, matplotlib figures out. Each function returns a Figure and may be given an Axes.

No display is needed: the figures are made without pyplot.
"""

from act_numpy.plots.curves import (
    plot_error_by_difficulty,
    plot_learning_curves,
    plot_tau,
    plot_updates_by_difficulty,
)
from act_numpy.plots.halting import plot_halting_budget, plot_halting_distribution

__all__ = [
    "plot_error_by_difficulty",
    "plot_halting_budget",
    "plot_halting_distribution",
    "plot_learning_curves",
    "plot_tau",
    "plot_updates_by_difficulty",
]
