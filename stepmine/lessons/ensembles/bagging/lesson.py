"""Bagging: each bootstrap sample as stacks of draws, its tree, and the vote so far."""

from functools import cached_property

import numpy as np

from algos import Step
from algos.bagging import PSEUDOCODE, Bag, bag, bagging, bootstrap, combine, out_of_bag_error
from algos.core.arrays import Ints
from algos.parts.trees.growing import majority
from algos.parts.trees.impurity import gini, variance, weighted_impurity
from stepmine.lessons.ensembles._bags import Bags
from stepmine.lessons.ensembles.bagging.text import TEXT
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Column, Panel, Panels, Row

LISTED = 40
TALLEST = 5


class Bagging(Bags):
    id = "bagging"
    text = TEXT
    file_defaults = {"rounds": "50"}
    functions = (
        bagging,
        bag,
        bootstrap,
        gini,
        variance,
        weighted_impurity,
        out_of_bag_error,
        combine,
        majority,
    )
    pseudocode = PSEUDOCODE

    def panels(self) -> Panels:
        n = len(self.rows.y)
        listed = f"the first {LISTED} of the {n:,} training rows" if n > LISTED else "the rows"
        x, y = (-0.7, min(n, LISTED) - 0.3), (-0.7, TALLEST + 0.5)
        draws = Panel(x, y, title=f"A marker for each draw of {listed}", name="draws", ticks="")
        return Column(draws, Row(*self.pair(*self.titles), shares=(3, 2)), shares=(1, 3))

    @cached_property
    def slots(self) -> Mark:
        """The listed rows, in the board's bottom line."""
        rows = self.rows.train[:LISTED]
        ids = (self.data.rows[rows] + 1).astype(np.uint32)
        groups = np.zeros(len(rows), int) if self.data.y is None else self.data.y[rows]
        return marks.points(
            np.arange(len(rows)), 0 * rows, groups, radius=5, ids=ids, panel="draws"
        )

    def stacks(self, counts: Ints) -> list[Mark]:
        """A marker for each draw; a row that was missed lies hollow below them."""

        def placed(places: Ints, heights: Ints) -> Mark:
            own = {key: self.slots[key][places] for key in ("group", "ids")}
            return self.slots | own | {"x": places.astype(np.uint8), "y": heights.astype(np.uint8)}

        places, heights = np.nonzero(counts[:, None] > np.arange(TALLEST))
        out, over = np.flatnonzero(counts == 0), np.flatnonzero(counts > TALLEST)
        more = marks.labels(over, 0 * over, [str(count) for count in counts[over]], panel="draws")
        missed = placed(out, 0 * out) | {"color": theme.GREY, "hollow": True}
        return [placed(places, heights + 1), missed, *[more] * (len(over) > 0)]

    def board(self, step: Step[Bag]) -> list[Mark]:
        t = step.state.round
        return self.stacks(self.member(t).counts[:LISTED]) if t else [self.slots]
