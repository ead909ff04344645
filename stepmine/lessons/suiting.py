"""What suits a lesson and its data: the sources, the task, and the values of its controls."""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algos import BadInput
from algos.core.params import Choice, Param, Real, Switch
from stepmine.data.cache import Cache
from stepmine.data.classic import CLASSICS
from stepmine.data.dataset import PREPARATION, TEST_SHARE, Dataset, prepare
from stepmine.data.files import File
from stepmine.data.generators import SHAPES
from stepmine.data.notes import Offer
from stepmine.data.roles import holds_classes, suggests_regression
from stepmine.data.sources import Settings, load, source_parameters
from stepmine.lessons.catalogue import AnyLesson
from stepmine.lessons.kit.plane import LABELLED
from stepmine.lessons.links import Link

FEW = 400  # rows; no lesson samples so few
FIRST_SHAPE = {"classify": "moons", "regress": "wave"}

_datasets: Cache[Dataset] = Cache(30 * 2**20, max_items=60)


def dataset(lesson: type[AnyLesson], settings: Settings, file: File | None) -> Dataset:
    """The arrays that the lesson takes. The controls and the run both ask for them."""
    needs = lesson.needs_for(settings)
    if settings["scale"] == "auto" and given_in_units(lesson, settings):
        settings = {**settings, "scale": "none"}
    keys = (*source_parameters(settings["data"]), *PREPARATION, "test_share")
    key = (needs, *map(settings.get, keys), file and file.digest)
    if (data := _datasets.get(key)) is None:
        data = prepare(load(settings, file), needs, settings)
        _datasets.put(key, data, data.X.nbytes + data.raw.nbytes + data.table.nbytes)
    return replace(data, notes=[*data.notes])


def given_in_units(lesson: type[AnyLesson], settings: Settings) -> bool:
    params = lesson.parameters_for(settings).items()
    return any(param.in_units and settings[key] != param.default for key, param in params)


def offered_sources(lesson: type[AnyLesson]) -> list[str]:
    """The shapes and classic sets that it runs on."""
    needs = lesson.needs
    tasks = ("classify", "regress") if lesson.task_key else (needs.task,)
    if needs.kind:
        wanted = [{needs.kind.name}]
    else:
        numbers = {"numbers"} if needs.categories == "skip" else set()
        wanted = [{task, *numbers} for task in tasks] + [{"texts"}] * bool(needs.words)
    sources = {name: source.suits for name, source in (SHAPES | CLASSICS).items()}
    return [name for name, suits in sources.items() if any(one <= suits for one in wanted)]


def for_task(lesson: type[AnyLesson], settings: Settings, task: str) -> Link:
    """The value of the lesson's `task_key` that gives this task, unless it has it already."""
    key, choice = lesson.task_key, lesson.parameters_for(settings)[lesson.task_key]
    assert isinstance(choice, Choice)
    values = (settings[key], choice.default, *choice.options)
    value = next(v for v in values if lesson.needs_for({**settings, key: v}).task == task)
    return {} if value == settings[key] else {key: value}


def task_following_data(lesson: type[AnyLesson], settings: Settings, file: File | None) -> Link:
    """Classes are classified and measurements regressed on; a few whole numbers can be either."""
    if (shape := SHAPES.get(settings["data"])) and not (settings["target"] or settings["bins"]):
        return for_task(lesson, settings, "regress" if shape.regression else "classify")
    now = lesson.needs_for(settings).task
    with contextlib.suppress(BadInput):  # the run says what is wrong
        table = load(settings, file)
        named = settings["target"] or table.target
        target = table.find(named or list(table.kinds)[-1])
        if table.kinds[target] == "category" or target in map(table.find, dict(settings["bins"])):
            now = "classify"
        elif not named:
            now = "regress" if not settings["bins"] and suggests_regression(table) else now
        elif not holds_classes(table, target) and table.frame[target].nunique() > 10:
            now = "regress"
        for task in dict.fromkeys((now, "classify", "regress")):
            if runs(lesson, {**settings, **(changes := for_task(lesson, settings, task))}, file):
                return changes
    return {}


