"""The ponder: what a step pays for its updates."""

from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array


class PonderCache(NamedTuple):
    remainder: Array


def ponder_cost_forward(n_updates: Array, remainder: Array) -> tuple[Array, PonderCache]:
    """ρ = N + R [10]. The ponder cost P of a sequence is the sum of ρ over its steps [11].

    n_updates, remainder: (B,) or any one shape -> ρ of that shape
    """
    rho = n_updates.astype(remainder.dtype) + remainder  # int64 + float32 would be float64
    return rho, PonderCache(remainder)


def ponder_cost_backward(dponder: Array, cache: PonderCache) -> Array:
    """N is treated as a constant, so all the gradient goes to R [14].

    dponder: like ρ, or one number for all -> dremainder like ρ
    """
    return np.full_like(cache.remainder, dponder)
