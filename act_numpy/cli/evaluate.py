import argparse

from act_numpy.cli.common import Commands, Reply, add_command, seed
from act_numpy.cli.progress import note
from act_numpy.cli.summaries import summary_text
from act_numpy.training.run import evaluate
from act_numpy.training.storage import load_run


def add(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", "measure a saved run on fresh examples", run)
    parser.add_argument("folder", metavar="RUN", help="a run's folder, or pretrained:TASK")
    parser.add_argument(
        "--seed", type=seed, metavar="S", help="of the examples (default: the run's)"
    )


def run(args: argparse.Namespace) -> Reply:
    saved = load_run(args.folder)
    if saved.summary is None:
        note(f"unfinished: at iteration {saved.iterations} of {saved.settings.iterations}")
    summary = evaluate(saved, args.seed)
    return Reply(summary_text(summary), summary.to_dict())
