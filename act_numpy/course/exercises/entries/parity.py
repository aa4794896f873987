"""The exercises of chapter 8."""

import numpy as np

from act_numpy.course.exercises.form import Case, Exercise, Slip, tenths
from act_numpy.layers.halting import has_halted

THINKING = {
    "W_x": tenths(4, 3),
    "b": tenths(4, seed=1),
    "W_s": tenths(4, 4, seed=2),
    "W_h": tenths(1, 4, seed=3),
    "b_h": np.array([-0.25]),
}
HASTY = THINKING | {"b_h": np.array([9.0])}  # N = 1
# Two h of 0.497 land in [1 − ε, 1).
STEADY = {"W_h": np.zeros((1, 4)), "b_h": np.array([-0.012])}
NETWORK = THINKING | {"W_y": tenths(1, 4, seed=7), "b_y": tenths(1, seed=8)}
X = tenths(2, 3, seed=6)
SMALLER = {
    name: tenths(*shape, seed=3)
    for name, shape in [
        ("W_x", (2, 1)),
        ("b", (2,)),
        ("W_s", (2, 2)),
        ("W_h", (1, 2)),
        ("b_h", (1,)),
    ]
}
READOUT = {"W_y": tenths(5, 4, seed=1), "b_y": tenths(5, seed=2), "drho": 0.25}

# Chapter 9's loop is a copy of this chapter's, and invites the same mistakes.
LOOP_MISTAKES = [
    Slip("Must the loop end when one has halted, or when all have?", ".all()", ".any()"),
    Slip("Do you add up the h, and stop once all have halted?", "spent += h", "spent = h"),
    Slip("Must the h reach 1, or 1 − ε?", "has_halted(spent).all", "(spent >= 1).all"),
    Slip("A state has three uses. Where is the halting unit's?", " + from_halting", ""),
    Slip("A state has three uses. Where is the next update's?", " + from_next", ""),
    Slip("Which update must backward visit first?", "reversed(range", "(range"),
    Slip("Every update used u. Do you add up its gradients?", "du +=", "du ="),
    Slip("Every update used W_s. Do you add up its gradients?", '["W_s"] +=', '["W_s"] ='),
]


def without_late_h(results: Case) -> Case:
    """Once an example has halted, nothing reads its h."""
    h = results["h"]
    if not (isinstance(h, np.ndarray) and h.ndim == 2):
        return results
    return results | {"h": h * ~has_halted(np.cumsum(h, axis=0) - h)}


