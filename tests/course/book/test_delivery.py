import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from act_numpy.course.book.delivery import first_cell, relinked
from act_numpy.course.book.website import SITE
from act_numpy.files.folders import files_under

ROOT = Path(__file__).parents[3]

ON_MARKING = "docs/classes.md", "docs/marking-labs.md", "grid_solution.py"


def broken_links(folder):
    pages = {path: path.read_text("utf-8") for path in folder.rglob("*.md")}
    for path in folder.rglob("*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        pages[path] = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    assert len(pages) > 40
    prose = {
        path: re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.S) for path, text in pages.items()
    }
    links = (
        (path, link) for path in prose for link in re.findall(r"\]\(([^)#:]+)[)#]", prose[path])
    )
    return [(path.name, link) for path, link in links if not (path.parent / link).is_file()]


def test_the_course_is_written_with_the_instructors_line_and_never_over_anything(cli):
    assert cli("tutorials", "c", "--install", "git+https://example.org/act.git").code == 0
    first = json.loads(Path("c/exercises/04-halting.ipynb").read_bytes())["cells"][0]["source"]
    assert "%pip install git+https://example.org/act.git" in first
    assert not Path("c/build.py").exists() and not Path("c/act_numpy").exists()
    Path("c/README.md").unlink()
    again = cli("tutorials", "c")
    assert (
        again.code == 2 and "may hold your work" in again.err and not Path("c/README.md").exists()
    )


def test_the_students_edition_has_nothing_for_teachers_and_no_trace_of_it(cli):
    assert cli("tutorials", "all").code == cli("tutorials", "some", "--students").code == 0
    for name in "teaching-guide.md", "slides.md", "slides.pdf", "notebooks", *ON_MARKING:
        assert Path("all", name).exists() and not Path("some", name).exists()
    assert broken_links(Path("some")) == []
    index = Path("some/README.md").read_text("utf-8")
    assert "(exercises/04-halting.ipynb) |" in index and "teaching guide" not in index
    for edition in "all", "some":
        assert not Path(edition, "docs/maintaining.md").exists()
        assert "<!--" not in Path(edition, "04-halting.md").read_text("utf-8")


@pytest.mark.parametrize("edition", [[], ["--students"]])
def test_the_setup_names_the_package_and_makes_the_folder_that_it_opens(cli, edition):
    cli("tutorials", "given", "--install", "/My Drive/act.whl", *edition)
    setup = Path("given/README.md").read_text("utf-8").partition("## Setup")[2]
    assert 'pip install "/My Drive/act.whl"\n' in setup and "PATH_OR_URL" not in setup
    assert cli(*re.search("^act-numpy (.*)", setup, re.M)[1].split()).code == 0
    folder = Path(re.search("^jupyter lab (.*)", setup, re.M)[1])
    assert (folder / "exercises").is_dir()
    assert (folder / "notebooks").is_dir() == (not edition)


def test_a_sentence_says_where_a_page_is_that_was_left_out():
    text = "[A class](classes.md), [runs](../experiments/README.md), [`test_a`](../tests/a.py)"
    assert relinked(text, "docs/lab.md", students=True, linked=[]) == (
        "A class (in the teachers' edition), "
        "runs (`experiments/README.md` in the repository), `test_a`"
    )


@pytest.mark.parametrize(
    ("given", "line"),
    [
        ("!pip install a.whl", "%pip install a.whl"),
        ("python3.11 -m pip install -U a", "%pip install -U a"),
        ("/usr/bin/pip3 install a", "%pip install a"),
        ("/My Drive/a.whl", '%pip install "/My Drive/a.whl"'),
        ("%conda install a", "%conda install a"),
    ],
)
def test_the_first_cell_installs_into_its_own_kernel_before_it_needs_matplotlib(given, line):
    cell = first_cell(given)
    assert cell.index(repr(line)) < cell.index("else:\n    %matplotlib inline")


@pytest.mark.slow
def test_a_wheel_holds_every_module_and_delivers_the_course(tmp_path):
    pytest.importorskip("build")
    pytest.importorskip("setuptools", "77")
    ignored = shutil.ignore_patterns(".*", "runs", "build", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    with tarfile.open(next(source.glob("dist/*.tar.gz"))) as sdist:  # the wheel is built from it
        assert not [name for name in sdist.getnames() if "/tests" in name]
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        needed = [*ROOT.glob("act_numpy/**/*.py"), *files_under(SITE)]
        assert {path.relative_to(ROOT).as_posix() for path in needed} <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    command = [sys.executable, "-m", "act_numpy", "tutorials", tmp_path / "course"]
    (tmp_path / "site/act_numpy/tutorials/only-in-the-wheel.txt").touch()
    subprocess.run(command, cwd=tmp_path / "site", check=True)
    for name in (
        "only-in-the-wheel.txt",
        "act_in_one_file.py",
        "slides.pdf",
        "library/layers/rnn.py",
    ):
        assert (tmp_path / "course" / name).is_file()
    assert broken_links(tmp_path / "course") == []
