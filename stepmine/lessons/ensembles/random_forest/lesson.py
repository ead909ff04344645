"""The random forest: the features on offer at each split, and the importances they earn."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice

import numpy as np

from algos import Step
from algos.bagging import (
    FOREST_PSEUDOCODE,
    Bag,
    bag,
    bootstrap,
    combine,
    out_of_bag_error,
    random_forest,
    usual_offer,
)
from algos.core.arrays import Floats, Ints
from algos.parts.trees.forest_scores import importances
from algos.parts.trees.growing import majority, random_features
from algos.parts.trees.impurity import gini, variance, weighted_impurity
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.lessons.ensembles._bags import Bags
from stepmine.lessons.ensembles.random_forest.text import TEXT
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.lesson import Rows
from viz.marks import Mark
from viz.scene import Column, Panels, Question, Row
from viz.table import Cell, table, table_panel
from viz.text import bold, fixed, percent

LISTED = 15  # features
SPLITS = 6
TAKEN = 5  # the group whose colour marks a split's feature


class RandomForest(Bags):
    id = "random-forest"
    text = TEXT
    file_defaults = {"rounds": "100"}
    functions = (
        random_forest,
        bag,
        usual_offer,
        bootstrap,
        random_features,
        gini,
        variance,
        weighted_impurity,
        out_of_bag_error,
        combine,
        majority,
    )
    pseudocode = FOREST_PSEUDOCODE

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        one = {"max_features": "There is only one feature."} if len(data.names) == 1 else {}
        return {**super().idle(settings, data), **one}

    @property
    def m(self) -> int:
        d = self.plane.d
        return min(d, int(self.params["max_features"]) or usual_offer(d, self.regress))

    @cached_property
    def importance(self) -> Floats:
        """(rounds, d): each feature's share after each round."""
        totals = np.cumsum([importances(tree, self.plane.d) for tree in self.trees()], axis=0)
        return np.asarray(totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300))

    @cached_property
    def listed(self) -> Ints:
        """In the table's order, so that the list gives nothing away."""
        return np.sort(np.argsort(-self.importance[-1], kind="stable")[:LISTED])

    def panels(self) -> Panels:
        whole, newest = self.pair(*self.titles)
        splits = table_panel("splits", "First splits: ○ offered, ● taken")
        return Row(Column(newest, whole, shares=(2, 3)), splits)

    def offers(self, t: int, f: int) -> list[Cell]:
        """For each of tree t's first splits, whether feature f was on offer, or taken."""
        member = self.member(t)
        return [
            Cell("●", tint=TAKEN)
            if member.tree.nodes[index].feature == f
            else Cell("○" * (f in features), muted=True)
            for index, features in islice(member.offered.items(), SPLITS)
        ]

    def board(self, step: Step[Bag]) -> list[Mark]:
        t, summed, rows = step.state.round, self.summed(step), []
        shares = self.importance[summed - 1] * (summed > 0)
        for f in self.listed.tolist():
            offers = self.offers(t, f) if t and step.label != "sample" else []
            length = float(shares[f] / (shares.max() or 1))
            bar = Cell(f"{shares[f]:.0%}" if summed else "", bar=length, tint=0)
            rows.append([self.data.names[f], *offers, *[Cell()] * (SPLITS - len(offers)), bar])
        head = ["split", *map(str, range(1, SPLITS + 1)), "importance"]
        return [table(head, rows, align="r" + "c" * SPLITS + "l", panel="splits")]

    def grew(self, t: int) -> str:
        member = self.member(t)
        if not member.offered or self.m == self.plane.d:
            return super().grew(t)
        offer = ", ".join(self.data.names[f] for f in member.offered[0])
        offer = (
            offer
            if len(offer) <= 24
            else f"{len(member.offered[0])} of the {self.plane.d} features"
        )
        return (
            f"The root is offered only {offer}, and asks whether "
            f"{bold(self.words.asks(member.tree.nodes[0]))}. Each split draws afresh."
        )

    def sentence(self, step: Step[Bag]) -> str:
        if step.label == "start":
            return (
                f"Each tree will get its own sample of rows, and each split "
                f"{bold(f'{self.m} of the {self.plane.d}')} features to choose from."
            )
        alike = self.alone[1][step.state.round - 1]
        if step.label in ("sample", "fit") or alike is None:
            return super().sentence(step)
        return (
            f"{step.state.round} trees, whose errors correlate by {bold(fixed(alike, 2))} on "
            f"average. {self.scored(self.stages[step.state.round])}"
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        fit = (
            r"\text{split} = \arg\min_{s \in M} \sum_b n_b \, I_b",
            f"M holds the splits on {self.m} random features. A feature's importance is its share "
            f"of the {'variance' if self.regress else 'Gini impurity'} that a tree's splits "
            "remove, averaged over the trees.",
        )
        shared = super().formulas()
        where = "test" if len(self.rows.test) else "training"
        alike = (
            f" The correlation is that of two trees' errors on the {where} rows, averaged over "
            "all pairs."
        )
        return {**shared, "fit": fit, "vote": (shared["vote"][0], shared["vote"][1] + alike)}

    def question(self, before: Step[Bag], step: Step[Bag]) -> Question | None:
        if step.label != "fit" or step.state.round > 1:
            return super().question(before, step)
        m, d = self.m, self.plane.d
        return Question(
            "number",
            f"A split is offered {m} of {d} features. What is the chance, from 0 to 1, that the "
            f"strongest is {bold('not')} among them?",
            [1 - m / d],
            f"It is missing at {percent(1 - m / d)} of the splits, on average.",
            [worked("chance", f"1 − {m} / {d}", 1 - m / d)],
            [0.02],
            wrong=[1],
        )

    def overview(self, rounds: int) -> list[Rows]:
        tables = super().overview(rounds)
        if rounds:
            shares = zip(self.data.names, self.importance[rounds - 1].tolist(), strict=True)
            tables.append([["Feature", "importance"], *([f, percent(s)] for f, s in shares)])
        return tables

    def notes(self) -> list[str]:
        d = self.plane.d
        cut = f"The list shows the {LISTED} most important of the {d} features."
        return super().notes() + [cut] * (d > LISTED)
