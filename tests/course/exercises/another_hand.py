"""The main path and exercises 7, 9, 10 and 36, in a style unlike the chapters'.

It is also the solution to exercises 9 and 10. The wheel does not contain it.
"""

import math
from collections import namedtuple
from dataclasses import dataclass

import numpy
from numpy import einsum, tanh

Vector = numpy.ndarray
SLACK = 0.01
Layer = namedtuple("Layer", "inputs weights")


@dataclass
class Seen:
    before: Vector
    after: Vector
    W: Vector


def logistic(a):
    return 0.5 + 0.5 * tanh(a / 2)


def running_parity(signs):
    odd = 0
    answer = []
    for sign in signs:
        odd ^= int(sign > 0)
        answer.append(odd if sign else 0)
    return answer


def rnn_cell_forward(u: Vector, old: Vector, W: Vector):
    new = tanh(einsum("ij,bj->bi", W, old) + u)
    return new, Seen(old, new, W)


def rnn_cell_backward(g, seen):
    g = g - g * seen.after * seen.after
    return [g, einsum("bi,ij->bj", g, seen.W), einsum("bi,bj->ij", g, seen.before)]


def linear_forward(x, W, b):
    return W.dot(x.T).T + b, Layer(x, W)


def linear_backward(g, layer):
    return g.dot(layer.weights), g.T.dot(layer.inputs), sum(g)


def repeat_forward(u, s, W, updates=3):
    if updates == 0:
        return s, []
    s, first = rnn_cell_forward(u, s, W)
    s, rest = repeat_forward(u, s, W, updates - 1)
    return s, [first, *rest]


def repeat_backward(g, caches):
    dus = []
    dWs = []
    for cache in caches[::-1]:
        du, g, dW = rnn_cell_backward(g, cache)
        dus.append(du)
        dWs.append(dW)
    return sum(dus), g, sum(dWs)


def numerical_gradient(f, x, delta=1e-5):
    x = numpy.array(x, float)
    slopes = numpy.empty_like(x)
    for i in range(x.size):
        old = x.flat[i]
        x.flat[i] = old + delta
        up = f(x)
        x.flat[i] = old - delta
        slopes.flat[i] = (up - f(x)) / delta / 2
        x.flat[i] = old
    return slopes


def relative_error(a, b):
    return numpy.abs(a - b).max() / numpy.abs([a, b]).max()


def halting_unit_forward(s, W, b):
    h = logistic(s @ W[0] + b[0])
    return h, {"s": s, "W": W, "h": h}


def halting_unit_backward(dh, kept):
    da = dh * (kept["h"] - kept["h"] ** 2)
    return numpy.outer(da, kept["W"]), (da @ kept["s"])[None], da.sum(keepdims=True)


def halting_distribution_forward(h, epsilon=SLACK):
    p = [0.0] * len(h)
    for n, wish in enumerate(h):
        if sum(p) + wish >= 1 - epsilon or n + 1 == len(h):
            p[n] = 1 - sum(p)
            return (numpy.array(p), p[n]), n + 1
        p[n] = wish


def halting_distribution_backward(dp, dR, N):
    return numpy.array([g - dp[N - 1] - dR if n < N else 0 for n, g in enumerate(dp, 1)])


def mean_field_forward(p, states):
    return einsum("n...,n...h->...h", p, states), [states, p]


def mean_field_backward(ds, kept):
    return einsum("...h,n...h->n...", ds, kept[0]), einsum("n...,...h->n...h", kept[1], ds)


def ponder_cost_forward(N, R):
    return R + N, ()


def ponder_cost_backward(drho, _):
    return 1.0 * drho


def loss_forward(h, states, target, tau):
    (p, R), N = halting_distribution_forward(h)
    miss = p @ states[:, 0] - target
    return (miss**2 / 2 + tau * (N + R), N), (miss * (states[:, 0] - states[N - 1, 0]) - tau, N)


def loss_backward(dloss, kept):
    dh, N = kept
    return dloss * dh * (numpy.arange(len(dh)) < N - 1)


def step_forward(w, x, s, M=100):
    rows = []
    left = 1
    while left > SLACK and len(rows) < M:
        row = {"x": x, "s_prev": s, "note": "mine"}
        s = math.tanh(w["W_x"] * x + w["b"] + w["W_s"] * s)
        h = logistic(w["W_h"] * s + w["b_h"])
        rows.append(row | {"s": s, "h": h, "p": h})
        left -= h
    rows[-1]["p"] += left
    return sum(row["p"] * row["s"] for row in rows), len(rows) + rows[-1]["p"], rows


def step_backward(w, ds, tau, rows):
    dw = dict.fromkeys(w, 0)
    back = 0
    for n in range(len(rows) - 1, -1, -1):
        r = rows[n]
        da = (n < len(rows) - 1) * (ds * (r["s"] - rows[-1]["s"]) - tau) * r["h"] * (1 - r["h"])
        dz = (r["p"] * ds + w["W_h"] * da + back) * (1 - r["s"] ** 2)
        back = w["W_s"] * dz
        terms = {"W_x": dz * x_of(r), "b": dz, "W_s": dz * r["s_prev"]}
        for name, term in (terms | {"W_h": da * r["s"], "b_h": da}).items():
            dw[name] += term
    return back, dw


