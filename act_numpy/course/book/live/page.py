"""The page, as Python sees it from its worker: it shows what is printed, and stores the files."""

import io
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

from act_numpy.course.book.live.figures import Figure
from act_numpy.course.exercises.readers_file.saving import FILE

MOST_PRINTED = 50_000  # characters from one run of a cell
MOST_AT_ONCE = 200  # messages. Any more are gathered, so that the page can keep up
PAUSE = 0.1  # seconds


class Page:
    def __init__(self, send: Callable[[str], None]) -> None:
        self.send = send
        self.files: dict[str, str] = {}  # each in base64, as the page has it

    def tell(self, kind: str, **details: Any) -> None:
        self.send(json.dumps({"kind": kind, **details}))

    def show(self, figure: Figure) -> None:
        """A cell has one figure, which takes the place of any before it."""
        self.tell("figure", figure=figure.as_data())

    def take_files(self, stored: dict[str, str]) -> None:
        """The page's are the newest, since another tab may have saved them."""
        for name in self.files.keys() - stored.keys():
            Path(name).unlink(missing_ok=True)
        for name, content in stored.items():
            Path(name).write_bytes(b64decode(content))
        self.files = stored

    def store_files(self) -> None:
        paths = [path for path in Path().iterdir() if path.is_file() and path != FILE]
        here = {path.name: b64encode(path.read_bytes()).decode() for path in paths}
        for name in here.keys() | self.files.keys():
            if here.get(name) != self.files.get(name):
                self.tell("file", name=name, content=here.get(name))
        self.files = here


class Printer(io.TextIOBase):
    """Sends what a cell prints to the page. An endless loop must not flood it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.room = MOST_PRINTED
        self.waiting = ""
        self.messages = 0
        self.sent_at = 0.0

    def write(self, text: str) -> int:
        if self.room > 0:
            self.waiting += text[: self.room]
            self.room -= len(text)
            if self.room <= 0:
                self.waiting += "\n… The rest is not shown.\n"
        if self.messages < MOST_AT_ONCE or time.monotonic() > self.sent_at + PAUSE:
            self.send()
        return len(text)

    def send(self) -> None:
        if self.waiting:
            self.page.tell("printed", text=self.waiting)
            self.waiting = ""
            self.messages += 1
            self.sent_at = time.monotonic()
