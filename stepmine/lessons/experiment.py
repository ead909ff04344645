"""An experiment is one value. Its link, saved file, command line and cache key are views of it."""

import contextlib
import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from algos import BadInput
from algos.core.params import Param, Switch, Typed, Whole
from stepmine.data.dataset import PREPARATION, TEST_SHARE
from stepmine.data.files import File
from stepmine.data.options import PerColumn, Text
from stepmine.data.sources import SOURCE, Settings, is_hand_sized, source_parameters
from stepmine.data.table import quoted
from stepmine.lessons.catalogue import AnyLesson, lesson_named, page_of
from stepmine.lessons.kit.case import CASE
from stepmine.lessons.kit.plane import AXES
from stepmine.lessons.lesson import Preset
from stepmine.lessons.links import (
    EDITS,
    FOLLOW,
    NOT_OURS,
    Edit,
    Link,
    from_query,
    not_settings,
    read_settings,
    to_query,
    write_settings,
)
from stepmine.lessons.suiting import (
    data_following_task,
    dataset,
    idle,
    limits,
    nearest_allowed,
    offered_sources,
    offered_values,
    runs,
    task_following_data,
)
from stepmine.lessons.surviving import passing, surviving_columns, surviving_view

SEED = Whole("Seed", "Decides the algorithm's random choices.", 0, 2**32, default=0)
PREDICT = Switch("Predict", "Stop before steps and ask the viewer to foresee them.")
FROM = Text(
    "From",
    "The preset that these settings began as. What is left of its own is dropped when the data or "
    "the task changes.",
    default="",
)
WANTED = PerColumn(
    "Wanted",
    "The settings that gave way to this data, as they were. They return when the data changes.",
    example="k:3",
    default=(),
)
VIEW: dict[str, Param] = {
    "axes": AXES,
    "case": CASE,
    "edits": EDITS,
    "follow": FOLLOW,
    "from": FROM,
    "predict": PREDICT,
    "wanted": WANTED,
}
WATCHING = ("follow", "predict")
ASIDE = (*WATCHING, "from", "wanted")  # these leave the run as it is
NAMES_COLUMNS = ("target", "features", "bins", "axes", "case", "data.kinds", "data.missing")
OF_ONE_SHEET = ("data.header", "data.layout")


def is_about_data(key: str) -> bool:
    return key in ("data", "rows", "test_share", *PREPARATION) or key.startswith("data.")


def declared(
    lesson_id: str, source: str, link: Mapping[str, str] | None = None
) -> dict[str, Param]:
    """Every key that a link to this lesson on this data can hold, given its steering values."""
    steering = lesson_named(lesson_id).steering
    steered = tuple((k, link[k].strip().lower()[:100]) for k in steering if link and k in link)
    return _declared(lesson_id, source, steered)


