"""VAT: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.given_distances import apart
from viz import marks
from viz.scene import Working

if TYPE_CHECKING:
    from stepmine.lessons.matrices.vat.lesson import VAT


def explain(lesson: "VAT", i: int) -> Iterator[Working]:
    result, plane, away = lesson.recording.result, lesson.plane, lesson.D[i]
    place = int(np.flatnonzero(result.order == i)[0])
    title = plane.title(i) if lesson.matrix is None else plane.row(i)
    for step in lesson.recording.steps:
        taken = result.order[: min(step.state.taken, place)]
        if len(taken):
            other = int(taken[away[taken].argmin()])
            why = (
                f"Taken in place {place + 1:,}, by its link to"
                if place < step.state.taken
                else "Waiting. The nearest taken row is"
            )
        else:
            other, why = int(away.argmax()), "The row farthest from it is"
        lines = [
            remark(f"{why} {plane.row(other)}:"),
            *apart(lesson.plane, lesson.matrix, i, other),
        ]
        link = marks.segments(np.concatenate([plane.xy[:, i], plane.xy[:, other]]), dashed=True)
        yield Working(title, lines, [link, plane.ring(i)])
