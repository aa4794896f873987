"""The exercises of chapters 4 to 7: ACT, for one example at a time."""

from act_numpy.course.exercises.form import Case, Exercise, Slip, tenths

HALTING = "(p, R), N = halting_distribution_forward(h, epsilon)"
ACTIVATIONS: list[Case] = [
    {"h": [0.1, 0.3, 0.4, 0.4]},
    {"h": [0.6, 0.6, 0.3]},
    {"h": [0.995, 0.5]},  # N = 1
    {"h": [0.5, 0.495, 0.5]},  # the sum lands in [1 − ε, 1)
    {"h": [0.1, 0.2, 0.15]},  # the cap ends the step
    {"h": [0.2]},
    {"h": [0.5, 0.48, 0.3]},  # the sum falls just short of 1 − ε
    {"h": [0.05, 0.2, 0.15, 0.52, 0.45, 0.9, 0.7], "epsilon": 0.1},
]
THREE_STATES = {"states": [[0.5], [3.0], [-1.5]], "target": 0.8, "tau": 0.3}
ONE_UNIT = {"W_x": 0.3, "b": 0.1, "W_s": 0.6, "W_h": -2.0, "b_h": 0.8}
STEP: Case = {"w": ONE_UNIT | {"W_y": 1.5, "b_y": 0.2}, "x": 1.7, "s_start": 0.25, "drho": 0.13}

