"""Hold a backward function against finite differences of its forward function."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from act_numpy.arrays import Params
from act_numpy.gradcheck.nearby import fair_moves, is_regular, is_zeros_or_ones, point_with
from act_numpy.gradcheck.notes import habits
from act_numpy.gradcheck.nudges import Stopwatch
from act_numpy.gradcheck.one_array import Method, check_array
from act_numpy.gradcheck.pair import Pair, gradients_in_the_cache
from act_numpy.gradcheck.patterns import listed
from act_numpy.gradcheck.point import Point, point_at
from act_numpy.gradcheck.report import EXPLANATIONS, ArrayReport, GradientReport
from act_numpy.gradcheck.structure import float64_inputs
from act_numpy.guards.limits import InputError, check_number, check_whole_number

MAX_ENTRIES = 50_000


def check_gradients(
    forward: Callable[..., Any],
    backward: Callable[..., Any] | None = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    outputs: Callable[[Any], Any] | None = None,
    constant: Callable[[Any], Any] | None = None,
    directions: int | None = None,
    step: float = 1e-5,
    tolerance: float = 1e-5,
    seed: int = 0,
) -> GradientReport:
    """Check `backward` by central differences on the loss Σ dout · out, for a random dout.

    Where an input could hide a fault, as zeros, ones or np.eye can, a point nearby is checked too.

    forward:    called as forward(**inputs) -> out, cache
    backward:   called as backward(dout..., cache) -> the gradients, in the order of `inputs`
                or as a dict by name. Leave it out if forward returns `loss, grads`.
    inputs:     the arrays to check, by name, alone or in lists, tuples and dicts. They are copied
                to float64 and never changed.
    outputs:    picks from `out` the array or tuple of arrays that backward takes gradients for
    constant:   picks from `out` what must not change, such as ACT's N. A nudge that changes
                it has crossed a discontinuity, and is tried again with smaller steps.
    directions: check this many random directions an array, in place of every entry
    step:       the first nudge. Where it settles nothing, smaller and larger ones are tried.
    tolerance:  the relative error allowed, on top of what rounding explains
    """
    if inputs is None:
        raise InputError("give the arrays to check, as in check_gradients(loss, inputs={'W': W})")
    arrays = float64_inputs(inputs)
    entries = sum(array.size for array in arrays.values())
    check_number("step", step, 0, 1, "(]")
    check_number("tolerance", tolerance, 0, 1, "[)")
    check_whole_number("seed", seed, 0)
    if directions is not None:
        check_whole_number("directions", directions, 1, MAX_ENTRIES)
    elif entries > MAX_ENTRIES:
        raise InputError(
            f"{entries:,} entries are over the limit {MAX_ENTRIES:,}: use directions=5"
        )

    # Not default_rng(seed): a user who drew x from that would get a dout equal to x.
    rng = np.random.default_rng([seed, 1])
    pair = Pair(forward, backward or gradients_in_the_cache, inputs, outputs, constant)
    pair.check_call(arrays)
    point = point_at(pair, arrays, rng)
    watch = Stopwatch(2 * entries if any(map(is_regular, arrays.values())) else entries)
    method = Method(directions, step, tolerance, rng, watch)
    report = check_point(point, method)
    report = with_a_point_nearby(report, point, method)
    watch.is_silent = True  # a picture may measure some entries again, much later
    noted = {name: array.with_notes(*habits(name, point)) for name, array in report.arrays.items()}
    return replace(report, arrays=noted)


def check_point(point: Point, method: Method) -> GradientReport:
    if point.repeats(times=1):
        report = GradientReport({name: check_array(name, point, method) for name in point.arrays})
        # A random forward may repeat once by chance, so try harder before blaming backward.
        if report.passed or point.repeats(times=10):
            return report
    status = "not repeatable"
    note = EXPLANATIONS[status]
    return GradientReport({name: ArrayReport(name, status, note=note) for name in point.arrays})


def with_a_point_nearby(report: GradientReport, point: Point, method: Method) -> GradientReport:
    """Move the inputs that could hide a fault, and check again."""
    if report.names_with("wrong", "not repeatable") == list(report.arrays):
        return report
    idle = report.names_with("not exercised")
    hiding = [name for name, x in point.arrays.items() if is_regular(x) or name in idle]
    if not hiding:
        return report
    note = f"the values of {listed(hiding)} could hide a forgotten term, factor or transpose"
    moves = fair_moves(point, hiding, method.rng)
    second = check_moved(point, moves, method)
    if second is None:
        return replace(report, note=f"{note}. No point nearby could show one")

    moved = f"with {listed(list(moves))} moved a little"
    only_there = f"this shows only {moved}"
    # Of what is found there, a fault counts and a doubt does not: the point is our choice.
    faults = [name for name in second.names_with("wrong") if report.arrays[name].status != "wrong"]
    certain = certain_faults(faults, point, moves, method)
    arrays = dict(report.arrays)
    for name, there in second.arrays.items():
        is_first_test = name in idle and there.status == "ok"
        if name in certain or is_first_test:
            arrays[name] = there.with_notes(only_there)
        elif name in faults:
            doubted = replace(there, status="wrong nearby")
            arrays[name] = doubted.with_notes(only_there, EXPLANATIONS["wrong nearby"])
    outcome = "the same verdict" if second.status == report.status else f"{second.status} there"
    return GradientReport(arrays, f"{note}. Checked again {moved}: {outcome}")


def check_moved(point: Point, moves: Params, method: Method) -> GradientReport | None:
    """None if nothing moves, or outside the domain."""
    nearby = point_with(point, moves, method.rng) if moves else None
    return check_point(nearby, method) if nearby else None


def certain_faults(faults: list[str], point: Point, moves: Params, method: Method) -> list[str]:
    """Those that show when only zeros and ones move, as weights do once training starts.

    Any other move may break a constraint that backward rightly counts on. A forgotten transpose
    looks exactly like the right formula for a symmetric matrix.
    """
    free = {name: x for name, x in moves.items() if is_zeros_or_ones(point.arrays[name])}
    if not faults or free.keys() == moves.keys():
        return faults
    third = check_moved(point, free, method)
    return [] if third is None else [name for name in faults if name in third.names_with("wrong")]
