"""PonderNet's regulariser: how far the halting distribution is from a geometric prior."""

import math
from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array


class KLCache(NamedTuple):
    p: Array
    log_ratio: Array


def geometric_kl_forward(log_p: Array, lambda_p: float) -> tuple[Array, KLCache]:
    """KL(p ‖ q) = Σₙ pₙ log(pₙ / qₙ), where qₙ = λ_p (1 − λ_p)ⁿ⁻¹ and q_M takes what is left.

    log_p: (M,) or (M, B) -> KL: () or (B,)
    """
    log_q = np.arange(len(log_p), dtype=log_p.dtype) * math.log1p(-lambda_p)
    log_q[:-1] += math.log(lambda_p)
    p, log_ratio = np.exp(log_p), (log_p.T - log_q).T
    return (p * log_ratio).sum(axis=0), KLCache(p, log_ratio)


def geometric_kl_backward(dkl: Array, cache: KLCache) -> Array:
    """dkl: () or (B,) -> dlog_p"""
    p, log_ratio = cache
    return dkl * p * (log_ratio + 1)
