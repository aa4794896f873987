"""The bookkeeping of steps: which rows take part in each, and how each one halted."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array

Rows = Array | slice  # row numbers of the batch, or EVERY_ROW
EVERY_ROW = slice(None)  # indexing with a slice copies nothing


def with_rows(array: Array, rows: Rows, values: Array) -> Array:
    """`array` with some rows replaced. The original stays as it is, since a cache may hold it."""
    if rows is EVERY_ROW:
        return values
    array = array.copy()
    array[rows] = values
    return array


@dataclass(frozen=True)
class Step:
    s: Array  # (B, S) the state that the next step starts from
    n_updates: Array  # (B,)
    ponder: Array  # (B,)
    p: Array  # (largest N, B)
    h: Array | None  # (largest N, B)


class Place(NamedTuple):
    """Where the unmasked rows of one step are."""

    t: int
    rows: Rows  # in the batch
    packed: slice  # in x[mask]


def places_of_steps(mask: Array) -> list[Place]:
    """One place for each step that has an unmasked row."""
    places, start = [], 0
    for t, unmasked in enumerate(mask):
        (rows,) = unmasked.nonzero()
        if len(rows):
            every = len(rows) == len(unmasked)
            places.append(Place(t, EVERY_ROW if every else rows, slice(start, start + len(rows))))
            start += len(rows)
    return places


def padded(stacks: list[tuple[Place, Array]], mask: Array, like: Array) -> Array:
    """Each step's (N, rows) stack in one array of (T, largest N, B), filled up with zeros."""
    largest_n = max((len(stack) for _, stack in stacks), default=0)
    whole = np.zeros((len(mask), largest_n, mask.shape[1]), like.dtype)
    for (t, rows, _), stack in stacks:
        whole[t][: len(stack), rows] = stack
    return whole
