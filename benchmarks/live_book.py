"""Take the live book in Chromium as a reader would, and print how long each button took.

python -m benchmarks.live_book build/live-book [CHAPTER ...]
"""

import shutil
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from act_numpy.course.book.chapters import chapter_files
from act_numpy.course.book.live.cells import PageCell, cells_of, file_sections
from act_numpy.course.book.live.sections import drafts_from
from act_numpy.course.exercises.catalogue import LIVE_CHAPTERS
from act_numpy.course.exercises.reference import SOURCE
from tools.serving import served

if TYPE_CHECKING:
    from playwright.sync_api import CDPSession, Page

MOST_MILLISECONDS = 30 * 60_000
HAS_ENDED = "(result) => ['done', 'failed'].includes(result.dataset.state)"


def processor_seconds(browser: "CDPSession") -> float:
    """Of the pages and their workers. Unlike the clock, it hardly counts what else is running."""
    processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes if process["type"] == "renderer")


def press(page: "Page", number: int, cell: PageCell, browser: "CDPSession") -> None:
    box = page.locator(f"#cell-{number}")
    box.locator(".run").focus()
    clock_at_start = time.perf_counter()
    processor_at_start = processor_seconds(browser)
    page.keyboard.press("Enter")
    page.wait_for_function(HAS_ENDED, arg=box.locator(".result").element_handle(), polling=100)
    clock = time.perf_counter() - clock_at_start
    processor = processor_seconds(browser) - processor_at_start
    if box.locator("[data-state=failed]").count():
        sys.exit(f"Cell {number} failed:\n{box.locator('.result').inner_text()}")
    what = "checked" if cell.reference else "trained" if cell.trains else "ran"
    print(f"  cell {number:2}  {what:8} {clock:6.1f} s   processor {processor:6.1f} s", flush=True)


def take_chapter(page: "Page", address: str, chapter: int, browser: "CDPSession") -> None:
    print(f"Chapter {chapter}, where the first cell loads Python")
    answers = drafts_from(SOURCE, file_sections())
    page.goto(f"{address}/{chapter_files()[chapter].stem}.html")
    page.locator("#cell-1").wait_for()
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for number, cell in enumerate(cells_of(chapter), 1):
        if cell.reference:
            page.get_by_label(f"The code of cell {number}", exact=True).fill(answers[cell.key])
        press(page, number, cell, browser)


if __name__ == "__main__":
    from playwright.sync_api import sync_playwright

    with served(Path(sys.argv[1])) as address, sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"))
        print("Chromium", chromium.version)
        page = chromium.new_page()
        page.set_default_timeout(MOST_MILLISECONDS)
        for chapter in list(map(int, sys.argv[2:])) or LIVE_CHAPTERS:
            take_chapter(page, address, chapter, chromium.new_browser_cdp_session())
