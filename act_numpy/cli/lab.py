import argparse
from functools import partial

from act_numpy.cli.class_marks import (
    add_class_arguments,
    check_csv,
    has_class_options,
    report,
    teachers_files,
)
from act_numpy.cli.commands import Commands, Reply, add_command
from act_numpy.cli.progress import ProgressLine
from act_numpy.course.exercises.catalogue import chosen_exercises
from act_numpy.course.marking.downloads import opened_download
from act_numpy.course.marking.lab.extra import extra_exercises
from act_numpy.course.marking.lab.folder import CHOICE, saved_choice, start_lab
from act_numpy.course.marking.lab.grader import Marking, mark_submission
from act_numpy.course.marking.lab.gradescope import autograder_zip
from act_numpy.course.marking.lab.result import scope
from act_numpy.course.marking.lab.submission import SEVERAL
from act_numpy.course.marking.lab.whole_class import class_rows, mark_class, marked
from act_numpy.course.marking.roster import read_roster
from act_numpy.files.folders import PathLike, as_path, writable_folder
from act_numpy.files.writing import write_new
from act_numpy.guards.limits import InputError


def add(commands: Commands) -> None:
    summary = "write ACT's forward and backward passes yourself, and have them marked"
    parser = commands.add_parser("lab", help=summary, description=summary)
    actions = parser.add_subparsers(
        title="actions", metavar="{start,check,gradescope}", required=True
    )
    start = add_command(actions, "start", "add the stubs to DIR/my_act.py", run_start)
    start.add_argument("folder", metavar="DIR", help="made if it does not exist")

    summary = "mark my_act.py, and show the progress by chapter"
    check = add_command(actions, "check", summary, run_check)
    check.add_argument("folder", metavar="DIR", help="a folder, a .py file, a notebook or a zip")
    check.add_argument("--all", action="store_true", help="DIR holds the work of a class")
    add_class_arguments(check)
    check.add_argument(
        "--out", metavar="DIR", help="with --all: for the feedback (default: runs/feedback-1, …)"
    )

    gradescope = add_command(
        actions, "gradescope", "write an autograder for Gradescope", run_gradescope
    )
    gradescope.add_argument("zip", metavar="FILE", help="such as autograder.zip")

    for action in start, check, gradescope:
        does = f'which, and their points, such as "1-5 9=20" (default: DIR/{CHOICE}, or all)'
        action.add_argument("--exercises", metavar="CHOICE", help=does)
        action.add_argument("--chapters", metavar="CHOICE", help="all of theirs, such as 2-8")
        action.add_argument("--extra", metavar="FILE", help="add a lecturer's own exercises")
    start.set_defaults(strict=False)
    for action in check, gradescope:
        does = "also refuse calls to the library's forward functions"
        action.add_argument("--strict", action="store_true", help=does)


def is_chosen(args: argparse.Namespace) -> bool:
    return args.exercises is not None or args.chapters is not None


def marking_of(args: argparse.Namespace, place: PathLike | None) -> Marking:
    """With the choice that is given, else the one that is saved at the place, else all."""
    numbers = saved_choice(place) if place and not is_chosen(args) else args.exercises
    extra = extra_exercises(as_path(args.extra)) if args.extra else []
    exercises = chosen_exercises(numbers, args.chapters, extra)
    return Marking(exercises, args.strict, as_path(args.extra).resolve() if extra else None)


def run_start(args: argparse.Namespace) -> Reply:
    path = start_lab(args.folder, marking_of(args, args.folder).exercises, is_chosen(args))
    text = f'Fill in {path}, then run: act-numpy lab check "{path.parent}"'
    if args.extra:
        text = (
            f"Hand out {path}. To mark your exercises, give `lab check` the same --extra.\n"
            "A student who already has a my_act.py pastes just those exercises' stubs into it"
        )
    return Reply(text, {"answers": str(path)})


def run_check(args: argparse.Namespace) -> Reply:
    if args.all:
        return run_class(args)
    if has_class_options(args) or args.out or args.roster:
        raise InputError(
            "--roster, --csv, --out and the options of an upload are for a class: add --all"
        )
    result = mark_submission(as_path(args.folder), marking_of(args, args.folder))
    if result.refusal and not args.json:
        advice = ": name one. For a class, add --all" if result.refusal.startswith(SEVERAL) else ""
        raise InputError(result.refusal + advice)
    passed = all(mark.passed for mark in result.marks)
    return Reply(str(result), result.to_dict(), passed, result.refusal)


def run_class(args: argparse.Namespace) -> Reply:
    check_csv(args)
    students = read_roster(args.roster) if args.roster else []
    if args.out:
        writable_folder(args.out)
    with opened_download(args.folder) as download, ProgressLine() as progress:
        marking = marking_of(args, download.root)
        teachers = teachers_files(args) + ([marking.extra] if marking.extra else [])
        rows = class_rows(download, students, teachers)
        results = mark_class(rows, marking, partial(progress.show, "students"))
    entries = list(map(marked, rows, results))
    lines, data = report(args, download, entries, ["name", "score"])
    lines.append(f"The class was marked on {scope(marking.exercises)}")
    data["students"] = [
        {key: entry.entry()[key] for key in ("name", "id", "note", "doubtful")} | result.to_dict()
        for entry, result in zip(entries, results, strict=True)
    ]
    return Reply("\n".join(lines), data)


def run_gradescope(args: argparse.Namespace) -> Reply:
    marking = marking_of(args, None)
    path = as_path(args.zip)
    write_new({writable_folder(path.parent) / path.name: autograder_zip(marking)})
    points = sum(exercise.points for exercise in marking.exercises)
    return Reply(f"Upload {path} as the autograder, worth {points} points", {"zip": str(path)})
