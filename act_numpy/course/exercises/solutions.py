"""The reference solutions. `make tutorials` writes this file from the chapters."""

import numpy as np


# Chapter 1


def running_parity(x):
    """x: a vector of 1, -1 and 0 -> the target of each entry, as a vector"""
    count_so_far = np.cumsum(x == 1)
    return np.where(x == 0, 0, count_so_far % 2)


# Chapter 2


def rnn_cell_forward(u, s_prev, W_s):
    """u, s_prev: (B, H), W_s: (H, H) -> s: (B, H), cache"""
    s = np.tanh(u + s_prev @ W_s.T)
    return s, (s_prev, W_s, s)


def rnn_cell_backward(ds, cache):
    """ds: (B, H) -> du, ds_prev, dW_s"""
    s_prev, W_s, s = cache
    dz = ds * (1 - s**2)  # (B, H)
    du = dz
    ds_prev = dz @ W_s  # (B, H)
    dW_s = dz.T @ s_prev  # (H, H)
    return du, ds_prev, dW_s


def linear_forward(x, W, b):
    """x: (B, inputs), W: (outputs, inputs), b: (outputs,) -> y: (B, outputs), cache"""
    y = x @ W.T + b
    return y, (x, W)


def linear_backward(dy, cache):
    """dy: (B, outputs) -> dx, dW, db"""
    x, W = cache
    dx = dy @ W
    dW = dy.T @ x
    db = dy.sum(axis=0)
    return dx, dW, db


def repeat_forward(u, s, W_s, updates=3):
    """Apply the cell `updates` times, from the state s -> the last state, a list of caches"""
    caches = []
    for _ in range(updates):
        s, cache = rnn_cell_forward(u, s, W_s)
        caches.append(cache)
    return s, caches


def repeat_backward(ds, caches):
    """ds: of the last state -> du, the gradient of the starting state, dW_s"""
    du = 0
    dW_s = 0
    for cache in reversed(caches):
        du_here, ds, dW_s_here = rnn_cell_backward(ds, cache)
        du += du_here
        dW_s += dW_s_here
    return du, ds, dW_s


# Chapter 3


def numerical_gradient(f, x, delta=1e-5):
    """f takes an array like x and gives one number -> its central differences, shaped like x"""
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[index] = delta
        gradient[index] = (f(x + nudge) - f(x - nudge)) / (2 * delta)
    return gradient


def relative_error(a, b):
    """The largest |a - b| of any entry, over the largest absolute value in a or b -> one number"""
    largest = max(np.max(abs(a)), np.max(abs(b)))
    return np.max(abs(a - b)) / largest


# Chapter 4


def halting_unit_forward(s, W_h, b_h):
    """s: (B, H), W_h: (1, H), b_h: (1,) -> h: (B,), cache"""
    a, linear_cache = linear_forward(s, W_h, b_h)
    h = 1 / (1 + np.exp(-a[:, 0]))
    return h, (h, linear_cache)


def halting_unit_backward(dh, cache):
    """dh: (B,) -> ds, dW_h, db_h"""
    h, linear_cache = cache
    da = dh * h * (1 - h)
    return linear_backward(da[:, None], linear_cache)


def has_halted(spent, epsilon=0.01):
    """spent: the sum of h so far -> True if the budget is used up"""
    return spent >= 1 - epsilon - 1e-12


def halting_distribution_forward(h, epsilon=0.01):
    """h: (M,) -> (p, R), N. p is as long as h. N is all that backward needs, so it is the cache."""
    M = len(h)
    N = 1
    while N < M and not has_halted(h[:N].sum(), epsilon):
        N += 1
    R = 1 - h[: N - 1].sum()
    p = np.zeros(M)
    p[: N - 1] = h[: N - 1]
    p[N - 1] = R
    return (p, R), N


def halting_distribution_backward(dp, dremainder, N):
    """dp: (M,), dremainder: one number -> dh: (M,)"""
    dR = dp[N - 1] + dremainder
    dh = np.zeros(len(dp))
    dh[: N - 1] = dp[: N - 1] - dR
    return dh


# Chapter 5


def mean_field_forward(p, states):
    """One example: p: (N,), states: (N, H) -> the mean state s: (H,), cache.
    A batch: p: (N, B), states: (N, B, H) -> s: (B, H), cache."""
    s = np.sum(p[..., None] * states, axis=0)
    return s, (p, states)


def mean_field_backward(ds, cache):
    """ds: shaped like s -> dp, dstates. Like forward, it serves one example or a batch."""
    p, states = cache
    dp = np.sum(ds * states, axis=-1)
    dstates = p[..., None] * ds
    return dp, dstates


