"""What the clustering lessons share."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algos import BadInput
from algos.core.arrays import Floats, Ints
from algos.parts.evaluation.metrics import (
    SILHOUETTE_ROWS,
    adjusted_rand,
    silhouette,
    silhouette_rows,
)
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.sources import Settings
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.links import Edit
from viz.scene import Question
from viz.text import bold, letter

MAX_SAMPLED_CLUSTERS = SILHOUETTE_ROWS // 5  # with more, a sample holds too few rows of each
CLASSES_UNUSED = {"data.flip": "The classes play no part in this lesson."}
COUNTABLE = 10


def letters(k: int) -> list[str]:
    return [letter(j) for j in range(k)]


def cluster_counts(data: Dataset, least: int = 1) -> range:
    """There cannot be more clusters than different rows. No control offers more than 50."""
    distinct = len(np.unique(data.X[:2000], axis=0))
    if distinct < 50 and len(data.X) > 2000:
        distinct = len(np.unique(data.X, axis=0))
    return range(least, max(distinct, least) + 1)


def unsampled(settings: Settings, data: Dataset, most: float) -> dict[str, str]:
    """The data's seed as an idle control, for a lesson that samples only above `most` rows."""
    drawn = "rows" in settings or len(data.rows) > most
    return {} if drawn else {"data.seed": "Nothing about this data is left to chance."}


def clustered(
    data: Dataset,
    labels: Ints,
    k: int,
    converged: bool,
    metrics: dict[str, float],
    columns: Mapping[str, NDArray[Any]] | None = None,
    model: Any = None,
) -> Outcome:
    """Label -1 is noise. Known classes are scored against; noise then counts as one cluster.

    With no classes the score is the silhouette, unless `metrics` already holds one.
    """
    if data.y is not None and len(data.classes) > 1:
        known = data.y >= 0
        metrics = metrics | {"adjusted_rand": adjusted_rand(data.y[known], labels[known] + 1)}
    elif not metrics.keys() & {"silhouette", "sampled_silhouette"}:
        metrics = metrics | separation(data.X, labels)
    named = np.array([*letters(k), "noise"])[labels]
    columns = {"cluster": named, **(columns or {})}
    return Outcome(converged, metrics, labels, columns, letters(k), model=model)


def separation(X: Floats, labels: Ints) -> dict[str, float]:
    """The silhouette without the noise, under its public name; nothing where it is undefined."""
    sizes = np.bincount(labels[labels >= 0])
    clusters, sampled = np.count_nonzero(sizes), sizes.sum() > SILHOUETTE_ROWS
    if X.shape[1] == 0 or clusters < 2 or (sampled and clusters > MAX_SAMPLED_CLUSTERS):
        return {}
    rows = silhouette_rows(labels, np.random.default_rng(0))
    return {"sampled_silhouette" if sampled else "silhouette": silhouette(X[rows], labels[rows])}


def with_moves(centres: Floats, moves: Mapping[str, Floats]) -> Floats:
    """The centres (k, d), with the viewer's edits."""
    moved, names = centres.copy(), letters(len(centres))
    for name, value in moves.items():
        if name not in names or len(value) != centres.shape[1]:
            raise BadInput(
                f"edits moves {quoted([name])}, but needs one of {', '.join(names)} and "
                f"{centres.shape[1]} coordinates."
            )
        moved[names.index(name)] = value
    return moved


def you_moved(edits: Iterable[Edit], step: int, plane: Plane, centres: Floats) -> str:
    """The sentence for the last drag at this step."""
    name = [edit.what for edit in edits if edit.step == step][-1]
    at = plane.at(centres[letters(len(centres)).index(name)])
    return f"You moved {bold(name)} to {bold(at)}."


def nearest_few(costs: Floats, most: int = 6) -> list[int]:
    """The groups with the lowest costs, in their own order: a list of 30 would not be read."""
    return sorted(np.argsort(costs, kind="stable")[:most].tolist())


def among(count: int, verb: str, row: str) -> str:
    """How many points did something, with one of them named."""
    return f"{counted(count, 'point')} {verb}{', such as' if count > 1 else ':'} {row}."


def how_many(prompt: str, count: int, solution: str) -> Question:
    """For what can be counted in the picture, which is only so far."""
    options = [*map(str, range(1, COUNTABLE)), f"{COUNTABLE} or more"]
    return Question("choice", prompt, [min(count, COUNTABLE) - 1], solution, options=options)


def out_of_rounds(text: str, max_rounds: int, most: int) -> str:
    """The warning, with a button that lifts the limit to `most` if it is not there yet."""
    if max_rounds >= most:
        return text
    return Offer(text, f"Allow {most:,} rounds", {"max_rounds": str(most)})
