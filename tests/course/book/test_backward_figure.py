"""Chapter 7's live figure, against the library and in a reader's hands."""

import json
import re

import numpy as np
import pytest

import act_numpy as act
from act_numpy.course.exercises.solutions import numerical_gradient

WEIGHTS = {"W_x": 0.4, "b": -0.2, "W_s": 0.6, "W_h": -2.0, "b_h": 0.8, "W_y": 1.5, "b_y": 0.2}
INPUTS = np.array([2.0, -1.0]).reshape(2, 1, 1)
TARGET = 1.2
TAU = 0.1
DELTA = 0.005
NETWORK = act.Network(input_size=1, hidden_size=1, output_size=1, cell="rnn")


def as_params(w):
    params = {name: np.full(shape, float(w[name])) for name, shape in NETWORK.param_shapes.items()}
    params["W_x"][0, 1] = 0  # the chapter has no flag
    return params


def loss_of(w):
    out = NETWORK.predict(as_params(w), INPUTS)
    return 0.5 * (out.y[1].item() - TARGET) ** 2 + TAU * out.ponder.sum()


def updates_of(w):
    return NETWORK.predict(as_params(w), INPUTS).n_updates.ravel().tolist()


def gradient_of(w, name):
    out, cache = NETWORK.forward(as_params(w), INPUTS)
    dy = out.y - TARGET
    dy[0] = 0  # step 1 has no target
    return NETWORK.backward(dy, TAU, cache)[name].flat[0]


def difference_of(w, name):
    return numerical_gradient(lambda value: loss_of(w | {name: value}), np.array(w[name]), DELTA)


def gradients_of_a_step(ds, cache):
    """ds, then dh and ds of each update from the last to the first, then ds of the start."""
    from_mean_field = [act.mean_field_backward(ds, mean) for mean in cache.mean_field]
    dp, dstates = zip(*from_mean_field, strict=True)
    dh = act.halting_distribution_backward(np.concatenate(dp), [TAU], cache.halting)
    found = [ds]
    from_next_update = 0
    for n in reversed(range(len(dh))):
        from_halting_unit, _, _ = act.halting_unit_backward(dh[n], cache.updates[n].unit_cache)
        ds_n = dstates[n][0] + from_halting_unit + from_next_update
        _, from_next_update, _ = act.rnn_cell_backward(ds_n, cache.updates[n].cell_cache)
        found += [dh[n], ds_n]
    return [*found, from_next_update]


def gradients_on_the_way(w):
    """The library keeps these to itself, so we take its caches back through its pairs."""
    out, cache = NETWORK.forward(as_params(w), INPUTS)
    (_, first, _), (_, second, readout) = cache.steps.values()
    dy = out.y[1] - TARGET
    ds, _, _ = act.linear_backward(dy, readout)
    of_second = gradients_of_a_step(ds, second)
    of_first = gradients_of_a_step(of_second[-1], first)
    return [gradient.item() for gradient in [dy, *of_second, *of_first]]


def worked_out(arithmetic):
    for written, python in ("−", "-"), ("×", "*"), ("²", "**2"):
        arithmetic = arithmetic.replace(written, python)
    return eval(arithmetic)


def numbers_in(locator):
    return [worked_out(text) for text in locator.all_text_contents() if text]


