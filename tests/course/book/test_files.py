"""The book as files."""

import json
import re
from html import unescape
from urllib.parse import unquote, urlsplit

import pytest

from act_numpy.course.book import website as book
from tools.run_chapters import find_chapters


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setattr(book, "find_spec", lambda name: None)
    reply = cli("tutorials", "book", "--html")
    assert reply.code == 2 and 'pip install ".[book]"' in reply.err


def broken_links(folder):
    pages = {path: path.read_text("utf-8") for path in folder.rglob("*.html")}
    for path, text in pages.items():
        for link in re.findall(r'(?:href|src)="([^"]+)"', text):
            parts = urlsplit(unescape(link))
            if parts.scheme:
                continue
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            anchor = f'id="{unquote(parts.fragment)}"'
            if not target.is_file() or (parts.fragment and anchor not in pages[target]):
                yield path.name, link


@pytest.mark.parametrize("students", [False, True])
def test_it_is_small_and_has_no_broken_link(site, students_site, students):
    folder = students_site if students else site
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 20_000_000
    assert list(broken_links(folder)) == []
    index = (folder / "index.html").read_text("utf-8")
    for chapter in find_chapters():
        assert f'href="{chapter.stem}.html"' in index


def test_a_chapter_leads_to_its_notebooks_and_the_librarys_source(site):
    chapter = (site / "04-halting.html").read_text("utf-8")
    downloads = re.findall(r'href="_downloads/\w+/(.+?)"', chapter)
    assert downloads == ["04-halting.ipynb", "04-halting-worked.ipynb"]
    assert 'href="library/layers/halting-source.html"' in chapter
    assert "has_halted" in (site / "library/layers/halting-source.html").read_text("utf-8")


def test_the_students_book_has_only_the_exercise_notebooks(students_site):
    (notebook,) = students_site.rglob("04-halting*.ipynb")
    assert "raise NotImplementedError" in notebook.read_text("utf-8")
    assert not [*students_site.rglob("teaching*"), *students_site.rglob("slides*")]


def test_the_instructors_line_reaches_the_first_page_and_the_notebooks(students_site):
    first_page = re.sub("<.*?>", "", (students_site / "index.html").read_text("utf-8"))
    assert "pip install /srv/act.whl" in first_page and "PATH_OR_URL" not in first_page
    notebooks = [path.read_text("utf-8") for path in students_site.rglob("*.ipynb")]
    assert notebooks and all("%pip install /srv/act.whl" in text for text in notebooks)


def test_a_download_needs_no_other_file(site):
    (slides,) = site.rglob("slides.md")
    texts = [slides.read_text("utf-8")]
    pictures = re.findall(r"!\[.*?\]\[(.+?)\]", texts[0])
    assert pictures and all(
        f"\n[{path}]: data:image/png;base64,iVBOR" in texts[0] for path in pictures
    )
    for notebook in site.rglob("*.ipynb"):
        cells = json.loads(notebook.read_bytes())["cells"]
        texts += [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
    assert set(re.findall(r"\]\(([^:)#]+)", "\n".join(texts))) <= {"data", "https"}


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("tex-svg.LICENSE.txt", "Apache License"),
        ("licences/furo.txt", "Pradyun Gedam"),
        ("licences/sphinx.txt", "Sphinx team"),
        ("licences/sphinx_copybutton.txt", "MIT License"),
    ],
)
def test_the_scripts_and_styles_of_others_come_with_their_licences(site, place, words):
    assert words in (site / "_static" / place).read_text("utf-8")
