"""FP-growth: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.fp_growth import ONE_BY_ONE, Stage
from stepmine.data.table import counted, quoted
from stepmine.lessons.patterns.fp_growth import picture
from viz.scene import Question
from viz.text import bold

if TYPE_CHECKING:
    from stepmine.lessons.patterns.fp_growth.lesson import FpGrowth


def sentences(lesson: "FpGrowth") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        heading = {"order": "First pass", "insert": "Second pass", "rules": "Rules"}.get(step.label)
        yield heading or f"Itemset {step.state.found:,} · {step.label}", sentence(lesson, step)


def sentence(lesson: "FpGrowth", step: Step[Stage]) -> str:
    (inserted, suffix, _), result = step.state, lesson.result
    named = bold(lesson.brief(lesson.placed(suffix)))
    match step.label:
        case "order":
            return (
                f"Of {counted(len(lesson.baskets.items), 'item')}, those in {lesson.least:,} "
                f"or more baskets number {bold(len(result.order))}. Every basket will list "
                "them in one order."
            )
        case "insert" if inserted > ONE_BY_ONE:
            return (
                "The other baskets enter in the same way. Their "
                f"{sum(map(len, lesson.paths)):,} items in all take "
                f"{bold(counted(result.nodes, 'node'))}."
            )
        case "insert":
            path, name = lesson.paths[inserted - 1], quoted([lesson.baskets.names[inserted - 1]])
            new = new_nodes(lesson, inserted)
            return (
                f"Basket {name} is the path {bold(lesson.brief(lesson.placed(path)))}. It "
                f"shares {counted(len(path) - new, 'node')}, and adds {bold(new)}."
            )
        case "base":
            count, paths = (
                result.frequent[tuple(sorted(lesson.placed(suffix)))],
                len(lesson.base(suffix)),
            )
            return (
                f"{named} is frequent: its nodes add up to {bold(f'{count:,}')}. Its pattern "
                f"base, which is what lies above them, has {counted(paths, 'path')}."
            )
        case "grow":
            kept = sorted(lesson.tree(suffix).header)
            if not kept:
                return f"No item is frequent on those paths, so nothing more is added to {named}."
            return (
                f"On those paths {bold(lesson.brief(lesson.placed(kept)))} stay frequent. "
                f"They make the conditional tree of {named}."
            )
    return lesson.on_rules()


def new_nodes(lesson: "FpGrowth", inserted: int) -> int:
    earlier = picture.prefixes(lesson.paths[: inserted - 1])
    return len(picture.prefixes([lesson.paths[inserted - 1]]) - earlier)


def question(lesson: "FpGrowth", before: Step[Stage], step: Step[Stage]) -> Question | None:
    if step.label == "rules":
        return lesson.rule_question()
    inserted = step.state.inserted
    if step.label != "insert" or not 1 < inserted <= ONE_BY_ONE:
        return None
    if not 0 < len(path := lesson.paths[inserted - 1]) <= 4:
        return None
    new = new_nodes(lesson, inserted)
    return Question(
        "choice",
        f"The next basket is {lesson.brief(lesson.placed(path))}. How many "
        f"{bold('new nodes')} will it need?",
        [new],
        f"It follows {counted(len(path) - new, 'node')} down from the root, and adds {new}.",
        options=[str(count) for count in range(len(path) + 1)],
    )
