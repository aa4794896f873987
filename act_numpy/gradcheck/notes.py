"""What the report says of an input, beside its status."""

import numpy as np

from act_numpy.gradcheck.pair import gradients_in_the_cache
from act_numpy.gradcheck.patterns import listed, pattern, pattern_along_an_axis, wrong_shape
from act_numpy.gradcheck.point import Point
from act_numpy.gradcheck.report import EXPLANATIONS, Comparison

IN_PLACE = ", which its caller may still need: make a new array, in place of `+=` or `*=`"


def visible_problem(name: str, point: Point) -> str:
    """What is wrong before any difference is taken, if anything."""
    x = point.inputs[name]
    dx = point.backward.grads.get(name)
    if not np.isfinite(x).all():
        return "the input contains NaN or infinity"
    if not point.is_finite:
        return "forward returned NaN or infinity"
    if dx is None:
        keys = ", ".join(point.backward.strange_keys)
        seen = f", and keys that fit no input: {keys}" if keys else ""
        return f"backward returned no gradient for it{seen}{point.pair.index_advice(name)}"
    if dx.shape != x.shape:
        return wrong_shape(name, point.inputs, point.backward.grads)
    if not np.isfinite(dx).all():
        return "the gradient contains NaN or infinity"
    if name in point.varying_gradients:
        return (
            "the gradient differs between calls with the same inputs. If it accumulates in a "
            "buffer, start that from zeros in each call"
        )
    return ""


def habits(name: str, point: Point) -> list[str]:
    """They leave this gradient right, but may harm the code around it."""
    notes = []
    if name in point.changed_arguments:
        notes.append("forward or backward changes this argument" + IN_PLACE)
    if name != next(iter(point.arrays)):  # the rest is about no one input, and goes with the first
        return notes
    if point.backward.changed_dout:
        notes.append("backward changes its argument dout" + IN_PLACE)
    has_backward = point.pair.backward is not gradients_in_the_cache
    steady = [dx for key, dx in point.backward.grads.items() if key not in point.varying_gradients]
    if has_backward and point.ignores_dout and any(map(np.any, steady)):
        notes.append("backward ignores dout, which is right only for the final loss")
    return notes


def notes_on(name: str, point: Point, comparisons: list[Comparison]) -> list[str]:
    notes = []
    if any(comparison.status == "wrong" for comparison in comparisons):
        notes.append(likely_mistake(name, point, comparisons))
    for status, explanation in EXPLANATIONS.items():
        if places := [c.where for c in comparisons if c.status == status]:
            notes.append(f"{listed(places)} {explanation}{point.pair.index_advice(name)}")
    if any(c.status == "wrong" and np.isnan(c.numeric) for c in comparisons):
        notes.append("forward gives nan, or raises an error, at every nudge")
    if any(comparison.coarse for comparison in comparisons):
        notes.append(
            "forward loses precision inside, as it would with float32 or with a difference of "
            "huge numbers: keep it in float64"
        )
    return list(filter(None, notes))


def likely_mistake(name: str, point: Point, comparisons: list[Comparison]) -> str:
    analytic = np.array([comparison.analytic for comparison in comparisons])
    numeric = np.array([comparison.numeric for comparison in comparisons])
    wrong = np.array([comparison.status == "wrong" for comparison in comparisons])
    grads = point.backward.grads
    sizes = [n for a in (*point.inputs.values(), *point.forward.outs) for n in (*a.shape, a.size)]
    if not comparisons[0].where.startswith("["):  # a direction says nothing of places
        return pattern(name, analytic, numeric, np.ones_like(wrong), grads, sizes)
    x = point.inputs[name]
    analytic = analytic.reshape(x.shape)
    numeric = numeric.reshape(x.shape)
    wrong = wrong.reshape(x.shape)
    mistake = pattern(name, analytic, numeric, wrong, grads, sizes)
    return mistake or pattern_along_an_axis(analytic, numeric, x)
