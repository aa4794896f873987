import re
from urllib.parse import quote, urlsplit

import pytest

import act_numpy as act
from act_numpy import plots
from act_numpy.course.exercises.reference import REFERENCE
from tools.run_chapters import FOLDER

# For each query, the addresses of its first three results.
FIRST_THREE = """(queries) => queries.map((query) => {
  const results = Search._performSearch(...Search._parseQuery(query)).reverse();
  return results.slice(0, 3).map(([page, , anchor]) => `${page}.html${anchor}`);
})"""


def search(page, address, query):
    page.goto(f"{address}/search.html?q={quote(query)}")
    page.get_by_text("Search finished").wait_for()
    return page.locator("ul.search li")


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("remainder", "What is left of the budget"),
        ("cap", "The most updates"),
        ("scalar loss", "One number that says"),
        ("ε", "A step ends when"),
        ("Wh", "The layer that makes h"),
        ("halting_distribution_backward", "def halting_distribution_backward("),
        ("2510.25741", "Ouro"),
        ("arXiv 2510.25741", "Ouro"),
        ("install", "python3 -m venv"),
        ("set up", "python3 -m venv"),
        ("logits", "An output before"),
        ("think_forward()", "def think_forward("),
    ],
)
def test_the_first_result_opens_at_the_definition(site, page, query, place):
    search(page, site.as_uri(), query).first.get_by_role("link").click()
    assert place in page.inner_text(":target")
    page.evaluate("window.MathJax?.startup?.promise")
    page.wait_for_function(
        """() => {
          const { top } = document.querySelector(":target").getBoundingClientRect();
          return top > 0 && top < innerHeight / 2;
        }"""
    )


def test_every_term_symbol_function_and_paper_has_its_place_in_the_first_three(site, page):
    def text_at(address):
        name, _, anchor = address.partition("#")
        html = (site / name).read_text("utf-8").partition(f'id="{anchor}"')[2]
        return re.sub("<.*?>", "", re.split("</h2>|</p>|\n</span>", html)[0])

    headings = re.findall("^## (.*)", (FOLDER / "glossary.md").read_text("utf-8"), re.M)
    wanted = {name: heading for heading in headings for name in heading.split(", ")}
    wanted |= {name: re.sub("_(for|back)ward", "", name) for name in act.__all__ + plots.__all__}
    wanted |= {name: f"def {name}(" for name in REFERENCE}
    papers = re.findall(r"\d{4}\.\d{5}", next(FOLDER.glob("17-*.md")).read_text("utf-8"))
    wanted |= {number: number for number in papers}

    search(page, site.as_uri(), "overthinking")
    results = dict(zip(wanted, page.evaluate(FIRST_THREE, list(wanted)), strict=True))
    missed = [q for q in wanted if not any(wanted[q] in text_at(place) for place in results[q])]
    assert missed == []


def test_other_ways_to_type_a_name_find_the_same_place(site, page):
    meant = {
        "batches": "batch",
        "hidden unit": "hidden units",
        "gradient checking": "gradient check",
        "known mistakes": "known mistake",
        "the remainder": "remainder",
        "a submission": "submission",
        "What is a reference solution?": "reference solution",
        "the a": "a",
        "back-propagation": "backpropagation",
        "act.check_gradients(forward, backward, inputs)": "check_gradients",
        "Installation": "setup",
        "setting up": "setup",
    }
    meant |= {f"{name}()": name for name in REFERENCE}
    search(page, site.as_uri(), "overthinking")
    expected = [places[0] for places in page.evaluate(FIRST_THREE, list(meant.values()))]
    found = [places[0] for places in page.evaluate(FIRST_THREE, list(meant))]
    assert found == expected
    assert all("#" in place for place in found)


def serve(site, page):
    def answer(route):
        route.fulfill(path=site / urlsplit(route.request.url).path.lstrip("/"))

    page.route("http://book.test/**", answer)
    return "http://book.test"


def test_an_excerpt_has_symbols_and_no_tex(site, page):
    results = search(page, serve(site, page), "time penalty")
    results.locator(".context").nth(results.count() - 1).wait_for()
    excerpts = " ".join(results.locator(".context").all_inner_texts())
    assert re.findall(r"\\.*|\^\{.*|&\w+;", excerpts) == []

    html = r'<p role="main"><i class="math">\(\tau < 1\)</i>, <i class="math">\[\frac12\]</i></p>'
    assert page.evaluate("html => Search.htmlToText(html)", html) == "τ < 1, …"


def test_a_served_book_shows_excerpts(site, page):
    first = search(page, serve(site, page), "remainder").first
    assert first.get_by_role("link").inner_text() == "Glossary > remainder, R"
    assert "What is left of the budget" in first.locator(".context").inner_text()
