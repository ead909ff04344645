"""k-nearest neighbours: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.knn import Model, NeighbourVote, Poll, weigh
from algos.parts.neighbours.nearest_rows import TIE
from algos.parts.numbers.distances import distances
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, operand, remark, summed, worked
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.shared_words import shared_words
from stepmine.lessons.neighbours.measure import distance_line, listed
from viz.scene import Line
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.knn.lesson import Knn

SCORED = ("vary", "done")  # the steps at which every row is predicted


class Ballot:
    """How one case's neighbours decide it.

    `rows` (k,) are places among the training rows, nearest first, at `lengths` (k,).
    """

    def __init__(
        self, split: Classes | Responses, model: Model, rows: Ints, lengths: Floats
    ) -> None:
        self.split, self.model, self.rows, self.lengths = split, model, rows, lengths
        self.say = weigh(lengths[None], model.weights)[0]
        self.prediction = float(model.decide(rows[None], lengths[None])[0])
        self.matched = model.weights != "uniform" and bool(lengths[0] == 0)
        self.by_distance = model.weights == "inverse-square" and not self.matched
        self.votes = np.empty(0)
        if isinstance(model, NeighbourVote):
            self.votes = model.votes(rows[None], lengths[None])[0]

    @property
    def answer(self) -> str:
        if isinstance(self.split, Classes):
            return self.split.name(int(self.prediction))
        return self.split.value(self.prediction)

    @property
    def tied(self) -> bool:
        most = self.votes.max(initial=0)
        return bool(most > 0 and np.count_nonzero(self.votes >= most * (1 - TIE)) > 1)

    def weight(self, j: int) -> str:
        if not self.by_distance:
            return num(self.say[j])
        length = num(self.lengths[j])
        return f"1/({length})²" if "e" in length else f"1/{length}²"

    def target(self, j: int) -> str:
        """The j-th neighbour's class or response."""
        own = self.model.y[self.rows[j]]
        if isinstance(self.split, Classes):
            return self.split.name(int(own))
        return self.split.value(float(own))

    def lines(self) -> list[Line]:
        if not self.say.any():
            group = int(self.prediction) if len(self.votes) else None
            said = f"No row is at distance 0. The guess is {self.answer}."
            return [Line("", said, group=group, strong=True)]
        only = [remark("Only rows at distance 0 have a say.")] * self.matched
        return only + (self.tallies() if len(self.votes) else self.mean())

    def tallies(self) -> list[Line]:
        assert isinstance(self.split, Classes)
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
            name = self.split.name(c)
            lines.append(worked(name, written, self.votes[c], group=c, strong=c == winner))
        return lines + [remark("A tie: the nearest of their rows decides.")] * self.tied

    def mean(self) -> list[Line]:
        assert isinstance(self.split, Responses)
        say, y = self.say[self.say > 0], self.model.y[self.rows][self.say > 0]
        shown, lines = 3 if self.by_distance else MAX_TERMS + 1, []
        terms = [operand(self.split.value(float(v))) for v in y[:shown]]
        if self.by_distance:
            terms = [f"{num(w, 3)} × {term}" for w, term in zip(say, terms, strict=False)]
            weights = summed([self.weight(j) for j in range(len(terms))], float(say[shown:].sum()))
            lines.append(worked("weights", weights, float(say.sum())))
        written = f"({summed(terms, float(say[shown:] @ y[shown:]))}) / {num(say.sum())}"
        lines.append(worked("mean", written, self.prediction, result=self.answer, strong=True))
        rest = f"The last term sums the other {counted(len(y) - shown, 'neighbour')}."
        return lines + [remark(rest)] * (len(y) > shown)


def distance(lesson: "Knn", i: int, name: str = "", strong: bool = False) -> Line:
    """From the new case to row i."""
    group = lesson.rows.of(i) if isinstance(lesson.rows, Classes) else None
    name, x = name or lesson.plane.row(i), lesson.data.X[i]
    return distance_line(
        lesson.plane, name, lesson.query, x, lesson.metric, group=group, strong=strong
    )


def footnote(lesson: "Knn") -> list[Line]:
    return [] if lesson.metric == "cosine" else lesson.plane.footnote()


def why_near(lesson: "Knn", x: Floats, rows: Ints) -> list[Line]:
    return shared_words(lesson.data, x, lesson.rows.X[rows].mean(axis=0), "its neighbours")


def nearest_lines(lesson: "Knn", now: Poll) -> list[Line]:
    rows, most = lesson.rows.train[now.rows].tolist(), listed(lesson.plane)
    between = len(rows) - most
    shown = rows if between <= 1 else [*rows[: most - 1], rows[-1]]
    lines = [distance(lesson, i) for i in shown]
    lines[-1:-1] = [remark(f"… {between} more …")] * (between > 1)
    return lines + (why_near(lesson, lesson.query, now.rows) or footnote(lesson))


def case_lines(lesson: "Knn", step: Step[Poll]) -> list[Line]:
    if step.label == "store":
        return [remark("Nothing has been worked out yet.")]
    if step.label == "measure":
        first = lesson.rows.train[: listed(lesson.plane)].tolist()
        more = [remark("… and so on, for every training row.")] * (len(lesson.rows.y) > len(first))
        return [*(distance(lesson, i) for i in first), *footnote(lesson), *more]
    if step.label == "nearest":
        return nearest_lines(lesson, step.state)
    return [*why_near(lesson, lesson.query, step.state.rows), *lesson.ballot(step.state).lines()]


def part_played(lesson: "Knn", step: Step[Poll], i: int) -> list[Line]:
    """Row i's part in deciding the new case."""
    now, place = step.state, lesson.rows.place(i)
    if place is None:
        return [remark("A test row is not stored, so it is never a neighbour.")]
    if step.label == "store":
        return [remark("It is stored as it is.")]
    lines = [distance(lesson, i, "distance"), *footnote(lesson)]
    if step.label == "measure":
        return lines
    if place not in now.rows:
        nearest = "the nearest" if now.k == 1 else f"among the nearest {now.k}"
        return [*lines, remark(f"It is not {nearest}, so it has no say.")]
    j, ballot = now.rows.tolist().index(place), lesson.ballot(now)
    lines.append(remark(f"It is neighbour {j + 1} of {now.k}."))
    if step.label != "nearest" and ballot.by_distance:
        lines.append(worked("weight", ballot.weight(j), ballot.say[j], strong=True))
    elif step.label != "nearest":
        lines.append(remark(f"Its weight is {ballot.weight(j)}."))
    return lines


def own_ballots(lesson: "Knn", i: int) -> Iterator[Ballot | None]:
    """Row i's own neighbours, at the steps that score every row."""
    table = distances(lesson.data.X[i][None], lesson.model.X, lesson.metric)
    for step in lesson.recording.steps:
        if step.label in SCORED:
            rows, lengths = lesson.model.closest(table, step.state.k)
            yield Ballot(lesson.rows, lesson.model, rows[0], lengths[0])
        else:
            yield None


def working(lesson: "Knn", x: Floats, i: int | None) -> Iterator[list[Line]]:
    if i is None:
        yield from (case_lines(lesson, step) for step in lesson.recording.steps)
        return
    for step, own in zip(lesson.recording.steps, own_ballots(lesson, i), strict=True):
        if own is None:
            yield part_played(lesson, step, i)
        else:
            itself = ", itself included" * (lesson.rows.place(i) in own.rows.tolist())
            first = remark(f"Its own neighbours, with k = {len(own.rows)}{itself}:")
            yield [first, *why_near(lesson, x, own.rows), *own.lines()][:6]
