"""What the lesson on choosing k draws: the squared distances, the silhouettes and both charts."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.elbow import Survey, Trial
from stepmine.lessons.clustering.centroids import small_centres
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.clustering.elbow.lesson import Elbow


PROFILE, SQUARES, SCORES = "profile", "squares", "scores"  # the panels beside the points'
MAX_SPOKES = 1000


def k_of(state: Survey) -> int:
    return len(state.shown.clustering.centroids)


def spokes(plane: Plane, mean: Floats, trial: Trial) -> list[Mark]:
    """The distances that are squared: point to centroid, and centroid to the overall mean."""
    labels = trial.clustering.labels
    ends, middle = plane.project(trial.clustering.centroids), plane.project(mean)
    between = np.hstack([ends, np.tile(middle, (len(ends), 1))])
    waiting = "needs two clusters" if len(ends) == 1 else "not scored yet"
    drawn = [
        marks.segments(between, color=theme.GREY, width=3),
        marks.labels([0.45], [0.5], [waiting], color=theme.MUTED, panel=PROFILE),
    ]
    if len(labels) <= MAX_SPOKES:
        drawn.insert(0, marks.segments(np.hstack([plane.xy.T, ends[labels]]), labels, width=0.5))
    return drawn


def profile(trial: Trial) -> list[Mark]:
    """A bar for each scored point, sorted within its cluster, and a line at their mean."""
    assert trial.scored is not None
    assert trial.widths is not None
    labels, k = trial.clustering.labels[trial.scored], len(trial.clustering.centroids)
    gap = 0.1 / (k + 1)
    outlines, top = [], gap
    for j in range(k):
        widths = np.sort(trial.widths[labels == j])[::-1]
        edges = top + 0.9 * np.arange(len(widths) + 1) / len(labels)
        outlines.append(np.column_stack([[0, *widths.repeat(2), 0], edges.repeat(2)]))
        top = edges[-1] + gap
    mean = float(trial.widths.mean())
    return [
        marks.areas(outlines, range(k), opacity=0.85, panel=PROFILE),
        marks.line([mean, mean], [0, 1], dashed=True, panel=PROFILE, uid="mean"),
    ]


def charts(step: Step[Survey]) -> list[Mark]:
    state = step.state
    within, scores = np.array(state.within), np.array(state.silhouettes)
    ks = np.arange(1, len(within) + 1)
    scored = ks[1 : len(scores) + 1]
    drawn = [
        shapes.bars(ks, state.total, start=within, opacity=0.25, panel=SQUARES),
        shapes.bars(ks, within, 0, panel=SQUARES),
        marks.line(ks, within, width=2.5, panel=SQUARES),
        marks.points(ks, within, radius=4, color=theme.INK, panel=SQUARES),
    ]
    if len(scores):
        drawn.append(marks.line(scored, scores, width=2.5, panel=SCORES))
        drawn.append(marks.points(scored, scores, radius=4, color=theme.INK, panel=SCORES))
    if step.label == "choose":
        drawn += flag(k_of(state), float(scores.max()), "peak", SCORES)
        if state.bend:
            drawn += flag(state.bend, state.within[state.bend - 1], "bend", SQUARES)
    return drawn


def flag(k: int, y: float, text: str, panel: str) -> list[Mark]:
    return [
        shapes.rings([k], [y], radius=10, color=theme.colour(5), panel=panel),
        marks.labels(
            [k],
            [y],
            [text + "\n\u2009"],
            size=15,
            position="top right" if panel == SQUARES else "top center",
            clip=False,
            panel=panel,
        ),
    ]


def panels(lesson: "Elbow") -> Panels:
    result = lesson.recording.result
    ks, low = (0.4, len(result.within) + 0.6), min(0, *result.silhouettes)
    widths = [s.state.shown.widths for s in lesson.recording.steps]
    least = min(-0.1, *(float(w.min()) for w in widths if w is not None))
    numbered = range(1, len(result.within) + 1, 1 + len(result.within) // 13)
    by_k = partial(Panel, ks, x_names={k: str(k) for k in numbered})
    widths_panel = Panel(
        (least, 1), (1, 0), title="Each point's silhouette", name=PROFILE, ticks="x"
    )
    squares = by_k((0, 1.04 * result.total), title="Sums of squares, by k", name=SQUARES)
    scores = by_k((low, 1.12), title="Mean silhouette, by k", name=SCORES)
    return Column(
        Row(lesson.plane.panel(equal=True), widths_panel, shares=(4, 3)),
        Row(squares, scores, shares=(4, 3)),
        shares=(3, 2),
    )


def scenes(lesson: "Elbow") -> Iterator[Scene]:
    plane = lesson.plane
    legend = [Key("within (SSE)", 0, "line"), Key("between", -1, "line")]
    row_labels = plane.row_labels()
    for before, step in lesson.pairs():
        state, found = step.state, step.state.shown.clustering
        if step is before or k_of(state) != k_of(before.state):
            names = [f"cluster {name}" for name in letters(k_of(state))]
            radius = 0.75 * marks.point_radius(len(plane.x))
            cloud = plane.points(found.labels, names=names, radius=radius)
            centres = small_centres(plane.project(found.centroids), 0.62)
        detail = (
            spokes(plane, lesson.mean, state.shown)
            if step.label == "cluster"
            else profile(state.shown)
        )
        scene = [cloud, *detail, *charts(step), *row_labels, centres]
        yield scene, legend


def curve(lesson: "Elbow") -> Curve:
    # The last step goes back to the chosen k, which would look like a rise.
    trials = [step.state.shown for step in lesson.recording.steps[:-1]]
    within = Series("within", [*(trial.clustering.error for trial in trials), None])
    between = Series(
        "between", [*(trial.between for trial in trials), None], theme.GREY, dashed=True
    )
    return Curve("Sums of squares", [within, between])
