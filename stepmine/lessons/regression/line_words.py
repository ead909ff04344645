"""What is said of a fitted line: its scores, weights and range."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.core.model import Regressor
from algos.parts.evaluation.fit_scores import r_squared
from algos.parts.linear.linear import Linear
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import quoted
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Rows
from viz.text import bold, fixed, num

MAX_LISTED = 40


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
