"""Mark the worksheets that a class has submitted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from act_numpy.course.marking.downloads import Download, Submission, is_marking_report
from act_numpy.course.marking.marked import Marked
from act_numpy.course.marking.names import folded
from act_numpy.course.marking.owners import Claim, ClassList, Clue, Row, assign, index
from act_numpy.course.marking.roster import MAX_STUDENTS, Student
from act_numpy.course.worksheets.answer_file import Sheet, read_sheet
from act_numpy.course.worksheets.handouts import CLASS_LIST, IDS, KEYS, Handout, Handouts
from act_numpy.course.worksheets.marks import MarkedSheet, mark_sheet, problem_of
from act_numpy.course.worksheets.worksheet import NETWORK, code_of, worksheet
from act_numpy.files.folders import files_under
from act_numpy.files.zips import is_zip
from act_numpy.guards.limits import InputError

COPY = re.compile(r" ?\(\d+\)$|[- ]\d$|[- ]+copy( \d+)?$")  # what is added to a file's second copy


class Returned(NamedTuple):
    name: str  # as the student called it
    shown: str
    sheet: Sheet
    remark: str = ""  # why the file cannot be read
    problem: int | None = None  # that its seed or its code stands for

    @property
    def content(self) -> frozenset[object]:
        answers = self.sheet.answers.items()
        return frozenset((name, typed.numbers or typed.text) for name, typed in answers)


def mark_class(
    download: Download,
    students: list[Student],
    handouts: Handouts,
    teachers: list[Path],
    follow_through: bool,
) -> list[Marked]:
    """A row for each student, and one for each submission that is nobody's."""
    by_code = {code_of(handout.seed): handout.seed for handout in handouts.values()}
    returned = dict(sheets_in(download, teachers, by_code))
    if not returned and not students:
        raise InputError(f"{download.place} holds no answer sheets")
    every_file = [file for files in returned.values() for file in files]
    written = [file.problem for file in every_file if file.problem is not None]
    has_class_list = any(handout.is_on_record for handout in handouts.values())
    if not has_class_list and not written and any(file.sheet.code for file in every_file):
        raise InputError(f"put {download.place} beside the {CLASS_LIST} that came with its sheets")

    class_list = ClassList(students)
    own = {student: handouts[student] for student in students if student in handouts}
    rows = assign(list(claims(returned, class_list, own)), class_list)
    usual = [*by_code.values(), *written, 0][0]  # its kind gives a missing sheet its columns
    marked = []
    for row in rows:
        files = [file for work in row.work for file in returned[work]]
        replaced = [file for work in row.work for file in replaced_in(work, download)]
        marked.append(mark_row(row, files, replaced, handouts, usual, follow_through))
    if not own:
        doubt_shared_seeds(marked)
    return marked


def doubt_shared_seeds(marked: list[Marked]) -> None:
    by_seed = defaultdict(list)
    for entry in marked:
        if entry.columns["seed"] is not None:
            by_seed[entry.columns["seed"]].append(entry.row)
    for rows in by_seed.values():
        for row in rows:
            others = [other.name for other in rows[:5] if other is not row]
            if others:
                row.doubts.insert(0, f"has the same sheet as {', '.join(others)}")


def sheets_in(
    download: Download, teachers: list[Path], by_code: dict[str, int]
) -> Iterator[tuple[Submission, list[Returned]]]:
    """Outside a platform's download, each file is a submission, named by its path."""
    for work in download.submissions(teachers):
        files = {}
        for name, entry in work.files.items():
            try:
                paths = files_within(entry, download)
            except InputError as error:
                files[entry] = Returned(name, download.shown(entry), Sheet(), str(error))
                continue
            for inner, path in paths.items():
                label = Path(name, inner)
                if not work.platform and is_the_teachers(label, path, teachers):
                    download.skipped.append(path)
                else:
                    files[path] = read(path, label.as_posix(), download.shown(path), by_code)
        if work.platform:
            yield work, list(files.values())
        else:
            for file in files.values():
                yield Submission(file.sheet.student or file.name, {}), [file]


def replaced_in(work: Submission, download: Download) -> Iterator[Returned]:
    """The earlier uploads, which are never the file that is marked."""
    for entry in work.replaced:
        with suppress(InputError):
            for path in files_within(entry, download).values():
                yield read(path, path.name, download.shown(path), {})


def is_the_teachers(label: Path, path: Path, teachers: list[Path]) -> bool:
    is_handed_out = KEYS in label.parts or label.name in (CLASS_LIST, IDS) or path.suffix == ".html"
    return is_handed_out or path.resolve() in teachers or is_marking_report(path)


def files_within(entry: Path, download: Download) -> dict[Path, Path]:
    if not (entry.is_dir() or is_zip(entry)):
        return {Path(): entry}
    folder = download.opened(entry)
    return {path.relative_to(folder): path for path in files_under(folder, 5 * MAX_STUDENTS)}


def read(path: Path, name: str, shown: str, by_code: dict[str, int]) -> Returned:
    try:
        sheet = read_sheet(path)
    except InputError as error:
        return Returned(name, shown, Sheet(), str(error).replace(str(path), shown))
    return Returned(name, shown, sheet, problem=by_code.get(sheet.code, problem_of(sheet)[0]))


