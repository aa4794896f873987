"""The live book in a real browser, on a phone's screen, with every other host refused."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from base64 import b64decode
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

import pytest

from act_numpy.course.book import website as book
from act_numpy.course.book.chapters import chapter_files
from act_numpy.course.book.live import parts
from act_numpy.course.book.live.building import write_live_book
from act_numpy.course.book.live.cells import cells_of, file_sections
from act_numpy.course.book.live.sections import drafts_from
from act_numpy.course.exercises.catalogue import EXERCISE_OF, LIVE_CHAPTERS
from act_numpy.course.exercises.readers_file.statements import LABEL
from act_numpy.course.exercises.reference import SOURCE
from tests.course.exercises.readers_files import CHAPTERS, FILES
from tests.course.stored import FIXTURES
from tools.serving import QuietHandler, served

PATIENCE = 180_000  # milliseconds, for a busy machine
ANSWERS = drafts_from(SOURCE, file_sections())
MY_PARITY = "def running_parity(x):\n    return np.cumsum(x == 1) % 2 * (x != 0)  # τ\n"
QUICK_ADDER = """
rng = np.random.default_rng(0)
w = adder_weights(rng, H=8, b_h=-2)
paper_weights = w | {"W_h": rng.normal(size=(1, 8)), "W_n": 3 * w["W_n"].T}
np.savez("paper_weights.npz", **paper_weights)
top, bottom = np.array([[0, 4, 8, 1, 7], [0, 2, 5, 9, 6]])
digits, N, _, _ = run_adder(paper_weights, top, bottom, 15)
print(int("".join(map(str, digits))), N.tolist())
"""


@pytest.fixture(scope="module")
def live_site(tmp_path_factory):
    if not (all(map(find_spec, book.TOOLS)) and shutil.which("npm")):
        pytest.skip("needs npm and the book extra")
    folder = tmp_path_factory.mktemp("a host") / "a course"
    write_live_book(folder, students=True)
    return folder


class OldServer(QuietHandler):
    """It knows nothing of WebAssembly, or of any type that the plain book does not need."""

    def guess_type(self, path):
        is_known = path.endswith((".html", ".js", ".css", ".png"))
        return super().guess_type(path) if is_known else "application/octet-stream"


@pytest.fixture(scope="module")
def address(live_site):
    with served(live_site.parent, OldServer) as host:
        yield f"{host}/{live_site.name.replace(' ', '%20')}/"


@pytest.fixture
def context(browser, address):
    context = browser.new_context(base_url=address, viewport={"width": 390, "height": 800})
    context.set_default_timeout(PATIENCE)
    complaints = []

    def refuse(route):
        complaints.append(route.request.url)
        route.abort()

    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
    context.route("**/tex-svg.js*", lambda route: route.fulfill())  # formulas take their time
    context.on("weberror", lambda error: complaints.append(error.error.message))
    yield context
    context.close()
    assert complaints == []


@pytest.fixture
def tab(context):
    return context.new_page()


def visit(tab, chapter):
    tab.goto(f"{chapter_files()[chapter].stem}.html")
    box_of(tab, cells_of(chapter)[-1]).wait_for()


def cell_for(function):
    cells = cells_of(EXERCISE_OF[function].chapter)
    return next(cell for cell in cells if function in cell.functions)


def number_of(cell):
    (cells,) = [cells_of(chapter) for chapter in LIVE_CHAPTERS if cell in cells_of(chapter)]
    return cells.index(cell) + 1


def box_of(tab, cell):
    return tab.locator(f"#cell-{number_of(cell)}")


def editor(tab, cell):
    return tab.get_by_label(f"The code of cell {number_of(cell)}", exact=True)


def press(tab, cell, name):
    box_of(tab, cell).get_by_role("button", name=name).click()


def load(tab, text, name="my_act (1).py"):
    content = text.encode() if isinstance(text, str) else text
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    tab.locator("input[type=file]").set_input_files(file)
    return tab.get_by_text(re.compile(f"Loaded {re.escape(name)}|Nothing was loaded")).inner_text()


def wait_for_text(tab, cell, text):
    tab.wait_for_function(
        "([editor, text]) => editor.value === text", arg=[editor(tab, cell).element_handle(), text]
    )


def start(tab, cell, text=None):
    if text is not None:
        editor(tab, cell).fill(text)
    box_of(tab, cell).locator(".run").click()


def result_of(tab, cell):
    return box_of(tab, cell).locator("[data-state=done], [data-state=failed]").inner_text()


def run(tab, cell, text=None):
    start(tab, cell, text)
    return result_of(tab, cell)


def download(tab, button, name):
    if tab.context.browser.browser_type.name == "firefox":
        pytest.skip("Playwright misses the downloads that a script starts in Firefox")
    with tab.expect_download() as started:
        tab.get_by_role("button", name=button, exact=True).click()
    assert started.value.suggested_filename == name
    return Path(started.value.path())


def my_act(tab):
    return download(tab, "Download my_act.py", "my_act.py").read_text("utf-8")


def all_work(tab):
    return download(tab, "Download all my work", "my_act_work.zip")


def test_without_npm_it_says_so_and_writes_nothing(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    reply = cli("tutorials", "book", "--html", "--live")
    assert reply.code == 2 and "needs npm" in reply.err and not Path("book").exists()
    assert "--html --live" in cli("tutorials", "book", "--live").err


@pytest.mark.slow
def test_a_download_that_fails_is_named_and_nothing_is_written(cli, monkeypatch):
    pytest.importorskip("sphinx")
    monkeypatch.setattr(parts.shutil, "which", lambda name: parts.sys.executable)  # no npm at all
    reply = cli("tutorials", "book", "--html", "--live")
    assert f"could not download {parts.PYODIDE}" in reply.err and not Path("book").exists()


def test_it_is_small_and_has_its_licences(live_site):
    assert sum(path.stat().st_size for path in live_site.rglob("*")) < 35_000_000
    licences = live_site / "_static" / "licences"
    for name in re.findall(r"^\S+\.txt", (licences / "README.txt").read_text(), re.M):
        assert "Copyright" in (licences / name).read_text("utf-8").title()
    assert not [*live_site.rglob("teaching*")] and (live_site / ".nojekyll").exists()


def test_from_a_folder_it_is_the_plain_book_and_says_how_to_serve_it(live_site, browser):
    with browser.new_context(offline=True) as context:  # Firefox reports the scripts it refuses
        tab = context.new_page()
        tab.goto((live_site / f"{chapter_files()[1].stem}.html").as_uri())
        assert "python serve.py" in tab.locator(".notice").inner_text()
        assert "count_so_far" in tab.locator("article").inner_text()
        assert tab.locator(".cell").count() == 0


def test_every_chapter_has_its_cells_with_the_solutions_folded_away_and_loads_no_python(tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    for chapter in LIVE_CHAPTERS:
        visit(tab, chapter)
        shown = tab.locator("article").inner_text()
        assert tab.locator(".cell").count() == len(cells_of(chapter))
        assert LABEL not in shown and "refuses to store" not in tab.locator("body").inner_text()
        assert shown.count("This is our picture") == sum(cell.draws for cell in cells_of(chapter))
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert [url for url in asked if "/python/" in url] == []


def test_from_a_wrong_answer_to_the_marks_of_the_downloaded_file(tab, cli):
    cell = cell_for("rnn_cell_backward")
    right = ANSWERS[cell.key].replace("du = dz", "du = dz  # mine")
    visit(tab, 2)
    assert "What is the slope of tanh" in run(tab, cell, right.replace("1 - s**2", "1 - s"))
    shown = run(tab, cell, right.replace("du = dz", "du = oops"))
    line = my_act(tab).split("\n").index("    du = oops  # mine") + 1
    assert f"line {line}: du = oops" in shown
    assert run(tab, cell, right) == "Right."

    tab.reload()
    assert (editor(tab, cell).input_value(), result_of(tab, cell)) == (right, "Right.")
    editor(tab, cell).fill(right + "\n# and more")
    assert box_of(tab, cell).locator(".result").inner_text().startswith("Out of date")
    visit(tab, 3)
    source = "import inspect\nprint(inspect.getsource(rnn_cell_backward))"
    assert "# mine" in run(tab, cells_of(3)[-1], source)

    tab.goto("index.html")
    points = EXERCISE_OF["rnn_cell_backward"].points
    tab.locator("#your-progress tr", has_text="2. ").get_by_text(f"{points} / ").wait_for()
    Path("my_act.py").write_text(my_act(tab), "utf-8")
    assert json.loads(cli("lab", "check", "my_act.py", "--json").out)["score"] == points


def test_stop_ends_an_endless_loop_and_loses_no_text(tab):
    cell = cell_for("running_parity")
    spare = cells_of(1)[-1]
    visit(tab, 1)
    start(tab, spare, "while True:\n    print('<b>bold</b>')")
    box_of(tab, spare).get_by_text("The rest is not shown").wait_for()
    editor(tab, cell).fill("import numpy as np\n" + MY_PARITY)  # while the loop runs
    tab.keyboard.press("Control+.")
    assert tab.evaluate("document.activeElement.value").endswith(MY_PARITY)
    assert re.fullmatch(r".*\n<b>bold</b>\n.*Stopped\.", result_of(tab, spare), re.S)
    assert "Right." in run(tab, cell)
    assert "loop never end" in run(tab, cell, "def running_parity(x):\n    while True: pass")


def test_an_attempt_that_was_replaced_comes_back_in_one_step(tab):
    forward = cell_for("mean_field_forward")
    backward = cell_for("mean_field_backward")
    visit(tab, 5)
    editor(tab, forward).fill("# first")
    press(tab, forward, "Start again")
    editor(tab, forward).fill("# second")
    box_of(tab, backward).get_by_text("Show the reference").click()
    press(tab, backward, "Use it")
    assert my_act(tab).count(LABEL) == 2
    for attempt in "# second", "# first", "# second":
        press(tab, forward, "Bring back")
        assert editor(tab, forward).input_value() == attempt


def test_a_file_gets_the_verdicts_that_it_gets_from_lab_check(context, tab):
    """Python is slow to start, so the chapters stay open while one file after another is loaded."""
    tabs = {chapter: context.new_page() for chapter in CHAPTERS}
    for chapter in CHAPTERS:
        visit(tabs[chapter], chapter)
    tab.goto("index.html")
    tab.on("dialog", lambda question: question.accept())
    for number, (text, wrong) in enumerate(FILES.values()):
        load(tab, text, f"{number}.py")
        not_right = set()
        for chapter in CHAPTERS:
            for cell in (cell for cell in cells_of(chapter) if cell.reference):
                wait_for_text(tabs[chapter], cell, drafts_from(text, file_sections())[cell.key])
                if "Right." not in run(tabs[chapter], cell):
                    not_right.add(EXERCISE_OF[cell.functions[0]].number)
        assert not_right == wrong


def test_a_part_of_python_that_does_not_come_is_reported(context, tab):
    context.route("**/*.wasm?v=*", lambda route: route.fulfill(status=404))
    visit(tab, 1)
    assert re.search("the server has no .*wasm", run(tab, cells_of(1)[0]))


def test_the_editor_works_by_keyboard_and_does_not_trap_it(tab):
    spare = cells_of(1)[-1]
    visit(tab, 1)
    editor(tab, spare).focus()
    tab.keyboard.type("if x:\ny")
    for key in "Enter", "Tab", "z", "Escape", "Tab":
        tab.keyboard.press(key)
    assert editor(tab, spare).input_value() == "if x:\n    y\n        z"
    assert box_of(tab, spare).locator(".token.keyword").inner_text() == "if"
    assert tab.evaluate("document.activeElement.textContent") == "Run"
    for key in "Shift+Tab", "Shift+Enter":
        tab.keyboard.press(key)
    assert tab.get_by_role("button", name="Stop").is_visible()


def test_drafts_outlast_back_and_a_closed_tab_and_two_tabs_share_them(context, tab):
    first, second, *_ = cells_of(2)
    other = context.new_page()
    visit(tab, 2)
    visit(other, 2)
    editor(tab, first).fill("# one")
    editor(other, second).fill("# two")
    wait_for_text(other, first, "# one")
    visit(tab, 3)
    editor(other, first).fill("# three")
    other.close()
    tab.go_back()
    wait_for_text(tab, first, "# three")
    wait_for_text(tab, second, "# two")


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
)
def test_a_browser_that_refuses_storage_is_named_before_the_reader_types(browser, address, refusal):
    spare = cells_of(1)[-1]
    with browser.new_context(base_url=address) as context:  # here the theme's own script complains
        tab = context.new_page()
        tab.add_init_script(refusal)
        visit(tab, 1)
        box_of(tab, spare).scroll_into_view_if_needed()
        assert 0 < tab.get_by_text("refuses to store").bounding_box()["y"] < 720
        editor(tab, spare).fill("# still here")
        assert editor(tab, spare).input_value() == "# still here"


def test_what_a_release_stored_appears_in_the_editors_whole(tab):
    stored = json.loads((FIXTURES / "released_browser_storage.json").read_bytes())
    tab.goto("glossary.html")
    tab.evaluate("(items) => Object.assign(localStorage, items)", stored)
    tab.goto("index.html")
    tab.locator("#your-progress tr", has_text="1. ").get_by_text("✓").wait_for()
    shown = []
    for chapter in 1, 2, 4:
        visit(tab, chapter)
        shown += tab.locator(".cell textarea").evaluate_all("(all) => all.map((e) => e.value)")
    typed = [text for key, text in stored.items() if "/draft/" in key]
    assert all(any(text in editor for editor in shown) for text in [*typed, "TWO = 2  # τ"])
    with zipfile.ZipFile(all_work(tab)) as work:
        assert b"an attempt that I gave up" in work.read("my_act_replaced.txt")
        assert work.read("paper_weights.npz") == b64decode(
            stored["act-numpy/file/paper_weights.npz"]
        )


def test_loading_names_what_it_would_replace_and_that_can_be_had_back(tab):
    cell = cell_for("running_parity")
    visit(tab, 1)
    editor(tab, cell).fill("# my draft")
    tab.goto("index.html")
    questions = []
    tab.once("dialog", lambda question: (questions.append(question.message), question.dismiss()))
    assert load(tab, MY_PARITY) == "Nothing was loaded."
    assert "Chapter 1: running_parity" in questions[0] and "Chapter 2" not in questions[0]

    tab.once("dialog", lambda question: question.accept())
    load(tab, MY_PARITY)
    tab.locator("#your-progress tr", has_text="1. ").get_by_text("✓").wait_for()
    visit(tab, 1)
    assert editor(tab, cell).input_value() == MY_PARITY.strip()
    press(tab, cell, "Bring back")
    assert editor(tab, cell).input_value() == "# my draft"


def test_a_reader_who_opens_chapter_8_directly_sees_it_train(tab):
    cell = next(cell for cell in cells_of(8) if cell.trains)
    visit(tab, 8)
    start(tab, cell)
    box = box_of(tab, cell)
    tab.get_by_text(re.compile(r"Run 1: iteration \d+ of 4000, .* left")).wait_for()
    box.locator(".own-figure").get_by_text("train_on_parity(M=1, rate=0.05)").wait_for()
    assert box.locator(".result").get_attribute("data-state") == "running"
    assert "Reference solutions stand in" in box.inner_text()
    tab.get_by_role("button", name="Stop").click()
    assert result_of(tab, cell).endswith("Stopped.")
    assert tab.evaluate("document.activeElement.textContent") == "Train"


def test_ripple_starts_from_the_readers_think_and_is_stored_only_once_it_is_edited(tab):
    think = cell_for("think_forward")
    ripple = cell_for("ripple_forward")
    visit(tab, 9)
    assert editor(tab, ripple).input_value() == ripple.code
    visit(tab, 8)
    editor(tab, think).fill(f"{think.reference}  # mine")
    visit(tab, 9)
    started = f"{ANSWERS[think.key].replace('think_', 'ripple_')}  # mine"
    assert editor(tab, ripple).input_value() == started
    assert "not written yet" in run(tab, ripple)
    stored = f"localStorage['act-numpy/draft/{ripple.key}']"
    assert tab.evaluate(stored) is None

    editor(tab, ripple).fill(f"{started}!")
    assert tab.evaluate(stored) == f"{started}!"
    press(tab, ripple, "Start again")
    wait_for_text(tab, ripple, started)
    assert tab.evaluate(stored) is None


def test_the_readers_own_weights_drive_the_adder_and_outlast_a_reload(tab):
    cell = next(cell for cell in cells_of(9) if 'np.savez("paper_weights.npz"' in cell.code)
    visit(tab, 9)
    assert tab.locator(".own-adder:visible").count() == 0
    shown = run(tab, cell, QUICK_ADDER)
    assert "Done." in shown
    tab.reload()
    adder = tab.locator(".own-adder:visible").first
    adder.get_by_role("button", name="an easy sum").click()
    said = re.search(r"says (\d+)", adder.get_by_text("The network says").inner_text())[1]
    N = ", ".join(adder.locator("tfoot td").all_inner_texts())
    assert f"{said} [{N}]" in shown


def test_a_picture_follows_the_readers_edit_and_outlasts_a_reload_and_a_move(browser, address, tab):
    cell = next(cell for cell in cells_of(3) if "loglog" in cell.code)
    charted = "(canvas) => Chart.getChart(canvas).data.datasets.map(({ data }) => data.length)"
    mine = cell.code.replace("0, 53)", "0, 7)\nnp.savez('mine.npz', deltas)").replace(
        'float32"', '<b>"'
    )
    reminder = tab.get_by_text("only in this browser")
    visit(tab, 3)
    assert reminder.is_hidden()
    assert "central, <b>" in run(tab, cell, mine)
    assert tab.get_by_text("This is our picture").first.is_hidden()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")

    tab.reload()
    assert box_of(tab, cell).locator("canvas").evaluate(charted) == [7, 7, 7]
    assert reminder.is_visible()
    work = all_work(tab).read_bytes()
    assert reminder.is_hidden()
    editor(tab, cell).fill("# changed")
    assert "Out of date" in box_of(tab, cell).locator("[data-state=stale]").inner_text()
    assert reminder.is_visible()

    with browser.new_context(base_url=address) as elsewhere:
        other = elsewhere.new_page()
        other.set_default_timeout(PATIENCE)
        other.goto("index.html")
        other.evaluate("localStorage['act-numpy/file/mine.npz'] = btoa('newer')")
        other.once("dialog", lambda question: question.accept())
        assert "Loaded" in load(other, work, "my_act_work.zip")
        visit(other, 3)
        assert editor(other, cell).input_value() == mine
        assert box_of(other, cell).locator("canvas").evaluate(charted) == [7, 7, 7]
        with zipfile.ZipFile(all_work(other)) as moved:
            assert moved.read("earlier_mine.npz") == b"newer"
            assert moved.read("mine.npz").startswith(b"PK")


def test_the_work_is_written_to_a_real_file_as_the_reader_goes_on(tab):
    """No test can press the system's dialog, so the file lies in the site's private folder."""
    file = "navigator.storage.getDirectory().then((f) => f.getFileHandle('w', { create: true }))"
    visit(tab, 1)
    if not tab.evaluate("Boolean(window.showSaveFilePicker)"):
        pytest.skip("this browser cannot save to a file")
    tab.evaluate(f"() => {{ window.showSaveFilePicker = () => {file} }}")
    editor(tab, cells_of(1)[-1]).fill("# one")
    tab.get_by_role("button", name="Save as I work").click()
    tab.get_by_text("only in this browser").wait_for(state="hidden")
    visit(tab, 2)
    editor(tab, cell_for("linear_forward")).fill("# two")
    tab.get_by_text("only in this browser").wait_for(state="hidden")
    read = f"async () => [...new Uint8Array(await (await (await {file}).getFile()).arrayBuffer())]"
    with zipfile.ZipFile(io.BytesIO(bytes(tab.evaluate(read)))) as work:
        assert b"# two" in work.read("my_act.py") and b"# one" in work.read("cells.json")


def test_a_page_that_was_open_during_a_rebuild_asks_for_a_reload(context, tab):
    visit(tab, 1)
    context.route("**/version.txt", lambda route: route.fulfill(body="another"))
    assert "rebuilt" in run(tab, cells_of(1)[-1], "1")
    assert tab.locator(".dock").get_by_text("Reload it").is_visible()


@pytest.mark.parametrize(
    ("files", "answer", "why"),
    [
        ("**/_static/**", {"status": 404}, ".nojekyll"),
        ("**/chapter.js", {"content_type": "text/plain", "body": ""}, "as text/plain"),
        ("**/chapter.js", {"content_type": "text/javascript", "body": "new ?"}, "Safari 16.4"),
    ],
)
def test_a_page_that_cannot_start_says_why(browser, address, files, answer, why):
    with browser.new_context(base_url=address) as context:
        context.route(files, lambda route: route.fulfill(**answer))
        tab = context.new_page()
        tab.goto(f"{chapter_files()[1].stem}.html")
        tab.get_by_text("The code cannot be run").wait_for()
        assert why in tab.locator("article").inner_text()


def test_its_own_server_sends_scripts_as_scripts_whatever_the_system_says(live_site):
    as_on_windows = "import mimetypes, runpy; mimetypes.add_type('text/plain', '.js')"
    code = f"{as_on_windows}; runpy.run_path({str(live_site / 'serve.py')!r})"
    with subprocess.Popen([sys.executable, "-c", code, "0"], stdout=subprocess.PIPE) as server:
        try:
            port = re.search(rb":(\d+)", server.stdout.readline())[1].decode()
            with urlopen(f"http://127.0.0.1:{port}/_static/live.js") as script:
                assert script.headers["Content-Type"] == "text/javascript"
        finally:
            server.kill()


def test_an_input_method_keeps_its_keys_and_translation_leaves_the_code_alone(tab):
    visit(tab, 1)
    box = editor(tab, cells_of(1)[-1])
    box.fill("if True:")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert box.input_value() == "if True:"
    box.dispatch_event("keydown", {"key": "Enter"})
    assert box.input_value() == "if True:\n    "
    assert not any(
        tab.locator(".token, .verdict").evaluate_all("(all) => all.map((e) => e.translate)")
    )


def test_on_a_phone_the_editors_text_is_too_large_to_be_zoomed_into(browser, address):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot give Firefox a touch screen")
    with browser.new_context(base_url=address, has_touch=True) as context:
        visit(tab := context.new_page(), 1)
        size = editor(tab, cells_of(1)[-1]).evaluate("(box) => getComputedStyle(box).fontSize")
        assert size == "16px"
