"""The one or two columns that a lesson is about: choosing them, and naming their bins."""

from dataclasses import replace
from itertools import pairwise

from algos import BadInput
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


def first_columns(data: Dataset, needs: Needs, settings: Settings, count: int) -> Dataset:
    """The data with only its first numeric features; a numeric target makes up for a lack."""
    table = data.table
    binned = {table.find(name) for name, _ in settings["bins"]}
    numeric = [name for name in table.of_kind("number") if name not in binned]
    names = [name for name in data.names if name in numeric]
    target = settings["target"]
    if len(names) < count and data.target in numeric:
        names, target = [*names, str(data.target)], ""
    if len(names) < count:
        wanted = "a column" if count == 1 else "two columns"
        raise BadInput(f"This lesson needs {wanted} of numbers that vary and are not binned.")
    chosen = prepare(table, needs, {**settings, "features": names[:count], "target": target})
    if len(names) == count:
        return chosen
    note = f"Using {quoted(names[:count])}; choose others under Features."
    return replace(chosen, notes=[note, *chosen.notes])
