"""Check the gradient of one input, nudge by nudge."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from act_numpy.arrays import Array
from act_numpy.gradcheck.ladder import Ladder
from act_numpy.gradcheck.nearby import moved_a_little, point_with
from act_numpy.gradcheck.notes import notes_on, visible_problem
from act_numpy.gradcheck.nudges import Nudges, Stopwatch, each_entry, random_directions
from act_numpy.gradcheck.patterns import listed
from act_numpy.gradcheck.point import Point
from act_numpy.gradcheck.report import ArrayReport, Comparison
from act_numpy.gradcheck.verdict import NEGLIGIBLE, Standard, judge


@dataclass(frozen=True)
class Method:
    directions: int | None
    step: float
    tolerance: float
    rng: np.random.Generator
    watch: Stopwatch


def check_array(name: str, point: Point, method: Method) -> ArrayReport:
    if fault := visible_problem(name, point):
        return ArrayReport(name, "wrong", note=fault)
    x = point.inputs[name]
    if method.directions:
        nudges = random_directions(x, method.directions, method.rng)
    else:
        nudges = each_entry(x, method.watch)
    report = compare(name, point, nudges, method)
    # Where several kinks meet, a right gradient can miss the slope by any amount.
    if any(c.at_kink and c.status == "wrong" for c in report.comparisons):
        moved = moved_a_little(point.arrays[name], method.rng)
        untied = point_with(point, {name: moved}, method.rng)
        if untied and compare(name, untied, nudges, method).status != "wrong":
            return compare(name, point, nudges, method, excuse_kinks=True)
    return report


def compare(
    name: str, point: Point, nudges: Nudges, method: Method, excuse_kinks: bool = False
) -> ArrayReport:
    x = point.inputs[name]
    grads = point.backward.grads
    dx = grads[name]
    largest = {key: float(abs(gradient).max(initial=0)) for key, gradient in grads.items()}
    standard = Standard(method.tolerance, largest[name], max(largest.values()))

    def ladder_along(direction: Array) -> Ladder:
        step = method.step
        ladder = Ladder(partial(point.terms, name), point.centre, x, direction, step)
        # The first step stays well inside a tiny entry, and well above a huge one's last digit.
        size = ladder.size
        return replace(ladder, first_step=max(min(step, 0.01 * size or step), 1e-9 * size))

    comparisons = []
    retried = []
    idle = idle_entries(name, point, method.rng)
    for where, make_direction in nudges.items():
        ladder = ladder_along(direction := make_direction())
        if (
            idle[direction != 0].all()
            and (found := ladder.at(0))
            and not found.moved(point.centre).any()
        ):
            comparisons.append(Comparison(where, 0.0, 0.0, 0.0, found.step))
            continue
        comparisons.append(judge(where, float((dx * direction).sum()), ladder, standard))
        if excuse_kinks and comparisons[-1].at_kink:
            comparisons[-1] = replace(comparisons[-1], status="kink")
        if ladder.jumped and comparisons[-1].status != "discontinuity":
            retried.append(where)

    def slopes_by_step(where: str) -> dict[float, float]:
        ladder = ladder_along(nudges[where]())
        return {d.step: d.value for d in map(ladder.at, ladder.every_rung()) if d}

    notes = notes_on(name, point, comparisons)
    if retried:
        notes.append(f"{listed(retried)} near a discontinuity, so compared at a smaller step")
    return ArrayReport.of(name, comparisons, len(retried), "; ".join(notes), slopes_by_step)


def idle_entries(name: str, point: Point, rng: np.random.Generator) -> Array:
    """The entries whose gradient is 0, if a large nudge of them all together moves nothing."""
    x = point.inputs[name]
    dx = point.backward.grads[name]
    direction = (dx == 0) * rng.uniform(0.3, 0.6, x.shape) * np.where(x == 0, 1, x)
    # The largest nudge may cross a kink. A smaller one can be trusted where rounding hides little.
    for step, hidden in (1, 0.01), (1e-3, NEGLIGIBLE * min(1, abs(dx).max(initial=0))):
        ladder = Ladder(partial(point.terms, name), point.centre, x, direction, step)
        if direction.any() and (found := ladder.at(0)) and not found.moved(point.centre).any():
            return found.rounding() < hidden * abs(direction)
    return np.zeros(x.shape, bool)
