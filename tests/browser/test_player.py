import re

import numpy as np
import pytest

from scripts.driver import served
from stepmine.lessons.catalogue import page_of
from tests.helpers import run
from viz.text import unmarked
from viz.theme import colour, rgb

KMEANS = "clustering?lesson=kmeans&preset=works"
RUN = run("lesson=kmeans&preset=works")


@pytest.mark.core
def test_a_deep_link_is_a_fresh_server_s_first_request_and_the_address_follows(tab):
    with served() as fresh:
        tab.open(f"{fresh}/clustering?lesson=kmeans&data=blobs&rows=500&k=4&seed=0&step=7").at(7)
        assert tab.has(step=7)["rows"] == "500"
        entries = tab.evaluate("history.length")
        tab.get_by_role("slider", name="Clusters, k").press("ArrowRight")
        tab.has(k=5, step=1, rows=500)
        tab.says("5 centroids")
        assert tab.evaluate("history.length") == entries
        tab.goto("about:blank")


@pytest.mark.parametrize("page", dict.fromkeys(page_of().values()))
@pytest.mark.thorough
def test_every_lesson_plays_and_fits_a_laptop_screen(tab, page):
    tab.open(page)
    pills = tab.locator(".st-key-control-lesson button")
    seen = set()
    for pill in pills.all():
        pill.click()
        tab.wait_until(
            "seen => !seen.includes(document.querySelector('.stepmine-player').dataset.lesson)",
            list(seen),
        )
        seen.add(tab.player.get_attribute("data-lesson"))
        pill.blur()
        tab.press("ArrowRight", "ArrowRight", "End")
        tab.at(tab.player.get_attribute("data-steps"))
        assert tab.locator(".sm-pseudocode .sm-now").count() >= 1
        for part in (".sm-scene", ".sm-sentence", ".sm-pseudocode", ".sm-transport"):
            box = tab.locator(part).bounding_box()
            assert box["y"] + box["height"] <= 768.5
        assert tab.locator(".sm-scene").bounding_box()["height"] > 380
    assert seen == {name for name, own in page_of().items() if own == page}


@pytest.mark.core
def test_keys_buttons_and_scrubber_keep_everything_in_step(tab):
    tab.open(KMEANS)
    tab.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => sent++; }")
    for keys, step in [
        (["ArrowRight"], 2),
        (["PageDown"] * 3, 5),
        (["ArrowLeft", "PageUp"], 3),
        (["End"], 14),
        (["Home"], 1),
    ]:
        tab.press(*keys)
        tab.at(step)
        assert tab.locator(".sm-sentence").inner_text() == unmarked(
            RUN.described["frames"][step - 1]["sentence"]
        )
    tab.button("Next: assign points →").click()
    tab.button("Next: move centroids →").click()
    tab.at(3)
    assert "move each centroid" in tab.locator(".sm-pseudocode .sm-now").inner_text()
    tab.button("Python").click()
    assert 'yield "move", now' in tab.locator(".sm-python > .sm-now").all_inner_texts()
    tab.button("Formula").click()
    tab.says("the mean is the place", ".sm-formula")
    assert (
        f"{RUN.lesson.recording.steps[2].state.error:.5g}" in tab.locator(".sm-values").inner_text()
    )

    box = tab.locator(".sm-scrubber").bounding_box()
    tab.mouse.move(box["x"] + 2, box["y"] + box["height"] / 2)
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] * 9.5 / 14, box["y"] + box["height"] / 2, steps=3)
    tab.at(10)  # while the button is still down
    tab.mouse.up()
    tab.get_by_label("Speed").select_option("8")
    tab.press(" ")
    tab.at(14)
    tab.button("Play").wait_for()
    assert tab.evaluate("sent") == 0


def test_keys_are_left_to_a_control_that_uses_them(tab):
    tab.open(KMEANS + "&step=3")
    tab.get_by_role("textbox", name="Or start by hand").click()
    tab.press("ArrowRight", "End", " ", "f", "PageDown")
    tab.at(4)
    assert not tab.locator(".sm-presenting").count()


