"""A pair at one set of inputs: its gradients there, and the loss Σ dout · out around it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from act_numpy.arrays import Array, Params
from act_numpy.gradcheck.differences import Jump
from act_numpy.gradcheck.pair import Backward, Forward, Pair


@dataclass(frozen=True)
class Point:
    pair: Pair
    arrays: Params  # as forward gets them. −inf is a mask, which no nudge moves
    forward: Forward
    douts: list[Array]
    backward: Backward
    changed_arguments: list[str]
    varying_gradients: list[str]  # a second call gave other values for these
    ignores_dout: bool

    @cached_property
    def inputs(self) -> Params:
        """Our own sums need a number in the place of a mask."""
        return {name: np.where(np.isneginf(x), 0, x) for name, x in self.arrays.items()}

    @cached_property
    def centre(self) -> Array:
        """The terms of the loss at this point itself."""
        return self.weighted(self.forward.outs)

    @property
    def is_finite(self) -> bool:
        is_all_masked = self.centre.size and not any(map(np.any, self.douts))
        return bool(np.isfinite(self.centre).all()) and not is_all_masked

    def weighted(self, outs: list[Array]) -> Array:
        pairs = zip(self.douts, outs, strict=True)
        return np.concatenate([(d * np.where(d == 0, 0, out)).ravel() for d, out in pairs])

    def terms(self, name: str, x: Array) -> Array:
        """The terms of the loss with x for the input `name`. NaN if x is outside its domain."""
        masked = np.where(np.isneginf(self.arrays[name]), -np.inf, x)
        try:
            with np.errstate(all="ignore"):
                nudged = self.pair.call_forward(copies(self.arrays | {name: masked}))
        except Exception:  # the checker nudged the input, so the error is not the user's
            return self.centre * np.nan
        same_shapes = shapes(nudged.outs) == shapes(self.forward.outs)
        same_constants = all(map(np.array_equal, nudged.constants, self.forward.constants))
        if not (same_shapes and same_constants):
            raise Jump
        return self.weighted(nudged.outs)

    def repeats(self, times: int) -> bool:
        """Whether forward gives the same outputs again."""
        calls = (self.pair.call_forward(copies(self.arrays)) for _ in range(times))
        return all(
            again.shape == first.shape and np.allclose(again, first, 1e-13, 0, equal_nan=True)
            for call in calls
            for again, first in zip(call.outs, self.forward.outs, strict=True)
        )


def point_at(pair: Pair, arrays: Params, rng: np.random.Generator) -> Point:
    arguments = copies(arrays)
    forward = pair.call_forward(arguments)
    douts = [rng.standard_normal(out.shape) * ~np.isneginf(out) for out in forward.outs]
    backward = pair.call_backward(douts, forward.cache)
    changed = [name for name in arrays if not is_equal(arguments[name], arrays[name])]

    def differ_with(other_douts: list[Array]) -> list[str]:
        again = pair.call_forward(copies(arrays))
        if shapes(again.outs) != shapes(forward.outs):
            return list(arrays)
        return differing(backward.grads, pair.call_backward(other_douts, again.cache).grads)

    varying = differ_with(douts)
    # The gradients of a scalar loss are often written with no dout in them.
    one = [np.ones(())]
    ignores_dout = shapes(douts) == [()] and set(differ_with(one)) <= set(varying)
    douts = one if ignores_dout else douts
    return Point(pair, arrays, forward, douts, backward, changed, varying, ignores_dout)


def differing(grads: Params, again: Params) -> list[str]:
    """The names of the gradients that differ by more than rounding."""
    sizes = {name: abs(dx[np.isfinite(dx)]).max(initial=0) for name, dx in grads.items()}
    names = []
    for name, dx in grads.items():
        rounding = 1e-7 * sizes[name] + 1e-15 * max(sizes.values())
        other = again.get(name, np.nan)
        if np.shape(other) != dx.shape or not np.allclose(dx, other, 0, rounding, equal_nan=True):
            names.append(name)
    return names


def copies(arrays: Params) -> Params:
    """For a function that may change its arguments."""
    return {name: x.copy() for name, x in arrays.items()}


def is_equal(a: Array, b: Array) -> bool:
    return np.array_equal(a, b, equal_nan=True)


def shapes(arrays: list[Array]) -> list[tuple[int, ...]]:
    return [array.shape for array in arrays]
