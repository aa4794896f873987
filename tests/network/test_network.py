import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from act_numpy import ACT, InputError, Network, Repeat
from act_numpy.network.cells import CELLS
from act_numpy.runner.standard_checks import CAP, MASK, varied_case


@pytest.fixture(params=[(cell, seed) for cell in CELLS for seed in (0, 1)], ids=str)
def case(request):
    """Rows halt at 1, in between and at the cap, under a mask with gaps."""
    cell, seed = request.param
    net = Network(cell, 2, 3, 2, ACT(max_updates=CAP))
    return net, *varied_case(net, np.random.default_rng(seed))


def upstream(out):
    rng = np.random.default_rng(0)
    return rng.normal(size=out.y.shape), rng.normal(size=out.ponder.shape)


def by_the_paper(net, params, xs):
    """One unpadded sequence, in plain loops: y, N and ρ for each step."""
    cell = CELLS[net.cell]
    H = net.hidden_size
    s = np.zeros(cell.state_parts * H)
    for x in xs:
        states = []
        ys = []
        hs = []
        while sum(hs) < 1 - net.halting.epsilon and len(hs) < net.halting.max_updates:
            u = params["W_x"] @ np.append(x, len(hs) == 0) + params["b"]
            s = cell.forward(u[None], s[None], params["W_s"])[0][0]
            states.append(s)
            ys.append(params["W_y"] @ s[:H] + params["b_y"])
            hs.append(1 / (1 + np.exp(-params["W_h"][0] @ s[:H] - params["b_h"][0])))
        p = np.array([*hs[:-1], 1 - sum(hs[:-1])])
        s = p @ states
        yield p @ ys, len(p), len(p) + p[-1], hs, p


def test_forward_is_the_papers(case):
    net, params, x = case
    out, _ = net.forward(params, x, MASK)
    for row, steps in enumerate(MASK.T):
        slow = by_the_paper(net, params, x[steps, row])
        for t, (y, N, rho, h, p) in zip(np.flatnonzero(steps), slow, strict=True):
            assert out.n_updates[t, row] == N
            assert out.y[t, row] == pytest.approx(y) and out.ponder[t, row] == pytest.approx(rho)
            assert out.h[t, :, row] == pytest.approx(np.pad(h, (0, CAP - N)))
            assert out.p[t, :, row] == pytest.approx(np.pad(p, (0, CAP - N)))
    assert out.p.sum(axis=1) == pytest.approx(MASK * 1.0)
    assert not (out.y[~MASK].any() or out.n_updates[~MASK].any() or out.ponder[~MASK].any())


def test_a_row_is_independent_of_its_batch(case):
    net, params, x = case
    out, cache = net.forward(params, x, MASK)
    dy, dponder = upstream(out)
    grads = net.backward(dy, dponder, cache)
    for row in range(x.shape[1]):
        only = np.s_[:, [row]]
        alone, cache = net.forward(params, x[only], MASK[only])
        assert alone.y == pytest.approx(out.y[only])
        for name, gradient in net.backward(dy[only], dponder[only], cache).items():
            grads[name] -= gradient
    assert max(abs(rest).max() for rest in grads.values()) < 1e-12


def test_padding_changes_nothing_even_when_it_holds_nan(case):
    net, params, x = case
    out, cache = net.forward(params, x, MASK)
    dy, dponder = upstream(out)
    mask = np.insert(MASK, [0, 2, 3], False, axis=0)

    def padded(array):
        array = np.insert(array, [0, 2, 3], 0, axis=0)
        array[~mask] = np.nan
        return array

    longer, longer_cache = net.forward(params, padded(x), mask)
    np.testing.assert_equal(longer.y[mask], out.y[MASK])
    grads = net.backward(padded(dy), padded(dponder), longer_cache)
    np.testing.assert_equal(grads, net.backward(dy, dponder, cache))