@pytest.mark.parametrize(("motion", "eased"), [("no-preference", True), ("reduce", False)])
def test_moves_are_eased_unless_the_viewer_asked_for_no_motion(new_tab, motion, eased):
    tab = new_tab(reduced_motion=motion).open(KMEANS + "&step=2")
    places = tab.evaluate("""async () => {
      const seen = new Set();
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      for (let i = 0; i < 45; i++) {
        await new Promise(requestAnimationFrame);
        const box = document.querySelectorAll(".sm-overlay path")[1].getBoundingClientRect();
        seen.add(box.left + box.width / 2);
      }
      return [...seen];
    }""")
    assert (len(places) > 1) == eased
    moved = RUN.lesson.recording.steps[2].state.centroids[1]
    assert places[-1] == pytest.approx(tab.pixel(*moved)[0], abs=0.5)


@pytest.mark.core
def test_the_canvas_stays_locked_to_the_axes_and_hover_names_the_row(tab):
    tab.open(KMEANS + "&step=14")
    X = RUN.lesson.data.X
    i = int(np.linalg.norm(X - [5, 5], axis=1).argmin())
    before = tab.ranges()
    tab.mouse.move(*tab.pixel(*X[i]))
    tab.mouse.wheel(0, -300)
    tab.wait_until(
        "x => document.querySelector('.sm-scene .sm-chart').layout.xaxis.range[0] > x", before[0]
    )
    tab.button("Zoom in").click()
    at = tab.pixel(*X[i])
    painted = tab.locator(".sm-scene canvas").evaluate(
        "(c, [x, y]) => { const b = c.getBoundingClientRect(); return "
        "[...c.getContext('2d').getImageData(x - b.left, y - b.top, 1, 1).data]; }",
        at,
    )
    assert painted[:3] == pytest.approx(rgb(colour(int(RUN.outcome.labels[i]))), abs=50)
    tab.mouse.move(*at)
    tab.says(f"row {i + 1}", ".sm-tip")
    tab.button("Show everything").click()
    assert tab.ranges() == pytest.approx(before)


@pytest.mark.core
def test_following_and_dragging_keep_place_and_zoom_and_the_link_reproduces_them(tab, new_tab):
    tab.open(KMEANS + "&step=6")
    tab.button("Zoom out").click()
    zoom, X = tab.ranges(), RUN.lesson.data.X
    i = int(X[:, 0].argmax())
    tab.mouse.click(*tab.pixel(*X[i]))
    tab.has(follow=i + 1)
    tab.says(f"({X[i, 0]:.2f} − ", ".sm-working")

    centroid = RUN.lesson.recording.steps[5].state.centroids[2]
    tab.drag(tab.pixel(*centroid), tab.pixel(5, 5))
    tab.says("You moved C to (", ".sm-sentence")
    link = tab.has(edits="6:C:.*", step=6, follow=i + 1)
    assert list(map(float, link["edits"][4:].split(","))) == pytest.approx([5, 5], abs=0.06)
    assert tab.ranges() == pytest.approx(zoom)

    other = new_tab().open(tab.evaluate("location.href"))
    for part in (".sm-sentence", ".sm-working", ".sm-counter"):
        assert other.locator(part).inner_text() == tab.locator(part).inner_text()
    tab.button("Undo the moves").click()
    tab.has(edits="", step=6)


def test_a_mean_can_be_moved_and_a_point_followed_by_keyboard(tab):
    tab.open("mixtures?lesson=em&preset=faithful&step=3")
    tab.get_by_role("button", name="Move mean A").focus()
    tab.press("ArrowUp", "ArrowRight", "Enter")
    tab.has(edits="3:A:.*", step=3)
    tab.get_by_label("Follow row").fill("9")
    tab.press("Enter")
    tab.says("Mahalanobis", ".sm-working")


def test_a_new_case_is_dragged_or_typed(tab):
    tab.open("ensembles?lesson=adaboost&step=30")
    box = tab.get_by_role("button", name="Move the new case").bounding_box()
    tab.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), tab.pixel(2, 7))
    tab.has(case=r"x1:(1\.9|2).*", step=30)
    tab.get_by_text("A new case").click()
    tab.get_by_role("textbox", name="Feature 2").click(click_count=3)
    tab.keyboard.type("1.25")
    tab.press("Enter")
    tab.says("x2 = 1.25", ".sm-followed")


