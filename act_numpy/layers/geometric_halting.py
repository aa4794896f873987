"""PonderNet's halting distribution (Banino, Balaguer and Blundell, 2021). ACT does not use it."""

from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array
from act_numpy.layers.sigmoid import sigmoid


class GeometricCache(NamedTuple):
    z: Array


def geometric_halting_forward(z: Array) -> tuple[Array, GeometricCache]:
    """After update n, halt with the chance λₙ = σ(zₙ); update M takes the mass that is left.

        pₙ = λₙ ∏ (1 − λⱼ) over j < n, with λ_M = 1

    Working from logits to logarithms keeps everything finite when λ rounds to 0 or 1.

    z: (M,) or (M, B) -> log p like z
    """
    log_p = -np.logaddexp(0, -z)  # log λ
    log_p[-1] = 0
    log_p[1:] -= np.logaddexp(0, z[:-1]).cumsum(axis=0)  # log(1 − λ) = −log(1 + eᶻ)
    return log_p, GeometricCache(z)


def geometric_halting_backward(dlog_p: Array, cache: GeometricCache) -> Array:
    """zₙ enters log pₙ through log λₙ, and every later log p through log(1 − λₙ).

    dlog_p: like z -> dz like z
    """
    halt = sigmoid(cache.z[:-1])
    dlater = dlog_p[:0:-1].cumsum(axis=0)[::-1]  # for each n < M, the sum of dlog_p after n
    dz = np.zeros_like(dlog_p)
    dz[:-1] = dlog_p[:-1] * (1 - halt) - dlater * halt
    return dz
