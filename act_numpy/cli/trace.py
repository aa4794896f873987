import argparse

from act_numpy.cli.arguments import number
from act_numpy.cli.commands import Commands, Reply, add_command
from act_numpy.course.worksheets.trace import DEFAULT_TAU, Problem, trace, trace_data
from act_numpy.course.worksheets.working import working
from act_numpy.guards.limits import InputError
from act_numpy.guards.typed_numbers import parse_numbers


def add(commands: Commands) -> None:
    parser = add_command(commands, "trace", "work halting activations through, line by line", run)
    parser.add_argument("h", nargs="+", metavar="H", help="from 0 to 1, such as 0.1 0.3 0.4 0.4")
    parser.add_argument("--states", nargs="+", metavar="S", help="one for each H: adds their mean")
    parser.add_argument(
        "--target", type=number, metavar="X", help="for the mean state: adds the backward pass"
    )
    parser.add_argument(
        "--tau",
        type=number,
        metavar="X",
        help=f"the time penalty: adds the backward pass (default with --target: {DEFAULT_TAU})",
    )
    parser.add_argument(
        "--epsilon",
        type=number,
        default=Problem.epsilon,
        metavar="X",
        help="stop when the sum reaches 1 - X (default: %(default)s)",
    )
    add_command(commands, "explore", "open sliders that redraw p, ρ and the gradients", explore)


def run(args: argparse.Namespace) -> Reply:
    h = tuple(parse_numbers(" ".join(args.h), thousands=False))
    states = args.states and tuple(parse_numbers(" ".join(args.states)))
    result = trace(Problem(h, states, args.target, args.tau, args.epsilon))
    differences = result.differences if result.problem.has_loss else []
    agreed = all(difference.status != "wrong" for difference in differences)
    return Reply(working(result), trace_data(result), agreed)


def explore(args: argparse.Namespace) -> Reply:
    try:
        from act_numpy.plots.explorer import show_sliders  # matplotlib is slow to load
    except ValueError:
        raise InputError("MPLBACKEND names a backend that is not installed: unset it") from None

    result = show_sliders(lambda *values, **named: trace(Problem(*values, **named)))
    return Reply(working(result), trace_data(result))
