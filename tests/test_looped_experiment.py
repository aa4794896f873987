"""The looped Transformer is measured as the results page says."""

import inspect

import numpy as np
import pytest

from experiments import looped, looped_report, looped_stack
from experiments.program_records import on_seeds
from tutorials import looped_transformer as program

chapter = looped_stack.definitions(looped_stack.BORROWED | {"new_stack", "looks"})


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


@pytest.fixture
def tiny():
    """Six networks, and a set whose tokens halt at different updates, up to the sixth."""
    rng = np.random.default_rng(0)
    x, ends = chapter.random_chains(rng, length=3, T=6)
    halting = {"W_h": np.array([[-1.0, 2.0, 2.0]])}
    return [chapter.loop_weights(rng, T=6, H=3, E=2) | halting for _ in range(6)], x, ends


def stack_loss(w, x, ends):
    return chapter.chains_loss(w, x, ends, chapter.stack_forward, chapter.stack_backward)


def test_every_block_of_the_stack_has_the_gradient_of_finite_differences(tiny):
    networks, x, ends = tiny
    w = chapter.stack_of(networks)
    _, dw = stack_loss(w, x, ends)
    assert all(block.any() for block in dw["W_q"])
    assert max(chapter.gradient_errors(lambda w: stack_loss(w, x, ends), w).values()) < 1e-7


def test_a_stack_of_equal_blocks_is_the_loop(tiny):
    (w, *_), x, ends = tiny
    loss, dw = chapter.chains_loss(w, x, ends, chapter.block_forward, chapter.block_backward)
    stacks_loss, stacks_dw = stack_loss(chapter.stack_of([w] * 6), x, ends)
    assert stacks_loss == pytest.approx(loss)
    for name in chapter.block_names:
        assert stacks_dw[name].sum(axis=0) == pytest.approx(dw[name])


def test_the_stack_that_was_tuned_is_the_chapters_and_gets_the_loops_batches():
    starts = chapter.new_stack, looped_stack.different_blocks, chapter.loop_weights
    generators = [np.random.default_rng(0) for _ in starts]
    chapters, tuned, _ = (start(rng) for start, rng in zip(starts, generators, strict=True))
    np.testing.assert_equal(chapters, tuned)
    assert len({rng.random() for rng in generators}) == 1


def test_the_chapter_trains_its_stack_at_the_best_rate_and_from_the_better_start():
    records = looped_stack.tuning()
    rate = inspect.signature(chapter.train_loop).parameters["rate"].default
    tried = [*records["different"].values(), *records["equal"].values()]
    assert records["different"][rate]["loss"] == min(record["loss"] for record in tried)


def test_the_chapter_draws_the_shares_that_the_block_used(tiny):
    (w, *_), x, _ = tiny
    used = []

    def watched_forward(w, s_prev, running):
        _, (*_, A, _) = chapter.attention_forward(s_prev, w["W_q"], w["W_k"], w["W_v"])
        used.append(A * running[:, None])
        return chapter.block_forward(w, s_prev, running)

    _, N, _ = chapter.run_loop(w, x, watched_forward)
    assert N.min() < N.max()
    assert chapter.looks(w, x) == pytest.approx(np.array(used))
