"""The reference solutions as text, to be handed out, and as functions, to be compared with."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from act_numpy.course.exercises.readers_file.statements import Statement, by_name, statements_in

FILE = Path(__file__).with_name("solutions.py")
SOURCE = FILE.read_text("utf-8")
IMPORT = "import numpy as np"


def sections_of(source: str) -> dict[int, dict[str, Statement]]:
    _, *parts = re.split(r"^# Chapter (\d+)$", source, flags=re.M)
    sections = zip(parts[::2], parts[1::2], strict=True)
    return {int(chapter): by_name(statements_in(code)) for chapter, code in sections}


BY_CHAPTER = sections_of(SOURCE)
REFERENCE = {name: text for section in BY_CHAPTER.values() for name, text in section.items()}


def kept_up_to(chapter: int) -> list[str]:
    """The names of the functions that this chapter and those before it leave in my_act.py."""
    return [name for number in BY_CHAPTER if number <= chapter for name in BY_CHAPTER[number]]


def built_on(chapter: int) -> list[str]:
    """The earlier chapters' functions that this one may use. Chapter 11 goes on from chapter 8."""
    return kept_up_to(8 if chapter == 11 else chapter - 1)


def usable_in(chapter: int) -> list[str]:
    return [*built_on(chapter), *BY_CHAPTER.get(chapter, ())]


@cache
def right_functions(code: str = SOURCE) -> dict[str, Any]:
    """code: the course's solutions, or a lecturer's file of exercises"""
    names = {"__name__": "reference"}
    exec(code, names)
    return names
