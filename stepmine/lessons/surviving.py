"""What is left of the settings that name columns, once the data is read or prepared otherwise.

Each function gives link values. While the data cannot be read it gives none, so that putting the
fault right brings everything back.
"""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

from algos import BadInput
from stepmine.data.dataset import PREPARATION, Dataset
from stepmine.data.files import File
from stepmine.data.sources import READING, Settings, load
from stepmine.data.table import find
from stepmine.lessons.kit.case import CASE
from stepmine.lessons.kit.plane import PRINCIPAL
from stepmine.lessons.links import Link


def passing(items: Iterable[Any], check: Callable[[Any], object]) -> list[Any]:
    kept = []
    for item in items:
        with contextlib.suppress(BadInput):
            check(item)
            kept.append(item)
    return kept


def surviving_columns(settings: Settings, file: File | None) -> Link:
    """Target, features, bins and kinds, less the columns that the table no longer has."""
    if not any(
        settings.get(key) for key in ("target", "features", "bins", "bin_names", "data.kinds")
    ):
        return {}
    try:
        table = load({**settings, "data.kinds": ()}, file)
    except BadInput:
        return {}
    left = {"features": PREPARATION["features"].write(passing(settings["features"], table.find))}
    if settings["target"] and not passing([settings["target"]], table.find):
        left["target"] = ""
    for key, param in (("bins", PREPARATION["bins"]), ("data.kinds", READING["data.kinds"])):
        if key in settings:
            left[key] = param.write(passing(settings[key], lambda pair: table.find(pair[0])))
    binned = [name for name, _ in PREPARATION["bins"].read(left["bins"])]
    named = passing(settings["bin_names"], lambda pair: find(pair[0], binned))
    return left | {"bin_names": PREPARATION["bin_names"].write(named)}


def surviving_view(settings: Settings, data: Dataset) -> Link:
    """The case and the axes, less the features that are gone."""
    left, axes = {}, settings.get("axes")
    if settings.get("case") and (encoding := data.encoding):
        left["case"] = CASE.write(passing(settings["case"], lambda pair: encoding.encode([pair])))
    if axes and axes != PRINCIPAL and len(passing(axes, lambda name: find(name, data.names))) < 2:
        left["axes"] = ""
    return left