# Chapter 6


def ponder_cost_forward(N, R):
    """-> the ponder rho, cache. Backward needs nothing, so the cache may be None."""
    return N + R, None


def ponder_cost_backward(drho, cache):
    """-> dremainder"""
    return drho


def loss_forward(h, states, target, tau):
    """h: (M,), states: (M, 1) -> (L, N), cache. L is one number: (s - target)**2 / 2 + tau * rho"""
    (p, R), N = halting_distribution_forward(h)
    s, mean_cache = mean_field_forward(p, states)
    rho, ponder_cache = ponder_cost_forward(N, R)
    loss = 0.5 * (s[0] - target) ** 2 + tau * rho
    return (loss, N), (s, target, tau, N, mean_cache, ponder_cache)


def loss_backward(dloss, cache):
    """dloss: one number -> dh"""
    s, target, tau, N, mean_cache, ponder_cache = cache
    dremainder = ponder_cost_backward(dloss * tau, ponder_cache)
    dp, _ = mean_field_backward(dloss * (s - target), mean_cache)
    return halting_distribution_backward(dp, dremainder, N)


# Chapter 7


def step_forward(w, x, s, M=100):
    """One step from the state s -> the mean state, the ponder rho, and a list of records.
    The record of an update is dict(x=..., s_prev=..., s=..., h=..., p=...)."""
    records = []
    spent = 0
    for n in range(1, M + 1):
        s_prev = s
        s = np.tanh(w["W_x"] * x + w["b"] + w["W_s"] * s_prev)
        h = 1 / (1 + np.exp(-(w["W_h"] * s + w["b_h"])))
        is_last = has_halted(spent + h) or n == M
        p = 1 - spent if is_last else h
        records.append(dict(x=x, s_prev=s_prev, s=s, h=h, p=p))
        if is_last:
            break
        spent += h
    mean = sum(record["p"] * record["s"] for record in records)
    rho = n + p  # the last p is R
    return mean, rho, records


def step_backward(w, ds, tau, records):
    """ds: of the mean state -> the gradient of the starting state, and this step's dw.
    dw has all the keys of w, with 0 for W_y and b_y."""
    dw = dict.fromkeys(w, 0.0)
    last = records[-1]
    dz = 0  # the last update has no next update
    for record in reversed(records):
        s = record["s"]
        h = record["h"]
        dh = 0 if record is last else ds * (s - last["s"]) - tau
        da = dh * h * (1 - h)
        ds_n = record["p"] * ds + w["W_h"] * da + w["W_s"] * dz
        dz = ds_n * (1 - s**2)
        dw["W_x"] += dz * record["x"]
        dw["b"] += dz
        dw["W_s"] += dz * record["s_prev"]
        dw["W_h"] += da * s
        dw["b_h"] += da
    return w["W_s"] * dz, dw


# Chapter 8


def parity_batch(rng, B, bits):
    """-> x: (B, bits), targets: (B, 1)"""
    signs = rng.choice([-1.0, 1.0], size=(B, bits))
    lengths = rng.integers(1, bits + 1, size=(B, 1))
    x = np.where(np.arange(bits) < lengths, signs, 0)
    x = rng.permuted(x, axis=1)
    targets = np.sum(x == 1, axis=1, keepdims=True) % 2
    return x, targets


def batch_halting_forward(h):
    """h: (updates, B) -> (p, R, N), cache. p is shaped like h, and R and N are (B,)."""
    goes_on = ~has_halted(np.cumsum(h, axis=0))
    goes_on[-1] = False
    N = goes_on.sum(axis=0) + 1
    n = np.arange(1, len(h) + 1)
    is_last = n[:, None] == N
    R = 1 - np.sum(h * goes_on, axis=0)
    p = h * goes_on + R * is_last
    return (p, R, N), (goes_on, is_last)


def batch_halting_backward(dp, dremainder, cache):
    """dp: (updates, B), dremainder: one number for all the examples -> dh"""
    goes_on, is_last = cache
    dR = np.sum(dp * is_last, axis=0) + dremainder
    return (dp - dR) * goes_on


def random_weights(rng, inputs, H, outputs, b_h=1.0):
    def matrix(rows, columns):
        limit = np.sqrt(6 / (rows + columns))
        return rng.uniform(-limit, limit, (rows, columns))

    return {
        "W_x": matrix(H, inputs),
        "b": np.zeros(H),
        "W_s": matrix(H, H),
        "W_h": np.zeros((1, H)),
        "b_h": np.full(1, float(b_h)),
        "W_y": matrix(outputs, H),
        "b_y": np.zeros(outputs),
    }


