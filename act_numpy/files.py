"""Files and folders: written whole or not at all, and read however an editor saved them."""

import codecs
import csv
import io
import itertools
import json
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from act_numpy.validation import InputError

PathLike = str | os.PathLike[str]
PARTIAL = ".partial"


def as_path(path: PathLike) -> Path:
    # Path.expanduser would raise an error for a mistyped ~name.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def writable_folder(path: PathLike) -> Path:
    """Make the folder and try it now, before any work is spent on what should go in it."""
    folder = as_path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial = folder / f".trial.{os.getpid()}{PARTIAL}"
        trial.touch()
        trial.unlink(missing_ok=True)
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        raise InputError(
            f"cannot write to the folder {folder} ({reason}): choose another"
        ) from None
    return folder


def new_numbered_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2, … that does not exist yet."""
    parent = writable_folder("runs")
    for number in itertools.count(1):
        folder = parent / f"{name}-{number}"
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def is_empty(folder: Path) -> bool:
    return all(path.name.endswith(PARTIAL) for path in folder.iterdir())


def write_atomically(path: Path, content: bytes) -> None:
    """A kill at any moment leaves either the old file or the new one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    for tries_left in reversed(range(5)):
        try:
            partial.replace(path)
            return
        except PermissionError:  # Windows refuses while another program has the file open
            if not tries_left:
                partial.unlink()
                raise
            time.sleep(0.05)


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, (json.dumps(value, indent=1) + "\n").encode())


def write_csv(path: Path, columns: list[str], rows: Iterable[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(path, text.getvalue().encode())


def decoded(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return content.decode("utf-32", "replace")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    for encoding, high_bytes in ("utf-16-le", content[1::2]), ("utf-16-be", content[::2]):
        if high_bytes.count(0) > len(high_bytes) / 2:  # no mark, but ASCII letters show the order
            return content.decode(encoding, "replace")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")  # what older Windows editors write
