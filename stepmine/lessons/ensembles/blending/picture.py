"""Blending: what is drawn at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.blending import blended, error_products
from algos.core.arrays import Floats
from algos.parts.evaluation.meta import opinions, say
from stepmine.lessons.ensembles.three_models import LETTERS
from stepmine.lessons.lesson import Scene
from viz import marks, shapes, theme
from viz.marks import MAIN, Mark
from viz.scene import Column, Curve, Key, Panel, Panels, Row, Series
from viz.text import fixed

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.blending.lesson import Blending

HEIGHT = 3**0.5 / 2
CORNERS = np.array([(0, 0), (0.5, HEIGHT), (1, 0)])
BANDS, PANEL = 9, "mixes"


def reach(lesson: "Blending") -> tuple[float, float]:
    mixes = (step.state.weights for step in lesson.recording.steps)
    says = np.array([say(w, 3) for w in mixes if w is not None])
    low, high = min(says.min(), 0), max(says.max(), 0.1)
    return 1.1 * low, high + 0.14 * (high - low)


def panels(lesson: "Blending") -> Panels:
    if lesson.params["method"] == "mean":
        title, x, y = "Held-out Brier score of every mix", (-0.1, 1.1), (-0.3, 1.02)
        mixes = Panel(x, y, title=title, name=PANEL, equal=True, ticks="")
    else:
        title = "Weight on each model's logit"
        mixes = Panel((-0.6, 2.6), reach(lesson), title=title, name=PANEL, ticks="y")
    x, y = lesson.plane.ranges
    members = [
        Panel(x, y, title=f"{letter}: {name}", name=letter, ticks="", same_as=MAIN)
        for letter, name in zip(LETTERS, lesson.titles, strict=True)
    ]
    blend = lesson.plane.panel(False, title="The newest model, then the blend")
    return Column(Row(*members), Row(mixes, blend, shares=(5, 6)), shares=(2, 5))


def scenes(lesson: "Blending") -> Iterator[Scene]:
    c, blend, mean = lesson.rows, lesson.model, lesson.params["method"] == "mean"
    cells, alone = opinions(blend.models, lesson.raw_cells), lesson.alone(lesson.held)
    fields = [lesson.field(p, LETTERS[m]) for m, p in enumerate(cells)]
    rest = c.train[~blend.held]
    small = [c.points(rest, "", panel=LETTERS[m], radius=0.45 * c.radius) for m in range(3)]
    tuning, tested = c.points(lesson.held, ", held out", radius=0.9 * c.radius), c.test_points()
    Q = error_products(lesson.P[:, lesson.held], c.all_y[lesson.held])
    land = landscape(Q) if mean else []
    corners = [triangle(alone[:count]) for count in range(4)]
    legend = [*c.legend(), Key("large, filled: held out", swatch="none")]
    path: list[Floats] = []
    height = 0.0 if mean else float(np.ptp(reach(lesson)))
    for step in lesson.recording.steps:
        now = step.state
        scene = [*fields[: now.fitted], *small, *(corners[now.fitted] if mean else [])]
        if now.weights is not None:
            path.append(now.weights)
            scene.append(lesson.field(blended(cells, now.weights)))
            if mean:
                scene += [*land, *walk(path)]
            else:
                scene += weight_bars(say(now.weights, 3), height)
        keys = [Key("greener mix: better", swatch="none")] * (mean and bool(path))
        if step.label == "fit":
            wrong = lesson.P[now.fitted - 1, lesson.held].argmax(axis=1) != c.all_y[lesson.held]
            ringed = np.flatnonzero(wrong).astype(np.uint32)
            scene += [fields[now.fitted - 1] | {"panel": MAIN}, tuning | {"ringed": ringed}]
            keys = [Key("wrong", swatch="ring")]
        else:
            scene += [tested, tuning] if step.label in ("done", "limit") else [tuning]
        yield scene, legend + keys


def curve(lesson: "Blending") -> Curve:
    states, test = [step.state for step in lesson.recording.steps], lesson.rows.test
    alone = lesson.alone(lesson.held)
    best = [float(alone[: now.fitted].min()) if now.fitted else None for now in states]
    series = [
        Series("held out", [lesson.error(now, lesson.held) for now in states]),
        Series("best alone", best, theme.MUTED, True),
    ]
    if len(test):
        series.append(Series("test", [lesson.error(s, test) for s in states], theme.colour(5)))
    return Curve("Brier score; best alone is on held-out rows", series, from_zero=False)


def pointers(lesson: "Blending", i: int) -> list[list[Mark]]:
    point = lesson.rows.points(np.array([i]), "", hollow=i not in lesson.held)
    return [[point, lesson.plane.ring(i)]] * len(lesson.recording.steps)


def landscape(Q: Floats) -> list[Mark]:
    """The error w Q w of every mix, in bands that deepen towards the lowest."""
    x, y = np.meshgrid((np.arange(220) + 0.5) / 220, (np.arange(190) + 0.5) / 190)
    w = np.stack([1 - x - y / 2, y, x - y / 2], axis=-1)
    inside, errors = (w >= 0).all(axis=-1), ((w @ Q) * w).sum(axis=-1)
    low = errors[inside].min()
    # A band is at least this wide, so that a nearly flat landscape looks flat.
    span = max(errors[inside].max() - low, 0.05)
    band = (np.sqrt(((errors - low) / span).clip(0, 0.999)) * BANDS).astype(int)
    alphas = [*np.linspace(170, 12, BANDS).round(), 0]
    colors = np.array([(*theme.rgb(theme.COLOURS[2]), a) for a in alphas], np.uint8)
    return [marks.field(np.where(inside, band, BANDS), (0, 1), (0, HEIGHT), colors, panel=PANEL)]


def triangle(errors: Floats) -> list[Mark]:
    """Its corners, with the errors of the models fitted so far."""
    x, y = CORNERS[[0, 1, 2, 0]].T
    texts = [f"only {letter}" for letter in LETTERS]
    for m, error in enumerate(errors):
        texts[m] += f": {error:.3f}"
    return [
        marks.line(x, y, color=theme.MUTED, width=1.5, panel=PANEL),
        marks.labels(
            (0.1, 0.5, 0.9), (-0.08, HEIGHT + 0.08, -0.08), texts, size=14, clip=False, panel=PANEL
        ),
    ]


def walk(path: list[Floats]) -> list[Mark]:
    x, y = (np.array(path) @ CORNERS).T
    weights = "\u2003".join(f"{a}: {fixed(w, 2)}" for a, w in zip(LETTERS, path[-1], strict=True))
    return [
        marks.line(x, y, width=2.5, panel=PANEL),
        marks.points(x[-1:], y[-1:], radius=8, color=theme.INK, panel=PANEL, uid="mix"),
        marks.labels([0.5], [-0.23], [weights], size=18, clip=False, panel=PANEL),
    ]


def weight_bars(weights: Floats, height: float) -> list[Mark]:
    """`height` is that of the panel's range."""
    texts = [f"{a}: {fixed(w, 2)}" for a, w in zip(LETTERS, weights, strict=True)]
    return [
        shapes.bars(range(3), weights, np.where(weights >= 0, 2, 5), thickness=0.6, panel=PANEL),
        marks.labels(range(3), np.maximum(weights, 0) + 0.05 * height, texts, size=17, panel=PANEL),
    ]
