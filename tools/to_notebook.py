"""Turn a chapter into notebooks one folder further down: a worked one, and one with stubs."""

import base64
import posixpath
import re
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from act_numpy.course.book.chapters import BLOCK
from act_numpy.course.book.delivery import first_cell
from act_numpy.course.book.editions import exercise_cells, worked_cells
from act_numpy.course.book.website import SITE
from act_numpy.course.exercises.reference import BY_CHAPTER
from tools.run_chapters import number

ANSWER = re.compile(r"(^<details>.*?^</details>\n)", re.DOTALL | re.MULTILINE)
TERMINAL = re.compile(r"^```sh\n.*?^```\n", re.DOTALL | re.MULTILINE)
CODE_OR_LINK = re.compile(r"^```.*?^```$|`[^`\n]*`|\]\((?P<target>[^)\s]+)\)", re.S | re.M)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
WORKED = "notebooks"
EXERCISES = "exercises"
LIVE_NOTE = "*In the book, which is this course as a website, you can play with this figure.*"


def notebook_path(chapter: Path, edition: str = WORKED) -> Path:
    """A chapter with no exercise has one notebook, which is among the exercises."""
    folder = edition if number(chapter) in BY_CHAPTER else EXERCISES
    return chapter.parent / folder / f"{chapter.stem}.ipynb"


def to_notebook(chapter: Path, edition: str = WORKED) -> NotebookNode:
    edition = notebook_path(chapter, edition).parent.name
    cells_of = worked_cells if edition == WORKED else exercise_cells

    def cells(block: re.Match[str]) -> str:
        parts = cells_of(block["code"], number(chapter))
        return "\n".join(f"```python\n{part.strip()}\n```\n" for part in parts if part.strip())

    parts = ANSWER.split(chapter.read_text(encoding="utf-8"))
    parts = [with_live_notes(part) for part in parts]
    # The cells make their own outputs and pictures. An answer stays text, so that it stays folded.
    parts[::2] = [BLOCK.sub(cells, part) for part in parts[::2]]
    parts[::2] = [TERMINAL.sub(lambda block: as_text(block[0]), part) for part in parts[::2]]
    parts[1::2] = [as_text(re.sub("<!-- .*", "", answer)) for answer in parts[1::2]]
    text = CODE_OR_LINK.sub(lambda match: relinked(match, chapter.parent, edition), "".join(parts))

    notebook = jupytext.reads(f"```python\n{first_cell()}\n```\n\n{text}", fmt="md")
    notebook.metadata = NotebookNode(kernelspec=NotebookNode(KERNEL))
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"  # random ids would fill diffs
        cell.metadata = NotebookNode()
    return notebook


def with_live_notes(markdown: str) -> str:
    scripts = "".join(path.read_text("utf-8") for path in SITE.glob("static/*.js"))
    for picture in set(re.findall(r'inPlaceOf\("(.+?)"', scripts)):
        markdown = markdown.replace(f"/{picture})\n", f"/{picture})\n\n{LIVE_NOTE}\n")
    return markdown


def as_text(markdown: str) -> str:
    """Or jupytext would make cells of the code in it."""
    return f"<!-- #region -->\n{markdown}<!-- #endregion -->\n"


def relinked(match: re.Match[str], folder: Path, edition: str) -> str:
    target = match["target"]
    if target is None or re.match(r"#|\w+:", target):
        return match[0]
    if target.endswith(".png"):  # inside the notebook, so that it can be uploaded alone
        return (
            f"](data:image/png;base64,{base64.b64encode((folder / target).read_bytes()).decode()})"
        )
    if re.fullmatch(r"\d\d-[\w-]+\.md", target):
        notebook = notebook_path(folder / target, edition)
        return f"]({posixpath.relpath(notebook.as_posix(), (folder / edition).as_posix())})"
    return f"](../{target})"
