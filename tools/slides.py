"""Note which text and pictures slides.pdf was made from, so that a test can tell if it is stale."""

import hashlib
import re
from pathlib import Path

from tools.run_chapters import FOLDER

SAVED = Path(__file__).with_name("slides.sha256")


def fingerprint() -> str:
    text = (FOLDER / "slides.md").read_text("utf-8")
    files = ["slides.pdf", *re.findall(r"!\[.*?\]\((.+?)\)", text)]
    content = text.encode() + b"".join((FOLDER / name).read_bytes() for name in files)
    return hashlib.sha256(content).hexdigest()


if __name__ == "__main__":
    SAVED.write_text(fingerprint(), "utf-8")
