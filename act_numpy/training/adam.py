"""Adam (Kingma and Ba, 2015), over one flat vector of all the weights."""

import math
from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Array, Params


def flatten(arrays: Params, order: Params) -> Array:
    return np.concatenate([arrays[name].ravel() for name in order])


def views_into(flat: Array, like: Params) -> Params:
    """The named arrays as views: a change to `flat` shows in them."""
    parts = np.split(flat, np.cumsum([array.size for array in like.values()])[:-1])
    return {name: part.reshape(like[name].shape) for name, part in zip(like, parts, strict=True)}


@dataclass
class Adam:
    m: Array  # running mean of the gradient
    v: Array  # running mean of its square
    iteration: int = 0

    def change(
        self, gradient: Array, learning_rate: float, beta1: float = 0.9, beta2: float = 0.999
    ) -> Array:
        """Take in one gradient, and return what to add to the weights."""
        self.iteration += 1
        self.m += (1 - beta1) * (gradient - self.m)
        self.v += (1 - beta2) * (gradient * gradient - self.v)
        if self.iteration % 100 == 0:
            # Without gradient, m and v fade into subnormal floats, on which a CPU is very slow.
            self.m[abs(self.m) < 1e-30] = 0
            self.v[self.v < 1e-30] = 0
        # Both means start at zero, and these factors undo that bias.
        m_scale = 1 / (1 - beta1**self.iteration)
        v_scale = 1 / math.sqrt(1 - beta2**self.iteration)
        return -learning_rate * m_scale * self.m / (v_scale * np.sqrt(self.v) + 1e-8)