def test_backward_can_be_repeated_and_changes_no_argument(case):
    net, params, x = case
    for array in x, *params.values():
        array.flags.writeable = False
    out, cache = net.forward(params, x, MASK)
    dy, _ = upstream(out)
    dy.flags.writeable = False
    first = net.backward(dy, 0.1, cache)
    np.testing.assert_equal(first, net.backward(dy, np.full(MASK.shape, 0.1), cache))
    np.testing.assert_equal(vars(out), vars(net.predict(params, x, MASK)))


class CountingCell:
    gates = state_parts = 1

    def __init__(self):
        self.forward_rows = self.backward_rows = 0

    def forward(self, u, s, W_s):
        self.forward_rows += len(u)
        return CELLS["rnn"].forward(u, s, W_s)

    def backward(self, ds, cache):
        self.backward_rows += len(ds)
        return CELLS["rnn"].backward(ds, cache)


def test_halted_and_padded_rows_cost_no_cell_work():
    net = Network("rnn", 2, 3, 2, ACT(max_updates=CAP))
    params, x = varied_case(net, np.random.default_rng(0))
    net = replace(net, cell=CountingCell())
    out, cache = net.forward(params, x, MASK)
    net.backward(*upstream(out), cache)
    assert net.cell.forward_rows == net.cell.backward_rows == out.n_updates.sum()


