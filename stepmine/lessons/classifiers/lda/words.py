"""LDA: what is said and asked at each step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.lda import Estimate
from stepmine.data.table import counted
from stepmine.lessons.classifiers.lda import arithmetic
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.tables import Numbers, in_parts, scaling
from stepmine.lessons.lesson import Rows
from viz.names import short
from viz.scene import Line, Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.lda.lesson import LinearDiscriminant


def sentence(lesson: "LinearDiscriminant", step: Step[Estimate]) -> tuple[str, str]:
    now, name, feature = (
        step.state,
        lesson.classes.name,
        short(lesson.data.names[lesson.j], 20, lesson.data.names),
    )
    if step.label == "means":
        c = int(lesson.sizes.argmax())
        return "Means", (
            f"Each class is summed up by its {bold('mean')}. That of {name(c)} is "
            f"{lesson.plane.at(now.means[c])}."
        )
    assert now.scatters is not None
    if step.label == "scatter":
        spreads = np.sqrt(now.scatters[:, lesson.j, lesson.j] / np.maximum(lesson.sizes - 1, 1))[
            lesson.sizes > 0
        ]
        return "Scatter", (
            f"Each class has its {bold('own shape')}. Their deviations in {feature} run from "
            f"{bold(num(spreads.min(), 3))} to {bold(num(spreads.max(), 3))}."
        )
    assert now.pooled is not None
    if step.label == "pool":
        return "Pool", (
            f"LDA gives every class the {bold('same shape')}, a weighted average. Its "
            f"deviation in {feature} is {bold(num(now.pooled[lesson.j, lesson.j] ** 0.5, 3))}."
        )
    if step.label == "project":
        ours, theirs = (bold(percent(lesson.between(values))) for values in lesson.projected)
        return "Project", (
            f"Along LDA's axis, {ours} of the variance lies between the classes. Along PCA's, "
            f"which ignores them, {theirs}."
        )
    return "Result", (
        f"One shared shape makes the boundaries {bold('straight')}. They get "
        f"{lesson.errors[step.number]} wrong."
    )


def question(
    lesson: "LinearDiscriminant", before: Step[Estimate], step: Step[Estimate]
) -> Question | None:
    if step.label == "boundary":
        lines = arithmetic.scored(lesson, lesson.new.x)
        sums = [
            Line("", f"Score of {a.name}: {a.expression}", group=a.group)
            for a in lines[:-1]
            if a.result
        ]
        return lesson.which_class(lines, sums * (lesson.plane.d > 2))  # which cannot be seen
    if step.label != "pool" or step.state.scatters is None or step.state.pooled is None:
        return None
    answer, K = step.state.pooled[lesson.j, lesson.j], int(np.count_nonzero(lesson.sizes))
    terms = arithmetic.scatter_terms(lesson, step.state)
    rest = " (the last for all the other classes)" * (len(terms) < K)
    return Question(
        "number",
        f"The {K} classes have {counted(lesson.sizes.sum(), 'training row')} in all. What is the "
        f"{bold('pooled variance')} of {lesson.data.names[lesson.j]}?",
        [answer],
        f"It is {num(answer)}.",
        arithmetic.pooling(lesson, step.state),
        [0.005 * answer],
        given=[remark(f"Their scatters in it: {', '.join(terms)}{rest}")],
    )


def fitted(lesson: "LinearDiscriminant", step: Step[Estimate]) -> Sequence[Rows]:
    now, model, features = step.state, lesson.model, lesson.data.names
    met = np.flatnonzero(lesson.sizes)
    names = [lesson.classes.name(c) for c in met.tolist()]
    tables: list[Numbers] = []
    if step.label == "boundary":
        values = np.vstack([model.weights[met].T, model.intercepts[met]])
        title = "Score = weights · (x − mean of all) + constant"
        tables.append((title, [*features, "constant"], names, values))
    if step.label in ("project", "boundary"):
        axes = [f"axis {a + 1}" for a in range(len(model.directions))]
        tables.append(("LDA's axes", features, axes, model.directions.T))
    means = np.vstack([now.means[met], model.centre]).T
    tables.append(("Means", features, [*names, "all"], means))
    tables.append(("Classes", ["training rows"], names, lesson.sizes[None, met].astype(float)))
    if now.pooled is not None:
        tables.append(("Pooled covariance", features, features, now.pooled))
    elif now.scatters is not None:
        for c, name in zip(met, names, strict=True):
            tables.append((f"Scatter of {name}", features, features, now.scatters[c]))
    return in_parts(*tables, *scaling(lesson.data))


def singular(lesson: "LinearDiscriminant") -> list[str]:
    if not lesson.model.flat:
        return []
    few = lesson.sizes.sum() - np.count_nonzero(lesson.sizes) < lesson.plane.d
    why = "because the rows are too few" if few else "as with 0/1 or repeated features"
    return [
        "The pooled covariance is singular: the classes have no spread in "
        f"{counted(lesson.model.flat, 'direction')}, {why}. Such a "
        "direction is ignored, unless the class means differ in it: then it decides alone."
    ]