def think_forward(w, x, M):
    """x: (B, inputs) -> (states: (updates, B, H), h: (updates, B)), cache.
    It uses W_x, b, W_s, W_h and b_h from the dictionary w."""
    u, input_cache = linear_forward(x, w["W_x"], w["b"])
    s = np.zeros_like(u)
    spent = np.zeros(len(x))
    states = []
    hs = []
    caches = []
    for _ in range(M):
        s, cell_cache = rnn_cell_forward(u, s, w["W_s"])
        h, unit_cache = halting_unit_forward(s, w["W_h"], w["b_h"])
        states.append(s)
        hs.append(h)
        caches.append((cell_cache, unit_cache))
        spent += h
        if has_halted(spent).all():
            break
    return (np.array(states), np.array(hs)), (input_cache, caches)


def think_backward(dstates, dh, cache):
    """-> a dictionary with the gradients of W_x, b, W_s, W_h and b_h, under those names"""
    input_cache, caches = cache
    dw = {"W_s": 0, "W_h": 0, "b_h": 0}
    du = 0
    from_next = 0
    for n in reversed(range(len(caches))):
        cell_cache, unit_cache = caches[n]
        from_halting, dW_h, db_h = halting_unit_backward(dh[n], unit_cache)
        ds = dstates[n] + from_halting + from_next
        du_here, from_next, dW_s = rnn_cell_backward(ds, cell_cache)
        du += du_here
        dw["W_s"] += dW_s
        dw["W_h"] += dW_h
        dw["b_h"] += db_h
    _, dw["W_x"], dw["b"] = linear_backward(du, input_cache)
    return dw


def answer_forward(states, h, W_y, b_y):
    """states, h: from think_forward -> (y: (B, outputs), rho: (B,), N: (B,)), cache"""
    (p, R, N), halting_cache = batch_halting_forward(h)
    s, mean_cache = mean_field_forward(p, states)
    y, readout_cache = linear_forward(s, W_y, b_y)
    rho, ponder_cache = ponder_cost_forward(N, R)
    return (y, rho, N), (halting_cache, mean_cache, readout_cache, ponder_cache)


def answer_backward(dy, drho, cache):
    """dy: (B, outputs), drho: one number for all the examples -> dstates, dh, dW_y, db_y"""
    halting_cache, mean_cache, readout_cache, ponder_cache = cache
    dremainder = ponder_cost_backward(drho, ponder_cache)
    ds, dW_y, db_y = linear_backward(dy, readout_cache)
    dp, dstates = mean_field_backward(ds, mean_cache)
    dh = batch_halting_backward(dp, dremainder, halting_cache)
    return dstates, dh, dW_y, db_y


def cross_entropy_forward(y, targets):
    """y: logits, targets: 0 or 1, of the same shape -> the loss of each, cache"""
    losses = np.logaddexp(0, y) - targets * y
    return losses, (y, targets)


def cross_entropy_backward(dloss, cache):
    """dloss: one number for all the losses -> dy"""
    y, targets = cache
    q = 1 / (1 + np.exp(-y))
    return dloss * (q - targets)


def parity_loss(w, x, targets, tau, M):
    """Forward through think, answer and the cross-entropy, and then backward.
    -> the loss of the batch, and dw, which has a gradient for each key of w"""
    B = len(x)
    (states, h), think_cache = think_forward(w, x, M)
    (y, rho, _), answer_cache = answer_forward(states, h, w["W_y"], w["b_y"])
    losses, loss_cache = cross_entropy_forward(y, targets)
    loss = losses.mean() + tau * rho.mean()

    dy = cross_entropy_backward(1 / B, loss_cache)
    dstates, dh, dW_y, db_y = answer_backward(dy, tau / B, answer_cache)
    dw = think_backward(dstates, dh, think_cache)
    dw["W_y"] = dW_y
    dw["b_y"] = db_y
    return loss, dw


def gradient_errors(loss_of, w):
    """loss_of(w) gives the loss and dw -> the relative error of each gradient, by name"""
    _, dw = loss_of(w)
    errors = {}
    for name in w:
        numeric = numerical_gradient(lambda value: loss_of(w | {name: value})[0], w[name])
        errors[name] = relative_error(dw[name], numeric)
    return errors


