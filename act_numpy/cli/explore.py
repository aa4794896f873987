import argparse

from act_numpy.cli.common import Commands, Reply, add_command
from act_numpy.course.trace import finite_differences, trace_data
from act_numpy.course.working import working


def add(commands: Commands) -> None:
    add_command(commands, "explore", "open sliders that redraw p, ρ and the gradients", run)


def run(args: argparse.Namespace) -> Reply:
    from act_numpy.plots.explorer import explore  # matplotlib is slow to load

    result = explore()
    differences = finite_differences(result)
    return Reply(working(result, differences), trace_data(result, differences))