@lru_cache(2000)
def _declared(
    lesson_id: str, source: str, steered: tuple[tuple[str, str], ...]
) -> dict[str, Param]:
    lesson = lesson_named(lesson_id)
    params = source_parameters(source) | PREPARATION
    if lesson.needs.task != "cluster":
        params["test_share"] = (
            replace(TEST_SHARE, default=0) if is_hand_sized(source) else TEST_SHARE
        )
    params |= lesson.parameters_for(dict(steered, data=source)) | {"seed": SEED} | VIEW
    unwanted = ["axes"] * (not lesson.needs.plane) + ["case"] * (not lesson.needs.case)
    params = {key: param for key, param in params.items() if key not in unwanted}
    own = lesson.file_defaults if source == "upload" else {}
    for key, text in {**lesson.defaults, **own}.items():
        if key in params:
            params[key] = replace(params[key], default=params[key].parse(key, text))
    return params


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
        if preset and preset not in lesson.presets:
            problems.append(
                f"preset must be one of {', '.join(lesson.presets)}, not {quoted([preset])}."
            )
        elif preset or "data" not in given:
            preset = preset or next(iter(lesson.presets))
            base = from_query(lesson.presets[preset].link)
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
        return lesson_named(self.lesson).presets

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
        """With new values, less whatever only made sense under the old ones."""
        lesson, link, changes = lesson_named(self.lesson), dict(self.link), dict(changes)
        if not changes.keys() <= VIEW.keys() and (preset := self.origin):
            link["from"] = preset
        if new_task := self.changes_task(changes):
            changes = self.data_for_task(changes) | changes
        new_data = self.changes_source(changes, file)
        if on_data := new_data or any(map(is_about_data, changes)):
            link |= self.wanted | {"wanted": ""}
        if new_data or new_task:
            link = without_preset(self.lesson, link, and_its_data=new_data)
        link = unsteered(self.lesson, link, changes)
        if new_data:
            link = without_data(self.lesson, link, changes.get("data", link["data"]))
        elif changes.get("data.sheet", link.get("data.sheet")) != link.get("data.sheet"):
            link = {key: text for key, text in link.items() if key not in OF_ONE_SHEET}
        if not set(changes) <= set(VIEW):
            link.pop("edits", None)
        for key, param in self.parameters.items():
            if isinstance(param, Typed) and {"features", "scale", "target", "bins"} & set(changes):
                link.pop(key, None)
            if isinstance(param, Typed) and changes.get(key, "").strip():
                link.pop(param.counts, None)
            if isinstance(param, Typed) and param.counts in changes:
                link.pop(key, None)
            if param.in_units and changes.get(key, "").strip() and link.get("scale") == "auto":
                with contextlib.suppress(BadInput):  # it was read off axes that must stay
                    link["scale"] = dataset(lesson, self.settings, self.file).scale
        if any(is_about_data(key) and key not in ("scale", "test_share") for key in changes):
            link.pop("follow", None)
        link = {key: text for key, text in (link | changes).items() if text}
        if "data.seed" not in link:
            link["data.seed"] = self.link["data.seed"]
        experiment = unless_refused(*Experiment.read(link, file or self.file))
        if changes.keys() <= VIEW.keys():
            return experiment
        outdated = {
            key: ""
            for key, param in experiment.parameters.items()
            if isinstance(param, Typed) and param.fits and key not in changes
            if experiment.settings[param.fits] != self.settings.get(param.fits)
        }
        experiment = experiment.replaced(outdated)
        if not on_data:
            experiment = experiment.suited(changes, task=False, for_good=True)
            unmoved = (
                (key, text)
                for key, text in self.wanted.items()
                if key not in changes and experiment.link.get(key) == self.link.get(key)
            )
            return experiment.replaced({"wanted": WANTED.write(unmoved)})
        columns = surviving_columns(experiment.settings, experiment.file)
        experiment = experiment.replaced({k: v for k, v in columns.items() if k not in changes})
        task = new_data or not experiment.keeps_task_of(self)
        return experiment.suited(changes, task).with_surviving_view()

    def keeps_task_of(self, before: "Experiment") -> bool:
        """A task that the viewer chose stays while it runs and the data suggests nothing new."""
        lesson = lesson_named(self.lesson)
        if not lesson.task_key:
            return True
        was, now = (task_following_data(lesson, e.settings, e.file) for e in (before, self))
        return was == now and runs(lesson, self.settings, self.file)

    def with_surviving_view(self) -> "Experiment":
        if self.settings.get("case") or self.settings.get("axes"):
            with contextlib.suppress(BadInput):  # the run says what is wrong
                data = dataset(lesson_named(self.lesson), self.settings, self.file)
                return self.replaced(surviving_view(self.settings, data))
        return self

    def changes_source(self, changes: Mapping[str, str], file: File | None) -> bool:
        named = file.fingerprint if file else changes.get("data.file")
        other_file = bool(named) and self.link.get("data.file", named) != named
        return other_file or changes.get("data", self.link["data"]) != self.link["data"]

    def changes_task(self, changes: Mapping[str, str]) -> bool:
        lesson = lesson_named(self.lesson)
        if (key := lesson.task_key) not in changes:
            return False
        value = self.parameters[key].parse(key, changes[key] or self.parameters[key].default)
        tasks = {lesson.needs_for({**self.settings, key: v}).task for v in (value, self.link[key])}
        return len(tasks) > 1

    def data_for_task(self, changes: Mapping[str, str]) -> Link:
        if any(map(is_about_data, changes)):
            return {}
        lesson = lesson_named(self.lesson)
        settings = self.replaced({lesson.task_key: changes[lesson.task_key]}).settings
        return data_following_task(lesson, settings, self.file)

    def with_edit(self, edit: Edit) -> "Experiment":
        """Later edits belonged to a run that no longer happens."""
        kept = [e for e in self.settings["edits"] if e.step <= edit.step and e[:2] != edit[:2]]
        return self.changed({"edits": EDITS.write([*kept, edit])})

    def prepared(self) -> AnyLesson:
        """The lesson on its data, not yet run."""
        lesson = lesson_named(self.lesson)
        return lesson(dataset(lesson, self.settings, self.file), self.settings)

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


def unless_refused(experiment: Experiment, problems: list[str]) -> Experiment:
    if problems:
        raise BadInput(problems[0])
    return experiment


def without_preset(lesson: str, link: Link, and_its_data: bool) -> Link:
    """The link less the values that it still has from its preset."""
    if (name := link.get("from", "")) not in lesson_named(lesson).presets:
        return link
    preset = Experiment.of({"lesson": lesson, "preset": name})
    own = {
        key
        for key, param in preset.parameters.items()
        if preset.settings[key] != param.default and link.get(key) == preset.link.get(key)
    }
    own -= {"data", "data.seed", *lesson_named(lesson).steering, lesson_named(lesson).task_key}
    if not and_its_data:
        return {k: text for k, text in link.items() if k not in own or is_about_data(k)}
    return {key: text for key, text in link.items() if key not in (*own, "from")}


def unsteered(lesson: str, link: Link, changes: Mapping[str, str]) -> Link:
    """The link less the keys that followed a choice which changes, such as `model.k`."""
    old = declared(lesson, link["data"], link)
    stale = tuple(
        start
        for key, start in lesson_named(lesson).steering.items()
        if key in changes and key in old and changes[key] != link.get(key, old[key].default)
    )
    return {key: text for key, text in link.items() if not key.startswith(stale)}


def without_data(lesson: str, link: Link, source: str) -> Link:
    """The link for other data: nothing that names the old columns, rows or coordinates."""
    old = declared(lesson, link["data"], link)
    new = declared(lesson, source if source in SOURCE.options else link["data"], link)
    stale = (*NAMES_COLUMNS, "edits", "follow", *source_parameters("upload").keys() - {"data.seed"})

    def stays(key: str, param: Any) -> bool:
        unmoved = link[key] == param.write(param.default) if param.default is not None else False
        other_default = unmoved and key != "data" and param.default != new[key].default
        return key not in stale and not isinstance(param, Typed) and not other_default

    kept = {k: v for k, v in link.items() if k == "lesson" or (k in new and stays(k, old[k]))}
    return kept | {"data": source}


@cache
def preset_digests(lesson: str) -> list[tuple[str, str]]:
    names = lesson_named(lesson).presets
    return [(n, Experiment.of({"lesson": lesson, "preset": n}).digest(*VIEW)) for n in names]
