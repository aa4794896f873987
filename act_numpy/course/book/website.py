"""The course and the manual as one website. Sphinx builds it from the delivered Markdown."""

import base64
import json
import posixpath
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection
from fnmatch import fnmatch
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from act_numpy.course.book.delivery import INSTALL, LINK, course_files, write_files
from act_numpy.files.folders import PathLike, files_under, writable_folder
from act_numpy.guards.limits import InputError

TOOLS = "sphinx", "myst_parser", "furo", "sphinx_copybutton", "sphinx-mathjax-offline"
SHIPPED = "furo", "sphinx", "sphinx_copybutton"  # their scripts and styles are in the book
SITE = Path(__file__).with_name("site")  # Sphinx's settings, and the scripts and styles
PARTS = {
    "Gradients by hand": ["0[1-3]-*.md"],
    "ACT": ["0[4-8]-*.md"],
    "Where it pays": ["09-*.md", "10-*.md", "grid-project.md"],
    "The paper's ending": ["11-*.md"],
    "Further, in any order": ["1[2-9]-*.md"],
    "Looking up": ["glossary.md"],
    "Practice": ["docs/by-hand.md", "docs/lab.md", "find-the-bug.md"],
    "Teaching": [
        "teaching-guide.md",
        "docs/marking-labs.md",
        "docs/classes.md",
        "docs/live-book.md",
    ],
    "The manual": [
        "docs/results.md",
        "docs/paper.md",
        "docs/library.md",
        "docs/gradient-checks.md",
        "docs/your-own.md",
        "docs/command-line.md",
        "docs/performance.md",
    ],
}


def write_book(out: PathLike, install: str = INSTALL, students: bool = False) -> list[Path]:
    """Nothing is overwritten."""
    require_tools()
    writable_folder(out)
    return write_files(book_files(install, students, SITE), out)


def require_tools() -> None:
    if not all(find_spec(tool) for tool in TOOLS):
        raise InputError(
            'the book needs the `book` extra. In a clone, run pip install ".[book]". Anywhere '
            f"else, run pip install {' '.join(TOOLS).replace('_', '-')}"
        )


def book_files(install: str, students: bool, settings: Path) -> dict[str, bytes]:
    """settings: the folder that has Sphinx's conf.py"""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source")
        site = Path(folder, "site")
        write_files(book_sources(course_files(install, students)), source)
        run_sphinx(source, site, settings)
        built = {path.relative_to(site).as_posix(): path.read_bytes() for path in files_under(site)}
    built[".nojekyll"] = b""  # or GitHub Pages leaves out the folder _static
    return built | {f"_static/licences/{tool}.txt": licence_of(tool) for tool in SHIPPED}


def licence_of(tool: str) -> bytes:
    installed = distribution(tool).files or []
    return b"\n".join(path.read_binary() for path in installed if path.stem == "LICENSE")


def run_sphinx(source: Path, site: Path, settings: Path) -> None:
    command = [
        sys.executable,
        "-m",
        "sphinx",
        "-q",
        "-W",
        "-c",
        str(settings),
        str(source),
        str(site),
    ]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise InputError(f"Sphinx could not build the book:\n{result.stderr}")


def book_sources(files: dict[str, bytes]) -> dict[str, bytes]:
    sources = dict(files)
    for place, content in files.items():
        if place.endswith(".py"):
            sources[page_of(place)] = source_page(place).encode()
        elif place.endswith(".ipynb"):
            del sources[place]
            sources[page_of(place)] = notebook_alone(content)
        elif place == "slides.md":
            sources[place] = slides_alone(content.decode(), files).encode()
        elif place.endswith(".md"):
            text = LINK.sub(link_to_page, content.decode())
            sources[place] = with_notebooks(text, place, files).encode()
    sources["index.md"] = sources.pop("README.md") + contents(files).encode()
    return sources


def page_of(path: str) -> str:
    """What a link must lead to in the book."""
    if path == "slides.md":
        return f"path:{path}"  # a download, since it is written for Marp
    path = re.sub(r"(notebooks/.*)\.ipynb$", r"\1-worked.ipynb", path)  # a download keeps no folder
    path = re.sub(r"\.py$", "-source.md", path)
    return re.sub(r"README\.md$", "index.md", path)


def link_to_page(link: re.Match[str]) -> str:
    if not link["path"]:
        return link[0]
    return f"[{link['text']}]({page_of(link['path'])}{link['part'] or ''})"


def notebook_alone(content: bytes) -> bytes:
    """A download has no files beside it, so a link to one becomes its text."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = LINK.sub(lambda link: link["text"] or link[0], cell["source"])
    return json.dumps(notebook, indent=1).encode()


def slides_alone(text: str, files: dict[str, bytes]) -> str:
    """With the pictures inside it. They go at the end, out of an editor's way."""
    for path in sorted(set(re.findall(r"\]\((\S+?\.png)\)", text))):
        text = text.replace(f"]({path})", f"][{path}]")
        text += f"\n[{path}]: data:image/png;base64,{base64.b64encode(files[path]).decode()}\n"
    return text


def source_page(place: str) -> str:
    name = posixpath.basename(place)
    title = place.replace("library/", "act_numpy/")
    return (
        "---\norphan: true\n---\n\n"
        f"# `{title}`\n\n"
        f"[Download {name}](path:{name})\n\n"
        f"```{{literalinclude}} {name}\n```\n"
    )


def with_notebooks(text: str, place: str, places: Collection[str]) -> str:
    """A chapter gets links to its notebooks, under its title."""
    notebook = place.replace(".md", ".ipynb")
    editions = {"notebook": f"exercises/{notebook}", "worked notebook": f"notebooks/{notebook}"}
    links = [f"[{name}]({page_of(path)})" for name, path in editions.items() if path in places]
    if not links:
        return text
    title, rest = text.split("\n", 1)
    return f"{title}\n\n{{.notebooks}}\nDownload the {' or the '.join(links)}.\n{rest}"


def contents(places: Collection[str]) -> str:
    text = ""
    for part, patterns in PARTS.items():
        pages = [
            place for pattern in patterns for place in sorted(places) if fnmatch(place, pattern)
        ]
        if pages:
            listed = "\n".join(pages)
            text += f"\n```{{toctree}}\n:caption: {part}\n:hidden:\n\n{listed}\n```\n"
    return text
