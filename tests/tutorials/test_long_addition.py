import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import act_numpy as act
from experiments.adder import carry_sums, long_random_sums, updates_needed
from experiments.adder_rivals import graves_loss
from tutorials import long_addition as adder


@pytest.fixture(scope="module")
def trained():
    """Rounding makes a seed come out differently on each processor, and a rare run is unsound.
    So we take the first of three seeds that is right on a test of its own."""
    for seed in range(3):
        params = adder.train(seed)
        rng = np.random.default_rng(99)
        if is_sound(params, long_random_sums(rng, 1000, 30), carry_sums(rng, 1000, 2)):
            return params
    pytest.fail("three seeds in a row did not learn to add")


def is_sound(params, *tests):
    for digits in tests:
        answers, N = adder.predict(params, digits, 1010)
        if np.any(answers != adder.school_sum(digits)) or np.any(N > updates_needed(digits) + 10):
            return False
    return True


@pytest.fixture
def untrained():
    """In float64, and with columns that halt at different times."""
    rng = np.random.default_rng(1)
    params = adder.init_params(rng, 4)
    params = {name: w + 0.3 * rng.normal(size=w.shape) for name, w in params.items()}
    return params | {"W_h": 2 * rng.normal(size=(1, 4)), "b_h": np.array([-0.5])}


@pytest.mark.parametrize("objective", [adder.loss_and_gradients, graves_loss])
def test_gradients_match_finite_differences_through_halted_columns(untrained, objective):
    digits = adder.random_sums(np.random.default_rng(0), 2)

    def forward(**params):
        loss, grads, N = objective(params, digits, 5)
        return (loss, N), grads

    def backward(dloss, grads):
        return {name: dloss * gradient for name, gradient in grads.items()}

    N = forward(**untrained)[0][1].reshape(2, -1)
    assert (N[:, :-1] - N[:, 1:]).max() >= 3, "no column reads a halted neighbour several times"
    assert N.max() == 5, "no column reaches the cap"
    report = act.check_gradients(
        forward, backward, untrained, outputs=lambda out: out[0], constant=lambda out: out[1]
    )
    assert {array.status for array in report.arrays.values()} == {"ok"}, report


def test_a_sum_comes_out_in_a_batch_as_it_does_alone(untrained):
    digits = adder.random_sums(np.random.default_rng(0), 5)
    alone = [adder.predict(untrained, digits[:, [row]], 8) for row in range(5)]
    answers, N = adder.predict(untrained, digits, 8)
    assert answers.tolist() == [row_answers[0].tolist() for row_answers, _ in alone]
    assert N.tolist() == [row_N[0].tolist() for _, row_N in alone]


def test_the_digit_is_read_from_the_mean_state(untrained):
    digits = adder.random_sums(np.random.default_rng(0), 20)
    updates = list(adder.think(untrained, digits, 6))
    h = np.zeros((6, 240))
    states = np.zeros((6, 240, 4))
    for update in updates:
        h[update.n, update.running] = update.h
        states[update.n, update.running] = update.s
    halting, _ = act.halting_distribution_forward(h)
    y = act.mean_field_forward(halting.p, states)[0] @ untrained["W_y"].T + untrained["b_y"]
    answer, N = map(np.ravel, adder.predict(untrained, digits, 6))
    assert answer.tolist() == y.argmax(axis=1).tolist() and N.tolist() == halting.n_updates.tolist()


def test_the_targets_are_pythons_sums():
    digits = adder.random_sums(np.random.default_rng(0), 200)
    a, b, total = (rows @ 10 ** np.arange(12)[::-1] for rows in (*digits, adder.school_sum(digits)))
    assert ((a + b) % 10**12 == total).all()


def test_every_other_test_sum_carries_all_the_way():
    totals = adder.school_sum(carry_sums(np.random.default_rng(0), 30, 6))
    assert totals[:, 0].tolist() == [1, 0] * 3


def test_a_wait_may_be_a_part_of_the_sum():
    digits = carry_sums(np.random.default_rng(0), 30, 2, wait=10)
    assert adder.school_sum(digits)[:, -10:-1].tolist() == [[0] * 9, [9] * 9]
    assert updates_needed(digits).max() < 15


def test_the_hold_keeps_n_flat_and_then_lets_go():
    seen = []
    adder.train(iterations=80, hold=0.6, report=lambda _, __, N: seen.append(set(N)))
    assert seen[:40] == [{12}] * 40  # the cap on short sums
    assert seen[40:49] == [{21}] * 9  # 21 × σ(−3) is the first to reach 0.99
    assert seen[-1] != {21}


@pytest.mark.slow
def test_it_adds_a_thousand_digits_in_a_few_updates_a_column(trained):
    for digits in np.random.default_rng(0).integers(10, size=(10, 2, 1000)):
        a, b = ("".join(map(str, number)) for number in digits)
        total, N = adder.add(trained, a, b)
        assert total == str(int(a) + int(b)) and N.mean() <= 2.5


def test_it_waits_for_as_long_as_the_carry_takes(trained):
    total, N = adder.add(trained, "27" * 150 + "5", "72" * 150 + "5")
    assert total == "1" + "0" * 301 and 302 <= N.max() <= 312
    total, N = adder.add(trained, "27" * 150 + "5", "72" * 150 + "4")
    assert total == "9" * 301 and 302 <= N.max() <= 312


