"""The formulas of k-means, and one point's arithmetic."""

from collections.abc import Mapping

import numpy as np

from algos.kmeans import Clustering
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.clusters import nearest_few
from stepmine.lessons.kit.plane import Plane
from viz.scene import Line
from viz.text import fixed, letter

MIDDLE = {False: "mean", True: "median"}


def formulas(medians: bool) -> Mapping[str, tuple[str, ...]]:
    cost = r"\|x_i - c_j\|_1" if medians else r"\|x_i - c_j\|^2"
    error = rf"E = \sum_{{j=1}}^k \sum_{{i \in C_j}} {cost}"
    assign = (
        rf"\text{{cluster}}(i) = \arg\min_j {cost}",
        error,
        "Each point takes the centroid that adds least to the error E.",
    )
    middle = (
        r"\text{median}_{i \in C_j} \, x_i" if medians else r"\frac{1}{|C_j|} \sum_{i \in C_j} x_i"
    )
    return {
        "assign": assign,
        "start": (error, "The aim: centroids c and clusters C that make the error E small."),
        "refill": (
            rf"i^* = \arg\max_i \min_j {cost}",
            "The worst-served point gains most from a centroid of its own.",
        ),
        "move": (
            f"c_j = {middle}",
            f"Feature by feature, the {MIDDLE[medians]} is the place with the least error for "
            "those points.",
        ),
        "switch": (
            r"c_j \leftarrow c_j \pm \frac{x_i - c_j}{|C_j|}",
            "Plus for the cluster that gains the point, minus for the one that loses it, "
            "with the new sizes.",
        ),
        "best": (error, "Each start leads to a local optimum; the least E is kept."),
    }


def compared(plane: Plane, state: Clustering, i: int, own: int, medians: bool) -> list[Line]:
    x = plane.data.X[i]
    costs = distances(state.centroids, x[None], "manhattan" if medians else "squared")[:, 0]
    lines = [
        worked(
            letter(j),
            plane.difference(x, state.centroids[j], medians),
            costs[j],
            group=j,
            strong=j == own,
        )
        for j in nearest_few(costs)
    ]
    return (
        lines
        + plane.footnote()
        + [remark("Only the nearest are listed.")] * (len(lines) < len(costs))
    )


def averaged(plane: Plane, state: Clustering, j: int, medians: bool) -> list[Line]:
    """How centroid j came to be where it is."""
    points = plane.data.X[state.labels == j]
    lines = [
        remark(
            f"{letter(j)} moves to the {MIDDLE[medians]} of its {counted(len(points), 'point')}:"
        )
    ]
    for f, result in enumerate(plane.written(state.centroids[j])):
        values, places = points[:, f], plane.decimals[f]
        if medians:
            values = np.sort(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
        terms = values if len(values) <= 6 else [values.sum()]
        total = " + ".join(operand(fixed(value, places)) for value in terms)
        expression = f"({total}) / {len(values)}" if len(terms) > 1 else f"{total} / {len(values)}"
        lines.append(
            worked(plane.data.names[f], expression, state.centroids[j, f], result=result, group=j)
        )
    return lines