def test_a_start_is_typed_and_bad_input_loses_nothing(tab):
    tab.open("clustering?lesson=kmeans&data=moons&rows=200&k=banana&colour=red&step=0")
    for cause in (
        "k must be a whole number from 1 to 50, not “banana”",
        "“colour” is not a setting",
        "step must be",
    ):
        tab.says(cause, "[role=alert]")
    field = tab.get_by_role("textbox", name="Or start by hand")
    field.fill("(1, 2) (3, x)")
    field.press("Enter")
    tab.says("centroids must be", "[role=alert]")
    assert field.input_value() == "(1, 2) (3, x)"
    field.fill("(1, 2) (3, 4)")
    field.press("Enter")
    tab.says("2 centroids start where you typed")
    field.fill("(1, 2, 3) (4, 5, 6)")
    field.press("Enter")
    tab.says("centroids", "[role=alert]")
    tab.has(centroids="1,2,3;4,5,6", rows=200, data="moons")
    assert not tab.player.count()
    tab.button("Undo that change").click()
    tab.has(k=2, centroids="1,2;3,4", step=1)
    tab.get_by_role("slider", name="Clusters, k").press("ArrowRight")
    tab.says("3 centroids start on points")
    assert "centroids" not in tab.has(k=3, rows=200, data="moons")


def test_home_cards_thumbnails_presets_and_the_back_button(tab):
    tab.open("", ".st-key-card-kmeans img")
    tab.wait_until("() => document.querySelector('.st-key-card-kmeans img').naturalWidth > 0")
    tab.get_by_label("Search the lessons").press_sequentially("Likelihood collapses")
    tab.locator(".st-key-card-kmeans").wait_for(state="detached")
    tab.locator(".st-key-card-em").click()
    tab.has(lesson="em", data="stretched")
    tab.choose("Try this", "Old Faithful")
    tab.has(data="faithful", k=2)
    tab.get_by_text("Shapes", exact=True).click()
    tab.button("Rings").click()
    tab.has(data="rings", k=3)  # the preset's k went with its data
    tab.get_by_role("slider", name=re.compile(", k")).press("ArrowLeft")
    tab.has(data="rings", k=2)
    tab.visit("Combining and judging", "Ensembles")
    tab.has(lesson="bagging", data="rings")
    tab.go_back()
    tab.has(lesson="em", data="rings", k=2)
    tab.wait_for_selector(".stepmine-player[data-lesson=em]")


def test_a_linked_step_of_a_thinned_run_is_shown(tab):
    tab.open("matrices?lesson=vat&data=blobs&rows=2000&step=1779").at(1779)
    tab.says("steps skipped", ".sm-say")


def test_a_long_run_shows_progress_and_gives_way_to_a_change(tab):
    tab.goto(
        f"{tab.server}/mixtures?lesson=em&data=uniform&rows=300000&k=30&start=random&tolerance=0&max_rounds=2000"
    )
    tab.says(re.compile(r"[1-9]\d* steps in \d+ s"), ".app-busy")
    tab.choose("Try this", "Old Faithful")
    tab.says("2 components start")
    assert not tab.locator(".app-busy").count()


def test_hovering_over_a_unit_shows_it_large(tab):
    tab.open("networks?lesson=mlp&step=40")
    picture = "c => c.toDataURL()"
    canvas = tab.locator(".sm-scene canvas")
    whole, unit = (
        canvas.evaluate(picture),
        next(m for m in run("lesson=mlp").described["marks"] if m.get("enlarges")),
    )
    tab.mouse.move(*tab.pixel(unit["x"].mean(), unit["y"].mean(), unit["panel"]))
    assert canvas.evaluate(picture) != whole
    tab.mouse.move(0, 0)
    assert canvas.evaluate(picture) == whole


def test_on_a_phone_everything_stacks(new_tab):
    tab = new_tab(viewport={"width": 390, "height": 800}, has_touch=True).open(KMEANS)
    boxes = [
        tab.locator(part).bounding_box() for part in (".sm-sentence", ".sm-scene", ".sm-transport")
    ]
    assert [box["y"] for box in boxes] == sorted(box["y"] for box in boxes)
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= 390 for box in boxes)
    tab.button("Next: assign points →").tap()
    tab.at(2)


def fits(inner, outer):
    own, around = (part.bounding_box() for part in (inner, outer))
    return own["y"] + own["height"] <= around["y"] + around["height"]


def test_notes_that_do_not_fit_open_as_a_list(tab):
    tab.open("networks?lesson=mlp&data=penguins&epochs=5")
    scene, last = tab.locator(".sm-scene").bounding_box(), tab.locator(".sm-notes li").last
    assert last.is_hidden()
    tab.get_by_role("button", name=re.compile(r"All \d+ notes")).click()
    assert fits(last, tab.locator(".sm-notes"))
    assert tab.locator(".sm-scene").bounding_box() == scene
    assert tab.open(KMEANS).locator(".sm-more").is_hidden()
