"""The first rows as points to click, above naive Bayes' count tables."""

import numpy as np

from stepmine.lessons.case import Case
from stepmine.lessons.classes import Classes
from viz import marks, shapes, theme
from viz.marks import Mark

STRIP, HEIGHT = 24, 0.16


def place(i: int, n: int) -> float:
    return 0.3 + 1.65 * (i + 0.5) / max(14, min(STRIP, n))


def rings(classes: Classes, j: int, c: int, v: int) -> Mark:
    """Round the training rows of class c whose feature j is category v."""
    data = classes.data
    rows = np.flatnonzero((data.train & (classes.all_y == c) & (data.X[:, j] == v))[:STRIP])
    x = [place(i, len(data.rows)) for i in rows.tolist()]
    return shapes.rings(x, [HEIGHT] * len(x), radius=11, color=theme.ACCENT)


def strip(classes: Classes, case: Case) -> list[Mark]:
    data = classes.data
    rows = np.arange(min(STRIP, len(data.rows)))
    x = np.array([place(i, len(data.rows)) for i in rows.tolist()])
    ids = (data.rows[rows] + 1).astype(np.uint32)
    values = [list(case.encoding.decode(data.X[i]).items())[:8] for i in rows]
    tips = ["\n".join(f"{name}: {value}" for name, value in row) for row in values]
    scene = []
    for held_out in (False, True):
        part = rows[data.train[rows] != held_out]
        scene.append(
            marks.points(
                x[part],
                np.full(len(part), HEIGHT),
                classes.all_y[part],
                radius=7.5,
                hollow=held_out,
                ids=ids[part],
                tips=[tips[i] for i in part],
            )
        )
    names, up = ["rows", *map(str, ids)], [HEIGHT] + [2 * HEIGHT] * len(rows)
    return [*scene, marks.labels([0.08, *x], up, names, color=theme.MUTED)]
