"""On every screen, a lesson's text can be read and its main parts are in view together."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stepmine.data.files import File
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.show import standalone
from tests.helpers import LESSONS, REPEATS, preset_run, run, seldom

SCREENS = [(1366, 768), (1024, 768), (760, 520), (390, 720)]
FAULTS = (Path(__file__).parent / "layout.js").read_text("utf-8")
CASES = [(name, "file") for name in LESSONS if name != "segmentation"]  # it takes only photos
CASES += [seldom(name, "preset", unless=name == "segmentation") for name in LESSONS]
WARDS = [f"Department of internal medicine, ward {number}" for number in range(11, 19)]


def long_names(task):
    """A file whose names, classes and categories differ only near their ends."""
    rng = np.random.default_rng(0)
    kind = np.arange(48) % 3
    table = {"name": [f"Northern participant {i + 1}" for i in range(48)]}
    for j, when in enumerate(["before breakfast", "before bedtime", "after breakfast"]):
        values = 120 + 9 * (kind == j) + rng.normal(0, 4, 48)
        table[f"Systolic blood pressure measured at home {when}"] = values.round(1)
    wards = np.where(rng.random(48) < 0.7, kind, rng.integers(3, size=48))
    table["Department of the hospital at admission"] = [
        f"Department of internal medicine, {('east', 'west', 'north')[w]} wing" for w in wards
    ]
    table["Systolic blood pressure measured at the follow-up"] = (
        (125 + 8 * kind + rng.normal(0, 3, 48)).round(1)
        if task == "regress"
        else [f"Responded to the treatment within {(2, 6, 12)[k]} weeks" for k in kind]
    )
    return File("long.csv", pd.DataFrame(table).to_csv(index=False).encode())


def long_lines(name):
    """Baskets, links or documents, whose items, nodes or words differ only near their ends."""
    rng = np.random.default_rng(0)
    if name == "tfidf":
        words = [f"electroencephalograph{end}" for end in ("y", "ic", "er", "ers", "ical", "s")]
        lines = [" ".join(rng.choice(words, 7)) for _ in range(30)]
    else:
        sizes = [2] * 20 if name == "pagerank" else rng.integers(2, 7, 30)
        lines = [";".join(rng.choice(WARDS, size, replace=False)) for size in sizes]
    return File("long.txt", "\n".join(lines).encode())


def run_on_long_names(name):
    link = {"lesson": name, "data": "upload"}
    link |= {key: "5" for key in REPEATS if key in Experiment.of({"lesson": name}).settings}
    lined = name in ("apriori", "fp-growth", "tfidf", "pagerank")
    file = long_lines(name) if lined else long_names(lesson_named(name).needs.task)
    return Run.of(Experiment.of(link, file), max_steps=24)


@pytest.fixture(scope="module")
def page(browser):
    context = browser.new_context(reduced_motion="reduce")
    yield context.new_page()
    context.close()


@pytest.fixture
def show(page, tmp_path):
    def load(done):
        (path := tmp_path / "lesson.html").write_text(standalone(done.experiment, [done]), "utf-8")
        page.set_viewport_size({"width": 1366, "height": 768})
        page.goto(path.as_uri())
        page.wait_for_selector(".stepmine-player[data-step]")
        return page

    return load


def go(page, share):
    page.locator(".sm-scrubber").evaluate(
        """(range, share) => {
          range.value = Math.round(range.max * share);
          range.dispatchEvent(new Event("input"));
        }""",
        share,
    )


@pytest.mark.parametrize(("name", "data"), CASES)
def test_text_is_legible_and_the_main_parts_are_in_view(show, name, data):
    page, faults = show(preset_run(name) if data == "preset" else run_on_long_names(name)), []
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for share in (0, 0.5, 1):
            go(page, share)
            faults += [f"{width} px, at {share}: {fault}" for fault in page.evaluate(FAULTS)]
    assert not faults, "\n".join(faults)


LABELS = "const [a, b] = document.querySelectorAll('.sm-overlay text');"
KEYS = "const keys = [...document.querySelectorAll('.sm-legend > span')];"
TITLES = "const titles = document.querySelectorAll('.xtitle, .ytitle');"
PUSH = "document.querySelector('{}').style.translate = '0 800px'"


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (LABELS + "a.after(a.cloneNode(true))", "lies on"),
        (KEYS + "keys[1].style.marginLeft = '-4em'", "lies on"),
        (
            "const tick = document.querySelector('.xtick'); tick.after(tick.cloneNode(true))",
            "lies on",
        ),
        (LABELS + "a.style.translate = '2000px'", "outside the picture"),
        (
            LABELS + "for (const t of [a, b]) t.dataset.whole = t.textContent; "
            "a.firstChild.textContent = b.firstChild.textContent = 'P…'",
            "both read",
        ),
        (
            KEYS + "keys.forEach((key, i) => { key.textContent = `Patient number ${i}`; "
            "key.style = 'width: 3em; overflow: hidden; white-space: nowrap' })",
            "both read",
        ),
        (TITLES + "for (const title of titles) title.textContent = 'Blood pressure…'", "both read"),
        (PUSH.format(".sm-sentence"), "sentence is not in view"),
        (PUSH.format(".sm-next"), "transport is not in view"),
        (PUSH.format(".sm-scene"), "main picture is not in view"),
    ],
)
def test_each_check_fails_on_a_damaged_picture(show, damage, fault):
    page = show(preset_run("kmeans"))
    go(page, 1)
    assert not page.evaluate(FAULTS)
    page.evaluate(f"() => {{ {damage} }}")
    assert any(fault in found for found in page.evaluate(FAULTS))


def test_a_shortened_name_is_read_whole_by_pointer_and_keyboard(show):
    page = show(run_on_long_names("vat"))
    name = page.locator(".sm-overlay text[data-whole][transform]").first
    whole, box = name.get_attribute("data-whole"), name.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7)
    assert page.locator(".sm-tip").inner_text() == whole
    page.mouse.move(0, 0)
    page.locator(".sm-cursor").focus()
    for _ in range(200):
        page.keyboard.press("n")
        if page.locator(".sm-tip").text_content() == whole:
            return
    pytest.fail(f"The cross never reads {whole}.")


def test_zooming_brings_back_names_that_gave_way(show):
    rows = [f"Town {i},{i % 6 / 4 - 0.6},{i // 6 / 4 - 0.5}" for i in range(30)]
    far = ["West,-9,-9", "East,9,9"]
    page = show(run("lesson=kmeans&scale=none&k=1", "\n".join(["name,x,y", *rows, *far])))
    towns = page.locator(".sm-overlay text").filter(has_text="T")
    crowded = towns.count()
    for _ in range(6):
        page.get_by_role("button", name="Zoom in").click()
    assert 0 < 2 * crowded < towns.count()
    assert not page.evaluate(FAULTS)
