"""What every kind of worksheet consists of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Array

HALTING = "tutorials/04-halting.md"
MEAN_FIELD = "tutorials/05-mean-field.md"
PONDER = "tutorials/06-ponder-cost.md"
BACKWARD = "tutorials/07-backward-by-hand.md"

Given = Mapping[str, Array]  # a student's answers, by the questions' names
KnownMistakes = dict[
    str, Array | float
]  # what the answer would be, by the description of a mistake
Answers = Iterator[tuple[str, Array | float, KnownMistakes]]


@dataclass(frozen=True)
class Question:
    name: str  # on the answer sheet
    asks: str
    rule: str
    chapter: str

    @property
    def is_list(self) -> bool:
        return self.asks.endswith("(a list)")


@dataclass(frozen=True)
class Worksheet:
    title: str
    statement: str
    questions: tuple[Question, ...]
    M: int  # the length of a list
    decimals: str  # how many the sheet asks for
    tolerance: float  # and what marking allows
    # Each question's name, its answer by the rule, and its mistakes. Where the student gave an
    # answer, the later lines go on from that.
    each_answer: Callable[[Given], Answers]
    working: str

    @property
    def key(self) -> dict[str, Array]:
        return {name: np.atleast_1d(answer) for name, answer, _ in self.each_answer({})}


def own(given: Given, name: str, by_rule: Array | float) -> Array:
    """The student's answer, or else the one by the rule."""
    return np.asarray(given.get(name, by_rule)).reshape(np.shape(by_rule))
