"""The one rule of marking: the upload holds only the gradebook entries that should change.

An entry should change when the score is certain, and the entry is empty or the teacher has said
that its mark may give way. An import sets every entry that it is given, even a blank one.
"""

import csv
import io
from collections import defaultdict
from typing import NamedTuple

from act_numpy.course.marking.export import BLACKBOARDS, Export, number_in
from act_numpy.course.marking.marked import Marked
from act_numpy.files.reading import UNREADABLE
from act_numpy.guards.limits import InputError

MODIFIED = "Last modified (grade)"  # without which Moodle refuses its grading worksheet


class GradebookEntry(NamedTuple):
    old: str  # the platform's mark, if it has one
    new: float | None  # the score in the column's units, if we are sure of it
    changes: bool

    @property
    def differs(self) -> bool:
        return bool(self.old) and self.new not in (None, number_in(self.old))

    @property
    def kept(self) -> str:
        """The mark or word that stands, if it is not the computed one."""
        return "" if self.changes or (self.new is not None and not self.differs) else self.old


def gradebook_entry(
    entry: Marked, export: Export, keep_best: bool, replace: bool
) -> GradebookEntry:
    old = export.mark(entry.row.name) if entry.row.student else ""
    if not entry.is_sure:
        return GradebookEntry(old, None, changes=False)
    new = entry.score_out_of(export.maximum)
    mark = number_in(old)
    if mark is None:  # a word, such as EX for an excused student, never gives way
        return GradebookEntry(old, new, changes=not old)
    return GradebookEntry(old, new, changes=(keep_best and new > mark) or (replace and new != mark))


def upload(marked: list[Marked], cells: dict[str, GradebookEntry], export: Export) -> bytes:
    """In the export's own encoding and delimiter."""
    moodles = [MODIFIED] if MODIFIED in export.header else []
    rows = [[*map(no_formula, [*export.who, export.title]), *moodles]]
    for entry in marked:
        cell = cells[entry.row.name]
        if cell.changes:
            row = defaultdict(str, export.rows[entry.row.name])
            who = [no_formula(row[title]) for title in export.who]
            mark = f"{cell.new:g}".replace(".", export.decimal_sign)
            rows.append([*who, mark, *(row[title] for title in moodles)])

    is_blackboards = any(map(BLACKBOARDS.search, export.header))
    dialect = csv.unix_dialect if is_blackboards else csv.excel  # the first quotes every entry
    text = io.StringIO()
    csv.writer(text, dialect, delimiter=export.delimiter, lineterminator="\r\n").writerows(rows)
    if UNREADABLE in text.getvalue():
        raise InputError(f"a letter in {export.path} cannot be read: save it as CSV UTF-8")
    return text.getvalue().encode(export.encoding, "replace")


def no_formula(text: str) -> str:
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
