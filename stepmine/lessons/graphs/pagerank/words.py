"""PageRank: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.pagerank import Ranks
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.graphs.pagerank import arithmetic
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, fixed, num, percent, settled

if TYPE_CHECKING:
    from stepmine.lessons.graphs.pagerank.lesson import PageRank


def sentences(lesson: "PageRank") -> Iterator[tuple[str, str]]:
    headings = {"start": "Start", "converged": "Result", "limit": "Result"}
    for step in lesson.recording.steps:
        yield (
            headings.get(step.label, f"Round {step.state.round} · {step.label}"),
            sentence(lesson, step),
        )


def leader(lesson: "PageRank", scores: Floats) -> str:
    j = int(scores.round(12).argmax())
    return f"{bold(lesson.name(j))}, at {bold(num(scores[j], 3))}"


def sentence(lesson: "PageRank", step: Step[Ranks]) -> str:
    now, n, beta = step.state, len(lesson.names), lesson.params["damping"]
    match step.label:
        case "start":
            return (
                f"Each of the {counted(n, 'node')} starts with the same score, "
                f"{bold(num(1 / n, 3))}."
            )
        case "flow":
            stranded = float(now.before[lesson.out == 0].sum())
            dead = f" Dead ends hold {num(stranded, 3)}, with nowhere to send it." * (stranded > 0)
            return (
                "Each node shares its rank among its links. Most reaches "
                f"{leader(lesson, now.r)}.{dead}"
            )
        case "teleport" if beta == 1:
            return (
                "At β = 1 the surfer never teleports by choice. The ranks add up to "
                f"{bold(num(now.r.sum(), 3))}."
            )
        case "teleport":
            return (
                f"Each node keeps {percent(beta)} of what reached it, and the rest is spread "
                f"evenly. The ranks have changed by {bold(change(now))} in all."
            )
        case "authorities":
            return (
                "Each node adds up the hubs that link to it. The best authority is "
                f"{leader(lesson, now.r)}."
            )
        case "hubs":
            assert now.hubs is not None
            return (
                "Each node adds up the authorities that it links to. The best hub is "
                f"{leader(lesson, now.hubs)}."
            )
    ended = "The scores have settled" if now.converged else "The scores are still moving"
    return f"{ended} after {counted(now.round, 'round')}. The highest is {leader(lesson, now.r)}."


def change(now: Ranks) -> str:
    return num(settled(now.change, 1), 2)


def question(lesson: "PageRank", before: Step[Ranks], step: Step[Ranks]) -> Question | None:
    if step.label not in ("flow", "authorities") or step.state.round > 3:
        return None
    j = int(lesson.order[(step.state.round - 1) % len(lesson.order)])
    old, new = float(before.state.r[j]), float(step.state.r[j])
    if abs(new - old) < 0.02 * old or len(lesson.names) > len(lesson.shown):
        return None
    return Question(
        "choice",
        f"After the links are followed, will the score of {bold(lesson.name(j))} be higher "
        "or lower?",
        [int(new < old)],
        f"It goes from {num(old, 3)} to {num(new, 3)}.",
        arithmetic.working(lesson, j, step),
        options=["Higher", "Lower"],
    )


def scores(lesson: "PageRank", now: Ranks, nodes: Ints) -> Rows:
    columns = {"rank": now.r} if now.hubs is None else {"authority": now.r, "hub": now.hubs}
    rows = ([lesson.names[j], *(fixed(v[j], 10) for v in columns.values())] for j in nodes.tolist())
    return [["node", *columns], *rows]


def fitted(lesson: "PageRank", step: Step[Ranks]) -> Sequence[Rows]:
    last = step.number == lesson.recording.total
    return [scores(lesson, step.state, lesson.order if last else lesson.shown)]


def notes(lesson: "PageRank") -> list[str]:
    result, notes = lesson.recording.result, list[str]()
    if len(lesson.shown) < len(lesson.names):
        notes.append(
            f"The {len(lesson.shown)} nodes that end highest are drawn, with the links "
            "among them; all count."
        )
    if (dead := int((lesson.out == 0).sum())) and not lesson.hits:
        fate = "is spread evenly" if lesson.params["rescue"] else "is lost"
        notes.append(
            f"Rank that lies on a dead end {fate}. The graph has {counted(dead, 'dead end')}."
        )
    if not result.converged:
        notes.append(
            warning(f"Not converged: the last round changed the scores by {change(result)}.")
        )
    return notes
