"""Apriori: the sums, as a student would write them."""

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.apriori import Level
from algos.parts.patterns.itemsets import Itemset
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.patterns.mining import FREQUENT, PRUNED
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.patterns.apriori.lesson import Apriori


def subsets(lesson: "Apriori", candidate: Itemset) -> list[Line]:
    counts = lesson.result.counted
    smaller = sorted(combinations(candidate, len(candidate) - 1), key=lambda s: counts.get(s, 0))
    return [
        remark(
            f"{lesson.brief(s)}: "
            f"{counted(counts[s], 'basket') if s in counts else 'never a candidate'}"
        )
        for s in smaller[:4]
    ]


def working(lesson: "Apriori", c: Itemset, step: Step[Level]) -> list[Line]:
    result, fate = lesson.result, lesson.fate(c, step)
    if len(c) > step.state.k:
        return [remark("It is not yet a candidate.")]
    if fate == PRUNED:
        return [
            *subsets(lesson, c),
            remark(f"A subset falls short of {lesson.least:,}, so it is pruned."),
        ]
    if fate < 0 and len(c) == 1:
        return [remark("It is waiting to be counted.")]
    if fate < 0:
        parents = (lesson.brief(parent) for parent in (c[:-1], (*c[:-2], c[-1])))
        return [remark("It joins {} and {}.".format(*parents))]
    holders = np.flatnonzero(lesson.baskets.holds[:, list(c)].sum(axis=1) == len(c))
    where = quoted([lesson.baskets.names[i] for i in holders], 6) or "no basket"
    verdict = "frequent" if fate == FREQUENT else "too rare"
    lines = [
        remark(f"It is in {where}."),
        lesson.support(len(holders)),
        remark(f"The least is {num(lesson.params['min_support'])}, so it is {verdict}."),
    ]
    if fate == FREQUENT and step.label in ("summarise", "rules"):
        kind = "Not closed: a larger set has the same count."
        if c in result.closed:
            kind = "Closed: every larger set has a lower count."
        lines.append(remark("Maximal: no larger set is frequent." if c in result.maximal else kind))
    return lines


def explain(lesson: "Apriori", i: int) -> Iterator[Working]:
    for step in lesson.recording.steps:
        if i >= len(lesson.ids):
            yield lesson.followed_rule(i - len(lesson.ids), step)
        else:
            c = list(lesson.ids)[i]
            yield Working(lesson.brief(c), working(lesson, c, step))
