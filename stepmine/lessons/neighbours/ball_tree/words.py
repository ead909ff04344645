"""Ball tree: what is said and asked at each step."""

from typing import TYPE_CHECKING

import numpy as np

from algos.parts.neighbours.tree_search import Search
from stepmine.data.table import counted
from stepmine.lessons.kit.tables import Numbers
from stepmine.lessons.neighbours.ball_tree.picture import MAX_DRAWN
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.ball_tree.lesson import BallTree


def regions_listed(lesson: "BallTree", count: int) -> Numbers:
    balls = [(len(n.rows), n.region.radius, *n.region.centre) for n in lesson.nodes[:count]]
    columns = ["rows", "radius", *(f"centre: {name}" for name in lesson.data.names)]
    return "The tree", lesson.node_names[:count], columns, np.array(balls)


def split_sentence(lesson: "BallTree", depth: int) -> str:
    level = [lesson.nodes[at] for at in lesson.level(depth)]
    if len(level) > 2:
        widest = num(max(node.region.radius for node in level), 3)
        return (
            f"{bold(f'{len(level) // 2:,} balls')} are each parted between two far rows. The "
            f"widest new ball has radius {bold(widest)}."
        )
    a, b = (bold(lesson.plane.row(node.region.pole)) for node in level)
    return (
        f"One ball is parted between {a}, farthest from its centre, and {b}, farthest from "
        "that. Rows join the nearer pole."
    )


def descent(lesson: "BallTree", at: int) -> str:
    away = num(lesson.nodes[at].region.remoteness(lesson.query), 3)
    return f"The nearer centre (+) is {bold(away)} from the query, so enter its ball"


def verdict(lesson: "BallTree", now: Search) -> str:
    return (
        f" and tested {counted(now.visits - 1, 'ball')}; a k-d tree, "
        f"{bold(counted(lesson.rival.measured, 'row'))} and "
        f"{counted(len(lesson.rival.trail) - 1, 'cell')}."
    )


def remarks(lesson: "BallTree") -> list[str]:
    notes = []
    if lesson.plane.d > 2:
        notes.append("Circles are the balls' shadows, which may overlap where the balls do not.")
    if sum(not node.children for node in lesson.nodes) > MAX_DRAWN:
        notes.append(f"Where there are more than {MAX_DRAWN} balls, they are not outlined.")
    return notes
