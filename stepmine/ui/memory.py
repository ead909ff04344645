"""A visitor's choices as plain text, so that their tab can hold them for the next session."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from stepmine.data.classic import CLASSICS
from stepmine.data.files import File
from stepmine.data.generators import SHAPES
from stepmine.data.sources import CONTENT, OWN
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.changing import with_surviving_view
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.links import Link, from_query
from stepmine.runs.comparisons import PRESETS
from stepmine.runs.show import Setup

MAX_FILES = 4


@dataclass
class Memory:
    data: Link = field(default_factory=dict)  # what they chose last, which follows them
    linked: bool = False  # it came in a link, so it does not follow them back to earlier ones
    sources: dict[str, Link] = field(default_factory=dict)  # each as last used, by `source_of`
    files: dict[str, str] = field(default_factory=dict)  # names by fingerprint, the latest last
    left: dict[str, Link] = field(default_factory=dict)  # each lesson and page, as it was left
    second: dict[str, str] = field(default_factory=dict)  # the file to predict, by `rows_of`
    lecture: str = ""  # its Markdown

    @classmethod
    def read(cls, kept: Any) -> "Memory":
        """From a tab. Another release may have written it, and then it is passed over."""

        def texts(link: Any) -> Link:
            return {key: str(text) for key, text in link.items()}

        try:
            return cls(
                texts(kept["data"]),
                bool(kept["linked"]),
                {key: texts(link) for key, link in kept["sources"].items()},
                texts(kept["files"]),
                {key: texts(link) for key, link in kept["left"].items()},
                texts(kept.get("second", {})),
                str(kept.get("lecture", "")),
            )
        except (TypeError, KeyError, AttributeError):
            return cls()

    def under(self, later: "Memory") -> "Memory":
        return Memory(
            later.data,
            later.linked,
            self.sources | later.sources,
            self.files | later.files,
            self.left | later.left,
            self.second | later.second,
            "\n".join(filter(None, [self.lecture, later.lecture])),
        )

    def choose(self, data: Link, linked: bool = False) -> None:
        self.data, self.linked = data, linked
        if data and not is_a_preset_s_table(data):
            self.sources[source_of(data)] = data

    def amend(self, before: Setup, setup: Setup) -> None:
        """What the lesson on the screen has no word for, such as a case in clustering, stays."""
        old, new = data_of(before), data_of(setup)
        kept = self.sources.get(source_of(new), {})
        if self.data and is_same_source(self.data, new):
            self.choose({k: v for k, v in self.data.items() if k not in old} | new)
        elif "case" in kept and "case" not in setup.parameters and is_same_source(kept, new):
            self.choose(new | {"case": kept["case"]})
        else:
            self.choose(new)

    def leave(self, setup: Setup) -> None:
        """Their drawing or table is kept once, not with every lesson."""
        link = setup.link
        if not is_a_preset_s_table(link):
            link = {k: v for k, v in link.items() if k not in CONTENT.get(link["data"], ())}
        self.left[link.get("lesson", setup.page)] = link
        if "lesson" in link:
            self.left[f"/{setup.page}"] = {"lesson": link["lesson"]}

    def filled(self, link: Link) -> Link:
        """With the visitor's drawing or table, if it needs one."""
        source = link.get("data", "")
        kept = self.sources.get(source, {})
        return {key: kept[key] for key in CONTENT.get(source, ()) if key in kept} | link

    def add(self, file: File) -> None:
        self.files.pop(file.fingerprint, None)
        self.files[file.fingerprint] = file.name

    @property
    def surplus(self) -> list[str]:
        return list(self.files)[:-MAX_FILES]

    def remove(self, fingerprint: str) -> None:
        """The file, and the names and values from it that settings hold."""
        self.files.pop(fingerprint, None)
        self.sources.pop(fingerprint, None)
        self.left = {k: link for k, link in self.left.items() if source_of(link) != fingerprint}
        self.second = {k: one for k, one in self.second.items() if fingerprint not in (k, one)}
        if source_of(self.data) == fingerprint:
            self.data = {}


def tab_of(source: str) -> str:
    return "shapes" if source in SHAPES else "classic" if source in CLASSICS else source


def source_of(link: Link) -> str:
    """A file's fingerprint, or else the source's tab."""
    return link.get("data.file") or tab_of(link.get("data", ""))


def rows_of(link: Link) -> str:
    """A file's fingerprint, or else the name of the data."""
    return link.get("data.file") or link.get("data", "")


def is_same_source(one: Link, other: Link) -> bool:
    return all(one.get(key) == other.get(key) for key in ("data", "data.file"))


def is_own(link: Link) -> bool:
    return link.get("data") in OWN and not is_a_preset_s_table(link)


def is_a_preset_s_table(link: Link) -> bool:
    # The link's own lesson comes first, so that the others need not be imported.
    names = (link["lesson"], *page_of()) if link.get("lesson") in page_of() else page_of()
    return "data.table" in link and any(link["data.table"] in preset_tables(n) for n in names)


@cache
def preset_tables(lesson: str) -> set[str]:
    presets = (*lesson_named(lesson).text.presets.values(), *PRESETS.values())
    return {from_query(preset.link).get("data.table", "").strip() for preset in presets}


def data_of(setup: Setup) -> Link:
    """What goes with the visitor to another lesson."""
    case = {"case": setup.link["case"]} if "case" in setup.link else {}
    return setup.experiments[0].data_link | case


def with_data(setup: Setup, data: Link, file: File | None) -> Setup:
    """The same lesson and settings, on other data."""
    lacking = {"case", "test_share"} - setup.parameters.keys()
    for _ in range(2):  # one change can drop a value that the data has too
        wanted = dict.fromkeys(data_of(setup), "") | data
        changes = {
            key: text
            for key, text in wanted.items()
            if text != setup.link.get(key, "") and key not in lacking
        }
        if changes:
            setup = setup.changed(changes, file)
    return with_surviving_view(setup) if isinstance(setup, Experiment) else setup
