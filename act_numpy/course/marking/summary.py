"""What the teacher reads: first what needs an eye, and then how the class did."""

from collections import Counter
from typing import Any

from act_numpy.course.marking.export import Export, number_in
from act_numpy.course.marking.marked import Marked
from act_numpy.course.marking.upload import GradebookEntry
from act_numpy.tables import table

COMMONEST = 5
TO_SETTLE = (
    "To settle one, enter its mark by hand, or mark a new folder with only the file that counts. "
    'See "Doubtful rows" in the manual'
)


def needing_an_eye(
    marked: list[Marked], cells: dict[str, GradebookEntry], export: Export | None
) -> list[str]:
    doubtful = [entry for entry in marked if entry.row.doubts]
    lines = [f"Submissions that need your eye (!): {len(doubtful)}"]
    for entry in doubtful:
        maximum = export.maximum if export else entry.max_score
        score = f"{entry.score_out_of(maximum):g} of {maximum:g}"
        lines.append(f"! {entry.row.name}: {entry.note} (as it stands, {score})")
    if doubtful:
        lines.append(TO_SETTLE)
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
    lines = [
        f"The upload sets {count} of {len(export.rows)} entries in the column {export.title!r}"
    ]
    if marked[0].max_score != export.maximum:
        lines.append(f"The scores are scaled from {marked[0].max_score:g} to {export.maximum:g}")
    if export.is_worksheet:
        lines.append("Import the upload before the zip, or Moodle skips its marks as out of date")
        if zeros := [name for name, cell in cells.items() if cell.changes and cell.new == 0]:
            lines.append(f"Moodle may skip a mark of 0, so check these: {'; '.join(zeros)}")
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