def data_following_task(lesson: type[AnyLesson], settings: Settings, file: File | None) -> Link:
    """The least change of data that gives a newly chosen task something to predict."""
    task = lesson.needs_for(settings).task
    if shape := SHAPES.get(settings["data"]):
        return {} if task in shape.suits else {"data": FIRST_SHAPE[task]}
    remedies: list[Link] = [{}, {"target": ""}]
    with contextlib.suppress(BadInput):
        table = load(settings, file)
        target = table.find(settings["target"] or table.target or list(table.kinds)[-1])
        if task == "classify":
            halves = PREPARATION["bins"].write((*settings["bins"], (target, "2")))
            remedies.insert(1, {"target": target, "bins": halves})
    for remedy in remedies:
        values = {key: PREPARATION[key].parse(key, text) for key, text in remedy.items()}
        if runs(lesson, {**settings, **values}, file):
            return remedy
    return {"data": FIRST_SHAPE[task]} if settings["data"] in CLASSICS else {}


def runs(lesson: type[AnyLesson], settings: Settings, file: File | None) -> bool:
    try:
        dataset(lesson, settings, file)
    except BadInput:
        return False
    return True


def limits(
    lesson: type[AnyLesson], settings: Settings, file: File | None
) -> Mapping[str, Collection[Any]]:
    """For each control that the data or another setting narrows, the values that it may take."""
    found: dict[str, Collection[Any]] = {}
    if "rows" in settings and "data.classes" in settings:
        found["rows"] = range(settings["data.classes"], 2**32)
        alike = lesson.needs.task != "cluster" or settings.get("data.noise") == 0
        found["data.classes"] = range(1 + alike, settings["rows"] + 1)
        if settings["data.classes"] == 1 and settings.get("data.noise"):  # or all rows coincide
            found["data.noise"] = offered_values(source_parameters(settings["data"])["data.noise"])[
                1:
            ]
    if "data.cue" in settings:
        found["data.cue"] = range(1, settings["data.length"] + 1)
    with contextlib.suppress(BadInput):
        data = dataset(lesson, settings, file)
        if "test_share" in settings and len(data.rows) < FEW:
            shares = {*TEST_SHARE.stops, settings["test_share"]}
            found["test_share"] = [s for s in shares if not s or (1 - s) * len(data.rows) >= 2]
        found |= lesson.allowed(settings, data)
        key = lesson.task_key
        own = settings["data"] not in SHAPES | CLASSICS  # so no other data can take its place
        if key and own and "number" not in data.table.kinds.values():
            values = offered_values(lesson.parameters_for(settings)[key], found.get(key))
            tasks = {value: lesson.needs_for({**settings, key: value}).task for value in values}
            found[key] = [value for value in values if tasks[value] == "classify"]
    return found


def idle(lesson: type[AnyLesson], settings: Settings, file: File | None) -> dict[str, str]:
    """The controls that can have no effect as things stand, each with the reason."""
    found = {} if lesson.draws_lots() else {"seed": "This method makes no random choices."}
    if settings.get("data.classes") == 1:
        found["data.flip"] = "There is no other class."
    with contextlib.suppress(BadInput):
        data = dataset(lesson, settings, file)
        if data.encoding is None:
            found |= dict.fromkeys(("scale", "gaps", "bins"), "Not used with this kind of data.")
        elif data.words:
            found |= dict.fromkeys(("scale", "gaps"), "The features are the words of a text.")
        else:
            if all(data.encoding.levels):
                found["scale"] = "No feature is a number."
            offered = any(isinstance(note, Offer) and "gaps" in note.changes for note in data.notes)
            if len(data.rows) == len(data.table) and not (offered or np.isnan(data.raw).any()):
                found["gaps"] = "The features have no gaps."
            strewn = len(data.names) == 1 and len(data.rows) > LABELLED and data.response is None
            drawn = "rows" in settings or len(data.rows) > FEW or strewn
            if data.train.all() and not drawn:
                found["data.seed"] = "Nothing about this data is left to chance."
            if data.y is not None and "test_share" in settings and np.bincount(data.y).max() == 1:
                found["test_share"] = "Each class has one row, which it needs for training."
        found |= lesson.idle(settings, data)
    return found


def offered_values(param: Param, allowed: Collection[Any] | None = None) -> list[Any]:
    """What a control lets the viewer choose from; nothing for one that is typed into."""
    values: list[Any] = []
    if isinstance(param, Choice):
        values = list(param.options)
    elif isinstance(param, Switch):
        values = [False, True]
    elif isinstance(param, Real):
        values = [param.read(param.write(stop)) for stop in param.stops]
    return [value for value in values if allowed is None or value in allowed]


def nearest_allowed(param: Param, value: Any, allowed: Collection[Any]) -> Any:
    if isinstance(allowed, range) and allowed:
        return min(max(value, allowed[0]), allowed[-1])
    values = offered_values(param, allowed) or [value]
    if isinstance(param, Real):
        return min(values, key=lambda other: abs(other - value))
    return param.default if param.default in values else values[0]
