"""The player without a mouse."""

import io

import pytest
from PIL import Image

from stepmine.runs import show
from tests.helpers import run

KMEANS = "clustering?lesson=kmeans&preset=works"
RUN = run("lesson=kmeans&preset=works")
NUMBER_CONTROLS = """() => {
  const player = document.querySelector(".stepmine-player");
  player.querySelectorAll("[data-stop]").forEach((node) => delete node.dataset.stop);
  const all = [...player.querySelectorAll("button, input, select, [tabindex='0']")]
    .filter((node) => !node.disabled && node.checkVisibility({ visibilityProperty: true }));
  all.forEach((node, i) => (node.dataset.stop = i));
  return all.length;
}"""
FOCUS = """() => {
  const node = document.activeElement;
  if (!document.hasFocus() || !node.closest(".stepmine-player")) return null;
  const { left, top, width, height } = node.getBoundingClientRect();
  const over = document.elementFromPoint(left + width / 2, top + height / 2);
  const seen = getComputedStyle(node).outlineStyle !== "none"
    && (node.contains(over) || Boolean(node.closest(".sm-scene")?.contains(over)));
  return { stop: Number(node.dataset.stop ?? -1), seen, html: node.outerHTML.slice(0, 90) };
}"""


def walk(tab, backwards=False):
    """Tab visits every control once, in order and in sight, and then leaves."""
    stops = list(range(tab.evaluate(NUMBER_CONTROLS)))[:: -1 if backwards else 1]
    assert len(stops) > 10
    forth, back = ("Tab", "Shift+Tab")[:: -1 if backwards else 1]
    tab.locator(f'[data-stop="{stops[1]}"]').focus()
    tab.press(back)
    for stop in stops:
        if tab.locator(f'[data-stop="{stop}"]').is_visible():  # a popup closes once it is left
            focus = tab.evaluate(FOCUS)
            assert focus
            assert (focus["stop"], focus["seen"]) == (stop, True), focus["html"]
            tab.press(forth)
    # Past a page's last control, a browser without a toolbar goes round to its first.
    assert (tab.evaluate(FOCUS) or {"stop": stops[0]})["stop"] == stops[0]


def reach(tab, control):
    """Tab to a control, as far round as it takes."""
    for _ in range(150):
        if control.evaluate("node => node === document.activeElement"):
            return
        tab.press("Tab")
    pytest.fail("Tab never reached it.")


def use(tab, name):
    tab.button(name).focus()
    tab.press("Enter")


@pytest.mark.parametrize("place", ["app", "page"])
def test_tab_goes_through_the_player_and_out(tab, tmp_path, place):
    link = KMEANS + "&follow=27"
    if place == "page":
        done = run(link.partition("?")[2])
        (tmp_path / "page.html").write_text(show.standalone(done.experiment, [done]), "utf-8")
        link = (tmp_path / "page.html").as_uri()
    tab.open(link)
    for predicting in (False, True):
        if predicting:
            use(tab, "Predict")
            tab.says("1 / ?", ".sm-counter")
            tab.press("End")
            tab.button("Check").wait_for()
        for backwards in (False, True):
            walk(tab, backwards)
        for popup in ("Export", "Copy link")[: 2 if place == "app" else 1]:
            use(tab, popup)
            walk(tab)
            use(tab, popup)
            tab.button("Present").focus()
            tab.press("Shift+Tab", *["Shift+Tab"] * 2 * (popup == "Copy link"))
            assert tab.locator(".sm-popup :focus").count()
            tab.press("Escape")
            assert tab.locator(":focus").inner_text() == popup
            assert tab.locator(".sm-popup").is_hidden()
        use(tab, "Present")
        tab.wait_until("() => document.fullscreenElement !== null")
        tab.press(*"" if predicting else "cagt")
        for backwards in (False, True):
            walk(tab, backwards)
        tab.button("Leave Esc").or_(tab.button("LeaveEsc")).focus()
        tab.press("Enter")
        tab.wait_until("() => !document.fullscreenElement")


def test_tab_goes_through_a_comparison(tab):
    tab.open("compare?preset=starts")
    walk(tab)
    walk(tab, backwards=True)


