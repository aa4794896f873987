import numpy as np
import pytest

import act_numpy as act
from experiments.adder import carry_sums
from tools import adder_weights
from tutorials import long_addition


@pytest.mark.parametrize(
    ("h", "epsilon"),
    [
        ([0.1, 0.3, 0.4, 0.4], 0.01),
        ([0.6, 0.6], 0.01),
        ([0.995, 0.5], 0.01),
        ([0.5, 0.495, 0.5], 0.01),
        ([0.1, 0.1, 0.1], 0.01),
        ([0.2], 0.01),
        ([0.5, 0.25, 0.5], 0.25),
        ([0.7, 0.2, 0.09, 0.5], 0.01),
    ],
)
def test_the_live_budget_is_the_librarys(site, page, h, epsilon):
    page.goto((site / "index.html").as_uri())
    live = page.evaluate("([h, epsilon]) => spendBudget(h, epsilon)", [h, epsilon])
    halting, _ = act.halting_distribution_forward(h, epsilon)
    assert live["N"] == halting.n_updates
    assert [live["R"], *live["p"]] == pytest.approx([halting.remainder, *halting.p])


def test_the_live_ponder_and_gradients_are_the_librarys(site, page):
    page.goto((site / "index.html").as_uri())
    cases = [[0.2, 0.3, 0.6], [0.2, 0.79, 0.6], [0.995, 0, 0]]
    cases += np.random.default_rng(0).random((50, 3)).tolist()
    for h, live in zip(cases, page.evaluate("all => all.map(ponderExample)", cases), strict=True):
        halting, halting_cache = act.halting_distribution_forward(h)
        s, mean_cache = act.mean_field_forward(halting.p, [[1], [2], [4]])
        dp, _ = act.mean_field_backward(s - 2, mean_cache)
        rho = halting.n_updates + halting.remainder
        assert live["dh"] == pytest.approx(
            act.halting_distribution_backward(dp, 0.1, halting_cache)
        )
        assert [live["rho"], live["loss"]] == pytest.approx([rho, (s[0] - 2) ** 2 / 2 + 0.1 * rho])


def test_the_sliders_move_by_keyboard_and_by_touch(site, page):
    page.goto((site / "06-ponder-cost.html").as_uri())
    assert page.locator(".live tr").last.inner_text().split() == ["∂L/∂h", "−2.5", "−1.7", "0"]
    second = page.locator(".live input").nth(1)
    second.fill("0.785")
    assert "N = 3" in page.inner_text(".live .status")
    second.press("ArrowRight")
    assert "N = 2 and R = 0.8, so ρ = 2.8" in page.inner_text(".live .status")

    page.goto((site / "04-halting.html").as_uri())
    assert "N = 4. Update 4 asks for 0.4, and gets R = 0.2" in page.inner_text(".live .status")
    page.locator(".live input").first.tap()  # in the middle
    assert "N = 3" in page.inner_text(".live .status")


def test_the_live_adder_is_the_programs_on_a_hundred_sums(site, page):
    params = adder_weights.load()
    rng = np.random.default_rng(0)
    sums = [rng.integers(10, size=(2, length)) for length in rng.integers(1, 61, size=80)]
    sums += list(carry_sums(rng, 60, 20).swapaxes(0, 1))
    typed = [[long_addition.written(number) for number in digits] for digits in sums]

    page.goto((site / "index.html").as_uri())
    solved = page.evaluate("sums => sums.map(([a, b]) => solve(ADDER_WEIGHTS, a, b))", typed)
    for (a, b), live in zip(typed, solved, strict=True):
        history = []
        total, N = long_addition.add(params, a, b, history)
        assert int(live["sum"]) == int(total) == int(a) + int(b)
        assert live["N"] == N.tolist()
        assert live["history"] == np.array(history).tolist()


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("4,817", "says 4818, which is right"),
        (" +04817 ", "says 4818,"),
        ("４８１７", "says 4818,"),
        ("9" * 60, f"says 1{'0' * 60}, which is right"),
        ("9" * 61, "has 61 digits: the limit is 60"),
        ("", "Type the first number"),
        ("4.817", "“.” cannot follow “4”"),
        ("123456789012345678901234.5", "“.” cannot follow “…78901234”"),
        ("4,8170", "“0” cannot follow “4,817”"),
        ("48,17", "needs three digits"),
        ("-5", "“-” cannot come first"),
        ("<b>1</b>", "“<” cannot come first"),
    ],
)
def test_what_is_typed_is_added_or_explained(site, page, typed, reply):
    page.goto((site / "index.html").as_uri())
    page.get_by_label("second").fill("1")
    page.get_by_label("first").fill(typed)
    assert reply in page.inner_text(".live .status")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_adder_steps_plays_and_pauses(site, page):
    page.clock.install()
    page.goto((site / "index.html").as_uri())
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    page.get_by_role("button", name="Step").press("Enter")
    assert "After update 1," in page.inner_text(".live .status")
    assert page.locator(".live .wrong").count() > 0
    page.get_by_role("button", name="Play").tap()
    page.clock.run_for(1000)
    page.get_by_role("button", name="Pause").tap()
    page.clock.run_for(5000)
    assert "After update 4," in page.inner_text(".live .status")


