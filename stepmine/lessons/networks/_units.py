"""What the network lessons share: a unit's arithmetic, edges, gradient sizes and sampling."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.network import Network
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz import marks, shapes
from viz.marks import MAIN, Mark
from viz.scene import Key, Line
from viz.text import num

DECADES = 7  # gradient bars start at 1e-6
NO_HIDDEN_LAYER = "There is no hidden layer."


def signs(name: str) -> list[Key]:
    return [Key(f"{name} ≥ 0", 1, "line"), Key("< 0", 0, "line")]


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


def edges(
    ends: Floats, values: Floats, name: str, widths: tuple[float, float], panel: str = MAIN
) -> Mark:
    """Colour gives the sign and width the size, on the same scale at every step."""
    thinnest, thickest = widths
    values = values.astype(np.float32)
    width = thinnest + (thickest - thinnest) * np.tanh(np.abs(values) / 3)
    return marks.segments(ends, values >= 0, width=width, reads=(name, values), panel=panel)


def gradient_sizes(gradient: Network) -> Floats:
    """Each layer's mean |∂loss/∂w|."""
    return np.array([np.abs(W).mean() for W in gradient.weights])


def gradient_bars(sizes: Floats, at: Floats, width: float, panel: str) -> list[Mark]:
    """On a logarithmic scale from 0 to DECADES, with each size written above its bar."""
    tops = (np.log10(np.maximum(sizes, 1e-300)) + DECADES - 1).clip(0.1, DECADES)
    texts = [num(size, 2) for size in sizes]
    return [
        shapes.bars(at, tops, 2, thickness=width, panel=panel),
        marks.labels(at, tops, texts, size=12, position="top center", clip=False, panel=panel),
    ]


def raised(start: float, end: float) -> list[str]:
    """A warning, if training left the loss clearly above where it began."""
    change = f"from {num(start, 3)} to {num(end, 3)}"
    return [f"Training raised the loss {change}: try a lower learning rate."] * (end > 1.02 * start)


def further(text: str, epochs: int, most: int) -> str:
    """With a button that doubles the epochs, if there is room."""
    more = min(2 * epochs, most)
    button = f"Train further, to {more:,}"
    return Offer(text, button, {"epochs": str(more)}) if more > epochs else text


def scaling_offer(data: Dataset, scale: str) -> list[str]:
    largest = float(np.abs(data.X).max())
    if scale != "none" or largest < 8:
        return []
    text = f"Inputs as large as {num(largest, 3)} can swamp the units."
    return [Offer(text, "Scale the features", {"scale": "standard"})]
