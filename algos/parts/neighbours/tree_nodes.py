"""The nodes of a search tree, kept in one list, level after level."""

from dataclasses import dataclass
from math import dist
from typing import Generic, TypeVar

from algos.core.arrays import Floats, Ints
from algos.parts.neighbours.nearest_rows import TIE
from algos.parts.numbers.moments import variances

R = TypeVar("R")


@dataclass
class Node(Generic[R]):
    rows: Ints  # rising
    region: R
    depth: int = 0
    parent: int = -1  # places in the list of nodes, whose first is the root
    children: tuple[int, ...] = ()


def crowded(nodes: list[Node[R]], X: Floats, leaf_size: int) -> list[tuple[int, Floats]]:
    """The deepest level's nodes that have too many rows, each with its points (m, d)."""
    found, at = [], len(nodes) - 1
    while at >= 0 and nodes[at].depth == nodes[-1].depth:
        if len(nodes[at].rows) > leaf_size and can_part(points := X.take(nodes[at].rows, axis=0)):
            found.append((at, points))
        at -= 1
    return found[::-1]


def can_part(points: Floats) -> bool:
    """Identical rows cannot be parted. Two of them usually settle it."""
    return dist(points[0].tolist(), points[-1].tolist()) > 1e-150 or bool(variances(points).any())


def attach(nodes: list[Node[R]], parent: int, rows: Ints, region: R) -> None:
    nodes[parent].children += (len(nodes),)
    nodes.append(Node(rows, region, nodes[parent].depth + 1, parent))


def argmax(values: Floats) -> int:
    """Of values that are not negative, the first that is greatest but for rounding."""
    return int((values >= values.item(values.argmax()) * (1 - TIE)).argmax())
