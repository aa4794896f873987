import numpy as np
import pytest

from act_numpy.course.worksheets.marks import mark_file
from act_numpy.course.worksheets.step_sheet import worksheet_problem
from act_numpy.course.worksheets.trace import Problem, trace
from act_numpy.course.worksheets.worksheet import worksheet, write_worksheet
from act_numpy.guards.limits import MAX_SEED, InputError

# Worked out independently of the library, for the problem in the first test.
ANSWERS = """seed = 7
N = 3
R = 0.1
p = 0.8 0.1 0.1 0
s = 4.2
rho = 3.1
L = 0.63
dL/ds = -0.8
dL/dp = -4 1.6 -3.2 0
dL/dR = -3.1
dL/dh = -0.9 4.7 0 0
"""


@pytest.fixture
def mark(tmp_path):
    def call(content, seed=None):
        path = tmp_path / "typed.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return mark_file(path, seed)

    return call


def test_a_seed_keeps_its_problem_so_that_old_sheets_can_be_marked():
    assert worksheet_problem(7) == Problem((0.8, 0.1, 0.9, 0.4), (5, -2, 4, -3), 5, 0.1)


def test_problems_differ_and_are_friendly_and_far_from_a_discontinuity():
    seeds = [*range(300), MAX_SEED]
    problems = [worksheet_problem(seed) for seed in seeds]
    results = [trace(problem) for problem in problems]
    assert len(set(problems)) == len(problems)
    assert {result.n_updates for result in results} == {3, 4}
    for seed, result in zip(seeds, results, strict=True):
        assert abs(np.cumsum(result.problem.h) - 0.99).min() > 0.08
        assert 0.4 < abs(result.ds) < 2.6
        key = worksheet(seed).key
        assert key["dL/dh"] == pytest.approx(result.dh) and key["L"] == pytest.approx(result.loss)
        numbers = np.concatenate(list(key.values()))
        assert numbers == pytest.approx(np.round(numbers, 3), abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_the_key_scores_full_marks_and_the_empty_sheet_none(seed, tmp_path, mark):
    paths = write_worksheet(seed, tmp_path)
    assert mark(paths["key"].read_text("utf-8").split("```")[1], seed).all_right
    assert {m.status for m in mark_file(paths["answers"]).marks} == {"blank"}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending(mark, encoding, newline):
    assert mark((ANSWERS + "\nÜbung 1\n").replace("\n", newline).encode(encoding)).all_right


@pytest.mark.parametrize(
    "retyped",
    [
        ANSWERS.upper(),
        ANSWERS.lower(),
        "Seed 7, my answers\n\n" + ANSWERS.replace("\n", "  # checked\n\n"),
        ANSWERS.replace(" = ", ":"),
        ANSWERS.replace(" = ", "\t"),
        ANSWERS.replace(" = ", ",").replace(" ", ",").replace("\n", ",,\n"),
        ANSWERS.replace(" = ", ";").replace(" ", ";").replace(".", ","),
        ANSWERS.replace("-", "−").replace("rho", "ρ").replace("dL/d", "∂L / ∂"),
        ANSWERS.replace("\n", "\n1. "),
        ANSWERS.replace("rho = ", "rho = N + R = 3 + 0.1 = "),
        ANSWERS.replace(" 0\n", "\n"),
        ANSWERS + "N = 3.0",
        "n = 1: 0.8\nn = 2: 0.9\n" + ANSWERS,
        ANSWERS.replace("R = ", "R = 1 - (0.8 + 0.1) = 1/10 = "),
        ANSWERS.replace("L = ", "L = 0.5 * (s - target)^2 + tau * rho = 0.630 ≈ "),
        ANSWERS.replace("dL/dp = ", "dL/dp = -0.8 x (5, -2, 4, 0) = "),
        "name = a" + "," * 50_000 + "b\n" + ANSWERS,
        ANSWERS.replace("\ns = ", "\ns = Σ pⁿsⁿ = 0.8(5) + 0.1 × −2 + 0,1·4 = "),
        "Sheet three\n" + ANSWERS,
        ANSWERS.replace("\n", ".\n"),
        ANSWERS.replace(" = ", " ≈ "),
        ANSWERS.replace(" = ", " = ~"),
        ANSWERS.replace("N = 3", "N = 3 Updates.").replace("R = ", "R = about "),
        ANSWERS.replace("rho = 3.1", "rho = N + R ≈ 3.100 (steps)"),
        ANSWERS.replace("dL/dp = -4 1.6 -3.2 0", 'dL/dp,-4,"1,6","-3,2",0'),
        "\n".join(reversed(ANSWERS.splitlines())),
    ],
)
def test_answers_as_people_type_them(mark, retyped):
    assert mark(retyped).all_right


@pytest.mark.parametrize("line", range(2, 12))
def test_each_slip_is_found_on_its_line(mark, line):
    lines = ANSWERS.splitlines()
    name, _, first, *rest = lines[line - 1].split()
    lines[line - 1] = " ".join([name, "=", str(float(first) + 0.01), *rest])
    marking = mark("\n".join(lines))
    assert marking.score == 9
    assert f"The first mistake is on line {line}: {name} =" in str(marking)


def test_two_decimals_are_enough_and_one_is_not(mark):
    assert "rounded too far: keep two decimals" in str(mark("L = 0.6", seed=7))
    assert trace(worksheet_problem(1)).loss == pytest.approx(3.035)
    assert [mark(f"L = {L}", seed=1).score for L in (3.02, 3.03, 3.04, 3.05)] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("numbers", "hint"), [("0.8 0.1", "look at update 3"), ("0.8 0.1 0.1 0 1", "give 4 numbers")]
)
def test_only_zeros_may_be_left_out_or_added(mark, numbers, hint):
    marking = mark(f"seed = 7\np = {numbers}")
    assert marking.score == 0 and hint in str(marking)


