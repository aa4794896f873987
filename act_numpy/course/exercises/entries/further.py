"""The exercises of the further chapters."""

from act_numpy.course.exercises.form import Exercise, Slip, tenths

ATTENTION = {"W_q": tenths(2, 3, seed=1), "W_k": tenths(2, 3, seed=5), "W_v": tenths(3, 3, seed=2)}

EXERCISES = [
    Exercise(
        number=28,
        chapter=11,
        points=10,
        forward="s, cache = lstm_cell_forward(u, s_prev, W_s)",
        backward="du, ds_prev, dW_s = lstm_cell_backward(ds, cache)",
        cases=[{"u": tenths(3, 8), "s_prev": tenths(3, 4, seed=1), "W_s": tenths(8, 2, seed=2)}],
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
        number=29,
        chapter=12,
        points=6,
        forward="s, cache = slow_cell_forward(u, s_prev, W_s)",
        backward="du, ds_prev, dW_s = slow_cell_backward(ds, cache)",
        cases=[{"u": tenths(2, 3), "s_prev": tenths(2, 3, seed=1), "W_s": tenths(3, 3, seed=2)}],
        slips=[Slip("s_prev is used twice. Where is the second use?", " + 0.25 * ds", "")],
    ),
    Exercise(
        number=30,
        chapter=14,
        points=2,
        forward="bits = bits_for(y, target)",
        cases=[{"y": tenths(4), "target": 2}],
        slips=[Slip("Which logarithm gives bits?", "np.log2", "np.log")],
    ),
    Exercise(
        number=31,
        chapter=15,
        points=2,
        forward="new_tau = next_tau(tau, error, target, iterations)",
        cases=[
            {"tau": tau, "error": error, "target": 0.02, "iterations": 200}
            for tau, error in [(0.01, 0.003), (0.1, 0.9), (0.9, 0.0), (0.005, 0.9)]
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
        slips=[Slip("What is λ at the cap?", "lam[-1] = 1", "")],
    ),
    Exercise(
        number=33,
        chapter=16,
        points=4,
        forward="A, cache = softmax_forward(Z)",
        backward="dZ = softmax_backward(dA, cache)",
        cases=[{"Z": tenths(3, 4)}],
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
        cases=[ATTENTION | {"s": tenths(4, 3)}],
        slips=[
            Slip("A key is read by a column of Z. Which way round is dZ?", "dZ.T @ Q", "dZ @ Q")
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
            }
        ],
        slips=[Slip("Where does a halted token's gradient go?", " + from_being_kept", "")],
    ),
]
