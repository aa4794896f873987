"""The exercises of chapters 9 and 10."""

import numpy as np

from act_numpy.course.exercises.entries.parity import (
    LOOP_MISTAKES,
    SMALLER,
    STEADY,
    THINKING,
    without_late_h,
)
from act_numpy.course.exercises.form import Case, Exercise, Slip, tenths

ADDER = THINKING | {"W_x": tenths(4, 2), "W_n": tenths(4, 4, seed=7), "b_h": np.array([0.15])}
X = tenths(3, 2, seed=6)
RACER = ADDER | {"W_x": tenths(4, 100, seed=1), "W_y": tenths(10, 4, seed=5), "b_y": tenths(10)}
SUM = {"top": [0, 4, 8, 1, 7, 3], "bottom": [0, 2, 5, 9, 6, 3]}
WAVES = RACER | {"W_h": 2 * ADDER["W_h"], "b_h": np.array([-0.5])}  # N is 4, 10, 4, 3, 12, 3
SMALL_ADDER = SMALLER | {"W_n": tenths(2, 2, seed=7)}
SMALL_RACER = SMALL_ADDER | {"W_x": tenths(2, 100), "W_y": tenths(10, 2), "b_y": tenths(10, seed=4)}
SUMS: list[Case] = [
    *(SUM | {"w": WAVES, "M": M} for M in (2, 1, 12)),
    SUM | {"w": RACER | STEADY, "M": 4},
    SUM | {"w": RACER | {"b_y": 9 * np.eye(10)[0]}, "M": 4},  # every digit is 0 at once
    {"top": [3], "bottom": [4], "w": SMALL_RACER, "M": 3},
]
MOSTLY_EASY = {  # 24 more columns, which halt after two updates while one goes on to 14
    "top": np.array(SUM["top"] + 24 * [0]),
    "bottom": np.array(SUM["bottom"] + 24 * [1]),
}

