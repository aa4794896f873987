"""A pen-and-paper problem for each seed: one step of ACT, with its states held fixed."""

import functools
import math
from itertools import accumulate, permutations, product

import numpy as np

from act_numpy.course.worksheets.questions import HALTING, MEAN_FIELD, PONDER, Question, Worksheet
from act_numpy.course.worksheets.step_rules import each_answer
from act_numpy.course.worksheets.trace import Problem, trace
from act_numpy.course.worksheets.working import listed, shown, working
from act_numpy.guards.limits import MAX_SEED, check_whole_number

# Sheets are marked from their seed, so these choices and their order must never change.
SINGLE_M = 4
CLASS_M = 5  # for the seeds above MAX_SEED, which a class gets: their N is from 2 to 5
LAST_SEED = 2 * MAX_SEED + 1
STATES = -3, -2, -1, 1, 2, 3, 4, 5, 6
TARGET_OFFSETS = -2, -1, 1, 2  # from the rounded mean state, so that ∂L/∂s is small and never 0
TAUS = 0.1, 0.2, 0.3, 0.5
STRIDE = 2_654_435_761  # a prime, so that striding visits every problem before it repeats one

QUESTIONS = (
    Question("N", "the number of updates",
             "N is the first n whose running sum reaches 1 − ε, and at most M", HALTING),
    Question("R", "the remainder",
             "R is 1 minus the activations before update N", HALTING),
    Question("p", "the halting distribution (a list)",
             "pⁿ is hⁿ before update N, R at N, and 0 after", HALTING),
    Question("s", "the mean state",
             "s = Σ pⁿsⁿ", MEAN_FIELD),
    Question("rho", "the ponder",
             "ρ = N + R", PONDER),
    Question("L", "the loss",
             "L = ½(s − target)² + τρ", PONDER),
    Question("dL/ds", "the gradient of the mean state",
             "∂L/∂s = s − target", MEAN_FIELD),
    Question("dL/dp", "the gradient of each p, through s alone (a list)",
             "∂L/∂pⁿ = ∂L/∂s × sⁿ up to update N, and 0 after", MEAN_FIELD),
    Question("dL/dR", "the gradient of the remainder, through all its uses",
             "R is used twice, as p at update N and in ρ: add ∂L/∂p at N and τ", PONDER),
    Question("dL/dh", "the gradient of each h (a list)",
             "∂L/∂hⁿ = ∂L/∂pⁿ − ∂L/∂R before update N, and 0 from N on", HALTING),
)  # fmt: skip


@functools.cache
def friendly_activations() -> list[tuple[float, ...]]:
    """Tenths that make 3 or 4 updates. No running sum is 1, so each is far from 1 − ε."""
    return [
        tuple(tenth / 10 for tenth in tenths)
        for tenths in product(range(1, 10), repeat=SINGLE_M)
        if tenths[0] + tenths[1] < 10 and 10 not in accumulate(tenths)
    ]


@functools.cache
def class_activations(N: int) -> list[tuple[float, ...]]:
    return [
        tuple(tenth / 10 for tenth in tenths)
        for tenths in product(range(1, 10), repeat=CLASS_M)
        if sum(tenths[: N - 1]) < 10
        and (sum(tenths[:N]) > 10 or (N == CLASS_M and sum(tenths) < 10))
    ]


def worksheet_problem(seed: int) -> Problem:
    """Counted, not drawn at random: the same on every machine, and new for each seed."""
    check_whole_number("a seed", seed, 0, LAST_SEED)
    activations = friendly_activations() if seed <= MAX_SEED else class_activations(2 + seed % 4)
    orders = list(permutations(STATES, len(activations[0])))
    sizes = len(activations), len(orders), len(TARGET_OFFSETS), len(TAUS)
    i, j, k, l = np.unravel_index((seed + 1) * STRIDE % math.prod(sizes), sizes)
    h = activations[i]
    states = orders[j]
    mean = round(trace(Problem(h, states)).s, 1)  # s is in tenths: noise must not tip a half
    return Problem(h, states, round(mean) + TARGET_OFFSETS[k], TAUS[l])


def step_worksheet(seed: int) -> Worksheet:
    problem = worksheet_problem(seed)
    result = trace(problem)
    M = len(problem.h)
    assert problem.states is not None and problem.target is not None
    statement = f"""\
An RNN may make up to M = {M} updates in this step. Its states are single numbers: hold them fixed.

- halting activations: h = {listed(problem.h)}
- states: {listed(problem.states)}
- ε = {shown(problem.epsilon)}, τ = {shown(result.tau)}, target = {shown(problem.target)}
- loss: L = ½(s − target)² + τρ, where s is the mean state and ρ the ponder"""
    return Worksheet(
        title="one step of ACT by hand",
        statement=statement,
        questions=QUESTIONS,
        M=M,
        decimals="two",
        tolerance=0.005 + 1e-9,
        each_answer=functools.partial(each_answer, result),
        working=working(result) + "\n\nThe numbers in brackets are the paper's equations.",
    )