def x_of(row):
    return row["x"]


def batch_halting_forward(h):
    alone = [halting_distribution_forward(column) for column in h.T]
    N = numpy.array([N for _, N in alone])
    p = numpy.transpose([p for (p, _), _ in alone])
    return (p, numpy.array([R for (_, R), _ in alone]), N), N


def batch_halting_backward(dp, dR, N):
    return numpy.transpose(
        [halting_distribution_backward(dp[:, b], dR, n) for b, n in enumerate(N)]
    )


def unroll(w, x, M, update):
    u, first = linear_forward(x, w["W_x"], w["b"])
    s = 0 * u
    tape = []
    spent = numpy.zeros(len(x))
    while len(tape) < M and spent.min() < 1 - SLACK:
        s, moved = update(u, s, spent < 1 - SLACK)
        h, asked = halting_unit_forward(s, w["W_h"], w["b_h"])
        spent = spent + h
        tape.append((s, h, moved, asked))
    return (numpy.stack([t[0] for t in tape]), numpy.stack([t[1] for t in tape])), (first, tape)


def roll_back(dstates, dh, kept, undo, names):
    first, tape = kept
    rows = []
    back = 0
    for (_, _, moved, asked), ds, g in list(zip(tape, dstates, dh, strict=True))[::-1]:
        more, *of_unit = halting_unit_backward(g, asked)
        du, back, *of_cell = undo(ds + more + back, moved)
        rows.append([du, *of_unit, *of_cell])
    du, *totals = map(sum, zip(*rows, strict=True))
    totals = [*linear_backward(du, first)[1:], *totals]
    return dict(zip(["W_x", "b", "W_h", "b_h", *names], totals, strict=True))


def think_forward(w, x, M):
    return unroll(w, x, M, lambda u, s, _: rnn_cell_forward(u, s, w["W_s"]))


def think_backward(dstates, dh, kept):
    return roll_back(dstates, dh, kept, rnn_cell_backward, ["W_s"])


def answer_forward(states, h, W_y, b_y):
    (p, R, N), _ = batch_halting_forward(h)
    s, mixed = mean_field_forward(p, states)
    y, read = linear_forward(s, W_y, b_y)
    return (y, N + R, N), (read, mixed, N)


def answer_backward(dy, drho, kept):
    ds, dW, db = linear_backward(dy, kept[0])
    dp, dstates = mean_field_backward(ds, kept[1])
    return dstates, batch_halting_backward(dp, drho, kept[2]), dW, db


def cross_entropy_forward(y, t):
    return numpy.maximum(y, 0) - t * y + numpy.log1p(numpy.exp(-abs(y))), logistic(y) - t


def cross_entropy_backward(dloss, slope):
    return slope * dloss


def parity_loss(w, x, targets, tau, M):
    thoughts, a = think_forward(w, x, M)
    (y, rho, _), b = answer_forward(*thoughts, w["W_y"], w["b_y"])
    losses, c = cross_entropy_forward(y, targets)
    *back, dW_y, db_y = answer_backward(cross_entropy_backward(1, c), tau, b)
    dw = {"b_y": db_y, "W_y": dW_y, **think_backward(*back, a)}
    return (losses.sum() + tau * rho.sum()) / len(x), {k: v / len(x) for k, v in dw.items()}


def columns_forward(u, s, running, W_s, W_n):
    right = numpy.vstack([s[1:], s[:1]])
    new, seen = rnn_cell_forward(u + right @ W_n.T, s, W_s)
    on = 1.0 * running[:, None]
    return on * new + (1 - on) * s, (on, right, W_n, seen)


def columns_backward(ds, kept):
    on, right, W_n, seen = kept
    du, own, dW_s = rnn_cell_backward(on * ds, seen)
    sent = du @ W_n
    return du, own + numpy.vstack([sent[-1:], sent[:-1]]) + (1 - on) * ds, dW_s, du.T @ right


def ripple_forward(w, x, M):
    return unroll(w, x, M, lambda u, s, on: columns_forward(u, s, on, w["W_s"], w["W_n"]))


def ripple_backward(dstates, dh, kept):
    return roll_back(dstates, dh, kept, columns_backward, ["W_s", "W_n"])


def softmax_loss_forward(y, targets):
    log_q = y - numpy.logaddexp.reduce(y, axis=1)[:, None]
    slope = numpy.exp(log_q)
    slope[range(len(y)), targets] -= 1
    return -log_q[range(len(y)), targets], slope


def softmax_loss_backward(g, slope):
    return (g * slope.T).T


def cost_forward(h, losses, tau):
    (p, _, N), _ = batch_halting_forward(h)
    costs = numpy.array([row + tau * n for n, row in enumerate(losses, 1)])
    return numpy.vdot(p, costs) / len(N), (costs / len(N), N, p / len(N))


def cost_backward(kept):
    return batch_halting_backward(kept[0], 0.0, kept[1]), kept[2]


