"""A seeded random walk through sources, presets, lessons, Compare, controls, reload and Back.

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
from stepmine.data.classic import CLASSICS
from stepmine.data.files import File
from stepmine.data.generators import SHAPES
from stepmine.data.sources import load
from stepmine.lessons.catalogue import PAGES, TOOLS, lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import from_query
from stepmine.lessons.run import Run
from stepmine.runs.show import parse
from stepmine.ui.memory import source_of
from stepmine.ui.sources import FIRST_DRAWING
from stepmine.ui.table_editor import STARTER
from tests.browser.test_keeping import table

ASKED = os.getenv("STEPMINE_WALKS", "4:30")
WALKS = [tuple(map(int, walk.split(":"))) for walk in ASKED.split(",")]
FILES = {
    file.fingerprint: file
    for file in (File("old.csv", table(40)), File("new.csv", table(34, "p,q,group")))
}
LESSONS = ("kmeans", "elbow", "knn", "decision-tree", "naive-bayes", "lda")
BUILT_IN = {"Shapes": ("blobs", "moons", "rings"), "Classic": ("iris", "wine")}  # suit them all
SCREEN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => all(selector).map((node) => node.textContent).join(" ");
  return {
    address: location.href,
    resting: all(`body:not(.app-restoring) [data-test-script-state=notRunning]`).length > 0
      && !all(".app-waiting").length && history.state?.stepmine,
    errors: text(".app-alert, [data-testid=stException]"),
    said: text(".sm-say, .sm-caption"),
    title: text(".app-title"),
    file: text(".app-file"),
    pad: text(".stepmine-pad [role=status]"),
    sheet: all(".sm-sheet tr").map((row) => [...row.cells].map((c) => c.firstChild.value).join()),
  };
}"""


def sentence(experiment, step):
    frames = Run.of(experiment, (step,)).described["frames"]
    said = next((frame["sentence"] for frame in frames if frame["step"] == step), "No such step")
    return re.sub("[\x02\x03]", "", said)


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
        source, single = self.link["data"], self.page not in TOOLS
        entry = self.tab.evaluate("navigation.currentEntry.index")
        possible = {
            self.upload: 2,
            self.switch: 3,
            self.built_in: 3,
            self.preset: 2 * single,
            self.compare: 2 * (single and not self.looking),
            self.visit: 4,
            self.reload: 2,
            self.back: 4 * (entry > self.first_entry),
            self.forward: 2 * self.tab.evaluate("navigation.canGoForward"),
            self.type: 5 * (source == self.chosen == "typed" and not self.looking),
            self.draw: 5 * (source == "drawn" and not self.looking),
            self.target: 3 * (source == "upload"),
            self.remove: source == "upload",
            self.case: 3
            * (self.chosen in (*FILES, "typed", "drawn") and self.link.get("lesson") == "knn"),
            self.seed: 2 * (self.link.get("lesson") in ("kmeans", "elbow")),
            self.step: single,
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

    def built_in(self):
        tab = self.random.choice(list(BUILT_IN))
        key = tab.lower()
        if self.looking or source_of(self.link) != key:
            self.tab.source(tab)
            self.tab.has(data="|".join(SHAPES if tab == "Shapes" else CLASSICS))
            self.tab.rests()
        name = self.random.choice([n for n in BUILT_IN[tab] if n != self.tab.has()["data"]])
        if tab == "Shapes":
            self.tab.locator(f".st-key-shape-{name} button").click()
        else:
            self.tab.choose("Classic set", CLASSICS[name].title)
        self.sources[key] = {"data": name}
        self.choose(key)

    def preset(self):
        now = Experiment.of(self.link, FILES.get(source_of(self.link)))
        others = {
            name: Experiment.of({"lesson": now.lesson, "preset": name}) for name in now.presets
        }
        # An edit would make a preset's table the visitor's own, which `type` does not expect.
        name = self.random.choice(
            [n for n, other in others.items() if n != now.preset and "rows" in other.link]
        )
        self.tab.choose("Try this", now.presets[name].title)
        self.chosen, self.looking, self.expected = None, False, others[name].link

    def compare(self):
        self.tab.button("Compare").click()
        self.page = "compare"
        self.expected = dict.fromkeys(("a.lesson", "b.lesson"), self.link["lesson"])
        self.expected["data"] = self.link["data"]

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
        places = (*LESSONS, "data", "compare")
        lesson = self.random.choice([n for n in places if n != self.link.get("lesson", self.page)])
        page, self.looking = page_of().get(lesson, lesson), False
        if page != self.page:
            self.tab.visit(*PAGES.get(page) or (None, TOOLS[page]))
            self.page = page
            self.check()
        if lesson != self.link.get("lesson", page):
            pills = self.tab.locator(".st-key-control-lesson")
            pills.get_by_text(lesson_named(lesson).text.title, exact=True).click()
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
        if "lesson" in link and (name := link.get("from") or Experiment.parse(link)[0].origin):
            preset = Experiment.of({"lesson": link["lesson"], "preset": name})
            if self.chosen and link["seed"] == preset.link["seed"]:
                del self.expected["seed"]  # a preset's own does not go to other data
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
        if not self.chosen and "data" not in self.expected and source in self.sources and theirs:
            self.choose(source)  # one of their earlier pages
        wanted = self.sources.get(self.chosen, {}) | self.expected
        if link.get("lesson") in (None, "kmeans", "elbow"):
            wanted.pop("case", None)
        if wrong := {k: (v, link.get(k)) for k, v in wanted.items() if link.get(k, "") != v}:
            return f"Wanted and found: {wrong}"
        file = FILES.get(source)
        holder = {"lesson": "kmeans"} if self.page == "data" else {}
        setup, problems = parse(self.page, holder | link, file)
        if problems:
            return f"The address is at fault: {problems}"
        shown = {"file": f"Using {file.name}" if file else ""}
        if source == "typed" and not self.looking:
            shown["sheet"] = link["data.table"].splitlines()
            screen["sheet"] = screen["sheet"][:-1]
        if source == "drawn" and not self.looking:
            shown["pad"] = f"{len(drawing.points(link['data.points']))} points"
        if self.page == "data":
            shown["title"] = f": {len(load(setup.settings, file))} rows"
        else:
            for pane, experiment in enumerate(setup.experiments):
                shown[f"said {pane}"] = sentence(experiment, int(link.get("step", 0)))
                screen[f"said {pane}"] = screen["said"]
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
