"""An experiment is one value. Its link, saved file, command line and cache key are views of it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any

from algos import BadInput
from algos.params import Param, Switch, Typed, Whole
from stepmine.data.dataset import PREPARATION, TEST_SHARE, prepare
from stepmine.data.files import File
from stepmine.data.sources import SOURCE, Settings, is_hand_sized, load, source_parameters
from stepmine.data.table import quoted
from stepmine.lessons.case import CASE
from stepmine.lessons.catalogue import AnyLesson, lesson_named, page_of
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
from stepmine.lessons.plane import AXES

SEED = Whole("Seed", "Decides the algorithm's random choices.", 0, 2**32, default=0)
PREDICT = Switch("Predict", "Stop before steps and ask the viewer to foresee them.")
VIEW: dict[str, Param] = {
    "axes": AXES,
    "case": CASE,
    "edits": EDITS,
    "follow": FOLLOW,
    "predict": PREDICT,
}
ASIDE = ("follow", "predict")  # these leave the run as it is
NAMES_COLUMNS = ("target", "features", "bins", "axes", "case", "data.kinds", "data.missing")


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
    params |= lesson.parameters_for(dict(steered)) | {"seed": SEED} | VIEW
    unwanted = ["axes"] * (not lesson.needs.plane) + ["case"] * (not lesson.needs.case)
    params = {key: param for key, param in params.items() if key not in unwanted}
    for key, text in lesson.defaults.items():
        if key in params:
            params[key] = replace(params[key], default=params[key].parse(key, text))
    return params


@dataclass(frozen=True)
class Experiment:
    lesson: str
    settings: Settings  # a checked value for every declared key
    file: File | None = None

    @classmethod
    def parse(
        cls, link: Mapping[str, str], file: File | None = None
    ) -> tuple["Experiment", list[str]]:
        """The experiment, and a sentence for each value that had to be passed over."""
        lesson, problems = lesson_named(link.get("lesson", "")), list[str]()
        given = {k: v for k, v in link.items() if k not in ("lesson", "preset", "step")}
        preset = link.get("preset", "")
        if preset and preset not in lesson.presets:
            problems.append(
                f"preset must be one of {', '.join(lesson.presets)}, not {quoted([preset])}."
            )
        elif preset or "data" not in given:
            base = from_query(lesson.presets[preset or next(iter(lesson.presets))].link)
            if given.get("data", base["data"]) != base["data"]:
                base = without_data(lesson.id, base, given["data"])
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
        experiment, problems = cls.parse(from_query(link) if isinstance(link, str) else link, file)
        if problems:
            raise BadInput(problems[0])
        return experiment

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
        link = [item for item in self.link.items() if item[0] not in (*ASIDE, *ignoring)]
        return hashlib.sha256(repr((link, self.file and self.file.digest)).encode()).hexdigest()[
            :32
        ]

    @property
    def preset(self) -> str | None:
        """The preset that these settings are, however they are viewed."""
        mine = self.digest(*VIEW)
        return next((name for name, digest in preset_digests(self.lesson) if digest == mine), None)

    def changed(self, changes: Mapping[str, str], file: File | None = None) -> "Experiment":
        """With new values, less whatever only made sense under the old ones."""
        link = unsteered(self.lesson, self.link, changes)
        other_file = file and link.get("data.file", file.fingerprint) != file.fingerprint
        if other_file or changes.get("data", link["data"]) != link["data"]:
            link = without_data(self.lesson, link, changes.get("data", link["data"]))
        elif {"data.sheet", "data.header", "data.separator", "data.encoding"} & set(changes):
            link = {key: text for key, text in link.items() if key not in NAMES_COLUMNS}
        if not set(changes) <= set(VIEW):
            link.pop("edits", None)
        for key, param in self.parameters.items():
            if isinstance(param, Typed) and {"features", "scale", "target", "bins"} & set(changes):
                link.pop(key, None)
            if isinstance(param, Typed) and changes.get(key, "").strip():
                link.pop(param.counts, None)
        if any(is_about_data(key) and key not in ("scale", "test_share") for key in changes):
            link.pop("axes", None)
            link.pop("case", None)
            link.pop("follow", None)
        link |= changes
        return Experiment.of({k: v for k, v in link.items() if v}, file or self.file)

    def with_edit(self, edit: Edit) -> "Experiment":
        """Later edits belonged to a run that no longer happens."""
        kept = [e for e in self.settings["edits"] if e.step <= edit.step and e[:2] != edit[:2]]
        return self.changed({"edits": EDITS.write([*kept, edit])})

    def prepared(self) -> AnyLesson:
        """The lesson on its data, not yet run."""
        lesson = lesson_named(self.lesson)
        needs = lesson.needs_for(self.settings)
        data = prepare(load(self.settings, self.file), needs, self.settings)
        return lesson(data, self.settings)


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
        other_default = key == "test_share" and param.default != new[key].default
        return key not in stale and not isinstance(param, Typed) and not other_default

    kept = {k: v for k, v in link.items() if k == "lesson" or (k in new and stays(k, old[k]))}
    return kept | {"data": source}


@cache
def preset_digests(lesson: str) -> list[tuple[str, str]]:
    names = lesson_named(lesson).presets
    return [(n, Experiment.of({"lesson": lesson, "preset": n}).digest(*VIEW)) for n in names]
