"""LDA: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.lda import Estimate
from stepmine.lessons.classifiers.scores import likeliest, posterior
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.digits import difference
from viz.names import short
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.lda.lesson import LinearDiscriminant


def scored(lesson: "LinearDiscriminant", x: Floats) -> list[Line]:
    model, names = lesson.model, lesson.data.classes
    scores, b = model.scores(x[None])[:, 0], model.intercepts - model.weights @ model.centre
    lines = [
        lesson.linear.line(short(names[c], 10, names), model.weights[c], x, b[c], c)
        for c in likeliest(scores)
        if lesson.sizes[c]
    ]
    return [*lines, *lesson.linear.footnote, posterior(scores, names)]


def scatter_terms(lesson: "LinearDiscriminant", state: Estimate) -> list[str]:
    """In the example feature: two classes' scatters, then the sum of the others'."""
    assert state.scatters is not None
    sums = state.scatters[lesson.sizes > 0, lesson.j, lesson.j]
    return [*map(num, [*sums[:2], *[sums[2:].sum()] * (len(sums) > 2)])]


def pooling(lesson: "LinearDiscriminant", state: Estimate) -> list[Line]:
    assert state.pooled is not None
    terms, K = " + ".join(scatter_terms(lesson, state)), int(np.count_nonzero(lesson.sizes))
    below = f"({lesson.sizes.sum()} − {K})" if lesson.sizes.sum() > K else "1"
    return [
        remark(f"The classes' scatters in {lesson.data.names[lesson.j]}, over n − K:"),
        worked("variance", f"({terms}) / {below}", state.pooled[lesson.j, lesson.j]),
    ]


def working(lesson: "LinearDiscriminant", x: Floats, i: int | None) -> Iterator[list[Line]]:
    model, c = (
        lesson.model,
        lesson.classes.of(i) if i is not None and lesson.data.train[i] else None,
    )
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "boundary":
            yield scored(lesson, x)
        elif step.label == "project":
            a = model.directions[0]
            yield [
                lesson.linear.line("on the axis", a, x, -a @ model.centre),
                *lesson.linear.footnote,
            ]
        elif step.label == "pool":
            yield pooling(lesson, now)
        elif c is None:
            yield [remark("It is not a training row, so it has no part in this.")]
        else:
            yield part(lesson, step.label, x, now.means[c], c)


def part(lesson: "LinearDiscriminant", label: str, x: Floats, mean: Floats, c: int) -> list[Line]:
    """What a training row adds to its class's mean, or to its scatter."""
    n, own = lesson.sizes[c], lesson.linear.own
    x, mean, names = (
        x[own],
        mean[own],
        [short(lesson.data.names[j], 14, lesson.data.names) for j in own],
    )
    if label == "means":
        return [remark("Its class's mean: (its value + the others') / rows")] + [
            worked(name, f"({num(v)} + {operand(num(n * m - v, 5))}) / {n}", m)
            for name, v, m in zip(names, x, mean, strict=False)
        ]
    gaps = [difference(v, m, v - m) for v, m in zip(x, mean, strict=False)]
    lines = [
        worked(name, gap + "²", away**2)
        for name, gap, away in zip(names, gaps, x - mean, strict=False)
    ]
    if len(x) > 1:
        lines.append(worked("both", " × ".join(gaps), float((x - mean).prod())))
    return [remark("What it adds to its class's scatter:"), *lines]
