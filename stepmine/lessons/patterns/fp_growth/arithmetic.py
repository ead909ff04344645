"""FP-growth: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.fp_growth import Stage
from stepmine.lessons.kit.arithmetic import remark, summed, worked
from viz.scene import Line, Working

if TYPE_CHECKING:
    from stepmine.lessons.patterns.fp_growth.lesson import FpGrowth


def working(lesson: "FpGrowth", place: int, step: Step[Stage]) -> list[Line]:
    inserted, suffix, _ = step.state
    if step.label == "order":
        return [lesson.support(lesson.result.frequent[tuple(lesson.placed([place]))])]
    if step.label == "grow":
        counts = [count for path, count in lesson.base(suffix).items() if place in path]
        where = f"On the paths above {lesson.brief(lesson.placed(suffix))}:"
    else:
        tree = lesson.tree(suffix[1:]) if inserted == lesson.n else lesson.tree_of(inserted)
        counts = [tree.counts[node] for node in tree.header.get(place, ())]
        where = (
            "Along its header links"
            + f", in the tree of {lesson.brief(lesson.placed(suffix[1:]))}" * (len(suffix) > 1)
            + ":"
        )
    total = worked("count", summed([*map(str, counts[:6])], sum(counts[6:])), sum(counts))
    verdict = (
        f"It {'stays' if sum(counts) >= lesson.least else 'is left out'}: the least is "
        f"{lesson.least:,}."
    )
    return [remark(where), total, *[remark(verdict)] * (step.label == "grow")]


def explain(lesson: "FpGrowth", i: int) -> Iterator[Working]:
    frequent = len(lesson.result.order)
    for step in lesson.recording.steps:
        if not frequent:
            yield Working("no item", [remark("No item is frequent.")])
        elif i >= frequent:
            yield lesson.followed_rule(i - frequent, step)
        else:
            yield Working(lesson.brief(lesson.placed([i])), working(lesson, i, step))
