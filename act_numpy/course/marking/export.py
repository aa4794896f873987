"""One column of a platform's export of its gradebook: its marks, and what they are out of."""

import json
import re
from contextlib import suppress
from pathlib import Path

from act_numpy.course.marking import roster
from act_numpy.course.marking.names import folded, squeezed
from act_numpy.guards.limits import InputError
from act_numpy.guards.typed_numbers import parse_number

# What Moodle, Canvas and Blackboard put round the title of an assignment in their exports.
DECORATION = re.compile(r"^assignment: | \((\d+|real)\)$| \[.*\] ?\|\d+$")
BLACKBOARDS = re.compile(r"\[Total Pts: (?:up to )?(?P<points>[\d.,]+) ?(?P<display>[^]]*)\]")
NO_MARK_YET = "-", "needs grading", "needs marking", "in progress"  # the platforms' own words
IDENTIFYING = *roster.HEADINGS, "integrationid", "rootaccount", "section"  # Canvas counts on these


class Export:
    def __init__(self, path: Path, column: str, out_of: float | None) -> None:
        self.path = path
        self.rows = {student.name: student.cells for student in roster.read_roster(path)}
        if not all(self.rows.values()):
            raise InputError(f"{path} is a list of names: --column needs the platform's export")
        lines = roster.lines_of(path)
        start = roster.header_line(lines) or 0
        self.header, *below = (cells for _, cells in roster.records(lines, start, len(lines)))
        self.delimiter = roster.delimiter_of(lines[start])
        self.encoding = json.detect_encoding(path.read_bytes())

        # Moodle's grading worksheet is for one assignment, and takes marks from Grade alone.
        self.is_worksheet = roster.is_worksheet(self.header)
        self.title = title_among(self.header, "Grade" if self.is_worksheet else column)
        stated = self.stated_maximum(below)
        self.decimal_sign = "," if re.search(r",\d+$", stated) else "."
        self.maximum = self.agreed_maximum(number_in(stated), out_of)

        self.who = [title for title in self.header if squeezed(title) in IDENTIFYING]
        if len({tuple(map(row.get, self.who)) for row in self.rows.values()}) < len(self.rows):
            raise InputError(f"two rows of {path} have the same name and no id to tell them apart")

    def mark(self, name: str) -> str:
        """Or "", if the student has none yet."""
        cell = self.rows[name].get(self.title, "")
        return "" if cell.lower() in NO_MARK_YET else cell

    def stated_maximum(self, below: list[list[str]]) -> str:
        if self.is_worksheet:
            first = {
                squeezed(title): cell for title, cell in next(iter(self.rows.values())).items()
            }
            if "scale" in first:
                raise InputError(f"{self.path} takes a scale's words: set the grade type to Point")
            return first.get("maximumgrade", "")
        if found := BLACKBOARDS.search(self.title):
            if found["display"] not in ("", "Score", "Percentage"):
                raise InputError(f"{self.title!r} takes no numbers: display the column as Score")
            return "100" if found["display"] == "Percentage" else found["points"]
        for cells in below:  # Canvas
            if "points possible" in map(folded, cells):
                return dict(zip(self.header, cells, strict=False)).get(self.title, "")
        return ""

    def agreed_maximum(self, stated: float | None, out_of: float | None) -> float:
        if stated and out_of not in (None, stated):
            raise InputError(f"{self.title!r} is out of {stated:g}: leave out --out-of")
        if maximum := stated or out_of:
            return maximum
        raise InputError(f"{self.path} states no maximum for {self.title!r}: give --out-of N")


def title_among(header: list[str], column: str) -> str:
    """As the export spells it."""
    wanted = folded(column)
    exact = [title for title in header if folded(title) == wanted]
    titles = exact or [title for title in header if DECORATION.sub("", folded(title)) == wanted]
    if len(titles) > 1:
        raise InputError(f"--column {column!r} fits {titles}: give one of them in full")
    if not wanted or squeezed(column) in IDENTIFYING:
        raise InputError(f"--column {column!r} is no place for marks: name the assignment's column")
    if not titles:
        raise InputError(
            f"the export has no column {column!r}: name one of {header}, "
            "or make the column on the platform and export again"
        )
    return titles[0]


def number_in(cell: str) -> float | None:
    """Blackboard writes Needs Grading(12.00) where a new attempt follows a mark of 12."""
    with suppress(InputError):
        if found := re.fullmatch(r"(-?[\d.,]+)|[A-Za-z ]+\(([\d.,]+)\)", cell):
            return parse_number(found[1] or found[2])
    return None
