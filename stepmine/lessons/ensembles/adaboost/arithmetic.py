"""AdaBoost: a followed row's working, and the fitted model's tables."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from algos import Step
from algos.adaboost import Member, Round
from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import checkable, enough_digits, operand, remark, worked
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.lesson import Rows
from viz.scene import Line
from viz.text import num, settled

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.adaboost.lesson import AdaBoost


def working(lesson: "AdaBoost", x: Floats, i: int | None) -> Iterator[list[Line]]:
    at = None if i is None else lesson.rows.place(i)
    for step, lines in zip(lesson.recording.steps, voted(lesson, x), strict=True):
        now = step.state
        if at is not None and step.label == "start":
            lines = [worked("weight", f"1 / {len(now.weights)}", now.weights[at])]
        elif at is not None and step.label == "reweight":
            lines = reweighted(lesson, now, at)
        elif at is not None and step.label == "fit" and now.wrong is not None:
            weight = num(now.weights[at])
            lines.append(
                remark(
                    f"That is wrong, and adds its weight {weight} to ε."
                    if now.wrong[at]
                    else "That is right."
                )
            )
        yield lines


def fitted(lesson: "AdaBoost", step: Step[Round]) -> Sequence[Rows]:
    """A tree is listed once it has its vote."""
    adds = "its leaf's votes" if lesson.real else "its weight α to the class that it says"
    how = [[f"Each {lesson.weak} adds {adds}. The class with the largest sum wins."]]
    count = step.state.round - (step.label == "fit")
    return OnDemand(1 + count, lambda t: lesson.tabled(t) if t else how)


def rules_of(lesson: "AdaBoost", t: int) -> Rows:
    member, names = lesson.model.members[t - 1], lesson.data.classes

    def cells(leaf: int) -> list[str]:
        votes = [num(settled(vote, 1), 6) for vote in member.votes[:, leaf].tolist()]
        return votes if lesson.real else [names[member.says[leaf]], votes[member.says[leaf]]]

    head = [f"vote for {name}" for name in names] if lesson.real else ["says", "α"]
    return Rules(member.tree, lesson.words).table([f"Round {t}: if…", *head], cells)


def voted(lesson: "AdaBoost", x: Floats) -> Iterator[list[Line]]:
    """For each step, what the trees make of the point x (d,)."""
    staged = lesson.model.staged_votes(x[None])
    votes = [[0.0] * lesson.K, *(v[:, 0].tolist() for v in staged)]
    tally = cache(lambda t: tallied(lesson, votes[t - 1], votes[t]))
    for step in lesson.recording.steps:
        now = step.state
        if step.label == "start":
            yield [remark("No tree has voted yet.")]
        elif step.label == "fit":
            yield routed(lesson, lesson.member(now), x)
        else:
            weight = alpha(lesson, now) if step.label == "vote" else []
            yield weight + tally(now.round)


def routed(lesson: "AdaBoost", member: Member, x: Floats) -> list[Line]:
    lines = lesson.words.passed(member.tree, x)
    says = int(member.says[member.tree.leaves(x[None])[0]])
    return [*lines, Line("", f"so it says {lesson.classes.name(says)}.", group=says, strong=True)]


def alpha(lesson: "AdaBoost", state: Round) -> list[Line]:
    if lesson.real or not 1e-12 < state.error < 1 - 1e-12:
        return []
    return [worked("α", odds(lesson, error(lesson, state)), settled(state.alpha, 1))]


def odds(lesson: "AdaBoost", error: str) -> str:
    return f"½ × ln((1 − {error}) / {error})" + f" + ½ × ln({lesson.K} − 1)" * (lesson.K > 2)


def error(lesson: "AdaBoost", state: Round) -> str:
    """ε, with the digits that it takes to work out α."""
    if not (alpha := settled(state.alpha, 1)):
        return num(state.error)
    return num(state.error, enough_digits(lambda d: odds(lesson, num(state.error, d)), alpha))


def tallied(lesson: "AdaBoost", before: list[float], after: list[float]) -> list[Line]:
    leading = sorted(range(lesson.K), key=lambda c: -after[c])[:4]

    def line(c: int) -> Line:
        old, new, total = (settled(v, 1) for v in (before[c], after[c] - before[c], after[c]))
        written = checkable(lambda d: f"{num(old, d)} + {operand(num(new, d))}", total)
        return worked(lesson.data.classes[c], written, total, group=c, strong=c == leading[0])

    return [remark("Votes before this round, plus this round's:"), *map(line, sorted(leading))]


def reweighted(lesson: "AdaBoost", state: Round, at: int) -> list[Line]:
    member, i = lesson.member(state), int(lesson.rows.train[at])
    votes = member.votes[:, member.tree.leaves(lesson.data.X[i][None])[0]]
    power = settled(-2 * (votes[lesson.classes.of(i)] - votes.mean()), 1)
    old = state.weights[at] * state.Z / math.exp(power)
    side = "against" if power > 0 else "for" if power else "neither for nor against"
    return [
        remark(f"This round voted {side} it. Old weight × factor / Z:"),
        worked(
            "weight",
            f"{num(old)} × exp({num(power)}) / {num(state.Z)}",
            state.weights[at],
            strong=True,
        ),
    ]
