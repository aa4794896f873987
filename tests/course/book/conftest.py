"""The book is built once, and read in a real browser."""

import os
import shutil
from importlib.util import find_spec

import pytest

from act_numpy.course.book import website as book

PHONE = {"width": 360, "height": 740}
OURS = "file:", "http://book.test/"  # a test that serves the book answers for this host itself
FIREFOX = {
    "channel": "moz-firefox",  # the system's own, and not Playwright's build
    "firefox_user_prefs": {
        "security.fileuri.strict_origin_policy": True,  # as a reader has it
        "browser.sessionhistory.max_total_viewers": 0,  # Playwright loses a page that Back restores
    },
}


def built(tmp_path_factory, **options):
    if not all(map(find_spec, book.TOOLS)):
        pytest.skip("needs the book extra")
    folder = tmp_path_factory.mktemp("a book")
    book.write_book(folder, **options)
    return folder


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return built(tmp_path_factory)


@pytest.fixture(scope="session")
def students_site(tmp_path_factory):
    return built(tmp_path_factory, install="/srv/act.whl", students=True)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    name = os.environ.get("TEST_BROWSER", "chromium")
    program = shutil.which(name) or pytest.skip(f"needs {name} on the PATH")
    with playwright.sync_playwright() as driver:
        if "firefox" in name:
            yield driver.firefox.launch(executable_path=program, **FIREFOX)
        else:
            yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A phone with no network. The test fails if the page complains, or asks for the network."""
    context = browser.new_context(viewport=PHONE, has_touch=True, offline=True)
    page = context.new_page()
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("console", lambda note: note.type == "error" and complaints.append(note.text))
    page.on("request", lambda ask: ask.url.startswith(OURS) or complaints.append(ask.url))
    yield page
    context.close()
    assert complaints == []
