"""A looped Transformer: one block, applied again and again, with ACT on each token.

Each token points to another, and must find the end of its chain, which points to itself.

    python looped_transformer.py

B is the number of sets in a batch, T the number of tokens in a set, and D the width of a state.
`dx` is the gradient of x. Chapter 16 writes H for D, and Q, K, V and A for q, k, v and a.
"""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

# Our matrices are too small to gain from threads. NumPy reads these once, when it loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import act_numpy as act

Array = NDArray[Any]
Params = dict[str, Array]

NAME_SIZE = 16  # and that of a query and of a key
SCALE = 4  # its square root: a name's length, and what a product of two such vectors is divided by
TAU = 0.02  # the price of one update
CAP_IN_USE = 12
MAX_TOKENS = 64


# The task


def random_chains(rng: np.random.Generator, B: int, T: int, cut: float) -> Array:
    """Whom each token points to, (B, T). It is the token before, unless a new chain starts.

    Each set has its own chance that a token starts a new chain, between 0 and `cut`.
    """
    chance = rng.uniform(0, cut, (B, 1))
    starts_a_chain = rng.random((B, T)) < chance
    starts_a_chain[:, 0] = True
    places = np.arange(T)
    return np.where(starts_a_chain, places, places - 1)


def walk(points_to: Array) -> tuple[Array, Array]:
    """The slow way, one link at a time -> each token's end, and its distance from it"""
    B, T = points_to.shape
    at = np.tile(np.arange(T), (B, 1))
    distances = np.zeros((B, T), int)
    for _ in range(T):
        after = np.take_along_axis(points_to, at, axis=1)
        distances += after != at
        at = after
    return at, distances


def random_names(rng: np.random.Generator, B: int, T: int) -> Array:
    """A token has no position. It is known by a random vector, which is new in every set."""
    names = rng.standard_normal((B, T, NAME_SIZE), dtype=np.float32)
    return SCALE * names / np.linalg.norm(names, axis=-1, keepdims=True)


def inputs(names: Array, points_to: Array) -> Array:
    """Each token's own name, and the name that it points to."""
    names_pointed_to = np.take_along_axis(names, points_to[..., None], axis=1)
    return np.concatenate([names, names_pointed_to], axis=-1)


# The three pairs of a Transformer


def weight_gradient(dy: Array, x: Array) -> Array:
    """Of W in y = x Wᵀ. All the tokens share W, so it is a sum over them."""
    return dy.reshape(-1, dy.shape[-1]).T @ x.reshape(-1, x.shape[-1])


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


def attention_forward(s: Array, W_q: Array, W_k: Array, W_v: Array) -> tuple[Array, Any]:
    """Each token reads a mean of the tokens' values. a[:, i, j] is how much i looks at j."""
    q = s @ W_q.T
    k = s @ W_k.T
    v = s @ W_v.T
    scores = q @ k.swapaxes(1, 2) / SCALE  # (B, T, T)
    a = np.exp(scores - scores.max(axis=-1, keepdims=True))
    a = a / a.sum(axis=-1, keepdims=True)
    return a @ v, (s, W_q, W_k, W_v, q, k, v, a)


def attention_backward(dread: Array, cache: Any) -> tuple[Array, Array, Array, Array]:
    """-> ds, dW_q, dW_k, dW_v"""
    s, W_q, W_k, W_v, q, k, v, a = cache
    dv = a.swapaxes(1, 2) @ dread
    da = dread @ v.swapaxes(1, 2)
    dscores = a * (da - np.sum(da * a, axis=-1, keepdims=True))
    dq = dscores @ k / SCALE
    dk = dscores.swapaxes(1, 2) @ q / SCALE
    ds = dq @ W_q + dk @ W_k + dv @ W_v
    return ds, weight_gradient(dq, s), weight_gradient(dk, s), weight_gradient(dv, s)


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


@dataclass(frozen=True)
class BlockCache:
    attention: Any
    first_norm: Any
    feed_forward: Any
    second_norm: Any

    @property
    def a(self) -> Array:
        """Where each token looked, (B, T, T)."""
        return self.attention[-1]


def block_forward(params: Params, s: Array) -> tuple[Array, BlockCache]:
    """One update of every token: look at the others, and then think alone."""
    read, attention = attention_forward(s, params["W_q"], params["W_k"], params["W_v"])
    mixed, first_norm = norm_forward(s + read)
    change, feed_forward = feed_forward_forward(mixed, params["W_1"], params["b_1"], params["W_2"])
    new, second_norm = norm_forward(mixed + change)
    return new, BlockCache(attention, first_norm, feed_forward, second_norm)


