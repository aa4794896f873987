"""Put check_gradients to the test, on random functions whose derivatives are known.

python -m experiments.checker 10000
"""

import sys
from collections import Counter
from collections.abc import Callable

import numpy as np

from act_numpy import check_gradients
from act_numpy.tables import table

CASES = (
    "right",
    "with a planted fault",
    "right, at ones",
    "with a fault that ones hide",
    "right, at the identity",
    "with a fault that the identity hides",
)
FUNCTIONS = [  # each with its derivative
    (np.sin, np.cos),
    (np.tanh, lambda z: np.cosh(np.minimum(abs(z), 300)) ** -2.0),
    (np.arctan, lambda z: 1 / (1 + z * z)),
    (np.square, lambda z: 2 * z),
    (lambda z: z**3, lambda z: 3 * z * z),
    (np.exp, np.exp),
    (lambda z: np.log(abs(z)), np.reciprocal),
    (lambda z: np.sqrt(abs(z)), lambda z: np.sign(z) / np.sqrt(4 * abs(z))),
    (np.reciprocal, lambda z: -1 / (z * z)),
    (lambda z: np.logaddexp(0, z), lambda z: np.exp(-np.logaddexp(0, -z))),
    (lambda z: np.maximum(z, 0.1 * z), lambda z: np.where(z > 0, 1, 0.1)),
]


def random_case(rng: np.random.Generator) -> tuple[Callable, Callable, np.ndarray]:
    """1 to 4 layers f(W z + b). Input, output and an added constant each have a scale of their
    own from 1e-6 to 1e6, and each layer's argument one from 0.1 to 10."""
    in_scale, out_scale, offset = 10 ** rng.uniform(-6, 6, 3)
    x = in_scale * rng.standard_normal(rng.integers(1, 4))
    layers = []
    z = x
    for _ in range(rng.integers(1, 5)):
        W = rng.standard_normal((rng.integers(1, 4), len(z))) * 10 ** rng.uniform(-1, 1)
        W = W / abs(z).max()
        b = rng.standard_normal(len(W)) * rng.integers(2)
        layers.append((W, b, *FUNCTIONS[rng.integers(len(FUNCTIONS))]))
        z = layers[-1][2](W @ z + b)
    gain = out_scale / abs(z).max()

    def forward(x):
        arguments = []
        for W, b, f, _ in layers:
            arguments.append(W @ x + b)
            x = f(arguments[-1])
        return gain * x + offset, arguments

    def backward(dy, arguments):
        dz = gain * dy
        for (W, _, _, slope), argument in zip(layers[::-1], arguments[::-1], strict=True):
            dz = (dz * slope(argument)) @ W
        return dz

    return forward, backward, x


def with_a_fault(backward: Callable, rng: np.random.Generator) -> Callable:
    """In all entries or in one: an error of 0.1%, of up to 100%, the wrong sign, or zero."""
    error = rng.choice([1e-3, 10 ** rng.uniform(-3, 0)]) * rng.choice([-1, 1])
    factor = rng.choice([1 + error, -1, 0], p=[0.7, 0.15, 0.15])
    everywhere = rng.integers(2)
    place = rng.integers(6)

    def faulty(dy, cache):
        dx = backward(dy, cache)
        return np.where(everywhere | (np.arange(len(dx)) == place % len(dx)), factor * dx, dx)

    return faulty


def at_ones(forward: Callable, backward: Callable, x: np.ndarray) -> list[tuple]:
    """The function of gain · x: with its right gradient, and with one that forgets a factor."""

    def with_a_gain(gain):
        y, cache = forward(gain * x)
        return y, (gain, cache)

    def right(dy, cache):
        return backward(dy, cache[1]) * x

    def forgetful(dy, cache):
        return right(dy, cache) / cache[0]

    return [(with_a_gain, gradient, {"gain": np.ones_like(x)}) for gradient in (right, forgetful)]


def at_the_identity(forward: Callable, backward: Callable, x: np.ndarray) -> list[tuple]:
    """The function of row 0 of W W [x, −x / 2]: with its right gradient, and with W for Wᵀ."""
    rows = np.stack([x, -x / 2])

    def with_a_matrix(W):
        y, cache = forward((W @ W @ rows)[0])
        return y, (W, cache)

    def right(dy, cache):
        W, inner_cache = cache
        dsquare = np.outer([1, 0], rows @ backward(dy, inner_cache))
        return dsquare @ W.T + W.T @ dsquare

    def forgetful(dy, cache):
        W, inner_cache = cache
        return right(dy, (W.T, inner_cache))

    return [(with_a_matrix, gradient, {"W": np.eye(2)}) for gradient in (right, forgetful)]


def verdicts(seed: int) -> list[str]:
    """Of one function, for each of CASES."""
    rng = np.random.default_rng(seed)
    forward, backward, x = random_case(rng)
    checks = [
        (forward, backward, {"x": x}),
        (forward, with_a_fault(backward, rng), {"x": x}),
        *at_ones(forward, backward, x),
        *at_the_identity(forward, backward, x),
    ]
    reports = [check_gradients(*check, seed=seed) for check in checks]
    return ["wrong nearby" if r.names_with("wrong nearby") else r.status for r in reports]


def counts(seeds: range) -> list[Counter]:
    return [Counter(statuses) for statuses in zip(*map(verdicts, seeds), strict=True)]


if __name__ == "__main__":
    first = 2_000_000  # far from the seeds on which the checker was developed
    statuses = "passed", "inconclusive", "wrong nearby", "failed"
    counted = counts(range(first, first + int(sys.argv[1])))
    rows = [
        [name, *(f"{count[status]:,}" for status in statuses)]
        for name, count in zip(CASES, counted, strict=True)
    ]
    print(table([["gradient", *statuses], *rows], markdown=True))
