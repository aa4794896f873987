"""Write the course into a folder: chapters, pictures, notebooks, and what they link to."""

import json
import posixpath
import re
from pathlib import Path

from act_numpy.files.folders import PathLike, files_under, writable_folder
from act_numpy.files.writing import write_new

PACKAGE = Path(__file__).parents[2]
INSTALL = "pip install PATH_OR_URL_OF_ACT_NUMPY"
PLACEHOLDER_NOTE = re.compile(r"^In place of `PATH_OR_URL_OF_ACT_NUMPY`.*\n", re.M)
WRITE_COURSE = "act-numpy tutorials course"
FOR_MAINTAINERS = "docs/maintaining.md"
FOR_TEACHERS = (
    "docs/classes.md",
    "docs/live-book.md",
    "docs/marking-labs.md",
    "tutorials/grid_solution.py",
    "tutorials/notebooks/",
    "tutorials/slides.",  # the PDF has the speaker's notes too
    "tutorials/teaching-guide.md",
)
FIRST_CELL = """\
# Run this cell first.
import os
import sys

# Our matrices are too small to gain from threads. NumPy reads these once, when it loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
try:
    import act_numpy
except ImportError:
    print("act-numpy is not installed. Run this in a new cell, and then restart the kernel:")
    print({line!r})
else:
    %matplotlib inline
if "google.colab" in sys.modules:
    # Colab gives each notebook a machine of its own, so my_act.py has to live on your Drive.
    from google.colab import drive

    drive.mount("/content/drive")
    os.makedirs("/content/drive/MyDrive/act-numpy", exist_ok=True)
    os.chdir("/content/drive/MyDrive/act-numpy")"""
LINK = re.compile(
    r"```.*?```|`[^`\n]*`|\[(?P<text>[^\[\]]*)\]\((?P<path>[^)#:\s]+)(?P<part>#[^)]*)?\)", re.S
)
HIDDEN_COMMENT = re.compile(r"^<!-- .* -->\n", re.M)
# An item of a list that starts with a link, or a link that follows another after a comma.
ENTRY = re.compile(
    r"^- \[[^\]]*\]\((?P<item>[^)#]+)\).*\n|(?<=\)), \[\w+\]\((?P<next>[^)#]+)\)", re.M
)


def install_line(install: str) -> str:
    """For a notebook, where only %pip is sure to install into its own kernel."""
    line = re.sub(r"^[%!]? *(uv |\S+ -m |\S*[/\\])?pip[\d.]* ", "%pip ", install.strip())
    if not (line.startswith(("%", "!")) or " install " in line):  # a path or a URL alone
        line = f'%pip install "{line}"' if re.match("[^-\"'].* ", line) else f"%pip install {line}"
    return line


def first_cell(install: str = INSTALL) -> str:
    return FIRST_CELL.format(line=install_line(install))


def with_setup(first_page: str, install: str, students: bool) -> str:
    """The commands under "Setup" lead to this package, and to this edition."""
    if install != INSTALL:
        first_page = PLACEHOLDER_NOTE.sub("", first_page)
        first_page = first_page.replace(INSTALL, install_line(install).lstrip("%!"))
    if students:
        first_page = first_page.replace(WRITE_COURSE, f"{WRITE_COURSE} --students")
    return first_page


def repository_path(name: str) -> Path:
    """A path of the repository. A wheel has the tutorials and the docs inside the package."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


def package_files() -> dict[str, Path]:
    """By their places in a zip."""
    return {path.relative_to(PACKAGE.parent).as_posix(): path for path in PACKAGE.rglob("*.py")}


def place_of(name: str, students: bool = False) -> str | None:
    """Where a path of the repository goes, if it is delivered at all."""
    top, _, rest = name.partition("/")
    if name == FOR_MAINTAINERS or (students and name.startswith(FOR_TEACHERS)):
        return None
    # A folder called act_numpy would be imported in place of the installed package.
    return {"tutorials": rest, "docs": name, "act_numpy": f"library/{rest}"}.get(top)


def names_under(top: str) -> list[str]:
    folder = repository_path(top)
    return [f"{top}/{path.relative_to(folder).as_posix()}" for path in files_under(folder)]


def course_files(install: str = INSTALL, students: bool = False) -> dict[str, bytes]:
    """The course, the manual and the source that they link to, by their places."""
    waiting = names_under("tutorials") + names_under("docs")
    contents: dict[str, bytes] = {}
    while waiting:
        name = waiting.pop()
        place = place_of(name, students)
        if not place or place in contents:
            continue
        content = repository_path(name).read_bytes()
        if name.endswith(".md"):
            text = repository_path(name).read_text("utf-8")
            text = HIDDEN_COMMENT.sub("", text)
            if place == "README.md":
                text = with_setup(text, install, students)
            content = relinked(text, name, students, waiting).encode()
        elif name.endswith(".ipynb"):
            notebook = json.loads(content)
            notebook["cells"][0]["source"] = first_cell(install)
            for cell in notebook["cells"]:
                if cell["cell_type"] == "markdown":
                    cell["source"] = relinked("".join(cell["source"]), name, students, waiting)
            content = json.dumps(notebook, indent=1).encode()
        contents[place] = content
    return contents


def write_files(contents: dict[str, bytes], out: PathLike) -> list[Path]:
    """Nothing is overwritten."""
    folder = writable_folder(out)
    by_path = {folder / place: content for place, content in contents.items()}
    write_new(by_path)
    return sorted(by_path)


def write_tutorials(out: PathLike, install: str = INSTALL, students: bool = False) -> list[Path]:
    return write_files(course_files(install, students), out)


def without_link(text: str, target: str) -> str:
    """For a file that is not delivered. The reader is told where it is."""
    if text.startswith("`"):  # the name of a test says that itself
        return text
    if target.startswith(FOR_TEACHERS):
        return f"{text} (in the teachers' edition)"
    return f"{text} (`{target}` in the repository)"


def relinked(markdown: str, name: str, students: bool, linked: list[str]) -> str:
    """With its links led to the delivered files, which are added to `linked`."""

    def target_of(path: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))

    def unless_for_teachers(entry: re.Match[str]) -> str:
        target = target_of(entry["item"] or entry["next"])
        return "" if target.startswith(FOR_TEACHERS) else entry[0]

    def new_link(link: re.Match[str]) -> str:
        if not link["path"]:
            return link[0]
        target = target_of(link["path"])
        place = place_of(target, students)
        if not (place and repository_path(target).is_file()):
            return without_link(link["text"], target)
        linked.append(target)
        path = posixpath.relpath(f"/{place}", posixpath.dirname(f"/{place_of(name)}"))
        return f"[{link['text']}]({path}{link['part'] or ''})"

    if students:
        markdown = ENTRY.sub(unless_for_teachers, markdown)
    return LINK.sub(new_link, markdown)
