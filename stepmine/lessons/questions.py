"""Keeping Predict fair: a right answer is marked right, and a lazy one is not."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from stepmine.lessons.kit.arithmetic import calculate
from viz.marks import MAIN
from viz.scene import Frame, Question
from viz.text import num

NEAREST = 1 / 3  # of a place's usual tolerance; a click cannot be asked to be more exact


def fair(question: Question, before: Frame, equal_axes: bool = False) -> Question | None:
    """With a tolerance that shuts out its wrong values, or None if they are too near to tell."""
    if question.kind == "place":
        if equal_axes:  # a narrow feature's share of its own range may be less than a pixel
            question = replace(
                question, tolerance=[max(question.tolerance)] * len(question.tolerance)
            )
        return fair_place(question, before)
    if question.kind != "number":
        return question
    (answer,), (tolerance,) = question.answer, question.tolerance
    nearest = min((abs(value - answer) for value in question.wrong), default=float("inf"))
    if nearest > 2 * tolerance:
        return question
    # The operands are printed rounded, so an honest calculation is this far off.
    worked = [line for line in question.lines if line.result][-1:]
    errors = [abs(calculate(line.expression) - answer) for line in worked]
    rounding = max([abs(calculate(num(answer, 3)) - answer), 1e-9 * abs(answer), *errors])
    return replace(question, tolerance=(nearest / 2,)) if nearest / 2 > rounding else None


def fair_place(question: Question, before: Frame) -> Question | None:
    """A click on a marker where it stands now must not count as foreseeing a move."""
    markers = (m for m in before.marks if m.get("mode") == "markers+text" and m["panel"] == MAIN)
    return away_from(question, (xy for m in markers for xy in zip(m["x"], m["y"], strict=True)))


def away_from(question: Question, places: Iterable[Sequence[float]]) -> Question | None:
    """A place question that accepts none of these places, or None if one is too near to tell."""
    reach = 2.0
    for place in places:
        gaps = zip(place, question.answer, question.tolerance, strict=False)
        reach = min(reach, max(abs(at - to) / within for at, to, within in gaps))
    if reach / 2 < NEAREST:
        return None
    return replace(question, tolerance=[within * reach / 2 for within in question.tolerance])
