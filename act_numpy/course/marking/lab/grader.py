"""Mark a submission in a second process, which is confined, and can be killed if the code hangs."""

import json
import multiprocessing
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from act_numpy.course.exercises.checking.marks import Mark
from act_numpy.course.exercises.form import Exercise
from act_numpy.course.marking.lab.passed_over import passed_over
from act_numpy.course.marking.lab.result import Result
from act_numpy.course.marking.lab.submission import code_in, scratch_copy
from act_numpy.course.marking.lab.worker import Job, work
from act_numpy.guards.limits import InputError


@dataclass(frozen=True)
class Marking:
    exercises: Sequence[Exercise]
    strict: bool = False
    extra: Path | None = None  # the file of the lecturer's own exercises
    seconds: float = 60.0  # for one exercise; a right answer needs a small part of one
    stop: threading.Event = field(default_factory=threading.Event)  # to end all marking at once


def mark_submission(place: Path, marking: Marking, replaced: Sequence[Path] = ()) -> Result:
    """replaced: the student's earlier uploads, which are never the file that is marked"""
    functions = {function for exercise in marking.exercises for function in exercise.functions}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            file, others = scratch_copy(place, functions, Path(scratch))
            code = code_in(file)  # before the submission runs, and could change it
        except (InputError, OSError) as error:
            return refused(marking.exercises, str(error))
        marks: list[Mark] = []
        while left := marking.exercises[len(marks) :]:  # after a crash, a new process goes on
            part = marks_from_one_process(file, left, marking)
            if part.refusal:
                return refused(marking.exercises, part.refusal)
            marks += part.marks
        failed = [function for mark in marks for function, fault in mark.faults.items() if fault]
        unmarked = passed_over(code, [*others, *replaced], failed, Path(scratch))
        return Result(marks, skipped=part.skipped, file=file.name, passed_over=unmarked)


def refused(exercises: Sequence[Exercise], reason: str) -> Result:
    return Result([Mark(e, dict.fromkeys(e.functions, reason)) for e in exercises], reason)


def marks_from_one_process(file: Path, exercises: Sequence[Exercise], marking: Marking) -> Result:
    """Up to the first exercise that ends the process."""
    job = Job(file, [exercise.number for exercise in exercises], marking.strict, marking.extra)
    why = f"the code ended Python, or still ran after {marking.seconds:g} s"
    with worker_for(job) as inbox:
        if not receive(inbox, float("inf"), marking.stop):
            raise OSError("the marking process did not start: its error is above")
        if not (skipped := receive(inbox, marking.seconds, marking.stop)):
            return refused(exercises, f"{file.name} cannot be run to its end: {why}")
        marks = []
        for exercise in exercises:
            if not (message := receive(inbox, marking.seconds, marking.stop)):
                marks.append(Mark(exercise, dict.fromkeys(exercise.functions, why), doubt=why))
                break
            marks.append(Mark(exercise, *json.loads(message)))
        return Result(marks, skipped=json.loads(skipped))


@contextmanager
def worker_for(job: Job) -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")  # the one way that every system has
    inbox, outbox = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(job, outbox), daemon=True)
    process.start()
    outbox.close()  # with only the worker's end open, its death ends the pipe
    try:
        yield inbox
    finally:
        process.kill()
        process.join()
        inbox.close()


def receive(inbox: Connection, seconds: float, stop: threading.Event) -> bytes:
    """Nothing, if the process has ended or the time is up."""
    deadline = time.monotonic() + seconds
    with suppress(EOFError, OSError):
        while time.monotonic() < deadline:
            if stop.is_set():
                raise KeyboardInterrupt
            if inbox.poll(0.1):
                return inbox.recv_bytes()
    return b""
