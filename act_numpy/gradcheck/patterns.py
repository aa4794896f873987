"""Name the mistake behind a wrong gradient, if its errors have a pattern."""

from collections.abc import Collection

import numpy as np

from act_numpy.arrays import Array, Params


def close(a: Array, b: Array) -> bool:
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=2e-4, atol=1e-6 * abs(b).max()))


def pattern(
    name: str, analytic: Array, numeric: Array, wrong: Array, grads: Params, sizes: Collection[int]
) -> str:
    """wrong: True at each wrong entry. grads: the analytic gradients of all inputs."""
    if not np.isfinite(numeric).all():
        return ""
    if not analytic.any():
        return "it is zero, but forward depends on this input: is a path forgotten?"
    if not numeric.any():
        return "it should be zero, since forward does not depend on this input here"
    if close(-analytic, numeric):
        return "it has the opposite sign"
    for other, gradient in grads.items():
        if other != name and close(gradient, numeric):
            return swapped_with(other)
    if analytic.ndim == 2 and close(analytic.T, numeric):
        return "it is transposed"
    factor = float((analytic * numeric).sum() / (numeric * numeric).sum())
    if factor and close(analytic / factor, numeric):
        size = next((n for n in sizes if n > 1 and np.isclose(n, [factor, 1 / factor]).any()), 0)
        note = f"it is off by a constant factor, {factor:.6g} times the right one"
        if size:
            return f"{note}: a sum for a mean over {size} (the batch size?), or the reverse"
        if np.count_nonzero(grads[name]) > 1:  # any one number is a multiple of any other
            return note
    for axis, lines in ((0, "rows"), (1, "columns"))[: analytic.ndim]:
        places = np.unique(wrong.nonzero()[axis])
        if len(places) < analytic.shape[axis]:
            kind = lines if analytic.ndim > 1 else "entries"
            return f"it is wrong in only some {kind}: {listed(list(map(str, places)))}"
    return ""


def pattern_along_an_axis(analytic: Array, numeric: Array, x: Array) -> str:
    """A mean hands each entry the same gradient, and a variance one in proportion to x − mean."""
    if not np.isfinite(numeric).all():
        return ""
    error = analytic - numeric
    axes = [axis for axis in range(x.ndim) if x.shape[axis] > 1]
    for axis in axes:
        if is_multiple(error, np.ones_like(x), axis):
            return (
                f"its error is constant along axis {axis}: "
                "is a path through a mean or a sum missing?"
            )
    for axis in axes:
        if x.shape[axis] == 2:  # any two points lie on a line
            continue
        line = f"along axis {axis}, its error is a straight line in the input"
        if is_multiple(error, centred(x, axis), axis) or is_multiple(error, x, axis):
            return f"{line}: is a path through a variance or a norm missing?"
        if is_multiple(centred(error, axis), centred(x, axis), axis):
            return f"{line}: are the paths through a mean and through a variance both missing?"
    for axis in axes:
        if is_multiple(analytic, numeric, axis):
            return f"it is off by a factor that is constant along axis {axis}: is one forgotten?"
    return ""


def is_multiple(a: Array, b: Array, axis: int) -> bool:
    """Whether a is b times a factor that does not change along the axis."""
    if (np.count_nonzero(b, axis) < 2).any():  # any one number is a multiple of any other
        return False
    factor = (a * b).sum(axis, keepdims=True) / (b * b).sum(axis, keepdims=True)
    return close(a, factor * b)


def centred(a: Array, axis: int) -> Array:
    return a - a.mean(axis, keepdims=True)


def wrong_shape(name: str, inputs: Params, grads: Params) -> str:
    shape = inputs[name].shape
    given = grads[name].shape
    fault = f"the gradient must have shape {shape}, but has shape {given}"
    for other, gradient in grads.items():
        if gradient.shape == shape and inputs[other].shape == given:
            return f"{fault}: {swapped_with(other)}"
    return f"{fault}: is it transposed?" if given == shape[::-1] else fault


def swapped_with(other: str) -> str:
    return f"it is swapped with the gradient of {other}: return them in the order of `inputs`"


def listed(places: list[str]) -> str:
    more = f" and {len(places) - 3} more" if len(places) > 3 else ""
    return ", ".join(places[:3]) + more
