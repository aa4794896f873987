import argparse

from act_numpy.cli.arguments import seed
from act_numpy.cli.commands import Commands, Reply, add_command
from act_numpy.gradcheck.report import GradientReport
from act_numpy.runner.standard_checks import standard_checks
from act_numpy.tables import table


def add(commands: Commands) -> None:
    summary = "run gradient checks: backpropagation against finite differences"
    parser = add_command(commands, "gradcheck", summary, run)
    parser.add_argument("--seed", type=seed, default=0, metavar="S", help="of the random cases")
    parser.add_argument("--verbose", action="store_true", help="print each check's whole table")


def run(args: argparse.Namespace) -> Reply:
    return checks_reply(standard_checks(args.seed), args.verbose)


def checks_reply(reports: dict[str, GradientReport], verbose: bool = False) -> Reply:
    checks = [
        {
            "name": name,
            "status": report.status,
            "entries": sum(array.compared for array in report.arrays.values()),
            "arrays": {array.name: array.status for array in report.arrays.values()},
        }
        for name, report in reports.items()
    ]
    rows = [(check["name"], check["entries"], check["status"]) for check in checks]
    tables = [f"{name}\n{report}" for name, report in reports.items() if verbose or not report]
    passed = sum(report.passed for report in reports.values())
    verdict = f"{passed} of {len(reports)} gradient checks passed"
    text = "\n\n".join([*tables, table([("check", "entries", "result"), *rows]), verdict])
    return Reply(text, {"passed": passed == len(reports), "checks": checks}, passed == len(reports))
