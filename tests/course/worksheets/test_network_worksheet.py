"""The worksheet that goes through the weights."""

import math
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from act_numpy.course.worksheets.answer_file import Sheet, Typed
from act_numpy.course.worksheets.marks import mark_sheet
from act_numpy.course.worksheets.network_rules import each_answer
from act_numpy.course.worksheets.network_sheet import ending, network_problem
from act_numpy.course.worksheets.worksheet import NETWORK, worksheet


def with_a_calculator(unit, slip=""):
    """Written apart from the library, and rounded to four places at each line."""

    def r(number):
        return round(number, 4)

    states = []
    h = []
    previous = [unit.s0]
    while len(h) < 3 and sum(h) < 0.99:
        z = r(unit.W_x * unit.x + unit.w_flag * (not h) + unit.b + unit.W_s * previous[-1])
        states.append(r(math.tanh(z)))
        h.append(r(1 / (1 + math.exp(-r(unit.W_h * states[-1] + unit.b_h)))))
        previous.append(states[-1])
    N = len(h)
    p = [*h[:-1], r(1 - sum(h[:-1]))]
    s = r(sum(r(p[n] * states[n]) for n in range(N)))
    y = r(unit.W_y * s + unit.b_y)
    dy = r(y - unit.target)
    ds = r(dy * unit.W_y)
    dh = [r(ds * (state - states[-1]) - unit.tau) for state in states[:-1]] + [0]
    da = [r(dh[n] * r(h[n] * (1 - h[n]))) for n in range(N)]
    dstates = [0] * N
    dz = [0] * (N + 1)
    for n in reversed(range(N)):
        paths = {
            "the mean field": r(p[n] * ds),
            "the halting unit": r(unit.W_h * da[n]),
            "the next update": r(unit.W_s * dz[n + 1]),
        }
        dstates[n] = r(sum(term for path, term in paths.items() if path != slip))
        dz[n] = r(dstates[n] * r(1 - states[n] ** 2))
    answers = {"states": states, "h": h, "N": [N], "p": p, "s": [s], "y": [y]}
    answers["L"] = [r(dy**2 / 2 + unit.tau * (N + p[-1]))]
    gradients = {"b_y": [dy], "W_y": [r(dy * s)], "s": [ds], "h": dh, "a": da}
    gradients |= {"states": dstates, "z": dz[:N], "b_h": [sum(da)], "b": [sum(dz)]}
    gradients["W_h"] = [sum(r(da[n] * states[n]) for n in range(N))]
    gradients["W_x"] = [sum(r(term * unit.x) for term in dz)]
    gradients["w_flag"] = [dz[0]]
    gradients["W_s"] = [sum(r(dz[n] * previous[n]) for n in range(N))]
    answers |= {f"dL/d{name}": numbers for name, numbers in gradients.items()}
    return Sheet({name: Typed(1, "", tuple(numbers)) for name, numbers in answers.items()})


def test_a_person_with_a_calculator_gets_full_marks_on_a_hundred_seeds():
    units = [network_problem(seed) for seed in range(100)]
    for seed, unit in enumerate(units):
        assert mark_sheet(with_a_calculator(unit), NETWORK + seed).all_right, seed
    assert len(set(units)) == 100
    endings = Counter(map(ending, units))
    assert endings.keys() == {"halts at 2", "halts at 3", "ends at the cap"}


