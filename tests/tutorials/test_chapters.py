import functools
import re

import pytest

from tutorials.chapters import FOLDER, find_chapters, run_chapter
from tutorials.diagrams import DIAGRAMS

every_chapter = pytest.mark.parametrize("chapter", find_chapters(), ids=lambda path: path.stem)
run_once = functools.cache(run_chapter)


@every_chapter
def test_printed_outputs_are_up_to_date(chapter):
    assert run_once(chapter).text == chapter.read_text("utf-8"), "stale: run `make notebooks`"


@every_chapter
def test_every_python_block_is_written_so_that_it_runs(chapter):
    text = chapter.read_text("utf-8")
    assert set(re.findall(r"^.*(?:```|~~~) *i?py.*$", text, re.M | re.I)) == {"```python"}
    assert text.count("```output") == len(
        re.findall(r"```python\n(?:(?!```).*\n)*```\n\n```o", text)
    )


@every_chapter
def test_no_comparison_or_threshold_was_recorded_as_false(chapter):
    outputs = re.findall(r"^```output\n(.*?)^```", chapter.read_text("utf-8"), re.S | re.M)
    assert not re.search(r"(^|: )False\b|\[(True, )*False(, \w+)*\]", "".join(outputs), re.M)


@every_chapter
def test_the_index_lists_it(chapter):
    assert f"]({chapter.name})" in (FOLDER / "README.md").read_text("utf-8")


def test_every_picture_can_be_remade():
    made = [path for chapter in find_chapters() for path in run_once(chapter).figures]
    made += [path for path, draw in DIAGRAMS.items() if draw().axes]
    assert sorted(made) == sorted(f"figures/{path.name}" for path in FOLDER.glob("figures/*.png"))


@pytest.mark.parametrize("page", sorted(FOLDER.glob("*.md")), ids=lambda path: path.stem)
def test_links_and_pictures_resolve(page, broken_links):
    assert broken_links(page.read_text("utf-8"), FOLDER) == []


def test_the_sums_done_on_paper_are_right():
    """Each line of chapter 7 that ends in `= arithmetic = number`, to within its rounding."""
    text = (FOLDER / "07-backward-by-hand.md").read_text("utf-8")
    sums = re.findall(r"= ([-−+×()\d. ]+) = ([−\d.]+)$", text, re.M)
    assert len(sums) > 15
    for arithmetic, result in sums:
        difference = f"{arithmetic} - ({result})".replace("−", "-").replace("×", "*")
        assert abs(eval(difference)) < 2e-4, arithmetic
