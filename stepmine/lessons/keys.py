"""The keys that a link can hold, and which of them belong together."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from algos.core.params import Param, Switch, Text, Typed, Whole
from stepmine.data.dataset import PREPARATION, TEST_SHARE
from stepmine.data.options import PerColumn
from stepmine.data.sources import SOURCE, is_hand_sized, source_parameters
from stepmine.lessons.catalogue import lesson_named
from stepmine.lessons.kit.case import CASE
from stepmine.lessons.kit.plane import AXES
from stepmine.lessons.links import (
    EDITS,
    FOLLOW,
    VARY,
    Link,
)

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
    "vary": VARY,
    "wanted": WANTED,
}
WATCHING = ("follow", "predict", "vary")
ASIDE = (*WATCHING, "from", "wanted")  # these leave the run as it is
NAMES_COLUMNS = (
    *("target", "features", "bins", "bin_names", "axes", "case"),
    *("data.kinds", "data.missing"),
)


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


def unsteered(lesson: str, link: Link, changes: Mapping[str, str]) -> Link:
    """The link less the keys that followed a choice which changes, such as `model.k`."""
    old = declared(lesson, link["data"], link)
    stale = tuple(
        start
        for key, starts in lesson_named(lesson).steering.items()
        if key in changes and key in old and changes[key] != link.get(key, old[key].default)
        for start in starts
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
