"""Help a reader to look things up: index entries, which the search puts first, and the menu."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

import act_numpy
from act_numpy import plots

Places = Iterator[tuple[str, str]]  # what a reader might type, and the id of its place
NAMES_OF_SETUP = "setup", "install", "pip install", "getting started"


def id_of(node: nodes.Element, page: nodes.document) -> str:
    return node["ids"][0] if node["ids"] else page.set_id(node)


def block_of(node: nodes.Element) -> nodes.Element:
    return block_of(node.parent) if isinstance(node, nodes.Inline) else node


def terms(page: nodes.document) -> Places:
    """A heading of the glossary lists the names of one thing."""
    for heading in page.findall(nodes.title):
        for name in heading.astext().split(", "):
            yield name, id_of(heading.parent, page)


def functions(page: nodes.document) -> Places:
    for count, block in enumerate(page.findall(nodes.literal_block)):
        for number, line in enumerate(block.astext().split("\n"), start=1):
            if definition := re.match(r"(?:def|class) (\w+)", line):
                block.setdefault("highlight_args", {})["linespans"] = f"code-{count}"
                yield definition[1], f"code-{count}-{number}"


def public_names(page: nodes.document) -> Places:
    """Each at the first place where the library's manual names it, or its pair."""
    parts = list(page.findall(lambda node: isinstance(node, nodes.literal | nodes.literal_block)))
    for name in act_numpy.__all__ + plots.__all__:
        pair = re.sub("_(forward|backward)$", "", name)
        for code in parts:
            if pair in re.findall(r"\w+", code.astext()):
                yield name, id_of(block_of(code), page)
                break


def papers(page: nodes.document) -> Places:
    """The search of the full text skips numbers."""
    for paragraph in page.findall(nodes.paragraph):
        for number in re.findall(r"\b[12]\d[01]\d\.\d{5}\b", paragraph.astext()):
            for name in number, f"arXiv:{number}":
                yield name, id_of(paragraph, page)


def add_entries(app: Sphinx, page: nodes.document) -> None:
    name = app.env.docname
    places = list(papers(page))
    if name == "index":
        places += [(typed, "setup") for typed in NAMES_OF_SETUP]
    elif name == "glossary":
        places += terms(page)
    elif name == "docs/library":
        places += public_names(page)
    elif name[0].isdigit() or name.endswith("-source"):
        places += functions(page)
    page += addnodes.index(entries=[("single", typed, at, "main", None) for typed, at in places])


def add_setup_to_menu(
    app: Sphinx, name: str, template: str, context: dict[str, Any], page: nodes.document | None
) -> None:
    """Sphinx's menu lists whole pages, and Setup is a section of the first."""
    link = f'<a class="reference" href="{context["content_root"]}index.html#setup">Setup</a>'
    menu = context["furo_navigation_tree"]
    context["furo_navigation_tree"] = f'<ul><li class="toctree-l1">{link}</li></ul>{menu}'


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_entries)
    app.connect("html-page-context", add_setup_to_menu, priority=600)  # after Furo has made it
