"""How one case's neighbours decide it, in words and in arithmetic."""

import numpy as np

from algos.core.arrays import Floats, Ints
from algos.knn import Model, NeighbourVote, weigh
from algos.parts.neighbours.nearest_rows import TIE
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, operand, remark, summed, worked
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.responses import Responses
from viz.scene import Line
from viz.text import bold, num


class Ballot:
    """`rows` (k,) are places among the training rows, nearest first, at `lengths` (k,)."""

    def __init__(
        self, shared: Classes | Responses, model: Model, rows: Ints, lengths: Floats
    ) -> None:
        self.shared, self.model, self.rows, self.lengths = shared, model, rows, lengths
        self.say = weigh(lengths[None], model.weights)[0]
        self.prediction = float(model.decide(rows[None], lengths[None])[0])
        self.matched = model.weights != "uniform" and bool(lengths[0] == 0)
        self.by_distance = model.weights == "inverse-square" and not self.matched
        self.votes = np.empty(0)
        if isinstance(model, NeighbourVote):
            self.votes = model.votes(rows[None], lengths[None])[0]

    @property
    def answer(self) -> str:
        if isinstance(self.shared, Classes):
            return self.shared.name(int(self.prediction))
        return self.shared.value(self.prediction)

    @property
    def tied(self) -> bool:
        most = self.votes.max(initial=0)
        return bool(most > 0 and np.count_nonzero(self.votes >= most * (1 - TIE)) > 1)

    def sentence(self) -> str:
        k, answer = len(self.rows), bold(self.answer)
        if not self.say.any():
            guess = "the commonest class" if len(self.votes) else "the mean of all"
            return (
                f"{bold('No stored row matches')}, so a rote learner can only guess {guess}, "
                f"{answer}."
            )
        if k == 1:
            return f"The one neighbour decides alone, so the prediction is {answer}."
        voters = counted(k, "neighbour")
        if self.matched:
            voters = counted(int(self.say.sum()), "row") + " at distance 0"
        if not len(self.votes):
            mean = "mean, weighted by 1/d²," if self.by_distance else "mean"
            return f"The {mean} of the {voters} is {answer}. That is the prediction."
        won, total = num(self.votes.max(), 3), num(self.votes.sum(), 3)
        if self.tied:
            return (
                f"The vote is {bold('tied')} at {won} each. Of the tied classes, {answer} has the "
                "first neighbour in order of distance, so it wins."
            )
        if self.by_distance:
            return f"Weighted by 1/d², {answer} gets {bold(won)} of the total {total} and wins."
        return (
            f"Of the {voters}, {bold(won)} {'votes' if won == '1' else 'vote'} for {answer}, "
            "which wins."
        )

    def weight(self, j: int) -> str:
        if not self.by_distance:
            return num(self.say[j])
        length = num(self.lengths[j])
        return f"1/({length})²" if "e" in length else f"1/{length}²"

    def target(self, j: int) -> str:
        """The j-th neighbour's class or response."""
        own = self.model.y[self.rows[j]]
        if isinstance(self.shared, Classes):
            return self.shared.name(int(own))
        return self.shared.value(float(own))

    def facts(self) -> list[Line]:
        """All that the prediction takes: the first few neighbours, and the rest's sums."""
        if not (count := int(np.count_nonzero(self.say))):
            mean = not len(self.votes)
            return [remark(f"No row matches; the mean of all is {self.answer}.")] * mean
        shown = 3 if self.by_distance else MAX_TERMS + 1
        each = [
            self.target(j) + f" at distance {num(self.lengths[j])}" * self.by_distance
            for j in range(min(count, shown))
        ]
        lines = [
            remark(f"The neighbours' {self.shared.data.target}, nearest first: {'; '.join(each)}.")
        ]
        if count <= shown:
            return lines
        say, y = self.say[shown:count], self.model.y[self.rows[shown:count]]
        if len(self.votes):
            totals = np.bincount(y, say)
            assert isinstance(self.shared, Classes)
            each = [
                f"{num(totals[c])} for {self.shared.name(c)}"
                for c in np.flatnonzero(totals).tolist()
            ]
            return [*lines, remark(f"The others weigh {', '.join(each)}.")]
        said = f"The other {count - shown} add up to {num(float(say @ y))}"
        weighted = f" once weighted, and weigh {num(float(say.sum()))}" * self.by_distance
        return [*lines, remark(f"{said}{weighted}.")]

    def lines(self) -> list[Line]:
        if not self.say.any():
            group = int(self.prediction) if len(self.votes) else None
            said = f"No row is at distance 0. The guess is {self.answer}."
            return [Line("", said, group=group, strong=True)]
        only = [remark("Only rows at distance 0 have a say.")] * self.matched
        return only + (self.tallies() if len(self.votes) else self.mean())

    def tallies(self) -> list[Line]:
        assert isinstance(self.shared, Classes)
        lines, shown = [], 3 if self.by_distance else 9
        winner = int(self.prediction)
        leaders = sorted(
            np.flatnonzero(self.votes).tolist(), key=lambda c: (c != winner, -self.votes[c])
        )
        for c in sorted(leaders[:4]):
            own = np.flatnonzero((self.model.y[self.rows] == c) & (self.say > 0))
            terms = [self.weight(j) for j in own[:shown]]
            written = summed(terms, float(self.say[own[shown:]].sum()))
            if len(own) > shown and not self.by_distance:
                written = f"{len(own)} × 1"
            name = self.shared.name(c)
            lines.append(worked(name, written, self.votes[c], group=c, strong=c == winner))
        return lines + [remark("A tie: the nearest of their rows decides.")] * self.tied

    def mean(self) -> list[Line]:
        assert isinstance(self.shared, Responses)
        say, y = self.say[self.say > 0], self.model.y[self.rows][self.say > 0]
        shown, lines = 3 if self.by_distance else MAX_TERMS + 1, []
        terms = [operand(self.shared.value(float(v))) for v in y[:shown]]
        if self.by_distance:
            terms = [f"{num(w, 3)} × {term}" for w, term in zip(say, terms, strict=False)]
            weights = summed([self.weight(j) for j in range(len(terms))], float(say[shown:].sum()))
            lines.append(worked("weights", weights, float(say.sum())))
        written = f"({summed(terms, float(say[shown:] @ y[shown:]))}) / {num(say.sum())}"
        lines.append(worked("mean", written, self.prediction, result=self.answer, strong=True))
        rest = f"The last term sums the other {counted(len(y) - shown, 'neighbour')}."
        return lines + [remark(rest)] * (len(y) > shown)
