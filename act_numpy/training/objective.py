"""The losses that ACT and PonderNet are trained on, and their gradients."""

import math
from dataclasses import dataclass

import numpy as np

from act_numpy.arrays import Params
from act_numpy.layers.expected_loss import expected_loss_backward, expected_loss_forward
from act_numpy.layers.geometric_kl import geometric_kl_backward, geometric_kl_forward
from act_numpy.network.network import Network
from act_numpy.network.pondernet import PonderNet
from act_numpy.tasks.batch import Batch
from act_numpy.training.targets import answers, count_errors, task_loss_backward, task_loss_forward
from act_numpy.validation import check_tau


@dataclass(frozen=True)
class Loss:
    value: float
    grads: Params
    sequence_error: float  # on this batch


class DivergenceError(ArithmeticError):
    """Training has produced NaN or infinity."""


def finite(name: str, value: float) -> float:
    if not math.isfinite(value):
        raise DivergenceError(f"{name} became {value}")
    return float(value)


def act_loss(net: Network, params: Params, batch: Batch, tau: float) -> Loss:
    """The task loss plus τ P [11, 12], each summed over a sequence and averaged over the batch."""
    check_tau(tau)
    out, cache = net.forward(params, batch.x, batch.mask)
    scored, B = batch.target_mask, batch.x.shape[1]
    task_loss, loss_cache = task_loss_forward(out.y[scored], batch.targets[scored])
    total = task_loss.sum() + tau * out.ponder.sum()
    value = finite("the loss", out.y.dtype.type(total) / B)  # NumPy 1 would hide an overflow

    dy = np.zeros_like(out.y)
    dy[scored] = task_loss_backward(np.full_like(task_loss, 1 / B), loss_cache)
    grads = net.backward(dy, tau / B, cache)

    wrong, counted = count_errors(out.y, batch)
    return Loss(value, grads, wrong / max(counted, 1))


def pondernet_loss(
    net: PonderNet, params: Params, batch: Batch, beta: float, lambda_p: float
) -> Loss:
    """Σₙ pₙ loss(yⁿ) + β KL(p ‖ geometric(λ_p)), averaged over the examples that have a target."""
    scored = batch.target_mask[0]
    out, cache = net.forward(params, batch.x[:, scored])
    (M, B, O), targets = out.y.shape, batch.targets[0, scored]
    losses, losses_cache = task_loss_forward(out.y.reshape(M * B, O), np.tile(targets, (M, 1)))
    expected, expected_cache = expected_loss_forward(out.log_p, losses.reshape(M, B))
    kl, kl_cache = geometric_kl_forward(out.log_p, lambda_p)
    value = finite("the loss", (expected + beta * kl).mean())

    dmean = np.full_like(expected, 1 / B)
    dlog_p, dlosses = expected_loss_backward(dmean, expected_cache)
    dlog_p += geometric_kl_backward(beta * dmean, kl_cache)
    dy = task_loss_backward(dlosses.ravel(), losses_cache).reshape(M, B, O)
    grads = net.backward(dy, dlog_p, cache)

    wrong = (answers(out.y, targets.shape[1]) != targets).any(axis=2)  # (M, B)
    return Loss(value, grads, float((np.exp(out.log_p) * wrong).sum() / B))
