"""Discretisation: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.discretisation import Binning
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.case import Case
from viz import shapes
from viz.scene import Line, Working

if TYPE_CHECKING:
    from stepmine.lessons.features.discretisation.lesson import Discretisation


def placed(lesson: "Discretisation", state: Binning) -> Line:
    """How the latest cut came to be where it is."""
    j, cut, count = len(state.cuts), state.cuts[-1], lesson.params["count"]
    if lesson.method == "typed":
        return remark(f"Cut {j} was typed: {lesson.value(cut)}.")
    if lesson.method == "width":
        low, high = map(lesson.value, lesson.sorted[[0, -1]])
        expression = f"{low} + {j} × ({high} − {operand(low)}) / {count}"
    else:
        rank = int(lesson.sorted.searchsorted(cut, "right"))
        below, above = map(lesson.value, lesson.sorted[[rank - 1, rank]])
        expression = f"({below} + {operand(above)}) / 2"
    return worked(f"cut {j}", expression, cut, result=lesson.value(cut))


def averaged(lesson: "Discretisation", state: Binning, j: int) -> Line:
    first = state.sizes[:j].sum()
    values = lesson.sorted[first : first + state.sizes[j]]
    terms = " + ".join(operand(lesson.value(v)) for v in values[:6])
    total = f"({terms})" if 1 < len(values) <= 5 else lesson.value(values.sum())
    mean = state.means[j]
    return worked(
        f"mean of bin {j + 1}",
        f"{total} / {len(values)}",
        mean,
        result=lesson.value(mean),
        group=j,
    )


def binning(lesson: "Discretisation", step: Step[Binning], x: float) -> list[Line]:
    """What this step does with the value x."""
    state, j = step.state, int(step.state.cuts.searchsorted(x))
    home = remark(f"{lesson.value(x)} is in bin {j + 1}: {lesson.ranges(state.cuts)[j]}.")
    if step.label == "sort":
        rank = int(lesson.sorted.searchsorted(x, "right"))
        share = worked("share", f"{rank} / {len(lesson.x)}", rank / len(lesson.x))
        return [remark(f"Values up to and including this one: {rank:,}."), share]
    if step.label == "replace":
        return [home, averaged(lesson, state, j)] if state.sizes[j] else [home]
    if j == len(state.cuts) and not lesson.is_whole(step):
        return [placed(lesson, state), remark(f"{lesson.value(x)} is above it: no bin yet.")]
    return [placed(lesson, state), home]


def explain(lesson: "Discretisation", i: int) -> Iterator[Working]:
    x = lesson.x[i]
    for step in lesson.recording.steps:
        at = step.state.means[step.state.cuts.searchsorted(x)] if step.label == "replace" else x
        ring = shapes.rings([at], [lesson.lift[i]])
        yield Working(lesson.plane.title(i), binning(lesson, step, x), [ring])


def explain_case(lesson: "Discretisation", case: Case) -> Iterator[Working]:
    return (Working(case.title, binning(lesson, s, case.x[0])) for s in lesson.recording.steps)
