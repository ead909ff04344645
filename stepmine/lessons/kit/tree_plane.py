"""The plane for models made of trees, whose features may be category codes."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Ints
from algos.tree import Node, Tree
from stepmine.data.dataset import Dataset
from stepmine.data.scaling import HAND_SIZED
from stepmine.lessons.kit.axes import continuity, glance, measured
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.rules import Rules, Wording
from viz.names import short

MAX_CODES = 4  # that an axis title spells out
MAX_TRIED = 6  # of a tree's features, from the root down, as axes
CLEARLY = 0.05  # how much more of a tree other axes must show to replace the usual ones


def numeric(data: Dataset) -> list[int]:
    return [f for f in range(len(data.names)) if f not in data.levels]


def tree_classes(data: Dataset, axes: tuple[str, ...], rng: Generator) -> Classes:
    classes = Classes(data, axes, rng)
    spell_codes(classes.plane)
    return classes


def spell_codes(plane: Plane) -> None:
    """A category's axis says what its codes mean."""
    for a, f in enumerate(plane.features or ()):
        if levels := plane.data.levels.get(f):
            codes = [
                f"{code} {short(name, 12, levels)}" for code, name in enumerate(levels[:MAX_CODES])
            ]
            plane.titles[a] += f" ({', '.join(codes + ['…'] * (len(levels) > MAX_CODES))})"


def face(rows: Classes | Responses, tree: Tree, rng: Generator) -> None:
    """Turn the view to features that a grown tree tests."""
    if (tested := tested_axes(rows, tree)).tolist() != rows.plane.features:
        rows.view((), rng, tested)
        spell_codes(rows.plane)


def keep_sides(rows: Classes | Responses, trees: Iterable[Tree]) -> None:
    """Jitter the rows anew, so that none is drawn across a threshold of these trees."""
    if rows.plane.jittered:
        rows.spread([cut for tree in trees for cut in thresholds(tree.nodes)])


def tested_axes(rows: Classes | Responses, tree: Tree) -> Ints:
    """The features along which a slice through a typical row is most like the whole tree."""
    data, usual = rows.data, tuple(rows.plane.features or ())
    if len(data.X) <= HAND_SIZED or len(usual) == len(data.names) or data.encoding is None:
        return np.array(usual)
    # Not through the new case, or the view would turn while that is dragged.
    X, typical, numbers = glance(rows.X), data.encoding.encode(()), set(measured(data))
    says = tree.says
    whole = says[tree.leaves(X)]

    def missed(said: Ints) -> float:
        return float(np.mean(said != whole) if isinstance(rows, Classes) else np.var(said - whole))

    flat = missed(says[tree.leaves(typical[None])]) or 1.0

    def merit(features: tuple[int, ...]) -> float:
        sliced = np.where(np.isin(np.arange(len(typical)), features), X, typical)
        shown = 1 - missed(says[tree.leaves(sliced)]) / flat
        smooth = np.mean([continuity(X[:, f]) for f in features])
        return float(shown * (1 + smooth) / 2) + CLEARLY * (features == usual)

    if isinstance(rows, Responses):  # its curve is flat along a feature not tested on the way
        on_path = Rules(tree, Wording(data)).limits(int(tree.leaves(typical[None])[0]))
        tried = sorted(numbers.intersection(on_path) or on_path or usual)
        return np.array(max(combinations(tried, 1), key=merit))
    splits = sorted((node for node in tree.nodes if node.children), key=lambda node: node.depth)
    tested = list(dict.fromkeys(node.feature for node in splits if node.feature in numbers))
    tried = sorted({*tested[:MAX_TRIED], *usual})
    return np.array(max([usual, *combinations(tried, len(usual))], key=merit))


def thresholds(nodes: Iterable[Node]) -> list[tuple[int, float]]:
    return [(node.feature, node.threshold) for node in nodes if node.children and not node.groups]


def tree_grid(plane: Plane, nodes: Iterable[Node]) -> Grid:
    """Cells that end at the nodes' thresholds, and between category codes."""
    cuts = thresholds(nodes)
    for f, levels in plane.data.levels.items():
        cuts += [(f, edge) for edge in (np.arange(len(levels) + 1) - 0.5).tolist()]
    return Grid.over(plane, cuts)