def add_by_halting(w, top, bottom, M):
    s = numpy.zeros((len(top), len(w["b"])))
    mean = 0 * s
    left = dict.fromkeys(range(len(top)), 1.0)
    N = [0] * len(top)
    while left:
        old = s.copy()
        for c in list(left):
            z = w["W_x"][:, 10 * top[c] + bottom[c]] + w["W_n"] @ old[(c + 1) % len(top)]
            s[c] = tanh(z + w["W_s"] @ old[c] + w["b"])
            N[c] += 1
            h = logistic(w["W_h"][0] @ s[c] + w["b_h"][0])
            if left[c] - h <= SLACK or N[c] == M:
                mean[c] += left.pop(c) * s[c]
            else:
                mean[c] += h * s[c]
                left[c] -= h
    return mean @ w["W_y"].T + w["b_y"], N


def add_by_watching(w, top, bottom, M):
    u = w["W_x"][:, 10 * top + bottom].T + w["b"]
    s = 0 * u
    seen = []
    while len(seen) < M and (len(seen) < 2 or seen[-1] != seen[-2]):
        s, _ = columns_forward(u, s, numpy.ones(len(s), bool), w["W_s"], w["W_n"])
        y = s @ w["W_y"].T + w["b_y"]
        seen.append(list(y.argmax(1)))
    return y, len(seen)


def lstm_carry(p, outs, memories):
    return mean_field_forward(p, outs)[0], mean_field_forward(p, memories)[0]


def sequence_forward(w, x, mask, M):
    """One example at a time, on one tape. The flag is an input, and the LSTM is written out."""
    y = numpy.zeros((*mask.shape, len(w["W_y"])))
    rho, N = numpy.zeros((2, *mask.shape))
    tape = []
    for row, length in enumerate(mask.sum(0)):
        mean = numpy.zeros((2, w["W_h"].size))
        for t in range(length):
            state, mean, left, made = mean, 0, 1, []
            while left:
                seen = numpy.append(x[t, row], not made)
                z = (w["W_x"] @ seen + w["b"] + w["W_s"] @ state[0]).reshape(4, -1)
                i, f, g, o = gates = logistic(z[0]), logistic(z[1]), tanh(z[2]), logistic(z[3])
                c = f * state[1] + i * g
                old, state = state, numpy.array([o * tanh(c), c])
                h = logistic(w["W_h"][0] @ state[0] + w["b_h"][0])
                share = left if left - h <= SLACK or len(made) + 1 == M else h
                made.append((seen, old, gates, state, share))
                mean += share * state
                left -= share
            y[t, row] = w["W_y"] @ mean[0] + w["b_y"]
            N[t, row] = len(made)
            rho[t, row] = len(made) + share
            tape.append((t, row, made, mean))
    return (y, rho, N), (w, tape)


def sequence_backward(dy, drho, memo):
    w, tape = memo
    dw = {name: 0 * w[name] for name in w}
    later = 0
    for t, row, made, mean in tape[::-1]:
        dw["W_y"] += numpy.outer(dy[t, row], mean[0])
        dw["b_y"] += dy[t, row]
        dmean = later + numpy.outer([1, 0], dy[t, row] @ w["W_y"])
        last = made[-1][3]
        later = 0
        for seen, old, (i, f, g, o), state, share in made[::-1]:
            da = (numpy.sum(dmean * (state - last)) - drho) * share * (1 - share)
            da *= state is not last
            dout, dc = share * dmean + later + numpy.outer([da, 0], w["W_h"])
            dc += dout * o * (1 - tanh(state[1]) ** 2)
            written = dc * g * i * (1 - i), dc * old[1] * f * (1 - f), dc * i * (1 - g * g)
            dz = numpy.append(written, dout * state[0] * (1 - o))
            later = numpy.array([dz @ w["W_s"], dc * f])
            dw["W_h"] += da * state[0]
            dw["b_h"] += da
            dw["W_x"] += numpy.outer(dz, seen)
            dw["W_s"] += numpy.outer(dz, old[0])
            dw["b"] += dz
        if t == 0:
            later = 0
    return dw


def rescaled_forward(h, N):
    p = numpy.zeros(len(h))
    p[:N] = h[:N] / h[:N].sum()
    return p


def rescaled_backward(dp, h, N):
    # Each h raises its own p, and lowers every p through the sum. The last h is no exception.
    dh = numpy.zeros(len(h))
    dh[:N] = (dp[:N] - dp @ rescaled_forward(h, N)) / h[:N].sum()
    return dh


def spread_forward(h, states):
    p = numpy.append(h[:-1], 1 - h[:-1].sum())
    return (p @ states**2 - (p @ states) ** 2).sum()


def spread_backward(dspread, h, states):
    # The path through the mean s adds nothing: it has the factor Σ pⁿ (sⁿ − s), which is 0.
    p = numpy.append(h[:-1], 1 - h[:-1].sum())
    gaps = states - p @ states
    dp = dspread * (gaps**2).sum(axis=1)
    return dp - dp[-1], 2 * dspread * p[:, None] * gaps
