"""Find the file to mark, however it was submitted, and copy it to where it can do no harm."""

import json
import re
import shutil
from collections.abc import Collection
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from act_numpy.course.exercises.readers_file.saving import FILE, MOST_CODE
from act_numpy.course.exercises.readers_file.statements import (
    MODULE,
    by_name,
    own_names,
    statements_in,
)
from act_numpy.files.folders import files_under
from act_numpy.files.reading import read_text
from act_numpy.files.zips import is_zip, unzip
from act_numpy.guards.limits import InputError

MAX_SUBMISSION = 200_000_000
MAX_NOTEBOOK = 20_000_000  # with its pictures
MAX_ZIPS = 20
NOT_PYTHON = re.compile(r"\s*%%(?!time|capture|writefile)")  # a cell in another language
SEVERAL = "several files may be the answers"


class Found(NamedTuple):
    copy: Path  # of the file to mark, among what it may need
    others: list[Path]  # the files that were not chosen


def code_in(path: Path) -> str:
    """A notebook counts as its code cells, one after another."""
    if path.suffix.lower() != ".ipynb":
        return "\n".join(read_text(path, MOST_CODE).splitlines())
    text = read_text(path, MAX_NOTEBOOK)
    try:
        cells = json.loads(text)["cells"]
        codes = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path.name} is damaged, or no notebook: save it again") from None
    if sum(map(len, codes)) > MOST_CODE:
        raise InputError(f"{path.name} has over {MOST_CODE:,} bytes of code: is it the right file?")
    # A cell that writes a file may be a draft, so it goes first, and any other cell overrules it.
    codes.sort(key=lambda code: "%%writefile" not in code)
    return "\n\n".join(dedent(code) for code in codes if not NOT_PYTHON.match(code))


def scratch_copy(place: Path, functions: Collection[str], scratch: Path) -> Found:
    """`place` is a folder, a file or a zip."""
    if not place.exists():
        raise InputError(f"there is no {place}: check the name, or begin with `lab start DIR`")
    if place.is_file() and is_code(place):
        submitted = [place]
        files = [place, *place.parent.glob("*.py")]
    else:
        submitted = unpacked(place, scratch)
        files = submitted
    chosen = the_one_among(submitted, functions, place)
    # A link could lead to a key, or to a classmate's work.
    beside = [f for f in files if f.is_relative_to(chosen.parent) and not f.is_symlink()]
    if sum(file.stat().st_size for file in beside) > MAX_SUBMISSION:
        raise InputError(f"{place} holds over {MAX_SUBMISSION:,} bytes: name {FILE} itself")
    for file in {chosen, *beside}:
        copy = scratch / "copy" / file.relative_to(chosen.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return Found(scratch / "copy" / chosen.name, [file for file in submitted if file != chosen])


def is_code(file: Path) -> bool:
    return file.suffix.lower() in (".py", ".ipynb")


def unpacked(place: Path, scratch: Path) -> list[Path]:
    """Every file at the place, with zips replaced by what they hold."""
    found = files_under(place) if place.is_dir() else [place]
    for _ in range(MAX_ZIPS):
        if archive := next(filter(is_zip, found), None):
            found.remove(archive)
            found += files_under(unzip(archive, str(scratch), MAX_SUBMISSION))
    return [file for file in found if not file.is_symlink()]


def the_one_among(files: list[Path], functions: Collection[str], place: Path) -> Path:
    """Own work counts before stubs and reference solutions, and then my_act before other files."""
    codes = {}
    troubles = []
    for file in filter(is_code, files):
        try:
            codes[file] = code_in(file)
        except InputError as error:
            troubles.append(str(error))

    def rank(file: Path) -> tuple[bool, bool, bool]:
        has_work = bool(own_names(statements_in(codes[file])).intersection(functions))
        return has_work, MODULE in file.name.lower(), file.suffix.lower() == ".py"

    fitting = [file for file in codes if by_name(statements_in(codes[file])).keys() & functions]
    if not fitting:
        holds = ", ".join(file.name for file in files[:5]) or "nothing"
        advice = (
            troubles[0] if troubles else f"is it the {FILE} of the course, or of `lab start DIR`?"
        )
        where = f"{place.name or place} (it has: {holds})"
        raise InputError(f"found none of the chosen functions in {where}: {advice}")
    best = [file for file in fitting if rank(file) == max(map(rank, fitting))]
    if len({tuple(s.text for s in statements_in(codes[file])) for file in best}) > 1:
        names = ", ".join("/".join(file.parts[-2:]) for file in best[:5])
        raise InputError(f"{SEVERAL} ({names})")
    return best[0]
