"""Apriori: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.apriori import Level
from stepmine.data.table import counted
from stepmine.lessons.patterns.apriori import arithmetic
from viz.scene import Question
from viz.text import bold

if TYPE_CHECKING:
    from stepmine.lessons.patterns.apriori.lesson import Apriori


def sentences(lesson: "Apriori") -> Iterator[tuple[str, str]]:
    headings = {"start": "Start", "summarise": "Closed and maximal", "rules": "Rules"}
    for step in lesson.recording.steps:
        yield (
            headings.get(step.label, f"Size {step.state.k} · {step.label}"),
            sentence(lesson, step),
        )


def sentence(lesson: "Apriori", step: Step[Level]) -> str:
    result, k = lesson.result, step.state.k
    level = result.joined[k - 1]
    kept = sum(c in result.counted for c in level)
    match step.label:
        case "start":
            return (
                f"Each of the {bold(counted(len(level), 'item'))} is a candidate. To be "
                f"frequent, it must be in {bold(lesson.least)} of the {lesson.n:,} baskets."
            )
        case "count":
            frequent = sum(c in result.frequent for c in level)
            return (
                f"One pass over the baskets counts {counted(kept, 'candidate')}. Frequent, "
                f"with a count of {lesson.least:,} or more: {bold(f'{frequent:,}')}."
            )
        case "join":
            return (
                "Joining frequent sets that differ only in their last item gives "
                f"{bold(counted(len(level), 'candidate'))} of size {k}."
            )
        case "prune" if kept == len(level):
            return f"All their subsets are frequent, so {bold('none is pruned')}."
        case "prune":
            return (
                "A candidate with a subset that is not frequent need not be counted. That "
                f"prunes {bold(f'{len(level) - kept:,} of {len(level):,}')}."
            )
        case "summarise":
            return (
                f"Of {bold(counted(len(result.frequent), 'frequent itemset'))}, the closed "
                f"ones number {len(result.closed):,} and the maximal ones "
                f"{len(result.maximal):,}."
            )
    return lesson.on_rules()


def question(lesson: "Apriori", before: Step[Level], step: Step[Level]) -> Question | None:
    if step.label != "prune":
        return lesson.rule_question() if step.label == "rules" else None
    level = lesson.listed[step.state.k - 1]
    candidate = level[len(level) // 2]
    pruned = candidate not in lesson.result.counted
    return Question(
        "choice",
        f"Will {bold(lesson.brief(candidate))} be pruned, or counted?",
        [int(not pruned)],
        "One of its subsets is not frequent." if pruned else "All its subsets are frequent.",
        options=["Pruned", "Counted"],
        given=arithmetic.subsets(lesson, candidate),
    )
