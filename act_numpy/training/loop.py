"""The training loop. All it knows of a model is a function from weights and a batch to a loss."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Params
from act_numpy.tasks.batch import Batch
from act_numpy.training.adam import Adam, flatten, views_into
from act_numpy.training.muon import MATRICES, muon_change
from act_numpy.training.objective import Loss, finite
from act_numpy.training.settings import Settings


@dataclass
class Learner:
    """What the loop changes."""

    params: Params
    adam: Adam


def training_loop(
    loss_of: Callable[[Params, Batch], Loss],
    batch_for: Callable[[int], Batch],
    learner: Learner,
    settings: Settings,
) -> Iterator[Loss]:
    """Change the weights once for each iteration that is left, and yield its loss."""
    reuse_freed_memory()
    weights = flatten(learner.params, learner.params)
    learner.params = views_into(weights, learner.params)
    for iteration in range(learner.adam.iteration, settings.iterations):
        loss = loss_of(learner.params, batch_for(iteration))
        gradient = flatten(loss.grads, learner.params)
        norm = finite("the gradient's norm", math.sqrt(gradient @ gradient))
        if norm > settings.clip_norm > 0:
            gradient *= settings.clip_norm / norm
        rate = learning_rate(settings, iteration)
        weights *= 1 - rate * settings.weight_decay
        change = learner.adam.change(gradient, rate, beta2=settings.adam_beta2)
        if settings.optimizer == "muon":
            changes, momenta = (views_into(v, learner.params) for v in (change, learner.adam.m))
            for name in MATRICES:
                changes[name][:] = muon_change(momenta[name], rate * settings.muon_scale)
        weights += change
        finite("the weights' norm", math.sqrt(weights @ weights))
        yield loss


def learning_rate(settings: Settings, iteration: int) -> float:
    """Constant, and then in a straight line down to zero."""
    left = 1 - iteration / settings.iterations
    return settings.learning_rate * (left / settings.decay if left < settings.decay else 1)


def curriculum(settings: Settings, iteration: int, difficulties: range) -> range:
    """The difficulties in use: the easiest at first, and one more at even intervals."""
    if settings.max_difficulty is not None:
        difficulties = range(difficulties.start, settings.max_difficulty + 1)
    done = (iteration + 1) / settings.iterations
    if done >= settings.curriculum:
        return difficulties
    return difficulties[: math.ceil(len(difficulties) * done / settings.curriculum)]


def reuse_freed_memory() -> None:
    """Only for speed. glibc hands freed memory back to the system after every iteration, and
    pays to fetch it again, until it has once seen a large block freed (see `man mallopt`)."""
    np.empty(30_000_000, np.uint8)
