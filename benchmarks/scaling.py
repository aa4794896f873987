"""How time and memory grow with the batch, the sequence length and the cap M."""

import tracemalloc
from collections.abc import Callable

import numpy as np

from act_numpy.network.act import ACT
from act_numpy.network.network import Network
from benchmarks.timing import interleaved_milliseconds, table


def one_pass(steps: int = 5, batch: int = 32, M: int = 5, train: bool = True) -> Callable:
    """An LSTM of 128 on the logic task's input size, with every row halting at N = 2."""
    net = Network("lstm", 102, 128, 1, ACT(max_updates=M))
    params = net.init_params(dtype=np.float32)
    params["W_h"] *= 0.1
    x = np.random.default_rng(0).random((steps, batch, 102), np.float32)
    assert (net.predict(params, x).n_updates == 2).all()

    def forward_and_backward():
        out, cache = net.forward(params, x)
        net.backward(out.y, 0.01, cache)

    return forward_and_backward if train else lambda: net.predict(params, x)


def peak_megabytes(job: Callable) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def report(rounds: int) -> str:
    jobs = {
        "5 steps, batch 32, M = 5": one_pass(),
        "10 × the batch": one_pass(batch=320),
        "10 × the steps": one_pass(steps=50),
        "M = 100": one_pass(M=100),
        "10 × the steps, `predict` alone": one_pass(steps=50, train=False),
    }
    times = [np.median(ms) for ms in interleaved_milliseconds(jobs, rounds).values()]
    peaks = [peak_megabytes(job) for job in jobs.values()]
    rows = [
        [name, f"{ms:.1f}", f"{ms / times[0]:.2f}", f"{mb:.1f}", f"{mb / peaks[0]:.2f}"]
        for name, ms, mb in zip(jobs, times, peaks, strict=True)
    ]
    return table(["forward and backward", "ms", "× the first", "peak MB", "× the first"], rows)
