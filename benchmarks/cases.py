"""The networks, weights and batches that every contender is timed on."""

from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Params
from act_numpy.network.act import ACT
from act_numpy.network.network import Network
from act_numpy.tasks import Addition, Logic, Parity
from act_numpy.tasks.batch import Batch, Task

TAU = 0.01
EPSILON = 0.01
MAX_UPDATES = 20
LEARNING_RATE = 1e-9  # so small that N stays the same while the optimisers are timed


@dataclass(frozen=True)
class Case:
    net: Network
    params: Params
    batch: Batch


def halting_at_two(
    task: Task, cell: str, hidden: int, batch_size: int, M: int = MAX_UPDATES
) -> Case:
    net = Network(cell, task.input_size, hidden, task.output_size, ACT(EPSILON, M))
    params = net.init_params(seed=0, dtype=np.float32)
    params["W_h"] *= 0.1  # h stays near σ(1) = 0.73
    return Case(net, params, task.sample(np.random.default_rng(0), batch_size, task.difficulties))


def spread_parity() -> Case:
    """Hidden unit 0 copies input 0 to the halting unit, and input 0 picks each row's N."""
    case = halting_at_two(Parity(64), "rnn", 128, 128)
    W_x, W_s, W_h = case.params["W_x"], case.params["W_s"], case.params["W_h"]
    W_x[0], W_s[0], W_h[:] = 0, 0, 0.01 * W_h
    W_x[0, 0], W_h[0, 0], case.params["b_h"][0] = 1, 8, 0
    N = np.random.default_rng(0).permutation(np.arange(128) % MAX_UPDATES + 1)
    h = np.minimum((1 - EPSILON) / (N - 0.5), 0.995)
    case.batch.x[0, :, 0] = np.arctanh(np.log(h / (1 - h)) / 8)
    return case


CASES = {
    "parity, N = 2": lambda: halting_at_two(Parity(64), "rnn", 128, 128),
    "parity, N spread": spread_parity,
    "LSTM 128": lambda: halting_at_two(Logic(), "lstm", 128, 16),
    "LSTM 512": lambda: halting_at_two(Addition(), "lstm", 512, 32),
}
