"""A looped Transformer: one block, applied again and again, with ACT on each token.

Each token points to another, and must find the end of its chain, which points to itself.

    python looped_transformer.py

The names are those of chapter 16. A set has T tokens, a state H entries, and a key E.
Here every array has one more axis, for the B sets of a batch. Halting and the loss of a choice
come from the library, under its names.
"""

import argparse
import os
import sys
from collections.abc import Callable
from typing import Any

# Our matrices are too small to gain from threads. NumPy reads these once, when it loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import act_numpy as act

Array = NDArray[Any]
Weights = dict[str, Array]

E = 16  # a name has as many entries as a key
ROOT = 4  # the square root of E
TAU = 0.05  # the price of one update
TOKENS_IN_A_BATCH = 256
CAP_IN_USE = 12


# The task


def random_chains(rng: np.random.Generator, lengths: Array, T: int) -> tuple[Array, Array]:
    """lengths: (B,), the most tokens in a chain -> x: (B, T, 2 E), the row of each token's end

    Both halves of a set are cut into the same chains, so no end is the commonest.
    A name is a random vector, which is new in every set.
    """
    places = np.arange(T)
    distances = places % (T // 2) % lengths[:, None]
    names, _ = norm_forward(rng.standard_normal((len(lengths), T, E), dtype=np.float32))
    rows_pointed_to = np.where(distances == 0, places, places - 1)
    pointers = np.take_along_axis(names, rows_pointed_to[..., None], axis=1)
    return np.concatenate([names, pointers], axis=-1), places - distances


# The pairs of a Transformer


def weight_gradient(dy: Array, x: Array) -> Array:
    """Of W in y = x Wᵀ. All the tokens share W, so it is a sum over them."""
    return dy.reshape(-1, dy.shape[-1]).T @ x.reshape(-1, x.shape[-1])


def softmax_forward(Z: Array) -> tuple[Array, Any]:
    exp_Z = np.exp(Z - Z.max(axis=-1, keepdims=True))
    A = exp_Z / exp_Z.sum(axis=-1, keepdims=True)
    return A, A


def softmax_backward(dA: Array, cache: Any) -> Array:
    A = cache
    mean = np.sum(A * dA, axis=-1, keepdims=True)
    return A * (dA - mean)


def attention_forward(s: Array, W_q: Array, W_k: Array, W_v: Array) -> tuple[Array, Any]:
    """Each token reads a mean of the tokens' values. A[:, i, j] is how much i looks at j."""
    Q = s @ W_q.T
    K = s @ W_k.T
    V = s @ W_v.T
    Z = Q @ K.swapaxes(1, 2) / ROOT  # (B, T, T)
    A, softmax_cache = softmax_forward(Z)
    return A @ V, (s, W_q, W_k, W_v, Q, K, V, A, softmax_cache)


def attention_backward(dread: Array, cache: Any) -> tuple[Array, Array, Array, Array]:
    """-> ds, dW_q, dW_k, dW_v"""
    s, W_q, W_k, W_v, Q, K, V, A, softmax_cache = cache
    dA = dread @ V.swapaxes(1, 2)
    dV = A.swapaxes(1, 2) @ dread
    dZ = softmax_backward(dA, softmax_cache)
    dQ = dZ @ K / ROOT
    dK = dZ.swapaxes(1, 2) @ Q / ROOT
    ds = dQ @ W_q + dK @ W_k + dV @ W_v
    return ds, weight_gradient(dQ, s), weight_gradient(dK, s), weight_gradient(dV, s)


def norm_forward(z: Array) -> tuple[Array, Any]:
    """Divide each token's vector by its root mean square."""
    size = np.sqrt(np.mean(z * z, axis=-1, keepdims=True) + 1e-6)
    s = z / size
    return s, (s, size)


def norm_backward(ds: Array, cache: Any) -> Array:
    """A move along s itself changes nothing, so that part of ds is taken away."""
    s, size = cache
    along = np.mean(ds * s, axis=-1, keepdims=True)
    return (ds - along * s) / size


def feed_forward_forward(s: Array, W_1: Array, b_1: Array, W_2: Array) -> tuple[Array, Any]:
    """W₂ relu(W₁ s + b₁), for each token alone."""
    hidden = np.maximum(s @ W_1.T + b_1, 0)
    return hidden @ W_2.T, (s, W_1, W_2, hidden)


def feed_forward_backward(dout: Array, cache: Any) -> tuple[Array, Array, Array, Array]:
    """-> ds, dW_1, db_1, dW_2"""
    s, W_1, W_2, hidden = cache
    dz = (dout @ W_2) * (hidden > 0)
    return dz @ W_1, weight_gradient(dz, s), dz.sum(axis=(0, 1)), weight_gradient(dout, hidden)


# The block, and the loop round it


def block_forward(w: Weights, s_prev: Array, running: Array) -> tuple[Array, Any]:
    """Each token reads the others, and then thinks alone. A halted one keeps its state."""
    read, attention_cache = attention_forward(s_prev, w["W_q"], w["W_k"], w["W_v"])
    mixed, first_norm_cache = norm_forward(s_prev + read)
    change, feed_forward_cache = feed_forward_forward(mixed, w["W_1"], w["b_1"], w["W_2"])
    new, second_norm_cache = norm_forward(mixed + change)
    s = np.where(running[..., None], new, s_prev)
    return s, (running, attention_cache, first_norm_cache, feed_forward_cache, second_norm_cache)


def block_backward(ds: Array, cache: Any) -> tuple[Array, Weights]:
    """-> ds_prev, and the gradients of the block's weights"""
    running, attention_cache, first_norm_cache, feed_forward_cache, second_norm_cache = cache
    dchange = norm_backward(ds * running[..., None], second_norm_cache)
    from_feed_forward, dW_1, db_1, dW_2 = feed_forward_backward(dchange, feed_forward_cache)
    dread = norm_backward(dchange + from_feed_forward, first_norm_cache)
    from_attention, dW_q, dW_k, dW_v = attention_backward(dread, attention_cache)
    from_being_kept = ds * ~running[..., None]
    ds_prev = dread + from_attention + from_being_kept
    return ds_prev, {"W_q": dW_q, "W_k": dW_k, "W_v": dW_v, "W_1": dW_1, "b_1": db_1, "W_2": dW_2}


def loop_forward(w: Weights, s: Array, M: int) -> tuple[tuple[Array, Array], Any]:
    """s: the starting states -> (states: (updates, B, T, H), h: (updates, B, T)), caches"""
    spent = np.zeros(s.shape[:2], s.dtype)
    states = []
    hs: list[Array] = []
    caches = []
    while len(hs) < M and not act.has_halted(spent).all():
        s, block_cache = block_forward(w, s, ~act.has_halted(spent))
        h, unit_cache = act.halting_unit_forward(s, w["W_h"], w["b_h"])
        states.append(s)
        hs.append(h)
        caches.append((block_cache, unit_cache))
        spent += h
    return (np.array(states), np.array(hs)), caches


def loop_backward(dstates: Array, dh: Array, caches: Any) -> tuple[Array, Weights]:
    """-> the gradient of the starting states, and dw"""
    dw: Weights = {}
    from_next = np.zeros_like(dstates[0])
    for n in reversed(range(len(caches))):
        block_cache, unit_cache = caches[n]
        from_halting, dW_h, db_h = act.halting_unit_backward(dh[n], unit_cache)
        from_next, dw_here = block_backward(dstates[n] + from_halting + from_next, block_cache)
        for name, gradient in (dw_here | {"W_h": dW_h, "b_h": db_h}).items():
            dw[name] = dw.get(name, 0) + gradient
    return from_next, dw


def logits_of(w: Weights, states: Array, x: Array) -> Array:
    """A token answers with a name, and each token's logit is how well its own name fits that."""
    names = x[..., :E]
    return (states @ w["W_y"].T) @ names.swapaxes(1, 2) / ROOT


def run_loop(w: Weights, x: Array, M: int) -> tuple[Array, Array, Array]:
    """-> each token's answer and N, both (B, T), and the states of all the updates"""
    u, _ = norm_forward(x @ w["W_x"].T)
    (states, h), _ = loop_forward(w, u, M)
    halting, _ = act.halting_distribution_forward(h)
    mean, _ = act.mean_field_forward(halting.p, states)
    return logits_of(w, mean, x).argmax(axis=-1), halting.n_updates, states


# Training


def loop_weights(rng: np.random.Generator, H: int = 64, hidden: int = 96) -> Weights:
    def glorot(outputs: int, inputs: int) -> Array:
        limit = np.sqrt(6 / (outputs + inputs))
        return rng.uniform(-limit, limit, (outputs, inputs))

    w = {
        "W_x": glorot(H, 2 * E),
        "W_q": glorot(E, H),
        "W_k": glorot(E, H),
        "W_v": glorot(H, H),
        "W_1": glorot(hidden, H),
        "b_1": np.zeros(hidden),
        "W_2": glorot(H, hidden),
        "W_y": glorot(E, H),
        # h = σ(−1.5) = 0.18 whatever the state, so at first the loss judges every update.
        "W_h": np.zeros((1, H)),
        "b_h": np.array([-1.5]),
    }
    return {name: weights.astype(np.float32) for name, weights in w.items()}


def chains_loss(w: Weights, x: Array, ends: Array, M: int) -> tuple[float, Weights, Array]:
    """L = Σₙ pⁿ (lossⁿ + τ n), averaged over the tokens -> L, dw, each token's N"""
    u, norm_cache = norm_forward(x @ w["W_x"].T)
    (states, h), caches = loop_forward(w, u, M)
    halting, halting_cache = act.halting_distribution_forward(h)
    targets = np.broadcast_to(ends, h.shape)
    losses, loss_cache = act.softmax_cross_entropy_forward(logits_of(w, states, x), targets)
    n = np.arange(1, len(h) + 1, dtype=h.dtype)
    costs = losses + TAU * n[:, None, None]
    loss = np.sum(halting.p * costs) / ends.size

    dh = act.halting_distribution_backward(costs / ends.size, np.zeros(()), halting_cache)
    dlogits = act.softmax_cross_entropy_backward(halting.p / ends.size, loss_cache)
    danswers = dlogits @ x[..., :E] / ROOT
    du, dw = loop_backward(danswers @ w["W_y"], dh, caches)
    dw["W_y"] = weight_gradient(danswers, states)
    dw["W_x"] = weight_gradient(norm_backward(du, norm_cache), x)
    return loss, dw, halting.n_updates


def stage(share_done: float, M: int) -> tuple[int, int]:
    """-> T and the cap. Small sets come first. Three updates cannot walk 7 links one by one."""
    if share_done < 0.15:
        return 8, 3
    if share_done < 0.6:
        return 16, 3
    return 32, M


def train_loop(
    seed: int = 0,
    *,
    iterations: int = 6000,
    hold: float = 0.6,  # the first share of the run, in which the halting unit gets no gradient
    learning_rate: float = 2e-3,
    M: int = 6,
    report: Callable[[int, float, Array], None] = lambda iteration, loss, N: None,
) -> Weights:
    rng = np.random.default_rng(seed)
    w = loop_weights(rng)
    adam = None
    for iteration in range(iterations):
        share_done = iteration / iterations
        T, cap = stage(share_done, M)
        lengths = rng.integers(2, T // 2 + 1, size=TOKENS_IN_A_BATCH // T)
        loss, dw, N = chains_loss(w, *random_chains(rng, lengths, T), cap)
        if share_done < hold:
            del dw["W_h"]
            del dw["b_h"]
        rate = learning_rate * min(1, 2 * (1 - share_done))
        w, adam = act.adam_step(w, dw, adam, learning_rate=rate, beta2=0.99, clip_norm=1)
        for name in w.keys() - {"b_h"}:
            w[name] = w[name] * (1 - 0.1 * rate)  # weight decay
        report(iteration + 1, loss, N)
    return w


# Testing


def examine_loop(w: Weights, T: int, M: int, sets: int = 500) -> tuple[Array, Array]:
    """On two chains of T / 2 -> the share of wrong answers, and the mean N, at each distance"""
    x, ends = random_chains(np.random.default_rng(99), np.full(sets, T // 2), T)
    answers, N, _ = run_loop(w, x, M)
    wrong = answers != ends
    return wrong.reshape(-1, T // 2).mean(axis=0), N.reshape(-1, T // 2).mean(axis=0)


def show_progress(iteration: int, loss: float, N: Array) -> None:
    if iteration % 500 == 0:
        print(f"iteration {iteration:4}   loss {loss:.3f}   N {N.min()} to {N.max()}", flush=True)


def main() -> None:
    argparse.ArgumentParser(
        description="Train a looped Transformer to follow pointers, in a minute or two. "
        "Then show its errors and its updates on two chains of 16 tokens."
    ).parse_args()
    try:
        w = train_loop(report=show_progress)
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        sys.exit(130)
    wrong, N = examine_loop(w, 32, CAP_IN_USE)
    print("\ndistance   wrong   mean N")
    for distance in range(16):
        print(f"{distance:8} {wrong[distance]:7.1%} {N[distance]:8.1f}")


if __name__ == "__main__":
    main()
