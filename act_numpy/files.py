"""Writing files so that nothing is lost: whole or not at all, and never over the user's work."""

import csv
import io
import itertools
import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from act_numpy.validation import InputError

PathLike = str | os.PathLike[str]
PARTIAL = ".partial"


def writable_folder(path: PathLike) -> Path:
    """Make the folder and try it now, before any work is spent on what should go in it."""
    folder = Path(path).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder, suffix=PARTIAL).close()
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
    partial.replace(path)


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, (json.dumps(value, indent=1) + "\n").encode())


def write_csv(path: Path, columns: list[str], rows: Iterable[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(path, text.getvalue().encode())
