import argparse

from act_numpy.cli.commands import Commands, Reply, add_command
from act_numpy.course.book.delivery import INSTALL, write_tutorials
from act_numpy.course.book.live.building import write_live_book
from act_numpy.course.book.website import write_book
from act_numpy.files.folders import as_path
from act_numpy.guards.limits import InputError


def add(commands: Commands) -> None:
    parser = add_command(commands, "tutorials", "write the course, as files or as a book", run)
    parser.add_argument("folder", metavar="DIR", help="nothing in it is overwritten")
    parser.add_argument("--html", action="store_true", help="as a book, to read in a browser")
    does = "with --html: chapters 1 to 11 run in the browser. Needs npm"
    parser.add_argument("--live", action="store_true", help=does)
    does = "leave out the teaching guide, slides, worked notebooks and other files for lecturers"
    parser.add_argument("--students", action="store_true", help=does)
    does = "how a student installs act-numpy, for the first page and the notebooks"
    parser.add_argument("--install", default=INSTALL, metavar="LINE", help=does)


def run(args: argparse.Namespace) -> Reply:
    if args.live:
        return run_live(args)
    write = write_book if args.html else write_tutorials
    paths = write(args.folder, args.install, args.students)
    start = as_path(args.folder) / ("index.html" if args.html else "README.md")
    text = f"Wrote {len(paths)} files. Start with {start}"
    if not args.html:
        text += "\nTo read the course in a browser, write it with --html."
    return Reply(text, {"files": list(map(str, paths))})


def run_live(args: argparse.Namespace) -> Reply:
    if not args.html:
        raise InputError("--live is a kind of book: write --html --live")
    paths = write_live_book(args.folder, args.install, args.students)
    text = (
        f"Wrote {len(paths)} files. Put them on any web server. To try them here, run\n"
        f'python "{as_path(args.folder) / "serve.py"}"'
    )
    return Reply(text, {"files": list(map(str, paths))})