def test_a_clicker_works_whatever_was_used_last(tab):
    tab.open(KMEANS + "&follow=27")
    tab.evaluate(NUMBER_CONTROLS)
    controls = tab.locator("[data-stop]:not(.sm-term)").all()  # a step brings other terms
    controls += [
        tab.get_by_role("slider", name="Clusters, k"),
        tab.get_by_role("combobox", name="Try this"),
        tab.get_by_role("textbox", name="Or start by hand"),
    ]
    for control in controls:
        control.focus()
        tab.press("PageDown")
        tab.at(2)
        tab.press("PageUp")
        tab.at(1)
    tab.has(k=4, follow=27, step=1)
    assert tab.get_by_label("Speed").input_value() == "1"
    tab.get_by_label("Speed").focus()
    tab.press("ArrowDown")
    assert tab.get_by_label("Speed").input_value() == "2"


def test_the_picture_is_read_followed_zoomed_and_panned(tab):
    tab.open(KMEANS + "&step=4")
    whole, rows = tab.ranges(), RUN.lesson.data.X[:, 0].argsort() + 1
    tab.button("Present").focus()
    reach(tab, tab.locator(".sm-cursor"))
    for _ in range(40):
        tab.keyboard.down("ArrowLeft")
    tab.keyboard.up("ArrowLeft")
    for key, row in zip("nnpp", rows[[0, 1, 0, -1]], strict=True):
        tab.press(key)
        assert tab.locator(".sm-tip div").first.inner_text() == f"row {row}"
    tab.press("Enter")
    tab.has(follow=rows[-1], step=4)

    tab.press("+")
    near = tab.ranges()
    assert near[1] - near[0] == pytest.approx((whole[1] - whole[0]) / 1.5)
    assert tab.locator(".sm-tip div").first.inner_text() == f"row {rows[-1]}"
    tab.press("Shift+ArrowUp")
    up = (near[3] - near[2]) / 10
    assert tab.ranges() == pytest.approx([*near[:2], near[2] + up, near[3] + up])
    tab.press("0")
    assert tab.ranges() == pytest.approx(whole)


def test_a_network_s_weights_and_units_are_read(tab):
    tab.open("networks?lesson=backprop&step=3").locator(".sm-cursor").focus()
    read = set()
    for _ in range(40):
        tab.press("n")
        read.add(tab.locator(".sm-tip").first.inner_text())
    marks = run("lesson=backprop").described
    shown = [marks["marks"][i] for i in marks["frames"][2]["marks"]]
    tips = {tip for mark in shown for tip in mark.get("tips", ())}
    weights = {
        f"{mark['reads'][0]} {value:.4g}".replace("-", "−")
        for mark in shown
        if "reads" in mark
        for value in mark["reads"][1]
    }
    assert tips | weights
    assert tips | weights <= read


def test_a_nudged_marker_goes_back_unless_it_is_dropped(tab):
    tab.open(KMEANS + "&step=3")
    marker = tab.get_by_role("button", name="Move centroid A")
    before = marker.get_attribute("style")
    marker.focus()
    tab.press("Shift+ArrowUp")
    tab.locator(f'.sm-handle[style="{before}"]').wait_for(state="detached")
    tab.press("Tab")
    tab.locator(f'.sm-handle[style="{before}"]').wait_for()


def test_the_link_is_copied_and_a_gif_s_range_typed(new_tab):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open(KMEANS + "&step=4")
    use(tab, "Copy link")
    tab.says("Copied", ".sm-popup")
    tab.evaluate("navigator.clipboard.writeText('something else')")
    tab.press("ControlOrMeta+c")
    assert "step=4" in tab.evaluate("navigator.clipboard.readText()").split("&")
    tab.press("Tab", "Tab", "Enter")
    reach(tab, tab.get_by_label("of steps"))
    with tab.expect_download() as download:
        tab.press("3", "Tab", "5", "Enter")
    assert Image.open(io.BytesIO(download.value.path().read_bytes())).n_frames == 3


def test_in_present_the_row_box_lets_go_and_problems_are_seen(tab):
    tab.open("ensembles?lesson=adaboost&rounds=3").press("f", "a")
    tab.wait_until("() => document.fullscreenElement !== null")
    reach(tab, tab.get_by_label("Follow row"))
    tab.press(*"9999", "Enter")
    tab.says("which is not in this run", ":fullscreen [role=alert]")
    assert tab.locator(".sm-problems").is_visible()
    tab.press("ArrowRight")
    tab.at(2)
    tab.get_by_label("Follow row").focus()
    tab.press("7", "Enter", "ArrowRight")
    tab.has(follow=7, step=3)
    assert tab.locator(".sm-problems").is_hidden()
