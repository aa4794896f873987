import re
import sys
from pathlib import Path

import numpy as np
import pytest

import act_numpy as act
from tutorials import looped_transformer as program

SOURCE = Path(program.__file__).read_text("utf-8")
M = 6


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def statuses(report):
    return {array.status for array in report.arrays.values()}


@pytest.fixture
def untrained():
    """In float64, and with tokens that halt at different times."""
    w = program.loop_weights(np.random.default_rng(0), H=6, hidden=7)
    w = {name: weights.astype(float) for name, weights in w.items()}
    return w | {"W_h": normal(1, 6), "b_h": np.array([-0.5]), "b_1": normal(7)}


@pytest.fixture
def chains():
    x, ends = program.random_chains(np.random.default_rng(0), np.array([3, 2]), 6)
    return x.astype(float), ends


@pytest.mark.parametrize(
    ("pair", "weights"),
    [
        ("softmax", []),
        ("norm", []),
        ("attention", [(5, 4), (5, 4), (4, 4)]),
        ("feed_forward", [(6, 4), (6,), (4, 6)]),
    ],
)
def test_each_pair_matches_finite_differences(pair, weights):
    rng = np.random.default_rng(0)
    forward = getattr(program, f"{pair}_forward")
    backward = getattr(program, f"{pair}_backward")
    arguments = forward.__code__.co_varnames[: 1 + len(weights)]
    values = [rng.normal(size=shape) for shape in [(2, 3, 4), *weights]]
    report = act.check_gradients(forward, backward, dict(zip(arguments, values, strict=True)))
    assert statuses(report) == {"ok"}, report


def test_attention_is_the_formula_for_one_token():
    s = normal(1, 3, 5)
    W_q, W_k = normal(2, 16, 5)
    W_v = normal(5, 5)
    shares = np.exp([(W_q @ s[0, 2]) @ (W_k @ other) / 4 for other in s[0]])
    read, _ = program.attention_forward(s, W_q, W_k, W_v)
    assert read[0, 2] == pytest.approx(W_v @ np.average(s[0], axis=0, weights=shares))


def check_the_whole(chains_loss, w, chains, directions=None):
    def forward(**w):
        loss, dw, N = chains_loss(w, *chains, M)
        return (loss, N), dw

    def backward(dloss, dw):
        return {name: dloss * gradient for name, gradient in dw.items()}

    picks = {"outputs": lambda out: out[0], "constant": lambda out: out[1]}
    return act.check_gradients(forward, backward, w, directions=directions, **picks)


def test_the_whole_matches_finite_differences_through_halted_tokens(untrained, chains):
    _, _, N = program.chains_loss(untrained, *chains, M)
    assert np.ptp(N, axis=1).max() >= 3, "no token reads a halted one several times"
    assert N.max() == M, "no token reaches the cap"
    report = check_the_whole(program.chains_loss, untrained, chains)
    assert statuses(report) == {"ok"}, report


def test_that_check_notices_a_halted_tokens_lost_gradient(untrained, chains):
    faulty = {"__name__": program.__name__}
    exec(SOURCE.replace(" + from_being_kept", ""), faulty)
    report = check_the_whole(faulty["chains_loss"], untrained, chains, directions=1)
    assert report.status == "failed"


def test_a_halted_token_keeps_its_state(untrained, chains):
    _, N, states = program.run_loop(untrained, chains[0], M)
    assert len(states) == N.max()
    for n in range(1, len(states)):
        has_changed = np.any(states[n] != states[n - 1], axis=-1)
        assert has_changed.tolist() == (n < N).tolist()


def shares(w, states):
    h = 1 / (1 + np.exp(-(states @ w["W_h"][0] + w["b_h"])))
    return act.halting_distribution_forward(h)[0].p


def test_the_loss_is_the_mean_cost_under_p(untrained, chains):
    x, ends = chains
    loss, _, _ = program.chains_loss(untrained, x, ends, M)
    _, _, states = program.run_loop(untrained, x, M)
    total = 0
    for (n, b, t), share in np.ndenumerate(shares(untrained, states)):
        logits = x[b, :, :16] @ untrained["W_y"] @ states[n, b, t] / 4
        token_loss = np.log(np.exp(logits).sum()) - logits[ends[b, t]]
        total += share * (token_loss + 0.05 * (n + 1))
    assert loss == pytest.approx(total / ends.size)


