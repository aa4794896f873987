"""Parity: is the number of +1 entries in one vector odd?"""

from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Array
from act_numpy.tasks.batch import Batch, draw_difficulties
from act_numpy.validation import check_choice, check_whole_number


@dataclass(frozen=True)
class Parity:
    """One vector of `bits` entries. The difficulty is how many of them are ±1; the rest are 0.

    With the layout "prefix" the non-zero entries come first; "scattered" is much harder.
    """

    bits: int = 64
    layout: str = "prefix"

    def __post_init__(self) -> None:
        check_whole_number("bits", self.bits, 1, 1024)
        check_choice("layout", self.layout, ["prefix", "scattered"])

    @property
    def input_size(self) -> int:
        return self.bits

    @property
    def output_size(self) -> int:
        return 1

    @property
    def difficulties(self) -> range:
        return range(1, self.bits + 1)

    def sample(
        self, rng: np.random.Generator, batch_size: int, difficulties: range | None = None
    ) -> Batch:
        counts = draw_difficulties(self, rng, difficulties, batch_size)
        signs = 2 * rng.integers(2, size=(batch_size, self.bits), dtype=bool).view(np.int8) - 1
        vectors = signs * (np.arange(self.bits) < counts[:, None])
        if self.layout == "scattered":
            vectors = rng.permuted(vectors, axis=1)
        return self.encode(vectors)

    def encode(self, vectors: Array) -> Batch:
        """vectors: (B, bits) of −1, 0 and 1"""
        x = np.array([vectors], np.float32)
        odd = (x == 1).sum(axis=2, keepdims=True) % 2
        mask = np.ones(x.shape[:2], bool)
        return Batch(x, mask, odd, mask, difficulty=(x != 0).sum(axis=2))