def test_a_number_is_no_error_until_its_typing_is_over(site, page):
    page.goto((site / "index.html").as_uri())
    first = page.get_by_label("first")
    first.clear()
    for key in "4,81":
        first.press(key)
        assert page.locator(".live .error").count() == 0
    first.press("Enter")
    assert "needs three digits" in page.inner_text(".live .error")
    play = page.get_by_role("button", name="Play")
    assert float(play.evaluate("button => getComputedStyle(button).opacity")) < 0.5

    first.fill("9" * 60)
    first.press("Enter")
    assert page.get_by_role("button", name="Pause").is_visible()


# The cells of the newest row that are really to be seen, and not under an edge or a heading.
CELLS_IN_VIEW = """(cells) => cells.map((cell) => {
  const { x, y, width, height } = cell.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) === cell;
})"""


@pytest.mark.parametrize(("width", "easy_columns"), [(360, 0), (360, 30), (1280, 0)])
def test_the_carrys_cell_is_in_view_at_every_update(site, page, width, easy_columns):
    nines = 60 - easy_columns
    page.set_viewport_size({"width": width, "height": 640})
    page.goto((site / "index.html").as_uri())
    page.get_by_label("first").fill("9" * nines + "1" * easy_columns)
    page.get_by_label("second").fill("1" + "0" * easy_columns)
    step = page.get_by_role("button", name="Step").element_handle()
    for column in range(nines, -1, -1):
        step.dispatch_event("click")  # a real click would scroll the page for us
        in_view = page.eval_on_selector_all(".sheet tbody tr:last-child td", CELLS_IN_VIEW)
        assert in_view[column], column


@pytest.mark.parametrize("height", [560, 664, 844])
@pytest.mark.parametrize("digits", [14, 60])
def test_the_last_rows_are_in_view_when_the_adder_has_played(site, page, height, digits):
    page.set_viewport_size({"width": 390, "height": height})
    page.clock.install()
    page.goto((site / "index.html").as_uri())
    page.get_by_label("second").fill("1")
    page.get_by_label("first").fill("9" * digits)
    page.get_by_label("first").press("Enter")
    page.clock.run_for(40_000)
    assert "which is right" in page.inner_text(".live .status")
    for part in "tbody", "tfoot":
        in_view = page.eval_on_selector_all(f".sheet {part} tr:last-child td", CELLS_IN_VIEW)
        assert in_view[0], part


@pytest.mark.parametrize(
    ("name", "typed"), [("index", "77"), ("04-halting", "0.995"), ("06-ponder-cost", "0.995")]
)
def test_inputs_and_results_agree_after_back(site, page, name, typed):
    page.goto((site / f"{name}.html").as_uri())
    first = page.locator(".live input").first
    results = {first.input_value(): page.inner_text(".live .status")}
    first.fill(typed)
    results[typed] = page.inner_text(".live .status")
    page.goto((site / "glossary.html").as_uri())
    page.go_back()
    page.evaluate("new Promise((done) => setTimeout(done, 200))")  # values come back after the load
    assert page.inner_text(".live .status") == results[first.input_value()]


@pytest.mark.parametrize("width", [360, 1280])
def test_the_halting_table_has_heads_and_stands_under_its_bars(site, page, width):
    def middles(selector):
        boxes = [part.bounding_box() for part in page.locator(selector).all()]
        return [box["x"] + box["width"] / 2 for box in boxes]

    page.set_viewport_size({"width": width, "height": 740})
    page.goto((site / "04-halting.html").as_uri())
    assert page.locator(".live th[scope=col]").all_inner_texts()[-1] == "update 4"
    assert middles(".live tr:last-child td") == pytest.approx(middles(".live rect"), abs=2)


@pytest.mark.parametrize(("name", "M"), [("04-halting", 4), ("06-ponder-cost", 3)])
def test_the_cap_is_named_when_it_ends_the_step(site, page, name, M):
    page.goto((site / f"{name}.html").as_uri())
    assert "cap" not in page.inner_text(".live .status")
    for slider in page.locator(".live input").all():
        slider.fill("0")
    assert f"the cap M = {M}" in page.inner_text(".live .status")
