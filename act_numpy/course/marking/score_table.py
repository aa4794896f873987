"""What one marking found, as a CSV with a row for everyone. It is to read, and not to upload."""

import codecs
import re

from act_numpy.course.marking.marked import Marked
from act_numpy.files.writing import as_csv


def score_table(marked: list[Marked]) -> bytes:
    rows = [
        {heading: as_cell(heading, value) for heading, value in entry.entry().items()}
        for entry in marked
    ]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return codecs.BOM_UTF8 + as_csv(headings, rows)  # the mark tells Excel that it is UTF-8


def as_cell(heading: str, value: object) -> object:
    """Text that a spreadsheet could take for a formula or a number gets a ' first."""
    if not isinstance(value, str) or not value or value[0].isalpha():
        return value
    is_plain_id = heading == "id" and re.fullmatch(r"[1-9]\d{0,14}", value)
    return value if is_plain_id else f"'{value}"
