"""Bayes classifier: the sums, as a student would write them."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos.core.arrays import Floats
from algos.parts.clusters.gaussians import mahalanobis
from algos.parts.linear.posteriors import highest
from stepmine.lessons.classifiers.scores import WRITABLE, exponent, from_log, likeliest, normalised
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from viz.names import short
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.bayes_classifier.lesson import BayesClassifier


def densities(lesson: "BayesClassifier", x: Floats, classes: list[int]) -> list[Line]:
    squared, volumes = mahalanobis(x[:, None], lesson.model.normals)
    lines = [remark("exp(−D² / 2), over the bell's volume:")]
    for c in classes:
        name, log = (
            short(lesson.data.classes[c], 12, lesson.data.classes),
            -squared[c, 0] / 2 - volumes[c],
        )
        half = f"−{exponent(squared[c, 0])} / 2"
        if max(abs(log), abs(volumes[c])) < WRITABLE:
            written = f"exp({half}) / {from_log(volumes[c])}"
            lines.append(worked(name, written, math.exp(log), group=c))
        else:
            written = f"{half} − {operand(exponent(volumes[c]))}"
            lines.append(worked(f"ln, {name}", written, log, group=c))
    return lines


def times_priors(lesson: "BayesClassifier", x: Floats) -> list[Line]:
    logs, priors = lesson.model.log_densities(x[None])[:, 0], lesson.model.normals.weights
    lines = [remark("Prior × density:")]
    for c in (c for c in likeliest(lesson.model.scores(x[None])[:, 0]) if priors[c]):
        name, prior = short(lesson.data.classes[c], 12, lesson.data.classes), num(priors[c])
        if abs(logs[c]) < WRITABLE:
            written = f"{prior} × {from_log(logs[c])}"
            lines.append(worked(name, written, priors[c] * math.exp(logs[c]), group=c))
        else:
            written = f"ln({prior}) + {operand(exponent(logs[c]))}"
            lines.append(worked(f"ln, {name}", written, math.log(priors[c]) + logs[c], group=c))
    return lines


def working(lesson: "BayesClassifier", x: Floats, i: int | None) -> Iterator[list[Line]]:
    scores, products = lesson.model.scores(x[None]), times_priors(lesson, x)
    share = normalised(scores[:, 0], lesson.data.classes)
    verdict = lesson.verdict(int(highest(scores)[0]))
    later = {"prior": [], "posterior": [share], "decide": [share, verdict]}
    for step in lesson.recording.steps:
        if step.label == "density":
            yield densities(lesson, x, list(range(step.state.classes))[-3:])
        else:
            yield products + later[step.label]
