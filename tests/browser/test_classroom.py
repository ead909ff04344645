import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import segno
from PIL import Image

from scripts.driver import ROOT, served
from tests.browser.test_data import CLASSES, nasty_csv
from tests.helpers import run

KMEANS = "clustering?lesson=kmeans&preset=works"


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080)])
def test_present(new_tab, width, height):
    tab = new_tab(viewport={"width": width, "height": height}).open(KMEANS + "&follow=27")
    tab.press("f", "PageDown", "PageDown")
    tab.at(3)
    tab.wait_until("() => document.fullscreenElement?.matches('.stepmine-player')")
    assert (
        tab.locator(".sm-sentence").evaluate("p => parseFloat(getComputedStyle(p).fontSize)")
        >= height / 28
    )
    assert (
        tab.locator(".sm-scene .xtick text").first.evaluate("t => parseFloat(t.style.fontSize)")
        >= height / 48
    )
    assert tab.locator(".sm-scene").bounding_box()["width"] > 0.9 * width
    for key, part in zip(
        "gmcat", ("curve", "formula", "pseudocode", "working", "presets"), strict=True
    ):
        assert not tab.locator(f".sm-{part}").is_visible()
        tab.press(key)
        tab.locator(f".sm-{part}").wait_for()
    assert not tab.locator(".sm-qr").is_visible()  # no phone could reach this address
    tab.button("Unequal sizes").locator("visible=true").last.click()
    tab.has(data="unequal")
    assert tab.locator(".sm-presenting").count()
    tab.press("f")
    tab.locator(".sm-presenting").wait_for(state="detached")


def test_a_hosted_app_shows_a_qr_code_of_its_link(tab):
    options = [
        "--server.port={port}",
        "--server.allowedHosts=class.localhost",
        "--browser.serverAddress=class.localhost",
    ]
    with served(sys.executable, "-m", "streamlit", "run", "app.py", *options) as address:
        tab.open(f"{address.replace('127.0.0.1', 'class.localhost')}/{KMEANS}").press("f")
        tab.has(step=1)
        tab.locator(".sm-qr svg").wait_for()
        dark = {
            (int(y), int(x))
            for x, y in re.findall(r"M(\d+) (\d+)", tab.locator(".sm-qr path").get_attribute("d"))
        }
        link = tab.evaluate("location.href").removesuffix("&step=1")
        assert dark == set(map(tuple, np.argwhere(np.array(segno.make(link, "L", mask=0).matrix))))
        tab.goto("about:blank")


def test_predict_asks_marks_and_gives_nothing_away(tab):
    steps = run("lesson=kmeans&preset=works").lesson.recording.steps
    tab.open(KMEANS).button("Predict").click()
    tab.says("1 / ?", ".sm-counter")
    tab.press("End")
    tab.says("Click where centroid B will move to", ".sm-question")
    tab.at(2)
    assert not tab.button("Result").count()
    assert "centroids find" not in tab.locator("[data-testid=stSidebar]").inner_text()
    assert tab.locator(".sm-curve .sm-chart").evaluate("c => c.data[0].y.length") == 2
    tab.mouse.click(*tab.pixel(*steps[2].state.centroids[1]))
    tab.says("Right.", "[data-verdict]")
    tab.at(3)
    assert tab.locator(".sm-question .sm-line").count() == 2

    tab.press("ArrowRight")
    stays = np.flatnonzero(steps[3].state.labels == steps[2].state.labels)[0]
    tab.get_by_label("row", exact=True).fill(str(stays + 1))
    tab.press("Enter")
    tab.says("Not quite.", "[data-verdict]")
    tab.says("1 right, 1 wrong, 0 skipped")
    tab.press("PageDown", "PageDown")  # a clicker asks, then reveals
    tab.says("The answer:", "[data-verdict]")
    tab.at(5)


def test_predict_takes_a_number_and_a_set_of_points(tab):
    table = "x,c%0A" + "%0A".join(f"{x},{c}" for x, c in enumerate("aaabbbaaab"))
    tab.open(
        f"ensembles?lesson=adaboost&data=typed&data.table={table}&criterion=error&predict=true&case=x:0.5"
    ).press("End")
    tab.get_by_label("answer").fill("0,42")
    tab.press("Enter")
    tab.says("Right.", "[data-verdict]")
    tab.press("ArrowRight")
    tab.says("every point that will gain weight")
    for x in (6, 7, 8):
        tab.mouse.click(*tab.pixel(x, 0))
    tab.button("Check").click()
    tab.says("2 right, 0 wrong")


def test_compare(tab, new_tab):
    tab.open(KMEANS).button("Compare").click()
    tab.has(a__lesson="kmeans", b__seed=2, a__k=4, b__k=4)
    tab.choose("Lesson", "EM", 1)
    tab.has(b__lesson="em", data__classes=4)
    tab.button("Add a pane").click()
    tab.wait_for_selector('.stepmine-player[data-lesson="kmeans,em,em"]')
    tab.locator(".sm-table").first.click()
    tab.press("ArrowRight", "ArrowRight")
    tab.has(step=3)
    captions = tab.locator(".sm-caption").all_text_contents()
    assert ["mean" in captions[0], "refitted" in captions[1]] == [True, True]
    tab.says("348.26", ".sm-stage .sm-table")
    assert (
        new_tab().open(tab.evaluate("location.href")).locator(".sm-caption").all_text_contents()
        == captions
    )


def test_a_pane_has_its_own_scaling(tab):
    tab.open("compare?data=wine&a.lesson=decision-tree&b.lesson=logistic")
    tab.says("96.2%", ".sm-stage .sm-table")
    tab.says("b: Numeric features are scaled", ".sm-notes")
    tab.choose("Scaling", "None", 1)
    tab.has(a__scale="auto", b__scale="none", scale="")
    tab.locator(".sm-notes").filter(has_text="are scaled").wait_for(state="detached")


