"""Ball tree: its panels and each step's marks."""

from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.neighbours import search_picture
from stepmine.lessons.neighbours.measure import outline, stroke
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.ball_tree.lesson import BallTree

MAX_DRAWN = 130  # balls of one level


def shape(lesson: "BallTree", at: int) -> Floats:
    ball = lesson.nodes[at].region
    return outline(lesson.plane, ball.centre, ball.radius)


def rims(lesson: "BallTree", nodes: list[int], color: str, width: float) -> list[Mark]:
    if not 0 < len(nodes) <= MAX_DRAWN:
        return []
    broken = np.vstack([part for at in nodes for part in (lesson.shape(at), [np.nan] * 2)])
    return [stroke(broken, color, width=width)]


def structure(lesson: "BallTree", depth: int, searching: bool) -> list[Mark]:
    leaves = [at for at, n in enumerate(lesson.nodes) if not n.children and n.depth <= depth]
    if searching:
        return rims(lesson, leaves, theme.GREY, 1) if lesson.plane.d <= 2 else []
    level = lesson.level(depth)
    x, y = lesson.plane.xy[:, [lesson.nodes[at].region.pole for at in level if depth]]
    poles = shapes.rings(x, y, radius=10)
    return [
        *[poles] * (0 < len(x) <= 8),
        *rims(lesson, lesson.level(depth - 1), theme.GREY, 1),
        *rims(lesson, [at for at in leaves if lesson.nodes[at].depth < depth - 1], theme.GREY, 1),
        *(search_picture.shaded(lesson, level, 0, 0.08) if len(level) <= MAX_DRAWN else []),
        *rims(lesson, level, theme.ACCENT, 2.2 if len(level) < 20 else 1),
    ]


def choice_marks(lesson: "BallTree", at: int) -> list[Mark]:
    """The ball that waits, and the query's distance to both centres."""
    other = next(c for c in lesson.nodes[lesson.nodes[at].parent].children if c != at)
    balls = [lesson.nodes[child].region for child in (at, other)]
    centres = lesson.plane.project(np.array([ball.centre for ball in balls]))
    rim = lesson.shape(other)
    scene = [marks.line(rim[:, 0], rim[:, 1], theme.MUTED, dashed=True)]
    for ball, (x, y), (_, beside) in zip(balls, centres, centres[::-1], strict=True):
        above = y > beside or (y == beside and ball is balls[0])
        away = num(ball.remoteness(lesson.query), 3)
        text = f"{away}\n \n " if above else f" \n \n{away}"
        scene.append(marks.labels([x], [y], [text], size=15))
    return [*lesson.gap_marks(at), *lesson.gap_marks(other), *scene]


def gap_marks(lesson: "BallTree", at: int) -> list[Mark]:
    ends = lesson.plane.project(np.array([lesson.query, lesson.nodes[at].region.centre]))
    return [
        marks.segments(ends.ravel(), width=2, dashed=True),
        marks.crosses(ends[1:, 0], ends[1:, 1], 12, upright=True),
    ]
