"""The Python of the live book, without a browser."""

import json
import sys
from base64 import b64decode, b64encode
from dataclasses import asdict

import pytest

from act_numpy.course.book.live.cells import PageCell, cells_of, file_sections, key_of
from act_numpy.course.book.live.page import MOST_AT_ONCE, MOST_PRINTED, Page
from act_numpy.course.book.live.sections import KEPT, REST, drafts_from, migrated
from act_numpy.course.book.live.worker import Worker
from act_numpy.course.exercises.catalogue import EXERCISES, LIVE_CHAPTERS
from act_numpy.course.exercises.readers_file.statements import LABEL, by_name, statements_in
from act_numpy.course.exercises.reference import REFERENCE, SOURCE, kept_up_to
from tests.course.exercises.readers_files import FILES
from tests.course.stored import FIXTURES

SECTIONS = file_sections()
ANSWERS = drafts_from(SOURCE, SECTIONS)
LINEAR = "linear_forward,linear_backward"


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("my_act", None)


def joined(drafts, sections=SECTIONS):
    return "".join(f"{s.heading}\n\n{drafts.get(s.key, s.code)}\n\n\n" for s in sections)


class Tab:
    """Plays the page's part."""

    def __init__(self, cells=(), chapter=0, files=None):
        self.cells = list(cells)
        self.chapter = chapter
        self.files = {} if files is None else files
        self.drafts = {}
        self.heard = []
        self.worker = Worker(Page(self.hear))

    def hear(self, text):
        self.heard.append(message := json.loads(text))
        if message["kind"] == "file":
            self.files[message["name"]] = message["content"]

    def ask(self, method, **arguments):
        self.heard.clear()
        self.worker.answer(json.dumps([method, arguments, self.files]))
        return self.heard[-1].get("error") or self.heard[-1]["result"]

    def shown(self, verdict):
        printed = "".join(message["text"] for message in self.heard if message["kind"] == "printed")
        return printed + verdict.removeprefix("Done.")

    def run(self, number, text=None):
        cells = self.cells[:number] if number > 0 else self.cells
        if text is not None:
            self.drafts[cells[-1].key] = text
        drafts = [
            {"number": n, "text": self.drafts.get(cell.key, cell.code)}
            | {name: getattr(cell, name) for name in ("functions", "trains", "is_folded")}
            for n, cell in enumerate(cells, 1)
        ]
        file = joined(self.drafts)
        return self.shown(self.ask("run", file=file, chapter=self.chapter, cells=drafts))

    def check(self, key, text):
        self.drafts[key] = text
        place = [section.key for section in SECTIONS].index(key)
        start, end = (joined(self.drafts, SECTIONS[:n]).count("\n") for n in (place, place + 1))
        file = joined(self.drafts)
        return self.shown(
            self.ask("check", file=file, start=start, end=end, functions=key.split(","))
        )

    def read(self, content):
        sections = list(map(asdict, SECTIONS))
        content = b64encode(content).decode()
        return self.ask("read", name="mine.py", content=content, sections=sections)


def page_with(*codes, trains=(), folded=(), files=None):
    cells = [
        PageCell(str(n), n, code, trains=n in trains, is_folded=n in folded)
        for n, code in enumerate(codes, 1)
    ]
    return Tab(cells, files=files)


def chapter(number):
    return Tab(cells_of(number), number)


# The file


def test_the_editors_hold_all_that_the_chapters_keep_with_the_exercises_as_stubs():
    made = by_name(statements_in(joined({})))
    kept = [name for name in kept_up_to(LIVE_CHAPTERS[-1]) if name != "sigmoid"]
    assert list(made) == ["np", *kept]
    exercises = [name for e in EXERCISES if e.chapter in LIVE_CHAPTERS for name in e.functions]
    assert {name for name in made if made[name].is_stub} == set(exercises)


def test_no_two_cells_share_a_key_and_a_changed_cell_gets_a_new_one():
    cells = [cell for number in LIVE_CHAPTERS for cell in cells_of(number)]
    assert len({cell.key for cell in cells}) == len(cells)
    assert key_of(1, "x = 1") != key_of(1, "x = 2")
    assert cells_of(1)[-1].key == "1-0" and LINEAR in ANSWERS  # as every release has stored them


def test_right_answers_in_the_editors_earn_every_point():
    scores = Tab().ask("marks", file=joined(ANSWERS))
    assert sum(scores.values()) == sum(e.points for e in EXERCISES if e.chapter in LIVE_CHAPTERS)


