"""Train many runs at once: on this machine's cores, or on any `concurrent.futures.Executor`."""

import multiprocessing
import os
import time
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from act_numpy.threads import one_blas_thread
from act_numpy.training import storage
from act_numpy.training.run import Run, summary_of
from act_numpy.training.settings import Settings
from act_numpy.training.trainer import Progress, check_same_settings, claim_folder, train
from act_numpy.validation import InputError


@dataclass(frozen=True)
class Outcome:
    name: str
    settings: Settings
    run: Run | None = None  # None if it failed
    failure: str = ""
    seconds: float = 0.0  # of processor time; 0 for a run that was finished already


def train_all(
    runs: Mapping[str, Settings],
    folder: Path | None,
    executor: Executor | None = None,
    workers: int | None = None,
) -> Generator[Outcome, None, None]:
    """Yield each run's outcome as it ends, and save the run in folder/NAME.

    Finished runs are not trained again. Local workers also write checkpoints and resume from
    them. An executor's workers touch no disk: their runs come back through the futures.
    """
    paths = {name: folder / name if folder else None for name in runs}
    for name, path in paths.items():
        if path and (path / storage.SETTINGS).exists():
            check_same_settings(path, runs[name])
    finished = [name for name, path in paths.items() if path and (path / storage.SUMMARY).exists()]

    with ExitStack() as stack:
        pool = executor or stack.enter_context(local_workers(workers))
        futures = {}
        for name in (name for name in runs if name not in finished):
            if executor:
                future = pool.submit(timed_run, runs[name], None)
            else:
                future = pool.submit(in_its_own_process, runs[name], paths[name])
            futures[future] = name
            stack.callback(future.cancel)  # if the caller stops early

        for name in finished:
            yield reopened(name, runs[name], str(paths[name]))
        for future in as_completed(futures):
            name = futures[future]
            try:
                run, seconds = future.result()
            except Exception as error:  # one failed run must not cost the others
                yield Outcome(name, runs[name], failure=f"{type(error).__name__}: {error}")
                continue
            if executor and (path := paths[name]):
                storage.save_finished(claim_folder(path, run.settings, True), run, summary_of(run))
            yield Outcome(name, runs[name], run, seconds=seconds)


def reopened(name: str, settings: Settings, path: str) -> Outcome:
    try:
        return Outcome(name, settings, storage.load_run(path))
    except InputError as error:
        return Outcome(name, settings, failure=f"InputError: {error}")


def timed_run(settings: Settings, folder: Path | None) -> tuple[Run, float]:
    start = time.process_time()
    run = train(settings, folder, resume=folder is not None, callback=exit_if_orphaned)
    return run, time.process_time() - start


def exit_if_orphaned(progress: Progress) -> None:
    """A worker whose sweep was killed would race with the sweep that takes its run up again."""
    parent = multiprocessing.parent_process()
    if progress.iteration % 50 == 0 and parent and not parent.is_alive():
        os._exit(1)


def in_its_own_process(settings: Settings, folder: Path | None) -> tuple[Run, float]:
    """In a shared pool, one killed process would break every other run too."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timed_run, settings, folder).result()


@contextmanager
def local_workers(count: int | None) -> Iterator[Executor]:
    """Threads that each wait on one process at a time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    others = set(multiprocessing.active_children())
    with one_blas_thread(), ThreadPoolExecutor(count or cores) as threads:
        try:
            yield threads
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()  # its last checkpoint is safe
