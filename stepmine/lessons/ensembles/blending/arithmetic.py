"""Blending: a followed row's working, and the fitted model's tables."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.blending import SUREST, Mix, blended, logits
from algos.core.arrays import Floats
from stepmine.lessons.ensembles.three_models import LETTERS, weighted_sum
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.kit.models import joined
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.blending.lesson import Blending


def working(lesson: "Blending", x: Floats, i: int | None) -> Iterator[list[Line]]:
    assert i is not None
    c, p, y = lesson.about_class(i), lesson.P[:, i], lesson.rows.of(i)
    for step in lesson.recording.steps:
        now = step.state
        lines = [lesson.told(p[: now.fitted], c) if now.fitted else remark("No model yet.")]
        if now.weights is not None:
            lines += mixed(lesson, now.weights, p, c)
        if now.fitted:
            mix = now.weights
            said = p[now.fitted - 1] if mix is None else blended(p[:, None], mix)[0]
            whose = f"{LETTERS[now.fitted - 1]}'s " if mix is None else ""
            lines.append(squared_error(f"{whose}error", said, y))
        yield lines


def mixed(lesson: "Blending", weights: Floats, p: Floats, c: int) -> list[Line]:
    if weights.ndim == 2:
        z, q = logits(p[:, None])[0], float(np.clip(p[0, c], 1 - SUREST, SUREST))
        logit = np.log(q / (1 - q))
        odds = checkable(lambda digits: f"ln({num(q, digits)} / {num(1 - q, digits)})", logit)
        return [worked("A's logit", odds, logit), *lesson.regressed(weights, z, c)]
    text = weighted_sum(weights, p[:, c], 0)
    return [worked("P", text, float(weights @ p[:, c]), group=c, strong=True)]


def fitted(lesson: "Blending", step: Step[Mix]) -> Sequence[Rows]:
    now = step.state
    if not now.fitted:
        return [[["Model"], ["None is fitted yet."]]]
    columns = {"held-out Brier score": lesson.alone(lesson.held)[: now.fitted]}
    if now.weights is not None and now.weights.ndim == 1:
        columns["weight"] = now.weights
    names = [lesson.named(m) for m in range(now.fitted)]
    tables = [numbers_table("Model", names, [*columns], np.array([*columns.values()]).T)]
    if now.weights is not None and now.weights.ndim == 2:
        tables.append(lesson.regression_table(now.weights, "logit"))
    return joined(tables, *lesson.members[: now.fitted])


def squared_error(name: str, p: Floats, y: int) -> Line:
    """One row's Brier score, from its probabilities (K,)."""
    p = p.round(6)  # nearer to 0 or 1, the square is only noise to a reader
    squares = (p - (np.arange(len(p)) == y)) ** 2

    def write(digits: int) -> str:
        terms = [f"({num(q, digits)} − {int(k == y)})²" for k, q in enumerate(p[:3])]
        return " + ".join(terms + [num(squares[3:].sum())] * (len(p) > 3))

    return worked(name, checkable(write, squares.sum(), 3), squares.sum())
