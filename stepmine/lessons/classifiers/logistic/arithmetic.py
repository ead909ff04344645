"""Logistic regression: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos.core.arrays import Floats
from algos.logistic import Logistic
from algos.parts.linear.posteriors import softmax
from stepmine.lessons.classifiers.scores import exponent, likeliest, posterior
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from viz.names import short
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.logistic.lesson import LogisticLesson


def pull(p: float, y: int) -> Line:
    """Rounded, so that a p all but equal to 1 is not written as a long row of nines."""
    gap = round(p - y, 6) if y else p
    return worked("p − y", checkable(lambda digits: f"{num(p, digits)} − {y}", gap), gap)


def predicted(lesson: "LogisticLesson", weights: Floats, x: Floats) -> list[Line]:
    scores, names = Logistic(weights).scores(x[None])[:, 0], lesson.data.classes
    if lesson.K > 2:
        lines = [
            lesson.linear.line(short(names[c], 10, names), weights[c, 1:], x, weights[c, 0], c)
            for c in likeliest(scores, 2 if lesson.linear.others else 3)
        ]
        terms = lesson.linear.terms(weights[scores.argmax(), 1:], x)
        return [*lines, *terms, posterior(scores, names)]
    sigmoid = f"1 / (1 + exp({exponent(-scores[1])}))"
    return [
        lesson.linear.line("z", weights[0, 1:], x, weights[0, 0]),
        *lesson.linear.terms(weights[0, 1:], x),
        worked(f"P({short(names[1], 12, names)})", sigmoid, softmax(scores)[1], group=1),
    ]


def working(lesson: "LogisticLesson", x: Floats, i: int | None) -> Iterator[list[Line]]:
    for step in lesson.recording.steps:
        model = Logistic(step.state.weights)
        lines = predicted(lesson, model.weights, x)
        if lesson.K == 2 and step.state.step:
            lines.append(lesson.verdict(int(model.predict(x[None])[0])))
        if i is not None and lesson.data.train[i] and lesson.K == 2:
            lines += [
                remark("Its pull on the gradient is p − y, times the row:"),
                pull(float(model.probabilities(x[None])[0, 1]), lesson.classes.of(i)),
            ]
        yield lines
