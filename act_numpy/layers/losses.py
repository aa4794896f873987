"""Cross-entropy from logits. Neither loss forms a probability first, so neither needs clipping."""

from typing import NamedTuple

import numpy as np

from act_numpy.arrays import Array
from act_numpy.layers.sigmoid import sigmoid


class CrossEntropyCache(NamedTuple):
    predicted: Array  # probabilities
    wanted: Array  # the targets as probabilities


def sigmoid_cross_entropy_forward(y: Array, targets: Array) -> tuple[Array, CrossEntropyCache]:
    """loss = −t log σ(y) − (1 − t) log(1 − σ(y)) = log(1 + eʸ) − t y.

    y: any shape, targets t: 0 or 1, like y -> loss like y
    """
    t = targets.astype(y.dtype)
    return np.logaddexp(0, y) - t * y, CrossEntropyCache(sigmoid(y), t)


def sigmoid_cross_entropy_backward(dloss: Array, cache: CrossEntropyCache) -> Array:
    """dy = dloss (σ(y) − t)"""
    return dloss * (cache.predicted - cache.wanted)


def softmax_cross_entropy_forward(y: Array, targets: Array) -> tuple[Array, CrossEntropyCache]:
    """loss = −log softmax(y)[target] = log Σₖ exp(yₖ) − y[target].

    y: (..., classes), targets: class numbers (...) -> loss: (...)
    """
    shifted = y - y.max(axis=-1, keepdims=True)  # the same softmax, and exp cannot overflow
    log_softmax = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    one_hot = (targets[..., None] == np.arange(y.shape[-1])).astype(y.dtype)
    loss = -(one_hot * log_softmax).sum(axis=-1)
    return loss, CrossEntropyCache(np.exp(log_softmax), one_hot)


def softmax_cross_entropy_backward(dloss: Array, cache: CrossEntropyCache) -> Array:
    """dy = dloss (softmax(y) − one_hot(target))"""
    return dloss[..., None] * (cache.predicted - cache.wanted)
