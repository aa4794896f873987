"""Train the adder, and write its weights for the book's live figure."""

import json

import numpy as np

from act_numpy.arrays import Params
from act_numpy.course.book.website import SITE
from tutorials import long_addition

FILE = SITE / "static" / "adder-weights.js"
START = "// Made by python -m tools.adder_weights\nconst ADDER_WEIGHTS = "


def load() -> Params:
    lists = json.loads(FILE.read_text("utf-8").removeprefix(START))
    return {name: np.array(weights) for name, weights in lists.items()}


if __name__ == "__main__":
    params = long_addition.train(report=long_addition.print_progress)
    rounded = {name: weights.astype(float).round(3).tolist() for name, weights in params.items()}
    FILE.write_text(START + json.dumps(rounded, separators=(",", ":")) + "\n", "utf-8")
