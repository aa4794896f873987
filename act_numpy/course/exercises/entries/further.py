"""The exercises of the further chapters."""

import numpy as np

from act_numpy.course.exercises.form import Case, Exercise, Slip, tenths

ATTENTION = {"W_q": tenths(2, 3, seed=1), "W_k": tenths(2, 3, seed=5), "W_v": tenths(3, 3, seed=2)}
THIN = {"W_q": tenths(1, 2, seed=1), "W_k": tenths(1, 2, seed=5), "W_v": tenths(1, 2, seed=2)}


def sequences(lengths: list[int], inputs: int, H: int, outputs: int, b_h: float, M: int) -> Case:
    """The padding is not 0, so a function that reads it goes wrong."""
    T = max(lengths)
    w = {
        "W_x": tenths(4 * H, inputs + 1),
        "b": tenths(4 * H, seed=1),
        "W_s": tenths(4 * H, H, seed=2),
        "W_h": 20 * tenths(1, H, seed=3),
        "b_h": np.array([b_h]),
        "W_y": tenths(outputs, H, seed=7),
        "b_y": tenths(outputs, seed=8),
    }
    x = tenths(T, len(lengths), inputs, seed=6)
    mask = np.arange(T)[:, None] < lengths
    return {"w": w, "x": x, "mask": mask, "M": M, "drho": M / 20}


SEQUENCES = [
    sequences([1], inputs=1, H=1, outputs=1, b_h=9.0, M=3),  # N = 1
    sequences([1], inputs=2, H=1, outputs=1, b_h=0.5, M=4),
    sequences([2], inputs=1, H=2, outputs=1, b_h=-6.0, M=3),  # the cap ends each step
    sequences([1, 2], inputs=3, H=1, outputs=2, b_h=0.5, M=1),
    sequences([3, 1, 2, 3], inputs=5, H=2, outputs=6, b_h=-2.0, M=7),  # N goes from 1 to the cap
]

