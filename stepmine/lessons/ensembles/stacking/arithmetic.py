"""Stacking: a followed row's working, and the fitted model's tables."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from algos import Step
from algos.core.arrays import Floats
from algos.logistic import Logistic
from algos.parts.evaluation.meta import meta_rows
from algos.stacking import Filling
from stepmine.lessons.ensembles.stacking.text import FILLING
from stepmine.lessons.ensembles.three_models import weighted_sum
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.models import joined
from stepmine.lessons.kit.network_tables import network_tables, unit_names
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from viz.scene import Line
from viz.text import percent

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.stacking.lesson import Stacking


def working(lesson: "Stacking", x: Floats, i: int | None) -> Iterator[list[Line]]:
    assert i is not None
    stack, at, c = lesson.model, lesson.rows.place(i), lesson.about_class(i)
    for step in lesson.recording.steps:
        if step.label in ("refit", "done"):
            lines = [remark("From the final models:"), *read(lesson, lesson.P[:, i], c)]
        elif at is None:
            lines = [remark("A test row never enters the table.")]
        elif step.label == "learn":
            lines = [remark("From its row of the table:"), *read(lesson, stack.table[:, at], c)]
        elif count := int(lesson.filled(step.state)[stack.fold[at]].sum()):
            lines = [lesson.told(stack.table[:count, at], c)]
        else:
            lines = [remark("Its row of the table is empty until its fold is left out.")]
        yield lines


def read(lesson: "Stacking", p: Floats, c: int) -> list[Line]:
    """What the meta-learner makes of one row's probabilities (3, K)."""
    meta, z = lesson.model.meta, meta_rows(p[:, None])[0]
    if isinstance(meta, Logistic):
        return [lesson.told(p, c), *lesson.regressed(meta.weights, z, c)]
    (first, second), (inner, outer) = meta.network.weights, meta.network.biases
    hidden = meta.values(z[None])[1][0]
    unit = f"tanh({weighted_sum(first[:3, 0], z[:3], inner[0] + first[3:, 0] @ z[3:])})"
    row = 0 if lesson.K == 2 else c
    scores = hidden @ second + outer
    return [
        lesson.told(p, c),
        worked("unit 1", unit, hidden[0]),
        worked("z", weighted_sum(second[:, row], hidden, outer[row]), scores[row]),
        lesson.squashed(scores, c),
    ]


def fitted(lesson: "Stacking", step: Step[Filling]) -> Sequence[Rows]:
    final = lesson.members if step.label in ("refit", "done") else []
    return joined(meta_tables(lesson, step), *final)


def meta_tables(lesson: "Stacking", step: Step[Filling]) -> list[Rows]:
    shares = [(lesson.named(m), lesson.so_far(step.state, m)) for m in range(3)]
    rows = ([name, "–" if share is None else percent(share)] for name, share in shares)
    tables, meta = [[["Model", "right in the table"], *rows]], lesson.model.meta
    if step.label in FILLING:
        return tables
    if isinstance(meta, Logistic):
        return [*tables, lesson.regression_table(meta.weights, "probability")]
    outputs = [lesson.rows.name(c) for c in range(lesson.K == 2, lesson.K)]
    names = [lesson.columns("probability"), *unit_names(meta.network.sizes[1:-1]), outputs]
    return [*tables, *in_parts(*network_tables(meta.network, names))]