def block_backward(dnew: Array, cache: BlockCache) -> tuple[Array, Params]:
    """-> ds, and the gradients of the block's weights"""
    dchange = norm_backward(dnew, cache.second_norm)
    from_feed_forward, dW_1, db_1, dW_2 = feed_forward_backward(dchange, cache.feed_forward)
    dread = norm_backward(dchange + from_feed_forward, cache.first_norm)
    from_attention, dW_q, dW_k, dW_v = attention_backward(dread, cache.attention)
    grads = {"W_q": dW_q, "W_k": dW_k, "W_v": dW_v, "W_1": dW_1, "b_1": db_1, "W_2": dW_2}
    return dread + from_attention, grads


@dataclass(frozen=True)
class Update:
    running: Array  # (B, T, 1), True for the tokens that had not halted
    s: Array
    h: Array
    block_cache: BlockCache
    unit_cache: Any


def think(params: Params, s: Array, M: int) -> list[Update]:
    """A halted token keeps its state, and the others go on reading it."""
    h_sum = np.zeros(s.shape[:2], s.dtype)
    updates: list[Update] = []
    while len(updates) < M and not act.has_halted(h_sum).all():
        running = ~act.has_halted(h_sum)[..., None]
        new, block_cache = block_forward(params, s)
        s = np.where(running, new, s)
        h, unit_cache = act.halting_unit_forward(s, params["W_h"], params["b_h"])
        h_sum += h
        updates.append(Update(running, s, h, block_cache, unit_cache))
    return updates


def think_backward(updates: list[Update], dstates: Array, dh: Array) -> tuple[Array, Params]:
    """dstates, dh: what the loss sends to each update -> the starting state's ds, the gradients"""
    grads: Params = {}
    from_next = np.zeros_like(dstates[0])
    for n, update in reversed(list(enumerate(updates))):
        from_halting, dW_h, db_h = act.halting_unit_backward(dh[n], update.unit_cache)
        ds = dstates[n] + from_halting + from_next
        from_block, block_grads = block_backward(ds * update.running, update.block_cache)
        from_next = from_block + ds * ~update.running  # it kept its state, so it keeps its gradient
        for name, gradient in (block_grads | {"W_h": dW_h, "b_h": db_h}).items():
            grads[name] = grads.get(name, 0) + gradient
    return from_next, grads


def logits_of(params: Params, states: Array, names: Array) -> Array:
    """A token answers with a name, and each token's logit is how well its own name fits that."""
    return (states @ params["W_y"].T) @ names.swapaxes(1, 2) / SCALE


# Training


def init_params(rng: np.random.Generator, D: int = 64, hidden: int = 96) -> Params:
    def glorot(outputs: int, inputs: int) -> Array:
        limit = np.sqrt(6 / (outputs + inputs))
        return rng.uniform(-limit, limit, (outputs, inputs))

    params = {
        "W_x": glorot(D, 2 * NAME_SIZE),
        "W_q": glorot(NAME_SIZE, D),
        "W_k": glorot(NAME_SIZE, D),
        "W_v": glorot(D, D),
        "W_1": glorot(hidden, D),
        "b_1": np.zeros(hidden),
        "W_2": glorot(D, hidden),
        "W_y": glorot(NAME_SIZE, D),
        # h = σ(−3) = 0.047 whatever the state, so at first every token makes all its updates.
        "W_h": np.zeros((1, D)),
        "b_h": np.array([-3.0]),
    }
    return {name: weights.astype(np.float32) for name, weights in params.items()}


def loss_and_gradients(
    params: Params, names: Array, points_to: Array, M: int
) -> tuple[float, Params, Array]:
    """L = Σₙ pⁿ (lossⁿ + τ n), averaged over the tokens -> L, its gradients, each token's N"""
    x = inputs(names, points_to)
    start, start_cache = norm_forward(x @ params["W_x"].T)
    updates = think(params, start, M)
    states = np.array([update.s for update in updates])  # (updates, B, T, D)
    h = np.array([update.h for update in updates])
    halting, halting_cache = act.halting_distribution_forward(h)

    ends, _ = walk(points_to)
    targets = np.broadcast_to(ends, h.shape)
    losses, loss_cache = act.softmax_cross_entropy_forward(
        logits_of(params, states, names), targets
    )
    n = np.arange(1, len(updates) + 1, dtype=h.dtype)
    costs = losses + TAU * n[:, None, None]
    count = points_to.size
    loss = np.sum(halting.p * costs) / count

    dh = act.halting_distribution_backward(costs / count, np.zeros(()), halting_cache)
    dlogits = act.softmax_cross_entropy_backward(halting.p / count, loss_cache)
    danswers = dlogits @ names / SCALE
    dstart, grads = think_backward(updates, danswers @ params["W_y"], dh)
    grads["W_y"] = weight_gradient(danswers, states)
    grads["W_x"] = weight_gradient(norm_backward(dstart, start_cache), x)
    return loss, grads, halting.n_updates


