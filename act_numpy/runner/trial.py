"""Try a user's own task and loss once, before they train."""

import warnings

import numpy as np

from act_numpy.arrays import Array
from act_numpy.guards.limits import InputError, check_shape
from act_numpy.runner.cell_trial import is_surrogate, refusal, wrong_gradients_of
from act_numpy.tasks.batch import Batch, Task
from act_numpy.training.evaluation import draw
from act_numpy.training.scoring import Scoring


def check_draws(task: Task, batch: Batch) -> None:
    """batch: of 4 examples. If it has 4 steps too, that may be chance, so draw one of 5."""
    if len(batch.x) != 4:
        return
    again = draw(task, np.random.default_rng(0), 5, task.difficulties[-1:])
    steps, examples = again.x.shape[:2]
    if steps == 5 and examples != 5:
        raise InputError("the batch's arrays must be (steps, batch, …): swap the first two axes")


def check_inputs_in_use(task: Task, max_difficulty: int) -> None:
    def in_use(level: int, rng: np.random.Generator) -> Array:
        batches = (draw(task, rng, 64, range(level, level + 1)) for _ in range(16))
        return np.any([batch.x[batch.mask].any(axis=0) for batch in batches], axis=0)

    rng = np.random.default_rng(0)
    if unseen := (in_use(task.difficulties[-1], rng) & ~in_use(max_difficulty, rng)).sum():
        warnings.warn(
            f"{unseen} inputs are always 0 at difficulty {max_difficulty}, so their weights are "
            "not trained, and the error on harder examples says nothing about generalising",
            stacklevel=4,
        )


def loss_inputs(task: Task, batch: Batch) -> tuple[Array, Array]:
    targets = batch.targets[batch.target_mask]
    return np.random.default_rng(0).uniform(0.1, 0.9, (len(targets), task.output_size)), targets


def check_loss(task: Task, batch: Batch) -> None:
    """Shapes that would broadcast give no error in training, only a wrong gradient."""
    scoring = Scoring.of(task)
    y, targets = loss_inputs(task, batch)
    loss, cache = scoring.loss_forward(y, targets)
    check_shape("the result of loss_forward", np.asarray(loss), (len(y),))
    dy = scoring.loss_backward(loss, cache)
    check_shape("the result of loss_backward", np.asarray(dy), y.shape)
    check_shape("the result of is_wrong", np.asarray(scoring.is_wrong(y, targets)), (len(y),))
    if not hasattr(task, "loss_forward") or is_surrogate(task):
        return
    # Many losses have a branch for large errors, or for negative outputs.
    wide = np.random.default_rng(0).uniform(-3, 3, y.shape)
    for outputs in y, wide:
        faults = wrong_gradients_of(
            lambda y: tuple(scoring.loss_forward(y, targets)), scoring.loss_backward, {"y": outputs}
        )
        if faults:
            raise refusal("task", f"the task's loss_backward fails its gradient check. {faults}")
