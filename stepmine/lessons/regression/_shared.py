"""Arithmetic, words and marks that the lessons of this page have in common."""

import math
from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.core.model import Regressor
from algos.parts.evaluation.fit_scores import r_squared
from algos.parts.linear.linear import Linear
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.digits import difference, digits_for
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Line, Range, Working
from viz.text import bold, fixed, num, settled

TERMS = 2  # of a long sum, written out
MAX_LISTED = 40
RESIDUAL, GOOD, HELD_OUT = 1, 2, 5  # colour groups


def term(value: float, digits: int = 4) -> str:
    return operand(num(value, digits))


def predicted(line: Linear, x: Floats) -> list[Line]:
    """The intercept, the largest products, and one number for the rest."""
    products, w = line.weights * x, line.weights
    used = np.flatnonzero(line.weights) if len(x) > 1 else np.arange(1)
    shown = np.sort(used[np.argsort(-np.abs(products[used]), kind="stable")[:TERMS]])
    value = line.intercept + products.sum()
    size = max(abs(line.intercept), np.abs(products).max())
    more, others = len(used) - len(shown), settled(float(np.delete(products, shown).sum()), size)

    def write(digits: int) -> str:
        parts = [
            num(settled(line.intercept, size), digits),
            *(f"{term(w[j], digits)} × {term(x[j], digits + 1)}" for j in shown),
        ]
        return " + ".join(parts + [term(others, digits)] * bool(more))

    value = settled(value, size)
    lines = [worked("ŷ", checkable(write, value, digits_for(size, value)), value, strong=True)]
    rest = "one more feature" if more == 1 else f"{more} more features"
    return lines + [remark(f"The last term stands for {rest}.")] * bool(more)


def case_working(rows: Responses, case: Case, lines: list[Line]) -> Working:
    """The title has the table's units, so a scaled case also shows what the model is given."""
    scaled = any(f.unit != 1 or f.centre for f in case.encoding.how.features)
    return Working(
        case.title, [remark(f"Scaled, it lies at {rows.plane.at(case.x)}.")] * scaled + lines
    )


def missed(y: float, prediction: float) -> list[Line]:
    residual = less("residual", y, prediction)
    gap = settled(y - prediction, y)
    return [residual, worked("square", f"{term(gap)}²", gap**2)]


def less(name: str, a: float, b: float) -> Line:
    gap = settled(a - b, max(abs(a), abs(b)))
    a, b = settled(a, b), settled(b, a)
    return worked(name, checkable(lambda n: f"{num(a, n)} − {term(b, n)}", gap, 5), gap)


def scaling(name: str, x: float, centre: float, unit: float) -> Line:
    written = f"{difference(x, centre, unit, 6)} / {num(unit)}"
    return worked(name, written, (x - centre) / unit)


def r2(score: float) -> str:
    """Never rounded to 1 unless it is."""
    if 0.9995 <= score < 1 - 1e-12:
        return "over 0.999"
    return fixed(score, 3) if score > -10 else num(score, 3)


def scores(rows: Responses, model: Regressor) -> str:
    train = f"R² is {bold(r2(r_squared(rows.y, model.predict(rows.X))))} on training"
    if not len(rows.test):
        return f"{train} rows"
    return (
        f"{train} and {bold(r2(r_squared(rows.test_y, model.predict(rows.test_X))))} on test rows"
    )


def coefficients(line: Linear, names: Sequence[str]) -> dict[str, float]:
    """As metrics; the Result tab has them all in `line_tables`."""
    if len(names) == 1:
        return {"intercept": float(line.intercept), "slope": float(line.weights[0])}
    largest = np.sort(np.argsort(-np.abs(line.weights), kind="stable")[:MAX_LISTED])
    weights = {f"weight of “{names[j]}”": float(line.weights[j]) for j in largest}
    return {"intercept": float(line.intercept)} | weights


def line_tables(line: Linear, data: Dataset) -> list[Rows]:
    """The intercept and every weight; if features are scaled, in their own units too."""
    names, weights = ["intercept", *data.names], [[line.intercept, *line.weights]]
    if data.scale == "none" or data.encoding is None:
        return [
            numbers_table(
                "ŷ = intercept + Σ weight × value", names, ["weight"], np.transpose(weights)
            )
        ]
    centres, units = np.array([(f.centre, f.unit) for f in data.encoding.how.features]).T
    own = line.weights / units
    weights.append([line.intercept - own @ centres, *own])
    columns = ["scaled", "in original units"]
    return [
        numbers_table("ŷ = intercept + Σ weight × value", names, columns, np.transpose(weights))
    ]


def idle_seed(settings: Settings, data: Dataset) -> dict[str, str]:
    """The seed only deals the rows into folds."""
    each_alone = data.train.sum() <= settings["folds"] and settings.get("validation") != "holdout"
    return {"seed": "Each training row is a fold of its own."} if each_alone else {}


def extrapolation(rows: Responses, x: Floats) -> list[str]:
    outside = np.flatnonzero((x < rows.X.min(axis=0)) | (x > rows.X.max(axis=0)))
    if not len(outside):
        return []
    j = int(outside[0])
    low, high = (rows.plane.value(j, v) for v in (rows.X[:, j].min(), rows.X[:, j].max()))
    return [
        f"The new case lies outside the observed range of {quoted([rows.data.names[j]])}, "
        f"{low} to {high}: no training row supports this extrapolation."
    ]


def widened(span: Range, times: float) -> Range:
    more = times * (span[1] - span[0])
    return span[0] - more, span[1] + more


def observed(rows: Responses) -> Range:
    across = rows.plane.exact[0, rows.train]
    return float(across.min()), float(across.max())


def unobserved(rows: Responses) -> Mark:
    """Grey on both sides of the training rows."""
    (left, right), up = (widened(span, 20) for span in rows.plane.ranges)
    drawn = rows.plane.xy[0, rows.train]
    low, high = drawn.min(), drawn.max()
    return shapes.rectangles(([left, high], [low, right]), up, opacity=0.14)


def straight(
    rows: Responses,
    line: Linear,
    color: str = theme.INK,
    uid: str | None = "line",
    width: float = 3,
    dashed: bool = False,
) -> Mark:
    across = np.array(rows.plane.ranges[0])
    heights = line.predict(rows.along(across))
    return marks.line(across, heights, color, width=width, dashed=dashed, uid=uid)


def level(span: Range, height: float, panel: str) -> Mark:
    ends = np.array([span[0], height, span[1], height])
    return marks.segments(ends, color=theme.MUTED, width=1, dashed=True, panel=panel)


def decades(span: Range, most: int) -> tuple[list[float], list[str]]:
    """Round numbers within a range of logarithms: where they lie, and how they are written."""
    first, last = math.ceil(span[0]), math.floor(span[1])
    powers = range(first - 1, last + 1) if last - first < 2 else range(first, last + 1)
    ticks = [(1, p) for p in powers[:: max(1, math.ceil(len(powers) / most))]]
    ticks += [(3, p) for p in powers if last - first < 2]
    ticks = [(m, p) for m, p in ticks if span[0] <= p + math.log10(m) <= span[1]]
    texts = [num(m * 10.0**p) if -4 < p < 4 else f"{m}e{p}".replace("-", "−") for m, p in ticks]
    return [p + math.log10(m) for m, p in ticks], texts