EXERCISES = [
    Exercise(
        number=22,
        chapter=9,
        points=10,
        forward="s, cache = columns_forward(u, s_prev, running, W_s, W_n)",
        backward="du, ds_prev, dW_s, dW_n = columns_backward(ds, cache)",
        cases=[
            {
                "u": tenths(4, 3),
                "s_prev": tenths(4, 3, seed=8),
                "running": [True, False, True, True],
                "W_s": tenths(3, 3, seed=2),
                "W_n": tenths(3, 3, seed=5),
            },
            {"u": [[0.3]], "s_prev": [[0.8]], "running": [True], "W_s": [[0.5]], "W_n": [[-0.2]]},
        ],
        slips=[
            Slip("Column c must read column c + 1. Which way do you roll?", ", -1, a", ", 1, a"),
            Slip("Without axis=0, what does np.roll move?", "-1, axis=0", "-1"),
            Slip("W_n is the wrong way round. How does the cell use W_s?", "W_n.T", "W_n"),
            Slip(
                "What does a halted column keep?", "], new, s_prev)", "], new, new)", "], new, 0)"
            ),
            Slip(
                "Forward rolled the rows up. Which way must the gradient go?", ", 1, a", ", -1, a"
            ),
            Slip("Does a halted column use its new state?", "ds * running[:, None]", "ds"),
            Slip("s_prev has three uses. Where is the neighbour's?", " + from_the_left", ""),
            Slip("s_prev has three uses. Where is a halted column's?", " + from_being_kept", ""),
            Slip(
                "Whose state did W_n multiply?",
                "du.T @ neighbours",
                "du.T @ np.roll(neighbours, 1, 0)",
            ),
            Slip("Backward uses W_n as the cell uses W_s. Transposed?", "du @ W_n", "du @ W_n.T"),
        ],
    ),
    Exercise(
        number=23,
        chapter=9,
        points=8,
        forward="(states, h), cache = ripple_forward(w, x, M)",
        backward="dw = ripple_backward(dstates, dh, cache)",
        starts_from=["think_forward", "think_backward"],
        cases=[
            *({"w": ADDER, "x": X, "M": M} for M in (2, 12, 1)),
            {"w": ADDER | STEADY, "x": X, "M": 4},
            {"w": ADDER | {"b_h": np.array([0.3])}, "x": X, "M": 4},  # one column stops at 0.993
            {"w": SMALL_ADDER, "x": tenths(1, 1), "M": 3},
        ],
        tidy=without_late_h,
        slips=[
            *LOOP_MISTAKES,
            Slip(
                "Which columns are still running?",
                "~has_halted(spent)",
                "spent < np.inf",
                "spent < 1",
                "has_halted(spent)",
            ),
            Slip("Every update used W_n. Do you add up its gradients?", '_n"] +=', '_n"] ='),
        ],
    ),
    Exercise(
        number=24,
        chapter=9,
        points=4,
        forward="losses, cache = softmax_loss_forward(y, targets)",
        backward="dy = softmax_loss_backward(dlosses, cache)",
        cases=[
            {"y": tenths(3, 4), "targets": [2, 0, 3]},
            {"y": tenths(2, 5, seed=1), "targets": [1, 0]},  # no target is the last class
        ],
        edges=[{"y": [[800.0, 799.0], [-800.0, -798.0]], "targets": [1, 0]}],
        slips=[
            Slip(
                "exp overflows on large logits. What may you subtract from each row first?",
                " - y.max(axis=1, keepdims=True)",
                "",
                " - y.max()",
            ),
            Slip("Along which axis must q add up to 1?", "exp_y.sum(axis=1", "exp_y.sum(axis=0"),
            Slip("Is it predicted minus wanted, or the reverse?", "q - wanted", "wanted - q"),
            Slip("What does the chain rule multiply each row by?", "dlosses[:, None] * ", ""),
        ],
    ),
    Exercise(
        number=25,
        chapter=9,
        points=8,
        forward="loss, cache = cost_forward(h, losses, tau)",
        backward="dh, dlosses = cost_backward(cache)",
        cases=[
            {"h": h, "losses": 1 + tenths(3, 2), "tau": 0.15, "dloss": 1.0}
            for h in ([[0.2, 0.7], [0.3, 0.6], [0.6, 0.1]], [[0.995, 0.1], [0.3, 0.2], [0.6, 0.1]])
        ]
        + [{"h": [[0.4], [0.3]], "losses": [[0.7], [0.2]], "tau": 0.05, "dloss": 1.0}],
        slips=[
            Slip("What does the first update cost: τ, or 0?", "(1, len(h) + 1)", "(len(h))"),
            Slip("What does an answer after n updates cost?", " * n[:, None]", ""),
            Slip(
                "Is L a sum over the updates, and a mean over the columns?",
                ".mean()",
                ".sum()",
                ".mean() / len(h)",
            ),
            Slip("What lies between p and h?", "return dh,", "return costs / C,"),
            Slip("L is a mean over C columns. Is that factor in dp?", "costs / C", "costs"),
            Slip("L is a mean over C columns. Is that factor in dlosses?", "p / C", "p"),
        ],
    ),
    Exercise(
        number=26,
        chapter=10,
        points=10,
        forward="y, N = add_by_halting(w, top, bottom, M)",
        cases=SUMS,
        lean_on=MOSTLY_EASY | {"w": WAVES, "M": 20},
        slips=[
            Slip("Which column is on the right of column c?", "running + 1", "running - 1"),
            Slip("What is the last update's p, when the cap ends the step?", " | (n == M)", ""),
            Slip("What is the last update's p?", "np.where(is_last, 1 - spent[running], h)", "h"),
            Slip("Which state does the readout read?", "linear_forward(mean", "linear_forward(s"),
            Slip(
                "Is a halted column still a neighbour?",
                "s[(running + 1) % C]",
                "np.roll(s[running], -1, 0)",
            ),
            Slip(
                "Are those the columns' own numbers, or their places in `running`?",
                "running[~is_last]",
                "np.flatnonzero(~is_last)",
            ),
            Slip(
                "After `s = mean = ...` both names are one array. Does each have its own?",
                "mean = np.zeros_like(u)",
                "mean = s",
            ),
            Slip(
                "The remainder is what was left before this update. Is its h in `spent` already?",
                "1 - spent[running], h",
                "1 - spent[running] - h, h",
            ),
            Slip("Is a halted column's N still counted up?", "N[running] =", "N[:] ="),
            Slip("Do you put the new states back?", "s[running] = new", "pass"),
            Slip("Does your N count the last update?", "N[running] = n", "N[running] = n - 1"),
        ],
    ),
    Exercise(
        number=27,
        chapter=10,
        points=5,
        forward="y, updates = add_by_watching(w, top, bottom, M)",
        cases=SUMS,
        slips=[
            Slip("Column c must read column c + 1. Which way do you roll?", ", -1, a", ", 1, a"),
            Slip("Does the update that changes nothing count?", "return y, n", "return y, n - 1"),
            Slip(
                "Must one digit stay the same, or all?",
                "np.array_equal(digits, before)",
                "np.any(digits == before)",
            ),
            Slip("Along which axis are a column's ten logits?", "argmax(axis=1)", "argmax()"),
            Slip("Do you compare the digits with the last update's?", "y.argmax(axis=1)", "y"),
        ],
    ),
]
