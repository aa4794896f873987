import html
import re
import sys

import pytest

pytest.importorskip("jupytext")
pytest.importorskip("nbclient")
pytest.importorskip("ipykernel")

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from markdown_it import MarkdownIt
from nbclient import NotebookClient

from act_numpy.course.book.chapters import BLOCK
from act_numpy.course.book.delivery import first_cell
from act_numpy.course.exercises.catalogue import EXERCISES
from tools.run_chapters import FOLDER, as_shown, find_chapters, number, shape_of
from tools.to_notebook import ANSWER, LIVE_NOTE, notebook_path, to_notebook

every_chapter = pytest.mark.parametrize("chapter", find_chapters(), ids=lambda path: path.stem)


def stored(chapter):
    return nbformat.read(notebook_path(chapter), as_version=4)


@pytest.fixture(scope="module")
def execute(tmp_path_factory):
    """One kernel for all the notebooks, since starting it takes longer than most of them."""
    manager = AsyncKernelManager(kernel_name="python3")
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("notebooks"))}}
    client = NotebookClient(nbformat.v4.new_notebook(), manager, timeout=300, resources=folder)

    def run(notebook, chapter):
        setup = "%reset -f\nfrom act_numpy.course.my_file import catch_up\n"
        setup += f"catch_up({number(chapter)})"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
        client.nb = notebook
        return [output for cell in client.execute().cells[1:] for output in cell.get("outputs", [])]

    yield run
    client.kc.stop_channels()
    run_sync(manager.shutdown_kernel)(now=True)


def test_there_is_a_worked_notebook_only_for_a_chapter_with_exercises():
    with_exercises = {exercise.chapter for exercise in EXERCISES}
    assert {number(path) for path in FOLDER.glob("notebooks/*.ipynb")} == with_exercises


@every_chapter
def test_it_is_in_step_with_its_chapter(chapter):
    assert stored(chapter).cells == to_notebook(chapter).cells, "stale: run `make tutorials`"


@every_chapter
def test_its_links_and_pictures_resolve(chapter, broken_links):
    text = "\n".join(cell.source for cell in stored(chapter).cells if cell.cell_type == "markdown")
    assert broken_links(text, notebook_path(chapter).parent) == []
    assert ".png)" not in text and "<!--" not in text


@every_chapter
def test_its_formulas_outlast_a_parser_that_knows_no_mathematics(chapter):
    """GitHub's reads the Markdown first, and may find italics or a list in a formula."""

    def bare(text):
        return re.sub(r"[\s\\]", "", text)

    prose = re.sub(r"```.*?```|`[^`\n]*`", "", chapter.read_text("utf-8"), flags=re.S)
    parsed = bare(html.unescape(MarkdownIt().enable("table").render(prose)))
    formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", prose, re.S)
    assert [formula for formula in formulas if bare(formula) not in parsed] == []


def test_it_says_which_figures_are_live_in_the_book():
    texts = {
        number(c): "".join(cell.source for cell in to_notebook(c).cells) for c in find_chapters()
    }
    assert LIVE_NOTE in texts[4] and LIVE_NOTE not in texts[5]


# The later chapters train, which test_chapters.py does once.
@pytest.mark.slow
@pytest.mark.xdist_group("kernel")
@pytest.mark.parametrize("chapter", find_chapters()[:7], ids=lambda chapter: chapter.stem)
def test_a_kernel_shows_what_the_chapter_shows(chapter, execute):
    outputs = execute(stored(chapter), chapter)
    blocks = list(BLOCK.finditer(ANSWER.sub("", chapter.read_text("utf-8"))))
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    assert shape_of(as_shown(printed)) == shape_of(
        "".join(block["output"] or "" for block in blocks)
    )
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert len(pictures) == sum(bool(block["picture"]) for block in blocks)


def test_an_answer_stays_folded_in_one_text_cell(write_chapter):
    answer = "<details>\n\n```python\nprint(2)\n```\n\n```output\n2\n```\n\n</details>"
    cells = to_notebook(write_chapter(f"```python\nx = 1\n```\n\n{answer}\n")).cells
    assert [cell.source for cell in cells if cell.cell_type == "markdown"] == [answer]


def test_the_first_cell_says_how_to_install_only_if_the_import_fails(monkeypatch, capsys):
    code = first_cell("pip install 'my \"wheel\".whl'").replace("%matplotlib inline", "pass")
    exec(code, {})
    assert capsys.readouterr().out == ""
    monkeypatch.setitem(sys.modules, "act_numpy", None)
    exec(code, {})
    assert capsys.readouterr().out.endswith("%pip install 'my \"wheel\".whl'\n")
