"""This library against PyTorch, JAX and the floor."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.cases import CASES, Case
from benchmarks.timing import interleaved_milliseconds, median_and_quartiles, table
from benchmarks.with_numpy import Floor, Ours

NAMES = "act-numpy", "PyTorch", "JAX", "JAX unrolled"


def contender(name: str, case: Case):
    """Imports a framework only when asked, so that it adds to no other contender's memory."""
    if name == "act-numpy":
        return Ours(case)
    if name == "PyTorch":
        from benchmarks.with_torch import Torch

        return Torch(case)
    from benchmarks.with_jax import Jax

    return Jax(case, unrolled=name == "JAX unrolled")


def check_same_gradients(contenders: dict) -> None:
    ours = contenders["act-numpy"].gradients()
    for name, other in contenders.items():
        for key, gradient in other.gradients().items():
            if not abs(np.asarray(gradient) - ours[key]).max() <= 1e-4 * abs(ours[key]).max():
                sys.exit(f"{name} and act-numpy disagree on the gradient of {key}")


def peak_megabytes(name: str, case_name: str) -> float:
    trainer = contender(name, CASES[case_name]())
    for _ in range(5):
        trainer.iteration()
    if sys.platform == "linux":  # there, ru_maxrss would start from the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def in_a_fresh_process(function, *args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def report(rounds: int) -> str:
    passes, ratios, iterations, memory = [], [], [], []
    for case_name, make_case in CASES.items():
        case = make_case()
        contenders = {name: contender(name, case) for name in NAMES}
        check_same_gradients(contenders)
        jobs = {name: c.gradients for name, c in (contenders | {"floor": Floor(case)}).items()}
        with_adam = {f"{name} and Adam": c.iteration for name, c in contenders.items()}
        times = interleaved_milliseconds(jobs | with_adam, rounds)
        iterations.append([case_name, *(median_and_quartiles(times[name]) for name in with_adam)])
        passes.append([case_name, *(median_and_quartiles(times[name]) for name in jobs)])
        ours = times["act-numpy"]
        by_round = [times[name] / ours for name in NAMES[1:]] + [ours / times["floor"]]
        ratios.append([case_name, *(f"{np.median(ratio):.2f}" for ratio in by_round)])
        peaks = (in_a_fresh_process(peak_megabytes, name, case_name) for name in NAMES[:3])
        memory.append([case_name, *(f"{peak:.0f}" for peak in peaks)])
    ratio_names = [f"{name} ÷ act-numpy" for name in NAMES[1:]] + ["act-numpy ÷ floor"]
    return "\n\n".join(
        [
            "Forward and backward, in ms:",
            table(["case", *NAMES, "floor"], passes),
            "The same as ratios, the median over the rounds:",
            table(["case", *ratio_names], ratios),
            "With Adam's change of the weights, in ms:",
            table(["case", *NAMES], iterations),
            "Peak memory of a process that makes five iterations, imports included, in MB:",
            table(["case", *NAMES[:3]], memory),
        ]
    )
