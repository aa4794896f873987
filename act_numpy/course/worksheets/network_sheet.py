"""Chapter 7's problem with fresh numbers: one unit, one step, and back to the weights."""

import random
from dataclasses import asdict
from functools import partial

import numpy as np

from act_numpy.course.worksheets.network_rules import M, Unit, each_answer
from act_numpy.course.worksheets.network_working import working
from act_numpy.course.worksheets.questions import (
    BACKWARD,
    HALTING,
    MEAN_FIELD,
    PONDER,
    Question,
    Worksheet,
)
from act_numpy.course.worksheets.working import shown

# Sheets are marked from their seed, so these choices, their order and `is_friendly` must never
# change.
CHOICES = {
    "W_x": (0.2, 0.3, 0.4, 0.5, -0.3, -0.4, -0.6),
    "w_flag": (0.5, 0.6, 0.7, 0.8, -0.5, -0.7, -0.8),
    "b": (0.1, 0.2, 0.3, -0.1, -0.2, -0.4),
    "W_s": (0.5, 0.6, 0.7, 0.8, 0.9, -0.6, -0.9),
    "W_h": (1.5, 2, -1.5, -2),
    "b_h": (0.4, 0.8, -0.3, -0.7, -1.2, -1.6),
    "W_y": (1.2, 1.5, 2, -1.2, -1.5, -2),
    "b_y": (0.1, 0.2, 0.4, -0.1, -0.3, -0.5),
    "x": (0.5, 1.5, 2, -0.5, -1.5, -2),
    "s0": (0.2, 0.4, 0.6, -0.2, -0.3, -0.5),
    "target": (0.5, 0.8, 1, 1.4, -0.6, -1, -1.3),
    "tau": (0.1, 0.2, 0.3),
}
ENDINGS = "halts at 2", "halts at 3", "ends at the cap"

QUESTIONS = (
    Question("states", "the state after each update (a list)",
             "sⁿ = tanh(W_x x + w_flag flag + b + W_s sⁿ⁻¹)", BACKWARD),
    Question("h", "the halting activations (a list)",
             "hⁿ = σ(W_h sⁿ + b_h)", HALTING),
    Question("N", "the number of updates",
             "N is the first n whose running sum reaches 1 − ε, and at most M", HALTING),
    Question("p", "the halting distribution (a list)",
             "pⁿ is hⁿ before update N, and the remainder R at N", HALTING),
    Question("s", "the mean state",
             "s = Σ pⁿsⁿ", MEAN_FIELD),
    Question("y", "the output",
             "y = W_y s + b_y", MEAN_FIELD),
    Question("L", "the loss",
             "L = ½(y − target)² + τ(N + R)", PONDER),
    Question("dL/db_y", "the gradient of b_y, which is also that of y",
             "∂L/∂b_y = ∂L/∂y = y − target", BACKWARD),
    Question("dL/dW_y", "the gradient of W_y",
             "∂L/∂W_y = ∂L/∂y × s", BACKWARD),
    Question("dL/ds", "the gradient of the mean state",
             "∂L/∂s = ∂L/∂y × W_y", BACKWARD),
    Question("dL/dh", "the gradient of each h (a list)",
             "∂L/∂hⁿ = ∂L/∂s × (sⁿ − s^N) − τ before update N, and 0 from N on", PONDER),
    Question("dL/da", "the gradient of what goes into each sigmoid (a list)",
             "∂L/∂aⁿ = ∂L/∂hⁿ × hⁿ(1 − hⁿ)", BACKWARD),
    Question("dL/dstates", "the gradient of each state, through all its uses (a list)",
             "∂L/∂sⁿ = pⁿ ∂L/∂s + W_h ∂L/∂aⁿ + W_s ∂L/∂zⁿ⁺¹, from the last update back", BACKWARD),
    Question("dL/dz", "the gradient of what goes into each tanh (a list)",
             "∂L/∂zⁿ = ∂L/∂sⁿ × (1 − sⁿ × sⁿ)", BACKWARD),
    Question("dL/db_h", "the gradient of b_h", "∂L/∂b_h = Σ ∂L/∂aⁿ", BACKWARD),
    Question("dL/dW_h", "the gradient of W_h", "∂L/∂W_h = Σ ∂L/∂aⁿ × sⁿ", BACKWARD),
    Question("dL/db", "the gradient of b", "∂L/∂b = Σ ∂L/∂zⁿ", BACKWARD),
    Question("dL/dW_x", "the gradient of W_x", "∂L/∂W_x = Σ ∂L/∂zⁿ × x", BACKWARD),
    Question("dL/dw_flag", "the gradient of w_flag", "∂L/∂w_flag = Σ ∂L/∂zⁿ × flag", BACKWARD),
    Question("dL/dW_s", "the gradient of W_s", "∂L/∂W_s = Σ ∂L/∂zⁿ × sⁿ⁻¹", BACKWARD),
)  # fmt: skip


def network_problem(seed: int) -> Unit:
    # Python promises that random() gives the same numbers in every version.
    rng = random.Random(seed)
    while True:
        numbers = {name: among[int(rng.random() * len(among))] for name, among in CHOICES.items()}
        unit = Unit(**numbers)
        if ending(unit) == ENDINGS[seed % 3] and is_friendly(unit):
            return unit


def ending(unit: Unit) -> str:
    """Or "", if a running sum is so near 1 − ε that rounding might decide."""
    spent = unit.activation(unit.all_states()).cumsum()
    if np.any(abs(spent - 0.99) < 0.08):
        return ""
    return f"halts at {np.argmax(spent > 0.99) + 1}" if spent[-1] > 0.99 else "ends at the cap"


def is_friendly(unit: Unit) -> bool:
    """No number can stand for another, and every path is large enough to be missed."""
    numbers = list(asdict(unit).values())
    if len(set(numbers)) < len(numbers):
        return False
    key = {name: np.atleast_1d(answer) for name, answer, _ in each_answer(unit, {})}
    N = key["N"][0]
    paths = np.concatenate([key["dL/da"][: N - 1], key["dL/dz"][:N], key["dL/dW_s"], key["dL/db"]])
    return bool(abs(paths).min() > 0.02 and 0.3 < abs(key["dL/db_y"][0]) < 1.2)


def network_worksheet(seed: int) -> Worksheet:
    unit = network_problem(seed)
    w = {name: shown(number) for name, number in asdict(unit).items()}
    statement = f"""\
A network with one hidden unit makes one step, of at most M = {M} updates. The flag is 1 at the first update, and 0 after it.

- each update: z = W_x x + w_flag flag + b + W_s × the state before, and the new state is tanh(z)
- its halting unit: a = W_h × the new state + b_h, and h = σ(a)
- output and loss: y = W_y s + b_y and L = ½(y − target)² + τρ, where s is the mean state and ρ the ponder
- the cell: W_x = {w["W_x"]}, w_flag = {w["w_flag"]}, b = {w["b"]}, W_s = {w["W_s"]}
- the rest: W_h = {w["W_h"]}, b_h = {w["b_h"]}, W_y = {w["W_y"]}, b_y = {w["b_y"]}
- x = {w["x"]}, starting state = {w["s0"]}, target = {w["target"]}, ε = 0.01, τ = {w["tau"]}"""  # noqa: E501
    return Worksheet(
        title="ACT through the weights",
        statement=statement,
        questions=QUESTIONS,
        M=M,
        decimals="four",
        tolerance=0.002,  # what such rounding can add up to
        each_answer=partial(each_answer, unit),
        working=working(unit),
    )