def test_the_answer_is_read_from_the_mean_state(untrained):
    x, _ = program.random_chains(np.random.default_rng(0), np.full(10, 4), 8)
    answers, _, states = program.run_loop(untrained, x, M)
    mean = np.sum(shares(untrained, states)[..., None] * states, axis=0)
    assert answers.tolist() == program.logits_of(untrained, mean, x).argmax(axis=-1).tolist()


def test_a_set_comes_out_in_a_batch_as_it_does_alone(untrained, chains):
    x, _ = chains
    answers, N, _ = program.run_loop(untrained, x, M)
    for b in range(2):
        answers_alone, N_alone, _ = program.run_loop(untrained, x[[b]], M)
        assert answers[b].tolist() == answers_alone[0].tolist()
        assert N[b].tolist() == N_alone[0].tolist()


def test_the_order_of_the_rows_gives_nothing_away(untrained, chains):
    x, _ = chains
    order = np.array([4, 2, 0, 5, 3, 1])
    answers, _, _ = program.run_loop(untrained, x, M)
    shuffled_answers, _, _ = program.run_loop(untrained, x[:, order], M)
    assert order[shuffled_answers].tolist() == answers[:, order].tolist()


def test_the_pointers_lead_to_the_ends_and_no_end_is_the_commonest():
    lengths = np.arange(2, 17)
    sets, all_ends = program.random_chains(np.random.default_rng(0), lengths, 32)
    for x, ends, length in zip(sets, all_ends, lengths, strict=True):
        names, pointers = np.split(x, 2, axis=1)
        points_to = np.argmax(pointers @ names.T, axis=1)
        at = np.arange(32)
        for _ in range(length - 1):
            at = points_to[at]
        assert at.tolist() == ends.tolist()
        assert sorted(np.bincount(ends))[-2:] == [length, length]


def test_errors_and_updates_are_counted_by_distance(monkeypatch):
    def wrong_at_distance_three(w, x, M):
        ends = np.tile([0, 0, 0, 0, 4, 4, 4, 4], (len(x), 1))
        distances = np.arange(8) - ends
        return ends + (distances == 3), distances + 1, None

    monkeypatch.setattr(program, "run_loop", wrong_at_distance_three)
    wrong, N = program.examine_loop({}, 8, M)
    assert wrong.tolist() == [0, 0, 0, 1]
    assert N.tolist() == [1, 2, 3, 4]


def test_the_hold_keeps_n_flat_and_then_lets_go():
    assert not program.train_loop(iterations=6, hold=1)["W_h"].any()
    assert program.train_loop(iterations=6, hold=0.5)["W_h"].all()


def test_weight_decay_shrinks_every_weight_but_the_halting_bias(monkeypatch):
    monkeypatch.setattr(act, "adam_step", lambda w, *_, **__: (dict(w), None))
    start = program.train_loop(iterations=0)
    decayed = program.train_loop(iterations=1, learning_rate=0.5)
    assert start["b_h"].any() and start["W_x"].any()
    for name, weights in start.items():
        assert decayed[name] == pytest.approx(weights * (1 if name == "b_h" else 0.95))


@pytest.mark.slow
def test_a_short_training_finds_the_ends_of_short_chains(monkeypatch):
    monkeypatch.setattr(program, "stage", lambda *_: (8, 3))
    w = program.train_loop(iterations=900, hold=1)
    wrong, _ = program.examine_loop(w, 8, 3)
    assert wrong.max() < 0.2


def test_the_program_shows_the_error_and_n_at_each_distance(monkeypatch, capsys, untrained):
    monkeypatch.setattr(sys, "argv", ["looped_transformer.py"])
    monkeypatch.setattr(program, "train_loop", lambda **_: untrained | {"b_h": np.array([-100.0])})
    program.main()
    rows = re.findall(r"(\d+) +[\d.]+% +12.0", capsys.readouterr().out)
    assert rows == [str(distance) for distance in range(16)]


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [([], 130, "Stopped."), (["--help"], 0, "usage:"), (["3"], 2, "unrecognized arguments: 3")],
)
def test_ctrl_c_ends_training_and_arguments_are_answered_before_it(
    monkeypatch, capsys, arguments, status, text
):
    def interrupted(**_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "argv", ["looped_transformer.py", *arguments])
    monkeypatch.setattr(program, "train_loop", interrupted)
    with pytest.raises(SystemExit) as stop:
        program.main()
    assert stop.value.code == status
    assert text in "".join(capsys.readouterr())


def test_it_uses_public_names_only():
    assert "from act_numpy" not in SOURCE
    assert set(re.findall(r"\bact\.(\w+)", SOURCE)) <= set(act.__all__)
