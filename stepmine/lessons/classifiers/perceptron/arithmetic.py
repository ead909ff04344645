"""The perceptron: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos.core.arrays import Floats
from algos.perceptron import Perceptron, Progress
from stepmine.lessons.classifiers.scores import likeliest
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz.names import short
from viz.scene import Line
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.perceptron.lesson import PerceptronLesson


def scored(lesson: "PerceptronLesson", W: Floats, x: Floats) -> list[Line]:
    scores, names = Perceptron(W).scores(x[None])[:, 0], lesson.data.classes
    lines = [
        lesson.linear.line(short(names[c], 10, names), W[c, 1:], x, W[c, 0], c)
        for c in likeliest(scores)
    ]
    return [*lines, *lesson.linear.footnote, lesson.verdict(int(scores.argmax()))]


def moved(name: str, old: float, x: float, new: float, c: int) -> Line:
    old, x, new = (settled(value, 1) for value in (old, x, new))
    written = checkable(lambda digits: f"{num(old, digits)} + {operand(num(x, digits))}", new)
    return worked(name, written, new, group=c)


def update(lesson: "PerceptronLesson", now: Progress, x: Floats) -> list[Line]:
    """The new bias of the mistake's own class, and its weights for the features in view."""
    c, names = int(lesson.classes.y[now.row]), lesson.data.names
    old, new = now.old[c], now.W[c]
    return [
        remark(f"It is added to the weights of {lesson.classes.name(c)}:"),
        *(
            moved(short(names[j], 14, names), old[1 + j], x[j], new[1 + j], c)
            for j in lesson.linear.own
        ),
        moved("b", old[0], 1, new[0], c),
        remark(f"Those of {lesson.classes.name(now.rival)} lose as much."),
    ]


def working(lesson: "PerceptronLesson", x: Floats, i: int | None) -> Iterator[list[Line]]:
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "update" and i == lesson.rows.train[now.row]:
            yield update(lesson, now, x)
        elif step.label == "stop" or now.W.any():
            yield scored(lesson, now.W, x)
        else:
            yield [remark("Every weight is 0, so every class scores 0.")]
