"""A network's weights as tables for the Result tab."""

from collections.abc import Sequence

import numpy as np

from algos.core.arrays import Floats
from algos.parts.networks.network import Network
from stepmine.lessons.kit.tables import Numbers


def layer_table(
    title: str, sources: Sequence[str], units: Sequence[str], weights: Floats, biases: Floats
) -> Numbers:
    """A column for each unit: its `weights` (sources, units), then its bias."""
    return title, [*sources, "bias"], units, np.vstack([weights, biases])


def network_tables(network: Network, names: Sequence[Sequence[str]]) -> list[Numbers]:
    """`names` has those of the inputs, then those of each layer's units."""
    layers = zip(network.weights, network.biases, network.functions, strict=True)
    return [
        layer_table(f"Layer {at + 1}: {spelt(function)}", names[at], names[at + 1], W, b)
        for at, (W, b, function) in enumerate(layers)
    ]


def unit_names(sizes: Sequence[int]) -> list[list[str]]:
    return [[f"unit {j + 1}" for j in range(size)] for size in sizes]


def spelt(function: str) -> str:
    return function.replace("relu", "ReLU")
