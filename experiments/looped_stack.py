"""Try learning rates for chapter 16's loop and for its stack of blocks, with the chapter's code."""

import argparse
import contextlib
import io
import time
from functools import partial
from types import SimpleNamespace

import numpy as np

from act_numpy.arrays import Params
from act_numpy.course.book.chapters import blocks_of, chapter_files
from act_numpy.course.exercises import solutions
from act_numpy.course.exercises.readers_file.statements import statements_in
from experiments.plans import TUNING_SEED
from experiments.program_records import Get, Options, Records
from experiments.store import RECORDS, Record

BLOCKS = 6
SETS = 400
RATES = 0.001, 0.002, 0.004
TRIED = {"loop": RATES, "different": RATES, "equal": (0.002,)}  # by how the blocks start
BORROWED = {
    "random_chains",
    "loop_forward",
    "loop_backward",
    "loop_loss",
    "chains_loss",
    "run_loop",
    "loop_weights",
    "train_loop",
    "block_names",
    "stack_of",
    "stack_forward",
    "stack_backward",
}


def code_of(names: set[str]) -> str:
    """These definitions of the chapter, without the lines that call them."""
    code = "\n".join(block["code"] for block in blocks_of(chapter_files()[16]))
    return "\n".join(s.text for s in statements_in(code) if s.makes & names)


def definitions(names: set[str]) -> SimpleNamespace:
    namespace = dict(vars(solutions))
    exec(code_of(names), namespace)
    return SimpleNamespace(**namespace)


chapter = definitions(BORROWED)
RECORDED = Records(
    RECORDS / "looped-stack.jsonl",
    code_of(BORROWED),
    str(SETS),
    "python -m experiments.looped_stack",
)


def equal_blocks(rng: np.random.Generator) -> Params:
    return chapter.stack_of([chapter.loop_weights(rng)] * BLOCKS)


def different_blocks(rng: np.random.Generator) -> Params:
    """The later blocks come from generators of their own, so the batches are still the loop's."""
    generators = [rng, *rng.spawn(BLOCKS - 1)]
    return chapter.stack_of([chapter.loop_weights(generator) for generator in generators])


STARTS = {"equal": equal_blocks, "different": different_blocks, "loop": chapter.loop_weights}


def run(options: Options) -> Record:
    if options["start"] is chapter.loop_weights:
        forward = chapter.block_forward
        backward = chapter.block_backward
    else:
        forward = chapter.stack_forward
        backward = chapter.stack_backward
    began = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        w = chapter.train_loop(forward, backward, **options)
    seconds = time.process_time() - began

    rng = np.random.default_rng(2)
    losses = []
    wrong = []
    updates = []
    for _ in range(SETS):
        x, ends = chapter.random_chains(rng, length=9)
        loss, _ = chapter.chains_loss(w, x, ends, forward, backward)
        answers, N, _ = chapter.run_loop(w, x, forward)
        losses.append(loss)
        wrong.append(answers != ends)
        updates.append(N)
    measured: Record = {"loss": losses, "wrong": wrong, "N": updates, "seconds": seconds}
    return {name: round(float(np.mean(values)), 4) for name, values in measured.items()}


def tuning(get: Get = RECORDED.published) -> dict[str, dict[float, Record]]:
    """The record of each network at each of its rates."""
    records: dict[str, dict[float, Record]] = {name: {} for name in TRIED}
    for name, rates in TRIED.items():
        for rate in rates:
            options = {"start": STARTS[name], "rate": rate, "seed": TUNING_SEED}
            records[name][rate] = get(f"{name}-rate{rate:g}", options)
    return records


def main() -> None:
    argparse.ArgumentParser(
        prog="python -m experiments.looped_stack", description=__doc__
    ).parse_args()
    for name, by_rate in tuning(get=partial(RECORDED.made, run)).items():
        for rate, record in by_rate.items():
            print(f"{name:9} rate {rate:<6} loss {record['loss']:.3f}")


if __name__ == "__main__":
    main()
