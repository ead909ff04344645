"""A line's prediction and residual, as a student would write them."""

import numpy as np

from algos.core.arrays import Floats
from algos.parts.linear.linear import Linear
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.digits import difference, digits_for
from stepmine.lessons.kit.responses import Responses
from viz.scene import Line, Working
from viz.text import num, settled

TERMS = 2  # of a long sum, written out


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
