"""A file of typed answers, however it was saved: one `name = numbers` on each line."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from act_numpy.course.worksheets import network_sheet, step_sheet
from act_numpy.course.worksheets.worksheet import problem_number
from act_numpy.files.folders import PathLike
from act_numpy.files.reading import UNREADABLE, read_text
from act_numpy.guards.limits import InputError
from act_numpy.guards.typed_numbers import parse_number, parse_numbers, parse_whole_number

MAX_FILE_SIZE = 100_000  # bytes
MAX_LINE = 1000  # characters

QUESTIONS = *step_sheet.QUESTIONS, *network_sheet.QUESTIONS
LISTS = {question.name for question in QUESTIONS if question.is_list}


def plain(name: str) -> str:
    """dL/dW_x may be typed as dL/dWx, dL/dW_{x} or dW_x."""
    return re.sub("[_{}]", "", name.lower()).removeprefix("dl/")


NAMES = {plain(question.name): question.name for question in QUESTIONS}
NAMES |= {"seed": "seed", "remainder": "R", "ρ": "rho", "ponder": "rho", "loss": "L"}
# A bullet or a number, a name, and then = or :, or only a gap if numbers alone come next.
ANSWER = re.compile(
    r"(?:[-*•] |\d+[.)] ?)?(?P<name>[^\W\d]+(?:/[^\W\d]+)?(?:\{\w+\})?)"
    r"(?: ?[=:]|[ ,;]+(?=(?:network )?[-−–+.([{\d][\W\deE]*$)|$)(?P<value>.*)"
)
PROSE = re.compile(  # what a sentence puts before and after a number
    r"^(about|approx(\.|imately)?) ?"
    r"|(?<=[\d)\]}%])( ?\(?(updates?|steps?|iterations?|times|nats?|units?)\)?)? ?[.。!]*$",
    re.IGNORECASE,
)
STUDENT = re.compile(r'[" ]*(?:name|student) *[=:,;\t](.*)', re.IGNORECASE)
CODE = re.compile(r"(?i:sheet) ?[=:,;] ?([A-Z2-7]{5})")
# A formula does not stop for punctuation, or put a word beside a number. An x there means times.
BREAK = re.compile(r"[;:>→⇒]|,(?!\d)|\d\.? (?!x\b)[^\W\d]")


@dataclass(frozen=True)
class Typed:
    line: int
    text: str
    numbers: tuple[float, ...] = ()
    remark: str = ""  # why there are no numbers
    has_digits: bool = True  # "no idea" has none, and is surely no right answer


@dataclass(frozen=True)
class Sheet:
    answers: dict[str, Typed] = field(default_factory=dict)
    seed: Typed | None = None  # its number is that of the problem
    skipped: dict[int, str] = field(default_factory=dict)  # the lines that hold something else
    student: str = ""
    code: str = ""  # which stands for the seed where that is secret


def read_sheet(path: PathLike) -> Sheet:
    text = read_text(path, MAX_FILE_SIZE)
    if str(path).endswith(".html"):  # typed into a learning platform's text box
        text = re.sub(r"<(/?(p|br|div|li|pre|h\d))\b[^<>]*>", "\n", text)
        text = html.unescape(re.sub("<[^<>]*>", "", text))

    answers: dict[str, Typed] = {}
    skipped = {}
    student = ""
    code = ""
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        raw = raw.rstrip(" ,;\t")
        if len(raw) > MAX_LINE:
            skipped[number] = raw
            continue
        line = tidied(raw)
        match = ANSWER.fullmatch(tidied(line.replace(UNREADABLE, " ")))
        if named := STUDENT.fullmatch(raw):
            student = student or named[1].strip(' ",;\t')
        elif coded := CODE.fullmatch(line):
            code = code or coded[1]
        elif match and (name := NAMES.get(plain(match["name"]))):
            if typed := read_answer(name, match["value"], raw, number):
                name = "n" if match["name"] == "n" else name
                answers[name] = joined(answers.get(name, typed), typed)
        elif line:
            skipped[number] = line

    # Beside an N, a small n is working, which counts the updates.
    if small_n := answers.pop("n", None):
        answers.setdefault("N", small_n)
    seed = answers.pop("seed", None)
    return Sheet(answers, seed, skipped, student, code)


def read_answer(name: str, value: str, raw: str, line: int) -> Typed | None:
    """None if it is blank. An answer that cannot be read costs its own line, and no other."""
    *steps, last = value.split("=")
    text = PROSE.sub("", last.strip(" ;"))
    before, _, comment = raw.partition("#")
    try:
        if UNREADABLE in before:
            raise InputError(f"the character shown as {UNREADABLE} cannot be read: save as UTF-8")
        if not text and re.search(r"\d", comment):
            raise InputError("what follows # is a comment: type the answer between = and #")
        if not value.strip(" =;"):
            return None
        numbers = read_numbers(name, text)
        if not all(is_working(step, numbers) for step in steps):
            raise InputError("it can be read in two ways: give each answer a line of its own")
    except InputError as error:
        shown = tidied(before).partition("=")[2].strip() or text
        return Typed(line, shown, (), str(error), bool(re.search(r"\d", value + comment)))
    return Typed(line, text, numbers)


def read_numbers(name: str, text: str) -> tuple[float, ...]:
    if name == "seed":
        seed = parse_whole_number(text.lower().removeprefix("network"))
        return (problem_number(seed, network=text.lower().startswith("network")),)
    if name in LISTS:
        return tuple(parse_numbers(text, thousands=False))
    return (parse_number(text, thousands=False),)


def is_working(step: str, answer: tuple[float, ...]) -> bool:
    """What stands between two = must be the answer itself before rounding, or a formula.
    Anything else, as in `N = 1, as M = 3`, may be another answer."""
    with suppress(InputError):
        numbers = parse_numbers(step, thousands=False)
        if numbers and "/" not in step:
            return len(numbers) == len(answer) and np.allclose(numbers, answer, rtol=0, atol=0.0051)
    outside_brackets = re.sub(r"[(\[].*[)\]]", "()", step)
    return not BREAK.search(outside_brackets)


def joined(first: Typed, again: Typed) -> Typed:
    if first.numbers == again.numbers:
        return first
    remark = f"lines {first.line} and {again.line} differ: keep one"
    return replace(first, numbers=(), remark=remark, has_digits=True)


def tidied(line: str) -> str:
    """Without its comment, and the quotes and empty cells that a spreadsheet adds."""
    if re.search(r'(^|,)"[^"]*,[^"]*"(,|$)', line):  # the commas outside quotes only separate
        line = re.sub('("[^"]*")|,', lambda match: match[1] or ";", line)
    line = re.sub('["“”`\ufeff\u200b\x1a]', "", line.partition("#")[0]).replace("∂", "d")
    line = re.sub(r"[=:]? *[≈≃≅~] *=?", " = ", line)
    return re.sub(" ?/ ?", "/", " ".join(line.split())).strip(" ,;")
