"""The marks of one submission, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import indent
from typing import Any

from act_numpy.course.exercises.catalogue import MAIN_PATH
from act_numpy.course.exercises.checking.marks import SUPPLIED, UNWRITTEN, Mark, plain
from act_numpy.course.exercises.form import Exercise

MOST_LISTED = 10  # statements that were skipped, and files that were passed over


@dataclass(frozen=True)
class Result:
    marks: list[Mark]
    refusal: str = ""  # why there was nothing to mark
    skipped: Sequence[str] = ()  # each statement that could not be run, with the reason
    file: str = ""  # the name of the one that was marked
    passed_over: Sequence[str] = ()  # each other file that might have earned more

    @property
    def heading(self) -> str:
        return f"Marked {self.file} on {scope([mark.exercise for mark in self.marks])}"

    @property
    def preface(self) -> list[str]:
        return [self.heading, *self.passed_over[:MOST_LISTED], *self.skipped[:MOST_LISTED]]

    @property
    def score(self) -> float:
        return plain(sum(mark.score for mark in self.marks))

    @property
    def max_score(self) -> int:
        return sum(mark.exercise.points for mark in self.marks)

    def to_dict(self) -> dict[str, Any]:
        """In Gradescope's format."""
        tests = [
            {
                "name": mark.exercise.name,
                "score": mark.score,
                "max_score": mark.exercise.points,
                "output": f"passed\n{mark.feedback}".strip() if mark.passed else mark.feedback,
            }
            for mark in self.marks
        ]
        output = self.refusal or "\n".join(self.preface)
        return {"score": self.score, "tests": tests, "output": output}

    def __str__(self) -> str:
        if self.refusal:
            return self.refusal
        lines = self.preface
        for chapter, marks in groupby(self.marks, lambda mark: mark.exercise.chapter):
            lines += chapter_lines(chapter, Result(list(marks)))
        main = Result([mark for mark in self.marks if mark.exercise.chapter in MAIN_PATH])
        if 0 < len(main.marks) < len(self.marks):
            lines.append(f"The main path: {main.score} of {main.max_score} points")
        return "\n".join([*lines, f"{self.score} of {self.max_score} points"])


def scope(exercises: Sequence[Exercise]) -> str:
    """Such as: exercises 1-3, 9, out of 45 points"""
    numbers = sorted(exercise.number for exercise in exercises)
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    ranges = [f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True)]
    noun = "exercises" if len(numbers) > 1 else "exercise"
    points = sum(exercise.points for exercise in exercises)
    return f"{noun} {', '.join(ranges)}, out of {points} points"


def chapter_lines(chapter: int, part: Result) -> list[str]:
    title = f"Chapter {chapter}" if chapter else "Your lecturer's own"
    head = row(title, part.score, part.max_score)
    if remark := remark_on(part.marks):
        return [f"{head}   {remark}"]
    lines = [head]
    for mark in part.marks:
        line = row(f"  {mark.exercise.title}", mark.score, mark.exercise.points)
        if remark := remark_on([mark]):
            lines.append(f"{line}   {remark}")
        else:
            lines += [line, *indent(mark.feedback, "      ").splitlines()]
    return lines


def row(title: str, score: float, points: int) -> str:
    return f"{title:<36}{score:>4} / {points:<2}".rstrip()


def remark_on(marks: list[Mark]) -> str:
    """If it is all that there is to say."""
    faults = {fault for mark in marks for fault in mark.faults.values()}
    has_notes = any(mark.note for mark in marks)
    return faults.pop() if faults in ({UNWRITTEN}, {SUPPLIED}) and not has_notes else ""
