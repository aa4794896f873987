"""Try a user's own cell before it trains: for one update, and then inside a small network."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from act_numpy.arrays import Array, Params
from act_numpy.gradcheck.checker import check_gradients
from act_numpy.guards.limits import InputError, check_shape
from act_numpy.network.cells import find_cell
from act_numpy.network.network import Network
from act_numpy.network.own_cell import gradients_by_name, own_weights
from act_numpy.network.repeat import Repeat
from act_numpy.network.weights import Layout

KEEPS_ITS_CACHE = (
    "It seems to keep what backward needs on `self`, or in an array that it uses again, where "
    "the next update overwrites it. Return all of that in the cache"
)


def is_surrogate(cell_or_task: Any) -> bool:
    """Whether its gradient is "wrong" on purpose, as a straight-through estimator is."""
    return bool(getattr(cell_or_task, "surrogate_gradient", False))


def refusal(whose: str, faults: str) -> InputError:
    return InputError(
        f"{faults}\nIf that is on purpose, as in a straight-through estimator, "
        f"give the {whose} `surrogate_gradient = True`"
    )


def check_cell(net: Layout) -> None:
    if isinstance(net.cell, str):
        return
    check_shapes(net)
    if is_surrogate(net.cell):
        return
    if faults := wrong_gradients_in_one_update(net):
        raise refusal("cell", f"the cell's backward fails its gradient check. {faults}")
    if wrong_gradients_in_several_updates(net):
        cause = likely_cause(net)
        raise InputError(
            f"the cell's gradients are right for one update, but not for several. {cause}"
        )


def cell_and_inputs(net: Layout) -> tuple[Any, Params]:
    """A copy, since a cell may keep random numbers of its own."""
    cell = find_cell(net.cell)
    with suppress(Exception):
        cell = deepcopy(cell)
    H = net.hidden_size
    rng = np.random.default_rng(0)
    return cell, {
        "u": rng.uniform(-1, 1, (3, cell.gates * H)),
        "s_prev": rng.uniform(0.1, 0.9, (3, cell.state_parts * H)),
        "W_s": rng.uniform(-1, 1, (cell.gates * H, H)) / H,
        **own_weights(cell, H, rng),
    }


def check_shapes(net: Layout) -> None:
    cell, inputs = cell_and_inputs(net)
    result = cell.forward(*deepcopy(inputs).values())
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise InputError("the cell's forward must return `s, cache` (the cache may be None)")
    s, cache = result
    check_shape("the cell's state", np.asarray(s), inputs["s_prev"].shape)
    cell_gradients(cell, inputs, np.cos(s), cache)


def cell_gradients(cell: Any, inputs: Params, ds: Array, cache: Any) -> Params:
    named = gradients_by_name(cell.backward(ds, cache), list(inputs))
    for name, x in inputs.items():
        if not np.any(named[name]):  # a plain 0 will do
            named[name] = np.zeros(x.shape)
        check_shape(f"the cell's d{name}", np.asarray(named[name]), x.shape)
    return named


def wrong_gradients_in_one_update(net: Layout) -> str:
    cell, inputs = cell_and_inputs(net)
    backward = partial(cell_gradients, cell, inputs)
    return wrong_gradients_of(lambda **x: tuple(cell.forward(*x.values())), backward, inputs)


def wrong_gradients_in_several_updates(net: Layout) -> str:
    """The first update gets an array of its own for u, so it takes three to share one."""
    cell, _ = cell_and_inputs(net)
    small = Network(cell, 1, net.hidden_size, 1, Repeat(3))
    x = np.random.default_rng(0).uniform(-1, 1, (2, 3, 1))

    def forward(**params: Array) -> tuple[Array, Any]:
        out, cache = small.forward(params, x)
        return out.y, cache

    return wrong_gradients_of(
        forward, lambda dy, cache: small.backward(dy, 0, cache), small.init_params()
    )


def likely_cause(net: Layout) -> str:
    cell, inputs = cell_and_inputs(net)
    arguments = deepcopy(inputs)
    s, cache = cell.forward(*arguments.values())
    for name, x in inputs.items():
        if not np.array_equal(arguments[name], x):
            return (
                f"Its forward changes {name}, which the other updates use too. In place of "
                f"`{name} += …`, make a new array"
            )

    at_once = deepcopy(cell.backward(np.ones_like(s), cache))
    _, cache = cell.forward(*deepcopy(inputs).values())
    cell.forward(*(x / 2 for x in inputs.values()))
    after_another_update = cell.backward(np.ones_like(s), cache)
    if not all(map(np.allclose, at_once, after_another_update)):
        return KEEPS_ITS_CACHE
    return "Does its backward change an array from the cache, or one that it has returned before?"


def wrong_gradients_of(
    forward: Callable[..., Any], backward: Callable[..., Any], inputs: Params
) -> str:
    """A kink is no fault. One that shows only nearby is, since training will move the weights."""
    with np.errstate(all="ignore"):
        out, _ = forward(**deepcopy(inputs))
    if not np.isfinite(out).all():  # our inputs are outside its domain
        return ""
    as_float64 = partial(np.asarray, dtype=np.float64)  # it may insist on float32, as in training
    report = check_gradients(forward, backward, inputs, outputs=as_float64, directions=3)
    wrong = [report.arrays[name] for name in report.names_with("wrong", "wrong nearby")]
    return "; ".join(f"d{array.name}: {array.note or 'it is wrong'}" for array in wrong)