def train(w, gradients_at, iterations, learning_rate=0.01):
    """gradients_at(w, iteration) gives dw on a fresh batch -> the trained weights"""
    w = dict(w)
    mean = dict.fromkeys(w, 0)
    mean_square = dict.fromkeys(w, 0)
    for iteration in range(1, iterations + 1):
        dw = gradients_at(w, iteration)
        length = np.sqrt(sum(np.sum(gradient**2) for gradient in dw.values()))
        rate = learning_rate * min(1, 2 * (1 - iteration / iterations))
        for name in w:
            gradient = dw[name] / max(1, length)
            mean[name] = 0.9 * mean[name] + 0.1 * gradient
            mean_square[name] = 0.99 * mean_square[name] + 0.01 * gradient**2
            # Both means start at 0, so at first they are too small. These divisions mend that.
            direction = mean[name] / (1 - 0.9**iteration)
            size = np.sqrt(mean_square[name] / (1 - 0.99**iteration))
            w[name] = w[name] - rate * direction / (size + 1e-8)
    return w


def examine(w, M, examples=500):
    """Always on the same examples -> the cross-entropy, the error, each N, and each p"""
    x, targets = parity_batch(np.random.default_rng(99), examples, 8)
    (states, h), _ = think_forward(w, x, M)
    (y, _, N), _ = answer_forward(states, h, w["W_y"], w["b_y"])
    (p, _, _), _ = batch_halting_forward(h)
    losses, _ = cross_entropy_forward(y, targets)
    return losses.mean(), np.mean((y > 0) != targets), N, p


def show_progress(iteration, loss, N):
    print(f"\riteration {iteration}  loss {loss:.3f}  mean N {N.mean():.2f}", end="", flush=True)


def train_on_parity(tau=0.003, M=10, rate=0.015, b_h=1, H=32, iterations=4000, seed=0):
    """-> the weights, and the curves: a row of iteration, loss and mean N for each examination"""
    rng = np.random.default_rng(seed)
    curves = []

    def gradients_at(w, iteration):
        if iteration == 1 or iteration % 100 == 0:
            loss, _, N, _ = examine(w, M)
            curves.append((iteration, loss, N.mean()))
            show_progress(iteration, loss, N)
        _, dw = parity_loss(w, *parity_batch(rng, 128, 8), tau, M)
        return dw

    w = train(random_weights(rng, 8, H, 1, b_h), gradients_at, iterations, rate)
    _, error, _, _ = examine(w, M, examples=5000)
    print(f"  error {error:.1%}")
    return w, np.array(curves)


# Chapter 9


def random_sums(rng, sums, digits):
    """Side by side, each with its spare column -> the digits on top and below, each (C,)"""
    top = rng.integers(10, size=(sums, digits + 1))
    bottom = rng.integers(10, size=(sums, digits + 1))
    # Long waits are rare by chance, so we make many columns add up to 9.
    share_of_nines = rng.random((sums, 1))
    bottom = np.where(rng.random(top.shape) < share_of_nines, 9 - top, bottom)
    top[:, 0] = 0
    bottom[:, 0] = 0
    return top.ravel(), bottom.ravel()


def right_digits(top, bottom):
    totals = top + bottom
    for column in range(len(totals) - 1, 0, -1):
        totals[column - 1] += totals[column] // 10
    return totals % 10


def one_hot(top, bottom):
    return np.eye(100)[10 * top + bottom]


def columns_forward(u, s_prev, running, W_s, W_n):
    """u, s_prev: (C, H), running: (C,) of True or False, W_s, W_n: (H, H) -> s: (C, H), cache"""
    neighbours = np.roll(s_prev, -1, axis=0)
    new, cell_cache = rnn_cell_forward(u + neighbours @ W_n.T, s_prev, W_s)
    s = np.where(running[:, None], new, s_prev)
    return s, (neighbours, running, W_n, cell_cache)


def columns_backward(ds, cache):
    """ds: (C, H) -> du, ds_prev, dW_s, dW_n"""
    neighbours, running, W_n, cell_cache = cache
    dnew = ds * running[:, None]
    du, from_itself, dW_s = rnn_cell_backward(dnew, cell_cache)
    dW_n = du.T @ neighbours
    from_the_left = np.roll(du @ W_n, 1, axis=0)
    from_being_kept = ds * ~running[:, None]
    ds_prev = from_itself + from_the_left + from_being_kept
    return du, ds_prev, dW_s, dW_n


def ripple_forward(w, x, M):
    """x: (C, inputs) -> (states: (updates, C, H), h: (updates, C)), cache. w now has W_n too."""
    u, input_cache = linear_forward(x, w["W_x"], w["b"])
    s = np.zeros_like(u)
    spent = np.zeros(len(x))
    states = []
    hs = []
    caches = []
    for _ in range(M):
        running = ~has_halted(spent)
        s, columns_cache = columns_forward(u, s, running, w["W_s"], w["W_n"])
        h, unit_cache = halting_unit_forward(s, w["W_h"], w["b_h"])
        states.append(s)
        hs.append(h)
        caches.append((columns_cache, unit_cache))
        spent += h
        if has_halted(spent).all():
            break
    return (np.array(states), np.array(hs)), (input_cache, caches)


