"""The pairs as `act_numpy` exports them: the functions of `layers`, behind a check of their input.

The network has checked its own input already, so it calls the bare functions.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from act_numpy.arrays import Array
from act_numpy.layers import (
    expected_loss,
    geometric_halting,
    geometric_kl,
    gru,
    halting,
    linear,
    losses,
    lstm,
    mean_field,
    ponder_cost,
    rnn,
)
from act_numpy.validation import (
    InputError,
    check_epsilon,
    check_finite,
    check_number,
    check_shape,
    check_unit_interval,
    real_array,
)

F = TypeVar("F", bound=Callable[..., Any])


def checked(function: F, check: Callable[..., None]) -> F:
    """`function`, with its array arguments converted and then shown to `check`."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        for name, value in call.arguments.items():
            if signature.parameters[name].annotation == Array:
                array = real_array(name, value)
                check_finite(name, array)
                if array.ndim == 0 and np.ndim(first := call.args[0]):
                    array = array.astype(first.dtype)  # a plain number follows the arrays
                call.arguments[name] = array
        check(*call.args)
        return function(*call.args)

    return cast(F, wrapper)


def gradient_of(name: str, shape: Callable[[Any], tuple[int, ...]]) -> Callable[..., None]:
    """The check of a backward function: the gradient has the shape of the forward's output."""
    return lambda dout, cache: check_shape(name, dout, shape(cache))


def check_shape_or_scalar(name: str, array: Array, shape: tuple[int, ...]) -> None:
    if array.ndim:
        check_shape(name, array, shape)


def check_linear(x: Array, W: Array, b: Array) -> None:
    check_shape("W", W, ("out", "in"))
    check_shape("x", x, ("batch", W.shape[1]))
    check_shape("b", b, (len(W),))


def check_cell(gates: int, state_parts: int, u: Array, s_prev: Array, W_s: Array) -> None:
    check_shape("W_s", W_s, (f"{gates}·H", "H"))
    H = W_s.shape[1]
    check_shape("W_s", W_s, (gates * H, H))
    check_shape("u", u, ("batch", gates * H))
    check_shape("s_prev", s_prev, (len(u), state_parts * H))


def check_halting_unit(s: Array, W_h: Array, b_h: Array) -> None:
    check_shape("s", s, ("batch", "H"))
    check_shape("W_h", W_h, (1, s.shape[1]))
    check_shape("b_h", b_h, (1,))


def check_stack(name: str, array: Array) -> None:
    check_shape(name, array, ("updates",) if array.ndim < 2 else ("updates", "batch"))


def check_halting(h: Array, epsilon: float) -> None:
    check_stack("h", h)
    check_unit_interval("h", h)
    check_epsilon(epsilon)


def check_halting_gradients(dp: Array, dremainder: Array, cache: halting.HaltingCache) -> None:
    check_shape("dp", dp, cache.is_last.shape)
    check_shape_or_scalar("dremainder", dremainder, dp.shape[1:])


def check_mean_field(p: Array, states: Array) -> None:
    check_stack("p", p)
    check_shape("states", states, (*p.shape, "state"))


def check_bits(y: Array, targets: Array) -> None:
    check_shape("targets", targets, y.shape)
    check_unit_interval("targets", targets)


def check_classes(y: Array, targets: Array) -> None:
    check_shape("y", y, (*y.shape[:-1], "classes"))
    check_shape("targets", targets, y.shape[:-1])
    if ((targets < 0) | (targets >= y.shape[-1]) | (targets % 1 != 0)).any():
        raise InputError(f"targets must be class numbers from 0 to {y.shape[-1] - 1}")


def check_expected_loss(log_p: Array, losses: Array) -> None:
    check_stack("log_p", log_p)
    check_shape("losses", losses, log_p.shape)


def check_kl(log_p: Array, lambda_p: float) -> None:
    check_stack("log_p", log_p)
    check_number("lambda_p", lambda_p, 0, 1, "()")


linear_forward = checked(linear.linear_forward, check_linear)
linear_backward = checked(linear.linear_backward, gradient_of("dy", lambda c: (len(c.x), len(c.W))))

rnn_cell_forward = checked(rnn.rnn_cell_forward, functools.partial(check_cell, 1, 1))
rnn_cell_backward = checked(rnn.rnn_cell_backward, gradient_of("ds", lambda c: c.s.shape))

lstm_cell_forward = checked(lstm.lstm_cell_forward, functools.partial(check_cell, 4, 2))
lstm_cell_backward = checked(
    lstm.lstm_cell_backward, gradient_of("ds", lambda c: (len(c.c_prev), 2 * c.W_s.shape[1]))
)

gru_cell_forward = checked(gru.gru_cell_forward, functools.partial(check_cell, 3, 1))
gru_cell_backward = checked(gru.gru_cell_backward, gradient_of("ds", lambda c: c.s_prev.shape))

halting_unit_forward = checked(halting.halting_unit_forward, check_halting_unit)
halting_unit_backward = checked(
    halting.halting_unit_backward, gradient_of("dh", lambda c: c.h.shape)
)

halting_distribution_forward = checked(halting.halting_distribution_forward, check_halting)
halting_distribution_backward = checked(
    halting.halting_distribution_backward, check_halting_gradients
)

mean_field_forward = checked(mean_field.mean_field_forward, check_mean_field)
mean_field_backward = checked(
    mean_field.mean_field_backward, gradient_of("ds", lambda c: c.states.shape[1:])
)

ponder_cost_forward = checked(
    ponder_cost.ponder_cost_forward, lambda N, R: check_shape("remainder", R, N.shape)
)
ponder_cost_backward = checked(
    ponder_cost.ponder_cost_backward,
    lambda dponder, c: check_shape_or_scalar("dponder", dponder, c.remainder.shape),
)

sigmoid_cross_entropy_forward = checked(losses.sigmoid_cross_entropy_forward, check_bits)
sigmoid_cross_entropy_backward = checked(
    losses.sigmoid_cross_entropy_backward, gradient_of("dloss", lambda c: c.wanted.shape)
)

softmax_cross_entropy_forward = checked(losses.softmax_cross_entropy_forward, check_classes)
softmax_cross_entropy_backward = checked(
    losses.softmax_cross_entropy_backward, gradient_of("dloss", lambda c: c.wanted.shape[:-1])
)

geometric_halting_forward = checked(
    geometric_halting.geometric_halting_forward, functools.partial(check_stack, "z")
)
geometric_halting_backward = checked(
    geometric_halting.geometric_halting_backward, gradient_of("dlog_p", lambda c: c.z.shape)
)

expected_loss_forward = checked(expected_loss.expected_loss_forward, check_expected_loss)
expected_loss_backward = checked(
    expected_loss.expected_loss_backward, gradient_of("dloss", lambda c: c.p.shape[1:])
)

geometric_kl_forward = checked(geometric_kl.geometric_kl_forward, check_kl)
geometric_kl_backward = checked(
    geometric_kl.geometric_kl_backward, gradient_of("dkl", lambda c: c.p.shape[1:])
)