def train(
    seed: int = 0,
    *,
    iterations: int = 7000,
    hold: float = 0.65,  # the first share of the run, in which the halting unit gets no gradient
    learning_rate: float = 3e-3,
    M: int = 7,
    report: Callable[[int, float, Array], None] = lambda iteration, loss, N: None,
) -> Params:
    rng = np.random.default_rng(seed)
    params = init_params(rng)
    adam = None
    for iteration in range(iterations):
        share_done = iteration / iterations
        if share_done < 0.5:  # it finds the method on small sets
            points_to = random_chains(rng, B=32, T=8, cut=0.25)
        else:
            points_to = random_chains(rng, B=8, T=32, cut=0.2)
        names = random_names(rng, *points_to.shape)
        loss, grads, N = loss_and_gradients(params, names, points_to, M)
        if share_done < hold:
            del grads["W_h"]
            del grads["b_h"]
        rate = learning_rate * min(1, 2 * (1 - share_done))
        params, adam = act.adam_step(
            params, grads, adam, learning_rate=rate, beta2=0.99, clip_norm=1
        )
        for name in params.keys() - {"b_h"}:
            params[name] = params[name] * (1 - 0.1 * rate)  # weight decay
        report(iteration + 1, loss, N)
    return params


# Following chains


def run(
    params: Params, names: Array, points_to: Array, M: int
) -> tuple[Array, Array, list[Update]]:
    """Each token's answer, read from its mean state, and its N. Both are (B, T)."""
    start, _ = norm_forward(inputs(names, points_to) @ params["W_x"].T)
    updates = think(params, start, M)
    halting, _ = act.halting_distribution_forward(np.array([update.h for update in updates]))
    mean, _ = act.mean_field_forward(halting.p, np.array([update.s for update in updates]))
    return logits_of(params, mean, names).argmax(axis=-1), halting.n_updates, updates


def follow(params: Params, points_to: Sequence[int]) -> tuple[Array, Array]:
    """points_to[i]: the index that token i points to -> each token's end, and its N"""
    check_chains(points_to)
    names = random_names(np.random.default_rng(0), 1, len(points_to))
    ends, N, _ = run(params, names, np.array([points_to], int), CAP_IN_USE)
    return ends[0], N[0]


def check_chains(points_to: Sequence[int]) -> None:
    T = len(points_to)
    if not 1 <= T <= MAX_TOKENS:
        raise act.InputError(f"there are {T:,} tokens: give 1 to {MAX_TOKENS}")
    for token, index in enumerate(points_to):
        if not isinstance(index, Integral) or not 0 <= int(index) < T:
            raise act.InputError(
                f"token {token} points to {index!r}, which is no index from 0 to {T - 1}"
            )
    ends, _ = walk(np.array([points_to], int))
    for token, end in enumerate(ends[0]):
        if points_to[end] != end:
            raise act.InputError(
                f"token {token} leads into a cycle: a chain's end must point to itself"
            )


def show(params: Params, points_to: list[int]) -> None:
    ends, N = follow(params, points_to)
    right_ends, distances = walk(np.array([points_to]))
    rows = {
        "token": range(len(points_to)),
        "points to": points_to,
        "distance": distances[0],
        "its answer": ends,
        "N": N,
    }
    print()
    for label, row in rows.items():
        print(f"{label:10}", *(f"{number:2}" for number in row))
    print(f"{np.sum(ends != right_ends[0])} wrong")


def print_progress(iteration: int, loss: float, N: Array) -> None:
    if iteration % 500 == 0:
        print(f"iteration {iteration:4}   loss {loss:.3f}   N {N.min()} to {N.max()}", flush=True)


def main() -> None:
    try:
        params = train(report=print_progress)
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        sys.exit(130)
    show(params, [3, 1, 7, 6, 1, 0, 6, 4])
    show(params, [0, *range(21)])


if __name__ == "__main__":
    main()
