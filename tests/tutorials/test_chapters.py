import builtins
import functools
import re
import symtable
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from act_numpy.course.book.chapters import BLOCK, blocks_of
from act_numpy.course.book.live import figures
from act_numpy.course.exercises.catalogue import EXERCISES as CATALOGUE
from act_numpy.course.exercises.catalogue import LIVE_CHAPTERS
from act_numpy.course.exercises.checking.calling import NotRightYet
from act_numpy.course.exercises.readers_file.statements import by_name, statements_in
from act_numpy.course.exercises.reference import SOURCE
from tests.tutorials.drawn import assert_same
from tools import slides
from tools.diagrams import DIAGRAMS
from tools.run_chapters import (
    FOLDER,
    can_run,
    find_chapters,
    number,
    readers_folder,
    run_block,
    run_chapter,
    shape_of,
)

every_chapter = pytest.mark.parametrize("chapter", find_chapters(), ids=lambda path: path.stem)


def marks_for_running(chapter):
    if number(chapter) in [*range(1, 8), 13, 17]:  # they do not train
        return []
    return [pytest.mark.slow, pytest.mark.xdist_group(chapter.stem)]


def running(chapters):
    params = [pytest.param(c, marks=marks_for_running(c), id=c.stem) for c in chapters]
    return pytest.mark.parametrize("chapter", params)


@functools.cache
def run_once(chapter):
    if not can_run(chapter):
        pytest.skip("needs PyTorch")
    return run_chapter(chapter, keep_numbers=True)


@running(find_chapters())
def test_printed_outputs_are_up_to_date(chapter):
    assert run_once(chapter).text == chapter.read_text("utf-8"), "stale: run `make tutorials`"


@every_chapter
def test_every_python_block_is_written_so_that_it_runs(chapter):
    text = chapter.read_text("utf-8")
    assert set(re.findall(r"^.*(?:```|~~~) *i?py.*$", text, re.M | re.I)) == {"```python"}
    assert text.count("```output") == len(
        re.findall(r"```python\n(?:(?!```).*\n)*```\n\n```o", text)
    )


@every_chapter
def test_outputs_hold_no_failed_comparison_and_print_on_a_windows_pipe(chapter):
    outputs = "".join(re.findall(r"^```output\n(.*?)^```", chapter.read_text("utf-8"), re.S | re.M))
    assert not re.search(r"(^|: )False\b|\[(True, )*False(, \w+)*\]", outputs, re.M)
    assert outputs.isascii()


@every_chapter
def test_every_hidden_comment_belongs_to_a_block(chapter):
    text = chapter.read_text("utf-8")
    assert text.count("<!--") == sum(
        block["comments"].count("<!--") for block in BLOCK.finditer(text)
    )


@running(find_chapters())
def test_the_exercise_edition_is_current_and_its_stubs_fail_where_the_answers_pass(chapter, capsys):
    nbformat = pytest.importorskip("nbformat")
    pytest.importorskip("jupytext")
    from tools.to_notebook import EXERCISES, notebook_path, to_notebook

    cells = nbformat.read(notebook_path(chapter, EXERCISES), as_version=4).cells
    assert cells == to_notebook(chapter, EXERCISES).cells, "stale: run `make tutorials`"
    checked = []
    for before, cell in pairwise(cells):
        if call := re.search(r"^check\((.*)\)$", cell.source, re.M):
            checked += call[1].split(", ")
            names = dict(run_once(chapter).namespace)
            with readers_folder(chapter):
                Path("my_act.py").write_text(SOURCE, "utf-8")  # a place to stop imports from it
                exec(cell.source, names)
            assert set(capsys.readouterr().out.splitlines()) == {"Right."}
            with readers_folder(chapter), pytest.raises(NotRightYet, match="in the cell above"):
                Path("cell.py").write_text(code := f"{before.source}\n{cell.source}", "utf-8")
                exec(
                    compile(code, Path("cell.py").resolve(), "exec"),
                    dict(run_once(chapter).namespace),
                )
            capsys.readouterr()
    its_own = [e for e in CATALOGUE if e.chapter == number(chapter) and not e.source]
    assert checked == [function for exercise in its_own for function in exercise.functions]


