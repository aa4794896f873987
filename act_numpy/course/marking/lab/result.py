"""The marks of one submission, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import indent
from typing import Any

from act_numpy.course.exercises.checking.marks import SUPPLIED, UNWRITTEN, Mark, plain

MOST_SKIPPED = 10  # that are listed


@dataclass(frozen=True)
class Result:
    marks: list[Mark]
    refusal: str = ""  # why there was nothing to mark
    skipped: Sequence[str] = ()  # each statement that could not be run, with the reason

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
        output = self.refusal or "\n".join(self.skipped[:MOST_SKIPPED])
        return {"score": self.score, "tests": tests} | ({"output": output} if output else {})

    def __str__(self) -> str:
        if self.refusal:
            return self.refusal
        lines = list(self.skipped[:MOST_SKIPPED])
        for chapter, marks in groupby(self.marks, lambda mark: mark.exercise.chapter):
            lines += chapter_lines(chapter, Result(list(marks)))
        return "\n".join([*lines, f"{self.score} of {self.max_score} points"])


def chapter_lines(chapter: int, part: Result) -> list[str]:
    title = f"Chapter {chapter}" if chapter else "Your lecturer's own"
    head = row(title, part.score, part.max_score)
    if remark := remark_on(part.marks):
        return [f"{head}   {remark}"]
    lines = [head]
    for mark in part.marks:
        line = row(f"  {mark.exercise.name}", mark.score, mark.exercise.points)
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
