"""Write files whole or not at all."""

import csv
import io
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from act_numpy.files.folders import PARTIAL
from act_numpy.guards.limits import InputError


@contextmanager
def writing(path: Path, leftovers: list[Path]) -> Iterator[None]:
    """If the block fails, remove what it has begun, and name the file: a full disk does not."""
    try:
        yield
    except OSError as error:
        for leftover in leftovers:
            leftover.unlink(missing_ok=True)
        raise type(error)(f"cannot write {path} ({error.strerror or error})") from None


def write_atomically(path: Path, content: bytes) -> None:
    """A kill at any moment leaves either the old file or the new one."""
    target = path.resolve()  # a link stays a link
    partial = target.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")
    with writing(path, [partial]):
        with partial.open("wb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        for _ in range(4):
            with suppress(PermissionError):  # Windows refuses while a program has the file open
                partial.replace(target)
                return
            time.sleep(0.05)
        partial.replace(target)


def write_report(path: Path, content: bytes) -> Path:
    """A table or a figure. If a program holds the old one open, it gets a name beside that."""
    try:
        write_atomically(path, content)
    except PermissionError:
        path = path.with_stem(f"{path.stem}-{time.strftime('%Y%m%d-%H%M%S')}")
        write_atomically(path, content)
    return path


def write_new(contents: Mapping[Path, bytes]) -> None:
    """All of the files or none, and never over one that exists."""
    if taken := [path for path in contents if path.exists()]:
        raise InputError(f"{taken[0]} exists and may hold your work: choose another place")
    begun: list[Path] = []
    try:
        for path, content in contents.items():
            with writing(path, []):
                path.parent.mkdir(parents=True, exist_ok=True)
                begun.append(path)  # first, since Ctrl-C may come at any moment
                try:
                    with path.open("xb") as file:
                        file.write(content)
                except FileExistsError:
                    begun.remove(path)  # another program has just made it
                    raise
    except BaseException:
        for path in begun:
            with suppress(OSError):
                path.unlink()
        raise


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, (json.dumps(value, indent=1) + "\n").encode())


def as_csv(columns: list[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(errors="replace")
