import pytest

from tools import run_chapters as chapters
from tools.run_chapters import run_chapter, shape_of

CODE = (
    "# Title\n\n```python\none_factor = 6\n```\n\nText.\n\n```python\nprint(one_factor * 7)\n```\n"
)
FRESH = CODE + "\n```output\n42\n```\n"
FIGURE = "```python\nfrom matplotlib.figure import Figure\nFigure()\n```\n"
PICTURE = "\n![Nothing.](figures/01-empty.png)\n"


def test_a_fresh_chapter_is_left_as_it_is(write_chapter):
    assert run_chapter(write_chapter(FRESH)).text == FRESH


@pytest.mark.parametrize(
    "stale",
    [FRESH.replace("42", "41"), CODE, FRESH.replace("\nText.", "\n```output\n6\n```\n\nText.")],
    ids=["wrong", "missing", "left over"],
)
def test_a_stale_output_is_caught_and_mended(write_chapter, stale):
    assert run_chapter(write_chapter(stale)).text == FRESH != stale


def test_an_error_in_an_answer_points_at_its_line(write_chapter):
    chapter = write_chapter("<details>\n\n```python\nx = 0\n1 / x\n```\n\n</details>\n")
    with pytest.raises(ZeroDivisionError) as caught:
        run_chapter(chapter)
    assert (caught.traceback[-1].path, caught.traceback[-1].lineno + 1) == (chapter, 5)


@pytest.mark.parametrize("text", [FIGURE, FRESH + PICTURE, "```python\n6 * 7\n```\n"])
def test_a_page_must_show_what_its_notebook_would(write_chapter, text):
    with pytest.raises(ValueError, match="ends in a figure exactly when"):
        run_chapter(write_chapter(text))


def test_the_build_finds_a_chapter_and_saves_its_figures(write_chapter, tmp_path, monkeypatch):
    pytest.importorskip("jupytext")
    from tools import build

    write_chapter(FIGURE + PICTURE)
    (tmp_path / "02-not-asked-for.md").write_text("```python\n1 / 0\n```\n")
    (tmp_path / "figures").mkdir()
    monkeypatch.setattr(chapters, "FOLDER", tmp_path)
    monkeypatch.setattr("sys.argv", ["build", "1"])
    build.main()
    saved = {path.name for path in (tmp_path / "figures").iterdir()}
    assert saved == {"01-empty.png", "01-steps-and-updates.png"}


def test_a_broken_link_is_found(broken_links, tmp_path):
    (tmp_path / "here.md").touch()
    text = "[a](here.md#top) ![b](gone.png) [c](#top) `f[0](x)`"
    assert broken_links(text, tmp_path) == ["gone.png"]


def test_training_may_move_a_wrong_digit_or_add_an_update():
    shape = shape_of("update  1   0 7 X\nupdate  2   . 7 4\n74\n")
    assert shape == shape_of("update  1   X X 4\n74\n")
    assert shape != shape_of("update  1   X 4\n74\n")


def test_only_a_trace_of_updates_may_have_more_rows():
    assert shape_of("tau 0.1\ntau 0.2\n") != shape_of("tau 0.1\n")


def test_a_short_name_does_not_outlive_its_block(write_chapter):
    text = run_chapter(write_chapter(CODE.replace("one_factor", "s_prev"))).text
    assert "```output\n3.5\n" in text


def test_numbers_from_training_may_vary_but_must_meet_what_is_expected(write_chapter):
    text = FRESH.replace(
        "```python\nprint", "<!-- expect: one_factor > 5 -->\n```python\nprint"
    ).replace("42", "41")
    assert run_chapter(write_chapter(text), keep_numbers=True).text == text
    assert run_chapter(write_chapter(text.replace("41", "oh 41")), keep_numbers=True).text != text
    with pytest.raises(AssertionError, match="one_factor > 7"):
        run_chapter(write_chapter(text.replace("one_factor > 5", "one_factor > 7")))
