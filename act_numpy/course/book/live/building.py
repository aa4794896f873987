"""The live book: the plain one, and with it Python, this package and the chapters' cells."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from act_numpy.course.book.chapters import chapter_files
from act_numpy.course.book.delivery import (
    INSTALL,
    PACKAGE,
    package_files,
    write_files,
)
from act_numpy.course.book.live.cells import cells_of, file_sections
from act_numpy.course.book.live.parts import fetch_parts, find_npm
from act_numpy.course.book.website import SITE, book_files, require_tools
from act_numpy.course.exercises.catalogue import EXERCISES, LIVE_CHAPTERS
from act_numpy.files.folders import PathLike, files_under, writable_folder

LIVE = SITE / "live"


def write_live_book(out: PathLike, install: str = INSTALL, students: bool = False) -> list[Path]:
    """Nothing is overwritten."""
    npm = find_npm()
    require_tools()
    parts = fetch_parts(npm)
    writable_folder(out)
    parts["python/act_numpy.zip"] = package_for_browser()
    parts |= {f"live/{path.name}": path.read_bytes() for path in files_under(LIVE / "static")}
    parts |= {f"licences/{path.name}": path.read_bytes() for path in files_under(LIVE / "licences")}
    site = book_files(install, students, LIVE)
    version = version_of(site | parts)
    parts["live/course.json"] = json.dumps(course(parts, version)).encode()
    parts["version.txt"] = version.encode()
    site |= {f"_static/{place}": part for place, part in parts.items()}
    site["serve.py"] = (LIVE / "serve.py").read_bytes()
    return write_files(with_versioned_scripts(site, version), out)


def version_of(files: dict[str, bytes]) -> str:
    return hashlib.sha256(b"".join(files[place] for place in sorted(files))).hexdigest()[:10]


def with_versioned_scripts(site: dict[str, bytes], version: str) -> dict[str, bytes]:
    """Their folder's name has the version, so that no cache can mix two books."""
    plain = "_static/live/"
    versioned = f"_static/live-{version}/"
    files = {}
    for place, content in site.items():
        if place.endswith(".html"):
            content = content.replace(plain.encode(), versioned.encode())
        files[place.replace(plain, versioned)] = content
    return files


def package_for_browser() -> bytes:
    files = package_files()
    for path in files_under(PACKAGE / "pretrained"):
        files[path.relative_to(PACKAGE.parent).as_posix()] = path
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for place, path in sorted(files.items()):
            archive.writestr(place, path.read_bytes())
    return content.getvalue()


def course(parts: dict[str, bytes], version: str) -> dict[str, Any]:
    """What the book's scripts must know before Python has loaded."""
    chapters = [
        {
            "number": number,
            "page": path.stem,
            "title": path.read_text("utf-8").partition("\n")[0].removeprefix("# "),
            "points": sum(exercise.points for exercise in EXERCISES if exercise.chapter == number),
            "cells": [asdict(cell) for cell in cells_of(number)],
        }
        for number, path in chapter_files().items()
        if number in LIVE_CHAPTERS
    ]
    downloads = [place for place in parts if place.endswith((".wasm", ".json", ".zip", ".whl"))]
    return {
        "version": version,
        "chapters": chapters,
        "sections": [asdict(section) for section in file_sections()],
        "wheel": next(place for place in parts if place.endswith(".whl")),
        "bytes": sum(len(parts[place]) for place in downloads),
    }
