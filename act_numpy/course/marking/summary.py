"""What the teacher reads: first what needs an eye, and then how the class did."""

from collections import Counter
from typing import Any

from act_numpy.course.marking.export import Export, number_in
from act_numpy.course.marking.marked import Marked
from act_numpy.course.marking.upload import GradebookEntry
from act_numpy.tables import table

COMMONEST = 5


def needing_an_eye(marked: list[Marked], cells: dict[str, GradebookEntry]) -> list[str]:
    doubtful = [entry for entry in marked if entry.row.doubts]
    lines = [f"Submissions that need your eye (!): {len(doubtful)}"]
    lines += [f"! {entry.row.name}: {entry.note}" for entry in doubtful]
    rows = [
        [name, cell.old, f"{cell.new:g}", "replaced" if cell.changes else "stays"]
        for name, cell in cells.items()
        if cell.differs
    ]
    if rows:
        lines += ["", table([["marks that differ", "platform", "computed", ""], *rows])]
    return lines


def how_the_class_did(marked: list[Marked]) -> list[str]:
    sure = [entry for entry in marked if entry.is_sure]
    if not sure:
        return []
    tried = Counter(exercise for entry in sure for exercise in entry.passed)
    passed = Counter(exercise for entry in sure for exercise, ok in entry.passed.items() if ok)
    shares = [[exercise, f"{passed[exercise] / count:.0%}"] for exercise, count in tried.items()]
    lines = ["", table([["exercise", f"passed, of {len(sure)}"], *shares])]

    mistakes = Counter(mistake for entry in sure for mistake in entry.mistakes.items())
    if mistakes:
        lines += ["", "The commonest mistakes:"]
    for (exercise, mistake), count in mistakes.most_common(COMMONEST):
        lines.append(f"{count:4}  {exercise}: {mistake}")
    return lines


def other_notes(marked: list[Marked]) -> list[str]:
    noted = [entry for entry in marked if entry.note and not entry.row.doubts]
    return [f"{entry.row.name}: {entry.note}" for entry in noted]


def on_the_upload(
    marked: list[Marked], cells: dict[str, GradebookEntry], export: Export
) -> list[str]:
    count = sum(cell.changes for cell in cells.values())
    column = "column" if export.title in export.header else "new column"
    lines = [
        f"The upload sets {count} of {len(export.rows)} entries in the {column} {export.title!r}"
    ]
    if marked[0].max_score != export.maximum:
        lines.append(f"The scores are scaled from {marked[0].max_score:g} to {export.maximum:g}")
    return lines


def as_data(marked: list[Marked], cells: dict[str, GradebookEntry]) -> dict[str, Any]:
    differing = []
    fallen = []
    for name, cell in cells.items():
        if cell.differs:
            differing.append({"name": name, "old": cell.old, "new": f"{cell.new:g}"})
            if cell.changes and (cell.new or 0) < (number_in(cell.old) or 0):
                fallen.append(differing[-1])
    return {
        "doubtful": sum(bool(entry.row.doubts) for entry in marked),
        "kept": {name: cell.kept for name, cell in cells.items() if cell.kept},
        "differing": differing,
        "fallen": fallen,
    }
