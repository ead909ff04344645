"""Changing an experiment: what goes with a changed setting, and what stays."""

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from algos import BadInput
from algos.core.params import Typed
from stepmine.data.files import File
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.keys import (
    VIEW,
    WANTED,
    is_about_data,
    unsteered,
    without_data,
)
from stepmine.lessons.links import (
    Link,
    unless_refused,
)
from stepmine.lessons.suiting import (
    data_following_task,
    dataset,
    runs,
    task_following_data,
)
from stepmine.lessons.surviving import surviving_columns, surviving_view

if TYPE_CHECKING:
    from stepmine.lessons.experiment import Experiment

OF_ONE_SHEET = ("data.header", "data.layout")


def changed(
    before: "Experiment", changes: Mapping[str, str], file: File | None = None, to_run: bool = True
) -> "Experiment":
    """With new values, less whatever only made sense under the old ones.

    One that is not `to_run` only holds data settings, so its method is not fitted to new data.
    """
    lesson, link, changes = lesson_named(before.lesson), dict(before.link), dict(changes)
    if not changes.keys() <= VIEW.keys() and (preset := before.origin):
        link["from"] = preset
    if new_task := changes_task(before, changes):
        changes = data_for_task(before, changes) | changes
    new_data = changes_source(before, changes, file)
    if on_data := new_data or any(map(is_about_data, changes)):
        link |= before.wanted | {"wanted": ""}
    if new_data or new_task:
        link = without_preset(before, link, and_its_data=new_data)
    link = unsteered(before.lesson, link, changes)
    if new_data:
        link = without_data(before.lesson, link, changes.get("data", link["data"]))
    elif changes.get("data.sheet", link.get("data.sheet")) != link.get("data.sheet"):
        link = {key: text for key, text in link.items() if key not in OF_ONE_SHEET}
    if not set(changes) <= set(VIEW):
        link.pop("edits", None)
    for key, param in before.parameters.items():
        if isinstance(param, Typed) and {"features", "scale", "target", "bins"} & set(changes):
            link.pop(key, None)
        if isinstance(param, Typed) and changes.get(key, "").strip():
            link.pop(param.counts, None)
        if isinstance(param, Typed) and param.counts in changes:
            link.pop(key, None)
        if param.in_units and changes.get(key, "").strip() and link.get("scale") == "auto":
            with contextlib.suppress(BadInput):  # it was read off axes that must stay
                link["scale"] = dataset(lesson, before.settings, before.file).scale
    if any(is_about_data(key) and key not in ("scale", "test_share") for key in changes):
        link.pop("follow", None)
    link = {key: text for key, text in (link | changes).items() if text}
    if "data.seed" not in link:
        link["data.seed"] = before.link["data.seed"]
    experiment = unless_refused(*before.read(link, file or before.file))
    if changes.keys() <= VIEW.keys():
        return experiment
    outdated = {
        key: ""
        for key, param in experiment.parameters.items()
        if isinstance(param, Typed) and param.fits and key not in changes
        if experiment.settings[param.fits] != before.settings.get(param.fits)
    }
    experiment = experiment.replaced(outdated)
    if not on_data:
        experiment = experiment.suited(changes, task=False, for_good=True)
        unmoved = (
            (key, text)
            for key, text in before.wanted.items()
            if key not in changes and experiment.link.get(key) == before.link.get(key)
        )
        return experiment.replaced({"wanted": WANTED.write(unmoved)})
    columns = surviving_columns(experiment.settings, experiment.file)
    experiment = experiment.replaced({k: v for k, v in columns.items() if k not in changes})
    if new_data and lesson.task_key not in changes:
        experiment = experiment.replaced(task_undone(before))
    if not to_run:
        return experiment
    task = new_data or not keeps_task(experiment, before)
    return with_surviving_view(experiment.suited(changes, task))


def task_undone(before: "Experiment") -> Link:
    """The lesson's usual task, if the present one is only what the old data called for."""
    lesson, settings = lesson_named(before.lesson), before.settings
    if not (key := lesson.task_key):
        return {}
    usual = {**settings, key: before.parameters[key].default}
    suggested = usual | task_following_data(lesson, usual, before.file)
    was, first, own = (lesson.needs_for(s).task for s in (settings, usual, suggested))
    return {key: usual[key]} if was == own != first else {}


def keeps_task(after: "Experiment", before: "Experiment") -> bool:
    """A task that the viewer chose stays while it runs and the data suggests nothing new."""
    lesson = lesson_named(after.lesson)
    if not lesson.task_key:
        return True
    was, now = (task_following_data(lesson, e.settings, e.file) for e in (before, after))
    return was == now and runs(lesson, after.settings, after.file)


def with_surviving_view(experiment: "Experiment") -> "Experiment":
    if experiment.settings.get("case") or experiment.settings.get("axes"):
        with contextlib.suppress(BadInput):  # the run says what is wrong
            data = dataset(lesson_named(experiment.lesson), experiment.settings, experiment.file)
            return experiment.replaced(surviving_view(experiment.settings, data))
    return experiment


def changes_source(before: "Experiment", changes: Mapping[str, str], file: File | None) -> bool:
    named = file.fingerprint if file else changes.get("data.file")
    other_file = bool(named) and before.link.get("data.file", named) != named
    return other_file or changes.get("data", before.link["data"]) != before.link["data"]


def changes_task(before: "Experiment", changes: Mapping[str, str]) -> bool:
    lesson = lesson_named(before.lesson)
    if (key := lesson.task_key) not in changes:
        return False
    value = before.parameters[key].parse(key, changes[key] or before.parameters[key].default)
    tasks = {lesson.needs_for({**before.settings, key: v}).task for v in (value, before.link[key])}
    return len(tasks) > 1


def data_for_task(before: "Experiment", changes: Mapping[str, str]) -> Link:
    if any(map(is_about_data, changes)):
        return {}
    lesson = lesson_named(before.lesson)
    settings = before.replaced({lesson.task_key: changes[lesson.task_key]}).settings
    return data_following_task(lesson, settings, before.file)


def without_preset(before: "Experiment", link: Link, and_its_data: bool) -> Link:
    """The link less the values that it still has from its preset."""
    lesson = before.lesson
    if (name := link.get("from", "")) not in lesson_named(lesson).text.presets:
        return link
    preset = before.of({"lesson": lesson, "preset": name})
    own = {
        key
        for key, param in preset.parameters.items()
        if preset.settings[key] != param.default and link.get(key) == preset.link.get(key)
    }
    own -= {"data", "data.seed", *lesson_named(lesson).steering, lesson_named(lesson).task_key}
    if not and_its_data:
        return {k: text for k, text in link.items() if k not in own or is_about_data(k)}
    return {key: text for key, text in link.items() if key not in (*own, "from")}
