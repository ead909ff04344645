"""PageRank: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.pagerank import Ranks
from stepmine.data.table import quoted
from stepmine.lessons.graphs.pagerank import picture
from stepmine.lessons.kit.arithmetic import remark, summed, worked
from viz import shapes
from viz.scene import Line, Working
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.graphs.pagerank.lesson import PageRank


TERMS = 4


def gathered(lesson: "PageRank", j: int, step: Step[Ranks]) -> list[Line]:
    """What the links bring to node j, or for a hub what they lead to."""
    links = (
        (lesson.weights[[j]] if step.label == "hubs" else lesson.weights[:, [j]]).toarray().ravel()
    )
    before = step.state.before
    brought = before * links / (1 if lesson.hits else np.where(lesson.out > 0, lesson.out, 1))
    others = sorted(np.flatnonzero(links).tolist(), key=lambda i: -round(brought[i], 12))
    terms = [
        num(settled(before[i], 1))
        + f" × {num(links[i])}" * bool(links[i] != 1)
        + f" / {num(lesson.out[i])}" * (not lesson.hits)
        for i in others[:TERMS]
    ]
    total, value = (
        summed(terms, settled(float(brought[others[TERMS:]].sum()), 1)),
        float(brought.sum()),
    )
    way = "to" if step.label == "hubs" else "from"
    said = remark(f"Its links are {way} {quoted(lesson.names[i] for i in others) or 'no node'}.")
    if not lesson.hits:
        return [said, worked("reaches it", total, settled(value, 1), strong=True)]
    whole = float((lesson.weights.sum(axis=0) if step.label == "hubs" else lesson.out) @ before)
    name = "hub" if step.label == "hubs" else "authority"
    return [said, worked(name, f"({total}) / {num(whole)}", settled(value / whole, 1), strong=True)]


def working(lesson: "PageRank", j: int, step: Step[Ranks]) -> list[Line]:
    now, n, beta = step.state, len(lesson.names), lesson.params["damping"]
    if step.label == "start":
        return [worked("score", f"1 / {n}", 1 / n)]
    if step.label in ("flow", "authorities", "hubs"):
        return gathered(lesson, j, step)
    if step.label != "teleport":
        place = 1 + int((now.r.round(12) > now.r[j].round(12)).sum())
        return [
            remark(f"Its score is {num(settled(now.r[j], 1))}, which is number {place:,} of {n:,}.")
        ]
    even = settled(float(now.r.sum() - beta * now.before.sum()), 1)
    written = f"{num(beta)} × {num(settled(now.before[j], 1))} + {num(even)} / {n}"
    return [
        remark(f"Teleporting spreads {num(even)} over all nodes."),
        worked("rank", written, settled(now.r[j], 1), strong=True),
    ]


def explain(lesson: "PageRank", i: int) -> Iterator[Working]:
    xy = picture.places(lesson)[lesson.shown == i]
    ring = [shapes.rings(*xy.T, radius=26)]
    return (
        Working(quoted([lesson.names[i]]), working(lesson, i, s), ring)
        for s in lesson.recording.steps
    )
