"""Random forest: what is drawn at each step."""

from itertools import islice
from typing import TYPE_CHECKING

from algos import Step
from algos.bagging import Bag
from stepmine.lessons.ensembles.bagging.picture import both
from viz.marks import Mark
from viz.scene import Column, Panels, Row
from viz.table import Cell, table, table_panel

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.random_forest.lesson import RandomForest

LISTED = 15  # features
SPLITS = 6
TAKEN = 5  # the group whose colour marks a split's feature


def panels(lesson: "RandomForest") -> Panels:
    whole, newest = both(lesson)
    splits = table_panel("splits", "First splits: ○ offered, ● taken")
    return Row(Column(newest, whole, shares=(2, 3)), splits)


def offer_cells(lesson: "RandomForest", t: int, f: int) -> list[Cell]:
    """For each of tree t's first splits, whether feature f was on offer, or taken."""
    member = lesson.member(t)
    return [
        Cell("●", tint=TAKEN)
        if member.tree.nodes[index].feature == f
        else Cell("○" * (f in features), muted=True)
        for index, features in islice(member.offered.items(), SPLITS)
    ]


def board(lesson: "RandomForest", step: Step[Bag]) -> list[Mark]:
    t, summed, rows = step.state.round, lesson.summed(step), []
    shares = lesson.importance[summed - 1] * (summed > 0)
    for f in lesson.listed.tolist():
        offers = offer_cells(lesson, t, f) if t and step.label != "sample" else []
        length = float(shares[f] / (shares.max() or 1))
        bar = Cell(f"{shares[f]:.0%}" if summed else "", bar=length, tint=0)
        rows.append([lesson.data.names[f], *offers, *[Cell()] * (SPLITS - len(offers)), bar])
    head = ["split", *map(str, range(1, SPLITS + 1)), "importance"]
    return [table(head, rows, align="r" + "c" * SPLITS + "l", panel="splits")]
