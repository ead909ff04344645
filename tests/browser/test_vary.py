"""Sliders, presets and following with no server, and the same sliders in the app."""

import pytest

from scripts.driver import LAPTOP, PLAYER
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.show import screen
from tests.browser.conftest import Tab
from viz import export
from viz.text import unmarked

KMEANS = "lesson=kmeans&data=blobs&rows=90&k=3"


@pytest.fixture
def offline(browser, tmp_path):
    page, faults = browser.new_page(viewport=LAPTOP, reduced_motion="reduce"), []
    page.on("pageerror", lambda error: faults.append(error.stack))

    def opened(link, **options):
        html = export.screen_page(screen(Experiment.of(link), **options))
        (path := tmp_path / "page.html").write_text(html, "utf-8")
        return Tab(page, "").open(path.as_uri())

    opened.page = page
    yield opened
    page.close()
    assert not faults


def slide(tab, name, key):
    before = tab.player.get_attribute("data-run")
    tab.locator(f"input[type=range][name='{name}']").press(key)
    tab.wait_for_selector(f'{PLAYER}:not([data-run="{before}"])')


def says_what_it_would_alone(tab, link):
    frames = Run.of(Experiment.of(link)).draw()
    frame = frames[int(tab.player.get_attribute("data-step")) - 1]
    assert tab.player.get_attribute("data-steps") == str(len(frames))
    assert tab.locator(".sm-sentence").text_content() == unmarked(frame.sentence)


@pytest.mark.core
def test_two_sliders_show_each_run_and_keep_the_place_and_zoom(offline):
    tab = offline(f"{KMEANS}&vary=k:1,4;data.noise:0.5,2", step=5)
    tab.button("Zoom in").click()
    zoomed = tab.ranges()
    slide(tab, "k", "Home")
    assert int(tab.player.get_attribute("data-steps")) < 5
    slide(tab, "k", "End")
    slide(tab, "data.noise", "End")
    assert tab.player.get_attribute("data-step") == "5"
    assert tab.ranges() == pytest.approx(zoomed, abs=0.3)
    says_what_it_would_alone(tab, f"{KMEANS}&k=4&data.noise=2")

    tab.locator(".sm-scrubber").press("End")
    tab.press("f")
    tab.wait_for_selector(".sm-presenting")
    slide(tab, "k", "ArrowLeft")
    assert tab.player.get_attribute("data-step") == tab.player.get_attribute("data-steps")
    says_what_it_would_alone(tab, f"{KMEANS}&data.noise=2")


def test_any_row_of_a_small_run_is_followed_through_its_variants(offline):
    small = "lesson=kmeans&data=blobs&rows=12"
    tab = offline(f"{small}&k=2&vary=k:3", step=2)
    run = Run.of(Experiment.of(f"{small}&k=3"))
    tab.mouse.click(*tab.pixel(*run.lesson.plane.xy[:, 6]))
    tab.wait_for_selector(".sm-working .sm-line")
    slide(tab, "k", "End")
    assert tab.get_by_label("Follow row").input_value() == "7"
    for line in run.workings(7)[1].lines:
        assert line.expression in tab.locator(".sm-working").text_content()
    tab.get_by_label("Follow row").fill("13")
    tab.press("Enter")
    tab.says("13 is not in this run", ".sm-problems")


def test_a_page_in_a_folder_loads_presets_when_they_are_chosen(offline, tmp_path):
    experiment = Experiment.of("lesson=dbscan")
    made = screen(experiment, presets=True)
    (tmp_path / "parts").mkdir()
    for name, content in export.part_files(
        made.parts | export.player_parts("single.js")[1]
    ).items():
        (tmp_path / "parts" / name).write_bytes(content)
    html = export.document("Site", "single.js", made.name, {}, "<main></main>", "", "parts/")
    (path := tmp_path / "index.html").write_text(html, "utf-8")
    asked = []
    offline.page.on("request", lambda request: asked.append(request.url))
    tab = Tab(offline.page, "").open(path.as_uri())
    assert sum("/parts/" in url for url in asked) == 5  # Plotly, the player, the list and one run
    name, preset = list(experiment.presets.items())[1]
    tab.get_by_label("Try this").select_option(name)
    tab.says(preset.claim, ".sm-claim")
    says_what_it_would_alone(tab, f"lesson=dbscan&preset={name}")
    tab.button("Result").click()
    tab.wait_for_selector(".sm-result table")


@pytest.mark.core
def test_in_the_app_a_slider_moves_the_link_too(tab):
    tab.open(f"clustering?{KMEANS}&vary=k:2,4,5&step=3")
    slide(tab, "k", "ArrowRight")
    slide(tab, "k", "ArrowRight")
    tab.has(k=5)
    says_what_it_would_alone(tab, f"{KMEANS}&k=5")
    assert tab.player.get_attribute("data-step") == "3"
