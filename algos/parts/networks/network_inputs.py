"""What a multilayer perceptron is fed: the features, their squares, products and waves."""

from itertools import combinations
from typing import Annotated, NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.core.checks import BadInput
from algos.core.params import Choice, Switch

MAX_PRODUCTS = 500
COLUMNS = {"all": slice(None), "first": slice(1), "second": slice(1, 2), "none": slice(0)}
WHICH = {
    "all": "For every feature",
    "first": "For the first only",
    "second": "For the second only",
    "none": "None",
}
Plain = Annotated[str, Choice("Inputs x", "Feed in a feature as it is.", WHICH, advanced=True)]
Squares = Annotated[str, Choice("Inputs x²", "Feed in a feature's square.", WHICH, advanced=True)]
Products = Annotated[bool, Switch("Inputs x1·x2", "Feed in each pair's product.", advanced=True)]
Sines = Annotated[
    str, Choice("Inputs sin 3x", "Feed in a wave of a feature.", WHICH, advanced=True)
]


class Inputs(NamedTuple):
    """What the network is fed, made from the features."""

    plain: str = "all"
    squares: str = "none"
    products: bool = False
    sines: str = "none"

    def of(self, X: Floats) -> Floats:
        if "second" in self and X.shape[1] < 2:
            raise BadInput("An input asks for the second feature, but there is only one.")
        plain, squared, waved = (X[:, COLUMNS[s]] for s in (self.plain, self.squares, self.sines))
        parts = [plain, squared**2, np.sin(3 * waved)]
        if self.products:
            first, second = np.triu_indices(X.shape[1], 1)
            if len(first) > MAX_PRODUCTS:
                raise BadInput(f"{len(first):,} products are too many: choose fewer features.")
            parts.insert(2, X[:, first] * X[:, second])
        if not any(part.shape[1] for part in parts):
            raise BadInput("The network has no inputs: switch on at least one kind.")
        return np.concatenate(parts, axis=1)

    def names(self, features: list[str]) -> list[str]:
        return [
            *features[COLUMNS[self.plain]],
            *(f"{name}²" for name in features[COLUMNS[self.squares]]),
            *(f"{a}·{b}" for a, b in combinations(features if self.products else (), 2)),
            *(f"sin 3{' ' * (len(name) > 2)}{name}" for name in features[COLUMNS[self.sines]]),
        ]
