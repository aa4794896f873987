"""A whole run around the training loop: records, checkpoints, resuming and the summary."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from act_numpy.arrays import Params
from act_numpy.files import PathLike, is_empty, writable_folder
from act_numpy.network.cells import Cell
from act_numpy.network.pondernet import PonderNet
from act_numpy.tasks.batch import Batch, Task
from act_numpy.training import storage
from act_numpy.training.adam import Adam, flatten
from act_numpy.training.assembly import assemble, check_fit, draw, named_after
from act_numpy.training.controller import TauController
from act_numpy.training.loop import Learner, curriculum, training_loop
from act_numpy.training.objective import DivergenceError, Loss, act_loss, pondernet_loss
from act_numpy.training.run import EXAMPLES_A_RECORD, RECORDS, TRAINING, Record, Run, evaluate
from act_numpy.training.settings import Settings
from act_numpy.validation import InputError


@dataclass(frozen=True)
class Progress:
    """What a callback gets after every iteration."""

    settings: Settings
    iteration: int
    record: Record | None  # the latest


Callback = Callable[[Progress], None]


def train(
    settings: Settings,
    out: PathLike | None = None,
    *,
    resume: bool = False,
    task: Task | None = None,
    cell: Cell | None = None,
    callback: Callback | None = None,
) -> Run:
    """Train a network in float32, and measure it.

    out:        a new or empty folder to save the run in. Without it, nothing is written.
    resume:     if `out` holds a run with these settings, go on from its last checkpoint
    task, cell: your own, in place of those that the settings name
    """
    if not isinstance(settings, Settings):
        raise InputError(f'train takes Settings, such as preset("parity"), not {settings!r}')
    if resume and out is None:
        raise InputError("resuming needs the run's folder: give `out`")
    settings = named_after(settings, task, cell)
    task, net = assemble(settings, task, cell)
    check_fit(settings, task, net)
    folder = None if out is None else claim_folder(out, settings, resume)

    if folder and storage.has_started(folder):
        run = storage.load_run(folder, task=task, cell=cell)
        if run.summary:
            return run
        adam, controller = storage.load_training_state(folder, run)
    else:
        run = Run(settings, task, net, net.init_params(settings.seed, np.float32), records=[])
        zeros = np.zeros_like(flatten(run.params, run.params))
        adam, controller = Adam(zeros, zeros.copy()), TauController()
        if folder:
            storage.save_checkpoint(folder, run, adam, controller)

    try:
        with np.errstate(all="ignore"):  # the loop itself looks for NaN and infinity
            train_to_end(run, adam, controller, folder, callback)
    except DivergenceError as error:
        kept = f"; {folder} keeps the checkpoint of iteration {run.iterations}" if folder else ""
        raise DivergenceError(
            f"{error} after {adam.iteration} iterations{kept}. "
            "Start a new run with a lower learning_rate or tau"
        ) from None
    run.summary = evaluate(run)
    if folder:
        storage.save_finished(folder, run, run.summary)
    return run


def train_to_end(
    run: Run, adam: Adam, controller: TauController, folder: Path | None, callback: Callback | None
) -> None:
    settings, task, net = run.settings, run.task, run.network

    def tau() -> float:
        if settings.target_error is not None:
            return controller.tau
        return settings.tau if settings.model == "act" else 0.0

    def loss_of(params: Params, batch: Batch) -> Loss:
        if isinstance(net, PonderNet):
            return pondernet_loss(net, params, batch, settings.beta, settings.lambda_p)
        return act_loss(net, params, batch, tau())

    def batch_for(iteration: int) -> Batch:
        # A generator for each iteration leaves no random state to save.
        rng = np.random.default_rng([settings.seed, TRAINING, iteration])
        levels = curriculum(settings, iteration, task.difficulties)
        return draw(task, rng, settings.batch_size, levels)

    record_every = min(max(settings.iterations // 40, 10), 1000)
    learner, losses = Learner(run.params, adam), []
    for loss in training_loop(loss_of, batch_for, learner, settings):
        done = adam.iteration
        losses.append(loss.value)
        # During a curriculum the error is that of an easier task, which says nothing of the target.
        if settings.target_error and done >= settings.curriculum * settings.iterations:
            controller.observe(loss.sequence_error, settings.target_error, settings.iterations)
        if done % record_every == 0 or done == settings.iterations:
            run.params = learner.params
            rng = np.random.default_rng([settings.seed, RECORDS, done])
            now = run.measure(task.difficulties, rng, EXAMPLES_A_RECORD)
            measures = now.sequence_error, now.mean_updates, now.mean_ponder
            run.records.append(Record(done, sum(losses) / len(losses), *measures, tau()))
            losses = []
            if folder:
                storage.save_checkpoint(folder, run, adam, controller)
        if callback:
            callback(Progress(settings, done, run.records[-1] if run.records else None))


def claim_folder(out: PathLike, settings: Settings, resume: bool) -> Path:
    """The folder, once it is sure that training there overwrites nothing."""
    folder = writable_folder(out)
    if is_empty(folder):
        storage.save_settings(folder, settings)
    elif not (folder / storage.SETTINGS).exists():
        raise InputError(f"{folder} holds other files: choose a new or empty folder")
    elif not resume:
        raise InputError(f"{folder} already holds a run: choose another folder, or use --resume")
    else:
        check_same_settings(folder, settings)
    return folder


def check_same_settings(folder: Path, settings: Settings) -> None:
    saved, wanted = asdict(storage.load_settings(folder)), asdict(settings)
    if differences := [f"{k} {v}, not {wanted[k]}" for k, v in saved.items() if v != wanted[k]]:
        raise InputError(
            f"{folder} holds a run with {'; '.join(differences)}: "
            "keep to its settings, or choose another folder"
        )
