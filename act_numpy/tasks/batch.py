"""What training needs from a task, and from the batches it draws."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from act_numpy.arrays import Array


@dataclass(frozen=True)
class Batch:
    """T steps of B examples, with K targets a step.

    If the task has K outputs, each target is a bit. Otherwise the outputs are cut into K equal
    groups, and each target is the number of a class within its group.
    """

    x: Array  # (T, B, I)
    mask: Array  # (T, B) False at padding
    targets: Array  # (T, B, K) integers; (T, B) will do for K = 1
    target_mask: Array  # (T, B) True where the step has targets
    difficulty: Array  # (T, B) integers


class Task(Protocol):
    """Any object with these four members can be trained on."""

    @property
    def input_size(self) -> int: ...

    @property
    def output_size(self) -> int: ...

    @property
    def difficulties(self) -> range:
        """Every level of difficulty, easiest first."""

    def sample(self, rng: np.random.Generator, batch_size: int, difficulties: range, /) -> Batch:
        """Fresh examples, with each difficulty drawn evenly from a part of `self.difficulties`."""


def draw_from(rng: np.random.Generator, values: range, shape: int | tuple[int, ...]) -> Array:
    return rng.integers(values.start, values.stop, shape)


def length_mask(lengths: Array, steps: int) -> Array:
    """(B,) lengths -> (steps, B), True for the steps that each sequence has."""
    return np.arange(steps)[:, None] < lengths