@pytest.mark.parametrize("text", ["", "def linear_froward(x, W, b):\n    return x"])
def test_check_judges_what_is_in_the_editor_now(text):
    tab = Tab()
    assert tab.check(LINEAR, ANSWERS[LINEAR]) == "Right."
    assert "linear_forward: not written yet" in tab.check(LINEAR, text)


def test_check_shows_the_try_outs_of_its_own_editor_alone():
    tab = Tab()
    tab.drafts["running_parity"] = "print('other')\nbroken("
    shown = tab.check(LINEAR, ANSWERS[LINEAR] + "\nprint('mine')\n1 / 0")
    assert shown.startswith("mine\nRight.") and shown.count("was skipped") == 1


def test_a_download_loads_into_the_same_editors_finished_or_not():
    drafts = {section.key: section.code for section in SECTIONS}
    drafts[LINEAR] = "# why?\ndef linear_froward(x,\n\nprint(1)  # τ"
    drafts["running_parity"] = ""
    drafts[REST] = "K = 1"
    assert Tab().read(joined(drafts).encode()) == drafts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_function_from_a_notebook_comes_to_its_editor_with_its_helpers(encoding):
    own = "TWO = 2  # τ\ndef running_parity(x):\n    return mod(np.cumsum(x == 1), TWO) * (x != 0)"
    text = f"from operator import mod\n{own}\n{REFERENCE['bits_for'].text}\n"
    tab = Tab()
    tab.drafts = tab.read(text.replace("\n", "\r\n").encode(encoding))
    assert tab.drafts["running_parity"] == own and "def bits_for" in tab.drafts[REST]
    assert tab.check("running_parity", own) == "Right."


def test_a_helper_stays_above_a_function_that_moves_to_an_earlier_editor():
    cell = REFERENCE["rnn_cell_forward"].text
    text = f"same = lambda f: f\n{REFERENCE['linear_forward'].text}\n@same\n{cell}\n"
    assert sum(Tab().ask("marks", file=joined(drafts_from(text, SECTIONS))).values()) == 5 + 3


@pytest.mark.parametrize("name", FILES)
def test_loading_loses_no_line(name):
    text, _ = FILES[name]
    assert set(text.split("\n")) <= set(joined(drafts_from(text, SECTIONS)).split("\n"))


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b'{"cells": []}', "mine.py has none of the course's functions"),
        (b"PK\x03\x04", "mine.py is not plain text"),
        (b"# Zo\xeb\ndef running_parity(x): pass", "save it as UTF-8"),
    ],
)
def test_a_file_that_would_be_of_no_use_is_refused(content, why):
    assert why in Tab().read(content)


def test_what_a_release_stored_moves_into_the_editors_and_keeps_its_marks():
    stored = json.loads((FIXTURES / "released_browser_storage.json").read_text("utf-8"))
    file = b64decode(stored["act-numpy/file/my_act.py"]).decode()
    typed = {key.split("/")[-1]: text for key, text in stored.items() if "/draft/" in key}
    drafts = migrated(file, typed, SECTIONS)
    assert all(text in drafts[key] for key, text in typed.items())
    assert "my own slack" in drafts["has_halted"] and LABEL in file and LABEL not in joined(drafts)
    assert [key for key in drafts if KEPT in drafts[key]] == ["running_parity"]
    assert sum(Tab().ask("marks", file=joined(drafts)).values()) == 2 + 6
    assert migrated(file, drafts, SECTIONS) == drafts


# The other cells


def test_the_cells_above_run_first_without_a_word_and_follow_their_edits():
    tab = page_with("size = 3\nprint('unasked')", "def f():\n    return size", "f()")
    assert tab.run(3) == "3\n"
    tab.drafts["1"] = "size = 5"
    assert tab.run(3) == "5\n"


def test_a_name_has_the_value_that_running_in_order_gives():
    tab = page_with("x = [1]", "x.append(2)\nx", "x = 'lower'", "x.upper()")
    assert [tab.run(n) for n in (2, 2, 4, 2)] == ["[1, 2]\n", "[1, 2]\n", "'LOWER'\n", "[1, 2]\n"]


def test_a_folded_answer_changes_nothing_outside_itself():
    tab = page_with("N = [1]", "N.append(2)\nN", "N", folded=[2])
    assert (tab.run(2), tab.run(3)) == ("[1, 2]\n", "[1]\n")


