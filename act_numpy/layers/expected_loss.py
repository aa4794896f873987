"""PonderNet's task loss. It averages the losses of the updates, where ACT averages the outputs."""

from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array


class ExpectedLossCache(NamedTuple):
    p: Array
    losses: Array


def expected_loss_forward(log_p: Array, losses: Array) -> tuple[Array, ExpectedLossCache]:
    """loss = Σₙ pₙ loss(yⁿ).

    log_p, losses: (M,) or (M, B) -> loss: () or (B,)
    """
    p = np.exp(log_p)
    return (p * losses).sum(axis=0), ExpectedLossCache(p, losses)


def expected_loss_backward(dloss: Array, cache: ExpectedLossCache) -> tuple[Array, Array]:
    """dloss: () or (B,) -> dlog_p, dlosses"""
    p, losses = cache
    return dloss * p * losses, dloss * p
