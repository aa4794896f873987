"""Turn a chapter into a notebook that lives one folder further down."""

import re
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from tutorials.chapters import BLOCK

ANSWER = re.compile(r"(^<details>.*?^</details>\n)", re.DOTALL | re.MULTILINE)
CODE_OR_LINK = re.compile(r"^```.*?^```$|`[^`\n]*`|\]\((?P<target>[^)\s]+)\)", re.S | re.M)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# A figure made without pyplot shows as a line of text until the inline backend is switched on.
SHOW_FIGURES = "```python\n%matplotlib inline\n```\n\n"


def notebook_path(chapter: Path) -> Path:
    return chapter.parent / "notebooks" / f"{chapter.stem}.ipynb"


def to_notebook(chapter: Path) -> NotebookNode:
    parts = ANSWER.split(chapter.read_text(encoding="utf-8"))
    # The cells make their own outputs and pictures. An answer stays text, so that it stays folded.
    parts[::2] = [BLOCK.sub(r"\g<fenced>", part) for part in parts[::2]]
    parts[1::2] = [f"<!-- #region -->\n{answer}<!-- #endregion -->\n" for answer in parts[1::2]]
    text = CODE_OR_LINK.sub(relinked, "".join(parts))
    text = text.replace("```python\n", SHOW_FIGURES + "```python\n", 1)

    notebook = jupytext.reads(text, fmt="md")
    notebook.metadata = NotebookNode(kernelspec=NotebookNode(KERNEL))
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", NotebookNode()  # random ids would fill diffs
    return notebook


def relinked(match: re.Match[str]) -> str:
    target = match["target"]
    if target is None or re.match(r"#|\w+:", target):
        return match[0]
    if re.fullmatch(r"\d\d-[\w-]+\.md", target):
        return f"]({target.removesuffix('.md')}.ipynb)"
    return f"](../{target})"