def claims(
    returned: dict[Submission, list[Returned]], class_list: ClassList, handouts: Handouts
) -> Iterator[Claim]:
    by_stem = index(handouts, lambda student: map(folded, handouts[student].stems))
    by_name = index(handouts, lambda student: [folded(handouts[student].name)])
    by_seed = index(handouts, lambda student: [handouts[student].seed])
    labels = {}
    seeds_under: dict[str, set[int]] = defaultdict(set)
    for work, files in returned.items():
        labels[work] = [] if work.platform else Path(files[0].name).with_suffix("").parts
        for label in labels[work][:-1]:
            seeds_under[label] |= {file.problem for file in files if file.problem}
    by_label = class_list.by_label(label for parts in labels.values() for label in parts)

    for work, files in returned.items():
        own = Clue("the label", set())
        stem = Clue("the file name", set())
        name = Clue("the name", set())
        seed = Clue("the sheet", set())
        shared = Clue("the folder", set())
        for label in labels[work]:
            # A folder with several students' sheets is a weak clue.
            clue = shared if len(seeds_under[label]) > 1 else own
            clue.fits.update(by_label[label])
        for file in files:
            start = folded(Path(file.name).name.partition(".")[0])
            stem.fits.update(by_stem[start] or by_stem[COPY.sub("", start)])
            written = file.sheet.student
            name.fits.update(class_list.named(written) | by_name[folded(written)])
            seed.fits.update(by_seed[file.problem])
        yield Claim(work, [own, stem, name, seed, shared])


def mark_row(
    row: Row,
    files: list[Returned],
    replaced: list[Returned],
    handouts: Handouts,
    usual: int,
    follow_through: bool,
) -> Marked:
    handout = handouts.get(row.student) if row.student else None
    problem = handout.seed if handout else None
    file = None
    marking = None
    if files:
        file = the_one_to_mark(row, files, problem)
        problem = problem if handout else file.problem
        row.doubts += passed_over(file, replaced)
        row.doubts += doubts_on_the_problem(file, handout, handouts)
        if problem is not None and not file.remark:
            marking = mark_sheet(file.sheet, problem)
            row.doubts += doubts_on_the_answers(file, marking)

    questions = worksheet(usual if problem is None else problem).questions
    marks = marking.marks if marking else []
    score = marking.score if marking else 0
    followed = marking.follow_through if marking else 0
    columns: dict[str, object] = {
        "score": score,
        "follow_through": followed,
        "max_score": len(questions),
    }
    columns |= {"seed": problem and problem % NETWORK, "file": file.shown if file else ""}
    columns |= {question.name: "" for question in questions}
    columns |= {mark.question.name: mark.status for mark in marks}
    name = Path(file.name).name if file else "nothing"
    heading = f"Marked {name} on the worksheet's questions, out of {len(questions)} points"
    return Marked(
        row,
        score=followed if follow_through else score,
        max_score=len(questions),
        passed={mark.question.name: mark.status == "right" for mark in marks},
        mistakes={m.question.name: m.remark for m in marks if m.remark},
        heading=heading,
        feedback=f"{heading}\n{marking}" if marking else "",
        columns=columns,
    )


def the_one_to_mark(row: Row, files: list[Returned], problem: int | None) -> Returned:
    """A file with no answers, such as a photograph of the working, is no rival to one with."""
    file = max(files, key=lambda f: (bool(f.content), f.problem in (problem, None), len(f.content)))
    rivals = [other for other in files if other.content and other.content != file.content]
    if rivals:
        names = ", ".join(Path(other.shown).name for other in [file, *rivals[:3]])
        row.doubts.append(f"several files have different answers: {names}")
    elif len(files) > 1:
        row.remarks.append(f"of {len(files)} files, {Path(file.shown).name} is marked")
    return file


def passed_over(marked: Returned, replaced: list[Returned]) -> list[str]:
    return [
        f"{file.name} was not marked, but answers {', '.join(lacking[:3])}"
        for file in replaced
        if (lacking := [name for name in file.sheet.answers if name not in marked.sheet.answers])
    ]


def doubts_on_the_problem(file: Returned, own: Handout | None, handouts: Handouts) -> list[str]:
    _, remark = problem_of(file.sheet)
    if file.remark:
        return [file.remark]
    if remark:
        return [f"{Path(file.name).name}, {remark}"]
    if file.problem is None and not file.sheet.code:
        is_known = own and own.is_on_record
        return [] if is_known else ["neither the file nor a class list says which sheet it answers"]
    possible = [own.seed] if own else [handout.seed for handout in handouts.values()]
    if file.problem is None or (possible and file.problem not in possible):
        return ["it answers another sheet than the one that they were given"]
    return []


def doubts_on_the_answers(file: Returned, marking: MarkedSheet) -> list[str]:
    blanks = [mark for mark in marking.marks if mark.status == "blank"]
    if len(blanks) == len(marking.marks):
        return [f"{Path(file.name).name} has no answer that can be read. One looks like N = 3"]
    doubts = [
        f"{mark.question.name}, {mark.remark}"
        for mark in marking.marks
        if mark.typed and mark.typed.remark and mark.typed.has_digits
    ]
    unread = [str(number) for number, line in file.sheet.skipped.items() if re.search(r"\d", line)]
    if blanks and unread:
        doubts.append(f"some answers are blank, and may be on line {', '.join(unread[:5])}")
    return doubts
