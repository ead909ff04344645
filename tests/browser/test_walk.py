"""A seeded random walk through sources, lessons, controls, reload and Back.

After every action the data on the screen is the data last chosen, the address gives the sentence
on the screen when it is run afresh here, and there is no error. STEPMINE_WALKS=seed:length,…
asks for other walks.
"""

import os
import random
import re
from urllib.parse import urlsplit

import pytest

from stepmine.data import drawing
from stepmine.data.files import File
from stepmine.data.sources import load
from stepmine.lessons.catalogue import PAGES, lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import from_query
from stepmine.lessons.run import Run
from stepmine.ui.sources import FIRST_DRAWING
from stepmine.ui.table_editor import STARTER
from tests.browser.test_keeping import table

WALKS = [tuple(map(int, w.split(":"))) for w in os.getenv("STEPMINE_WALKS", "1:30").split(",")]
FILES = {
    file.fingerprint: file
    for file in (File("old.csv", table(40)), File("new.csv", table(34, "p,q,group")))
}
LESSONS = ("kmeans", "elbow", "knn", "decision-tree", "naive-bayes", "lda")
SCREEN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => all(selector).map((node) => node.textContent).join(" ");
  return {
    address: location.href,
    resting: all(`body:not(.app-restoring) [data-test-script-state=notRunning]`).length > 0
      && !all(".app-waiting, .app-opening").length && history.state?.stepmine,
    errors: text(".app-alert, [data-testid=stException]"),
    said: text(".sm-say"),
    title: text(".app-title"),
    file: text(".app-file"),
    pad: text(".stepmine-pad [role=status]"),
    sheet: all(".sm-sheet tr").map((row) => [...row.cells].map((c) => c.firstChild.value).join()),
  };
}"""


class Walk:
    """Each action does something in the tab, and notes what must then be true."""

    def __init__(self, tab, seed):
        self.tab, self.random = tab, random.Random(seed)
        self.chosen = None  # a key of `sources`; None while presets choose
        self.sources = {
            "typed": {"data": "typed", "data.table": STARTER.strip()},
            "drawn": {"data": "drawn", "data.points": FIRST_DRAWING},
        }
        self.expected, self.page, self.link, self.uploaded = {}, "clustering", {}, []
        self.looking = False  # at the File tab, with no file in use
        self.first_entry = tab.evaluate("navigation.currentEntry.index")

    def actions(self):
        source, in_lesson = self.link["data"], self.page != "data"
        entry = self.tab.evaluate("navigation.currentEntry.index")
        possible = {
            self.upload: 2,
            self.switch: 3,
            self.visit: 4,
            self.reload: 2,
            self.back: 4 * (entry > self.first_entry),
            self.forward: 2 * self.tab.evaluate("navigation.canGoForward"),
            self.type: 5 * (source == self.chosen == "typed" and not self.looking),
            self.draw: 5 * (source == "drawn" and not self.looking),
            self.target: 3 * (source == "upload"),
            self.remove: source == "upload",
            self.case: 3 * (bool(self.chosen) and self.link.get("lesson") == "knn"),
            self.seed: 2 * (self.link.get("lesson") in ("kmeans", "elbow")),
            self.step: in_lesson,
        }
        return self.random.choices(list(possible), list(possible.values()))[0]

    def choose(self, key, link=None):
        self.chosen, self.looking = key, False
        self.sources.setdefault(key, link)
        if key in FILES:
            self.uploaded = [*(other for other in self.uploaded if other != key), key]

    def upload(self):
        key = self.random.choice(list(FILES))
        if not self.tab.locator("input[type=file]").count():
            self.tab.source("File")
            if self.uploaded:
                self.tab.has(data="upload")
            self.tab.rests()
        classes = self.tab.locator("[class*=st-key-upload-]").get_attribute("class")
        uploader = "." + re.search(r"st-key-upload-\S+", classes)[0]
        self.tab.upload(FILES[key].data, FILES[key].name)
        self.tab.wait_for_selector(uploader, state="detached")  # the server has the file
        self.choose(key, {"data": "upload", "data.file": key, "target": ""})

    def switch(self):
        shown = "upload" if self.looking else self.link["data"]
        tabs = {"Type": "typed", "Draw": "drawn", "File": "upload"}
        name = self.random.choice([name for name, source in tabs.items() if source != shown])
        if name == "File" and not self.uploaded:
            return self.upload()
        self.tab.source(name)
        self.choose(self.uploaded[-1] if name == "File" else tabs[name])

    def remove(self):
        key = self.link["data.file"]
        self.tab.locator(f".st-key-remove-{key} button").click()
        self.tab.has(data__file="")
        self.uploaded.remove(key)
        del self.sources[key]
        self.chosen, self.looking = None, True

    def type(self):
        kept = self.sources["typed"]
        row = [str(self.random.randrange(10)), str(self.random.randrange(10)), "b"]
        self.tab.cell(len(kept["data.table"].splitlines()), 0).click()
        self.tab.write("\t".join(row) + "\n")
        kept["data.table"] += "\n" + ",".join(row)

    def draw(self):
        self.choose("drawn")
        before = self.sources["drawn"]["data.points"]
        self.tab.button("Dot").click()
        where = {axis: self.random.randrange(20, 200) for axis in "xy"}
        self.tab.locator(".stepmine-pad canvas").click(position=where)
        self.sources["drawn"]["data.points"] = self.tab.has(data__points=before + ".{5}")[
            "data.points"
        ]

    def target(self):
        key = self.link["data.file"]
        name = FILES[key].data.decode().partition("\n")[0].split(",")[-1]
        self.tab.choose("Target", name)
        self.sources[key]["target"] = name

    def case(self):
        field = self.tab.get_by_role("textbox", name="Feature 1")
        if not field.count():
            self.tab.get_by_text("A new case", exact=True).click()
        value = f"{self.random.randrange(1, 9)}.{self.random.randrange(1, 9)}"
        field.fill(value.replace(".", ","))
        field.press("Enter")
        self.sources[self.chosen]["case"] = self.tab.has(case=f"[^,]*:{value},.*")["case"]

    def seed(self):
        self.tab.button("New random seed").click()
        self.expected = {"seed": str(int(self.link["seed"]) + 1)}

    def step(self):
        self.tab.locator(".sm-scrubber").press("End")
        self.expected = {"step": self.tab.player.get_attribute("data-steps")}

    def visit(self):
        lesson = self.random.choice(
            [name for name in (*LESSONS, "data") if name != self.link.get("lesson", "data")]
        )
        page, self.looking = page_of().get(lesson, "data"), False
        if page != self.page:
            self.tab.visit(*PAGES.get(page, (None, "Data")))
            self.page = page
            self.check()
        if lesson != self.link.get("lesson", "data"):
            pills = self.tab.locator(".st-key-control-lesson")
            pills.get_by_text(lesson_named(lesson).title, exact=True).click()
            self.expected = {"lesson": lesson}

    def reload(self):
        self.tab.reload()
        self.expected, self.looking = self.link, False

    def back(self, by=-1):
        entry = self.tab.evaluate(
            "(by) => navigation.entries()[navigation.currentEntry.index + by].url", by
        )
        self.tab.go_back() if by < 0 else self.tab.go_forward()
        link = from_query(urlsplit(entry).query)
        self.page, self.looking = urlsplit(entry).path[1:], False
        self.expected = {key: link[key] for key in ("lesson", "seed") if key in link}
        if not self.chosen and link.get("data.file", "") in FILES.keys() - set(self.uploaded):
            self.tab.says("upload the same file")  # earned: it was removed
            self.tab.source("Draw")
            self.choose("drawn")

    def forward(self):
        self.back(1)

    def fault(self):
        screen = self.tab.evaluate(SCREEN)
        address = urlsplit(screen["address"])
        link = self.link = from_query(address.query)
        if not screen["resting"] or address.path != f"/{self.page}" or "data" not in link:
            return f"The page has not come to rest on {self.page}: {screen}"
        if screen["errors"]:
            return screen["errors"]
        source = link.get("data.file", link["data"])
        theirs = link.get("data.table", STARTER.strip()).startswith(STARTER.strip())
        if not self.chosen and source in self.sources and theirs:
            self.choose(source)  # one of their earlier pages
        wanted = self.sources.get(self.chosen, {}) | self.expected
        if link.get("lesson") in (None, "kmeans", "elbow"):
            wanted.pop("case", None)
        if wrong := {k: (v, link.get(k)) for k, v in wanted.items() if link.get(k, "") != v}:
            return f"Wanted and found: {wrong}"
        file = FILES.get(source)
        experiment = Experiment.of({"lesson": "kmeans"} | link, file)
        shown = {"file": f"Using {file.name}" if file else ""}
        if source == "typed" and not self.looking:
            shown["sheet"] = link["data.table"].splitlines()
            screen["sheet"] = screen["sheet"][:-1]
        if source == "drawn" and not self.looking:
            shown["pad"] = f"{len(drawing.points(link['data.points']))} points"
        if self.page == "data":
            shown["title"] = f": {len(load(experiment.settings, file))} rows"
        else:
            step = int(link.get("step", 0))
            frames = Run.of(experiment, (step,)).described["frames"]
            said = next((frame["sentence"] for frame in frames if frame["step"] == step), "?")
            shown["said"] = re.sub("[\x02\x03]", "", said)
        for part, value in shown.items():
            if screen[part] != value and not (
                value and isinstance(value, str) and value in screen[part]
            ):
                return f"The address gives {value!r}, but the screen shows {screen[part]!r}."
        return None

    def check(self):
        for _ in range(600):
            if not (fault := self.fault()):
                self.expected = {}
                return
            self.tab.wait_for_timeout(100)
        pytest.fail(f"{fault} At {self.tab.url}")


@pytest.mark.parametrize(("seed", "length"), WALKS)
def test_a_random_walk_loses_nothing(tab, seed, length):
    walk = Walk(tab.open("clustering"), seed)
    walk.check()
    for number in range(length):
        action = walk.actions()
        print(number, action.__name__, walk.page, walk.link.get("lesson"), walk.link["data"])
        action()
        walk.check()
