"""PCA: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.pca import Axes
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, summed, worked
from viz.scene import Line, Working
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.features.pca.lesson import PCA


TERMS = 3
TURNING = ("guess", "turn", "found")


def dot_product(name: str, a: Floats, b: Floats, written: list[int]) -> Line:
    """The `written` terms, and one number for the rest."""
    size = float(np.abs(a * b).sum())
    value, rest = settled(float(a @ b), size), settled(float(np.delete(a * b, written).sum()), size)

    def write(digits: int) -> str:
        terms = [
            f"{operand(num(a[f], digits))}×{operand(num(settled(b[f], 1), digits))}"
            for f in written
        ]
        return " + ".join(terms + [operand(num(rest, digits + 1))] * bool(rest))

    result = num(value, 3)
    return worked(name, checkable(write, value, 3), value, result=result, strong=True)


def number(step: Step[Axes]) -> int:
    """Of the axis that this step turns."""
    return len(step.state.axes) + (step.label != "found")


def landing(label: str, state: Axes, X: Floats) -> Floats:
    """Where the rows of X (n, d) fall: on the axis being turned, or on all those kept."""
    if label not in TURNING:
        return state.reconstructed(X)
    feet: Floats = state.mean + np.outer((X - state.mean) @ state.v, state.v)
    return feet


def centred(lesson: "PCA", state: Axes, i: int) -> list[Line]:
    x, value = lesson.data.X[i], lesson.plane.value
    return [
        worked(
            name,
            f"{value(f, x[f], 1)} − {operand(value(f, state.mean[f], 1))}",
            x[f] - state.mean[f],
            result=value(f, x[f] - state.mean[f], 1),
        )
        for f, name in enumerate(lesson.data.names[:4])
    ]


def score(lesson: "PCA", state: Axes, i: int, v: Floats, j: int) -> Line:
    """The largest terms are written out, so that the one for the rest is small."""
    gap = lesson.data.X[i] - state.mean
    gap[np.abs(gap) < 1e-12 * lesson.spreads] = 0
    largest = np.sort(np.argsort(-np.abs(gap * v), kind="stable")[:TERMS]).tolist()
    return dot_product(f"score {j}", gap, v, largest)


def rebuilt(lesson: "PCA", state: Axes, i: int) -> list[Line]:
    x, value = lesson.data.X[i], lesson.plane.value
    scores, back = state.scores(x), state.reconstructed(x)
    scores[np.abs(scores) < 1e-12 * np.sqrt(state.total)] = 0
    lines = [remark("mean + score × weight:")]
    for f, name in enumerate(lesson.data.names[:TERMS]):
        weights = state.axes[: state.kept, f]
        terms = [
            f"{operand(num(z))} × {operand(num(settled(w, 1), 3))}"
            for z, w in zip(scores[:2], weights, strict=False)
        ]
        rest = settled(float(scores[2:] @ weights[2:]), 100 * lesson.spreads[f])
        expression = summed([value(f, state.mean[f], 1), *terms], rest)
        lines.append(worked(name, expression, back[f], result=value(f, back[f])))
    error = float(((x - back) ** 2).sum()) if state.error else 0
    return [*lines, remark(f"Its squared error over all features is {num(error, 3)}.")]


def explain(lesson: "PCA", i: int) -> Iterator[Working]:
    how = "Sum of (value − mean) × weight" + ", the rest last" * (lesson.d > TERMS) + ":"
    for step in lesson.recording.steps:
        state, end = step.state, step.state.mean[None]
        if step.label == "centre":
            lines = [remark("Its values minus their means:"), *centred(lesson, state, i)]
        else:
            end = landing(step.label, state, lesson.data.X[[i]])
            if step.label == "reconstruct":
                lines = rebuilt(lesson, state, i)
            elif step.label in TURNING:
                lines = [remark(how), score(lesson, state, i, state.v, number(step))]
            else:
                axes = enumerate(state.axes[: min(state.kept, 2)], 1)
                lines = [remark(how), *(score(lesson, state, i, v, j) for j, v in axes)]
        yield Working(
            lesson.plane.title(i), lines, lesson.plane.rays(i, lesson.plane.project(end), 0)
        )