def ripple_backward(dstates, dh, cache):
    """-> a dictionary with the gradients of W_x, b, W_s, W_n, W_h and b_h"""
    input_cache, caches = cache
    dw = {"W_s": 0, "W_n": 0, "W_h": 0, "b_h": 0}
    du = 0
    from_next = 0
    for n in reversed(range(len(caches))):
        columns_cache, unit_cache = caches[n]
        from_halting, dW_h, db_h = halting_unit_backward(dh[n], unit_cache)
        ds = dstates[n] + from_halting + from_next
        du_here, from_next, dW_s, dW_n = columns_backward(ds, columns_cache)
        du += du_here
        dw["W_s"] += dW_s
        dw["W_n"] += dW_n
        dw["W_h"] += dW_h
        dw["b_h"] += db_h
    _, dw["W_x"], dw["b"] = linear_backward(du, input_cache)
    return dw


def softmax_loss_forward(y, targets):
    """y: (rows, classes), targets: (rows,) of class numbers -> the loss of each row, cache"""
    y = y - y.max(axis=1, keepdims=True)
    exp_y = np.exp(y)
    total = exp_y.sum(axis=1, keepdims=True)
    q = exp_y / total
    wanted = np.eye(y.shape[1])[targets]
    losses = np.log(total[:, 0]) - np.sum(y * wanted, axis=1)
    return losses, (q, wanted)


def softmax_loss_backward(dlosses, cache):
    """dlosses: (rows,) -> dy"""
    q, wanted = cache
    return dlosses[:, None] * (q - wanted)


def paper_loss(w, top, bottom, M, tau=0.04):
    C = len(top)
    (states, h), ripple_cache = ripple_forward(w, one_hot(top, bottom), M)
    (y, rho, _), answer_cache = answer_forward(states, h, w["W_y"], w["b_y"])
    losses, loss_cache = softmax_loss_forward(y, right_digits(top, bottom))
    loss = losses.mean() + tau * rho.mean()

    dy = softmax_loss_backward(np.full(C, 1 / C), loss_cache)
    dstates, dh, dW_y, db_y = answer_backward(dy, tau / C, answer_cache)
    dw = ripple_backward(dstates, dh, ripple_cache)
    return loss, dw | {"W_y": dW_y, "b_y": db_y}


def adder_weights(rng, H, b_h):
    w = random_weights(rng, inputs=100, H=H, outputs=10, b_h=b_h)
    w["W_n"] = rng.permutation(w["W_s"])  # random numbers of the same size
    return w


def run_adder(w, top, bottom, M):
    """-> each column's digit and N, and the states and h of all the updates"""
    (states, h), _ = ripple_forward(w, one_hot(top, bottom), M)
    (y, _, N), _ = answer_forward(states, h, w["W_y"], w["b_y"])
    return y.argmax(axis=1), N, states, h


def train_adder(loss, b_h=-3, seed=0):
    rng = np.random.default_rng(seed)

    def gradients_at(w, iteration):
        if iteration <= 1000:
            top, bottom = random_sums(rng, sums=32, digits=7)
            M = 12
        else:
            top, bottom = random_sums(rng, sums=8, digits=23)
            M = 28
        noise = rng.normal(0, 0.3, w["W_x"].shape)
        value, dw = loss(w | {"W_x": w["W_x"] + noise}, top, bottom, M)
        if iteration % 100 == 0:
            _, N, _, _ = run_adder(w, top, bottom, M)
            show_progress(iteration, value, N)
        if iteration <= 300:
            return dw | {"W_h": 0, "b_h": 0}
        return dw

    w = train(adder_weights(rng, H=32, b_h=b_h), gradients_at, iterations=1500)
    print()
    return w


def as_columns(first, second):
    C = len(str(max(first, second))) + 1
    top = np.array([int(digit) for digit in str(first).zfill(C)])
    bottom = np.array([int(digit) for digit in str(second).zfill(C)])
    return top, bottom


def add(w, first, second, M=None):
    """Two whole numbers -> the network's sum, and the N of each column"""
    top, bottom = as_columns(first, second)
    digits, N, _, _ = run_adder(w, top, bottom, M or len(top) + 10)
    return int("".join(map(str, digits))), N


