"""Run the reader's training on other seeds, and count how often each of their claims holds.

A claim is one of a chapter's hidden `expect` comments. The chapters themselves show seed 0.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from act_numpy.course.book.chapters import BLOCK, comments_on
from experiments.store import RECORDS
from tools.run_chapters import find_chapters, readers_folder, run_block

CHAPTERS = {"8-10": slice(7, 10), "11": slice(10, 11), "16": slice(15, 16)}


def run_seed(chapters: list[Path], seed: int) -> list[dict[str, Any]]:
    """For each block that has claims: what it printed, and whether each claim held."""
    rows = []
    with readers_folder(chapters[0]):  # one folder, as for a reader
        for chapter in chapters:
            namespace: dict[str, Any] = {"__name__": "__main__", "In": []}
            for block in BLOCK.finditer(chapter.read_text("utf-8")):
                code = block["code"].replace("seed=0):", f"seed={seed}):")
                cell = Path(f"{chapter.stem}-{block.start()}.py").resolve()
                cell.write_text(code, "utf-8")  # where `keep` can read it
                printed, _ = run_block(code, cell, namespace)
                claims = comments_on(block, "expect")
                if held := {claim: bool(eval(claim, namespace)) for claim in claims}:
                    rows.append({"chapter": chapter.name[:2], "printed": printed, "held": held})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, help="to run. With none, it only counts")
    parser.add_argument("--chapters", choices=CHAPTERS, default="8-10")
    arguments = parser.parse_args()
    chapters = find_chapters()[CHAPTERS[arguments.chapters]]
    path = RECORDS / f"seeds-of-chapters-{arguments.chapters}.jsonl"
    for seed in arguments.seeds:
        line = json.dumps({"seed": seed, "blocks": run_seed(chapters, seed)})
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")

    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    by_claim: dict[str, dict[int, bool]] = defaultdict(dict)  # a later run of a seed replaces one
    for record in records:
        for block in record["blocks"]:
            for claim, held in block["held"].items():
                by_claim[f"chapter {block['chapter']}: {claim}"][record["seed"]] = held
    for claim, by_seed in by_claim.items():
        failed = [seed for seed in sorted(by_seed) if not by_seed[seed]]
        print(f"of {len(by_seed)} seeds, fails on {failed}: {claim}")


if __name__ == "__main__":
    main()
