"""XGBoost's lower panel: the rows' derivatives, or a tree with its gains and leaf weights."""

import numpy as np

from algos.arrays import Floats
from algos.gradient_boosting import Member
from algos.tree import Tree
from algos.xgboost import similarity
from stepmine.lessons.rules import Wording
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Range
from viz.text import num

LEVELS = 3  # of splits that are drawn
CLEAR = 0.13  # the room that lettering takes above and below a node, for each level drawn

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
    own, favoured = theme.INK if two else theme.ACCENT, []
    waiting, edges, clear = [(0, 0.5)], [], CLEAR * levels
    lettered: list[tuple[float, float, str, str]] = []
    for index, x in waiting:
        node, (r, H) = tree.nodes[index], member.sums[:, index]
        y, cut = -float(node.depth), member.grown.nodes[index].children
        if node.children and node.depth == levels:
            lettered.append((x, y, "…", theme.MUTED))
        elif node.children:
            name = short(words.names[node.feature], 24 >> node.depth, words.names)
            test = f"{name} ≤ {words.threshold(node.feature, node.threshold)}"
            if node.feature in words.flags:
                column, level = words.flags[node.feature]
                room = 24 >> node.depth
                columns, named = zip(*words.flags.values(), strict=True)
                test = f"{short(column, room, columns)} is not {short(level, room, named)}"
            gained = num(gain_at(member, index, l2), 3)
            lettered.append((x, y, f"{test}\ngain {gained}", theme.INK))
            for child, side in zip(node.children, (-1, 1), strict=True):
                waiting.append((child, end := x + side / 2 ** (node.depth + 2)))
                edges.append((x + 0.3 * (end - x), y - clear, end, y - 1 + clear))
        else:
            sums = f"G {num(-r, 3)}" + (", " if node.depth < LEVELS else "\n") + f"H {num(H, 3)}"
            text = f"w = {num(member.values[index], 2)}\n{sums}"
            text += (
                f"\ncut: gain {num(gain_at(member, index, l2), 3)}"
                if cut and node.depth < LEVELS
                else ""
            )
            lower = 0.16 * (text.count("\n") - 1) + 0.07 * two
            if two and node.depth and member.values[index]:
                favoured.append((x, y + clear, int(member.values[index] > 0)))
            lettered.append((x, y - lower, text, theme.colour(5) if cut else own))
    leaves = np.reshape(favoured, (-1, 3)).T
    across, up, texts, colours = zip(*lettered, strict=True)
    return [
        marks.segments(np.reshape(edges, (-1, 4)), color=theme.GREY, panel="gains"),
        marks.points(leaves[0], leaves[1], leaves[2].astype(np.intp), radius=5.5, panel="gains"),
        marks.labels(
            across,
            up,
            texts,
            color=colours,
            size=14 if levels < LEVELS else 12,
            clip=False,
            panel="gains",
        ),
    ]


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