EXERCISES = [
    Exercise(
        number=28,
        chapter=11,
        points=10,
        forward="s, cache = lstm_cell_forward(u, s_prev, W_s)",
        backward="du, ds_prev, dW_s = lstm_cell_backward(ds, cache)",
        cases=[
            {
                "u": tenths(B, 4 * H),
                "s_prev": tenths(B, 2 * H, seed=1),
                "W_s": tenths(4 * H, H, seed=2),
            }
            for B, H in [(3, 2), (2, 1)]
        ],
        slips=[Slip("The memory is used twice. Where is the second use?", "dc_next + ", "")],
    ),
    Exercise(
        number=7,
        chapter=11,
        points=5,
        forward="out, memory = lstm_carry(p, outs, memories)",
        cases=[
            {"p": [0.2, 0.3, 0.5], "outs": tenths(3, 2), "memories": tenths(3, 2, seed=4)},
            {"p": [1.0], "outs": tenths(1, 3), "memories": tenths(1, 3, seed=4)},
        ],
        slips=[
            Slip(
                "The memory is part of the state. Do you average it with p?",
                "p @ memories",
                "memories[-1]",
                "memories.mean(axis=0)",
            )
        ],
    ),
    Exercise(
        number=36,
        chapter=11,
        points=30,
        forward="(y, rho, N), cache = sequence_forward(w, x, mask, M)",
        backward="dw = sequence_backward(dy, drho, cache)",
        cases=SEQUENCES,
        slips=[
            Slip("Which updates of a step see a flag of 1?", "1 if n == 0 else 0", "0", "1"),
            Slip(
                "Every step has a first update. Does each get the flag?",
                "if n == 0",
                "if n == t == 0",
            ),
            Slip(
                "What are y, rho and N where the mask is False?",
                "enumerate(mask)",
                "enumerate(np.ones_like(mask))",
            ),
            Slip(
                "The memory is part of the state. Do you average it with p?",
                "carried[real] = mean",
                "carried[real] = np.hstack([mean[:, :H], s[:, H:]])",
                "carried[real] = np.hstack("
                "[mean[:, :H], np.array(states)[N[t, real] - 1, range(len(s)), H:]])",
            ),
            Slip("Which state does the next step start from?", "= mean\n", "= s\n", "= 0\n"),
            Slip(
                "How many updates may a step make, if its h stay small?",
                "range(M)",
                "range(100)",
                "range(M + 1)",
            ),
            Slip(
                "If the first h uses up the budget, what are N and R?",
                "N[t, real] + R",
                "N[t, real] + R * (N[t, real] > 1)",
            ),
            Slip("Must the loop end when one has halted, or when all have?", ".all()", ".any()"),
            Slip(
                "Which half of the state does the halting unit read?",
                "unit_forward(s[:, :H]",
                "unit_forward(s[:, H:]",
            ),
            Slip(
                "The mean state has two uses. Where is the next step's?",
                "dcarried[real] = from_next",
                "pass",
            ),
            Slip(
                "The memory is handed on too. Does its gradient come back?",
                "dmean = dcarried[real]",
                "dmean = dcarried[real] * (np.arange(2 * H) < H)",
            ),
            Slip(
                "Which updates give the flag's column of W_x a gradient?",
                "du_here.sum(axis=0)",
                "du.sum(axis=0)",
                "0",
            ),
            Slip("A state has three uses. Where is the halting unit's?", "+= from_halting", "+= 0"),
            Slip("A state has three uses. Where is the next update's?", " + from_next", ""),
            Slip("How does drho reach h?", "(dp, drho,", "(dp, 0,"),
            Slip("Every update used u. Do you add up its gradients?", "du +=", "du ="),
            Slip("Every step used W_y. Do you add up its gradients?", '["W_y"] +=', '["W_y"] ='),
        ],
    ),
    Exercise(
        number=29,
        chapter=12,
        points=6,
        forward="s, cache = slow_cell_forward(u, s_prev, W_s)",
        backward="du, ds_prev, dW_s = slow_cell_backward(ds, cache)",
        cases=[
            {"u": tenths(B, H), "s_prev": tenths(B, H, seed=1), "W_s": tenths(H, H, seed=2)}
            for B, H in [(2, 3), (3, 1)]
        ],
        slips=[Slip("s_prev is used twice. Where is the second use?", " + 0.25 * ds", "")],
    ),
    Exercise(
        number=30,
        chapter=14,
        points=2,
        forward="bits = bits_for(y, target)",
        cases=[{"y": tenths(4), "target": 2}, {"y": tenths(3, seed=1), "target": 0}],
        edges=[{"y": [800.0, 799.0, -800.0], "target": 1}],
        slips=[
            Slip("Which logarithm gives bits?", " / np.log(2)", ""),
            Slip("exp overflows on large logits. What may you subtract first?", " - y.max()", ""),
        ],
    ),
    Exercise(
        number=31,
        chapter=15,
        points=2,
        forward="new_tau = next_tau(tau, error, target, iterations)",
        cases=[
            {"tau": tau, "error": error, "target": 0.02, "iterations": iterations}
            for tau, error, iterations in [
                (0.01, 0.003, 200),
                (0.1, 0.9, 500),
                (0.9, 0.0, 200),
                (0.005, 0.9, 200),
            ]
        ],
        slips=[Slip("How low may the room go?", "max(-1, 1 - error / aim)", "1 - error / aim")],
    ),
    Exercise(
        number=32,
        chapter=15,
        points=6,
        forward="log_p, cache = geometric_forward(a)",
        backward="da = geometric_backward(dlog_p, cache)",
        cases=[{"a": tenths(4)}, {"a": tenths(1)}],
        edges=[{"a": [38.0, -800.0, 0.0]}],
        slips=[
            Slip("What is λ at the cap?", "log_lam[-1] = 0", ""),
            Slip(
                "For a large a, 1 − λ rounds to 0. How do you get its logarithm from a?",
                "-np.logaddexp(0, a)",
                "np.log(1 - np.exp(log_lam))",
            ),
        ],
    ),
    Exercise(
        number=33,
        chapter=16,
        points=4,
        forward="A, cache = softmax_forward(Z)",
        backward="dZ = softmax_backward(dA, cache)",
        cases=[{"Z": tenths(3, 4)}, {"Z": tenths(2, 3, seed=2)}],
        edges=[{"Z": [[800.0, 799.0], [-800.0, -798.0]]}],
        slips=[
            Slip(
                "exp overflows on large scores. What may you subtract from each row first?",
                " - Z.max(axis=1, keepdims=True)",
                "",
                " - Z.max()",
            ),
            Slip("A score moves every share of its row. Where are the others?", " - mean", ""),
        ],
    ),
    Exercise(
        number=34,
        chapter=16,
        points=10,
        forward="read, cache = attention_forward(s, W_q, W_k, W_v)",
        backward="ds, dW_q, dW_k, dW_v = attention_backward(dread, cache)",
        cases=[ATTENTION | {"s": tenths(4, 3)}, THIN | {"s": tenths(1, 2)}],
        slips=[
            Slip("A key is read by a column of Z. Which way round is dZ?", "dZ.T @ Q", "dZ @ Q"),
            Slip(
                "Do you divide by the root of a key's size, or of a state's?",
                "K.shape[1]",
                "s.shape[1]",
            ),
            Slip(
                "Forward divides the scores by a root. Where is that factor in backward?",
                "dZ = softmax_backward(dA, softmax_cache)",
                "dZ = softmax_backward(dA, softmax_cache) * root",
            ),
        ],
    ),
    Exercise(
        number=35,
        chapter=16,
        points=8,
        forward="s, cache = block_forward(w, s_prev, running)",
        backward="ds_prev, dw = block_backward(ds, cache)",
        cases=[
            {
                "w": ATTENTION | {"W_s": tenths(3, 3, seed=6)},
                "s_prev": tenths(4, 3),
                "running": [True, False, True, True],
            },
            {
                "w": THIN | {"W_v": tenths(2, 2), "W_s": tenths(2, 2, seed=1)},
                "s_prev": tenths(1, 2),
                "running": [True],
            },
        ],
        slips=[
            Slip("Where does a halted token's gradient go?", " + from_being_kept", ""),
            Slip(
                "The others still read a halted token. Does it get that gradient?",
                " + from_attention",
                " + from_attention * running[:, None]",
            ),
        ],
    ),
]
