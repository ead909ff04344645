"""A small network from weights typed by hand, a row for each unit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algos.core.arrays import Floats
from algos.core.checks import BadInput
from algos.core.params import Typed
from algos.parts.networks.network import Network

MAX_LAYERS, MAX_UNITS = 8, 5


@dataclass(frozen=True)
class Ragged(Typed):
    """Typed rows that may differ in length."""

    @property
    def expects(self) -> str:
        return f"rows of numbers within ±1,000, such as {self.example}"

    def allows(self, value: Any) -> bool:
        return value is None or all(abs(x) <= 1000 for row in value for x in row)


Rows = tuple[tuple[float, ...], ...]


def typed_network(
    typed: Rows, sizes: list[int], activation: str, output: str, squared: bool
) -> Network:
    """Of `sizes`, only the inputs and the outputs count; the rows give the layers between."""
    # From the output back, the length of a layer's rows tells how many units feed it.
    rows, width, blocks = list(typed), sizes[-1], list[Floats]()
    while 0 < width <= len(rows) and len({len(row) for row in rows[-width:]}) == 1:
        blocks.insert(0, np.array(rows[-width:]))
        rows, width = rows[:-width], len(rows[-1]) - 1
    if rows or not blocks or width != sizes[0]:
        raise BadInput(
            "weights needs a row for each unit, with a weight per input and then its bias, in "
            f"layers that lead from {sizes[0]} inputs to an output layer of {sizes[-1]}."
        )
    if len(blocks) > MAX_LAYERS + 1 or any(len(block) > MAX_UNITS for block in blocks[:-1]):
        raise BadInput(f"weights may give at most {MAX_LAYERS} hidden layers of {MAX_UNITS} units.")
    functions = (*[activation] * (len(blocks) - 1), output)
    network = Network.empty([width, *map(len, blocks)], functions, squared)
    for W, b, block in zip(network.weights, network.biases, blocks, strict=True):
        W[:], b[:] = block[:, :-1].T, block[:, -1]
    return network