def random_number(rng, digits):
    return int("".join(map(str, rng.integers(10, size=digits))))


def long_wait(digits, carry):
    """Two numbers that add up to 99...9, or with a carry to 100...0"""
    first = 10 * random_number(np.random.default_rng(0), digits - 1) + 5
    second = 10**digits - 1 - first
    return first, second + carry


def try_long_waits(w, M=None):
    results = []
    for digits in 5, 20, 100, 500:
        right = 0
        for carry in 0, 1:
            first, second = long_wait(digits, carry)
            total, N = add(w, first, second, M)
            right += total == first + second
        print(f"{digits:3} digits: {right} of 2 right, largest N {N.max()}")
        results.append(right == 2)
    return results


def cost_forward(h, losses, tau):
    """h, losses: (updates, C) -> L, cache"""
    (p, _, _), halting_cache = batch_halting_forward(h)
    n = np.arange(1, len(h) + 1)
    costs = losses + tau * n[:, None]
    loss = np.sum(p * costs, axis=0).mean()
    return loss, (p, costs, halting_cache)


def cost_backward(cache):
    """L is the whole loss, so its own gradient is 1 -> dh, dlosses"""
    p, costs, halting_cache = cache
    C = p.shape[1]
    dh = batch_halting_backward(costs / C, 0, halting_cache)
    return dh, p / C


def waiting_loss(w, top, bottom, M, tau=0.04):
    (states, h), ripple_cache = ripple_forward(w, one_hot(top, bottom), M)
    updates, C, H = states.shape
    y, readout_cache = linear_forward(states.reshape(updates * C, H), w["W_y"], w["b_y"])
    targets = np.tile(right_digits(top, bottom), updates)  # the same at every update
    losses, loss_cache = softmax_loss_forward(y, targets)
    loss, cost_cache = cost_forward(h, losses.reshape(updates, C), tau)

    dh, dlosses = cost_backward(cost_cache)
    dy = softmax_loss_backward(dlosses.ravel(), loss_cache)
    dstates, dW_y, db_y = linear_backward(dy, readout_cache)
    dw = ripple_backward(dstates.reshape(updates, C, H), dh, ripple_cache)
    return loss, dw | {"W_y": dW_y, "b_y": db_y}


# Chapter 10


def add_by_halting(w, top, bottom, M):
    """top, bottom: (C,) digits -> y: (C, 10), read from each column's mean state, and N: (C,).
    The results are those of chapter 9, but an update touches only the running columns."""
    C = len(top)
    u = (w["W_x"].T + w["b"])[10 * top + bottom]
    s = np.zeros_like(u)
    mean = np.zeros_like(u)
    spent = np.zeros(C)
    N = np.zeros(C, int)
    running = np.arange(C)
    for n in range(1, M + 1):
        neighbours = s[(running + 1) % C]
        new, _ = rnn_cell_forward(u[running] + neighbours @ w["W_n"].T, s[running], w["W_s"])
        h, _ = halting_unit_forward(new, w["W_h"], w["b_h"])
        is_last = has_halted(spent[running] + h) | (n == M)
        p = np.where(is_last, 1 - spent[running], h)
        s[running] = new
        mean[running] += p[:, None] * new
        spent[running] += h
        N[running] = n
        running = running[~is_last]
        if len(running) == 0:
            break
    y, _ = linear_forward(mean, w["W_y"], w["b_y"])
    return y, N


def add_by_watching(w, top, bottom, M):
    """-> y: (C, 10), read from the last states, and the number of updates, which is at most M.
    The last update is the first that leaves every digit as the update before gave it."""
    u = (w["W_x"].T + w["b"])[10 * top + bottom]
    s = np.zeros_like(u)
    before = None
    for n in range(1, M + 1):
        neighbours = np.roll(s, -1, axis=0)
        s, _ = rnn_cell_forward(u + neighbours @ w["W_n"].T, s, w["W_s"])
        y, _ = linear_forward(s, w["W_y"], w["b_y"])
        digits = y.argmax(axis=1)
        if np.array_equal(digits, before):
            break
        before = digits
    return y, n


# Chapter 11


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def lstm_cell_forward(u, s_prev, W_s):
    """u: (B, 4H), s_prev: (B, 2H), W_s: (4H, H) -> s: (B, 2H), cache"""
    out_prev, c_prev = np.split(s_prev, 2, axis=1)
    z = u + out_prev @ W_s.T
    z_i, z_f, z_g, z_o = np.split(z, 4, axis=1)
    i = sigmoid(z_i)
    f = sigmoid(z_f)
    g = np.tanh(z_g)
    o = sigmoid(z_o)
    c = f * c_prev + i * g
    out = o * np.tanh(c)
    return np.hstack([out, c]), (out_prev, c_prev, W_s, i, f, g, o, c)


