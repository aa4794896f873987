"""Only one file is marked. Could another of the student's have earned what that one did not?"""

import ast
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from act_numpy.course.book.delivery import package_files, repository_path
from act_numpy.course.exercises.readers_file.statements import statements_in
from act_numpy.course.marking.lab.submission import code_in, is_code, unpacked
from act_numpy.guards.limits import InputError

MOST_NAMED = 3  # functions of one file


def passed_over(code: str, others: list[Path], failed: Sequence[str], scratch: Path) -> list[str]:
    """code: that was marked. failed: the functions that earned nothing in it"""
    if not failed:
        return []
    lines = []
    for other in others:
        try:
            for file in filter(is_code, unpacked(other, scratch)):
                other_code = code_in(file)
                names = [name for name in failed if is_new(name, other_code, code)]
                if names and file.read_bytes() not in courses_programs():
                    lines.append(f"{file.name} was not marked, but has its own {listed(names)}")
        except (InputError, OSError) as error:
            lines.append(f"{other.name} was not marked: {error}")
    return lines


@cache
def courses_programs() -> set[bytes]:
    """A student may submit the whole folder of the course, which has copies of these."""
    paths = [*package_files().values(), *repository_path("tutorials").glob("*.py")]
    return {path.read_bytes() for path in paths}


def is_new(function: str, other_code: str, marked_code: str) -> bool:
    """The other code has a version of the student's own that the marked code lacks."""
    return bool(own_versions(function, other_code) - own_versions(function, marked_code))


def own_versions(function: str, code: str) -> set[str]:
    """Layout and comments aside. A stub, a reference solution or an import is none."""
    makers = [s for s in statements_in(code) if function in s.makes]
    own = [s for s in makers if s.is_own_work and not s.imports]
    return {ast.dump(s.tree) if s.tree else s.text for s in own}


def listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
