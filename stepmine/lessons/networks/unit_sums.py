"""A unit's arithmetic: its weighted sum, its value and the loss."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz.scene import Line
from viz.text import num


def term(value: float, digits: int = 4) -> str:
    return operand(num(value, digits))


def added(values: Sequence[float], texts: Sequence[str] = (), digits: int = 4) -> str:
    """The sum of `texts`, which start with their own sign, and of `values`."""
    return " + ".join([*texts, *(num(value, digits) for value in values)]).replace("+ −", "− ")


def weighted(weights: Floats, inputs: Floats, most: int, bias: float | None = None) -> str:
    """Σ w × a + b. Past `most` products, the smaller ones are given as one number."""
    products = weights * inputs
    order = np.argsort(-np.abs(products), kind="stable")
    shown, rest = np.split(order, [most if len(order) <= most else most - 1])
    others = [float(products[rest].sum())] * (len(rest) > 0) + ([] if bias is None else [bias])

    def write(digits: int) -> str:
        texts = [f"{num(weights[i], digits)}×{term(inputs[i], digits)}" for i in np.sort(shown)]
        return added(others, texts, digits)

    return checkable(write, float(products.sum()) + (bias or 0))


def activated(name: str, function: str, sums: Floats, unit: int, value: float) -> Line:
    """A unit's value from its sum; `sums` holds its whole layer's, for softmax."""
    z = sums[unit]
    if function == "softmax":
        if np.abs(sums).max() > 300:
            return remark(f"{name} is {num(value)}; exp of such sums overflows a calculator.")
        return worked(name, f"exp({num(z)}) / {num(np.exp(sums).sum())}", value)
    if function == "sigmoid" and z < -300:
        return remark(f"{name} is all but 0.")
    texts = {
        "tanh": f"tanh({num(z)})",
        "relu": f"max(0, {num(z)})",
        "sigmoid": f"1 / (1 + exp({num(-z)}))",
        "linear": num(z),
    }
    return worked(name, texts[function], value)


def surprise(probability: float, loss: float) -> Line:
    """The cross-entropy of one row, from the probability given to its own class."""
    if probability < 1e-9:
        return remark(f"Its own class gets next to no probability: the loss is {num(loss)}.")
    if probability > 1 - 1e-7:
        return remark("Its own class gets all but certainty: the loss is next to 0.")
    return worked("loss", checkable(lambda digits: f"−ln({num(probability, digits)})", loss), loss)


def products(name: str, left: Floats, right: Floats, most: int = 3, plus: float = 0) -> Line:
    """A dot product's largest terms in their order, and one number for the others and `plus`."""
    terms = left * right
    order = np.argsort(-np.abs(terms), kind="stable")
    rest, value = float(terms[order[most:]].sum()) + plus, float(terms.sum()) + plus

    def write(digits: int) -> str:
        shown = [f"{num(left[j], digits)}×{term(right[j], digits)}" for j in sorted(order[:most])]
        return added([rest] * bool(rest), shown, digits + 1)

    return worked(name, checkable(write, value, 3), value)


def total(name: str, parts: list[float]) -> Line:
    return worked(name, checkable(lambda digits: added(parts, (), digits), sum(parts)), sum(parts))
