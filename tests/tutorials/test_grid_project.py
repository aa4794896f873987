"""The grid project's checks pass on its solution, and each fails on a typical slip."""

import re
import sys

import numpy as np
import pytest

from tools.run_chapters import FOLDER, readers_folder

PAGE = (FOLDER / "grid-project.md").read_text("utf-8")
SOLUTION = (FOLDER / "grid_solution.py").read_text("utf-8")
IMPORTS, TASK, *CHECKS = re.findall(r"^```python\n(.*?)^```", PAGE, re.S | re.M)


@pytest.fixture(scope="module", autouse=True)
def my_act():
    with readers_folder(FOLDER / "10-is-it-worth-having.md"):
        yield
    sys.modules.pop("my_act", None)


def solution(right="", wrong=""):
    assert not right or SOLUTION.count(right) == 1
    names = {"__name__": "grid_solution"}
    exec(SOLUTION.replace(right, wrong), names)
    return names


def flooding_weights(waiting_h=1e-6):
    """Set by hand, in the place of training. The first unit is 1 once its square is reached, and
    -1 until then. The second turns 1 at the first update, and makes up for four neighbours' -1."""
    return {
        "W_x": np.array([[0, -200, 200], [0, 0, 0.0]]),
        "b": np.array([-10, 10.0]),
        "W_s": np.array([[0, 40], [0, 0.0]]),
        "W_n": np.array([[10, 0], [0, 0.0]]),
        "W_h": np.array([[15, 0.0]]),
        "b_h": np.array([15 + np.log(waiting_h)]),
        "W_y": np.array([[1, 0.0]]),
        "b_y": np.array([0.95]),
    }


def run_checks(names, milestones, weights=None):
    names = names | {"train_on_grids": lambda seed: weights}
    for block in IMPORTS, TASK, *(CHECKS[milestone - 1] for milestone in milestones):
        exec(block, names)
    return names


def test_the_solution_passes_every_milestone(capsys):
    assert len(CHECKS) == PAGE.count("\n## Milestone") == 5
    run_checks(solution(), [1, 2, 3, 4, 5], flooding_weights())
    assert re.findall(r"(\d+) \w+ grids right", capsys.readouterr().out) == ["100", "100"]


@pytest.mark.parametrize(
    ("milestone", "right", "wrong", "message"),
    [
        (1, "(squares != WALL) & ", "", "every bend"),
        (1, "squares == START", "np.arange(grid.size) == grid.argmax()", "every start"),
        (2, "left + right + above + below", "left + right + above", "four neighbours"),
        (2, "new, s_prev)", "new, 0)", "keeps its state"),
        (2, "du @ W_n, width", "du @ W_n.T, width", "gradient of s_prev"),
        (2, " + from_being_kept", "", "gradient of s_prev"),
        (3, 'w["W_n"], grid.shape[1]', 'w["W_n"], grid.shape[0]', "the loop"),
        (3, "~my_act.has_halted(spent)", "spent >= 0", "running"),
        (3, "y.reshape(grid.shape) > 0", "y.reshape(grid.shape) > 0.5", "above 0"),
        (3, "np.tile(", "np.repeat(", "the targets"),
        (3, 'dw["W_n"] += dW_n', 'dw["W_n"] = dW_n', "gradient of W_n"),
        (3, "dlosses.reshape(-1, 1) * ", "", "gradient of W_x"),
    ],
)
def test_a_slip_in_the_code_fails_its_milestone(milestone, right, wrong, message):
    with pytest.raises(AssertionError, match=message):
        run_checks(solution(right, wrong), [milestone])


def test_a_network_that_halts_too_soon_fails_on_small_grids():
    with pytest.raises(AssertionError, match="the recipe"):
        run_checks(solution(), [4], flooding_weights(waiting_h=0.5))


def test_a_network_that_leaks_fails_on_large_grids_alone():
    with pytest.raises(AssertionError, match="leak"):
        run_checks(solution(), [4, 5], flooding_weights(waiting_h=0.04))


def test_the_solution_scores_as_the_page_does():
    weights = flooding_weights(waiting_h=0.1)
    page = run_checks(solution(), [4], flooding_weights())
    assert solution()["score"](weights, size=7)[:2] == page["score"](weights, size=7)


def test_the_solution_trains_by_the_recipe(monkeypatch):
    names = solution()
    monkeypatch.setattr(names["my_act"], "train", lambda *given, **named: (*given, named))
    w, gradients_at, settings = names["train_on_grids"](seed=0)
    assert settings == {"iterations": 3000, "learning_rate": 0.002}
    assert [name for name, dw in gradients_at(w, 1500).items() if not dw.any()] == ["W_h", "b_h"]
    assert all(dw.any() and dw.dtype == np.float32 for dw in gradients_at(w, 1501).values())
    grids = names["training_grids"](np.random.default_rng(0), grids=4, size=7)
    assert grids.shape == (32, 8) and np.sum(grids == names["START"]) == 2