def test_it_keeps_no_history_unless_asked(trained):
    tracemalloc.start()
    adder.add(trained, "9" * 500, "1")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * trained["W_s"][0].nbytes * 500  # all the states would be 250 × that many
    _, N = adder.add(trained, "95", "5", history := [])
    assert len(history) == N.max() and history[-1].tolist() == [1, 0, 0]


def test_an_update_touches_only_the_running_columns(untrained):
    digits = adder.random_sums(np.random.default_rng(0), 3)
    _, N = adder.predict(untrained, digits, 8)
    assert len(np.unique(N)) > 3
    for update in adder.think(untrained, digits, 8):
        assert update.running.tolist() == np.flatnonzero(N > update.n).tolist()
        assert len(update.s) == len(update.running)


def test_the_updates_are_the_librarys_pairs_on_one_hot_inputs(untrained):
    """The slow and obvious way: update every column, and throw away what the halted ones made."""
    digits = adder.random_sums(np.random.default_rng(0), 3, columns=5)
    x = np.eye(100)[10 * digits[0] + digits[1]].reshape(15, 100)
    u, _ = act.linear_forward(x, untrained["W_x"], untrained["b"])
    states = np.zeros((15, 4))
    for update in adder.think(untrained, digits, 8):
        on_the_right = np.roll(states, -1, axis=0)
        on_the_right[[4, 9, 14]] = 0  # where a sum ends
        s, _ = act.rnn_cell_forward(u + on_the_right @ untrained["W_n"].T, states, untrained["W_s"])
        h, _ = act.halting_unit_forward(s, untrained["W_h"], untrained["b_h"])
        assert update.s == pytest.approx(s[update.running])
        assert update.h == pytest.approx(h[update.running])
        states[update.running] = s[update.running]
    assert len(update.running) < 15


@pytest.mark.parametrize(
    "text", ["4,817", " 4817\n", "4 817", "+4817", "04817", "4_817", "４８１７"]
)
def test_a_number_may_be_typed_in_many_ways(text):
    assert adder.read(text, "26").tolist() == [[[0, 4, 8, 1, 7]], [[0, 0, 0, 2, 6]]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no digits"),
        ("+", "no digits"),
        ("-5", "'-' at character 1 "),
        ("+x", "'x' at character 2 "),
        ("4.817", "'.' at character 2 "),
        ("4,81", "',' at character 2 "),
        ("48,17", "',' at character 3 "),
        ("4,8170", "'0' at character 6 "),
        ("1e3", "'e' at character 2 "),
        ("²", "'²' at character 1 "),
        ("1,000 000", "' ' at character 6 "),
        ("123456789012345678901234.5", "'.' at character 25 "),
    ],
)
def test_what_is_not_a_whole_number_is_refused_at_the_wrong_character(text, cause):
    with pytest.raises(act.InputError, match=f"is not a whole number.*{re.escape(cause)}"):
        adder.read("1", text)


def test_a_long_number_is_quoted_around_its_wrong_character():
    with pytest.raises(act.InputError) as refusal:
        adder.read("1", "1" * 5000 + "O" + "2" * 5000)
    assert str(refusal.value).startswith("'...1111111111O2222222222...' is not")


@pytest.mark.parametrize(
    ("words", "message"),
    [(["1" * 10_001, "1"], "limit is 10,000"), (["1.5", "2"], "'1.5' is not"), (["7"], "give two")],
)
def test_bad_arguments_are_refused_before_training(words, message, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["long_addition.py", *words])
    monkeypatch.setattr(adder, "train", None)
    with pytest.raises(SystemExit):
        adder.main()
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("words", "sums"), [(["4,817", "+", "2596"], 1), ([], 3)])
def test_the_program_shows_n_under_each_column(words, sums, trained, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["long_addition.py", *words])
    monkeypatch.setattr(adder, "train", lambda **_: trained)
    adder.main()
    out = capsys.readouterr().out
    assert re.search(r"= +7 +4 +1 +3\nN( +\d+){5}\n", out) and out.count("\n0 wrong") == sums


def test_the_program_counts_its_wrong_digits(monkeypatch, capsys):
    monkeypatch.setattr(adder, "add", lambda *_: ("7303", np.full(5, 2)))
    adder.show({}, "4817", "2596")
    assert "\n2 wrong digits" in capsys.readouterr().out


def test_ctrl_c_ends_the_program_without_a_traceback(monkeypatch, capsys):
    def interrupted(**_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sys.argv", ["long_addition.py"])
    monkeypatch.setattr(adder, "train", interrupted)
    with pytest.raises(SystemExit, match="130"):
        adder.main()
    assert capsys.readouterr().err == "\nStopped.\n"


def test_each_pair_of_digits_has_an_input_of_its_own():
    assert adder.digit_pairs(adder.read("47", "70")).tolist() == [0, 47, 70]


def test_it_uses_public_names_only():
    source = Path(adder.__file__).read_text("utf-8")
    assert "from act_numpy" not in source
    assert set(re.findall(r"\bact\.(\w+)", source)) <= set(act.__all__)
