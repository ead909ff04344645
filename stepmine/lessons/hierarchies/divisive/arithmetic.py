"""Divisive: the sums, as a student would write them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from algos.core.arrays import Ints
from algos.parts.numbers.distances import Pairwise
from stepmine.lessons.kit.arithmetic import remark, worked
from viz.scene import Line, Working
from viz.text import letter, num

if TYPE_CHECKING:
    from stepmine.lessons.hierarchies.divisive.lesson import Divisive


def compared(lesson: "Divisive", i: int, labels: Ints, clusters: list[int]) -> list[Line]:
    """How near point i is to each of these clusters, by the method's own measure."""
    X, lines = lesson.data.X, []
    away = Pairwise(X)[i]
    for j in clusters:
        inside = labels == j
        if not lesson.diana:
            mean = X[inside].mean(axis=0)
            name, written = f"d² to {letter(j)}'s mean", lesson.plane.difference(X[i], mean)
            value = float(((X[i] - mean) ** 2).sum())
        else:
            inside[i] = False
            if not inside.any():
                lines.append(remark(f"It is alone in {letter(j)}."))
                continue
            gaps = away[inside]
            total = f"({' + '.join(map(num, gaps))})" if 1 < len(gaps) <= 4 else num(gaps.sum())
            name, written = f"mean distance to {letter(j)}", f"{total} / {len(gaps)}"
            value = float(gaps.mean())
        lines.append(worked(name, written, value, group=j, strong=j == labels[i]))
    return lines + ([] if lesson.diana else lesson.plane.footnote())


def explain(lesson: "Divisive", i: int) -> Iterator[Working]:
    for before, step in lesson.pairs():
        state, labels = step.state, lesson.labels(step.state)
        own, new = int(labels[i]), len(state.spreads) - (step.label == "split")
        parted = step.label not in ("start", "pick") and own in (state.cluster, new)
        said = f"It is in {letter(own)}."
        if step.label in ("splinter", "defect") and i in lesson.newly(before, step):
            place = int((state.leaving == i).argmax())
            labels[state.leaving[place:]] = state.cluster  # as things stood when it moved
            said = f"It was number {place + 1} to move to {letter(own)}. Just before:"
            lines = compared(lesson, i, labels, [state.cluster, new][: 1 + (place > 0)])
            lines = [replace(line, strong=line.group == new) for line in lines]
        else:
            lines = compared(lesson, i, labels, [state.cluster, new] if parted else [own])
        yield Working(lesson.plane.title(i), [remark(said), *lines], lesson.view.followed(i))
