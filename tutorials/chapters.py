"""Find the chapters, run their code, and bring their printed outputs up to date.

A chapter is a file named like 04-halting.md. Its ```python blocks run in order, in one namespace.
What a block prints belongs in an ```output block right after it. A picture right after a block
(or after its output) is made by that block, whose last line is then a matplotlib figure.
"""

import ast
import contextlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

FOLDER = Path(__file__).parent
BLOCK = re.compile(
    r"(?P<fenced>^```python\n(?P<code>.*?)^```\n)"
    r"(?:\n```output\n(?P<output>.*?)^```\n)?"
    r"(?P<picture>\n!\[[^\]]*\]\((?P<path>[^)]+)\)\n)?",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Result:
    text: str  # the chapter, with the outputs that its code printed just now
    figures: dict[str, Figure]  # by their paths in the chapter


def find_chapters() -> list[Path]:
    return sorted(FOLDER.glob("[0-9][0-9]-*.md"))


def run_chapter(path: Path) -> Result:
    text = path.read_text(encoding="utf-8")
    namespace: dict[str, Any] = {"__name__": "__main__"}
    figures = {}

    def refreshed(block: re.Match[str]) -> str:
        lines_above = text.count("\n", 0, block.start("code"))
        # The blank lines make a traceback point at the right line of the chapter.
        printed, value = run_block("\n" * lines_above + block["code"], path, namespace)
        if block["picture"] and isinstance(value, Figure):
            figures[block["path"]] = value
        elif block["picture"] or value is not None:
            raise ValueError(
                f"{path.name}:{lines_above}: a block ends in a figure exactly when a picture "
                "follows it. Any other value must be printed"
            )
        output = f"\n```output\n{printed}```\n" if printed else ""
        return block["fenced"] + output + (block["picture"] or "")

    return Result(BLOCK.sub(refreshed, text), figures)


def run_block(code: str, path: Path, namespace: dict[str, Any]) -> tuple[str, Any]:
    """What the code prints, and the value of its last line, which a notebook would show."""
    module = ast.parse(code, path)
    last = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(module, path, "exec"), namespace)
        value = eval(compile(ast.Expression(last), path, "eval"), namespace) if last else None
    return "".join(f"{line.rstrip()}\n" for line in printed.getvalue().splitlines()), value
