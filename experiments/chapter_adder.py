"""Train the adders of chapters 9 and 10 on other seeds, and with each aid to training left out."""

import argparse
import ast
import io
import time
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from act_numpy.arrays import Params
from act_numpy.course.book.chapters import blocks_of, chapter_files
from act_numpy.course.exercises.readers_file.statements import statements_in
from act_numpy.course.exercises.reference import right_functions
from experiments.program_records import Get, Options, Records
from experiments.store import RECORDS, RUNS, Record

DEFINITIONS = {
    statement.node.name: statement.text
    for chapter in (9, 10)
    for block in blocks_of(chapter_files()[chapter])
    for statement in statements_in(block["code"])
    if isinstance(statement.node, ast.FunctionDef)
}
TRAINING = "random_sums adder_weights train_adder paper_loss waiting_loss steady_loss"
TESTING = "long_wait try_long_waits sum_with_wait add_by_halting add_by_watching add_where_it_moves"
RACE_SUMS = {"easy": (5000, 0), "mixed": (5000, 100), "hard": (500, 499)}
NEW_SEEDS = list(range(301, 331))  # the recipe was chosen on seeds 0, 1, 2 and 9
# To leave an aid out, the second text takes the place of the first in train_adder.
WITHOUT = {
    "the curriculum": ("iteration <= 1000", "False"),
    "the deep start": ("b_h=-3", "b_h=1"),
    "the hold": ("iteration <= 300", "False"),
    "the noise": ("normal(0, 0.3", "normal(0, 0"),
}
MENDED = {"loss": "waiting_loss"}
PLAN: dict[str, tuple[Options, list[int]]] = {
    "mended": (MENDED, NEW_SEEDS),
    "paper": ({"loss": "paper_loss"}, NEW_SEEDS[:3]),
    "rival": ({"loss": "steady_loss", "b_h": -3.3}, NEW_SEEDS[:3]),
    **{f"without {aid}": (MENDED | {"without": aid}, NEW_SEEDS[:3]) for aid in WITHOUT},
    "the seed that led to the hold": (MENDED, [9]),
    "that seed without the hold": (MENDED | {"without": "the hold"}, [9]),
}


def source_of(functions: str) -> str:
    return "\n".join(DEFINITIONS[name] for name in functions.split())


def chapters_functions(without: str = "") -> dict[str, Any]:
    names = right_functions() | {"time": time}
    exec("\n".join(DEFINITIONS.values()), names)
    if without:
        aid, no_aid = WITHOUT[without]
        before, after = DEFINITIONS["train_adder"].split(aid)
        exec(before + no_aid + after, names)
    return names


RECORDED = Records(
    RECORDS / "chapter-adder.jsonl",
    source_of(f"{TRAINING} {TESTING}"),
    str(RACE_SUMS),
    "python -m experiments.chapter_adder",
)
WEIGHTS = RUNS / "chapter-adder"


def trained(options: Options) -> Params:
    """The weights are kept under runs/, until the options or the code that trains them change."""
    recipe = replace(RECORDED, code=source_of(TRAINING), test_sizes="").recipe(options)
    file = WEIGHTS / f"{recipe}.npz"
    if not file.exists():
        WEIGHTS.mkdir(parents=True, exist_ok=True)
        arguments = dict(options)
        names = chapters_functions(arguments.pop("without", ""))
        loss = names[arguments.pop("loss")]
        with redirect_stdout(io.StringIO()):
            np.savez(file, **names["train_adder"](loss, **arguments))
    with np.load(file) as saved:
        return dict(saved)


def run(options: Options) -> Record:
    """The wrong digits and the updates a column in chapter 10's race, and chapter 9's waits."""
    w = trained(options)
    names = chapters_functions()
    is_rival = options["loss"] == "steady_loss"
    record: Record = {"wrong": {}, "updates": {}}
    for racer in ["add_by_watching", "add_where_it_moves"] if is_rival else ["add_by_halting"]:
        for kind, sizes in RACE_SUMS.items():
            wrong, updates, _ = names["race"](names[racer], w, *sizes)
            record["wrong"][f"{racer}, {kind}"] = int(wrong)
            record["updates"][f"{racer}, {kind}"] = round(float(updates), 2)
    if not is_rival:
        with redirect_stdout(io.StringIO()):
            record["waits"] = names["try_long_waits"](w)
    return record


def records_of(name: str, get: Get = RECORDED.published) -> list[Record]:
    options, seeds = PLAN[name]
    return [get(f"{name}, seed {seed}", options | {"seed": seed}) for seed in seeds]


def failures(record: Record) -> list[str]:
    failed = [test for test, wrong in record["wrong"].items() if wrong]
    return failed if all(record.get("waits", [])) else [*failed, "the long waits"]


def main() -> None:
    argparse.ArgumentParser(prog=RECORDED.command, description=__doc__).parse_args()
    for name in PLAN:
        records = records_of(name, get=partial(RECORDED.made, run))
        failed = [record for record in records if failures(record)]
        print(f"{name}: right throughout on {len(records) - len(failed)} of {len(records)} seeds")
        for record in failed:
            print(f"  {record['run']} fails:", "; ".join(failures(record)))


if __name__ == "__main__":
    main()
