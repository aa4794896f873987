"""The comparison of ways to stop is wired as the results page says."""

from dataclasses import replace

import numpy as np
import pytest

from experiments import adder as experiment
from experiments import adder_report, chapter_adder
from experiments import adder_rivals as rivals
from tutorials import long_addition as adder


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("TAU = 0.04", "TAU = 4", True),
        ("iterations: int = 2000", "iterations: int = 200", True),
        ("beta2=0.99", "beta2=0.999", True),
        ("9 - top", "8 - top", True),
        ("# the price of one update", "# what one update costs", False),
        ("Long addition:", "Adding:", False),
    ],
)
def test_a_record_goes_stale_exactly_when_the_recipe_changes(old, new, is_stale):
    today = experiment.RECORDED
    assert old in today.code
    changed = replace(today, code=today.code.replace(old, new))
    assert (changed.recipe({}) != today.recipe({})) == is_stale


def test_a_stale_record_is_not_published(monkeypatch):
    assert len(experiment.records_of("act")) == 20
    monkeypatch.setitem(experiment.NETWORKS["act"].options, "hidden_size", 33)
    with pytest.raises(LookupError, match="act-seed0 has no record of today's recipe"):
        experiment.records_of("act")


def test_the_rivals_run_the_adders_own_cell():
    rng = np.random.default_rng(0)
    params = adder.init_params(rng, 8, halting_bias=-100)
    params = {name: weights.astype(float) for name, weights in params.items()}
    digits = adder.random_sums(rng, 1)
    for updates in 1, 4:
        answers, N = adder.predict(params, digits, updates)
        answer, rivals_N = rivals.add_in_fixed_updates(params, digits, updates)
        assert answer.tolist() == answers[0].tolist() and rivals_N.tolist() == N[0].tolist()


@pytest.fixture
def carry_wire():
    """One unit, which is near 1 if a carry leaves the column. Digit 1 is read out where it is."""
    totals = np.add.outer(range(10), range(10)).ravel()
    return {
        "W_x": np.select([totals > 9, totals == 9], [30.0, -5.0], -30.0)[None],
        "W_s": np.zeros((1, 1)),
        "W_n": np.array([[10.0]]),
        "b": np.zeros(1),
        "W_y": np.array([[-1.0], [1.0]]),
        "b_y": np.zeros(2),
    }


def test_a_resting_column_starts_again_when_news_reaches_it(carry_wire):
    digits = adder.read("144447", "155557")  # the columns add up to 0 2 9 9 9 9 14
    carries, N = rivals.add_where_it_moves(carry_wire, digits, tolerance=0.5)
    assert carries.tolist() == [0, 0, 1, 1, 1, 1, 1]
    # Two updates for all, one when the neighbour has moved, and one when the column itself has.
    assert N.tolist() == [2, 3, 4, 4, 4, 3, 2]


def test_with_no_tolerance_the_moving_rule_is_the_adders_own_cell():
    rng = np.random.default_rng(0)
    params = adder.init_params(rng, 8, halting_bias=-100)
    params = {name: weights.astype(float) for name, weights in params.items()}
    digits = adder.random_sums(rng, 1, columns=30)
    answer, N = rivals.add_where_it_moves(params, digits, tolerance=0)
    assert answer.tolist() == adder.predict(params, digits, N.max())[0][0].tolist()


def test_weights_are_trained_once_for_each_recipe(tmp_path, monkeypatch):
    monkeypatch.setattr(experiment, "WEIGHTS", tmp_path)
    first = experiment.trained({"iterations": 1})
    assert not np.array_equal(experiment.trained({"iterations": 2})["b"], first["b"])
    monkeypatch.setattr(adder, "train", lambda **_: {"b": np.array([7])})
    assert np.array_equal(experiment.trained({"iterations": 1})["b"], first["b"])
    monkeypatch.setattr(experiment, "TRAINING", experiment.TRAINING + "TAU = 4")
    assert experiment.trained({"iterations": 1})["b"] == 7


def test_stale_times_are_not_published(monkeypatch):
    assert experiment.times()["sums"]
    monkeypatch.setattr(experiment, "RECORDED", replace(experiment.RECORDED, code="another"))
    with pytest.raises(LookupError, match="run python -m benchmarks.long_addition"):
        experiment.times()


def test_the_tables_hide_no_wrong_sum(monkeypatch):
    seeds = [{"random": {"error": error}} for error in (0, 0.01, 0, 0.9)]
    assert adder_report.failures(seeds, "random") == "2 of 4 (1% to 90% wrong)"

    right = {"error": 0, "mean N": 2.11, "seconds": 0.001234}
    results = dict.fromkeys(adder_report.RUNNERS, right)
    results[experiment.MOVING] = {"error": 0.5, "mean N": 1002, "seconds": 0.256}
    monkeypatch.setattr(experiment, "times", lambda: {"sums": {"easy": results}})
    row = "| easy | 2.1 in 1.2 ms | 2.1 in 1.2 ms | 1,002 in 260 ms, wrong |"
    assert adder_report.race_table().endswith(row)


def test_watching_stops_at_the_first_update_that_changes_no_digit(monkeypatch):
    answers = np.array([[1, 1], [1, 2], [3, 2], [3, 2], [4, 4]])
    monkeypatch.setattr(rivals, "states_without_halting", lambda *_: iter(answers))
    monkeypatch.setattr(rivals, "read_out", lambda _, answer: answer)
    answer, N = rivals.add_by_watching({}, adder.read("1", "1"))
    assert answer.tolist() == [3, 2] and N.tolist() == [4, 4]


def test_a_column_is_late_by_the_updates_that_it_did_not_need():
    digits = adder.read("14501", "25402")  # the columns add up to 0 3 9 9 0 3
    assert experiment.updates_needed(digits).tolist() == [[2, 4, 3, 2, 2, 2]]

    def add(_, digits):
        return np.array([0, 3, 9, 9, 0, 4]), np.array([2, 4, 9, 2, 2, 2])

    measured = experiment.measure(add, {}, digits)
    assert (measured["error"], measured["mean N"], measured["most updates late"]) == (1, 3.5, 6)


def test_what_chapters_9_and_10_say_of_other_seeds_is_in_records_of_todays_code():
    def failing(name):
        return [bool(chapter_adder.failures(r)) for r in chapter_adder.records_of(name)]

    assert failing("mended") == 30 * [False]
    assert [r["waits"] for r in chapter_adder.records_of("paper")] == 3 * [[1, 1, 0, 0]]
    assert failing("rival") == 3 * [False]
    failed = {aid: sum(failing(f"without {aid}")) for aid in chapter_adder.WITHOUT}
    assert failed == {"the curriculum": 0, "the deep start": 1, "the hold": 0, "the noise": 0}
    assert failing("the seed that led to the hold") == [False]
    assert failing("that seed without the hold") == [True]
