"""A run's result in the data's own terms: summary tables, and the rows with their labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algos.parts.evaluation.metrics import contingency
from stepmine.data.dataset import Dataset
from stepmine.data.table import quoted
from stepmine.lessons.lesson import Outcome, Rows
from viz.text import num, percent

MAX_LISTED = 40
MAX_SHOWN_CELLS = 12_000
NAMES = {
    "sse": "SSE",
    "bic": "BIC",
    "chi_squared": "χ²",
    "cramers_v": "Cramér's V",
    "adjusted_rand": "adjusted Rand index",
    "log_likelihood": "log-likelihood",
}
WORDS = {"r2": "R²", "mse": "MSE", "rmse": "RMSE", "mae": "MAE"}


@dataclass(frozen=True)
class Tabled(Outcome):
    """The outcome of a lesson whose clusters are not described by their features' means."""

    tables: list[Rows] = field(default_factory=list)  # shown in place of the means
    whole: bool = False  # `columns` has a value for every row of the table, used or not


def metric_name(key: str) -> str:
    return NAMES.get(key, " ".join(WORDS.get(word, word) for word in key.split("_")))


def metric_text(key: str, outcome: Outcome) -> str:
    value = outcome.metrics[key]
    return outcome.written.get(key, percent(value) if key.endswith("accuracy") else num(value, 5))


def summaries(data: Dataset, outcome: Outcome) -> list[Rows]:
    """Tables whose first row is the header."""
    scores = [[metric_name(key), metric_text(key, outcome)] for key in outcome.metrics]
    tables = [[["At the last step", ""], *scores]]
    if outcome.labels is None or not outcome.clusters:
        return tables
    k = len(outcome.clusters)
    labels = np.where(outcome.labels < 0, k, outcome.labels).astype(np.intp)
    sizes = np.bincount(labels, minlength=k)
    names = [*outcome.clusters, "noise"][: min(len(sizes), MAX_LISTED)]
    profile = [
        ["The final clusters' rows, averaged in original units", *names],
        ["rows", *(f"{n:,}" for n in sizes[: len(names)])],
    ]
    if isinstance(outcome, Tabled):
        tables += outcome.tables
    else:
        for name in data.columns[:MAX_LISTED]:
            profile.append([name, *typical(data, name, labels, len(names))])
        if len(data.columns) > MAX_LISTED or len(sizes) > MAX_LISTED:
            profile.append([f"The first {MAX_LISTED} at most; the download has all."])
        tables.append(profile)
    if data.y is not None and len(data.classes) > 1:
        counts = contingency(data.y[data.y >= 0], labels[data.y >= 0])[:, : len(names)]
        rows = [[name, *map(str, row)] for name, row in zip(data.classes, counts, strict=False)]
        tables.append([[f"Rows by {data.target}", *names], *rows])
    return tables


def unlabelled(data: Dataset, outcome: Outcome) -> list[str]:
    """A note on the rows that lack a target, if they are predicted."""
    if outcome.model is None or outcome.clusters or not data.target:
        return []
    said = (
        f"Rows without a value of {quoted([data.target])} are predicted: see the Result tab, or "
        "the download."
    )
    return [said] * data.table.frame[data.target].hasnans


def abridged(tables: Sequence[Rows]) -> Iterator[Rows]:
    """As much of a model as a page can show at ease."""
    room = MAX_SHOWN_CELLS
    for count, rows in enumerate(tables, 1):
        fitting = max(room // max(map(len, rows)), 1)
        yield rows[: fitting + 1]
        room -= sum(map(len, rows))
        if room < 0 and (len(rows) > fitting + 1 or count < len(tables)):
            yield [["The list ends here; the model's download has all of it."]]
            return


def typical(data: Dataset, name: str, labels: np.typing.NDArray[np.intp], k: int) -> list[str]:
    """Each cluster's mean, or commonest category, over the values that are not gaps."""
    if data.words:
        means = (data.X[labels == j].sum(axis=0) for j in range(k))
        return [", ".join(data.words.strongest(mean, 6)) or "–" for mean in means]
    column = data.table.frame[name]
    if data.table.kinds[name] == "category":
        codes = column.cat.codes.to_numpy()[data.rows]
        counts = contingency(labels, codes.astype(np.intp) + 1)[:, 1:]
        found = [str(column.cat.categories[row.argmax()]) if row.any() else "–" for row in counts]
        return (found + ["–"] * k)[:k]
    values = column.to_numpy()[data.rows]
    known = ~np.isnan(values)
    sums, sizes = np.bincount(labels, np.where(known, values, 0), k), np.bincount(labels, known, k)
    return [
        num(total / size) if size else "–" for total, size in zip(sums[:k], sizes, strict=False)
    ]
