"""Mark a file of typed answers, and point at the first line of the working that went wrong."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.worksheets.answer_file import Sheet, Typed, read_sheet
from act_numpy.course.worksheets.questions import Given, KnownMistakes, Question, Worksheet
from act_numpy.course.worksheets.worksheet import (
    NETWORK,
    code_of,
    problem_number,
    worksheet,
    written,
)
from act_numpy.files.folders import PathLike
from act_numpy.guards.limits import InputError

ROUNDED = "rounded too far"
MOST_COPIES = 3  # real work may give one number for ∂L/∂z, ∂L/∂b and ∂L/∂w_flag


@dataclass(frozen=True)
class AnswerMark:
    question: Question
    status: str  # "right", "wrong" or "blank"
    typed: Typed | None = None
    remark: str = ""
    follows: bool = False  # it is right, or is worked rightly from the student's earlier answers

    @property
    def verdict(self) -> str:
        if self.follows and self.status == "wrong" and not self.remark:
            return "wrong: but it follows from your earlier answers"
        return f"{self.status}: {self.remark}" if self.remark else self.status


@dataclass(frozen=True)
class MarkedSheet:
    problem: int
    marks: list[AnswerMark]
    skipped: list[int]  # lines that held no answer

    @property
    def score(self) -> int:
        return sum(mark.status == "right" for mark in self.marks)

    @property
    def follow_through(self) -> int:
        return sum(mark.follows for mark in self.marks)

    @property
    def all_right(self) -> bool:
        return self.score == len(self.marks)

    @property
    def first_wrong(self) -> AnswerMark | None:
        return next((mark for mark in self.marks if mark.status == "wrong"), None)

    def to_dict(self) -> dict[str, Any]:
        return {
            "seed": self.problem % NETWORK,
            "network": self.problem >= NETWORK,
            "score": self.score,
            "follow_through": self.follow_through,
            "max_score": len(self.marks),
            "first_wrong": self.first_wrong.question.name if self.first_wrong else None,
            "marks": [
                {
                    "name": m.question.name,
                    "status": m.status,
                    "line": m.typed and m.typed.line,
                    "follows": m.follows,
                    "fault": m.remark,
                }
                for m in self.marks
            ],
        }

    def __str__(self) -> str:
        """It gives the rule to use, and never the right number, or the seed that would."""
        width = max(len(mark.question.name) for mark in self.marks) + 2
        lines = [f"{mark.question.name:<{width}}{mark.verdict}" for mark in self.marks]
        total = f"{self.score} of {len(self.marks)} right."
        if self.follow_through > self.score:
            total += f" With mistakes carried through: {self.follow_through}."
        return "\n".join([*lines, "", total, *self.advice()])

    def advice(self) -> list[str]:
        lines = []
        blank = next((mark.question for mark in self.marks if mark.status == "blank"), None)
        wrong = self.first_wrong
        if wrong and wrong.typed:
            question = wrong.question
            place = f"line {wrong.typed.line}: {question.name} = {wrong.typed.text}"
            lines.append(f"The first mistake is on {place}")
            if wrong.remark.startswith(ROUNDED):
                lines.append(f"  It is only {wrong.remark}.")
            else:
                lines.append(f"  The rule: {question.rule}. See {question.chapter}.")
        elif blank:
            lines.append(f"Next: {blank.name}, {blank.asks}. See {blank.chapter}.")
        if blank and self.skipped:
            places = ", ".join(map(str, self.skipped[:10]))
            lines.append(f"Lines not read as answers: {places}. An answer looks like N = 3.")
        return lines


def mark_file(path: PathLike, seed: int | None = None, network: bool = False) -> MarkedSheet:
    """seed, network: needed only if the file has no `seed` line that can be read."""
    sheet = read_sheet(path)
    problem, remark = problem_of(sheet)
    if sheet.code and (seed is None or sheet.code != code_of(problem_number(seed, network))):
        raise InputError(f"{path} is a sheet to hand in: it is marked with the rest of its class")
    if problem is None and seed is None:
        missing = f"{path} has no line like seed = 7: add it, or give --seed"
        raise InputError(f"{path}, {remark}" if remark else missing)
    if problem is None:
        return mark_sheet(sheet, problem_number(seed or 0, network))
    if seed not in (None, problem % NETWORK):
        raise InputError(f"{path} is worksheet {written(problem)}, not {seed}: leave out --seed")
    if network and problem < NETWORK:
        raise InputError(f"{path} is not a network worksheet: leave out --network")
    return mark_sheet(sheet, problem)


def problem_of(sheet: Sheet) -> tuple[int | None, str]:
    """The problem that is named on the sheet, and the remark of a line that names none."""
    if not sheet.seed:
        return None, ""
    if sheet.seed.remark:
        return None, f"line {sheet.seed.line}: {sheet.seed.remark}"
    return int(sheet.seed.numbers[0]), ""


def mark_sheet(sheet: Sheet, problem: int) -> MarkedSheet:
    paper = worksheet(problem)
    given = usable_answers(sheet, paper)
    key = paper.key
    marks = []
    used: Counter[float] = Counter()  # in how many answers so far a number has stood
    for question, (name, by_rule, mistakes) in zip(
        paper.questions, paper.each_answer(given), strict=True
    ):
        typed = sheet.answers.get(name)
        if not typed:
            mark = AnswerMark(question, "blank")
        elif typed.remark:
            mark = AnswerMark(question, "wrong", typed, f"line {typed.line}: {typed.remark}")
        elif name not in given:
            wanted = f"{paper.M} numbers" if question.is_list else "one number"
            mark = AnswerMark(question, "wrong", typed, f"give {wanted}, not {len(typed.numbers)}")
        elif agrees(given[name], key[name], paper):
            mark = AnswerMark(question, "right", typed, follows=True)
        else:
            # Zeros follow from zeros, and ones from ones, with no work at all.
            is_worked = any(used[size] < MOST_COPIES for size in sizes_in(given[name], paper))
            follows = is_worked and agrees(given[name], by_rule, paper)
            remark = diagnosis(given[name], key[name], by_rule, mistakes, paper)
            mark = AnswerMark(question, "wrong", typed, remark, follows)
        marks.append(mark)
        if name in given:
            used.update(sizes_in(given[name], paper))
    return MarkedSheet(problem, marks, list(sheet.skipped))


def sizes_in(numbers: Array, paper: Worksheet) -> set[float]:
    """Without the zeros. Numbers too small for the marking to tell apart count as one."""
    return {max(abs(number), paper.tolerance) for number in numbers if number}


def usable_answers(sheet: Sheet, paper: Worksheet) -> Given:
    """Those of the right length. Zeros at the end do not matter."""
    given = {}
    for question in paper.questions:
        size = paper.M if question.is_list else 1
        typed = sheet.answers.get(question.name)
        if typed and typed.numbers and not any(typed.numbers[size:]):
            given[question.name] = np.pad(typed.numbers, (0, size))[:size]
    return given


def agrees(numbers: Array, wanted: Array | float, paper: Worksheet) -> bool:
    return bool((abs(numbers - wanted) <= paper.tolerance).all())


def is_rounded(numbers: Array, wanted: Array | float, paper: Worksheet) -> bool:
    """Each number is right, or is what one or two decimals make of the right one."""
    allowed = np.full(len(numbers), paper.tolerance)
    for decimals in 2, 1:
        allowed[numbers == numbers.round(decimals)] = 0.5 * 10**-decimals + 0.001
    return bool(numbers.any() and (abs(numbers - wanted) <= allowed).all())


def diagnosis(
    numbers: Array, right: Array, by_rule: Array | float, mistakes: KnownMistakes, paper: Worksheet
) -> str:
    """A mistake is named only if it gives just these numbers."""
    rounded = f"{ROUNDED}: keep {paper.decimals} decimals"
    if is_rounded(numbers, right, paper):
        return rounded
    if agrees(numbers, by_rule, paper):
        return ""
    for description, outcome in ({"check the sign": -by_rule} | mistakes).items():
        if agrees(numbers, outcome, paper):
            return description
    if is_rounded(numbers, by_rule, paper):
        return rounded
    first = 1 + np.argmax(abs(numbers - by_rule) > paper.tolerance)
    return f"look at update {first}" if len(numbers) > 1 else ""
