"""A user's cell, made to look like a built-in one. The network then needs no case for it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from act_numpy.arrays import Array, Params
from act_numpy.guards.limits import InputError, check_shape, real_array
from act_numpy.network.cells import Cell

NETWORK_WEIGHTS = "W_x", "W_s", "b", "W_h", "b_h", "W_y", "b_y"
TAKEN = *NETWORK_WEIGHTS, "adam_m", "adam_v", "controller", "records", "file", "allow_pickle"


def own_weights(cell: Cell, hidden_size: int, rng: np.random.Generator) -> Params:
    weights = cell.own_weights(hidden_size, rng) if hasattr(cell, "own_weights") else {}
    if not isinstance(weights, Mapping):
        raise InputError('own_weights must return a dict, such as {"gain": np.ones(hidden_size)}')
    for name in weights:
        if name in TAKEN or not str(name).isidentifier():
            raise InputError(f"a cell's own weights cannot be called {name!r}: choose another name")
    return {name: real_array(name, array) for name, array in weights.items()}


class BoundCell:
    """For one pass: hands the cell its own weights, and adds up their gradients in `grads`."""

    def __init__(self, cell: Any, params: Params) -> None:
        self.cell = cell
        self.gates = cell.gates
        self.state_parts = cell.state_parts
        self.own = {name: w for name, w in params.items() if name not in NETWORK_WEIGHTS}
        self.grads = {name: np.zeros_like(w) for name, w in self.own.items()}

    def forward(self, u: Array, s_prev: Array, W_s: Array, /) -> tuple[Array, Any]:
        return self.cell.forward(u, s_prev, W_s, *self.own.values())

    def backward(self, ds: Array, cache: Any, /) -> tuple[Array, Array, Array]:
        named = gradients_by_name(self.cell.backward(ds, cache), ["u", "s_prev", "W_s", *self.own])
        for name, weights in self.own.items():
            check_shape(f"the cell's d{name}", np.asarray(named[name]), weights.shape)
            self.grads[name] += named[name]
        return named["u"], named["s_prev"], named["W_s"]


def gradients_by_name(gradients: Any, names: list[str]) -> Params:
    count = len(gradients) if isinstance(gradients, tuple | list) else 1
    if count != len(names):
        wanted = ", ".join(f"d{name}" for name in names)
        raise InputError(f"the cell's backward must return {wanted}, but returned {count}")
    named = dict(zip(names, gradients, strict=True))
    for name, gradient in named.items():
        if gradient is None:
            raise InputError(
                f"the cell's backward returned None for d{name}. If forward does not use {name}, "
                "return zeros of its shape"
            )
    return named
