"""FP-growth: the tree basket by basket, then each item's base and tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algos.fp_growth import (
    PSEUDOCODE,
    Base,
    Mined,
    Stage,
    conditional_tree,
    fp_growth,
    insert,
    mine,
    pattern_base,
)
from algos.parts.patterns.itemsets import Itemset
from algos.parts.patterns.prefix_tree import Tree, in_order
from algos.parts.patterns.rules import association_rules, confidence, lift
from stepmine.lessons.lesson import Outcome
from stepmine.lessons.patterns.fp_growth import arithmetic, picture, words
from stepmine.lessons.patterns.fp_growth.text import TEXT
from stepmine.lessons.patterns.mining import LISTED, Mining


class FpGrowth(Mining[Stage, Mined]):
    id = "fp-growth"
    text = TEXT
    item = "item or rule"
    functions = (
        fp_growth,
        insert,
        mine,
        pattern_base,
        conditional_tree,
        association_rules,
        confidence,
        lift,
    )
    pseudocode = PSEUDOCODE
    hint = "Click a node or a rule to follow it"
    actions = {
        "order": "order the items",
        "insert": "insert",
        "base": "gather the paths",
        "grow": "make their tree",
        "rules": "make rules",
    }

    panels = picture.panels
    scenes = picture.scenes
    curve = picture.curve
    sentences = words.sentences
    question = words.question
    explain = arithmetic.explain

    def recorded(self) -> None:
        self.paths = in_order(self.baskets.holds, self.result.order)
        self.trees: dict[Itemset, Tree] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A deep tree is quicker to grow again than to pickle."""
        return vars(self) | {"trees": {}}

    def tree_of(self, inserted: int) -> Tree:
        tree = Tree()
        for path in self.paths[:inserted]:
            insert(tree, path, 1)
        return tree

    def tree(self, suffix: Itemset) -> Tree:
        """The conditional tree of these places in the order; of none, the whole tree."""
        if suffix not in self.trees:
            made = (
                conditional_tree(self.base(suffix), self.least) if suffix else self.tree_of(self.n)
            )
            self.trees[suffix] = made
        return self.trees[suffix]

    def base(self, suffix: Itemset) -> Base:
        return pattern_base(self.tree(suffix[1:]), suffix[0])

    def placed(self, places: Sequence[int]) -> list[int]:
        """The items at these places in the order."""
        return [int(self.result.order[place]) for place in places]

    def items(self) -> NDArray[Any]:
        return np.arange(max(len(self.result.order) + len(self.result.rules[:LISTED]), 1)) + 1

    def outcome(self) -> Outcome:
        return self.scored(nodes=self.result.nodes, items_in_baskets=sum(map(len, self.paths)))

    def notes(self) -> list[str]:
        said = f"A tree is drawn up to its {picture.NODES} fullest nodes."
        return [*super().notes(), *[said] * (self.result.nodes > picture.NODES)]
