"""From settings to the task and the network that they describe."""

from dataclasses import asdict, replace

import numpy as np

from act_numpy.network.act import ACT
from act_numpy.network.cells import Cell
from act_numpy.network.inputs import check_pass_size
from act_numpy.network.network import Network
from act_numpy.network.pondernet import PonderNet, check_single_step
from act_numpy.network.repeat import Repeat
from act_numpy.tasks import TASKS
from act_numpy.tasks.batch import Batch, Task
from act_numpy.training.settings import CUSTOM, Settings
from act_numpy.training.targets import checked_batch
from act_numpy.validation import InputError, check_whole_number

Model = Network | PonderNet


def named_after(settings: Settings, task: Task | None, cell: Cell | None) -> Settings:
    """The settings with the names of the given task and cell. Runs store names, never code."""
    if cell is not None:
        name = cell if isinstance(cell, str) else CUSTOM + type(cell).__name__
        settings = replace(settings, cell=name)
    if task is None:
        return settings
    for name, built_in in TASKS.items():
        if type(task) is built_in:
            return replace(settings, task=name, task_options=asdict(task))
    return replace(settings, task=CUSTOM + type(task).__name__, task_options={})


def assemble(settings: Settings, task: Task | None, cell: Cell | None) -> tuple[Task, Model]:
    for kind, name, given in ("task", settings.task, task), ("cell", settings.cell, cell):
        if name.startswith(CUSTOM) and given is None:
            own = name.removeprefix(CUSTOM)
            raise InputError(f"this run has its own {kind}: in Python, pass {kind}={own}(...)")
    task = TASKS[settings.task](**settings.task_options) if task is None else checked_task(task)
    layout = settings.cell if cell is None else cell, task.input_size, settings.hidden_size
    if settings.model == "pondernet":
        return task, PonderNet(*layout, task.output_size, settings.max_updates)
    act = ACT(settings.epsilon, settings.max_updates)
    halting = act if settings.model == "act" else Repeat(settings.repeats)
    return task, Network(*layout, task.output_size, halting)


def checked_task(task: Task) -> Task:
    for member in "input_size", "output_size", "difficulties", "sample":
        if not hasattr(task, member):
            raise InputError(f"the task has no `{member}`: see act_numpy.Task for what it needs")
    levels = task.difficulties
    if not isinstance(levels, range) or not levels or levels.step != 1:
        raise InputError(f"the task's difficulties must be like range(1, 9), not {levels!r}")
    return task


def draw(task: Task, rng: np.random.Generator, size: int, difficulties: range) -> Batch:
    batch = task.sample(rng, size, difficulties)
    return batch if type(task) in TASKS.values() else checked_batch(batch, task.output_size)


def measuring_batch_size(settings: Settings) -> int:
    """Small batches are slow, and without a backward pass there is memory for larger ones."""
    return min(8 * settings.batch_size, max(settings.batch_size, 256))


def check_fit(settings: Settings, task: Task, net: Model) -> None:
    """Try a few of the hardest examples, to refuse a run before anything big is allocated."""
    if settings.max_difficulty is not None:
        easiest, hardest = task.difficulties[0], task.difficulties[-1]
        check_whole_number("max_difficulty", settings.max_difficulty, easiest, hardest)
    steps = len(draw(task, np.random.default_rng(0), 4, task.difficulties[-1:]).x)
    if isinstance(net, PonderNet):
        check_single_step(steps)
    updates = {"act": 1, "repeat": settings.repeats, "pondernet": settings.max_updates}
    width = max(task.output_size, *net.param_shapes["W_x"])
    check_pass_size(steps, measuring_batch_size(settings), updates[settings.model], width)
