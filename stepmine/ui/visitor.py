"""What the app knows about one visitor. Module globals are shared; this is not."""

import contextlib
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.notes import Ambiguous, Offer
from stepmine.data.sources import CONTENT, OWN, load
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import lesson_named, lessons, page_of
from stepmine.lessons.changing import changed
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import STEP, Link, read_settings
from stepmine.lessons.suiting import offered_sources
from stepmine.runs.show import Setup, parse
from stepmine.ui import shelf
from stepmine.ui.memory import (
    Memory,
    data_of,
    is_own,
    is_same_source,
    rows_of,
    source_of,
    with_data,
)

FOR_ANY_DATA = ("scale", "gaps", "bin_by", "bin_closed", "test_share")


@dataclass
class Visitor:
    page: str | None = None
    address: Link = field(default_factory=dict)  # the link that the page is to open
    returning: bool = False  # that link is one of their own earlier pages
    setup: Setup | None = None  # what the current page shows; None until it has read its link
    working: Setup | None = None  # the last one that ran, to go back to after a bad change
    destination: str | None = None  # a page to go to, with `setup` already made for it

    memory: Memory = field(default_factory=Memory)
    secret: str = field(default_factory=shelf.new_secret)
    session: str = field(default_factory=secrets.token_hex)
    greeted: bool = False  # the tab has told this session what it kept
    has_acted: bool = False
    tab: str | None = None  # a source's tab that is open although it has no data yet
    glanced: dict[str, Setup] = field(default_factory=dict)  # sources left since the last change

    step: int = 1  # the step to open on
    openings: int = 0
    opened: Link = field(default_factory=dict)  # what a link gave before the tab was heard
    keep: tuple[int, ...] = ()  # steps that thinning must spare
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rejected: str | None = None  # the control whose text was refused; it keeps that text
    download: bytes | None = None
    heavy: tuple[object, ...] = ()  # the lesson and data whose last run was long
    # An experiment's digest, and the rounds of it that are shown on a busy server; 0 for all.
    part: tuple[str, int] = ("", 0)
    reads_model: bool = False  # the Result tab is open; its tables are sent only then
    messages: int = 0
    heard: dict[str, str] = field(default_factory=dict)  # each component's latest event
    uploads: int = 0
    looking: dict[str, Any] = field(default_factory=dict)  # the Data page's view, and its choices

    # Opening a page

    def arrive(self, page: str, address: Link, by_history: bool = False) -> None:
        if by_history or (page != self.page and self.destination is None):
            self.reopen(address, returning=self.page is not None)
        self.page, self.destination = page, None

    def reopen(self, address: Link, returning: bool) -> None:
        self.address, self.returning = address, returning
        self.setup, self.working, self.problems, self.tab = None, None, [], None

    def restore(self, memory: Memory, secret: str, address: Link, returning: bool) -> None:
        """Go on from where the tab's last session ended."""
        for file in filter(None, map(self.file, self.memory.files)):
            shelf.put(secret, file)
            shelf.remove(self.secret, file.fingerprint)
        self.secret = secret
        if self.has_acted:
            self.memory = memory.under(self.memory)
        else:
            self.memory, self.opened = memory, self.setup.link if self.setup else {}
            self.reopen(address, returning)

    def open(self, setup: Setup, step: int = 1, problems: list[str] | None = None) -> None:
        if setup.link != self.opened or step != self.step:  # or the player would jump back
            self.openings += 1
        self.step, self.keep, self.tab, self.opened = step, (step,), None, {}
        self.show(setup)
        self.problems = problems or []

    def open_link(self, page: str, link: Link) -> None:
        """A link from outside gives what it names. Within the app, the visitor's data follows."""
        memory, problems = self.memory, list[str]()
        step = read_settings({"step": STEP}, link, problems)["step"] or 1
        names_data = bool({"data", "preset"} & set(link))
        # A session's first link comes from outside, unless it is bare or the tab itself wrote it.
        if self.setup is None and not self.returning and (names_data or self.address):
            setup, found = parse(page, link, self.file(link.get("data.file", "")))
            self.open(setup, step, problems + found)
            return self.own(setup)

        chosen = memory.data if self.suits(link.get("lesson")) else {}
        earlier = memory.left.get(link.get("lesson", page)) if set(link) <= {"lesson"} else None
        if earlier and page != "data":
            link = earlier
        elif not names_data:
            link = {key: text for key, text in chosen.items() if key != "case"} | link
            link = link if page == "compare" else Experiment.applicable(link)
        elif memory.linked:
            chosen = {}
        if not chosen and is_own(link) and not (names_data and memory.linked):
            chosen = memory.sources.get(source_of(link), {})
        setup, found = parse(page, memory.filled(link), self.file(link.get("data.file", "")))
        if chosen:
            with contextlib.suppress(BadInput):  # the page then shows the data that its link names
                setup = with_data(setup, chosen, self.file(chosen.get("data.file", "")))
        if source_of(setup.link) != source_of(link) and "data" in link:
            step = 1
        self.open(setup, step, problems + found)
        if not chosen and is_own(setup.link):
            self.own(setup)
        elif chosen and not memory.data:
            memory.choose(chosen)
        if names_data and (old := source_of(link)) in memory.files.keys() - {source_of(setup.link)}:
            name = quoted([memory.files[old]])
            note = f"This page last showed {name}. It now shows the data that you chose since."
            self.notes = [Offer(note, "Use that file again", self.link_of(old))]

    def suits(self, lesson: str | None) -> bool:
        """Built-in data follows the visitor only into the lessons that run on it."""
        source = self.memory.data.get("data", "")
        if source in OWN or lesson is None or self.page == "data":
            return True
        return source in offered_sources(lesson_named(lesson))

    def open_lesson(self, page: str, link: Link) -> None:
        """The lesson that the link names, or else the one last seen on this page, or its first."""
        family = [lesson.id for lesson in lessons(page)]
        last = self.memory.left.get(f"/{page}", {}).get("lesson", "")
        usual = last if last in family else family[0]
        link = self.unless_misfiled(page, link)
        asked = link.get("lesson", usual)
        self.open_link(page, link | {"lesson": asked if asked in page_of() else usual})
        if asked not in page_of():
            known = ", ".join(family)
            self.problems.insert(0, f"lesson must be one of {known}, not {quoted([asked])}.")
        elif asked not in family:
            self.destination = page_of()[asked]

    def unless_misfiled(self, page: str, link: Link) -> Link:
        """Back during a run makes Streamlit file one page's link under another."""
        home = "compare" if "a.lesson" in link else page_of().get(link.get("lesson", ""), page)
        return {} if self.returning and home != page else link

    def own(self, setup: Setup) -> None:
        """Data that came in a link or saved file is the visitor's; a preset's table is not."""
        theirs = is_own(setup.link) and has_its_data(setup)
        self.memory.choose(data_of(setup) if theirs else {}, linked=True)

    def choose_preset(self, name: str) -> None:
        if self.setup is None:
            return
        link = {"lesson": self.setup.lesson} if isinstance(self.setup, Experiment) else {}
        if self.setup.settings.get("predict"):
            link["predict"] = "true"
        self.memory.choose({})
        self.has_acted = True
        self.open(parse(self.setup.page, link | {"preset": name}, None)[0])

    def go(self, setup: Setup, step: int = 1, problems: list[str] | None = None) -> None:
        self.destination, self.has_acted = setup.page, True
        self.open(setup, step, problems)

    def open_saved(self, setup: Setup, step: int, problems: list[str]) -> None:
        self.go(setup, step, problems)
        self.own(setup)
        self.memory.linked = False

    # Changing it

    def show(self, setup: Setup) -> None:
        self.setup, self.problems, self.notes, self.rejected = setup, [], [], None
        self.glanced = {}
        if setup.file:
            self.hold(setup.file)
        if self.page == setup.page:
            self.memory.leave(setup)

    def adopt(self, setup: Setup) -> None:
        """Show a setup that the visitor made from the one on the screen."""
        before, self.has_acted = self.setup or setup, True
        self.show(setup)
        old, new = data_of(before), data_of(setup)
        if self.page == "worksheets" or old == new:  # an exercise's table stays with it
            return
        # A case alone does not make a preset's data theirs.
        if is_same_source(self.memory.data, new) or old | {"case": ""} != new | {"case": ""}:
            self.memory.amend(before, setup)

    def change(self, changes: Mapping[str, str]) -> None:
        if self.setup is None:  # from a page that is being left
            return
        with self.reporting():
            self.rejected = next(iter(changes), None)
            self.adopt(self.setup.changed(changes, self.file(changes.get("data.file", ""))))
            if "data" in changes:
                self.tab = None

    def switch(self, data: Link) -> None:
        """To another source. Going straight back gives exactly what was there."""
        if self.setup is None:
            return
        glanced = self.glanced | {source_of(self.setup.link): self.setup}
        if earlier := glanced.get(source_of(data)):
            self.adopt(earlier)
        else:
            self.change(particular(data, self.setup))
        self.glanced, self.tab = glanced, None

    def undo(self) -> None:
        if earlier := self.working:
            self.adopt(earlier)
            self.tab = None
            if earlier.preset or earlier.experiments[0].origin:
                self.memory.choose({})

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except BadInput as problem:
            self.problems = [str(problem)]

    # Their files

    def file(self, fingerprint: str) -> File | None:
        return shelf.get(self.secret, fingerprint)

    def link_of(self, fingerprint: str) -> Link:
        """The file, as it was last read."""
        return self.memory.sources.get(fingerprint, {"data": "upload", "data.file": fingerprint})

    @property
    def wanted(self) -> str | None:
        """A file that the page needs, the server has lost, and the tab should still have."""
        if self.setup and not self.setup.file and source_of(self.setup.link) in self.memory.files:
            return source_of(self.setup.link)
        second = self.setup and self.memory.second.get(rows_of(self.setup.link))
        return second if second and not self.file(second) else None

    @property
    def is_waiting(self) -> bool:
        """Whether the page lacks data that the tab may yet supply."""
        lacks = self.setup is not None and not has_its_data(self.setup)
        return lacks and (not self.greeted or self.wanted is not None)

    def hold(self, file: File) -> None:
        shelf.put(self.secret, file)
        self.memory.add(file)
        for fingerprint in self.memory.surplus:
            self.discard(fingerprint)

    def use(self, file: File, reading: Mapping[str, str]) -> None:
        """A file that has just arrived. One that cannot be read does not replace one that can."""
        assert self.setup is not None
        shown, named = self.setup, self.setup.settings.get("data.file")
        data = {"data": "upload", "data.file": file.fingerprint}
        if named != file.fingerprint:
            data = self.link_of(file.fingerprint)
        data = particular(data, shown) | dict(reading)
        if self.page == "data" and isinstance(shown, Experiment):
            setup: Setup = changed(shown, data, file, to_run=False)
        else:
            setup = shown.changed(data, file)
        if shown.file and (fault := unreadable(setup)) and not unreadable(shown):
            self.hold(file)
            self.hold(shown.file)
            self.problems = [f"{quoted([file.name])} cannot be read. {fault}"]
            still = f"This is still {quoted([shown.file.name])}."
            self.notes = [Offer(still, "Say how to read the new file", data)]
            return
        self.adopt(setup)
        self.memory.amend(shown, setup)
        self.tab = None
        if named and not shown.file and named != file.fingerprint:
            self.notes = ["This is not the file that the link was made with, so results differ."]

    def use_second(self, file: File) -> None:
        """Rows for the model on the screen to predict. They replace any earlier ones."""
        assert self.setup is not None
        self.remove_second()
        self.hold(file)
        self.show(self.setup)  # its own file must not be the one that gives way
        self.memory.second[rows_of(self.setup.link)], self.has_acted = file.fingerprint, True

    def remove_second(self) -> None:
        """The file goes too, unless it is of other use."""
        memory = self.memory
        first = rows_of(self.setup.link) if self.setup else ""
        old = memory.second.pop(first, None)
        if old and old not in (first, *memory.sources, *memory.second.values()):
            self.discard(old)

    def remove(self, fingerprint: str) -> None:
        """From the tab and the server. If it is on the screen, the lesson's own data returns."""
        if self.setup and source_of(self.setup.link) == fingerprint:
            first = {"lesson": self.setup.experiments[0].lesson}
            data = {"data": "iris"} if self.page == "data" else data_of(Experiment.of(first))
            self.show(with_data(self.setup, data, None))
        self.working, self.glanced, self.notes, self.tab = None, {}, [], "upload"
        self.discard(fingerprint)

    def discard(self, fingerprint: str) -> None:
        shelf.remove(self.secret, fingerprint)
        self.memory.remove(fingerprint)
        self.looking.clear()  # it names columns


def particular(data: Link, setup: Setup) -> Link:
    """The settings that go with a source when it takes another's place in this lesson."""
    passed_over = {*FOR_ANY_DATA, *({"case"} - setup.parameters.keys())}
    return {key: text for key, text in data.items() if key not in passed_over}


def has_its_data(setup: Setup) -> bool:
    source = setup.settings["data"]
    if source == "upload":
        return setup.file is not None
    return all(setup.settings[key] for key in CONTENT.get(source, ()))


def unreadable(setup: Setup) -> BadInput | None:
    try:
        load(setup.experiments[0].settings, setup.file)
    except Ambiguous:
        return None  # the page asks
    except BadInput as fault:
        return fault
    return None


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    you: Visitor = st.session_state["visitor"]
    return you
