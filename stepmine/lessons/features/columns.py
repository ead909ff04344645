"""The one or two columns that a lesson is about: choosing them, and naming their bins."""

from dataclasses import replace
from itertools import pairwise

from stepmine.data.dataset import Dataset, prepare
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.kit.clusters import unsampled
from stepmine.lessons.kit.plane import MAX_DRAWN


def idle_for_columns(settings: Settings, data: Dataset) -> dict[str, str]:
    """These lessons drop rows with gaps, so only the table still tells whether it had any."""
    whole = data.table.frame[data.columns].notna().all(axis=None)
    found = {"gaps": "The features have no gaps."} if whole else {}
    return found | unsampled(settings, data, MAX_DRAWN)


def ranges(cuts: list[str]) -> list[str]:
    """What the bins between these written cuts are called."""
    inner = [f"({low}, {high}]" for low, high in pairwise(cuts)]
    return [f"≤ {cuts[0]}", *inner, f"> {cuts[-1]}"] if cuts else ["all"]


def is_number(data: Dataset, settings: Settings, name: str) -> bool:
    """A binned number is a category."""
    binned = {data.table.find(column) for column, _ in settings["bins"]}
    return data.table.kinds.get(name) in ("number", "date") and name not in binned


def numeric_columns(data: Dataset, settings: Settings, count: int) -> list[str]:
    """The features that are numbers. If there are under `count`, a numeric target joins them."""
    names = [name for name in data.names if is_number(data, settings, name)]
    spare = data.target and len(names) < count and is_number(data, settings, data.target)
    return [*names, str(data.target)] if spare else names


def first_columns(
    data: Dataset, needs: Needs, settings: Settings, names: list[str], count: int
) -> Dataset:
    """The data with only the first of these columns as its features, be one the target or not."""
    used = names[:count]
    target = "" if data.target in used else settings["target"]
    chosen = prepare(data.table, needs, {**settings, "features": used, "target": target})
    if len(names) == count:
        return chosen
    note = f"Using {quoted(used)}; choose others under Features."
    return replace(chosen, notes=[note, *chosen.notes])