def test_nothing_trains_until_the_reader_asks_and_meanwhile_its_names_do_not_exist():
    tab = page_with("w = 'old'", "w = 'trained'", "w", trains=[2])
    assert tab.run(3).endswith("not defined\nCell 2 trains, so it runs only when you run it.")
    tab.run(2)
    assert tab.run(3) == tab.run(3) == "'trained'\n"


def test_a_long_loop_of_the_readers_own_above_is_cut_short_and_saves_nothing():
    loop = "w = [0]\nfor _ in range(10**6):\n    w[0] += 1\nopen('w.txt', 'w').write('half')"
    tab = page_with(loop, "w")
    assert "Cell 1 was cut short: it takes long" in tab.run(2) and tab.files == {}


def test_a_broken_cell_stops_only_those_that_need_it():
    tab = page_with("def f(:", "f()", "2")
    assert "Cell 1 was cut short: SyntaxError" in tab.run(2) and tab.run(3) == "2\n"


def test_what_the_code_saves_is_stored_at_once_and_the_newest_is_used():
    codes = (
        "from pathlib import Path",
        "Path('w').write_text('1')\n1 / 0",
        "w = Path('w').read_text()",
        "w",
    )
    first = page_with(*codes, trains=[2])
    first.run(2, "Path('w').write_text('1')\nprint('saved')")
    assert [message["kind"] for message in first.heard][:2] == ["file", "printed"]
    after_reload = page_with(*codes, trains=[2], files=first.files)
    assert after_reload.run(4) == "'1'\n"
    first.files["w"] = b64encode(b"2").decode()  # another tab has trained again
    assert after_reload.run(4) == "'2'\n"


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("x = 1\nf(0)", "cell 2, line 2: f(0)\ncell 1, line 2: return 1 / x\nZeroDivisionError"),
        ("print(1)\nif x\n    pass", "cell 2, line 2: if x\nSyntaxError: expected ':'"),
        ("import numpy\nnumpy.stack([])", "cell 2, line 2: numpy.stack([])\nValueError"),
        ("raise SystemExit", "cell 2, line 1: raise SystemExit\nSystemExit"),
    ],
)
def test_an_error_shows_the_readers_lines(code, shown):
    assert page_with("def f(x):\n    return 1 / x", code).run(2).startswith(shown)


def test_a_flood_of_printing_is_gathered_and_cut_short():
    tab = page_with("for n in range(50_000): print(n)")
    assert MOST_PRINTED < len(tab.run(1)) < MOST_PRINTED + 50 and len(tab.heard) < 5 * MOST_AT_ONCE


def test_a_reference_solution_stands_in_for_a_stub_but_never_for_half_of_a_pair():
    tab = chapter(2)
    shown = tab.run(-1, "len(linear_forward(np.ones((1, 1)), np.ones((1, 1)), 0))")
    assert "Reference solutions stand in" in shown and shown.endswith("2\n")
    tab.drafts[LINEAR] = REFERENCE["linear_forward"].text
    assert "NameError" in tab.run(-1, "linear_backward")


def test_a_later_cell_names_the_readers_exercise_that_fails():
    tab = chapter(5)
    tab.drafts["halting_distribution_backward"] = (
        "def halting_distribution_backward(dp, dR, N): return dp"
    )
    assert "not right yet: halting_distribution_backward (chapter 4)" in tab.run(1)


def test_chapter_11_asks_nothing_of_chapters_9_and_10():
    tab = chapter(11)
    others = {cell.key for number in (9, 10) for cell in cells_of(number)}
    tab.drafts = {key: text for key, text in ANSWERS.items() if key not in others}
    tab.drafts["add_by_watching"] = "def add_by_watching(w, top, bottom, M): return 0, 0"
    assert tab.run(-1, "1") == "1\n"
    earlier = chapter(10)
    earlier.drafts = tab.drafts
    assert "add_by_watching (chapter 10)" in earlier.run(-1, "1")


def test_the_lstms_sigmoid_leaves_a_readers_own_alone():
    tab = chapter(11)
    tab.drafts["running_parity"] = "def sigmoid(z, slope=False): return 7"
    assert tab.run(-1, "import my_act; print(my_act.sigmoid(0))").endswith("7\n")


@pytest.mark.parametrize("number", LIVE_CHAPTERS)
def test_a_reader_who_has_written_and_trained_nothing_can_use_the_last_cell(number):
    names = [name for cell in cells_of(number) for name in cell.functions]
    tab = chapter(number)
    assert tab.run(-1, f"all(map(callable, [{', '.join(names)}]))").endswith("True\n")
    assert tab.files == {}
