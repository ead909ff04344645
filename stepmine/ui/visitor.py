"""What the app remembers about one visitor. Module globals are shared; this is not."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import streamlit as st

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.sources import CONTENT, OWN
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named, lessons, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import STEP, Link, read_settings
from stepmine.lessons.show import Setup, parse
from stepmine.lessons.suiting import offered_sources


@dataclass
class Visitor:
    page: str | None = None
    setup: Setup | None = None  # what the current page shows; None until it has read its link
    working: Setup | None = None  # the last one that ran, to go back to after a bad change
    left: dict[str, Setup] = field(default_factory=dict)  # each lesson and page, as it was left
    destination: str | None = None  # a page to go to, with `setup` already made for it

    data: Link = field(default_factory=dict)  # the data they chose, which follows them
    file: File | None = None
    content: Link = field(default_factory=dict)  # typed and drawn data, kept while not in use
    tab: str | None = None  # a source's tab that is open although it has no data yet

    step: int = 1  # the step to open on
    openings: int = 0
    keep: tuple[int, ...] = ()  # steps that thinning must spare
    problems: list[str] = field(default_factory=list)
    rejected: str | None = None  # the control whose text was refused; it keeps that text
    download: bytes | None = None
    heavy: bool = False  # the last run was long, so the next probably is too
    reads_model: bool = False  # the Result tab is open; its tables are sent only then
    messages: int = 0

    def arrive(self, page: str) -> None:
        if page != self.page and self.destination is None:
            self.setup, self.working, self.problems, self.tab = None, None, [], None
        self.page, self.destination = page, None

    def open(self, setup: Setup, step: int = 1, problems: list[str] | None = None) -> None:
        self.step, self.keep, self.openings, self.tab = step, (step,), self.openings + 1, None
        self.adopt(setup)
        self.problems = problems or []

    def own(self, setup: Setup) -> None:
        """Data that came in a link or saved file is the visitor's; a preset's table is not."""
        if setup.settings["data"] in ("upload", *CONTENT) and setup.preset is None:
            self.data = setup.experiments[0].data_link
            self.keep_content(setup.link)

    def keep_content(self, link: Mapping[str, str]) -> None:
        self.content |= {k: v for k, v in link.items() if k in ("data.table", "data.points")}

    def adopt(self, setup: Setup) -> None:
        self.setup, self.problems, self.rejected = setup, [], None
        self.file = setup.file or self.file
        if self.destination is None and self.page == setup.page:
            self.left[setup.page] = setup
        if isinstance(setup, Experiment) and self.page == setup.page:
            self.left[setup.lesson] = setup

    def open_link(self, page: str, link: Link) -> None:
        """A link that names no data gets the visitor's own, or else what they last had here."""
        problems: list[str] = []
        step = read_settings({"step": STEP}, link, problems)["step"] or 1
        if not {"data", "preset"} & set(link):
            earlier = self.left.get(link.get("lesson", page)) if set(link) <= {"lesson"} else None
            if earlier and self.data in ({}, earlier.experiments[0].data_link):
                return self.open(earlier)
            if page == "compare" or self.suits(link["lesson"]):
                link = self.data | link
            if self.data and "test_share" in self.data and page != "compare":
                link = Experiment.applicable(link)
        kept = {
            key: self.content[key]
            for key in CONTENT.get(link.get("data", ""), ())
            if key in self.content
        }
        setup, found = parse(page, kept | link, self.file)
        self.open(setup, step, problems + found)
        if "data" in link:
            self.own(setup)

    def suits(self, lesson: str) -> bool:
        """Built-in data follows the visitor only into the lessons that run on it."""
        source = self.data.get("data", "")
        return (
            source in OWN or self.page == "data" or source in offered_sources(lesson_named(lesson))
        )

    def open_lesson(self, page: str, link: Link) -> None:
        """The lesson that the link names, or else the one last seen on this page, or its first."""
        family, last = [lesson.id for lesson in lessons(page)], self.left.get(page)
        usual = last.lesson if isinstance(last, Experiment) else family[0]
        asked = link.get("lesson", usual)
        self.open_link(page, link | {"lesson": asked if asked in page_of() else usual})
        if asked not in page_of():
            known = ", ".join(family)
            self.problems.insert(0, f"lesson must be one of {known}, not {quoted([asked])}.")
        elif asked not in family:
            self.destination = page_of()[asked]

    def change(self, changes: Mapping[str, str], file: File | None = None) -> None:
        assert self.setup is not None
        with self.reporting():
            self.rejected = next(iter(changes), None)
            before = self.setup.experiments[0].data_link
            if changes.get("data") == "upload":
                file = file or self.file
            self.adopt(self.setup.changed(changes, file))
            self.keep_content(changes)
            if "data" in changes:
                self.tab = None
            if file or self.setup.experiments[0].data_link != before:
                self.data = self.setup.experiments[0].data_link

    def choose_preset(self, name: str) -> None:
        assert self.setup is not None
        link = {"lesson": self.setup.lesson} if isinstance(self.setup, Experiment) else {}
        if self.setup.settings.get("predict"):
            link["predict"] = "true"
        self.data = {}
        self.open(parse(self.setup.page, link | {"preset": name}, None)[0])

    def go(self, setup: Setup, step: int = 1, problems: list[str] | None = None) -> None:
        self.destination = setup.page
        self.open(setup, step, problems)
        self.own(setup)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except BadInput as problem:
            self.problems = [str(problem)]


def visitor() -> Visitor:
    you: Visitor = st.session_state.setdefault("visitor", Visitor())
    return you
