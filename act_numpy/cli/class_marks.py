"""What `worksheet --mark` and `lab check --all` share: the roster, the CSV and the summary."""

import argparse
from pathlib import Path
from typing import Any

from act_numpy.cli.arguments import number
from act_numpy.cli.commands import output_folder
from act_numpy.course.marking import summary
from act_numpy.course.marking.downloads import Download
from act_numpy.course.marking.export import Export
from act_numpy.course.marking.feedback import ZIP, feedback_files
from act_numpy.course.marking.marked import Marked
from act_numpy.course.marking.score_table import score_table
from act_numpy.course.marking.upload import gradebook_entry, upload
from act_numpy.files.folders import as_path, writable_folder
from act_numpy.files.writing import write_new
from act_numpy.guards.limits import InputError, check_number
from act_numpy.tables import table


def add_class_arguments(parser: argparse.ArgumentParser) -> None:
    does = "a class: one name a line, a CSV or a platform's export"
    parser.add_argument("--roster", metavar="FILE", help=does)
    parser.add_argument("--csv", metavar="FILE", help="a new file for the marks of a class")
    does = "make --csv an upload that fills the empty entries of this column of --roster"
    parser.add_argument("--column", metavar="NAME", help=does)
    does = "the column's maximum, if the export does not state it"
    parser.add_argument("--out-of", type=number, metavar="N", help=does)
    marks = parser.add_mutually_exclusive_group()
    marks.add_argument(
        "--keep-best", action="store_true", help="also raise marks that are below the computed ones"
    )
    marks.add_argument("--replace", action="store_true", help="also set marks that differ")


def has_class_options(args: argparse.Namespace) -> bool:
    return bool(args.csv or args.column or args.keep_best or args.replace or args.out_of)


def teachers_files(args: argparse.Namespace) -> list[Path]:
    """They may lie among the submissions."""
    return [as_path(path).resolve() for path in (args.csv, args.roster, args.out or "runs") if path]


def export_of(args: argparse.Namespace) -> Export | None:
    if args.column is None:
        if args.keep_best or args.replace or args.out_of is not None:
            raise InputError("--keep-best, --replace and --out-of are for an upload: add --column")
        return None
    if not (args.csv and args.roster):
        raise InputError("--column needs --roster EXPORT, and --csv FILE for the upload")
    if args.out_of is not None:
        check_number("--out-of", args.out_of, 0.01, 10_000)
    return Export(as_path(args.roster), args.column, args.out_of)


def check_csv(args: argparse.Namespace) -> None:
    """Before the marking, which may take a while."""
    export_of(args)
    if args.out and any(as_path(args.out).glob("*.feedback.txt")):
        raise InputError(f"{args.out} has feedback, which is never overwritten: give another --out")
    if args.csv and as_path(args.csv).exists():
        raise InputError(f"{args.csv} exists, and is never overwritten: choose another --csv")
    if args.csv:
        writable_folder(as_path(args.csv).parent)


def report(
    args: argparse.Namespace, download: Download, marked: list[Marked], shown: list[str]
) -> tuple[list[str], dict[str, Any]]:
    """Write the CSV and the feedback -> the lines to print, and the keys that --json shares."""
    cells = {}
    notes = []
    content = score_table(marked)
    if export := export_of(args):
        cells = {
            e.row.name: gradebook_entry(e, export, args.keep_best, args.replace) for e in marked
        }
        content = upload(marked, cells, export)
        notes = summary.on_the_upload(marked, cells, export)
    feedback = feedback_files(marked, cells)
    with output_folder(args.out, "feedback") as folder:
        files = {folder / name: text for name, text in feedback.items()}
        if args.csv:
            files[as_path(args.csv)] = content
        write_new(files)

    lines = summary.needing_an_eye(marked, cells, export) + summary.how_the_class_did(marked)
    if not args.csv:
        scores = [[entry.entry()[heading] for heading in shown] for entry in marked]
        lines += ["", table([shown, *scores])]
    lines += ["", *summary.other_notes(marked), *notes]
    skipped = [download.shown(path) for path in download.skipped]
    if skipped:
        more = f", and {len(skipped) - 5} more (see --json)" if len(skipped) > 5 else ""
        lines.append(f"Left out, as your own files: {', '.join(skipped[:5])}{more}")
    paths = {
        "csv": str(as_path(args.csv)) if args.csv else None,
        "feedback": str(folder),
        "zip": str(folder / ZIP) if ZIP in feedback else None,
    }
    lines += [f"{key}: {path}" for key, path in paths.items() if path]
    return lines, paths | summary.as_data(marked, cells) | {"skipped": skipped, "notes": notes}
