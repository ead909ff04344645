"""Similarity: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.similarity import ONE_BY_ONE
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, summed, worked
from viz.names import short
from viz.scene import Line, Working
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.features.similarity.lesson import Similarity


SHOWN = 4


def terms(lesson: "Similarity", i: int) -> Floats:
    X = lesson.data.X
    (found,) = lesson.recording.result.ruler.terms(X[lesson.x], X[[i]])
    return np.where(np.abs(found) > 1e-12 * np.abs(found).max(), found, 0)


def value(lesson: "Similarity", i: int, j: int) -> str:
    x, levels = lesson.data.X[i, j], lesson.data.levels.get(j)
    return levels[int(x)] if levels else lesson.plane.value(j, x)


def term(lesson: "Similarity", i: int, j: int) -> Line:
    ruler, (x, y) = lesson.recording.result.ruler, lesson.data.X[[lesson.x, i]]
    if ruler.measure == "correlation":
        x, y = (
            np.where(abs(v - v.mean()) > 1e-12 * abs(v.mean()), v - v.mean(), 0) for v in (x, y)
        )
    found, lengths = terms(lesson, i)[j], np.linalg.norm([x, y], axis=1)

    def written(digits: int) -> str:
        a, b = num(x[j], digits), operand(num(y[j], digits))
        match ruler.measure:
            case "minkowski":
                return f"|{a} − {b}|^{ruler.p:g}"
            case "cosine" | "correlation" if lengths.all():
                return f"{a} × {b} / ({num(lengths[0])} × {num(lengths[1])})"
            case "mahalanobis" if found:
                return f"({a} − {b}) × {operand(num(found / (x[j] - y[j])))}"
            case "gower" if not ruler.categorical[j]:
                return f"|{a} − {b}| / {num(ruler.ranges[j])} / {len(x)}"
        return f"1 / {round(1 / found)}" if found else "0"

    return worked(
        short(lesson.data.names[j], 14, lesson.data.names), checkable(written, found), found
    )


def distance(lesson: "Similarity", i: int) -> Line:
    values, ruler = terms(lesson, i), lesson.recording.result.ruler
    order = np.argsort(-np.abs(values), kind="stable")
    rest = settled(float(values[order[SHOWN:]].sum()), np.abs(values).max())
    forms = {
        "minkowski": f"({{}})^(1 / {ruler.p:g})",
        "mahalanobis": "√({})",
        "cosine": "1 − ({})",
        "correlation": "1 − ({})",
    }

    def written(digits: int) -> str:
        total = summed([operand(num(values[j], digits)) for j in np.sort(order[:SHOWN])], 0)
        return forms.get(ruler.measure, "{}").format(
            total + f" + {operand(num(rest, digits))}" * bool(rest)
        )

    return worked(
        "distance", checkable(written, lesson.distances[i]), lesson.distances[i], strong=True
    )


def explain(lesson: "Similarity", i: int) -> Iterator[Working]:
    title = f"{lesson.plane.row(i)}, against x"
    for step in lesson.recording.steps:
        known = min(step.state.features, ONE_BY_ONE)
        lines = [term(lesson, i, j) for j in range(max(known - 3, 0), known)] or [
            remark(lesson.plane.title(i))
        ]
        lines += [distance(lesson, i)] * (step.label in ("combine", "rank"))
        yield Working(title, lines, [lesson.plane.ring(i)])
