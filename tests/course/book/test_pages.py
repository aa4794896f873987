"""Every page, as a reader sees it on a phone and on paper."""

import pytest

FAULTS = """async () => {
  await window.MathJax?.startup?.promise;
  document.querySelectorAll("details").forEach((answer) => (answer.open = true));
  const faults = [];
  for (const formula of document.querySelectorAll(".math")) {
    const hasError = formula.querySelector("[data-mjx-error], [fill=red]");
    if (hasError || !formula.querySelector("svg")) faults.push(formula.textContent);
  }
  for (const formula of document.querySelectorAll(".math mjx-container > svg")) {
    const isShrunk = formula.getBoundingClientRect().width < formula.width.baseVal.value - 1;
    if (isShrunk) faults.push(`shrunk: ${formula.parentNode.textContent}`);
  }
  for (const text of document.querySelectorAll("article p")) {
    const prose = text.cloneNode(true);
    prose.querySelectorAll("code").forEach((code) => code.remove());
    if (prose.textContent.includes("$")) faults.push(prose.textContent);
  }
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  for (const box of document.querySelectorAll("article *:not(.live *, .math *)")) {
    const style = getComputedStyle(box);
    const isCut = style.overflowX !== "visible" && box.scrollWidth > box.clientWidth + 2;
    const hasSign = getComputedStyle(box, "::before").content.includes("more");
    if (isCut !== hasSign) faults.push(`cut off: ${isCut}, sign: ${hasSign}, ${box.textContent}`);
  }
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push("it scrolls sideways");
  return faults;
}"""


def test_every_page_is_typeset_and_nothing_is_cut_off_without_a_sign(site, page):
    faults = {}
    for path in sorted(site.rglob("*.html")):
        page.goto(path.as_uri())
        faults[path.name] = page.evaluate(FAULTS)
    assert len(faults) > 30
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_sign_goes_at_the_end_of_a_table(site, page):
    page.goto((site / "docs/paper.html").as_uri())
    table = page.wait_for_selector(".table-wrapper.cut")
    table.evaluate("box => box.scrollTo(box.scrollWidth, 0)")
    page.wait_for_function("box => !box.matches('.cut')", arg=table)


def test_a_tap_or_a_key_opens_a_picture(site, page):
    page.goto((site / "01-why-ponder.html").as_uri())
    picture = page.locator("article img[src$='01-steps-and-updates.png']")
    opened = page.locator("dialog img")
    picture.tap()
    assert opened.bounding_box()["width"] > 2 * picture.bounding_box()["width"]
    page.get_by_role("button", name="Close").tap()
    opened.wait_for(state="detached")
    picture.press("Enter")
    assert opened.is_visible()


@pytest.mark.parametrize(("side", "sign"), [("::before", "more →"), ("::after", "more ↓")])
def test_an_opened_picture_has_a_sign_until_its_end(site, page, side, sign):
    shows = "([box, side, sign]) => getComputedStyle(box, side).content.includes(sign)"
    page.set_viewport_size({"width": 390, "height": 200})
    page.goto((site / "08-training-on-parity.html").as_uri())
    page.locator("article img[src$='08-sick.png']").tap()
    dialog = page.wait_for_selector("dialog")
    page.wait_for_function(shows, arg=[dialog, side, sign])
    dialog.evaluate("box => box.scrollTo(box.scrollWidth, box.scrollHeight)")
    page.wait_for_function(f"all => !({shows})(all)", arg=[dialog, side, sign])


@pytest.mark.parametrize("start", ["index.html", "docs/lab.html"])
def test_the_menu_leads_to_the_setup(site, page, start):
    page.goto((site / start).as_uri())
    page.locator(".mobile-header .nav-overlay-icon").tap()
    page.locator(".sidebar-tree").get_by_role("link", name="Setup", exact=True).tap()
    assert "pip install" in page.inner_text(":target")
    assert not page.locator("#__navigation").is_checked()


def test_the_copy_button_takes_a_command_without_its_prompt_and_output(site, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((site / "docs/by-hand.html").as_uri())
    page.locator(".highlight-console .copybtn").first.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("act-numpy trace") and "\n" not in copied.strip()


def test_on_paper_the_still_picture_stands_in(site, page):
    page.goto((site / "04-halting.html").as_uri())
    still = page.locator("img[src$='04-budget.png']")
    assert page.locator(".live").is_visible() and not still.is_visible()
    page.emulate_media(media="print")
    assert still.is_visible() and not page.locator(".live").is_visible()
    assert not page.locator(".skip-to-content").is_visible()  # it would cover a line on each page