@pytest.mark.parametrize("chapter", find_chapters()[7:9], ids=lambda path: path.stem)
def test_a_fresh_kernel_goes_on_from_the_place_to_stop(chapter):
    _, rest = chapter.read_text("utf-8").split("## A place to stop")
    statements = statements_in("\n".join(block["code"] for block in BLOCK.finditer(rest)))
    used = {name for statement in statements for name in statement.uses}
    imported = {line.split()[-1] for statement in statements for line in statement.imports}
    assert used - by_name(statements).keys() - imported - set(dir(builtins)) == set()


def assigned(code):
    """The names that a block sets, other than by importing."""
    symbols = symtable.symtable(code, "block", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


@running(find_chapters())
def test_what_a_later_block_needs_is_set_by_one_block_alone(chapter):
    """The harness itself spoils every other name between two blocks."""
    blocks = BLOCK.finditer(chapter.read_text("utf-8"))
    counts = Counter(name for block in blocks for name in assigned(block["code"]))
    namespace = run_once(chapter).namespace
    lasting = [name for name in counts if not isinstance(namespace.get(name, 0.5), float)]
    assert [name for name in lasting if counts[name] > 1] == []


@pytest.mark.parametrize("chapter", find_chapters()[:7], ids=lambda path: path.stem)
def test_any_block_can_be_run_again_after_the_last(chapter):
    """The later chapters train for too long to do this, and the test above stands in."""
    namespace = dict(run_once(chapter).namespace)
    text = chapter.read_text("utf-8")
    with readers_folder(chapter):
        for block in reversed(list(BLOCK.finditer(text))):
            lines_above = "\n" * text.count("\n", 0, block.start("code"))
            printed, _ = run_block(lines_above + block["code"], chapter, namespace)
            assert shape_of(printed) == shape_of(block["output"] or "")


def test_the_slides_are_made_from_todays_text_and_pictures():
    assert slides.SAVED.read_text("utf-8") == slides.fingerprint(), "stale: run `make slides`"


@every_chapter
def test_the_index_lists_it(chapter):
    assert f"]({chapter.name})" in (FOLDER / "README.md").read_text("utf-8")


def test_every_picture_is_made_by_a_block_or_is_a_diagram():
    made = [block["path"] for c in find_chapters() for block in blocks_of(c) if block["picture"]]
    made += [path for path, draw in DIAGRAMS.items() if draw().axes]
    assert sorted(made) == sorted(f"figures/{path.name}" for path in FOLDER.glob("figures/*.png"))


def draws_in_the_live_book(chapter):
    draws = any(block["picture"] for block in blocks_of(chapter))
    return draws and number(chapter) in LIVE_CHAPTERS


@running(filter(draws_in_the_live_book, find_chapters()))
def test_the_live_books_stand_in_draws_what_matplotlib_draws(chapter, monkeypatch):
    """The block runs again on the arrays that it had, all but its training and its files."""
    result = run_once(chapter)
    monkeypatch.setattr("act_numpy.plots.gradients.Picture", figures.Figure)
    for block in (block for block in blocks_of(chapter) if block["picture"]):
        names = result.names_after[block["path"]]
        names = names | {"Figure": figures.Figure, "ListedColormap": figures.ListedColormap}
        *statements, last = statements_in(block["code"])
        for statement in statements:
            if not re.search(r"\btrain_|np\.(load|savez)", statement.text):
                exec(statement.text, names)
        panels = eval(last.text, names).as_data()["panels"]
        for ax, panel in zip(result.figures[block["path"]].axes, panels, strict=True):
            assert_same(ax, panel)


@pytest.mark.parametrize("page", sorted(FOLDER.glob("*.md")), ids=lambda path: path.stem)
def test_links_and_pictures_resolve(page, broken_links):
    assert broken_links(page.read_text("utf-8"), FOLDER) == []


def test_the_sums_done_on_paper_are_right():
    """Each row of chapter 7 that has a value and its arithmetic, to within its rounding."""
    text = (FOLDER / "07-backward-by-hand.md").read_text("utf-8")
    sums = re.findall(
        r"^\| \$\S+\$ \| ([−\d.]+) \| ([−+×()\d. ]+ [−+×] [−+×()\d. ]+) \|$", text, re.M
    )
    assert len(sums) > 25
    for result, arithmetic in sums:
        difference = f"{arithmetic} - ({result})".replace("−", "-").replace("×", "*")
        assert abs(eval(difference)) < 2e-4, arithmetic
