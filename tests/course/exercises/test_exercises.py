"""The catalogue: right answers pass, no wrong one does, and known mistakes are named."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import act_numpy as act
from act_numpy.course.exercises.catalogue import (
    EXERCISE_OF,
    EXERCISES,
    MAIN_PATH,
    chosen_exercises,
)
from act_numpy.course.exercises.checking.judging import faults_in, mistaken_versions
from act_numpy.course.exercises.reference import SOURCE, right_functions
from act_numpy.guards.limits import InputError
from tests.course.exercises.mutants import mutants
from tools.solutions import solutions

ROOT = Path(__file__).parents[3]
ANOTHER_HAND = Path(__file__).with_name("another_hand.py")
OURS = right_functions()


def each(exercises):
    return pytest.mark.parametrize("exercise", exercises, ids=lambda exercise: exercise.name)


def questions_in(exercise, fault):
    return {slip.question for slip in exercise.slips if slip.question in fault}


def test_the_reference_solutions_are_the_chapters_functions():
    assert SOURCE == solutions(), "stale: run `make tutorials`"


@each([exercise for exercise in EXERCISES if not exercise.source])
def test_ours_is_right_even_when_strict(exercise):
    assert not any(faults_in(exercise, OURS, strict=True).values())


@each([e for e in EXERCISES if e.chapter in MAIN_PATH or e.number in (7, 9, 10, 36)])
def test_another_style_is_right_even_when_strict(exercise):
    names = runpy.run_path(str(ANOTHER_HAND), run_name="my_act")
    assert faults_in(exercise, names, strict=True) == dict.fromkeys(exercise.functions, "")


def test_our_halting_is_the_librarys_on_every_case():
    exercise = EXERCISE_OF["halting_distribution_forward"]
    for case in [*exercise.cases, *exercise.edges]:
        arguments = np.array(case["h"]), case.get("epsilon", 0.01)
        (p, R), N = OURS["halting_distribution_forward"](*arguments)
        library, _ = act.halting_distribution_forward(*arguments)
        assert np.allclose([*p, R, N], [*library.p, library.remainder, library.n_updates])


@pytest.mark.parametrize("case", EXERCISE_OF["sequence_forward"].cases)
def test_our_sequence_is_the_librarys_network(case):
    w, x, mask, M = (case[name] for name in ("w", "x", "mask", "M"))
    outputs, H = w["W_y"].shape
    network = act.Network("lstm", x.shape[2], H, outputs, act.ACT(max_updates=M))
    out, library_cache = network.forward(w, x, mask)
    (y, rho, N), cache = OURS["sequence_forward"](w, x, mask, M)
    assert np.allclose(y, out.y) and np.allclose(rho, out.ponder)
    assert np.array_equal(N, out.n_updates)

    dy = np.random.default_rng(0).normal(size=y.shape)
    dw = OURS["sequence_backward"](dy, 0.3, cache)
    library_dw = network.backward(dy, np.full(mask.shape, 0.3), library_cache)
    assert [name for name in w if not np.allclose(dw[name], library_dw[name])] == []


@each(EXERCISES)
def test_each_slip_is_caught_and_gets_its_own_question_alone(exercise):
    code = "".join(
        exercise.definition(c).text for c in exercise.calls if c.function in exercise.functions
    )
    assert [slip.right for slip in exercise.slips if code.count(slip.right) != 1] == []
    assert all("?" in slip.question for slip in exercise.slips)
    assert len(exercise.slips) >= 2 or exercise.chapter not in MAIN_PATH
    for call in exercise.calls:
        for question, names in mistaken_versions(exercise, call):
            assert questions_in(exercise, faults_in(exercise, names)[call.function]) == {question}


SAME_FUNCTION = re.compile(
    r"step_forward, for: M ->"  # the loop ends at n == M anyway
    r"|step_backward, h: .* -> record\['p'\]"  # p is h wherever dh is not 0
    r"|add_by_halting, break:"  # with no column running, further updates change nothing
    r"|sequence_forward, (break:|spent:)"  # updates after the halt get p = 0
    r"|sequence_forward, (H: w.'W_s'. -> w.'W_[hy]'|y: w.'b_y'. -> w.'W_y')"  # the same size
    r"|dremainder: ponder_cache ->"  # that cache is empty
    r"|for: caches -> (dstates|dh)$|B: x -> targets$|C: top -> bottom$"  # they are as long
    r"|cost_forward, n: h -> losses$|cost_backward, C: p -> costs$"  # they have one shape
    r"|: (A -> softmax_cache|softmax_cache -> A)$"  # that cache is A
)


@each(EXERCISES)
@pytest.mark.slow
def test_no_mutant_of_a_right_answer_passes(exercise):
    written = exercise.functions[:1] if exercise.source else exercise.functions
    code = "\n".join(exercise.definition(c).text for c in exercise.calls if c.function in written)
    unnoticed = []
    for name, mutant in mutants(code, written):
        exec(mutant, names := dict(right_functions(exercise.code)))
        faults = faults_in(exercise, names)
        if not (any(faults[function] for function in written) or SAME_FUNCTION.search(name)):
            unnoticed.append(name)
    assert not unnoticed, "\n".join(unnoticed)


def puzzles():
    """Each one's function and mend, with any right function that the page gives above it."""
    page = (ROOT / "tutorials/find-the-bug.md").read_text("utf-8")
    (given,) = re.findall(r"```python\n(def loss_forward.*?)```", page, re.S)
    found = re.findall(r"\*\*\d+\.\*\*\n\n```python\n(.*?)```.*?```diff\n(.*?)```", page, re.S)
    assert len(found) == page.count("```diff") == 17
    return [(given, code, mend) for code, mend in found]