def lstm_cell_backward(ds, cache):
    """ds: (B, 2H) -> du, ds_prev, dW_s"""
    out_prev, c_prev, W_s, i, f, g, o, c = cache
    dout, dc_next = np.split(ds, 2, axis=1)
    dc = dc_next + dout * o * (1 - np.tanh(c) ** 2)
    dz_i = dc * g * i * (1 - i)
    dz_f = dc * c_prev * f * (1 - f)
    dz_g = dc * i * (1 - g**2)
    dz_o = dout * np.tanh(c) * o * (1 - o)
    dz = np.hstack([dz_i, dz_f, dz_g, dz_o])
    ds_prev = np.hstack([dz @ W_s, dc * f])
    return dz, ds_prev, dz.T @ out_prev


def lstm_carry(p, outs, memories):
    """p: (N,), outs, memories: (N, H), of a step's updates -> out: (H,), memory: (H,)"""
    return p @ outs, p @ memories


def sequence_forward(w, x, mask, M):
    """x: (T, B, inputs), mask: (T, B) -> (y: (T, B, outputs), rho: (T, B), N: (T, B)), cache.
    w has W_x, b, W_s, W_h, b_h, W_y and b_y. The last column of W_x belongs to the flag.
    At a padded step, y, rho and N are 0."""
    T, B = mask.shape
    H = w["W_s"].shape[1]
    y = np.zeros((T, B, len(w["b_y"])))
    rho = np.zeros((T, B))
    N = np.zeros((T, B), int)
    carried = np.zeros((B, 2 * H))
    steps = []
    for t, real in enumerate(mask):
        u, input_cache = linear_forward(x[t, real], w["W_x"][:, :-1], w["b"])
        s = carried[real]
        spent = np.zeros(len(s))
        states = []
        hs = []
        updates = []
        for n in range(M):
            flag = 1 if n == 0 else 0
            s, cell_cache = lstm_cell_forward(u + flag * w["W_x"][:, -1], s, w["W_s"])
            h, unit_cache = halting_unit_forward(s[:, :H], w["W_h"], w["b_h"])
            states.append(s)
            hs.append(h)
            updates.append((cell_cache, unit_cache))
            spent += h
            if has_halted(spent).all():
                break
        (p, R, N[t, real]), halting_cache = batch_halting_forward(np.array(hs))
        mean, mean_cache = mean_field_forward(p, np.array(states))
        y[t, real], readout_cache = linear_forward(mean[:, :H], w["W_y"], w["b_y"])
        rho[t, real] = N[t, real] + R
        carried[real] = mean
        steps.append((input_cache, updates, halting_cache, mean_cache, readout_cache))
    return (y, rho, N), (w, mask, steps)


def sequence_backward(dy, drho, cache):
    """dy: (T, B, outputs), drho: one number for all the real steps
    -> dw, which has a gradient for each key of w"""
    w, mask, steps = cache
    T, B = mask.shape
    H = w["W_s"].shape[1]
    dw = {name: np.zeros_like(w[name]) for name in w}
    dcarried = np.zeros((B, 2 * H))
    for t in reversed(range(T)):
        real = mask[t]
        input_cache, updates, halting_cache, mean_cache, readout_cache = steps[t]
        from_readout, dW_y, db_y = linear_backward(dy[t, real], readout_cache)
        dmean = dcarried[real]
        dmean[:, :H] += from_readout
        dp, dstates = mean_field_backward(dmean, mean_cache)
        dh = batch_halting_backward(dp, drho, halting_cache)
        du = 0
        from_next = 0
        for n in reversed(range(len(updates))):
            cell_cache, unit_cache = updates[n]
            from_halting, dW_h, db_h = halting_unit_backward(dh[n], unit_cache)
            ds = dstates[n] + from_next
            ds[:, :H] += from_halting
            du_here, from_next, dW_s = lstm_cell_backward(ds, cell_cache)
            du += du_here
            dw["W_s"] += dW_s
            dw["W_h"] += dW_h
            dw["b_h"] += db_h
        # That loop ended at the first update, which read the flag and the carried state.
        dw["W_x"][:, -1] += du_here.sum(axis=0)
        dcarried[real] = from_next
        _, dW_x, db = linear_backward(du, input_cache)
        dw["W_x"][:, :-1] += dW_x
        dw["b"] += db
        dw["W_y"] += dW_y
        dw["b_y"] += db_y
    return dw


# Chapter 12


