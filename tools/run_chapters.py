"""Run a chapter's blocks in order, in one namespace, and bring their printed outputs up to date.

A reader may use a short name such as s for something else between two blocks. So after each block
we do that too, and only functions and names of two words, such as paper_weights, live on.
"""

import ast
import contextlib
import io
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from matplotlib.figure import Figure

from act_numpy.course.book.chapters import BLOCK, Block, comments_on
from act_numpy.course.my_file import catch_up

FOLDER = Path(__file__).parents[1] / "tutorials"


@dataclass(frozen=True)
class Result:
    text: str  # the chapter, with the outputs that its code printed just now
    figures: dict[str, Figure]  # by their paths in the chapter
    names_after: dict[str, dict[str, Any]]  # the block that made each of those
    namespace: dict[str, Any]


def find_chapters() -> list[Path]:
    return sorted(FOLDER.glob("[0-9][0-9]-*.md"))


def can_run(chapter: Path) -> bool:
    """One chapter needs PyTorch, which is optional."""
    return "import torch" not in chapter.read_text("utf-8") or find_spec("torch") is not None


def number(path: Path | str) -> int:
    """Of a chapter, or of one of its pictures."""
    return int(Path(path).name[:2])


def shape_of(output: str) -> list[list[str]]:
    """What rounding in training cannot change: the words, but not the numbers. In a trace of
    updates, X is a wrong digit, and the number of rows may vary too."""
    rows: list[list[str]] = []
    for line in output.splitlines():
        words = re.sub(r"[-\d.]+|\bX\b", "0", line).split()
        is_one_more_update = words[:2] == ["update", "0"] and rows[-1:] == [words]
        if not is_one_more_update:
            rows.append(words)
    return rows


@contextlib.contextmanager
def readers_folder(chapter: Path) -> Iterator[None]:
    """Work in a folder whose my_act.py has what the chapters before this one kept."""
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                catch_up(number(chapter))
            yield
        finally:
            os.chdir(home)


def reuse_short_names(namespace: dict[str, Any]) -> None:
    for name, value in namespace.items():
        has_two_words = re.match(r"[a-z]{3,}_\w{2,}|__|In$", name)
        if not (has_two_words or callable(value) or isinstance(value, ModuleType)):
            namespace[name] = 0.5


def run_chapter(path: Path, keep_numbers: bool = False) -> Result:
    """keep_numbers: where a block has an `expect`, other numbers do not make its output stale."""
    text = path.read_text(encoding="utf-8")
    namespace: dict[str, Any] = {"__name__": "__main__", "In": []}
    figures = {}
    names_after = {}

    def refreshed(block: Block) -> str:
        lines_above = text.count("\n", 0, block.start("code"))
        # The blank lines make a traceback point at the right line of the chapter.
        printed, value = run_block("\n" * lines_above + block["code"], path, namespace)
        if block["picture"] and isinstance(value, Figure):
            figures[block["path"]] = value
            names_after[block["path"]] = dict(namespace)
        elif block["picture"] or value is not None:
            raise ValueError(
                f"{path.name}:{lines_above}: a block ends in a figure exactly when a picture "
                "follows it. Any other value must be printed"
            )
        for condition in comments_on(block, "expect"):
            assert eval(condition, namespace), f"{path.name}:{lines_above}: {condition}\n{printed}"
            if keep_numbers and shape_of(printed) == shape_of(block["output"] or ""):
                printed = block["output"]
        reuse_short_names(namespace)
        output = f"\n```output\n{printed}```\n" if printed else ""
        return block["comments"] + block["fenced"] + output + (block["picture"] or "")

    with readers_folder(path):
        return Result(BLOCK.sub(refreshed, text), figures, names_after, namespace)


def run_block(code: str, path: Path, namespace: dict[str, Any]) -> tuple[str, Any]:
    """What the code prints, and the value of its last line, which a notebook would show."""
    namespace["In"].append(code)  # as IPython does, and `keep` looks there
    module = ast.parse(code, path)
    last = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(module, path, "exec"), namespace)
        value = eval(compile(ast.Expression(last), path, "eval"), namespace) if last else None
    return as_shown(printed.getvalue()), value


def as_shown(printed: str) -> str:
    """After a carriage return, a line is written over."""
    lines = re.sub(r"[^\n]*\r", "", printed).splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)