@pytest.mark.parametrize(("given", "code", "mend"), puzzles(), ids=range(1, 18))
def test_each_puzzle_is_a_known_slip_and_its_mend_works(given, code, mend):
    function = re.match(r"def (\w+)", code)[1]
    exercise = EXERCISE_OF[function]

    def fault_of(code):
        exec(given + code, names := dict(OURS))
        return faults_in(exercise, names)[function]

    assert len(questions_in(exercise, fault_of(code))) == 1
    old, *new = [line[1:] for line in mend.splitlines()]
    assert fault_of(code.replace(old, "\n".join(new))) == ""


def test_the_manual_lists_every_exercise_with_its_points():
    page = (ROOT / "docs/lab.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d+) \| (`.*) \|$", page, re.M)
    listed = [
        (int(chapter), name, int(points))
        for chapter, row in rows
        for name, points in re.findall(r"`(\d+ \w+)` \((\d+)\)", row)
    ]
    assert listed == [(e.chapter, e.name, e.points) for e in EXERCISES]


def test_the_first_ten_keep_their_points_and_no_number_is_used_twice():
    points = {exercise.number: exercise.points for exercise in EXERCISES}
    assert len(points) == len(EXERCISES)
    assert [points[number] for number in range(1, 11)] == [10, 15, 10, 10, 10, 10, 5, 10, 10, 10]


@pytest.mark.parametrize("choice", ["9=30 1-10", "1-10 9=30", "1-10=10 9=30", "#\r1–10, 9 = 30"])
def test_points_that_are_given_hold_whatever_the_order(choice):
    points = {exercise.number: exercise.points for exercise in chosen_exercises(choice)}
    assert (len(points), points[8], points[9]) == (10, 10, 30)


def test_chapters_and_numbers_add_up():
    chosen = chosen_exercises("9 2=1", "4-5")
    assert [(e.number, e.points) for e in chosen] == [(15, 6), (2, 1), (3, 10), (4, 10), (9, 10)]


@pytest.mark.parametrize(
    "choice", [("99", None), ("5-2", None), ("", None), (None, "13"), (None, "x")]
)
def test_a_choice_of_nothing_is_refused(choice):
    with pytest.raises(InputError, match="choice of|no exercise is chosen"):
        chosen_exercises(*choice)
