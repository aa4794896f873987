"""The exercises of chapters 1 to 3."""

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.exercises.form import Exercise, Slip, tenths


def sum_of_cubes(x: Array) -> float:
    return np.sum(x**3)


def product_of_sums(x: Array) -> float:
    return np.sum(x**3) * np.sum(x)


def sum_of_sines(x: Array) -> float:
    return np.sum(4 * np.sin(x))


CELL = {"u": tenths(2, 3), "W_s": tenths(3, 3, seed=2)}
IN_PLACE = """nudge = x.copy()
        nudge[index] += delta
        above = f(nudge)
        nudge[index] {}
        gradient[index] = (above - f(nudge)) / (2 * delta)
        continue"""
NOT_RESTORED = """x = x.astype(float)
        x[index] {0}= delta
        first = f(x)
        x[index] {1}= 2 * delta
        gradient[index] = {0}(first - f(x)) / (2 * delta)
        continue"""
SAME_DS = """given = ds if cache is caches[-1] else given
        du_here, ds, dW_s_here = rnn_cell_backward(given,"""
DIVISOR = "What do you divide by? It is one number, the largest size in either array."
WHOLE = "Here x holds whole numbers. Can an array of its type hold a fraction?"

EXERCISES = [
    Exercise(
        number=11,
        chapter=1,
        points=2,
        forward="targets = running_parity(x)",
        cases=[{"x": [1, -1, 1, 1, -1, 0, 0]}, {"x": [-1.0, 1.0, 1.0]}],
        slips=[
            Slip("What is the target where the input is 0?", "x == 0, 0", "False, 0"),
            Slip("Should a −1 change the count?", "np.cumsum(x == 1)", "np.cumsum(x)"),
            Slip("Which of the two signs is counted?", "x == 1", "x == -1"),
        ],
    ),
    Exercise(
        number=1,
        chapter=2,
        points=10,
        forward="s, cache = rnn_cell_forward(u, s_prev, W_s)",
        backward="du, ds_prev, dW_s = rnn_cell_backward(ds, cache)",
        cases=[
            CELL | {"s_prev": tenths(2, 3, seed=1)},
            {"u": [[0.3]], "s_prev": [[0.8]], "W_s": [[0.5]]},
        ],
        slips=[
            Slip("W_s is the wrong way round. Which of its indices meets s_prev?", "W_s.T", "W_s"),
            Slip("What squashes z to between −1 and 1?", "np.tanh", ""),
            Slip(
                "W_s is the wrong way round in ds_prev. Over which index does that sum run?",
                "dz @ W_s",
                "dz @ W_s.T",
            ),
            Slip("dW_s[i, j] is dz[i] times what?", "dz.T @ s_prev", "s_prev.T @ dz", "dz.T @ s"),
            Slip(
                "What is the slope of tanh, in terms of s?",
                "(1 - s**2)",
                "1",
                "(1 - s)",
                "(1 - np.tanh(s) ** 2)",
                "(1 - s_prev**2)",
            ),
        ],
    ),
    Exercise(
        number=12,
        chapter=2,
        points=6,
        forward="y, cache = linear_forward(x, W, b)",
        backward="dx, dW, db = linear_backward(dy, cache)",
        cases=[
            {"x": tenths(2, 3), "W": tenths(4, 3, seed=1), "b": tenths(4)},
            {"x": tenths(3, 1), "W": tenths(2, 1, seed=1), "b": tenths(2, seed=4)},
        ],
        slips=[
            Slip("W is (outputs, inputs). Which of its axes must meet x?", "x @ W.T", "x @ W"),
            Slip("Where is the bias?", " + b", ""),
            Slip("dW must be shaped like W. Which factor comes first?", "dy.T @ x", "x.T @ dy"),
            Slip(
                "Every row used b. What does a broadcast become in the backward pass?",
                "dy.sum(axis=0)",
                "dy",
                "dy.mean(axis=0)",
                "dy.sum(axis=1)",
            ),
        ],
    ),
    Exercise(
        number=6,
        chapter=2,
        points=10,
        forward="s, caches = repeat_forward(u, s_start, W_s, updates)",
        backward="du, ds_start, dW_s = repeat_backward(ds, caches)",
        cases=[
            *(CELL | {"s_start": tenths(2, 3, seed=1), "updates": n} for n in (2, 1)),
            {"u": tenths(3, 1), "s_start": tenths(3, 1, seed=1), "W_s": [[0.9]], "updates": 4},
        ],
        slips=[
            Slip("How many updates did the caller ask for?", "range(updates)", "range(3)"),
            Slip("Which update must backward visit first?", "reversed(caches)", "caches"),
            Slip("Every update used W_s. Do you add up its gradients?", "dW_s +=", "dW_s ="),
            Slip("Every update used u. Do you add up its gradients?", "du +=", "du ="),
            Slip(
                "What is the ds of the update before?",
                "du_here, ds, dW_s_here = rnn_cell_backward(ds,",
                "du_here, _, dW_s_here = rnn_cell_backward(ds,",
                SAME_DS,
            ),
        ],
    ),
    Exercise(
        number=13,
        chapter=3,
        points=6,
        forward="gradient = numerical_gradient(f, x, delta)",
        cases=[
            {"f": sum_of_cubes, "x": tenths(2), "delta": 0.5},
            {"f": product_of_sums, "x": tenths(2, 3)},
            {"f": sum_of_sines, "x": [1, 2, 3]},
            {"f": sum_of_cubes, "x": tenths(1, 1)},
            {"f": sum_of_cubes, "x": np.array(0.5)},
        ],
        slips=[
            Slip(
                "Does `/ 2 * delta` divide by delta, or multiply?", "/ (2 * delta)", "/ 2 * delta"
            ),
            Slip(
                "Do you put each entry of x back, after you have nudged it?",
                "nudge[index] = delta",
                NOT_RESTORED.format("+", "-"),
                NOT_RESTORED.format("-", "+"),
            ),
            Slip(WHOLE, "gradient = np.zeros(x.shape)", "gradient = np.zeros_like(x)"),
            Slip("How far apart are the two points?", "(2 * delta)", "delta"),
            Slip(
                "That is the one-sided difference. Which two points does the central one use?",
                "f(x - nudge)) / (2 * delta)",
                "f(x)) / delta",
            ),
            Slip(
                WHOLE,
                "nudge = np.zeros(x.shape)",
                "nudge = np.zeros_like(x)",
                IN_PLACE.format("-= 2 * delta"),
                IN_PLACE.format("= x[index] - delta"),
                "gradient = gradient.astype(x.dtype); " + IN_PLACE.format("= x[index] - delta"),
            ),
        ],
    ),
    Exercise(
        number=14,
        chapter=3,
        points=3,
        forward="error = relative_error(a, b)",
        cases=[
            {"a": [1.0, -4.0], "b": [1.5, -5.0]},
            {"a": [[0.5, -3.0, 2.0]], "b": [[1.0, -2.0, 2.5]]},
            {"a": [[1.5, -5.0], [2.0, 0.5]], "b": [[1.0, -4.0], [3.5, 0.5]]},
        ],
        slips=[
            Slip("Is a negative difference any smaller?", "abs(a - b)", "a - b"),
            Slip(
                DIVISOR,
                "max(np.max(abs(a)), np.max(abs(b)))",
                "np.max(abs(a))",
                "np.max(abs(b))",
                "max(np.max(a), np.max(b))",
                "np.max(abs(a)) + np.max(abs(b))",
                "np.max(abs(a) + abs(b))",
            ),
            Slip(DIVISOR, ") / largest", " / (abs(a) + abs(b)))", " / np.maximum(abs(a), abs(b)))"),
        ],
    ),
]