EXERCISES = [
    Exercise(
        number=15,
        chapter=4,
        points=6,
        forward="h, cache = halting_unit_forward(s, W_h, b_h)",
        backward="ds, dW_h, db_h = halting_unit_backward(dh, cache)",
        cases=[
            {"s": tenths(2, 3), "W_h": tenths(1, 3, seed=1), "b_h": [0.4]},
            {"s": tenths(3, 1), "W_h": [[0.7]], "b_h": [-0.3]},
        ],
        edges=[{"s": [[1.0], [-1.0]], "W_h": [[800.0]], "b_h": [0.4]}],
        slips=[
            Slip("a is a column. How do you make h a plain vector?", "a[:, 0]", "a"),
            Slip("A large a must give an h near 1. Which sign goes into exp?", "(-a[", "(a["),
            Slip(
                "exp(a) overflows for a large a. Which form of the sigmoid is safe?",
                "1 / (1 + np.exp(-a[:, 0]))",
                "np.exp(a[:, 0]) / (1 + np.exp(a[:, 0]))",
            ),
            Slip(
                "dh is a plain vector. Is the h in your cache one too?",
                "da = ",
                "h = h[:, None]; da = ",
            ),
            Slip("What is the slope of the sigmoid?", " * h * (1 - h)", "", " * (1 - h**2)"),
        ],
    ),
    Exercise(
        number=2,
        chapter=4,
        points=15,
        forward=HALTING,
        cases=ACTIVATIONS,
        edges=[{"h": [0.5, 0.25, 0.5], "epsilon": 0.25}],  # exactly 1 − ε, in binary too
        slips=[
            Slip("Does your N count the last update?", "return (p, R), N", "return (p, R), N - 1"),
            Slip("You ignore epsilon. Where should it enter the test?", "(), epsilon)", "())"),
            Slip(
                "You go on when the sum is exactly 1 − ε. Is reaching it not enough?",
                "has_halted(h[:N].sum(), epsilon)",
                "h[:N].sum() > 1 - epsilon",
            ),
            Slip(
                "What does the last update get, when the cap ends the step?",
                "p[N - 1] = R",
                "p[N - 1] = R if has_halted(h[:N].sum(), epsilon) else h[N - 1]",
            ),
            Slip(
                "What does the last update get, when it asks for less than is left?",
                "p[N - 1] = R",
                "p[N - 1] = min(R, h[N - 1])",
                "p[N - 1] = R if N == M else min(R, h[N - 1])",
            ),
            Slip(
                "What is N if the sum never reaches 1 − ε? And what does argmax say then?",
                "R = 1 -",
                "N = np.argmax(has_halted(h.cumsum(), epsilon)) + 1; R = 1 -",
            ),
            Slip(
                "With N = 1, nothing is spent before the last update. What is R then?",
                "h[: N - 1].sum()",
                "h.cumsum()[N - 2]",
            ),
        ],
    ),
    Exercise(
        number=3,
        chapter=4,
        points=10,
        forward=HALTING,
        forward_is_given=True,
        backward="dh = halting_distribution_backward(dp, dR, N)",
        cases=[case | {"dR": 0.25} for case in ACTIVATIONS],
        slips=[
            Slip("What an early h takes, R loses. Where is that path?", " - dR", ""),
            Slip("Does a larger early h raise R, or lower it?", " - dR", " + dR"),
            Slip("R is also the last p. Where is that use?", "dp[N - 1] + ", ""),
            Slip("R is also an output of its own. Where is dremainder?", " + dremainder", ""),
            Slip("Does a larger early h raise R, or lower it?", "] + dremainder", "] - dremainder"),
            Slip("The step may end before the array does. Which p is R?", "dp[N - 1]", "dp[-1]"),
            Slip(
                "The last h has a gradient. Is its value in any line of the forward pass?",
                "return dh",
                "dh[N - 1] = dp[N - 1]; return dh",
                "dh[N - 1] = -dremainder; return dh",
            ),
        ],
    ),
    Exercise(
        number=4,
        chapter=5,
        points=10,
        forward="s, cache = mean_field_forward(p, states)",
        backward="dp, dstates = mean_field_backward(ds, cache)",
        cases=[
            {"p": [0.2, 0.3, 0.5], "states": tenths(3, 2)},
            {"p": [1.0], "states": tenths(1, 3)},
            {"p": [[0.2, 0.9], [0.3, 0.1], [0.5, 0.0]], "states": tenths(3, 2, 4)},
            {"p": [[0.4], [0.6]], "states": tenths(2, 1, 1)},
        ],
        slips=[
            Slip("You divide by N. What do the p add up to already?", "np.sum(p", "np.mean(p"),
            Slip("That is the last state. Where are the others?", "] * states", "] * states[-1]"),
            Slip("That serves one example. Which axis has the entries in a batch?", "=-1", "=1"),
            Slip(
                "How much of ds does each state get?",
                "p[..., None] * ds",
                "np.ones_like(states) * ds",
            ),
        ],
    ),
    Exercise(
        number=16,
        chapter=6,
        points=2,
        forward="rho, cache = ponder_cost_forward(N, remainder)",
        backward="dremainder = ponder_cost_backward(drho, cache)",
        cases=[
            {"N": 3, "remainder": 0.4},
            {"N": [1, 4], "remainder": [1.0, 0.2]},
            {"N": [2], "remainder": [0.7]},
        ],
        slips=[
            Slip("N alone has no slope. What does the ponder add to it?", "N + R", "N"),
            Slip("What is the slope of N + R with respect to R?", "return drho", "return -drho"),
            Slip("What does the chain rule multiply that slope by?", "return drho", "return 1"),
        ],
    ),
    Exercise(
        number=5,
        chapter=6,
        points=10,
        forward="(loss, N), cache = loss_forward(h, states, target, tau)",
        backward="dh = loss_backward(dloss, cache)",
        cases=[
            THREE_STATES | {"h": h, "dloss": 2.0}
            for h in ([0.4, 0.1, 0.7], [0.6, 0.7, 0.2], [0.995, 0.3, 0.6], [0.1, 0.2, 0.3])
        ]
        + [{"h": [0.4], "states": [[2.0]], "target": -0.5, "tau": 0.1}],
        slips=[
            Slip("What factor stands before the square?", "0.5 * ", ""),
            Slip("What does τ multiply: N, or N + R?", "** 2 + tau * rho", "** 2 + tau * N"),
            Slip("Does a larger early h raise ρ, or lower it?", "dloss * tau", "-dloss * tau"),
            Slip("Where is the time penalty's share of dh?", "dloss * tau", "0"),
            Slip("Does dloss reach the ponder too?", "dloss * tau", "tau"),
            Slip("Does dloss reach the task loss too?", "dloss * (s", "(s"),
            Slip(
                "Raising an early h takes a share from the last state. Where is that loss?",
                "(dp, dremainder, N)",
                "(dp, dremainder - dp[N - 1], N)",
            ),
            Slip(
                "The formula holds for n < N only. What is the last h's gradient?",
                "(dp, dremainder, N)",
                "(dp, dremainder, N) - dremainder * (np.arange(len(dp)) == N - 1)",
            ),
        ],
    ),
    Exercise(
        number=17,
        chapter=7,
        points=20,
        forward="mean, rho, records = step_forward(w, x, s_start, M)",
        backward="ds_start, dw = step_backward(w, dmean, drho, records)",
        cases=[
            STEP,
            STEP | {"M": 2},
            STEP | {"M": 1},
            STEP | {"x": -9.0, "s_start": -0.5},
            STEP | {"w": STEP["w"] | {"W_s": -0.7}},
        ],
        edges=[STEP | {"w": ONE_UNIT | {"W_h": 0.0, "b_h": 5.0}}],  # h lands in [1 − ε, 1)
        slips=[
            Slip("What is the last update's p?", "1 - spent if is_last else h", "h"),
            Slip("What ends a step whose h stay small?", " or n == M", ""),
            Slip(
                "How many updates does a cap of M allow?",
                "records = []",
                "records = []; M += 1",
                "records = []; M = max(1, M - 1)",
            ),
            Slip(
                "Does each update start from the state of the one before?",
                "s_prev = s\n",
                's_prev = records[0]["s_prev"] if records else s\n',
            ),
            Slip("ρ is N + R. Does your N count every update?", "n + p", "n - 1 + p"),
            Slip("ρ is N + R. Is R the last h, or the last p?", "rho = n +", "rho = h - p + n +"),
            Slip("Does the test for halting count this update's h?", "(spent + h)", "(spent)"),
            Slip("Must the h reach 1, or 1 − ε?", "has_halted(spent + h)", "spent + h >= 1"),
            Slip("Which state does the halting unit read?", '["W_h"] * s +', '["W_h"] * s_prev +'),
            Slip("Does a step hand on its last state, or the mean?", "return mean", "return s"),
            Slip("Is a record's s_prev the state before its update?", "s_prev=s_prev", "s_prev=s"),
            Slip("Which update must backward visit first?", "reversed(records)", "records"),
            Slip("Every update needs the mean's ds. Do you overwrite it?", "ds_n =", "ds = ds_n ="),
            Slip("What lies between h and W_h?", "da = dh * h * (1 - h)", "da = dh"),
            Slip("What must each gradient start from?", "dict.fromkeys(w, 0.0)", "dict(w)"),
            Slip("A state has three uses. Where is the halting unit's?", ' + w["W_h"] * da', ""),
            Slip("Which gradient does W_h pass back: dh, or da?", '["W_h"] * da', '["W_h"] * dh'),
            Slip("A state has three uses. Where is the next update's?", ' + w["W_s"] * dz', ""),
            Slip("How much of ds does each state get?", 'record["p"] * ds', "ds", "h * ds"),
            Slip("Does a larger early h raise ρ, or lower it?", "- tau", "+ tau"),
            Slip("Where is the time penalty's share of dh?", " - tau", ""),
            Slip("Is the last h used in the forward pass?", "0 if record is last else ", ""),
            Slip("Who loses the share that an early state gains?", '(s - last["s"])', "s"),
            Slip("Which state did W_s multiply?", 'dz * record["s_prev"]', "dz * s"),
            Slip(
                "What lies between the starting state and z?",
                'return w["W_s"] * ',
                "return ",
                "return ds_n + 0 * ",
            ),
        ],
    ),
]
