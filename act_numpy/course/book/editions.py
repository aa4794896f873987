"""What a chapter's block of code becomes in the worked notebook, and in the exercise notebook."""

import re

from act_numpy.course.exercises.catalogue import EXERCISE_OF
from act_numpy.course.exercises.form import Exercise
from act_numpy.course.exercises.readers_file.statements import (
    LABEL,
    Statement,
    as_stub,
    by_name,
    labelled,
    statements_in,
)
from act_numpy.course.exercises.reference import BY_CHAPTER


def kept_functions(code: str, chapter: int) -> dict[str, Statement]:
    defined = by_name(statements_in(code))
    return {name: defined[name] for name in defined if name in BY_CHAPTER.get(chapter, {})}


def worked_cells(code: str, chapter: int) -> list[str]:
    """They replace nothing of the reader's: functions are labelled, and weights saved apart."""
    for function in kept_functions(code, chapter).values():
        code = code.replace(function.text, labelled(function).text)
    return [re.sub(r'"(\w+\.npz)"', r'"worked_\1"', code)]


def exercise_cells(code: str, chapter: int) -> list[str]:
    """Any text to start from, the code up to the last stub, its check, and the rest."""
    written = {name: s for name, s in kept_functions(code, chapter).items() if name in EXERCISE_OF}
    if not written:
        return [code]
    end = max(function.end for function in written.values())
    lines = code.split("\n")
    head = "\n".join(lines[:end])
    for function in written.values():
        head = head.replace(function.text, as_stub(function).text)
    check = f"from act_numpy.course.my_file import check\n\ncheck({', '.join(written)})"
    start = starting_cell(EXERCISE_OF[next(iter(written))])
    return [start, head, check, "\n".join(lines[end:])]


def starting_cell(exercise: Exercise) -> str:
    """It only prints, so nothing counts as the reader's work until they have pasted it."""
    if not exercise.starts_from:
        return ""
    lines = [
        "# This prints your own functions under their new names. Paste them over the stubs below.",
        "import inspect",
        "",
        "import my_act",
        "",
    ]
    for old, new in zip(exercise.starts_from, exercise.functions, strict=True):
        lines.append(f'text = inspect.getsource(my_act.{old}).replace("{old}", "{new}")')
        lines.append(f'print(text.replace("  {LABEL}", ""))')
    return "\n".join(lines)
