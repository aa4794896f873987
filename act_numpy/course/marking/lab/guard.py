"""Keep a submission to its scratch folder. This stops accidents and casual tricks, and no more."""

import os
import site
import sys
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from act_numpy.course.book.delivery import PACKAGE

REFUSED = "marking does not allow"
MOST_MEMORY = 4_000_000_000
LARGEST_FILE = 200_000_000
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Python's audit events, by what they do.
READS = "open", "os.listdir", "os.scandir"
CHANGES = ["os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink", "os.truncate"]
CHANGES += ["os.chmod", "os.chown", "os.utime", "os.setxattr", "sqlite3.connect"]
ESCAPES = ["socket.", "subprocess.", "os.system", "os.exec", "os.fork", "os.spawn", "os.kill"]
ESCAPES += ["os.posix_spawn", "os.startfile", "_winapi.Create", "ctypes.dlsym"]
# Windows's registry may be read, since importing matplotlib.pyplot does that.
ESCAPES += ["winreg.Create", "winreg.Delete", "winreg.Set", "winreg.LoadKey", "winreg.SaveKey"]


def confine_to(scratch: Path) -> None:
    """For the rest of this process's life."""
    os.environ |= {
        "MPLCONFIGDIR": str(scratch),
        "MPLBACKEND": "agg",
    }  # a window would wait for ever
    tempfile.tempdir = str(scratch)
    if sys.platform != "win32":
        import resource

        for limit, most in (resource.RLIMIT_AS, MOST_MEMORY), (resource.RLIMIT_FSIZE, LARGEST_FILE):
            with suppress(ValueError, OSError):  # not every system allows it
                resource.setrlimit(limit, (most, most))

    writable = [scratch.resolve(), Path(os.devnull).resolve()]
    readable = [*writable, *(folder.resolve() for folder in installed_python())]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith(tuple(ESCAPES)):
            raise PermissionError(f"{REFUSED} other programs or the network ({event})")
        if event in READS or event in CHANGES:
            is_change = event in CHANGES or (event == "open" and arguments[2] & WRITING)
            for path in arguments[: 1 if event in READS else 2]:
                if is_outside(path, writable if is_change else readable):
                    raise PermissionError(f"{REFUSED} files outside the submission ({path})")

    sys.addaudithook(audit)


def installed_python() -> list[Path]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [site.getusersitepackages(), f"{sys.base_prefix}/DLLs"]
    return [*map(Path, folders), Path(np.__file__).parents[1], PACKAGE]


def is_outside(path: Any, folders: list[Path]) -> bool:
    if not isinstance(path, str | bytes | os.PathLike):  # an open file, or no path at all
        return False
    return not any(Path(os.fsdecode(path)).resolve().is_relative_to(f) for f in folders)
