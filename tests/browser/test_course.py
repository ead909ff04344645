"""Lectures, the static site and homework: from disk, from a plain server, and in the app."""

import csv
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from scripts.driver import PLAYER, served
from stepmine.cli import main
from stepmine.course import site
from stepmine.worksheets.answers import written
from stepmine.worksheets.sheets import drawn

pytestmark = pytest.mark.core
PHONE = {"width": 390, "height": 720}
# What Chromium does now and then to a page on disk, made certain.
EARLY_STORAGE_IS_EMPTY = """
const getItem = Storage.prototype.getItem;
Storage.prototype.getItem = () => null;
requestAnimationFrame(() => (Storage.prototype.getItem = getItem));"""
LECTURE = """# Title
## First
Look *here*.

/classifiers?lesson=lda&step=4
## Words
## Second
/clustering?lesson=kmeans&vary=k:2,4
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A lecture, and the site of two lessons and one lecture, under a sub-path."""
    root = tmp_path_factory.mktemp("www")
    (root / "l.md").write_text(LECTURE)
    assert main(["export", str(root / "l.md"), "-o", str(root / "l.html")]) == 0
    every = site.lessons
    with pytest.MonkeyPatch.context() as patch:
        few = {"kmeans": "clustering", "decision-tree": "trees"}
        patch.setattr(site, "page_of", lambda: few)
        patch.setattr(site, "lessons", lambda: [one for one in every() if one.id in few])
        patch.setattr(site, "SHIPPED", {"own": root / "l.md"})
        patch.setattr(site, "COMPARISONS", ())
        patch.setattr(site, "ProcessPoolExecutor", ThreadPoolExecutor)
        assert main(["site", "-o", str(root / "a" / "course")]) == 0
    return root


@pytest.fixture(params=["disk", "server"])
def root(request, folder):
    if request.param == "disk":
        yield folder.as_uri()
        return
    command = (sys.executable, "-m", "http.server", "{port}", "--bind", "127.0.0.1")
    with served(*command, cwd=folder) as address:
        yield address


def on_slide(tab, number):
    tab.wait_for_selector(f'body[data-slide="{number}"]', state="attached")


@pytest.mark.parametrize("page", ["l.html", "a/course/lecture-own.html"])
def test_a_clicker_runs_through_a_lecture_and_back(page, root, new_tab):
    tab = new_tab().open(f"{root}/{page}", "body[data-slide]")
    tab.press("f", "PageDown")
    tab.wait_for_selector(f"{PLAYER}.sm-presenting")
    tab.at(4)
    assert tab.locator("header em").is_visible()
    tab.press("PageDown", "PageDown")
    on_slide(tab, 3)
    tab.press("PageDown")
    on_slide(tab, 4)
    tab.wait_for_selector(".sm-presenting input[name=k]")
    for slide in (3, 2):
        tab.press("PageUp")
        on_slide(tab, slide)
    tab.at(5)
    tab.press("o")
    tab.button("4. Second").click()
    on_slide(tab, 4)
    tab.reload()
    tab.wait_for_selector('[data-lesson="kmeans"]')


def test_the_site_is_searched_and_a_first_picture_is_light(root, folder, new_tab):
    tab, asked = new_tab().open(f"{root}/a/course/index.html", ".card"), []
    tab.says("you need the Stepmine app", "main")
    tab.get_by_label("Search the lessons").fill("Gini")
    assert tab.locator(".card:visible").count() == 1
    tab.on("request", lambda request: asked.append(request.url.rpartition("/course/")[2]))
    tab.locator(".card:visible").click()
    tab.wait_for_selector(PLAYER)
    files = [folder / "a" / "course" / name for name in asked[:6] if ":" not in name]
    assert sum(file.stat().st_size for file in files) < 1e6
    tab.get_by_label("Try this").select_option("weather")
    tab.wait_until("() => location.hash.includes('weather')")
    tab.reload()
    tab.wait_for_selector(PLAYER)
    assert tab.get_by_label("Try this").input_value() == "weather"


def test_homework_is_filled_in_on_a_phone_kept_and_marked(new_tab, tmp_path):
    page = tmp_path / "sheets.html"
    assert main(["worksheet", "knn", "--part=exercises", "--variants=2", f"-o{page}"]) == 0
    tab = new_tab(viewport=PHONE)
    tab.add_init_script(EARLY_STORAGE_IS_EMPTY)
    tab.open(page.as_uri(), "form").locator("#sheet").select_option("1")
    form = tab.locator("form:visible")
    form.get_by_label("Name").fill("Zoë")
    for question, answer in drawn("knn", 0, 2)[1][1].answers.items():
        field = form.locator(f"[data-question='{question}']")
        (field.select_option if hasattr(answer, "options") else field.fill)(written(answer))
    tab.reload()
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    (saved := tmp_path / "in.json").write_bytes(tab.saved_by(form.get_by_text("Save to hand in")))
    assert main(["mark", str(saved), "-o", str(tmp_path / "marks.csv")]) == 0
    row = next(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert (row["student"], row["total"]) == ("Zoë", row["out of"])


def test_a_lecture_is_built_in_the_app_and_outlasts_a_reload(tab):
    for count, link in enumerate(["clustering?lesson=kmeans&step=3", "compare"], 1):
        tab.open(link).rests()
        tab.button("Add to lecture").click()
        tab.says(f"Added as slide {count}", ".sm-popup")
    tab.visit("", "Lecture")
    tab.get_by_label("Caption 1").click()
    tab.keyboard.type("Why *here*?")
    tab.press("Tab")
    tab.wait_until("() => sessionStorage.stepmine.includes('Why')")
    tab.reload()
    tab.locator(".st-key-down-0 button").click()
    tab.wait_until("() => /compare.*Why/s.test(JSON.parse(sessionStorage.stepmine).memory.lecture)")
    saved = tab.saved_by(tab.button("Save as Markdown")).decode()
    assert re.search(
        r"(?s)/compare\?.*## k-means\n\nWhy \*here\*\?\n\n/clustering\?.*step=3", saved
    )
    tab.locator(".st-key-open-1 button").click()
    tab.at(3)
    tab.visit("", "Lecture")
    tab.get_by_text("Show the slides").click()
    tab.frame_locator("iframe").locator(PLAYER).wait_for()


def test_the_app_opens_no_path_that_a_lecture_names(tab, tmp_path):
    (path := tmp_path / "private.csv").write_text("x,y\n1,2\n3,4\n5,7\n")
    tab.open("lecture", "[data-testid=stFileUploader]").rests()
    tab.upload(f"# A\n/clustering?lesson=kmeans&data={path}", "l.md")
    tab.get_by_label("Caption 1").wait_for()
    tab.get_by_text("Show the slides").click()
    tab.says("The link on line 2: It needs the data file")