def slow_cell_forward(u, s_prev, W_s):
    """u, s_prev: (B, H), W_s: (H, H) -> s: (B, H), cache"""
    g = np.tanh(u + s_prev @ W_s.T)
    s = 0.25 * s_prev + 0.75 * g
    return s, (s_prev, W_s, g)


def slow_cell_backward(ds, cache):
    """ds: (B, H) -> du, ds_prev, dW_s"""
    s_prev, W_s, g = cache
    dz = 0.75 * ds * (1 - g**2)
    ds_prev = dz @ W_s + 0.25 * ds  # s_prev is used twice
    return dz, ds_prev, dz.T @ s_prev


# Chapter 14


def bits_for(y, target):
    """y: (classes,) logits, target: the number of the right class -> the loss in bits"""
    y = y - y.max()  # this changes no probability, and keeps exp from overflowing
    log_q = y - np.log(np.exp(y).sum())
    return -log_q[target] / np.log(2)


# Chapter 15


def next_tau(tau, error, target, iterations):
    """error, target: shares, such as 0.02 -> tau after one iteration of the rule above"""
    aim = 0.75 * target
    room = max(-1, 1 - error / aim)
    tau = tau * np.exp(40 * room / iterations)
    return min(max(tau, 0.005), 1)


def geometric_forward(a):
    """a: (M,) -> log_p: (M,), cache"""
    log_lam = -np.logaddexp(0, -a)
    log_lam[-1] = 0
    log_goes_on = -np.logaddexp(0, a)
    log_p = log_lam.copy()
    for n in range(len(a)):
        log_p[n] += log_goes_on[:n].sum()
    return log_p, np.exp(log_lam)


def geometric_backward(dlog_p, cache):
    """dlog_p: (M,) -> da: (M,)"""
    lam = cache
    da = dlog_p * (1 - lam)
    for n in range(len(da)):
        da[n] -= lam[n] * dlog_p[n + 1 :].sum()
    return da


# Chapter 16


def softmax_forward(Z):
    """Z: (rows, columns) -> A, in which each row adds up to 1, cache"""
    exp_Z = np.exp(Z - Z.max(axis=1, keepdims=True))
    A = exp_Z / exp_Z.sum(axis=1, keepdims=True)
    return A, A


def softmax_backward(dA, cache):
    """dA: (rows, columns) -> dZ"""
    A = cache
    mean = np.sum(A * dA, axis=1, keepdims=True)
    return A * (dA - mean)


def attention_forward(s, W_q, W_k, W_v):
    """s: (T, H), W_q, W_k: (E, H), W_v: (entries of a value, H) -> read: a row a token, cache"""
    Q = s @ W_q.T
    K = s @ W_k.T
    V = s @ W_v.T
    root = np.sqrt(K.shape[1])
    Z = Q @ K.T / root
    A, softmax_cache = softmax_forward(Z)
    return A @ V, (s, W_q, W_k, W_v, Q, K, V, root, A, softmax_cache)


def attention_backward(dread, cache):
    """dread: shaped like read -> ds, dW_q, dW_k, dW_v"""
    s, W_q, W_k, W_v, Q, K, V, root, A, softmax_cache = cache
    dA = dread @ V.T
    dV = A.T @ dread
    dZ = softmax_backward(dA, softmax_cache)
    dQ = dZ @ K / root
    dK = dZ.T @ Q / root
    ds = dQ @ W_q + dK @ W_k + dV @ W_v
    return ds, dQ.T @ s, dK.T @ s, dV.T @ s


def block_forward(w, s_prev, running):
    """s_prev: (T, H), running: (T,) of True or False -> s: (T, H), cache.
    It uses W_q, W_k, W_v and W_s from the dictionary w."""
    read, attention_cache = attention_forward(s_prev, w["W_q"], w["W_k"], w["W_v"])
    new, cell_cache = rnn_cell_forward(read, s_prev, w["W_s"])
    s = np.where(running[:, None], new, s_prev)
    return s, (running, attention_cache, cell_cache)


def block_backward(ds, cache):
    """ds: (T, H) -> ds_prev, and a dictionary with the gradients of those four weights"""
    running, attention_cache, cell_cache = cache
    dread, from_cell, dW_s = rnn_cell_backward(ds * running[:, None], cell_cache)
    from_attention, dW_q, dW_k, dW_v = attention_backward(dread, attention_cache)
    from_being_kept = ds * ~running[:, None]
    ds_prev = from_cell + from_attention + from_being_kept
    return ds_prev, {"W_q": dW_q, "W_k": dW_k, "W_v": dW_v, "W_s": dW_s}
