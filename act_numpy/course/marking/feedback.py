"""A file for each student that agrees with their mark, and a zip that a platform can hand back."""

import json
import re
from textwrap import indent

from act_numpy.course.marking.marked import Marked
from act_numpy.course.marking.names import told_apart
from act_numpy.course.marking.upload import GradebookEntry
from act_numpy.files.zips import zipped

ZIP = "feedback.zip"


def feedback_files(marked: list[Marked], cells: dict[str, GradebookEntry]) -> dict[str, bytes]:
    """The zip goes with the upload, so a late batch sends nobody's feedback a second time."""
    files = {}
    replies: dict[str, bytes] = {}
    for stem, entry in zip(told_apart(map(file_stem, marked)), marked, strict=True):
        cell = cells.get(entry.row.name)
        kept = cell.kept if cell else ""
        text = f"{feedback(entry, kept)}\n"
        files[f"{stem}.feedback.txt"] = as_file(text, "feedback.txt")
        is_news = cell.changes if cell else entry.is_sure
        if is_news:
            replies |= {w.reply: as_file(text, w.reply) for w in entry.row.work if w.reply}
    if replies:
        files[ZIP] = zipped(replies)
    return files


def as_file(text: str, name: str) -> bytes:
    """Canvas gives feedback the name of the student's own file, so it must open as that kind."""
    content = text.encode(errors="replace")
    if name.lower().endswith(".zip"):
        return zipped({"feedback.txt": content})
    if name.lower().endswith(".ipynb"):
        cell = {"cell_type": "markdown", "metadata": {}, "source": indent(text, "    ")}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook).encode()
    return content


def file_stem(entry: Marked) -> str:
    platforms_id = next((work.id for work in entry.row.work if work.id), entry.row.id)
    stem = "_".join(filter(None, [entry.row.name[:40], platforms_id[:30]]))
    return re.sub(r'[<>:"/\\|?*]', "_", stem)


def feedback(entry: Marked, kept: str) -> str:
    if entry.is_sure and not kept:
        return entry.feedback
    lines = [f"Your earlier mark stands: {kept}"] if kept else []
    if not entry.row.work:
        lines.append("No new work was submitted." if kept else "No work was submitted.")
    elif entry.is_sure:
        lines.append(entry.heading)
        lines += [f"{exercise}: {mistake}" for exercise, mistake in entry.mistakes.items()]
    else:
        # The reason may name a classmate.
        lines.append("This work has no mark yet. Your teacher has been told why.")
        if entry.shows_despite_doubts and not kept:
            lines += ["Here is what the check found. Its score is not final.", "", entry.feedback]
    return "\n".join(lines)
