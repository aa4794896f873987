"""The lab's folder: the stubs, and the lecturer's choice of exercises."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from act_numpy.course.exercises.form import Exercise
from act_numpy.course.exercises.readers_file.editing import with_reference, with_statement
from act_numpy.course.exercises.readers_file.saving import FILE, save, text_of
from act_numpy.course.exercises.readers_file.statements import by_name, statements_in
from act_numpy.course.marking.downloads import opened_download
from act_numpy.files.folders import PathLike, as_path, writable_folder
from act_numpy.files.reading import read_text
from act_numpy.files.writing import write_new
from act_numpy.files.zips import is_zip
from act_numpy.guards.limits import InputError

CHOICE = "exercises.txt"


def saved_choice(place: PathLike) -> str | None:
    path = as_path(place)
    saved = (path.parent if path.is_file() else path) / CHOICE
    if is_zip(path):
        with suppress(InputError), opened_download(path) as download:  # marking tells its faults
            for inside in [*download.root.glob(CHOICE), *download.root.glob(f"*/{CHOICE}")]:
                return read_text(inside, 10_000)
    return read_text(saved, 10_000) if saved.is_file() else None


def as_choice(exercises: Sequence[Exercise]) -> str:
    return " ".join(f"{exercise.number}={exercise.points}" for exercise in exercises)


def start_lab(place: PathLike, exercises: Sequence[Exercise], save_choice: bool) -> Path:
    """A my_act.py that is there keeps all that it has, and gains the stubs that it lacks."""
    path = writable_folder(place) / FILE
    text = with_stubs(text_of(path), [exercise for exercise in exercises if not exercise.source])
    # Those that no chapter has come last, so the live book puts them in the file's last editor.
    text = with_stubs(text, [exercise for exercise in exercises if exercise.source])

    public = as_choice([exercise for exercise in exercises if exercise.chapter])
    if save_choice and public and public not in (saved_choice(path.parent) or "").splitlines():
        write_new({path.with_name(CHOICE): f"# exercise=points\n{public}\n".encode()})
    save(text, path)
    return path


def with_stubs(text: str, exercises: Sequence[Exercise]) -> str:
    stubs = by_name(stub for exercise in exercises for stub in exercise.stubs)
    for name, stub in stubs.items():
        if name not in by_name(statements_in(text)):
            text = with_statement(text, name, stub)
    return with_reference(text, stubs, but=stubs)
