"""Train and measure tutorials/looped_transformer.py, and the same block with fixed repeats."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from act_numpy.arrays import Params
from experiments.program_records import Get, Options, Records, on_seeds
from experiments.store import RECORDS, Record
from tutorials import looped_transformer as program

SETS = 500
RATES = 1e-3, 2e-3, 4e-3  # tried for each network with fixed repeats
REPEATS = {"repeats3": 3, "repeats4": 4, "repeats6": 6}  # either side of ACT's mean N, and its cap
WATCHED_UPDATES = 4

TRAINING, _ = Path(program.__file__).read_text("utf-8").split("def show_progress")
RECORDED = Records(
    RECORDS / "looped-transformer.jsonl", TRAINING, str(SETS), "python -m experiments.looped"
)


def never_halting(w: Params) -> Params:
    """Every token runs to the cap, and answers from its last state."""
    return w | {"W_h": 0 * w["W_h"], "b_h": np.full_like(w["b_h"], -30)}


def attention(w: Params) -> list[list[float]]:
    """How much the last token of a chain of 16 looks 0, 1, 2, … links ahead, at each update."""
    x, _ = program.random_chains(np.random.default_rng(1), np.full(100, 16), 32)
    s, _ = program.norm_forward(x @ w["W_x"].T)
    (states, _), _ = program.loop_forward(w, s, WATCHED_UPDATES)
    looks = []
    for s_prev in [s, *states[:-1]]:
        _, (*_, A, _) = program.attention_forward(s_prev, w["W_q"], w["W_k"], w["W_v"])
        looks.append(A[:, 15, 15::-1].mean(axis=0))
    return np.array(looks, float).round(3).tolist()


def run(options: Options) -> Record:
    w = program.train_loop(**options)
    M = options.get("M", program.CAP_IN_USE)
    if "M" in options:
        w = never_halting(w)
    record: Record = {}
    for T in 32, 64:
        wrong, N = program.examine_loop(w, T, M, SETS)
        record[f"among {T}"] = {"wrong": wrong.round(4).tolist(), "N": N.round(3).tolist()}
    x, ends = program.random_chains(np.random.default_rng(2), np.full(SETS, 16), 32)
    loss, _, _ = program.chains_loss(w, x, ends, M)
    return record | {"loss": round(float(loss), 5), "attention": attention(w)}


def records_of(name: str, get: Get = RECORDED.published) -> list[Record]:
    if name == "act":
        return on_seeds(get, name, {}, seeds=10)
    # Held to the end, every h stays at 0.18. So the cap ends every token's step.
    return on_seeds(get, name, {"hold": 1, "M": REPEATS[name]}, seeds=5, rates=RATES)


def main() -> None:
    networks = ["act", *REPEATS]
    parser = argparse.ArgumentParser(prog="python -m experiments.looped", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=networks, default=networks)
    for name in parser.parse_args().only:
        records_of(name, get=partial(RECORDED.made, run))


if __name__ == "__main__":
    main()
