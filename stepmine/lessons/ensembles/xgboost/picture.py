"""XGBoost: what is drawn at each step."""

from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.gradient_boosting import Member, Round
from algos.tree import Node, Tree
from stepmine.lessons.ensembles.xgboost.arithmetic import gain_at
from stepmine.lessons.kit.rules import Wording
from viz import marks, theme
from viz.graph import Graph, Text
from viz.marks import Mark
from viz.names import short, spellings
from viz.scene import Column, Panel, Panels, Range, Row
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.xgboost.lesson import XGBoost

LEVELS = 3  # of splits that are drawn
LEFTS, WIDTH, BOTTOM, TOP = (0.06, 0.58), 0.4, -0.92, -0.1  # of the two plots; heights per level
Axis = tuple[str, Range]  # its title and its ends


def panels(lesson: "XGBoost") -> Panels:
    gains = Panel((-0.04, 1), (-lesson.levels - 0.5, 0.35), name="gains", ticks="")
    return Column(Row(*lesson.both(), shares=(8, 7)), gains, shares=(5, 4))


def board(lesson: "XGBoost", step: Step[Round]) -> list[Mark]:
    if step.label == "start":
        return lesson.guides
    if step.label == "residuals":
        return derivatives(lesson, step.state)
    member = lesson.member(step.state.round)
    return diagram(
        member, lesson.tree(step, member), lesson.words, lesson.params["l2"], lesson.levels
    )


def plot_axes(lesson: "XGBoost") -> list[Axis]:
    """What lies across, then g and h."""
    if lesson.regress:
        reach = float(np.abs(lesson.targets - lesson.model.start).max()) or 1.0
        return [("F", lesson.plane.ranges[1]), ("g = F − y", (-reach, reach)), ("h = 1", (0, 2))]
    c, most = (1, 0.25) if lesson.K == 2 else (0, 0.5)
    name, hessian = (
        short(lesson.data.classes[c], 20, lesson.data.classes),
        f"h = {'2' * (lesson.K > 2)}p(1 − p)",
    )
    return [(f"p({name})", (0, 1)), ("g = p − y", (-1, 1)), (hessian, (0, most))]


def empty_plots(lesson: "XGBoost") -> list[Mark]:
    """The plots of g and h, with the curves on which a class's rows must lie."""
    drawn = scatter_axes(lesson.axes, lesson.levels)
    if lesson.regress:
        return drawn
    p = np.linspace(0, 1, 31)
    h = p * (1 - p) * (2 if lesson.K > 2 else 1)
    curves = (
        plotted(lesson.axes, p, p, h, lesson.levels)
        + plotted(lesson.axes, p, p - 1, h, lesson.levels)[:1]
    )
    return drawn + [
        marks.segments(
            np.column_stack([x[:-1], y[:-1], x[1:], y[1:]]),
            color=theme.GREY,
            width=1,
            panel="gains",
        )
        for x, y in curves
    ]


def derivatives(lesson: "XGBoost", now: Round) -> list[Mark]:
    assert now.residuals is not None
    assert now.curvatures is not None
    assert now.used is not None
    F, g, h = (
        now.F[:, lesson.beside],
        -now.residuals[0, lesson.beside],
        now.curvatures[0, lesson.beside],
    )
    across = F[0] if lesson.regress else lesson.loss.probabilities(F)[int(lesson.K == 2)]
    across = np.where(now.used[lesson.beside], across, np.nan)
    cloud = lesson.small | {"panel": "gains", "radius": 4}
    places = plotted(lesson.axes, across, g, h, lesson.levels)
    return lesson.guides + [marks.moved(cloud, x, y) for x, y in places]


def diagram(member: Member, tree: Tree, wording: Wording, l2: float, levels: int) -> list[Mark]:
    """`tree` is the member's, grown or pruned. The panel runs from 0 to 1, a level to a unit.

    With two classes, a leaf has the marker of the one that it favours.
    """
    two = len(wording.data.classes) == 2
    shown, parents, across = [0], [0], [0.5]
    splits, leaves, favoured = {}, {}, {}
    for at, index in enumerate(shown):
        node = tree.nodes[index]
        if node.children and node.depth == levels:
            splits[at] = Text("…", theme.MUTED, theme.FAINT)
        elif node.children:
            gain = f"\ngain {num(gain_at(member, index, l2), 3)}"
            splits[at] = Text(
                tuple(test + gain for test in tests(node, wording)), plate=theme.FAINT
            )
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


def tests(node: Node, wording: Wording) -> list[str]:
    """What sends a row to the left, ever shorter."""
    if node.feature in wording.flags:
        names = [wording.flagged(feature, False) for feature in wording.flags]
        return list(spellings(wording.flagged(node.feature, False), names, least=14))
    end = f" ≤ {wording.threshold(node.feature, node.threshold)}"
    return [name + end for name in spellings(wording.names[node.feature], wording.names, least=5)]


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