@pytest.fixture
def figure(site, page):
    page.goto((site / "07-backward-by-hand.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    return page.locator(".live")


def button(figure, name):
    return figure.get_by_role("button", name=name, exact=True)


# As one string, which comes out of the browser much faster than many small objects.
EVERY_STOP = """(name) => JSON.stringify(stopsOf(name).map((stop) => {
  const pass = unitPass(stop.w);
  return { ...stop, sums: sumsOfThePass(pass), weight: weightSum(pass, name) };
}))"""


@pytest.mark.parametrize("name", WEIGHTS)
def test_every_stop_of_a_slider_has_the_librarys_numbers(site, page, name):
    page.goto((site / "index.html").as_uri())
    stops = json.loads(page.evaluate(EVERY_STOP, name))
    assert [stop["value"] for stop in stops] == pytest.approx(
        WEIGHTS[name] + np.linspace(-0.6, 0.6, 121)
    )
    for stop in stops:
        w = WEIGHTS | {name: float(stop["value"])}
        gradient = gradient_of(w, name)
        difference = difference_of(w, name)
        assert stop["N"] == updates_of(w)
        assert stop["loss"] == pytest.approx(loss_of(w))
        assert stop["weight"]["value"] == pytest.approx(gradient)
        assert stop["difference"]["slope"] == pytest.approx(difference)
        assert stop["isJump"] == (abs(gradient - difference) > 2e-4)
        assert [part["value"] for part in stop["sums"]] == pytest.approx(gradients_on_the_way(w))
        for part in stop["sums"]:
            assert sum(term["value"] for term in part["terms"]) == pytest.approx(part["value"])


def test_the_walk_shows_each_gradient_as_a_sum_that_is_right_on_paper(figure):
    expected = gradients_on_the_way(WEIGHTS)
    lines = []
    for known, gradient in enumerate(expected, start=1):
        working = figure.locator(".working")
        *terms, shown = numbers_in(working.locator("td"))
        assert shown == round(gradient, 4)
        assert sum(terms) == pytest.approx(shown, abs=2e-4)
        assert worked_out(figure.locator(".now").text_content().split()[-1]) == shown
        assert figure.locator(".flow g", has_text=re.compile(r"\s−?\d\S*$")).count() == known
        written = working.locator(".arithmetic").all_inner_texts()
        lines += [(text, term) for text, term in zip(written, terms, strict=True) if text]
        note = working.locator(".key").inner_text()
        if "=" in note:
            _, arithmetic, result = note.split("=")
            lines.append((arithmetic, worked_out(result)))
        button(figure, "Start again" if known == len(expected) else "Next gradient").press("Enter")
    assert len(lines) > 20
    for arithmetic, result in lines:
        assert worked_out(arithmetic) == pytest.approx(result, abs=3e-4), arithmetic
    assert f"1 of {len(expected)}" in figure.inner_text()


def test_choosing_a_weight_shows_its_terms_and_its_finite_difference(figure):
    for name in WEIGHTS:
        button(figure, name).tap()
        *terms, gradient = numbers_in(figure.locator(".weight td"))
        assert gradient == round(gradient_of(WEIGHTS, name), 4)
        assert sum(terms) == pytest.approx(gradient, abs=3e-4)
        both = numbers_in(figure.locator(".check td"))
        assert both == [gradient, difference_of(WEIGHTS, name).round(4)]
        assert figure.locator("[aria-pressed=true]").get_attribute("aria-label") == name
        assert button(figure, "To the next jump").count() == (name not in ("W_y", "b_y"))


def test_the_two_part_at_a_jump_and_meet_again_after_it(figure):
    def gap():
        gradient, difference = numbers_in(figure.locator(".check td"))
        return abs(gradient - difference)

    slider = figure.get_by_role("slider")
    button(figure, "To the next jump").press("Space")
    assert gap() > 1
    assert "N of step 1 goes from 3 to 2" in figure.locator(".verdict").inner_text()
    for key, N in ("ArrowLeft", 3), ("ArrowRight", 2):
        button(figure, "Reset").tap()
        button(figure, "To the next jump").tap()
        slider.press(key)
        assert gap() < 2e-4
        assert f"N is {N} in step 1" in figure.locator(".verdict").inner_text()


def test_the_walk_keeps_its_place_when_N_changes(figure):
    for _ in range(3):
        button(figure, "Previous").tap()
    before = figure.locator(".working tfoot").inner_text().split()
    figure.get_by_role("slider").press("End")
    after = figure.locator(".working tfoot").inner_text().split()
    assert before[0] == after[0] == "dh(1)"
    assert before[1] != after[1]
    assert "You have dragged bh to 1.4." in figure.inner_text()


# For every stop of the slider: where the slider stands, and whether anything is too wide.
DRAG_ALL_THE_WAY = """(slider) => {
  const figure = slider.closest(".live");
  const places = new Set();
  let isTooWide = false;
  for (slider.value = slider.min; slider.value !== slider.max; slider.stepUp()) {
    slider.dispatchEvent(new Event("input"));
    places.add(slider.getBoundingClientRect().y - figure.getBoundingClientRect().y);
    isTooWide ||= figure.scrollWidth > figure.clientWidth;
  }
  return [places.size, isTooWide];
}"""


def test_on_a_phone_the_slider_stays_under_the_finger(figure):
    for _ in range(4):
        button(figure, "Previous").tap()  # to a sum whose three terms become one when N falls
    assert figure.get_by_role("slider").evaluate(DRAG_ALL_THE_WAY) == [1, False]


def test_it_comes_after_the_pen_work_and_the_first_picture_stays(figure, page):
    pen_work = page.locator("details", has_text="Step 1, backward")
    assert figure.bounding_box()["y"] > pen_work.bounding_box()["y"]
    stills = page.locator("img[src$='07-backward.png'], img[src$='07-jumps.png']").all()
    assert [still.is_visible() for still in stills] == [True, False]