@pytest.mark.parametrize("numbers", ["-3", "-3 0", "-3.00 0 0", "[-3, 0, 0, 0, 0, 0]."])
def test_a_list_may_end_before_n_if_the_rest_is_zero(mark, numbers):
    assert mark(f"seed = 4294967304\ndL/dh = {numbers}").score == 1


def test_a_line_that_was_not_read_is_named(mark):
    assert "Lines not read as answers: 6." in str(mark(ANSWERS.replace("rho", "roh")))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("N = 3", "no line like seed = 7"),
        ("seed = -1", "line 1: a seed must be"),
        ("{\\rtf1 seed = 7}", "not plain text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not plain text"),
        pytest.param("\n" * 100_001, "over 100,000 bytes", id="giant"),
    ],
)
def test_a_file_that_cannot_be_marked_gets_its_cause(mark, content, cause):
    with pytest.raises(InputError, match=cause):
        mark(content)


def test_a_sheet_for_another_seed_is_refused(mark):
    with pytest.raises(InputError, match="worksheet 7, not 8"):
        mark(ANSWERS, seed=8)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("R = ?", "not a number"),
        ("R = idk", "not a number"),
        ("R = 0.1 (I think)", "not a number"),
        ("R = 0.1 or more", "not a number"),
        ("R = print(1)", "not a number"),
        ("R = 0.1, p = 0.8", "a line of its own"),
        ("R = 0.9, as p = 0.1", "two ways"),
        ("R = 0.9 because 1 - 0.9 = 0.1", "two ways"),
        ("R = 0.9 = 0.1", "two ways"),
        ("R = 0.9 p = 0.1", "two ways"),
        ("R = 1 - 0.1. So p = 0.1", "two ways"),
        ("R = 0.9 -> 1 - 0.9 = 0.1", "two ways"),
        ("R = 0.1\nR = 0.2", "lines 3 and 4 differ"),
        ("R =   # the remainder 0.1", "between = and #"),
        ("R = –0.1", "shown as \ufffd cannot be read: save as UTF-8"),
        ("• R = 0.1", "cannot be read"),
    ],
)
def test_a_line_that_cannot_be_read_costs_that_line_alone(mark, line, reason):
    marking = mark(ANSWERS.replace("R = 0.1", line).encode("cp1252"))
    assert marking.score == 9 and reason in str(marking) and "line 3" in marking.marks[1].remark


def test_a_slip_that_is_carried_through_costs_one_point_of_the_follow_through(mark):
    head = ANSWERS.split("s = 4.2")[0]
    rest = (
        "s = 4\nrho = 3.1\nL = .81\ndL/ds = -1\ndL/dp = -5 2 -4\ndL/dR = -3.9\ndL/dh = -1.1 5.9 0"
    )
    marking = mark(head + rest)
    assert (marking.score, marking.to_dict()["follow_through"]) == (4, 9)
    assert mark(head + rest.replace("5.9", "6")).follow_through == 8


@pytest.mark.parametrize(
    ("line", "hint", "chapter"),
    [
        ("s = -4.2", "check the sign", "05"),
        ("s = 7.4", "you weighed the states by h, and not by p", "05"),
        ("s = 1.4", "you divided by N, though p sums to 1", "05"),
        ("s = 9", "", "05"),
        ("s = 4.3", "", "05"),
        ("dL/dR = -3.2", "you left out τ", "06"),
        ("dL/dh = -4 1.6 0", "you left out the path through R", "04"),
        ("dL/dh = -0.9 9 0", "look at update 2", "04"),
    ],
)
def test_a_slip_is_named_only_if_it_gives_that_answer(mark, line, hint, chapter):
    marking = mark(line, seed=7)
    assert marking.first_wrong.remark == hint and f"tutorials/{chapter}-" in str(marking)
    assert hint or "not by" not in str(marking)
