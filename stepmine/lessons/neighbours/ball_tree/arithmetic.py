"""Ball tree: the sums, as a student would write them."""

from typing import TYPE_CHECKING

from algos.core.arrays import Floats
from algos.parts.neighbours.nearest_rows import TIE
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.neighbours.measure import distance_line
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.ball_tree.lesson import BallTree


def split_lines(lesson: "BallTree", at: int, x: Floats) -> list[Line]:
    X, plane = lesson.data.X, lesson.plane
    poles = [lesson.nodes[child].region.pole for child in lesson.nodes[at].children]
    to_a, to_b = ((X[poles] - x) ** 2).sum(axis=1)
    nearer = poles[int(to_b < to_a * (1 - TIE))]
    lines = [distance_line(plane, plane.row(p), x, X[p], strong=p == nearer) for p in poles]
    return [remark("Its distances to the two poles:"), *lines, *plane.footnote()]


def choice_lines(lesson: "BallTree", at: int) -> list[Line]:
    balls = [lesson.nodes[child].region for child in lesson.nodes[at].children]
    near, far = sorted(balls, key=lambda ball: ball.remoteness(lesson.query))
    return [
        remark("Its distances to the two centres:"),
        distance_line(lesson.plane, "this", lesson.query, near.centre, strong=True),
        distance_line(lesson.plane, "other", lesson.query, far.centre),
        *lesson.plane.footnote(),
    ]


def gap_lines(lesson: "BallTree", at: int) -> list[Line]:
    ball = lesson.nodes[at].region
    away, gap = ball.remoteness(lesson.query), ball.gap(lesson.query)
    written = f"max(0, {num(away, 5)} − {num(ball.radius, 5)})"
    return [
        distance_line(lesson.plane, "to centre", lesson.query, ball.centre),
        remark("Less the ball's radius:"),
        worked("gap", written, gap, result=num(gap, 3), strong=True),
    ]
