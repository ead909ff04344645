"""Bagging: what is drawn at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.bagging import Bag
from algos.core.arrays import Floats, Ints
from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.marks import MAIN, Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.bagging.lesson import Bagging

LISTED = 40
TALLEST = 5
EARLIER = 12  # trees whose curves stay, faint, behind the mean


def panels(lesson: "Bagging") -> Panels:
    n = len(lesson.rows.y)
    listed = f"the first {LISTED} of the {n:,} training rows" if n > LISTED else "the rows"
    x, y = (-0.7, min(n, LISTED) - 0.3), (-0.7, TALLEST + 0.5)
    draws = Panel(x, y, title=f"A marker for each draw of {listed}", name="draws", ticks="")
    return Column(draws, Row(*both(lesson), shares=(3, 2)), shares=(1, 3))


def bottom_line(lesson: "Bagging") -> Mark:
    """The listed rows, in the board's bottom line."""
    rows = lesson.rows.train[:LISTED]
    ids = (lesson.data.rows[rows] + 1).astype(np.uint32)
    groups = np.zeros(len(rows), int) if lesson.data.y is None else lesson.data.y[rows]
    return marks.points(np.arange(len(rows)), 0 * rows, groups, radius=5, ids=ids, panel="draws")


def stacks(lesson: "Bagging", counts: Ints) -> list[Mark]:
    """A marker for each draw; a row that was missed lies hollow below them."""

    def placed(places: Ints, heights: Ints) -> Mark:
        own = {key: lesson.slots[key][places] for key in ("group", "ids")}
        return lesson.slots | own | {"x": places.astype(np.uint8), "y": heights.astype(np.uint8)}

    places, heights = np.nonzero(counts[:, None] > np.arange(TALLEST))
    out, over = np.flatnonzero(counts == 0), np.flatnonzero(counts > TALLEST)
    more = marks.labels(over, 0 * over, [str(count) for count in counts[over]], panel="draws")
    missed = placed(out, 0 * out) | {"color": theme.GREY, "hollow": True}
    return [placed(places, heights + 1), missed, *[more] * (len(over) > 0)]


def board(lesson: "Bagging", step: Step[Bag]) -> list[Mark]:
    t = step.state.round
    return stacks(lesson, lesson.member(t).counts[:LISTED]) if t else [lesson.slots]


def certainty(lesson: "Bagging", scores: Floats, newest: bool) -> Floats | None:
    return None if newest else ((scores.max(axis=0) * lesson.K - 1) / (lesson.K - 1)).clip(0) ** 2


def both(lesson: "Bagging") -> tuple[Panel, Panel]:
    whole = f"The {'mean' if lesson.regress else 'vote'} so far"
    return lesson.pair(whole, "The newest tree, on its sample")


def scenes(lesson: "Bagging") -> Iterator[Scene]:
    legend = [*lesson.rows.legend(), Key("area = draws, grey = out of bag", swatch="none")]
    legend += [Key("lines: recent trees", swatch="none")] * lesson.regress
    faint = {"line": {"color": theme.GREY, "width": 1}, "panel": MAIN}
    earlier = {t: s.newest | faint for t, s in lesson.stages.items() if lesson.regress and s.newest}
    sample = [lesson.small]
    for before, step in lesson.pairs():
        t, summed = step.state.round, lesson.summed(step)
        if t != before.state.round:
            sample = lesson.sized(lesson.small, lesson.member(t).counts[lesson.beside])
        scene = [earlier[s] for s in earlier if s <= summed][-EARLIER:]
        scene += [lesson.stages[summed].whole] if summed else []
        if t and step.label != "sample":
            scene += filter(None, [lesson.stages[t].newest])
        scene += [*lesson.backdrop(step), *sample, *lesson.board(step)]
        yield scene, legend


def curve(lesson: "Bagging") -> Curve:
    steps, share = lesson.recording.steps, not lesson.regress
    rounds = [lesson.summed(step) for step in steps]
    errors = lesson.alone[0]
    average = [None, *(errors.cumsum() / np.arange(1, len(errors) + 1)).tolist()]
    tested = len(lesson.rows.test) > 0
    together = {t: s.errors.test if tested else s.errors.train for t, s in lesson.stages.items()}
    out = [step.state.out_of_bag for step in steps]
    return Curve(
        f"{'Test' if tested else 'Training'} {'error' if share else 'mean squared error'}",
        [
            Series("together", [together.get(t) for t in rounds], percent=share),
            Series("mean tree", [average[t] for t in rounds], theme.colour(5), percent=share),
            Series("out of bag", out, theme.MUTED, True, share),
        ],
    )
