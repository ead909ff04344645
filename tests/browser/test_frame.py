"""The player on small screens: what must be in view together, and what a swipe does."""

import pytest

from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs import show

SIZES = [(1366, 768), (1280, 650), (1024, 768), (760, 520), (390, 720)]
LINK = "lesson=gradient-descent&preset=works&follow=3"
# The parts that are cut off by the window, by what scrolls round them, or by the transport.
HIDDEN = """(parts) => parts.filter((part) => {
  const node = document.querySelector(part);
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const corners = [[left + 5, top + 5], [right - 5, bottom - 5]];
  const around = node.closest(".sm-scene") ?? node;
  return !corners.every(([x, y]) => around.contains(document.elementFromPoint(x, y)))
    || (!node.closest("svg") && node.scrollHeight + node.scrollWidth
      > node.clientHeight + node.clientWidth + 3);
})"""
PICTURE, TRANSPORT = ".sm-scene .nsewdrag", [".sm-next", ".sm-play", ".sm-scrubber"]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    run = Run.of(Experiment.of(LINK), max_steps=40)
    path = tmp_path_factory.mktemp("frame") / "page.html"
    path.write_text(show.standalone(run.experiment, [run]), "utf-8")
    return path


def in_view(page, *parts):
    """Waits for the player to settle; the error lists what stays hidden."""
    for _ in range(200):
        if not (hidden := page.evaluate(HIDDEN, list(parts))):
            break
        page.wait_for_timeout(50)
    assert not hidden
    assert page.locator(PICTURE).first.bounding_box()["height"] > 90


def check_frame(page):
    in_view(page, ".sm-sentence", PICTURE, *TRANSPORT)
    page.get_by_role("button", name="Predict", exact=True).click()
    page.wait_for_selector(".sm-toolbar [aria-pressed=true]")
    while not page.locator("[data-state^=asking]").count():
        page.locator(".sm-next").click()
        page.wait_for_timeout(100)
    in_view(page, ".sm-question p", ".sm-question form", PICTURE, *TRANSPORT)


@pytest.mark.parametrize(("width", "height"), SIZES)
@pytest.mark.parametrize("where", ["app", "export"])
def test_the_words_picture_and_transport_are_in_view_together(
    new_tab, exported, where, width, height
):
    tab = new_tab(viewport={"width": width, "height": height})
    tab.open(f"regression?{LINK}" if where == "app" else exported.as_uri())
    check_frame(tab)


@pytest.mark.parametrize("width", [1366, 1024, 760])
def test_the_toolbar_is_clear_of_a_long_row_of_lessons(new_tab, width):
    tab = new_tab(viewport={"width": width, "height": 768})
    tab.open("clustering?lesson=spectral")
    lessons = tab.locator(".st-key-control-lesson").bounding_box()
    assert lessons["x"] + lessons["width"] <= tab.button("Predict").bounding_box()["x"]


@pytest.mark.parametrize("page", ["clustering", "ensembles", "features", "classifiers"])
def test_a_laptop_shows_every_lesson_of_a_long_page(tab, page):
    row = tab.open(page).locator(".st-key-control-lesson")
    last = row.locator("button").last.bounding_box()
    assert last["x"] + last["width"] <= row.bounding_box()["x"] + row.bounding_box()["width"]


def test_they_are_in_view_in_a_slide_s_frame(tab, exported):
    slide = exported.with_name("slide.html")
    slide.write_text(f'<iframe src="{exported.name}" width="760" height="520"></iframe>')
    tab.goto(slide.as_uri())
    tab.frames[1].wait_for_selector("[data-step]")
    check_frame(tab.frames[1])


def test_the_arithmetic_s_answer_is_in_view_on_a_low_screen(new_tab):
    tab = new_tab(viewport={"width": 1280, "height": 650})
    tab.open("mixtures?lesson=em&follow=3&step=2").button("Python").click()
    in_view(tab, ".sm-working > .sm-strong:not(:has(~ .sm-strong))")
    assert tab.locator(".sm-working").evaluate("sums => sums.scrollHeight > sums.clientHeight")


def test_a_swipe_scrolls_the_page_until_the_viewer_zooms_in(new_tab, exported):
    tab = new_tab(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    tab.open(exported.as_uri())
    touches = tab.context.new_cdp_session(tab.page)

    def swipe():
        box = tab.locator(PICTURE).first.bounding_box()
        x, y = box["x"] + 15, box["y"] + box["height"] - 15
        for kind, up in (("Start", 0), *(("Move", 20 * n) for n in range(1, 6)), ("End", None)):
            points = [] if up is None else [{"x": x, "y": y - up}]
            touches.send(
                "Input.dispatchTouchEvent", {"type": "touch" + kind, "touchPoints": points}
            )

    before = tab.ranges()
    swipe()
    tab.wait_until("() => scrollY > 40")
    assert tab.ranges() == before
    tab.reload()
    tab.get_by_role("button", name="Zoom in").click()
    tab.evaluate("scrollTo(0, 0)")
    zoomed = tab.ranges()
    swipe()
    assert tab.ranges()[2] < zoomed[2]
    assert tab.evaluate("scrollY") == 0
