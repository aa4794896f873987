"""Two variants of ACT, written as a lecturer's own exercises are. No backward is solved here."""

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.exercises import Exercise, Slip, tenths


def rescaled_forward(h: Array, N: int) -> Array:
    """A variant of ACT with no remainder. h: (M,) -> p: (M,), and no cache.

    p_n = h_n / (h_1 + ... + h_N) for n <= N, and 0 after
    """
    used = h * (np.arange(len(h)) < N)
    return used / used.sum()


def rescaled_backward(dp: Array, h: Array, N: int) -> Array:
    """dp: (M,) -> dh: (M,). Does the last h still go without a gradient?"""
    raise NotImplementedError


def spread_forward(h: Array, states: Array) -> float:
    """A penalty on updates that disagree. h: (N,), states: (N, H) -> one number, and no cache.

    The step halted at N = len(h). With ACT's p and the mean state s,

        spread = p_1 |s_1 - s|^2 + ... + p_N |s_N - s|^2

    where |v|^2 is the sum of the squares of v's entries.
    """
    p = np.append(h[:-1], 1 - h[:-1].sum())
    return p @ np.sum((states - p @ states) ** 2, axis=1)


def spread_backward(dspread: float, h: Array, states: Array) -> tuple[Array, Array]:
    """-> dh: (N,), dstates: (N, H). Hold N constant, and mind that s depends on h and states."""
    raise NotImplementedError


EXERCISES = [
    Exercise(
        number=9,
        chapter=12,
        points=10,
        forward="p = rescaled_forward(h, N)",
        backward="dh = rescaled_backward(dp, h, N)",
        cases=[
            {"h": [0.2, 0.3, 0.75], "N": 3},
            {"h": [0.9, 0.6, 0.4], "N": 2},
            {"h": [0.995, 0.5], "N": 1},
        ],
        slips=[
            Slip(
                "Each h is also in the sum. Which other p does it move?",
                "raise NotImplementedError",
                "return (np.arange(len(h)) < N) * dp / h[:N].sum()",
                "return (np.arange(len(h)) < N) * dp * (1 - h / h[:N].sum()) / h[:N].sum()",
            )
        ],
    ),
    Exercise(
        number=10,
        chapter=12,
        points=10,
        forward="spread = spread_forward(h, states)",
        backward="dh, dstates = spread_backward(dspread, h, states)",
        cases=[
            {"h": [0.2, 0.3, 0.6], "states": tenths(3, 2)},
            {"h": [0.995], "states": tenths(1, 3)},
            {"h": [0.1, 0.3, 0.15, 0.25, 0.4], "states": tenths(5, 3)},
        ],
        slips=[
            Slip("You weigh by h. What is the last update's share?", "1 - h[:-1].sum()", "h[-1]")
        ],
    ),
]
