"""Steps chained over a sequence, and backpropagation through time.

The projection and the readout do not depend on earlier steps, so each is done once, on all the
unmasked steps packed into one array: `x[mask]`, with the rows of the first step on top.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from act_numpy.arrays import Array, Params
from act_numpy.layers.linear import LinearCache, linear_backward, linear_forward
from act_numpy.layers.projection import ProjectionCache, projection_backward, projection_forward
from act_numpy.network.act import ACT
from act_numpy.network.cells import Cell
from act_numpy.network.repeat import Repeat
from act_numpy.network.step import Place, padded, places_of_steps, with_rows


@dataclass(frozen=True)
class Output:
    """For T steps of B rows. Everything is 0 at a masked step."""

    y: Array  # (T, B, O) logits
    n_updates: Array  # (T, B) N
    ponder: Array  # (T, B) ρ
    h: Array | None  # (T, largest N, B), zero after N; None for Repeat
    p: Array  # (T, largest N, B), zero after N


class SequenceCache(NamedTuple):
    params: Params
    mask: Array
    projection: ProjectionCache
    steps: list[tuple[Place, Any]]
    readout: LinearCache


def sequence_forward(
    cell: Cell, halting: ACT | Repeat, params: Params, x: Array, mask: Array, keep_caches: bool
) -> tuple[Output, SequenceCache]:
    """x: (T, B, I), mask: (T, B)"""
    (T, B), (O, H) = mask.shape, params["W_y"].shape
    (u, w_flag), projection_cache = projection_forward(x[mask], params["W_x"], params["b"])

    s = np.zeros((B, cell.state_parts * H), x.dtype)
    hidden = np.empty((len(u), H), x.dtype)
    n_updates, ponder = np.zeros((T, B), int), np.zeros((T, B), x.dtype)
    hs, ps, step_caches = [], [], []
    for place in places_of_steps(mask):
        t, rows, packed = place
        step, cache = halting.step_forward(cell, params, u[packed], w_flag, s[rows])
        s = with_rows(s, rows, step.s)  # a masked row carries its state on unchanged
        hidden[packed] = step.s[:, :H]
        n_updates[t][rows], ponder[t][rows] = step.n_updates, step.ponder
        ps.append((place, step.p))
        if step.h is not None:
            hs.append((place, step.h))
        if keep_caches:
            step_caches.append((place, cache))

    # Σp = 1 and the readout is linear, so reading the mean state gives y = Σ pⁿ yⁿ [4, 9].
    y = np.zeros((T, B, O), x.dtype)
    y[mask], readout_cache = linear_forward(hidden, params["W_y"], params["b_y"])

    h = padded(hs, mask, like=x) if isinstance(halting, ACT) else None
    output = Output(y, n_updates, ponder, h, padded(ps, mask, like=x))
    return output, SequenceCache(params, mask, projection_cache, step_caches, readout_cache)


def sequence_backward(
    cell: Cell, halting: ACT | Repeat, dy: Array, dponder: Array, cache: SequenceCache
) -> Params:
    """dy: (T, B, O), dponder: (T, B) -> the gradient of every weight"""
    params, mask, projection_cache, step_caches, readout_cache = cache
    B, (GH, H) = mask.shape[1], params["W_s"].shape
    grads = {name: np.zeros(weights.shape, dy.dtype) for name, weights in params.items()}
    dhidden, grads["W_y"], grads["b_y"] = linear_backward(dy[mask], readout_cache)

    ds = np.zeros((B, cell.state_parts * H), dy.dtype)  # nothing follows the last step
    du, dw_flag = np.empty((len(dhidden), GH), dy.dtype), np.zeros(GH, dy.dtype)
    for (t, rows, packed), step_cache in reversed(step_caches):
        ds_step = ds[rows]  # the state was handed to the next step,
        ds_step[:, :H] += dhidden[packed]  # and it was read out
        du[packed], dw_flag_step, ds_prev = halting.step_backward(
            cell, ds_step, dponder[t][rows], step_cache, grads
        )
        dw_flag += dw_flag_step
        ds = with_rows(ds, rows, ds_prev)

    grads["W_x"], grads["b"] = projection_backward(du, dw_flag, projection_cache)
    return grads
