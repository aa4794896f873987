"""The input and its first-update flag, projected once for all the updates of a step."""

from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array


class ProjectionCache(NamedTuple):
    x: Array


def projection_forward(
    x: Array, W_x: Array, b: Array
) -> tuple[tuple[Array, Array], ProjectionCache]:
    """The first update reads [x, 1] and the later ones [x, 0] [3], so that

        W_x [x, 0] + b = u    and    W_x [x, 1] + b = u + w_flag,

    where w_flag is the last column of W_x.

    x: (B, I), W_x: (G·H, I + 1), b: (G·H,) -> u: (B, G·H), w_flag: (G·H,)
    """
    u = x @ W_x[:, :-1].T
    u += b
    return (u, W_x[:, -1].copy()), ProjectionCache(x)


def projection_backward(du: Array, dw_flag: Array, cache: ProjectionCache) -> tuple[Array, Array]:
    """du: (B, G·H), dw_flag: (G·H,) -> dW_x, db. The input is data, so nobody needs dx."""
    return np.column_stack([du.T @ cache.x, dw_flag]), du.sum(axis=0)
