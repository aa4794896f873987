"""add_by_halting is right only if it leaves the halted columns out."""

import pytest

from act_numpy.course.exercises.reference import SOURCE
from tests.course.exercises.test_marks import ANOTHER_HAND, mark

THROUGH_RIPPLE = """
def add_by_halting(w, top, bottom, M):
    (states, h), _ = ripple_forward(w, one_hot(top, bottom), M)
    (y, _, N), _ = answer_forward(states, h, w["W_y"], w["b_y"])
    return y, N
"""
CELL = 'new, _ = rnn_cell_forward(u[running] + neighbours @ w["W_n"].T, s[running], w["W_s"])'
ALL_COLUMNS = 'u + np.roll(s, -1, 0).dot(w["W_n"].T) + np.dot(s, w["W_s"].T)'
GATHERED = 'u[running] + neighbours.dot(w["W_n"].T) + np.einsum("ij,cj->ci", w["W_s"], s[running])'


def with_cell(line):
    assert SOURCE.count(CELL) == 1
    return SOURCE.replace(CELL, line)


@pytest.mark.parametrize(
    "code",
    [
        SOURCE + THROUGH_RIPPLE,
        ANOTHER_HAND + "\nimport numpy as np\n" + THROUGH_RIPPLE,
        with_cell(f"new = np.tanh({ALL_COLUMNS})[running]"),
        with_cell(f"z = {ALL_COLUMNS}; new = np.tanh(z, out=z)[running]"),
    ],
    ids=["through ripple", "through another's ripple", "gathered too late", "in place"],
)
def test_right_results_from_updating_every_column_earn_nothing(code):
    found = mark(code, "add_by_halting")
    assert found.score == 0 and "the rows that have halted" in found.feedback


@pytest.mark.parametrize(
    "line",
    [
        f"new = np.tanh({GATHERED})",
        f"z = {GATHERED}; new = np.tanh(z, out=z)",
        f"new = 2 / (1 + np.exp(-2 * ({GATHERED}))) - 1",
        f"new = np.tanh(np.asarray({GATHERED}))",
    ],
)
def test_any_way_to_update_only_the_running_columns_is_right(line):
    assert mark(with_cell(line), "add_by_halting").passed