def test_narrow_panes_show_one_panel_each(tab):
    tab.open("compare?preset=ensembles&step=60")
    assert tab.locator(".sm-scene .subplot").count() == 4
    assert len(set(tab.locator(".sm-scene .xtitle").all_text_contents())) == 1


def test_copy_link_holds_every_setting_and_the_step(new_tab):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open(KMEANS + "&step=4")
    tab.button("Copy link").click()
    tab.says("Copied", ".sm-popup")
    link = tab.evaluate("navigator.clipboard.readText()")
    assert {"step=4", "distance=euclidean", "data.seed=0"} <= set(link.split("&"))


def test_an_upload_is_saved_reopened_and_exported_and_stays_text(tab, new_tab, tmp_path):
    tab.open("ensembles?lesson=adaboost&data=moons&criterion=random&rounds=5").upload(
        nasty_csv().replace("My survey", "</script><script>alert(1)</script>")
    )
    tab.says(CLASSES[1], ".sm-legend")
    tab.get_by_label("Follow row").fill("2")
    tab.press("Enter")
    tab.has(follow=2)
    tab.press("PageDown", "PageDown")
    tab.at(3)
    said = [tab.locator(part).inner_text() for part in (".sm-sentence", ".sm-working")]
    tab.button("Copy link").click()
    tab.says("A link cannot carry your data", ".sm-popup")
    tab.button("Export").click()

    reopened = new_tab().open("", "input[type=file] >> xpath=..")
    reopened.upload(tab.export("Experiment"), "saved.json")
    (tmp_path / "lesson.html").write_bytes(tab.export("Web page"))
    offline = new_tab(offline=True).open((tmp_path / "lesson.html").as_uri())
    for other in (reopened, offline):
        other.at(3)
        assert [
            other.locator(part).inner_text() for part in (".sm-sentence", ".sm-working")
        ] == said
        other.says("</script><script>", ".sm-notes")
    offline.button("Predict").click()
    offline.press("ArrowRight")
    offline.says("gain weight", ".sm-question")

    (tmp_path / "slide.html").write_text(
        '<iframe sandbox="allow-scripts" src="lesson.html" width="1200" height="700"></iframe>'
    )
    offline.goto((tmp_path / "slide.html").as_uri())
    slide = offline.frame_locator("iframe")
    slide.locator(".sm-next").click()
    slide.locator('[data-step="4"]').wait_for()

    drawing = ElementTree.fromstring(tab.export("SVG"))
    assert CLASSES[1] in drawing.itertext()
    assert not [node for node in drawing.iter() if node.tag.endswith(("script", "img"))]
    (tmp_path / "mine.csv").write_text(nasty_csv(), "utf-8")
    (tmp_path / "script.py").write_bytes(tab.export("Python script"))
    source = ["-c", "import runpy, sys; sys.argv.pop(0); runpy.run_path(sys.argv[0])"]
    printed = subprocess.check_output(
        [sys.executable, *source, tmp_path / "script.py", tmp_path / "mine.csv"], cwd=ROOT
    )
    assert (
        float(printed.split()[2])
        == run("lesson=adaboost&criterion=random&rounds=5", nasty_csv()).outcome.metrics[
            "train_accuracy"
        ]
    )


def test_png_and_gif(tab):
    tab.open(KMEANS + "&step=14")
    picture = Image.open(io.BytesIO(tab.export("PNG"))).convert("RGB")
    assert picture.width == 2 * round(tab.locator(".sm-scene").bounding_box()["width"])
    assert (np.array(picture) == (0xE6, 0x9F, 0)).all(axis=2).sum() > 1000  # centroid B's orange
    tab.get_by_label("of steps").fill("2")
    tab.get_by_label("to", exact=True).fill("5")
    assert Image.open(io.BytesIO(tab.export("GIF"))).n_frames == 4
    tab.at(14)


def test_worksheets_print_a_page_each_and_solve_a_typed_table(tab, tmp_path):
    tab.open("worksheets?lesson=vat&seed=5&variants=4&part=all", "iframe")
    with tab.expect_download() as download:
        tab.button("Download").click()
    download.value.save_as(tmp_path / "sheets.html")
    tab.get_by_text("Solve a table that I type").click()
    tab.frame_locator("iframe").get_by_text("Solution: VAT", exact=True).wait_for()
    tab.goto((tmp_path / "sheets.html").as_uri())
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(format="A4"))) == 8


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup(new_tab, scheme):
    tab = new_tab(color_scheme=scheme)
    ours = ".stepmine-player, .stepmine-pad, [data-testid=stHtml]"

    def check():
        tab.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
        found = tab.evaluate("ours => axe.run(ours, { preload: false })", ours)["violations"]
        assert not [
            (v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]

    tab.open(KMEANS + "&follow=27&step=4&k=x")
    assert tab.player.evaluate("p => p.classList.contains('sm-dark')") == (scheme == "dark")
    assert tab.locator(".sm-sentence").get_attribute("aria-live") == "polite"
    for view in ("Python", "Formula", "Result", "Export"):
        tab.button(view).click()
        check()
    tab.press("f", "g", "t")
    check()
    tab.open(KMEANS + "&predict=true").press("End")
    tab.says("Click where")
    check()
    for link, ready in (
        ("compare", ".sm-caption"),
        ("data?data=drawn&data.points=10101", ".stepmine-pad"),
        ("", ".st-key-card-kmeans img"),
    ):
        tab.open(link, ready)
        check()
