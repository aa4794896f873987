"""Find the chapters, and read their blocks of code.

A chapter is a file named like 04-halting.md. What a ```python block prints belongs in an ```output
block right after it. A picture right after those is made by the block, whose last line is then a
matplotlib figure. Comments, which a reader does not see, may stand right before a block:

<!-- expect: error < 0.1 -->    its numbers depend on rounding, so this holds in their place
<!-- trains -->                 in the live book, it runs only when the reader asks
<!-- adder: weights.npz -->     in the live book, the live adder stands below it, with those weights
"""

import re
from pathlib import Path

from act_numpy.course.book.delivery import repository_path

BLOCK = re.compile(
    r"(?P<comments>(?:^<!-- [^\n]* -->\n)*)"
    r"(?P<fenced>^```python\n(?P<code>.*?)^```\n)"
    r"(?:\n```output\n(?P<output>.*?)^```\n)?"
    r"(?P<picture>\n!\[[^\]]*\]\((?P<path>[^)]+)\)\n)?",
    re.DOTALL | re.MULTILINE,
)
Block = re.Match[str]


def chapter_files() -> dict[int, Path]:
    paths = sorted(repository_path("tutorials").glob("[0-9][0-9]-*.md"))
    return {int(path.name[:2]): path for path in paths}


def blocks_of(chapter: Path) -> list[Block]:
    return list(BLOCK.finditer(chapter.read_text("utf-8")))


def comments_on(block: Block, kind: str) -> list[str]:
    """What follows the colon, in each comment of this kind."""
    return re.findall(rf"<!-- {kind}:? ?(.*) -->", block["comments"])


def is_folded(block: Block) -> bool:
    above = block.string[: block.start()]
    return above.count("<details>") > above.count("</details>")
