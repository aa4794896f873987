"""Mark the labs that a class has submitted, on all cores."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

from act_numpy.course.exercises.checking.marks import Mark
from act_numpy.course.marking.downloads import Download
from act_numpy.course.marking.lab.folder import CHOICE
from act_numpy.course.marking.lab.grader import Marking, mark_submission, refused
from act_numpy.course.marking.lab.result import MOST_LISTED, Result
from act_numpy.course.marking.marked import Marked
from act_numpy.course.marking.owners import Claim, ClassList, Clue, Row, assign
from act_numpy.course.marking.roster import Student
from act_numpy.files.folders import is_clutter
from act_numpy.guards.limits import InputError
from act_numpy.processes import cores


def class_rows(download: Download, students: list[Student], teachers: list[Path]) -> list[Row]:
    submissions = download.submissions([*teachers, (download.root / CHOICE).resolve()])
    if not submissions:
        raise InputError(f"{download.place} holds no submissions")
    class_list = ClassList(students)
    fits = class_list.by_label(work.name for work in submissions if not work.platform)
    claims = [
        Claim(w, [] if w.platform else [Clue("the label", fits[w.name])]) for w in submissions
    ]
    return assign(claims, class_list)


def mark_row(row: Row, marking: Marking) -> Result:
    if not row.work:
        return refused(marking.exercises, "missing")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            place = gathered(row, Path(scratch, "the submission"))
        except OSError as error:
            return refused(marking.exercises, f"cannot gather the files ({error})")
        replaced = [path for work in row.work for path in work.replaced]
        return mark_submission(place, marking, replaced)


def gathered(row: Row, folder: Path) -> Path:
    """Apart from the class, and under the student's own names, so that files can import others."""
    for number, work in enumerate(row.work, 1):
        own = folder / str(number) if len(row.work) > 1 else folder
        own.mkdir(parents=True)
        for name, path in work.files.items():
            if path.is_dir() and not path.is_symlink():
                shutil.copytree(path, own / name, symlinks=True, ignore=clutter_in)
            else:
                shutil.copy(path, own / name, follow_symlinks=False)
    return folder


def clutter_in(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if is_clutter(Path(folder, name))]


def mark_class(
    rows: list[Row], marking: Marking, callback: Callable[[int, int], None]
) -> list[Result]:
    threads = ThreadPoolExecutor(cores())  # each waits on one marking process at a time
    try:
        futures = [threads.submit(mark_row, row, marking) for row in rows]
        callback(0, len(rows))
        for done, _ in enumerate(as_completed(futures), 1):
            callback(done, len(rows))
    finally:
        marking.stop.set()  # after Ctrl-C, nobody waits for a student's endless loop
        threads.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def marked(row: Row, result: Result) -> Marked:
    is_surely_theirs = not row.doubts  # those that follow are about the code alone
    if row.work and result.refusal:
        row.doubts.append(result.refusal)
    row.doubts += result.passed_over[:MOST_LISTED]
    row.doubts += [mark.doubt for mark in result.marks if mark.doubt]
    failed = [mark for mark in result.marks if not (mark.passed or result.refusal)]
    columns = {"score": result.score, "max_score": result.max_score}
    columns |= {mark.exercise.name: mark.score for mark in result.marks}
    return Marked(
        row,
        score=result.score,
        max_score=result.max_score,
        passed={mark.exercise.name: mark.passed for mark in result.marks},
        mistakes={mark.exercise.name: gist(mark) for mark in failed},
        heading=result.heading,
        feedback=str(result),
        columns=columns,
        shows_despite_doubts=is_surely_theirs and not result.refusal,
    )


def gist(mark: Mark) -> str:
    """Its first fault's first line, which reads the same for everyone who made that mistake."""
    return next(filter(None, mark.faults.values())).splitlines()[0]
