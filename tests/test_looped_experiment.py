"""The looped Transformer is measured as the results page says."""

import numpy as np
import pytest

from experiments import looped, looped_report
from experiments.program_records import on_seeds
from tutorials import looped_transformer as program


def test_attention_is_counted_in_links_ahead_of_the_last_token():
    name, pointer = np.split(np.eye(32), 2)
    w = program.loop_weights(np.random.default_rng(0), H=32)
    w |= {"W_x": np.eye(32), "W_q": 100 * pointer, "W_k": name}
    first_look, *_ = looped.attention(w)
    assert first_look == [0, 1] + [0] * 14


def test_a_baseline_makes_all_its_repeats_and_answers_from_the_last():
    rng = np.random.default_rng(0)
    w = program.loop_weights(rng) | {"W_h": rng.normal(size=(1, 64))}
    x, _ = program.random_chains(rng, np.full(20, 4), 8)
    answers, N, states = program.run_loop(looped.never_halting(w), x, 6)
    assert np.all(N == 6)
    assert np.all(answers == program.logits_of(w, states[-1], x).argmax(axis=-1))


def test_a_band_of_distances_includes_both_of_its_ends():
    record = {"among 32": {"wrong": np.arange(16) / 100}}
    assert looped_report.percent_wrong(record, 32, range(5, 9)) == pytest.approx(6.5)


def test_a_baseline_gets_the_rate_with_the_least_loss():
    def get(name, options):
        return options | {"loss": abs(options["learning_rate"] - 2)}

    seeds = on_seeds(get, "repeats", {}, seeds=2, rates=(1, 2, 4))
    assert [(record["seed"], record["learning_rate"]) for record in seeds] == [(0, 2), (1, 2)]


def test_a_column_of_the_adder_needs_one_update_more_than_its_distance():
    assert looped_report.adders_updates(5).tolist() == [2, 3, 4, 5, 6]
