"""The logistic function. Its derivative is σ (1 − σ)."""

import numpy as np

from act_numpy.arrays import Array


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ) = ½ + ½ tanh(z / 2). The second form cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)
