"""All the exercises in the course's order, and a choice among them."""

import re
import runpy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from act_numpy.course.exercises.entries import (
    addition,
    further,
    gradients_by_hand,
    one_example,
    parity,
)
from act_numpy.course.exercises.form import Exercise
from act_numpy.guards.limits import InputError

MAIN_PATH = range(1, 11)  # its chapters
LIVE_CHAPTERS = range(1, 12)  # those that run in the live book


def exercises_in(path: Path) -> list[Exercise]:
    """Of a file that has forward functions, and a list called EXERCISES."""
    source = path.read_text("utf-8-sig")
    names = runpy.run_path(str(path))
    if "EXERCISES" not in names:
        raise InputError("it has no list called EXERCISES")
    return [replace(exercise, source=source) for exercise in names["EXERCISES"]]


EXERCISES = [
    *gradients_by_hand.EXERCISES,
    *one_example.EXERCISES,
    *parity.EXERCISES,
    *addition.EXERCISES,
    *further.EXERCISES,
    *exercises_in(Path(__file__).parent / "entries" / "variants.py"),
]
EXERCISES.sort(key=lambda exercise: exercise.chapter)
EXERCISE_OF = {function: exercise for exercise in EXERCISES for function in exercise.functions}


def pair_of(function: str) -> list[str]:
    """The functions that share a cache with this one, and so must come from one hand."""
    return EXERCISE_OF[function].functions if function in EXERCISE_OF else [function]


def ranges_in(choice: str, known: Sequence[int], what: str) -> list[tuple[range, str]]:
    """Text such as "1-5 9=20" -> each range of numbers, and its points if it has any"""
    ranges = []
    uncommented = re.sub(r"#[^\r\n]*", "", choice)
    for word in re.sub(r"\s*([=:–-])\s*", r"\1", uncommented).replace(",", " ").split():
        found = re.fullmatch(r"(\d{1,3})(?:[–-](\d{1,3}))?(?:[=:](\d{1,4}))?", word)
        numbers = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not (found and numbers and numbers[0] in known and numbers[-1] in known):
            raise InputError(
                f'{word!r} is no choice of {what}: write it like "1-5 9=20", '
                f"with numbers from 1 to {max(known)} and whole points"
            )
        ranges.append((numbers, found[3]))
    return ranges


def chosen_exercises(
    numbers: str | None = None, chapters: str | None = None, extra: Sequence[Exercise] = ()
) -> list[Exercise]:
    """Those that are chosen either way, or all if there is no choice. The extra ones are added."""
    offered = [*EXERCISES, *extra]
    if numbers is None and chapters is None:
        return offered
    by_chapter = ranges_in(chapters or "", range(1, EXERCISES[-1].chapter + 1), "chapters")
    by_number = ranges_in(numbers or "", [exercise.number for exercise in offered], "exercises")
    chosen = []
    for exercise in offered:
        mentions = [points for among, points in by_chapter if exercise.chapter in among]
        mentions += [points for among, points in by_number if exercise.number in among]
        if given := [int(points) for points in mentions if points]:
            chosen.append(replace(exercise, points=given[-1]))
        elif mentions or exercise in extra:
            chosen.append(exercise)
    if not chosen:
        raise InputError('no exercise is chosen: write --exercises "1-5 9=20", or --chapters 2-8')
    return chosen
