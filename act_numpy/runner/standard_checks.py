"""The standard gradient checks: every pair, and every cell as a whole network."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import act_numpy as act
from act_numpy.arrays import Array, Params
from act_numpy.gradcheck.report import GradientReport
from act_numpy.layers.projection import projection_backward, projection_forward
from act_numpy.network.cells import CELLS

CAP = 4
# Three steps of five rows: sequences that end early, one that starts late and one with a gap.
MASK = np.array([[1, 1, 1, 0, 1], [1, 1, 0, 1, 1], [1, 0, 1, 1, 0]], bool)


def standard_checks(seed: int = 0) -> dict[str, GradientReport]:
    rng = np.random.default_rng(seed)
    reports = dict(pair_checks(rng))
    for cell in CELLS:
        net = act.Network(cell, 2, 3, 2, act.ACT(max_updates=CAP))
        params, x = varied_case(net, rng)
        # A small τ would hide a fault in the ponder's gradient, so each part is checked alone.
        reports[f"{cell}, ACT, task loss"] = check_network(net, params, x, "y")
        reports[f"{cell}, ACT, ponder cost"] = check_network(net, params, x, "ponder")
        net = act.Network(cell, 2, 3, 2, act.Repeat(2))
        reports[f"{cell}, 2 repeats"] = check_network(net, net.init_params(rng), x, "y")
        reports[f"{cell}, PonderNet"] = check_pondernet(act.PonderNet(cell, 2, 3, 2, CAP), x, rng)
    return reports


def pair_checks(rng: np.random.Generator) -> Iterator[tuple[str, GradientReport]]:
    def normal(**shapes: tuple[int, ...]) -> Params:
        return {name: rng.standard_normal(shape) for name, shape in shapes.items()}

    def check(
        name: str, inputs: Params, fixed: dict[str, Any] | None = None, **options: Any
    ) -> tuple[str, GradientReport]:
        forward = partial(getattr(act, f"{name}_forward"), **(fixed or {}))
        backward = getattr(act, f"{name}_backward")
        return name, act.check_gradients(forward, backward, inputs, **options)

    yield check("linear", normal(x=(4, 3), W=(2, 3), b=(2,)))
    project = partial(projection_forward, rng.standard_normal((4, 3)))
    weights = normal(W_x=(2, 4), b=(2,))
    yield "projection", act.check_gradients(project, projection_backward, weights)
    for name, cell in CELLS.items():
        GH = 3 * cell.gates
        S = 3 * cell.state_parts
        yield check(f"{name}_cell", normal(u=(4, GH), s_prev=(4, S), W_s=(GH, 3)))
    yield check("halting_unit", normal(s=(4, 3), W_h=(1, 3), b_h=(1,)))
    # The columns halt at N = 1, 2, 3 and the cap.
    h = np.array(
        [[0.995, 0.6, 0.2, 0.1], [0.5, 0.6, 0.3, 0.2], [0.5, 0.5, 0.6, 0.1], [0.5] * 3 + [0.2]]
    )
    yield check(
        "halting_distribution",
        {"h": h},
        outputs=lambda halting: (halting.p, halting.remainder),
        constant=lambda halting: halting.n_updates,
    )
    yield check("mean_field", normal(p=(3, 4), states=(3, 4, 2)))
    yield check("ponder_cost", {"remainder": rng.random(4)}, {"n_updates": np.arange(1, 5)})
    yield check("sigmoid_cross_entropy", normal(y=(4,)), {"targets": np.array([0, 1, 1, 0])})
    yield check("softmax_cross_entropy", normal(y=(4, 3)), {"targets": np.array([0, 2, 1, 2])})
    yield check("geometric_halting", normal(z=(4, 3)))
    yield check("expected_loss", normal(log_p=(4, 3), losses=(4, 3)))
    yield check("geometric_kl", normal(log_p=(4, 3)), {"lambda_p": 0.2})


def varied_case(net: act.Network, rng: np.random.Generator) -> tuple[Params, Array]:
    """Weights and inputs on which rows halt at 1, in between and at the cap, none by a hair."""
    assert isinstance(net.halting, act.ACT)
    threshold = 1 - net.halting.epsilon
    cap = net.halting.max_updates
    for _ in range(1000):
        params = {
            k: w + 0.5 * rng.standard_normal(w.shape) for k, w in net.init_params(rng).items()
        }
        params["W_h"] *= 6
        x = rng.standard_normal((*MASK.shape, net.input_size))
        out = net.predict(params, x, MASK)
        assert out.h is not None
        N = out.n_updates[MASK]
        sums = out.h.cumsum(axis=1)
        ended_by_cap = ((out.n_updates == cap) & (sums[:, -1] < threshold)).any()
        varied = (N == 1).any() and ((N > 1) & (N < cap)).any() and ended_by_cap
        if varied and abs(sums - threshold).min() > 1e-3:
            return params, x
    raise act.InputError("found no weights on which N varies: give the network a cap of 3 or more")


def check_network(net: act.Network, params: Params, x: Array, output: str) -> GradientReport:
    """The path through one output, "y" or "ponder", with no gradient on the other."""
    no_dy = np.zeros((*MASK.shape, net.output_size))
    return act.check_gradients(
        lambda **params: net.forward(params, x, MASK),
        lambda d, cache: (
            net.backward(d, 0, cache) if output == "y" else net.backward(no_dy, d, cache)
        ),
        params,
        outputs=lambda out: getattr(out, output),
        constant=lambda out: out.n_updates,
    )


def check_pondernet(net: act.PonderNet, x: Array, rng: np.random.Generator) -> GradientReport:
    return act.check_gradients(
        lambda **params: net.forward(params, x[:1]),
        net.backward,
        net.init_params(rng),
        outputs=lambda out: (out.y, out.log_p),
    )
