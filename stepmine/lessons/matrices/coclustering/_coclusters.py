"""What a co-clustering comes to: its scores, its tables and its download."""

from collections.abc import Sequence

import numpy as np

from algos.coclustering import CoClustering
from algos.core.params import excerpt
from algos.parts.clusters.separation import mean_silhouette
from algos.parts.evaluation.metrics import adjusted_rand, contingency
from stepmine.data.dataset import Dataset
from stepmine.data.table import categorical
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.lesson import Rows
from stepmine.lessons.matrices.coclustering._counts import SIDES, Counted, cluster_name, is_one_way
from stepmine.lessons.results import MAX_LISTED, Tabled
from viz.text import letter, num

SCORED = 1000  # rows in the silhouette


def precision(data: Dataset, counted: Counted, state: CoClustering) -> float | None:
    """The share of rows that have their cluster's commonest class, if classes are known."""
    if data.y is None or len(data.classes) < 2 or (y := data.y[counted.kept[0]]).max() < 0:
        return None
    table = contingency(state.labels[0][y >= 0], y[y >= 0])
    return float(table.max(axis=1).sum() / table.sum())


def outcome(data: Dataset, counted: Counted, result: CoClustering) -> Tabled:
    assert data.counts is not None
    rows, k = result.labels[0], len(result.table)
    labels = np.full(len(data.rows), -1)
    labels[counted.kept[0]] = rows
    metrics = {"loss": result.loss, "mutual_information": counted.joint.information}
    tables = []

    if data.y is not None and (share := precision(data, counted, result)) is not None:
        known = (data.y >= 0) & (labels >= 0)
        metrics |= {
            "precision": share,
            "adjusted_rand": adjusted_rand(data.y[known], labels[known]),
        }
    else:
        scored = np.random.default_rng(0).permutation(len(rows))[:SCORED]
        if len(set(rows[scored].tolist())) > 1:
            # Hellinger distance: Euclidean, between the square roots of two distributions.
            roots = counted.joint.p[0][scored].sqrt()
            roots = roots.multiply(counted.joint.marginal[0][scored, None] ** -0.5).tocsr()
            D = np.sqrt(np.maximum(1 - (roots @ roots.T).toarray(), 0).round(12))
            metrics["silhouette"] = mean_silhouette(D, rows[scored])
            sample = f", on {SCORED:,} of the {len(rows):,} rows" * (len(rows) > SCORED)
            said = f"By Hellinger distance{sample}."
            tables.append([["Silhouette"], [said]])

    columns = {"cluster": np.array([*letters(k), "none"])[labels]}
    if data.table.guesses.get("layout") == "triplets":
        x, y = (categorical(data.table.frame[name]).codes for name in list(data.table.kinds)[:2])
        numbers = np.full(len(data.counts.columns), np.nan)
        numbers[counted.kept[1]] = result.labels[1] + 1
        columns = {"cluster": columns["cluster"][x], "column_cluster": numbers[y]}
    return Tabled(result.converged, metrics, labels, columns, letters(k), tables, whole=True)


def model(counted: Counted, state: CoClustering) -> Sequence[Rows]:
    """All that q(x, y) is rebuilt from, after each cluster's most telling columns."""

    def write(at: int) -> Rows:
        if at == 0:
            return top_columns(counted, state)
        if at == 1:
            table = compressed(state)
            return table if state.table.shape[1] <= 8 else [*map(list, zip(*table, strict=True))]
        return members(counted, state, 3 - at)

    return OnDemand(4, write)


def members(counted: Counted, state: CoClustering, side: int) -> Rows:
    labels, shares = state.labels[side].tolist(), counted.joint.marginal[side].tolist()
    items = zip(counted.names[side], labels, shares, strict=True)
    head = [SIDES[side].capitalize(), "cluster", ("p(x)", "p(y)")[side]]
    return [head, *([excerpt(name, 50), cluster_name(side, j), num(p)] for name, j, p in items)]


def top_columns(counted: Counted, result: CoClustering) -> Rows:
    topics = counted.topics(result, MAX_LISTED, 8)
    if is_one_way(result):
        return [
            ["Row cluster", "top columns"],
            *([t.name, ", ".join(t.columns) or "–"] for t in topics),
        ]
    sizes = np.bincount(result.labels[1], minlength=result.table.shape[1])
    rows = [
        [t.name, f"{sizes[int(t.name) - 1]:,}", letter(t.row_cluster), ", ".join(t.columns)]
        for t in topics
    ]
    most = f": the {MAX_LISTED} that hold most information" * (len(sizes) > MAX_LISTED)
    return [[f"Column cluster{most}", "size", "goes with", "top columns"], *rows]


def compressed(state: CoClustering) -> Rows:
    head = ["Compressed table", *(str(c + 1) for c in range(state.table.shape[1]))]
    return [head, *([letter(g), *map(num, row)] for g, row in enumerate(state.table.tolist()))]
