"""Gather the functions that the chapters keep into the file of reference solutions."""

import re

from act_numpy.course.book.chapters import blocks_of, chapter_files
from act_numpy.course.book.delivery import PACKAGE
from act_numpy.course.exercises.readers_file.statements import by_name, statements_in

HEAD = '''"""The reference solutions. `make tutorials` writes this file from the chapters."""

import numpy as np'''


def solutions() -> str:
    parts = [HEAD]
    for chapter, path in chapter_files().items():
        code = "\n".join(block["code"] for block in blocks_of(path))
        made = by_name(statements_in(code))
        calls = re.findall(r"^keep\((.*)\)$", code, re.M)
        kept = [made[name].text for call in calls for name in call.split(", ")]
        parts += [f"# Chapter {chapter}", *kept] if kept else []
    return "\n\n\n".join(parts) + "\n"


if __name__ == "__main__":
    (PACKAGE / "course/exercises/solutions.py").write_text(solutions(), "utf-8")
