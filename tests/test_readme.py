"""What the README shows is what today's code and records give."""

import re

from tools import readme

TEXT = readme.README.read_text("utf-8")


def without_rounding(text):
    """Which entry of a passed check is the worst, and by how little, depends on the processor."""
    text = re.sub(r"^(\w+ +ok +\d+) .*", r"\1", text, flags=re.MULTILINE)
    return re.sub(" +", " ", text)


def test_the_generated_parts_are_current():
    assert readme.GENERATED.findall(TEXT) == ["trace", "pair", "check", "tasks"]
    current = readme.refreshed(TEXT)
    assert without_rounding(TEXT) == without_rounding(current), "run python -m tools.readme"


def test_a_stale_part_is_replaced_and_the_prose_is_left():
    stale = TEXT.replace("= 4.2", "= 5.2") + "More prose.\n"
    current = readme.refreshed(stale)
    assert "= 5.2" in stale
    assert "= 5.2" not in current
    assert current.endswith("More prose.\n")


def test_the_example_passes_its_gradient_check():
    assert "passed" in readme.output_of_example(TEXT).splitlines()
