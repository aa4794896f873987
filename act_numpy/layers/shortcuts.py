"""Two helpers that the cells use only for speed. Neither changes a formula."""

from act_numpy.arrays import Array


def is_zero(s: Array) -> bool:
    """Every sequence starts from zeros, and products with them can be skipped."""
    return s[0, 0] == 0 and not s.any()  # the first entry nearly always settles it


def times(W: Array, x: Array) -> Array:
    """W x for each row of x. The two forms are equal; the second is faster on a small batch."""
    return x @ W.T if len(x) > 48 else (W @ x.T).T
