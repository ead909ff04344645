"""An experiment is one value. Its link, saved file, command line and cache key are views of it."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from algos.core.params import Param, Typed
from stepmine.data.files import File
from stepmine.data.sources import EXPECTED, SOURCE, Settings
from stepmine.data.table import quoted
from stepmine.lessons import changing
from stepmine.lessons.catalogue import AnyLesson, lesson_named, page_of
from stepmine.lessons.cost import afforded
from stepmine.lessons.keys import (
    ASIDE,
    VIEW,
    WANTED,
    declared,
    is_about_data,
    unsteered,
    without_data,
)
from stepmine.lessons.kit.case import CASE
from stepmine.lessons.links import (
    EDITS,
    NOT_OURS,
    Edit,
    Link,
    from_query,
    not_settings,
    read_settings,
    to_query,
    unless_refused,
    write_settings,
)
from stepmine.lessons.suiting import (
    dataset,
    idle,
    limits,
    nearest_allowed,
    offered_sources,
    offered_values,
    task_following_data,
)
from stepmine.lessons.surviving import passing
from stepmine.lessons.wording import Preset


class Control(NamedTuple):
    values: list[Any]  # that a slider, list or switch offers
    idle: str  # why it is disabled, if it is


@dataclass(frozen=True)
class Experiment:
    lesson: str
    settings: Settings  # a checked value for every declared key
    file: File | None = None
    compared: bool = field(default=False, compare=False)  # it shares its axes with other panes

    @classmethod
    def parse(
        cls, link: Mapping[str, str], file: File | None = None
    ) -> tuple["Experiment", list[str]]:
        """The experiment, and a sentence for each value that had to be passed over."""
        experiment, problems = cls.read(link, file)
        if link.keys() - {"lesson", "preset", "step", *VIEW}:
            lesson = lesson_named(experiment.lesson)
            chosen = [key for key in link if link[key] != "auto"]
            if lesson.task_key and lesson.task_key not in chosen:
                # The task decides which other keys and values there are, such as the models.
                task = task_following_data(lesson, experiment.settings, experiment.file)
                experiment, problems = cls.read({**link, **task}, file)
            experiment = experiment.suited(chosen, task=False)
        return experiment, problems

    @classmethod
    def read(
        cls, link: Mapping[str, str], file: File | None = None
    ) -> tuple["Experiment", list[str]]:
        """As `parse`, but with no look at the data."""
        lesson, problems = lesson_named(link.get("lesson", "")), list[str]()
        given = {k: v for k, v in link.items() if k not in ("lesson", "preset", "step")}
        preset = link.get("preset", "")
        if preset and preset not in lesson.text.presets:
            problems.append(
                f"preset must be one of {', '.join(lesson.text.presets)}, not {quoted([preset])}."
            )
        elif preset or "data" not in given:
            preset = preset or next(iter(lesson.text.presets))
            base = from_query(lesson.text.presets[preset].link)
            if given.get("data", base["data"]) != base["data"]:
                base = without_data(lesson.id, base, given["data"])
            elif given.keys() - VIEW.keys():
                base["from"] = preset
            given = unsteered(lesson.id, base, given) | given

        source = replace(SOURCE, default=lesson.defaults.get("data", "blobs"))
        given["data"] = read_settings({"data": source}, given, problems)["data"]
        params = declared(lesson.id, given["data"], given)
        settings = read_settings(params, given, problems)
        strangers = [key for key in given if key not in params and not NOT_OURS.fullmatch(key)]
        problems += not_settings(strangers, f"{lesson.id} on {given['data']} data")
        if (kind := lesson.needs.kind) and kind.reading:
            settings[EXPECTED] = kind.reading
        if "data.seed" not in given:
            settings["data.seed"] = settings["seed"]
        for key, param in params.items():
            if (
                isinstance(param, Typed)
                and param.counts
                and settings[key]
                and param.counts not in link
            ):
                settings |= read_settings(
                    {param.counts: params[param.counts]},
                    {param.counts: str(len(settings[key]))},
                    problems,
                )
        if file and settings.get("data.file") in ("", file.fingerprint):
            return cls(lesson.id, settings | {"data.file": file.fingerprint}, file), problems
        return cls(lesson.id, settings), problems

    @classmethod
    def of(cls, link: str | Mapping[str, str], file: File | None = None) -> "Experiment":
        """From a query string or its values; any bad value is refused."""
        return unless_refused(*cls.parse(from_query(link) if isinstance(link, str) else link, file))

    def suited(
        self, chosen: Collection[str], task: bool = True, for_good: bool = False
    ) -> "Experiment":
        """With the task and the other settings fitted to the data, but for the `chosen` keys.

        Unless it is `for_good`, a value of the method's that gives way is noted as wanted.
        """
        lesson, suited = lesson_named(self.lesson), self
        if task and lesson.task_key and lesson.task_key not in chosen:
            suited = self.replaced(task_following_data(lesson, self.settings, self.file))
        if self.parameters.keys() <= {*chosen, *VIEW}:
            return suited
        for key, allowed in limits(lesson, suited.settings, self.file).items():
            if key in suited.settings and key not in chosen and suited.settings[key] not in allowed:
                param = suited.parameters[key]
                value = nearest_allowed(param, suited.settings[key], allowed)
                wanted = dict(suited.settings["wanted"])
                if not (
                    for_good or is_about_data(key) or key in (lesson.task_key, *lesson.steering)
                ):
                    wanted.setdefault(key, suited.link.get(key, ""))
                suited = suited.replaced(
                    {key: param.write(value), "wanted": WANTED.write(wanted.items())}
                )
        return suited

    @property
    def wanted(self) -> Link:
        """The values that gave way, less any that a link made up."""
        params = self.parameters
        own = params.keys() - {*VIEW, *filter(is_about_data, params)}
        pairs = [pair for pair in self.settings["wanted"] if pair[0] in own]
        return dict(passing(pairs, lambda pair: params[pair[0]].parse(*pair)))

    def replaced(self, changes: Mapping[str, str]) -> "Experiment":
        if all(text == self.link.get(key, "") for key, text in changes.items()):
            return self
        link = unsteered(self.lesson, self.link, changes) | dict(changes)
        return Experiment.read({key: text for key, text in link.items() if text}, self.file)[0]

    @staticmethod
    def applicable(link: Link) -> Link:
        """A link whose data settings came from another lesson, less those that this one lacks."""
        splits = lesson_named(link["lesson"]).needs.task != "cluster"
        return {key: text for key, text in link.items() if splits or key != "test_share"}

    @property
    def experiments(self) -> tuple["Experiment", ...]:
        return (self,)

    @property
    def presets(self) -> Mapping[str, Preset]:
        return lesson_named(self.lesson).text.presets

    @property
    def data_link(self) -> Link:
        """The data settings that carry over to another lesson; it keeps its own defaults."""
        return {
            key: text
            for key, text in self.link.items()
            if is_about_data(key)
            and (
                key in ("data", "rows", "data.seed")
                or self.settings[key] != self.parameters[key].default
            )
        }

    def moved_to(self, lesson: str) -> "Experiment":
        return Experiment.of(self.applicable({"lesson": lesson} | self.data_link), self.file)

    @property
    def page(self) -> str:
        return page_of()[self.lesson]

    @property
    def parameters(self) -> dict[str, Param]:
        return declared(self.lesson, self.settings["data"], self.settings)

    @cached_property
    def link(self) -> Link:
        """Every setting, so that a changed default cannot change an old link."""
        return {"lesson": self.lesson} | write_settings(self.parameters, self.settings)

    @property
    def query(self) -> str:
        return to_query(self.link)

    def digest(self, *ignoring: str) -> str:
        texts = dict(self.link)
        if texts["scale"] == "auto" and texts["data"] != "upload":
            texts["scale"] = "none"  # only a file is ever scaled unasked
        link = [item for item in texts.items() if item[0] not in (*ASIDE, *ignoring)]
        link += [("compared", "")] * (self.compared and lesson_named(self.lesson).turns_view)
        return hashlib.sha256(repr((link, self.file and self.file.digest)).encode()).hexdigest()[
            :32
        ]

    @property
    def preset(self) -> str | None:
        """The preset whose claim holds: nothing is moved by hand, nor is a case that it names."""
        if (name := self.origin) is None or self.settings["edits"]:
            return None
        own = from_query(self.presets[name].link).get("case")
        return None if own and set(CASE.parse("case", own)) != set(self.settings["case"]) else name

    @property
    def origin(self) -> str | None:
        """The preset that these settings are, however they are viewed."""
        mine = self.digest(*VIEW)
        return next((name for name, digest in preset_digests(self.lesson) if digest == mine), None)

    def changed(self, changes: Mapping[str, str], file: File | None = None) -> "Experiment":
        return changing.changed(self, changes, file)

    def with_edit(self, edit: Edit) -> "Experiment":
        """Later edits belonged to a run that no longer happens."""
        kept = [e for e in self.settings["edits"] if e.step <= edit.step and e[:2] != edit[:2]]
        return self.changed({"edits": EDITS.write([*kept, edit])})

    def prepared(self) -> AnyLesson:
        """The lesson on its data, not yet run."""
        lesson = lesson_named(self.lesson)
        data = dataset(lesson, self.settings, self.file)
        suited = lesson.on(data)
        return suited(afforded(suited.cost, self.settings, data), self.settings)

    @cached_property
    def controls(self) -> dict[str, Control]:
        """For each setting, what its control offers on this data."""
        lesson = lesson_named(self.lesson)
        allowed = limits(lesson, self.settings, self.file)
        idling = idle(lesson, self.settings, self.file)
        return {
            key: Control(offered_values(param, allowed.get(key)), idling.get(key, ""))
            for key, param in self.parameters.items()
        }

    @property
    def sources(self) -> list[str]:
        return offered_sources(lesson_named(self.lesson))


@cache
def preset_digests(lesson: str) -> list[tuple[str, str]]:
    names = lesson_named(lesson).text.presets
    return [(n, Experiment.of({"lesson": lesson, "preset": n}).digest(*VIEW)) for n in names]
