import argparse
from dataclasses import asdict

from act_numpy.cli.arguments import add_format_flag, seed
from act_numpy.cli.commands import Commands, Reply, add_command, output_folder
from act_numpy.cli.gradcheck import checks_reply
from act_numpy.cli.inspect import updates_table
from act_numpy.cli.progress import ProgressLine, note
from act_numpy.runner.demo import EXAMPLE, demo_runs
from act_numpy.runner.inspection import inspect_example
from act_numpy.runner.run import Summary, summary_of
from act_numpy.runner.standard_checks import standard_checks
from act_numpy.tables import table


def add(commands: Commands) -> None:
    summary = "check the gradients, then train ACT beside its baselines, and watch it think"
    parser = add_command(commands, "demo", summary, run)
    parser.add_argument("--seed", type=seed, default=0, metavar="S", help="of weights and data")
    parser.add_argument(
        "--out", metavar="DIR", help="for runs and figures (default: runs/demo-1, …)"
    )
    add_format_flag(parser)


def run(args: argparse.Namespace) -> Reply:
    from act_numpy.plots import figure_sets  # matplotlib is slow to load

    with output_folder(args.out, "demo") as folder, ProgressLine() as progress:
        note("checking the gradients against finite differences")
        reports = standard_checks()
        if not all(reports.values()):
            return checks_reply(reports)
        runs = demo_runs(args.seed, folder, progress.training)
        first = [runs["act"], runs["repeat"], runs["no_act"]]
        second = [runs["running_act"], runs["running_repeat"]]
        example = inspect_example(runs["running_act"], EXAMPLE)
        figures = figure_sets.run_figures({trained.settings.label: trained for trained in first})
        figures["running_parity"] = figure_sets.adaptation_figure(second, example)
        paths = figure_sets.save_figures(figures, folder, args.format)

    summaries = {name: summary_of(trained) for name, trained in runs.items()}
    paragraphs = [
        f"All {len(reports)} gradient checks passed.",
        f"1. Do extra updates help? Parity of up to {first[0].task.input_size} scattered bits:",
        comparison(list(map(summary_of, first))),
        on_extra_updates(summaries["act"], summaries["repeat"]),
        f"2. Does choosing them help? Running parity of up to {len(EXAMPLE)} bits:",
        comparison(list(map(summary_of, second))),
        on_choosing(summaries["running_act"], summaries["running_repeat"]),
        f"After each entry of {EXAMPLE}, is the count of + odd? ACT's answer after each update:",
        updates_table(example.steps),
        "\n  ".join(["Figures:", *paths]),
    ]
    data = {name: summary.to_dict() for name, summary in summaries.items()}
    shown = {"example": list(map(asdict, example.steps)), "figures": paths}
    return Reply("\n\n".join(paragraphs), data | shown)


def comparison(summaries: list[Summary]) -> str:
    rows = [("network", "error", "mean N", "N, easiest", "N, hardest")]
    for summary in summaries:
        levels = summary, summary.by_difficulty[0], summary.by_difficulty[-1]
        mean, easiest, hardest = (f"{level.mean_updates:.2f}" for level in levels)
        rows.append((summary.model, f"{summary.sequence_error:.1%}", mean, easiest, hardest))
    return table(rows)


def on_extra_updates(act: Summary, repeat: Summary) -> str:
    if max(act.sequence_error, repeat.sequence_error) <= 0.02:
        return "Yes. But two fixed repeats solve it too, so here there was nothing to choose."
    return "On most seeds ACT and two repeats both solve it. On this one not: try another --seed."


def on_choosing(act: Summary, repeat: Summary) -> str:
    if act.sequence_error < repeat.sequence_error and act.mean_updates < repeat.mean_updates + 0.5:
        return (
            "Yes, for a network of this size: at about the same cost ACT makes fewer errors.\n"
            "A wider one would need just one update. Chapter 9 has a task where width cannot help."
        )
    return "On most seeds ACT makes fewer errors at the same cost. On this one not: try another."
