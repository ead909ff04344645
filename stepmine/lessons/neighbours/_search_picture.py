"""The picture of a search tree: the space beside the tree, as a query goes through both."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Generic

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.tree_nodes import Node
from algos.parts.neighbours.tree_search import Found, R, Search
from stepmine.lessons.neighbours._diagram import ENTERED, PRUNED, Diagram
from stepmine.lessons.neighbours._measure import (
    outline,
    spokes,
    stroke,
    to_scale,
)
from stepmine.lessons.neighbours._query import QueryLesson
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Frame, Key, Panels, Row

BUILDING = ("start", "split")
REACH = 5  # the group whose colour it has


class SearchPicture(QueryLesson[Search, Found[R]], Generic[R]):
    @abstractmethod
    def sentence(self, step: Step[Search]) -> str: ...

    @abstractmethod
    def shape(self, at: int) -> Floats | None:
        """The corners (m, 2) of a node's region on the plane, if it can be drawn there."""

    @abstractmethod
    def structure(self, depth: int, searching: bool) -> list[Mark]:
        """The regions of the tree down to this depth."""

    @abstractmethod
    def gap_marks(self, at: int) -> list[Mark]: ...

    def choice_marks(self, at: int) -> list[Mark]:
        """What shows that this child comes before its sibling, if the regions alone do not."""
        return []

    @property
    def nodes(self) -> list[Node[R]]:
        return self.recording.result.nodes

    def level(self, depth: int) -> list[int]:
        return [at for at, node in enumerate(self.nodes) if node.depth == depth]

    def panels(self) -> Panels:
        plane = self.plane.panel(equal=to_scale(self.plane))
        return Row(plane, Diagram(self.nodes).panel(), shares=(3, 1))

    def frames(self) -> Iterator[Frame]:
        assert self.case
        plane, trail, diagram = self.plane, self.recording.result.trail, Diagram(self.nodes)
        radius = marks.point_radius(self.n) * (0.6 if self.n > 500 else 1)  # to show the regions
        cloud, names, handle = (
            plane.points(radius=radius),
            plane.row_labels(),
            self.case.mark(plane),
        )
        x, y = plane.xy[:, self.scanned]
        seen = marks.points(x, y, np.full(len(x), ENTERED), radius=max(1.15 * radius, 2.5))
        regions = self.structure(self.nodes[-1].depth, searching=True)
        tree, route = diagram.grown(self.nodes[-1].depth), diagram.trail(trail)
        legend = [
            Key("not measured"),
            Key("measured", ENTERED),
            Key("best so far", swatch="ring"),
            Key("pruned", PRUNED),
            Key("reach", REACH, "line"),
        ]
        for step in self.recording.steps:
            now = step.state
            if step.label in BUILDING:
                scene = [*self.structure(now.depth, False), cloud, *diagram.grown(now.depth)]
                heading = f"Build · level {now.depth}" if now.depth else "Start"
                yield Frame(heading, self.sentence(step), [*scene, *names, handle], [Key("row")])
                continue
            pruned = [at for at, entered in trail[: now.visits] if not entered]
            here = None if step.label == "done" else now.node
            scene = [*self.shaded(pruned, PRUNED, 0.16), *regions]
            if here is not None and (corners := self.shape(here)) is not None:
                scene += self.shaded([here], ENTERED, 0.13) if step.label != "prune" else []
                scene.append(stroke(corners, theme.INK, width=2.5))
            scene += [cloud, seen | {"span": (0, now.measured)}, *self.reached(now)]
            if step.label in ("backtrack", "prune"):
                scene += self.gap_marks(now.node)
            elif step.label == "descend" and now.node:
                scene += self.choice_marks(now.node)
            scene += [*tree, *(mark | {"span": (0, now.visits)} for mark in route), *names, handle]
            scene += [] if here is None else [diagram.graph.rings([here], 10)]
            heading = "Result" if here is None else f"Search · {step.label}"
            yield Frame(heading, self.sentence(step), scene, legend)

    @cached_property
    def scanned(self) -> Ints:
        """The rows that are measured, in that order."""
        entered = (self.nodes[at] for at, inside in self.recording.result.trail if inside)
        return np.concatenate([node.rows for node in entered if not node.children])

    def shaded(self, nodes: list[int], group: int, opacity: float) -> list[Mark]:
        """Only where the plane is the whole space; a shadow would cover rows outside it."""
        shapes = [] if self.plane.d > 2 else [self.shape(at) for at in nodes]
        drawn = [shape for shape in shapes if shape is not None]
        return [marks.areas(drawn, [group] * len(drawn), opacity=opacity)] if drawn else []

    def reached(self, now: Search) -> list[Mark]:
        radius = marks.point_radius(self.n) + 3
        scene = [
            spokes(self.plane, self.query, now.best),
            shapes.rings(*self.plane.xy[:, now.best], radius=radius),
        ]
        if np.isfinite(now.reach):
            circle = outline(self.plane, self.query, now.reach)
            scene.append(stroke(circle, theme.colour(REACH), width=2.5, uid="reach"))
        return scene
