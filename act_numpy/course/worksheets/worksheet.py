"""The worksheet of each seed, and its pages: the problem, the answer sheet and the key."""

import functools
import hashlib
import re
from base64 import b32encode
from html import escape
from pathlib import Path

from act_numpy.course.worksheets.network_sheet import network_worksheet
from act_numpy.course.worksheets.questions import Worksheet
from act_numpy.course.worksheets.step_sheet import LAST_SEED, step_worksheet
from act_numpy.course.worksheets.working import shown
from act_numpy.files.writing import write_new
from act_numpy.guards.limits import check_whole_number

# One number says all about a problem, so that a class list needs no more. From here on they are
# those of `--network`, and are written "network 7".
NETWORK = LAST_SEED + 1
# With these margins, 240 mm is nearly all of a Letter page, which is shorter than A4.
PAGE = """<!doctype html><meta charset="utf-8"><title>ACT worksheet</title>
<style>
@page { margin: 15mm }
body { font: 10.5pt/1.3 sans-serif; max-width: 180mm; margin: auto }
section { display: flex; flex-direction: column; min-height: 240mm }
section + section { break-before: page }
h1 { font-size: 14pt; margin: 0 }
p { margin: .15em 0 }
ol { flex: 1; display: grid; grid-template-columns: 1fr 1fr; column-gap: 3em; margin: .5em 0 }
</style>
"""


def problem_number(seed: int, network: bool) -> int:
    check_whole_number("a seed", seed, 0, LAST_SEED)
    return NETWORK + seed if network else seed


def written(number: int) -> str:
    return f"network {number - NETWORK}" if number >= NETWORK else str(number)


def code_of(number: int) -> str:
    """It tells one sheet from another, and is too short to give the seed away.

    Sheets that were handed out bear it, so it must never change.
    """
    return b32encode(hashlib.sha256(f"sheet {number}".encode()).digest()).decode()[:5]


@functools.cache
def worksheet(number: int) -> Worksheet:
    if number >= NETWORK:
        check_whole_number("a seed", number - NETWORK, 0, LAST_SEED)
        return network_worksheet(number - NETWORK)
    return step_worksheet(number)


def problem_page(number: int, answers: str, is_secret: bool = False) -> str:
    sheet = worksheet(number)
    questions = "\n".join(f"{n}. `{q.name}`, {q.asks}" for n, q in enumerate(sheet.questions, 1))
    to_mark = f"and in its folder run\n\n    act-numpy worksheet --mark {answers}"
    return f"""\
# Worksheet {code_of(number) if is_secret else written(number)}: {sheet.title}

{sheet.statement}

Keep {sheet.decimals} decimals on every line, and treat N as a constant in the gradients.
A list has one number for each update, and is 0 after update N. Work out:

{questions}

Type your results into `{answers}`, {"and hand that in." if is_secret else to_mark}
"""


def answer_sheet(number: int, student: str = "", is_secret: bool = False) -> str:
    """Plain ASCII but for the name, so that every editor can save it."""
    sheet = worksheet(number)
    blanks = "".join(f"{q.name + ' =':<24}# {q.asks}\n" for q in sheet.questions)
    head = f"# Type each answer between = and #, to {sheet.decimals} decimals. A list is 0.5 -1 0\n"
    name = f"name = {student}\n" if student else ""
    which = f"sheet = {code_of(number)}" if is_secret else f"seed = {written(number)}"
    return f"{head}{name}{which}\n\n{blanks}"


def key_page(number: int) -> str:
    sheet = worksheet(number)
    answers = "\n".join(
        f"{name} = {' '.join(map(shown, answer.round(4)))}" for name, answer in sheet.key.items()
    )
    return f"""\
# Key to worksheet {written(number)}

```text
{answers}
```

The working:

```text
{sheet.working}
```
"""


def as_html(name: str, page: str) -> str:
    """The problem on one page, with room to write under each question."""
    blocks = [f"<h1>{escape(name)}</h1>"]
    for block in re.sub("`(.*?)`", r"<b>\1</b>", escape(page)).removeprefix("# ").split("\n\n"):
        lines = block.splitlines()
        if block.startswith("1. "):
            items = (f"<li>{line.partition(' ')[2]}</li>" for line in lines)
            blocks.append(f"<ol>{''.join(items)}</ol>")
        else:
            blocks += [f"<p>{re.sub('^- ', '• ', line)}</p>" for line in lines]
    return f"<section>{''.join(blocks)}</section>\n"


def write_worksheet(number: int, folder: Path) -> dict[str, Path]:
    """The paths of the pages, by name. No file is ever overwritten."""
    stem = written(number).replace(" ", "-")
    paths = {
        "problem": folder / f"problem-{stem}.md",
        "printable": folder / f"problem-{stem}.html",
        "answers": folder / f"answers-{stem}.txt",
        "key": folder / f"key-{stem}.md",
    }
    problem = problem_page(number, paths["answers"].name)
    pages = {
        paths["problem"]: problem,
        paths["printable"]: PAGE + as_html("Name:", problem),
        paths["answers"]: answer_sheet(number),
        paths["key"]: key_page(number),
    }
    write_new({path: text.encode() for path, text in pages.items()})
    return paths
