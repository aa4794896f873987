"""More cases from an exercise's own, so that no function passes by fitting just those.

They have to stay within what the exercise allows, which only its right function can tell.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from act_numpy.course.exercises.checking.calling import Fault, Names, is_same, leaves
from act_numpy.course.exercises.form import Case

SHRINK = 0.9


def shrunk(value: Any) -> Any:
    """Other numbers in the same shapes. Whole numbers count or choose things, and so they stay."""
    if isinstance(value, dict):
        return {name: shrunk(part) for name, part in value.items()}
    return SHRINK * value if np.asarray(value).dtype.kind == "f" else value


def with_other_numbers(case: Case, arguments: list[str]) -> Case:
    """Each argument that is one number differs, so a constant in its place gives itself away."""
    numbers = [name for name in arguments if isinstance(case.get(name), float)]
    return case | {name: shrunk(case[name]) for name in numbers}


def with_sizes_of_one(case: Case, results_on: Callable[[Case], Names]) -> Iterator[Case]:
    """Each size cut down to 1, wherever that only cuts the results down too, as for a batch."""
    whole = results_on(case)
    sizes = {size for value in leaves(case).values() for size in np.shape(value)}
    for size in sorted(sizes - {1}):
        smaller = cut(case, size)
        with suppress(Fault):
            part = results_on(smaller)
            if all(is_same(part.get(name), cut(whole[name], size)) for name in whole):
                yield smaller


def cut(value: Any, size: int) -> Any:
    if isinstance(value, dict):
        return {name: cut(part, size) for name, part in value.items()}
    if not np.ndim(value):
        return value
    return np.asarray(value)[tuple(slice(1 if n == size else n) for n in np.shape(value))]
