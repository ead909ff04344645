"""AdaBoost's arithmetic: a tree's verdict, its α, the votes and a row's new weight."""

import math
from collections.abc import Iterator
from functools import cache

from algos import Recording
from algos.adaboost import Ensemble, Member, Round
from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import checkable, enough_digits, operand, remark, worked
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.rules import Wording
from viz.scene import Line
from viz.text import num, settled


class Sums:
    def __init__(
        self, classes: Classes, words: Wording, recording: Recording[Round, Ensemble], real: bool
    ) -> None:
        self.classes, self.words, self.recording, self.real = classes, words, recording, real
        self.data, self.K = classes.data, len(classes.data.classes)
        self.members = recording.result.members

    def voted(self, x: Floats) -> Iterator[list[Line]]:
        """For each step, what the trees make of the point x (d,)."""
        staged = self.recording.result.staged_votes(x[None])
        votes = [[0.0] * self.K, *(v[:, 0].tolist() for v in staged)]
        tally = cache(lambda t: self.tallied(votes[t - 1], votes[t]))
        for step in self.recording.steps:
            now = step.state
            if step.label == "start":
                yield [remark("No tree has voted yet.")]
            elif step.label == "fit":
                yield self.routed(self.members[now.round - 1], x)
            else:
                alpha = self.alpha(now) if step.label == "vote" else []
                yield alpha + tally(now.round)

    def routed(self, member: Member, x: Floats) -> list[Line]:
        lines = self.words.passed(member.tree, x)
        says = int(member.says[member.tree.leaves(x[None])[0]])
        return [*lines, Line("", f"so it says {self.classes.name(says)}.", group=says, strong=True)]

    def alpha(self, state: Round) -> list[Line]:
        if self.real or not 1e-12 < state.error < 1 - 1e-12:
            return []
        return [worked("α", self.odds(self.error(state)), settled(state.alpha, 1))]

    def odds(self, error: str) -> str:
        return f"½ × ln((1 − {error}) / {error})" + f" + ½ × ln({self.K} − 1)" * (self.K > 2)

    def error(self, state: Round) -> str:
        """ε, with the digits that it takes to work out α."""
        if not (alpha := settled(state.alpha, 1)):
            return num(state.error)
        return num(state.error, enough_digits(lambda d: self.odds(num(state.error, d)), alpha))

    def tallied(self, before: list[float], after: list[float]) -> list[Line]:
        leading = sorted(range(self.K), key=lambda c: -after[c])[:4]

        def line(c: int) -> Line:
            old, new, total = (settled(v, 1) for v in (before[c], after[c] - before[c], after[c]))
            written = checkable(lambda d: f"{num(old, d)} + {operand(num(new, d))}", total)
            return worked(self.data.classes[c], written, total, group=c, strong=c == leading[0])

        return [remark("Votes before this round, plus this round's:"), *map(line, sorted(leading))]

    def reweighted(self, state: Round, i: int, at: int) -> list[Line]:
        member = self.members[state.round - 1]
        votes = member.votes[:, member.tree.leaves(self.data.X[i][None])[0]]
        power = settled(-2 * (votes[self.classes.of(i)] - votes.mean()), 1)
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