def test_a_seed_keeps_its_problem_so_that_old_sheets_can_be_marked():
    assert tuple(vars(network_problem(7)).values()) == (
        -0.6,
        0.5,
        0.3,
        0.8,
        -1.5,
        -1.2,
        2,
        -0.5,
        1.5,
        0.2,
        -1,
        0.1,
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_keys_gradients_are_finite_differences_of_its_loss(seed):
    unit = network_problem(seed)

    def loss(name, nudge):
        nudged = replace(unit, **{name: getattr(unit, name) + nudge})
        return next(answer for asked, answer, _ in each_answer(nudged, {}) if asked == "L")

    for name in "W_x", "w_flag", "b", "W_s", "W_h", "b_h", "W_y", "b_y":
        slope = (loss(name, 1e-6) - loss(name, -1e-6)) / 2e-6
        assert worksheet(NETWORK + seed).key[f"dL/d{name}"] == pytest.approx(slope, abs=1e-7)


@pytest.mark.parametrize("path", ["the mean field", "the halting unit", "the next update"])
@pytest.mark.parametrize("seed", range(12))
def test_a_missing_path_is_named_and_costs_one_line_of_the_follow_through(path, seed):
    marking = mark_sheet(with_a_calculator(network_problem(seed), slip=path), NETWORK + seed)
    assert marking.first_wrong.question.name == "dL/dstates"
    assert marking.first_wrong.remark == f"you left out the path through {path}"
    assert marking.score < marking.follow_through == 19


def retyped(sheet, change):
    answers = sheet.answers.items()
    return Sheet({name: Typed(1, "", tuple(map(change, typed.numbers))) for name, typed in answers})


FILLERS = {
    "zeros": (lambda line: 0, 0),
    "nearly zeros": (lambda line: 0.001 + line / 1e5, 2),
    "ones": (lambda line: 1, 2),
    "halves": (lambda line: 0.5, 2),
}


@pytest.mark.parametrize("start", ["nothing", "N = 1", "the forward pass"])
@pytest.mark.parametrize("filler", FILLERS)
def test_follow_through_needs_real_work(filler, start):
    fill, most = FILLERS[filler]
    for problem in [*range(NETWORK, NETWORK + 6), *range(6)]:
        key = worksheet(problem).key
        answers = {name: (fill(line),) for line, name in enumerate(key)}
        if start == "N = 1":
            answers["N"] = (1,)
        if start == "the forward pass":
            answers |= {name: tuple(key[name]) for name in key if not name.startswith("dL")}
        sheet = Sheet({name: Typed(1, "", numbers) for name, numbers in answers.items()})
        marking = mark_sheet(sheet, problem)
        assert marking.follow_through - marking.score <= most, problem


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("decimals", [1, 2])
def test_an_answer_that_is_only_rounded_too_far_is_told_so(seed, decimals):
    right = with_a_calculator(network_problem(seed))
    marking = mark_sheet(retyped(right, lambda number: round(number, decimals)), NETWORK + seed)
    wrong = [mark for mark in marking.marks if mark.status == "wrong" and any(mark.typed.numbers)]
    assert {mark.verdict for mark in wrong} == {"wrong: rounded too far: keep four decimals"}
    assert "It is only rounded too far" in str(marking) and "The rule" not in str(marking)


def test_a_wrong_answer_with_two_decimals_is_not_called_rounded():
    right = with_a_calculator(network_problem(1))
    marking = mark_sheet(retyped(right, lambda number: round(number + 0.123, 2)), NETWORK + 1)
    assert marking.first_wrong.remark == "look at update 1"


def test_the_decimals_are_asked_for_before_the_first_question(cli):
    paths = cli("worksheet", "--network", "--seed=7", "--json").json
    for page in "problem", "printable", "answers":
        text = Path(paths[page]).read_text("utf-8")
        assert text.index("four decimals") < text.index("the state after each update")


@pytest.mark.parametrize("name", ["dL/dWx", "dL/dW_{x}", "∂L/∂W_{x}", "dWx", "DL/DW_X", "dW{x}"])
def test_a_weights_name_as_people_type_it(cli, name):
    (answer,) = worksheet(NETWORK + 7).key["dL/dW_x"]
    Path("a.txt").write_text(f"seed = network 7\n{name} = {answer:.4f}", "utf-8")
    assert cli("worksheet", "--mark=a.txt", "--json").json["score"] == 1


def test_every_sum_in_the_key_is_right():
    lines = worksheet(NETWORK + 2).working.splitlines()
    sums = [line.split(" = ")[-2:] for line in lines if re.search(r"[\d)²] = −?[\d.]+$", line)]
    sums = [(left, right) for left, right in sums if "∂" not in left]
    assert len(sums) > 25
    signs = str.maketrans({"−": "-", "×": "*", "½": "0.5*", "²": "**2"})
    functions = {"tanh": math.tanh, "σ": lambda a: 1 / (1 + math.exp(-a))}
    for left, right in sums:
        assert abs(eval(f"{left} - ({right})".translate(signs), functions)) < 3e-4, left


def test_write_fill_in_and_mark(cli):
    paths = cli("worksheet", "--network", "--seed=7", "--json").json
    assert "dL/dW_s" in Path(paths["printable"]).read_text("utf-8")
    answers = Path(paths["key"]).read_text("utf-8").split("```")[1]
    sheet = Path(paths["answers"])
    sheet.write_text(sheet.read_text("utf-8") + answers.replace("dL/dW", "dW"), "utf-8")
    marking = cli("worksheet", "--mark", sheet, "--seed=7", "--json").json
    assert (marking["score"], marking["seed"], marking["network"]) == (20, 7, True)
    sheet.write_text(answers, "utf-8")
    assert cli("worksheet", "--mark", sheet, "--seed=7", "--network").code == 0


def rules_answers(unit, given):
    return {name: answer for name, answer, _ in each_answer(unit, given)}


def test_later_answers_follow_from_the_students_own_n():
    unit = network_problem(1)
    right = rules_answers(unit, {})
    assert right["N"] == 3
    assert rules_answers(unit, {"N": 2})["p"] == pytest.approx(
        [right["h"][0], 1 - right["h"][0], 0]
    )


@pytest.mark.parametrize(
    ("slipped", "later"),
    [
        ("states", "h"),
        ("h", "p"),
        ("p", "s"),
        ("s", "y"),
        ("y", "dL/db_y"),
        ("dL/db_y", "dL/ds"),
        ("dL/ds", "dL/dh"),
        ("dL/dh", "dL/da"),
        ("dL/da", "dL/db_h"),
        ("dL/dstates", "dL/dz"),
        ("dL/dz", "dL/db"),
    ],
)
def test_each_answer_follows_from_the_students_own_line_before(slipped, later):
    unit = network_problem(1)
    right = rules_answers(unit, {})
    following = rules_answers(unit, {slipped: 0.9 * right[slipped]})
    assert following[later] != pytest.approx(right[later])
