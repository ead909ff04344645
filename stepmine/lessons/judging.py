"""How good a model's predictions are, with the arithmetic of every score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints, Mask
from algos.parts.evaluation.fit_scores import mean_squared_error, r_squared
from stepmine.data.dataset import Dataset
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, checkable, operand, remark, worked
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.lesson import Outcome
from viz.scene import Line
from viz.text import num, round_ticks

MAX_PLOTTED = 1000  # residuals
WORST = 5


@dataclass(frozen=True)
class Cell:
    """One with `lines` can be chosen. It then shows them, and rings its `rows` in the picture."""

    text: str
    lines: Sequence[Line] = ()
    rows: NDArray[np.uint32] | None = None  # the table's row numbers, from 1
    shade: float = 0.0  # up to 1 for right answers, down to -1 for wrong ones


Sheet = list[list[Cell]]  # its first row and first column are headers


@dataclass(frozen=True, eq=False)
class Scored:
    """The rows of one part of the data that have a prediction."""

    data: Dataset
    part: str
    rows: NDArray[np.uint32]
    truth: NDArray[Any]
    predicted: NDArray[Any]

    @property
    def title(self) -> str:
        return counted(len(self.rows), "test row" if self.part == "test" else "training row")


class Confusion(Scored):
    @cached_property
    def cells(self) -> Ints:
        cells: Ints = self.truth * len(self.data.classes) + self.predicted
        return cells

    @cached_property
    def counts(self) -> Ints:
        """True class by row, predicted class by column; (K, K)."""
        K = len(self.data.classes)
        return np.bincount(self.cells, minlength=K * K).reshape(K, K)

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """Each (K,); NaN where it would divide by 0."""
        right, true, called = self.counts.diagonal(), self.counts.sum(1), self.counts.sum(0)
        with np.errstate(invalid="ignore"):
            f1 = 2 * right / (true + called)
            return {"precision": right / called, "recall": right / true, "f1": f1}

    def summary(self) -> dict[str, Any]:
        each = {
            name: [None if np.isnan(value) else value for value in values.tolist()]
            for name, values in self.scores.items()
        }
        matrix = {"classes": self.data.classes, "counts": self.counts.tolist()}
        return {"confusion": matrix, "per_class": each}

    def described(self) -> dict[str, Any]:
        return {
            "title": f"Confusion matrix of the {self.title}",
            "hint": "Click a count to see its rows, or a score for its arithmetic.",
            "sheets": [self.matrix(), self.by_class()],
        }

    def matrix(self) -> Sheet:
        classes, counts = self.data.classes, self.counts
        ordered = self.rows[self.cells.argsort(kind="stable")]
        rows = iter(np.split(ordered, counts.cumsum()[:-1]))
        sheet = [[Cell("true ↓  predicted →"), *map(Cell, classes)]]
        for true, name in enumerate(classes):
            sheet.append([Cell(name)])
            for called, count in enumerate(counts[true].tolist()):
                own = next(rows)
                if not count:
                    sheet[-1].append(Cell("0"))
                    continue
                said = (
                    f"True class {quoted([name])}, predicted {quoted([classes[called]])}: "
                    f"{counted(count, 'row')}."
                )
                shade = count / counts[true].sum() * (1 if true == called else -1)
                sheet[-1].append(Cell(f"{count:,}", [remark(said)], own, shade))
        return sheet

    def by_class(self) -> Sheet:
        sheet = [list(map(Cell, ("class", "precision", "recall", "F1", "rows")))]
        for c, name in enumerate(self.data.classes):
            sheet.append([Cell(name), *self.of_class(c), Cell(f"{self.counts[c].sum():,}")])
        present = ~np.isnan(self.scores["f1"])
        means = [self.mean(name, values[present]) for name, values in self.scores.items()]
        right, n = int(self.counts.trace()), len(self.rows)
        accuracy = scored("accuracy", f"{right} / {n}", right / n, "Right predictions, of all.")
        return [
            *sheet,
            [Cell("mean of the classes"), *means, Cell("")],
            [Cell("accuracy"), Cell(""), Cell(""), accuracy, Cell(f"{n:,}")],
        ]

    def of_class(self, c: int) -> list[Cell]:
        name, counts = quoted([self.data.classes[c]]), self.counts
        right, true, called = int(counts[c, c]), int(counts[c].sum()), int(counts[:, c].sum())
        p, r, f1 = (float(values[c]) for values in self.scores.values())
        precision = Cell("–", [remark(f"No row is predicted {name}, so it has no precision.")])
        recall = Cell("–", [remark(f"No row is truly {name}, so it has no recall.")])
        if called:
            why = f"Of the rows predicted {name}, the share that truly are."
            precision = scored("precision", f"{right} / ({right} + {called - right})", p, why)
        if true:
            why = f"Of the rows that are truly {name}, the share predicted so."
            recall = scored("recall", f"{right} / ({right} + {true - right})", r, why)
        if right:
            harmonic = f"2 × {num(p)} × {num(r)} / ({num(p)} + {num(r)})"
            both = scored("F1", harmonic, f1, "The harmonic mean of precision and recall.")
        else:
            both = Cell(
                "0" if true + called else "–", [remark(f"No row is rightly called {name}.")]
            )
        return [precision, recall, both]

    def mean(self, name: str, values: Floats) -> Cell:
        why = "Each class that occurs or is predicted counts the same"
        why += "; one without this score counts as 0." if np.isnan(values).any() else "."
        known = np.nan_to_num(values)
        total = " + ".join(map(num, known.tolist()))
        name = name.replace("f1", "F1")
        return scored(f"mean {name}", f"({total}) / {len(known)}", float(known.mean()), why)


class Residuals(Scored):
    @cached_property
    def residuals(self) -> Floats:
        residuals: Floats = self.truth - self.predicted
        return residuals

    @cached_property
    def worst(self) -> list[int]:
        """Places among these rows, the largest residual first."""
        order: list[int] = np.argsort(-np.abs(self.residuals), kind="stable")[:WORST].tolist()
        return order

    @cached_property
    def scores(self) -> dict[str, float]:
        return {
            "rmse": mean_squared_error(self.truth, self.predicted) ** 0.5,
            "mae": float(np.abs(self.residuals).mean()),
            "r2": r_squared(self.truth, self.predicted),
        }

    def total(self, name: str, power: int) -> Line:
        """Of the absolute or squared residuals, with the largest written out."""
        sizes, shown = np.abs(self.residuals) ** power, self.worst[: MAX_TERMS - 1]
        errors = (num(float(self.residuals[i])) for i in shown)
        terms = [f"|{error}|" if power == 1 else f"{operand(error)}²" for error in errors]
        terms += [num(float(np.delete(sizes, shown).sum()))] * (len(sizes) > len(shown))
        return worked(name, " + ".join(terms), float(sizes.sum()))

    def cells(self) -> list[Cell]:
        n, (rmse, mae, r2) = len(self.rows), self.scores.values()
        squares, sizes = self.total("Σ residual²", 2), self.total("Σ |residual|", 1)
        rest = n - MAX_TERMS + 1
        more = [remark(f"The largest residuals, then the other {rest:,} summed.")] * (rest > 0)
        cells = [
            scored("RMSE", f"√({squares.result} / {n})", rmse, *more, squares),
            scored("MAE", f"{sizes.result} / {n}", mae, *more, sizes),
        ]
        if self.truth.min() == self.truth.max():
            return [
                *cells,
                Cell("–", [remark("The true values do not vary, so R² means nothing.")]),
            ]
        error, spread = float(self.residuals @ self.residuals), float(n * self.truth.var())
        ratio = checkable(lambda digits: f"1 − {num(error, digits)} / {num(spread, digits)}", r2)
        why = (
            f"The true values' squared distances from their own mean, "
            f"{num(float(self.truth.mean()))}, add up to {num(spread)}."
        )
        return [*cells, scored("R²", ratio, r2, *more, squares, why)]

    def largest(self) -> Sheet:
        sheet = [list(map(Cell, ("largest residuals", "true", "predicted", "residual")))]
        for i in self.worst:
            true, predicted = float(self.truth[i]), float(self.predicted[i])
            difference = checkable(
                lambda digits: f"{num(true, digits)} − {operand(num(predicted, digits))}",  # noqa: B023
                true - predicted,
                5,
            )
            residual = scored("residual", difference, true - predicted, "True less predicted.")
            values = Cell(num(true, 5)), Cell(num(predicted, 5))
            chosen = replace(residual, rows=self.rows[i : i + 1])
            sheet.append([Cell(f"row {self.rows[i]}"), *values, chosen])
        return sheet

    def plot(self) -> dict[str, Any]:
        """Residuals against predictions, placed from 0 to 1 on both axes."""
        n = len(self.rows)
        shown = np.arange(n)
        if n > MAX_PLOTTED:
            sample = np.random.default_rng(0).choice(n, MAX_PLOTTED, replace=False)
            shown = np.union1d(sample, self.worst)
        some = f": {len(shown):,} of them" * (len(shown) < n)
        plot: dict[str, Any] = {"title": f"Residuals of the {self.title}{some}"}
        for axis, values, held in (("x", self.predicted, []), ("y", self.residuals, [0])):
            low, high = padded(np.append(values, held))
            plot[axis] = ((values[shown] - low) / (high - low)).astype(np.float32)
            ticks = round_ticks(low, high).items()
            plot[f"{axis}Ticks"] = [((at - low) / (high - low), text) for at, text in ticks]
        return plot | {"zero": -low / (high - low), "rows": self.rows[shown]}


def scored(name: str, expression: str, value: float, *before: Line | str) -> Cell:
    line = worked(name, expression, value, strong=True)
    return Cell(line.result, [*(remark(x) if isinstance(x, str) else x for x in before), line])


def parts(data: Dataset, outcome: Outcome) -> list[Confusion] | list[Residuals]:
    """The training rows, then the test rows if there are any. Nothing if nothing is predicted."""
    column = outcome.columns.get("prediction")
    truth = data.y if data.response is None else data.response
    if column is None or truth is None:
        return []
    known: Mask = pd.notna(column)
    if data.response is None:
        number = {name: c for c, name in enumerate(data.classes)}
        predicted = pd.Series(column).map(number).fillna(-1).to_numpy(np.intp)
    else:
        predicted = pd.Series(column).to_numpy(float, na_value=np.nan)
    kind: Any = Confusion if data.response is None else Residuals
    return [
        kind(data, part, (data.rows[rows] + 1).astype(np.uint32), truth[rows], predicted[rows])
        for part, rows in (("train", known & data.train), ("test", known & ~data.train))
        if rows.any()
    ]


def with_scores(data: Dataset, outcome: Outcome) -> Outcome:
    """Every regression's metrics include RMSE, MAE and R²."""
    if data.response is None:
        return outcome
    scores = {
        f"{scored.part}_{name}": float(value)
        for scored in parts(data, outcome)
        for name, value in scored.scores.items()
    }
    new = {key: value for key, value in scores.items() if key not in outcome.metrics}
    return replace(outcome, metrics=outcome.metrics | new)


def confusion(data: Dataset, outcome: Outcome) -> dict[str, Any]:
    """What a classifier adds to a run's summary."""
    found = parts(data, outcome)
    return found[-1].summary() if found and isinstance(found[-1], Confusion) else {}


def judged(data: Dataset, outcome: Outcome) -> dict[str, Any] | None:
    """For the Result tab (viz/player/judge.js)."""
    if not (found := parts(data, outcome)):
        return None
    if isinstance(last := found[-1], Confusion):
        return last.described()
    scores = [[Cell(one.title), *one.cells()] for one in found if isinstance(one, Residuals)]
    return {
        "title": "Errors of the final model",
        "hint": "Click a score for its arithmetic.",
        "sheets": [[list(map(Cell, ("", "RMSE", "MAE", "R²"))), *scores], last.largest()],
        "plot": last.plot(),
    }
