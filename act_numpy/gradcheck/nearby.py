"""Regular inputs hide faults: zeros a term, ones a factor, np.eye a transpose. So move them."""

import numpy as np

from act_numpy.arrays import Array, Params
from act_numpy.gradcheck.point import Point, copies, point_at


def is_regular(x: Array) -> bool:
    """At least half of the entries are 0, 1 or a repeat of another.

    A random symmetric matrix has just too few repeats, so it is left symmetric.
    """
    entries = x[~np.isneginf(x)]
    other_values = np.setdiff1d(entries, [0, 1])
    return entries.size > 0 and other_values.size <= entries.size / 2


def is_zeros_or_ones(x: Array) -> bool:
    return set(x[~np.isneginf(x)]) in ({0}, {1})


def moved_a_little(x: Array, rng: np.random.Generator) -> Array:
    """0 goes up and all else towards 0, so that a probability stays valid. −inf stays −inf."""
    share = rng.uniform(0.01, 0.1, x.shape)
    return np.where(x == 0, share, x * (1 - share))


def fair_moves(point: Point, names: list[str], rng: np.random.Generator) -> Params:
    """New values for those of these inputs that forward takes as quantities.

    A switch or a label stays as it is, since backward may rightly count on its being 0 or 1.
    """
    moves = {name: moved_a_little(point.arrays[name], rng) for name in names}
    moves = {name: x for name, x in moves.items() if outputs_with(point, {name: x}) is not None}
    outputs = outputs_with(point, moves)

    def follows(name: str) -> bool:
        further = moves | {name: moved_a_little(moves[name], rng)}
        return outputs_with(point, further) != outputs

    return {name: x for name, x in moves.items() if follows(name)}


def outputs_with(point: Point, moves: Params) -> list[float] | None:
    """None outside forward's domain."""
    try:
        with np.errstate(all="ignore"):
            outs = point.pair.call_forward(copies(point.arrays | moves)).outs
    except Exception:  # the checker moved the input, so the error is not the user's
        return None
    flat = np.concatenate([out.ravel() for out in outs])
    return None if np.isnan(flat).any() else flat.tolist()


def point_with(point: Point, moves: Params, rng: np.random.Generator) -> Point | None:
    """None outside the domain of forward or backward."""
    try:
        with np.errstate(all="ignore"):
            moved = point_at(point.pair, point.arrays | moves, rng)
    except Exception:
        return None
    return moved if moved.is_finite else None
