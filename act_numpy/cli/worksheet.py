import argparse

from act_numpy.cli.arguments import whole_number
from act_numpy.cli.class_marks import (
    add_class_arguments,
    check_csv,
    has_class_options,
    report,
    teachers_files,
)
from act_numpy.cli.commands import Commands, Reply, add_command, output_folder
from act_numpy.course.marking.downloads import opened_download
from act_numpy.course.marking.roster import read_roster
from act_numpy.course.worksheets.handouts import (
    handouts_given,
    new_handouts,
    saved_handouts,
    write_class,
)
from act_numpy.course.worksheets.marks import mark_file
from act_numpy.course.worksheets.returned import mark_class
from act_numpy.course.worksheets.worksheet import NETWORK, problem_number, write_worksheet
from act_numpy.files.folders import as_path
from act_numpy.files.zips import is_zip
from act_numpy.guards.limits import InputError


def add(commands: Commands) -> None:
    summary = "write pen-and-paper problems or mark them, for one student or a class"
    parser = add_command(commands, "worksheet", summary, run)
    does = "for practice: the same problems each time, which a student can mark"
    parser.add_argument("--seed", type=whole_number, metavar="S", help=does)
    does = "a problem that goes back through the sigmoid and the tanh to the weights"
    parser.add_argument("--network", action="store_true", help=does)
    does = "mark a filled-in sheet, or a folder or zip of them"
    parser.add_argument("--mark", metavar="FILE|DIR", help=does)
    does = "for the sheets, or for a class's feedback (default: a new folder in runs/)"
    parser.add_argument("--out", metavar="DIR", help=does)
    add_class_arguments(parser)
    does = "upload the score in which a mistake costs only its own line"
    parser.add_argument("--follow-through", action="store_true", help=does)


def run(args: argparse.Namespace) -> Reply:
    if args.mark is not None and (as_path(args.mark).is_dir() or is_zip(as_path(args.mark))):
        return mark_a_class(args)
    is_for_a_class = has_class_options(args) or args.follow_through
    if is_for_a_class or (args.mark and (args.roster or args.out)):
        raise InputError("to mark a class, give --mark with the folder or zip of their sheets")
    if args.mark is not None:
        marking = mark_file(args.mark, args.seed, args.network)
        return Reply(str(marking), marking.to_dict(), marking.all_right)
    if args.roster is not None:
        return write_for_a_class(args)
    if args.seed is None:
        raise InputError("give --seed S or --roster FILE to write worksheets, or --mark to mark")
    return write_one(args)


def write_one(args: argparse.Namespace) -> Reply:
    with output_folder(args.out, "worksheet") as folder:
        written = write_worksheet(problem_number(args.seed, args.network), folder)
    paths = {name: str(path) for name, path in written.items()}
    lines = [f"{name:<10}{path}" for name, path in paths.items()]
    lines.append(f'Fill in the answers, then run: act-numpy worksheet --mark "{paths["answers"]}"')
    return Reply("\n".join(lines), {"seed": args.seed, **paths})


def write_for_a_class(args: argparse.Namespace) -> Reply:
    handouts = new_handouts(read_roster(args.roster), args.seed, args.network)
    seeds = {handout.name: handout.seed % NETWORK for handout in handouts.values()}
    with output_folder(args.out, "worksheet") as folder:
        paths = write_class(handouts, folder, is_secret=args.seed is None)
    lines = [*seeds, "", f"{len(seeds)} students", *(f"{k:<11}{v}" for k, v in paths.items())]
    lines.append(f'Put the download of their .txt files in "{folder}", and give it to --mark')
    students = [{"name": name, "seed": seed} for name, seed in seeds.items()]
    return Reply("\n".join(lines), {"students": students, **paths})


def mark_a_class(args: argparse.Namespace) -> Reply:
    check_csv(args)
    with opened_download(args.mark) as download:
        handouts = saved_handouts(download.root, download.place.resolve().parent)
        students = list(handouts)
        if args.roster:
            students = read_roster(args.roster)
            handouts = handouts_given(students, args.seed or 0, args.network, handouts)
        marked = mark_class(download, students, handouts, teachers_files(args), args.follow_through)
    lines, data = report(args, download, marked, ["name", "score", "follow_through"])
    if not students:
        lines.append("No class list was found, so nobody can be missed: give --roster")
    return Reply("\n".join(lines), {"students": [entry.entry() for entry in marked]} | data)
