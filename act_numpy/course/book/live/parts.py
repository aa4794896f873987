"""Fetch the parts of the live book that others made, each at the version that we tested."""

import io
import posixpath
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from act_numpy.guards.limits import InputError

PYODIDE = "pyodide@314.0.8"
EDITOR = "prism-code-editor@5.4.0"
ZIP = "fflate@0.8.4"
CHARTS = "chart.js@4.6.4"
NUMPY = "numpy==2.6.0"
FOR_PYODIDE = "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"
EDITOR_FILES = (
    "index.js",
    "extensions/commands/index.js",
    "languages/python.js",
    "prism/languages/python.js",
    "layout.css",
)


def find_npm() -> str:
    npm = shutil.which("npm")
    if not npm:
        raise InputError(
            "the live book needs npm, to fetch Python for the browser. Install Node.js, which "
            "comes with npm, or leave out --live"
        )
    return npm


def fetch_parts(npm: str) -> dict[str, bytes]:
    """By their places among the book's static files."""
    pyodide = from_npm(npm, PYODIDE)
    editor = from_npm(npm, EDITOR)
    fflate = from_npm(npm, ZIP)
    charts = from_npm(npm, CHARTS)
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    wheel_name, wheel = fetched([*pip, *FOR_PYODIDE], NUMPY)
    return {
        # Some servers do not know that .mjs is JavaScript.
        "python/pyodide.js": pyodide["pyodide.mjs"],
        "python/pyodide.asm.js": pyodide["pyodide.asm.mjs"],
        "python/pyodide.asm.wasm": pyodide["pyodide.asm.wasm"],
        "python/pyodide-lock.json": pyodide["pyodide-lock.json"],
        "python/python_stdlib.zip": pyodide["python_stdlib.zip"],
        f"python/{wheel_name}": wheel,
        "live/chart/chart.js": charts["dist/chart.umd.min.js"],
        "licences/chart.js.txt": charts["LICENSE.md"],
        "live/zip/fflate.js": fflate["esm/browser.js"],
        "licences/fflate.txt": fflate["LICENSE"],
        "licences/numpy.txt": licences_in(wheel),
        "licences/prism-code-editor.txt": editor["LICENSE"],
    } | {f"live/editor/{name}": editor[f"dist/{name}"] for name in editor_files(editor)}


def fetched(command: list[str], package: str) -> tuple[str, bytes]:
    """The name and the content of the one file that the command downloads."""
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(
            [*command, package], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
        )
        if result.returncode:
            raise InputError(f"could not download {package}:\n{result.stderr.strip()}")
        (file,) = Path(folder).iterdir()
        return file.name, file.read_bytes()


def from_npm(npm: str, package: str) -> dict[str, bytes]:
    _, archive = fetched([npm, "pack", "--ignore-scripts", "--loglevel=error"], package)
    files = {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if file := tar.extractfile(member):
                files[member.name.removeprefix("package/")] = file.read()
    return files


def editor_files(package: dict[str, bytes]) -> list[str]:
    """Those that we use, and those that they import. The package has a thousand more."""
    names = list(EDITOR_FILES)
    for name in names:  # it grows as we go
        for path in re.findall(r'^import .*"(.+)";', package[f"dist/{name}"].decode(), re.M):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
            if imported not in names:
                names.append(imported)
    return names


def licences_in(wheel: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        names = [name for name in archive.namelist() if re.search("info/licenses/.*[^/]$", name)]
        return b"\n\n".join(f"{name}\n\n".encode() + archive.read(name) for name in names)
