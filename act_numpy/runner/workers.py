"""Train many runs at once: on this machine's cores, or on any `concurrent.futures.Executor`."""

import multiprocessing
import pickle
import sys
import time
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from act_numpy.guards.limits import InputError
from act_numpy.processes import cores, end_with_parent, one_blas_thread
from act_numpy.runner import storage
from act_numpy.runner.claims import check_same_settings, claimed_for_run
from act_numpy.runner.run import Run, summary_of
from act_numpy.runner.trainer import train
from act_numpy.training.settings import Settings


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
    **own: Any,
) -> Generator[Outcome, None, None]:
    """Yield each run's outcome as it ends, and save the run in folder/NAME.

    Finished runs are not trained again. Local workers also write checkpoints and resume from
    them. An executor's workers touch no disk: their runs come back through the futures.
    own: the user's task, cell and starting params, as `train` takes them
    """
    paths = {name: folder / name if folder else None for name in runs}
    ended = {
        name: outcome
        for name in runs
        if (outcome := saved_outcome(name, runs[name], paths[name], own))
    }

    with ExitStack() as stack:
        pool = executor or stack.enter_context(local_workers(workers if can_travel(own) else 1))
        futures = {}
        job = in_its_own_process if can_travel(own) else timed_run
        for name in (name for name in runs if name not in ended):
            if executor:
                future = pool.submit(timed_run, runs[name], None, own)
            else:
                future = pool.submit(job, runs[name], paths[name], own)
            futures[future] = name
            stack.callback(future.cancel)  # if the caller stops early

        yield from ended.values()
        for future in as_completed(futures):
            name = futures[future]
            try:
                run, seconds = future.result()
                if executor and (path := paths[name]):
                    with claimed_for_run(path, run.settings, resume=True):
                        storage.save_finished(path, run, summary_of(run))
            except Exception as error:  # one failed run must not cost the others
                yield Outcome(name, runs[name], failure=f"{type(error).__name__}: {error}")
            else:
                yield Outcome(name, runs[name], run, seconds=seconds)


def saved_outcome(
    name: str, settings: Settings, path: Path | None, own: dict[str, Any]
) -> Outcome | None:
    """None if the run is still to be trained. Other settings stop the sweep; damage does not."""
    if not (path and (path / storage.SETTINGS).exists()):
        return None
    try:
        saved = storage.load_settings(path)
        run = None
        if (path / storage.SUMMARY).exists():
            run = storage.load_run(path, task=own.get("task"), cell=own.get("cell"))
    except InputError as error:
        return Outcome(name, settings, failure=f"InputError: {error}")
    check_same_settings(path, saved, settings)
    return Outcome(name, settings, run) if run else None


def can_travel(own: dict[str, Any]) -> bool:
    """To another process. A class from a notebook or a function cannot, so its runs stay here."""
    try:
        from_main = b"__main__" in pickle.dumps(own)
    except (AttributeError, TypeError, pickle.PicklingError):
        return False
    return not from_main or hasattr(sys.modules["__main__"], "__file__")


def timed_run(settings: Settings, folder: Path | None, own: dict[str, Any]) -> tuple[Run, float]:
    start = time.process_time()
    return train(settings, folder, resume=folder is not None, **own), time.process_time() - start


def in_its_own_process(
    settings: Settings, folder: Path | None, own: dict[str, Any]
) -> tuple[Run, float]:
    """In a shared pool, one killed process would break every other run too."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_parent) as pool:
        return pool.submit(timed_run, settings, folder, own).result()


@contextmanager
def local_workers(count: int | None) -> Iterator[Executor]:
    """Threads that each wait on one process at a time."""
    others = set(multiprocessing.active_children())
    with one_blas_thread(), ThreadPoolExecutor(count or cores()) as threads:
        try:
            yield threads
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()  # its last checkpoint is safe
