"""One case's naive Bayes product, as a student would write it."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.naive_bayes import Counts, NaiveBayes, Normals
from stepmine.data.dataset import Dataset
from stepmine.lessons.classifiers.scores import (
    SHOWN,
    WRITABLE,
    exponent,
    from_log,
    likeliest,
    normalised,
)
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from viz.names import short
from viz.scene import Line
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.naive_bayes.lesson import NaiveBayesLesson

FACTORS = 4  # written out in the product
LEARNING = ("prior", "count", "normal")


class Product:
    def __init__(
        self, model: NaiveBayes, data: Dataset, x: Floats, smoothing: float, count: int = SHOWN
    ) -> None:
        """Lines are for the `count` classes that are likeliest for x (d,)."""
        self.model, self.data, self.x, self.smoothing = model, data, x, smoothing
        self.logs = np.array([logs[:, 0] for logs in model.log_products(x[None])])  # (1 + d, K)
        self.shown = likeliest(model.usable(self.logs[-1:].T)[:, 0], count)

    def line(self, c: int, expression: str, value: float) -> Line:
        return worked(
            short(self.data.classes[c], 12, self.data.classes), expression, value, group=c
        )

    def priors(self) -> list[Line]:
        sizes = self.model.sizes
        return [
            self.line(c, f"{sizes[c]} / {sizes.sum()}", sizes[c] / sizes.sum()) for c in self.shown
        ]

    def factors(self, j: int) -> list[Line]:
        table, name, x = self.model.tables[j], self.data.names[j], self.x[[j]]
        logs = table.log_factors(x)[:, 0]
        if isinstance(table, Normals):
            name = short(name, 16, self.data.names)
            lines = [remark(f"Heights at {name} = {num(x[0])}, from x − μ and σ:")]
            for c in self.shown:
                sigma = math.sqrt(table.variances[c])
                gap = num(settled(x[0] - table.means[c], max(abs(x[0]), sigma)))
                written = f"exp(−½ × ({gap} / {num(sigma)})²) / (2.507 × {num(sigma)})"
                far = remark(f"{self.data.classes[c]}: {from_log(logs[c])}, far out in its tail")
                near = abs(x[0] - table.means[c]) < 6 * sigma
                lines.append(self.line(c, written, math.exp(logs[c])) if near else far)
            return lines
        if not table.knows(x)[0]:
            return [remark(f"No training row has this {name}, so it gives no factor.")]
        v, a = round(x[0]), num(self.smoothing)
        kinds = np.count_nonzero(table.counts.any(axis=0))
        lines = [remark(f"P({name} = {self.data.levels[j][v]} | class):")]
        for c in self.shown:
            count, size = table.counts[c, v], max(self.model.sizes[c], 1)
            smoothed = f"({count} + {a}) / ({size} + {a} × {kinds})"
            lines.append(
                self.line(c, smoothed if self.smoothing else f"{count} / {size}", math.exp(logs[c]))
            )
        return lines

    def so_far(self, used: int) -> list[Line]:
        """A remark, then each class's product of its prior and the first `used` factors."""
        model, start = self.model, used - 1 if used > FACTORS else 0
        lines = [remark("The product so far × this factor:" if start else "Prior × factors:")]
        steps = [model.tables[j].log_factors(self.x[[j]])[:, 0] for j in range(start, used)]
        for c in self.shown:
            parts, total = [self.logs[start, c], *(step[c] for step in steps)], self.logs[used, c]
            if all(abs(log) < WRITABLE or log == -math.inf for log in [*parts, total]):
                prior = fraction(model.sizes[c], model.sizes.sum())
                terms = [factor(model.tables[j], c, self.x[j], 3) for j in range(start, used)]
                written = " × ".join([from_log(parts[0]) if start else prior, *terms])
                lines.append(self.line(c, written, math.exp(total)))
            elif total == -math.inf:
                lines.append(remark(f"{self.data.classes[c]}: a factor is 0, so the product is 0."))
            else:
                written = " + ".join(operand(exponent(log)) for log in parts)
                name = f"ln, {short(self.data.classes[c], 12, self.data.classes)}"
                lines.append(worked(name, written, total, group=c))
        return lines

    def normalised(self) -> list[Line]:
        logs = self.logs[-1]
        if logs.max() == -math.inf:
            return [remark("Every product is 0, and 0 / 0 says nothing: the priors decide.")]
        return [normalised(logs, self.data.classes)]


def fraction(above: float, below: float) -> str:
    text = f"{num(above, 8)}/{num(below, 8)}"
    return text if len(text) <= 7 else num(above / below, 3)


def factor(table: Counts | Normals, c: int, value: float, digits: int = 4) -> str:
    if isinstance(table, Normals):
        return from_log(float(table.log_factors(np.array([value]))[c, 0]), digits)
    known = table.knows(np.array([value]))[0]
    return fraction(table.above[c, round(value)], table.below[c]) if known else "1"


def working(lesson: "NaiveBayesLesson", x: Floats, i: int | None) -> Iterator[list[Line]]:
    product = Product(lesson.model, lesson.data, x, lesson.params["smoothing"])
    for step in lesson.recording.steps:
        used = step.state.features
        if step.label in ("prior", "begin"):
            yield [remark("The priors:"), *product.priors()]
        elif step.label in LEARNING:
            yield product.factors(used - 1)
        elif step.label == "multiply":
            yield product.so_far(used)
        else:
            yield [*product.so_far(used)[1:], *product.normalised()]
