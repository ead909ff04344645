"""What the lessons that build on k-means share."""

from dataclasses import replace

from algos.core.arrays import Floats
from algos.parts.clusters.partitions import FINISHING_ROUNDS, SEARCH_ROWS
from stepmine.data.dataset import Dataset
from stepmine.lessons.kit.clusters import letters
from viz import marks
from viz.marks import MAIN, Mark


def small_centres(xy: Floats, scale: float, panel: str = MAIN) -> Mark:
    """Lettered centroids for a panel that is only part of the picture."""
    mark = marks.centres(xy, letters(len(xy)), panel=panel)
    sizes = [size * scale for size in mark["marker"]["size"]]
    return mark | {
        "marker": mark["marker"] | {"size": sizes, "line": mark["marker"]["line"] | {"width": 1.3}},
        "textfont": mark["textfont"] | {"size": round(mark["textfont"]["size"] * scale) + 1},
        "uid": f"centres{panel}",
    }


def with_search_note(data: Dataset) -> Dataset:
    if (n := len(data.X)) <= SEARCH_ROWS:
        return data
    note = (
        f"Centroids are searched for on a random {SEARCH_ROWS:,} rows; the best then get up to "
        f"{FINISHING_ROUNDS} rounds of k-means on all {n:,}, which may stop short of converging."
    )
    return replace(data, notes=[*data.notes, note])
