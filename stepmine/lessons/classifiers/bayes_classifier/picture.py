"""Bayes classifier: its panels and each step's marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from algos.parts.linear.posteriors import softmax
from stepmine.lessons.kit.contours import boundaries
from stepmine.lessons.lesson import Scene
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Series

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.bayes_classifier.lesson import BayesClassifier

BEST_COLOUR = 5


def plots(lesson: "BayesClassifier") -> Panels:
    x, title = lesson.plane.ranges[0], lesson.title_of("Classes") if lesson.plane.d > 2 else ""
    cut = "Seen from the side, along the dashed line"
    main = lesson.plane.panel(equal=False, title=title)
    side = Panel(x, (0, 1.08), main.x_title, title=cut, name="side", ticks="x")
    return Column(replace(main, x_title=""), side, shares=(7, 3))


def contours(lesson: "BayesClassifier", c: int) -> list[Mark]:
    priors, means, covariances = lesson.model.normals
    outlines = (lesson.ellipse(means[c], covariances[c], deviations) for deviations in (1, 2))
    return [marks.line(x, y, theme.colour(c), fill=0.09) for x, y in outlines if priors[c]]


def plotted(lesson: "BayesClassifier") -> Iterator[Scene]:
    model, x = lesson.model, np.linspace(*lesson.plane.ranges[0], 300)
    level = lesson.plane.project(lesson.new.x)[1]
    cut = lesson.plane.lift(np.column_stack([x, np.full(len(x), level)]), lesson.new.x)
    dashed = marks.segments(np.array([x[0], level, x[-1], level]), width=1, dashed=True)
    at = lesson.plane.project(lesson.new.x)[0]
    here = marks.segments(np.array([at, 0, at, 1.08]), width=1.5, panel="side")
    densities, products = model.log_densities(cut), model.scores(cut)
    heights = {
        "density": np.exp(densities - densities.max()),
        "prior": np.exp(products - products.max()),
    }
    ellipses = [contours(lesson, c) for c in range(lesson.K)]
    scores = model.scores(lesson.grid.points)
    names = {"density": "density", "prior": "prior × density"}
    for step in lesson.recording.steps:
        count, final = step.state.classes, step.label == "decide"
        filled = np.pad(heights.get(step.label, softmax(products))[:count], [(0, 0), (1, 1)])
        curves = [
            marks.line([x[0], *x, x[-1]], h, theme.colour(c), fill=0.2, panel="side", uid=f"c{c}")
            for c, h in enumerate(filled)
        ]
        keys = [Key(f"below: {names.get(step.label, 'posterior')}", swatch="none")]
        if step.label in names:
            scene = [outline for pair in ellipses[:count] for outline in pair]
        else:
            scene = lesson.regions(scores, boundary=final)
        if final and lesson.truth and not lesson.optimal:
            ends = boundaries(lesson.grid, lesson.best.scores(lesson.grid.points))
            scene.append(marks.segments(ends, color=theme.colour(BEST_COLOUR), width=2))
            keys.insert(0, Key("best boundary", BEST_COLOUR, "line"))
        yield [*scene, dashed, here, *curves, *lesson.cloud], keys


def curve(lesson: "BayesClassifier") -> Curve:
    name, level = "baseline", 1 - lesson.classes.baseline()
    if lesson.long_run:
        name, level = "Bayes error", lesson.long_run["bayes_error"]
    yardstick = Series(name, [level] * len(lesson.recording.steps), theme.MUTED, True, True)
    return Curve("Error rate", [*lesson.error_series(), yardstick])
