"""XGBoost's lower panel: the rows' derivatives, or a tree with its gains and leaf weights."""

import numpy as np

from algos.core.arrays import Floats
from algos.gradient_boosting import Member
from algos.tree import Node, Tree
from algos.xgboost import similarity
from stepmine.lessons.kit.rules import Wording
from viz import marks, theme
from viz.graph import Graph, Text
from viz.marks import Mark
from viz.names import spellings
from viz.scene import Range
from viz.text import num

LEVELS = 3  # of splits that are drawn

LEFTS, WIDTH, BOTTOM, TOP = (0.06, 0.58), 0.4, -0.92, -0.1  # of the two plots; heights per level

Axis = tuple[str, Range]  # its title and its ends


def gain_at(member: Member, index: int, l2: float) -> float:
    """Of a split as it was grown; 0 if its three terms cancel to a millionth."""
    G, H = member.sums[:, [*member.grown.nodes[index].children, index]]
    left, right, both = similarity(G, H, l2).tolist()
    return left + right - both if left + right - both > 1e-6 * both else 0.0


def diagram(member: Member, tree: Tree, words: Wording, l2: float, levels: int) -> list[Mark]:
    """`tree` is the member's, grown or pruned. The panel runs from 0 to 1, a level to a unit.

    With two classes, a leaf has the marker of the one that it favours.
    """
    two = len(words.data.classes) == 2
    shown, parents, across = [0], [0], [0.5]
    splits, leaves, favoured = {}, {}, {}
    for at, index in enumerate(shown):
        node = tree.nodes[index]
        if node.children and node.depth == levels:
            splits[at] = Text("…", theme.MUTED, theme.FAINT)
        elif node.children:
            gain = f"\ngain {num(gain_at(member, index, l2), 3)}"
            splits[at] = Text(tuple(test + gain for test in tests(node, words)), plate=theme.FAINT)
            shown += node.children
            parents += [at, at]
            across += [across[at] + side / 2 ** (node.depth + 2) for side in (-1, 1)]
        else:
            leaves[at] = leaf_text(member, index, l2, theme.INK if two else theme.ACCENT)
            if two and node.depth and member.values[index]:
                favoured[at] = int(member.values[index] > 0)
    graph = Graph.tree(across, [-0.9 * tree.nodes[i].depth for i in shown], parents, "gains")
    size = 14 if levels < LEVELS else 12
    return [
        graph.lines(color=theme.GREY),
        graph.dots(list(favoured), list(favoured.values()), radius=5.5),
        *graph.on_nodes(leaves, size=size, position="bottom center", gap=8, clip=False),
        *graph.on_nodes(splits, size=size, clip=False),
    ]


def tests(node: Node, words: Wording) -> list[str]:
    """What sends a row to the left, ever shorter."""
    if node.feature in words.flags:
        names = [words.flagged(feature, False) for feature in words.flags]
        return list(spellings(words.flagged(node.feature, False), names, least=14))
    end = f" ≤ {words.threshold(node.feature, node.threshold)}"
    return [name + end for name in spellings(words.names[node.feature], words.names, least=5)]


def leaf_text(member: Member, index: int, l2: float, color: str) -> Text:
    """Its weight, and as far as there is room its sums and the gain of a split that was cut."""
    (r, H), cut = member.sums[:, index], member.grown.nodes[index].children
    weight, G, H = f"w = {num(member.values[index], 2)}", f"G {num(-r, 3)}", f"H {num(H, 3)}"
    end = f"\ncut: gain {num(gain_at(member, index, l2), 3)}" if cut else ""
    forms = (f"{weight}\n{G}, {H}{end}", f"{weight}\n{G}\n{H}", weight)
    return Text(forms, theme.colour(5) if cut else color)


def scatter_axes(axes: list[Axis], levels: int) -> list[Mark]:
    """Two small plots that share the first axis, side by side where the diagram goes."""
    (x_title, x_ends), *plots = axes
    bottom, top, drawn = BOTTOM * levels, TOP * levels, []
    for (title, y_ends), left in zip(plots, LEFTS, strict=True):
        right, middle, below = left + WIDTH, left + WIDTH / 2, bottom - 0.1 * levels
        lines = np.array([(left, bottom, right, bottom), (left, bottom, left, top)])
        x_texts = [num(x_ends[0], 2), x_title, num(x_ends[1], 2), title]
        y_texts = [num(end, 2) + "\u2002" for end in y_ends]
        heights = [below] * 3 + [top + 0.1 * levels]
        drawn += [
            marks.segments(lines, color=theme.GREY, width=1, panel="gains"),
            marks.labels(
                [left, middle, right, middle], heights, x_texts, clip=False, panel="gains"
            ),
            marks.labels(
                [left] * 2,
                [bottom, top],
                y_texts,
                position="middle left",
                clip=False,
                panel="gains",
            ),
        ]
    return drawn


def plotted(
    axes: list[Axis], across: Floats, g: Floats, h: Floats, levels: int
) -> list[tuple[marks.Array, marks.Array]]:
    """Where these values fall in each of the two plots."""
    return [
        (
            np.interp(across, axes[0][1], (left, left + WIDTH)).astype(np.float32),
            np.interp(values, ends, (BOTTOM * levels, TOP * levels)).astype(np.float32),
        )
        for values, (_, ends), left in zip((g, h), axes[1:], LEFTS, strict=True)
    ]
