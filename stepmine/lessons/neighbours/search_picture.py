"""The picture of a search tree: the space beside the tree, as a query goes through both."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from algos.parts.neighbours.tree_search import Search
from stepmine.lessons.lesson import Scene
from stepmine.lessons.neighbours.measure import outline, spokes, stroke, to_scale
from stepmine.lessons.neighbours.search_arithmetic import BUILDING
from stepmine.lessons.neighbours.search_diagram import ENTERED, PRUNED, Diagram
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Panels, Row, Series

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.search import TreeSearch

REACH = 5  # the group whose colour it has


def panels(lesson: "TreeSearch[Any]") -> Panels:
    plane = lesson.plane.panel(equal=to_scale(lesson.plane))
    return Row(plane, Diagram(lesson.nodes).panel(), shares=(3, 1))


def scenes(lesson: "TreeSearch[Any]") -> Iterator[Scene]:
    plane, trail, diagram = lesson.plane, lesson.recording.result.trail, Diagram(lesson.nodes)
    radius = marks.point_radius(lesson.n) * (0.6 if lesson.n > 500 else 1)  # to show the regions
    cloud, above = plane.points(radius=radius), [*plane.row_labels(), lesson.handle]
    x, y = plane.xy[:, lesson.scanned]
    seen = marks.points(x, y, np.full(len(x), ENTERED), radius=max(1.15 * radius, 2.5))
    regions = lesson.structure(lesson.nodes[-1].depth, searching=True)
    tree, route = diagram.grown(lesson.nodes[-1].depth), diagram.trail(trail)
    legend = [
        Key("not measured"),
        Key("measured", ENTERED),
        Key("best so far", swatch="ring"),
        Key("pruned", PRUNED),
        Key("reach", REACH, "line"),
    ]
    for step in lesson.recording.steps:
        now = step.state
        if step.label in BUILDING:
            scene = [*lesson.structure(now.depth, False), cloud, *diagram.grown(now.depth)]
            yield [*scene, *above], [Key("row")]
            continue
        pruned = [at for at, entered in trail[: now.visits] if not entered]
        here = None if step.label == "done" else now.node
        scene = [*shaded(lesson, pruned, PRUNED, 0.16), *regions]
        if here is not None and (corners := lesson.shape(here)) is not None:
            scene += shaded(lesson, [here], ENTERED, 0.13) if step.label != "prune" else []
            scene.append(stroke(corners, theme.INK, width=2.5))
        scene += [cloud, seen | {"span": (0, now.measured)}, *reached(lesson, now)]
        if step.label in ("backtrack", "prune"):
            scene += lesson.gap_marks(now.node)
        elif step.label == "descend" and now.node:
            scene += lesson.choice_marks(now.node)
        scene += [*tree, *(mark | {"span": (0, now.visits)} for mark in route), *above]
        scene += [] if here is None else [diagram.graph.rings([here], 10)]
        yield scene, legend


def shaded(lesson: "TreeSearch[Any]", nodes: list[int], group: int, opacity: float) -> list[Mark]:
    """Only where the plane is the whole space; a shadow would cover rows outside it."""
    outlines = [] if lesson.plane.d > 2 else [lesson.shape(at) for at in nodes]
    drawn = [shape for shape in outlines if shape is not None]
    return [marks.areas(drawn, [group] * len(drawn), opacity=opacity)] if drawn else []


def reached(lesson: "TreeSearch[Any]", now: Search) -> list[Mark]:
    radius = marks.point_radius(lesson.n) + 3
    scene = [
        spokes(lesson.plane, lesson.query, now.best),
        shapes.rings(*lesson.plane.xy[:, now.best], radius=radius),
    ]
    if np.isfinite(now.reach):
        circle = outline(lesson.plane, lesson.query, now.reach)
        scene.append(stroke(circle, theme.colour(REACH), width=2.5, uid="reach"))
    return scene


def curve(lesson: "TreeSearch[Any]") -> Curve:
    states = [step.state for step in lesson.recording.steps]
    return Curve(
        "Work for this query",
        [
            Series("rows measured", [now.measured for now in states]),
            Series(
                f"{lesson.noun}s tested",
                [max(now.visits - 1, 0) for now in states],
                theme.colour(PRUNED),
            ),
            Series("no tree", [lesson.n] * len(states), theme.MUTED, dashed=True),
        ],
    )