EXERCISES = [
    Exercise(
        number=8,
        chapter=8,
        points=10,
        forward="(p, R, N), cache = batch_halting_forward(h)",
        backward="dh = batch_halting_backward(dp, dR, cache)",
        cases=[
            {"h": [[0.7, 0.2], [0.6, 0.3], [0.9, 0.1]], "dR": 0.25},
            {"h": [[0.995, 0.5, 0.3], [0.4, 0.495, 0.1]], "dR": 0.25},
            {"h": [[0.995, 0.5], [0.4, 0.495], [0.8, 0.25]], "dR": 0.25},
            {"h": [[0.2, 0.999]], "dR": 0.25},
        ],
        slips=[
            Slip("The last row is the cap. Can anything go on from it?", "goes_on[-1] = False", ""),
            Slip(
                "goes_on has N − 1 marks. Does your N count the last?",
                "n (p, R, N",
                "n (p, R, N - 1",
            ),
            Slip("Along which axis do the updates lie?", "cumsum(h, axis=0)", "cumsum(h, axis=1)"),
            Slip("What is p once an example has halted?", "p = h * goes_on", "p = h * ~is_last"),
            Slip(
                "Of the updates that do not go on, which is the last?",
                "n[:, None] == N",
                "~goes_on",
            ),
            Slip("Must the h reach 1, or 1 − ε?", "~has_halted(", "1 > ("),
            Slip(
                "Each example has its own last update. Whose dp is it?",
                "np.sum(dp * is_last, axis=0)",
                "dp[-1]",
                "np.sum(dp * is_last)",
            ),
            Slip("Which of the h have a gradient at all?", "dR) * goes_on", "dR)"),
            Slip("R is also the last p. Where is that use?", "dp * is_last", "0 * dp"),
            Slip("R is also an output of its own. Where is dremainder?", " + dremainder", ""),
            Slip("Does a larger early h raise R, or lower it?", " + dremainder", " - dremainder"),
        ],
    ),
    Exercise(
        number=18,
        chapter=8,
        points=14,
        forward="(states, h), cache = think_forward(w, x, M)",
        backward="dw = think_backward(dstates, dh, cache)",
        cases=[
            {"w": THINKING, "x": X, "M": 2},
            {"w": THINKING, "x": X, "M": 12},
            {"w": HASTY, "x": X, "M": 3},
            {"w": THINKING | STEADY, "x": X, "M": 4},
            {"w": SMALLER, "x": tenths(1, 1), "M": 3},
        ],
        tidy=without_late_h,
        slips=LOOP_MISTAKES,
    ),
    Exercise(
        number=19,
        chapter=8,
        points=8,
        forward="(y, rho, N), cache = answer_forward(states, h, W_y, b_y)",
        backward="dstates, dh, dW_y, db_y = answer_backward(dy, drho, cache)",
        cases=[
            READOUT | {"states": tenths(3, 2, 4), "h": [[0.7, 0.2], [0.6, 0.3], [0.9, 0.1]]},
            READOUT | {"states": tenths(1, 2, 4), "h": [[0.995, 0.2]]},
            {
                "states": tenths(2, 3, 1),
                "h": abs(tenths(2, 3)),
                "W_y": tenths(2, 1),
                "b_y": tenths(2),
                "drho": 0.5,
            },
        ],
        slips=[
            Slip("Which are the shares of the mean: h, or p?", "(p, states)", "(h, states)"),
            Slip("Which state does the readout read?", "(s, W_y", "(states[-1], W_y"),
            Slip("How does drho reach h?", "(dp, dremainder,", "(dp, 0,"),
            Slip("ρ is N + R. With which sign does drho reach R?", "(drho,", "(-drho,"),
            Slip("What lies between p and h?", "return dstates, dh", "return dstates, dp"),
        ],
    ),
    Exercise(
        number=20,
        chapter=8,
        points=4,
        forward="losses, cache = cross_entropy_forward(y, targets)",
        backward="dy = cross_entropy_backward(dlosses, cache)",
        cases=[
            {"y": tenths(3, 1), "targets": [[1], [0], [1]], "dlosses": 0.5},
            {"y": [[9.0], [-9.0]], "targets": [[0], [1]], "dlosses": 0.25},
        ],
        edges=[{"y": [[800.0], [-800.0]], "targets": [[0], [1]]}],
        slips=[
            Slip(
                "exp(y) overflows for a large y. Which NumPy function is safe?",
                "np.logaddexp(0, y)",
                "np.log(1 + np.exp(y))",
                "y - np.log(1 / (1 + np.exp(-y)))",
            ),
            Slip(
                "A large y with target 1 must cost little. Which sign?",
                "- targets * y",
                "+ targets * y",
            ),
            Slip("Should it be one loss, or one for each?", "n losses,", "n losses.mean(),"),
            Slip("Is it predicted minus wanted, or the reverse?", "q - targets", "targets - q"),
            Slip("What does the chain rule multiply the slope by?", "dloss * ", ""),
        ],
    ),
    Exercise(
        number=21,
        chapter=8,
        points=6,
        forward="loss, dw = parity_loss(w, x, targets, tau, M)",
        cases=[
            *({"w": NETWORK, "x": X, "targets": [[1], [0]], "tau": 0.15, "M": M} for M in (9, 2)),
            {
                "w": SMALLER | {"W_y": tenths(1, 2), "b_y": tenths(1)},
                "x": tenths(3, 1),
                "targets": [[0], [1], [1]],
                "tau": 0.2,
                "M": 3,
            },
        ],
        slips=[
            Slip("The ponder is averaged too. What is each ρ's gradient?", "tau / B", "tau"),
            Slip("Does more pondering raise the loss, or lower it?", "tau / B", "-tau / B"),
            Slip("The loss is a mean. What is each cross-entropy's gradient?", "1 / B", "1"),
            Slip("Is the loss of a batch a sum, or a mean?", "losses.mean()", "losses.sum()"),
            Slip("What does τ multiply: N, or N + R?", "rho.mean()", "_.mean()"),
            Slip(
                "losses is (B, 1) and rho is (B,). What shape is their sum?",
                "losses.mean() + tau * rho.mean()",
                "np.sum(losses + tau * rho) / B",
            ),
            Slip("Where is the price of pondering?", " + tau * rho.mean()", ""),
        ],
    ),
]