def peak_bytes(function, *args):
    tracemalloc.start()
    function(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_nothing_is_sized_by_m_and_predict_keeps_no_caches():
    small, large = (Network("lstm", 2, 32, 1, ACT(max_updates=M)) for M in (5, 10_000))
    params = small.init_params()
    x = np.ones((40, 16, 2))
    assert large.predict(params, x).p.shape == (40, 2, 16)
    assert peak_bytes(large.forward, params, x) < 1.05 * peak_bytes(small.forward, params, x)
    assert peak_bytes(large.predict, params, x) < 0.3 * peak_bytes(large.forward, params, x)


def test_with_one_update_the_halting_unit_gets_no_gradient():
    net = Network("gru", 2, 3, 2)
    out, cache = net.forward(net.init_params() | {"b_h": np.array([20.0])}, np.ones((2, 4, 2)))
    grads = net.backward(*upstream(out), cache)
    assert (out.n_updates == 1).all() and (out.ponder == 2).all()
    assert grads["W_x"].any() and not grads["W_h"].any() and not grads["b_h"].any()


def test_repeat_sees_the_flag_once_and_keeps_the_last_state():
    net = Network("rnn", 1, 1, 1, Repeat(2))
    params = {"W_x": [[1, 0.5]], "W_s": [[2]], "b": [0], "W_y": [[1]], "b_y": [0]}
    out, cache = net.forward(params, [[[0.1]]])
    assert out.y.item() == pytest.approx(np.tanh(0.1 + 2 * np.tanh(0.6)))
    assert (out.ponder.item(), out.p.ravel().tolist(), out.h) == (2, [0, 1], None)
    assert not any(g.any() for g in net.backward(0 * out.y, 1, cache).values())


@pytest.mark.parametrize("halting", [ACT(), Repeat(2)])
@pytest.mark.parametrize("cell", CELLS)
def test_float32_weights_keep_everything_float32(cell, halting):
    net = Network(cell, 2, 3, 2, halting)
    out, cache = net.forward(net.init_params(dtype=np.float32), np.ones((3, 5, 2)), MASK)
    arrays = out.y, out.ponder, out.p, *net.backward(*upstream(out), cache).values()
    assert {array.dtype.name for array in arrays} == {"float32"}


def test_a_batch_of_nothing_but_padding():
    net = Network("lstm", 2, 3, 2)
    out, cache = net.forward(net.init_params(), np.ones((2, 2, 2)), np.zeros((2, 2), bool))
    assert not out.y.any() and out.p.shape == (2, 0, 2)
    assert not any(g.any() for g in net.backward(*upstream(out), cache).values())


def test_initial_weights():
    params = Network("lstm", 30, 50, 2).init_params(seed=0)
    assert [w.shape for w in params.values()] == [
        (200, 31), (200, 50), (200,), (1, 50), (1,), (2, 50), (2,)
    ]  # fmt: skip
    assert params["b_h"] == 1 and not params["b"].any()
    assert abs(params["W_s"]).max() == pytest.approx(np.sqrt(6 / 250), rel=0.01)


NET = Network("rnn", 2, 3, 1)
PARAMS = NET.init_params()
X = np.ones((4, 5, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Network("tcn", 2, 3, 1), "unknown cell 'tcn': choose from rnn, lstm, gru"),
        (lambda: Network(object(), 2, 3, 1), "no `gates`"),
        (lambda: Network("rnn", 2, 0, 1), "hidden_size must be a whole number from 1"),
        (lambda: Network("lstm", 2, 90_000, 1), "over the limit"),
        (lambda: Network("rnn", 2, 3, 1, halting=3), "halting must be"),
        (lambda: ACT(max_updates=0), "max_updates"),
        (lambda: ACT(epsilon=1), "epsilon"),
        (lambda: Repeat(1.5), "repeats"),
        (lambda: NET.init_params(dtype=int), "float32, float64"),
        (lambda: NET.forward(PARAMS, X[0]), r"\(steps, batch, 2\), but has shape \(5, 2\)"),
        (lambda: NET.forward(PARAMS, X * np.nan), "x contains NaN"),
        (lambda: NET.forward(PARAMS, X, np.ones((5, 4))), r"mask must have shape \(4, 5\)"),
        (lambda: NET.forward(PARAMS, X, np.full((4, 5), 0.5)), "only True and False"),
        (lambda: NET.forward(PARAMS | {"b": np.ones(1)}, X), r"b must have shape \(3,\)"),
        (lambda: NET.forward(PARAMS | {"b_h": [np.inf]}, X), "b_h contains infinity"),
        (lambda: NET.forward({"W_x": 1}, X), "params must be a dict of"),
        (lambda: NET.forward(PARAMS, np.broadcast_to(1.0, (10**5, 10**5, 2))), "over the limit"),
        (lambda: NET.backward(X, 0, NET.forward(PARAMS, X)[1]), "dy must have shape"),
        (lambda: NET.backward(X[..., :1], [1] * 5, NET.forward(PARAMS, X)[1]), "dponder must"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_one_straggler_does_not_size_the_states_of_the_others():
    net = Network("rnn", 1, 128, 1)
    params = {name: 0 * w for name, w in net.init_params().items()}
    params["W_x"][0, 0] = 1
    params["W_h"][0, 0] = 20  # the input decides h

    def both_passes(x):
        out, cache = net.forward(params, x)
        net.backward(out.y, 0.1, cache)

    even = np.zeros((1, 1024, 1))
    straggling = np.where(np.arange(1024)[:, None] == 0, -1.0, even)
    assert net.predict(params, straggling).n_updates.sum() == 100 + 2 * 1023
    assert peak_bytes(both_passes, straggling) < 1.5 * peak_bytes(both_passes, even)


def test_the_answers_of_the_updates_average_to_the_answer(case):
    net, params, x = case
    out = net.predict(params, x, MASK, each_update=True)
    assert out.y_by_update.shape == (3, CAP, 5, 2) and net.predict(params, x).y_by_update is None
    assert (out.p[..., None] * out.y_by_update).sum(axis=1) == pytest.approx(out.y)
    assert (out.y_by_update.any(axis=3) == (np.arange(CAP)[:, None] < out.n_updates[:, None])).all()


def test_update_n_of_fixed_repeats_answers_as_n_repeats_do():
    three, two = (Network("gru", 2, 3, 2, Repeat(n)) for n in (3, 2))
    params = three.init_params()
    x = np.ones((1, 4, 2))
    assert three.predict(params, x, each_update=True).y_by_update[:, 1] == pytest.approx(
        two.predict(params, x).y
    )
