"""k-nearest neighbours: a new case, its neighbours and their vote, then the regions over k."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.knn import (
    PSEUDOCODE,
    Model,
    NeighbourMean,
    NeighbourVote,
    Poll,
    average,
    knn,
    order_decides,
    vote,
    weigh,
)
from algos.parts.neighbours.nearest_rows import TIE
from algos.parts.neighbours.query_distances import (
    cosine,
    euclidean,
    hamming,
    manhattan,
    nearest_first,
)
from algos.parts.numbers.distances import distances
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.axes import measured
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.neighbours._measure import distance_line, listed
from stepmine.lessons.neighbours._survey import Survey
from stepmine.lessons.neighbours.knn._ballot import Ballot
from stepmine.lessons.neighbours.knn._knn_text import formulas
from stepmine.lessons.neighbours.knn._scatter import Scatter
from stepmine.lessons.neighbours.knn._table import DistanceTable
from stepmine.lessons.neighbours.knn.text import TEXT
from viz import theme
from viz.scene import Curve, Frame, Line, Panels, Question, Series, Working
from viz.text import bold, num, percent

DECIDED = ("vote", "average", "vary", "done")


class Knn(Lesson[Poll, Model]):
    id = "knn"
    text = TEXT
    needs = Needs("classify", distances=True, case=True)
    task_key = "task"
    defaults = {"data": "moons"}
    functions = (
        knn,
        euclidean,
        manhattan,
        cosine,
        hamming,
        nearest_first,
        NeighbourVote.decide,
        NeighbourMean.decide,
        weigh,
        vote,
        average,
    )
    inputs = "lesson.shared.X, lesson.shared.y, rng, lesson.case.x"
    printed = "result.predict(lesson.case.x[None])"
    pseudocode = PSEUDOCODE
    hint = "Drag or type the new case · click a point to follow it"
    actions = {
        "store": "store",
        "measure": "measure",
        "nearest": "take the nearest",
        "vote": "vote",
        "average": "average",
        "vary": "try another k",
        "done": "finish",
    }

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """Hamming distance compares categories themselves, and does not care about scale."""
        needs = replace(cls.needs, task=settings["task"])
        hamming = settings["distance"] == "hamming"
        return replace(needs, categories="keep", distances=False) if hamming else needs

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, int(data.train.sum()) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        X, k, metric = data.X[data.train], settings["k"], settings["distance"]
        if data.y is not None and order_decides(X, data.y[data.train], k, metric):
            return {} if settings["shuffle"] else {"seed": "The rows are not shuffled."}
        return dict.fromkeys(("shuffle", "seed"), "The order of these rows does not decide votes.")

    def prepare(self) -> None:
        assert self.case
        kind = Classes if self.params["task"] == "classify" else Responses
        self.shared: Classes | Responses = kind(self.data, self.settings["axes"], self.sampler)
        self.plane, self.query, self.metric = (
            self.shared.plane,
            self.case.x,
            self.params["distance"],
        )
        if isinstance(self.shared, Responses):
            self.shared.include(self.query, float(self.shared.y.mean()))
        else:
            self.plane.include(self.query[None])

    def steps(self, rng: Generator) -> Steps[Poll, Model]:
        return knn(self.shared.X, self.shared.y, rng, self.query, **self.params)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.data, self.recording.result, self.sampler)

    @cached_property
    def picture(self) -> Scatter | DistanceTable:
        assert self.case
        kind = Scatter if measured(self.data) else DistanceTable
        return kind(self.shared, self.case, self.recording.result, self.recording.steps)

    @property
    def shuffled(self) -> bool:
        return self.recording.result.order is not None

    def ballot(self, now: Poll) -> Ballot:
        return Ballot(self.shared, self.recording.result, now.rows, now.distances[now.rows])

    def left_out(self, now: Poll) -> int:
        """How many rows are as near as the k-th, but are not neighbours."""
        reach = now.distances[now.rows[-1]] * (1 + TIE)
        return int(np.count_nonzero(now.distances <= reach)) - now.k

    def panels(self) -> Panels:
        return self.picture.panels()

    def frames(self) -> Iterator[Frame]:
        for step in self.recording.steps:
            ballot = self.ballot(step.state) if step.label in DECIDED else None
            name = {"vary": "Compare", "done": "Result"}.get(step.label, step.label.capitalize())
            heading = name + f" · k = {step.state.k}" * (len(step.state.rows) > 0)
            scene = self.picture.marks(step, ballot)
            yield Frame(heading, self.sentence(step), scene, self.picture.legend())

    def scores(self, step: Step[Poll]) -> dict[str, float]:
        if step.label not in ("vary", "done"):
            return {}
        return self.survey.scores(step.state.k if step.label == "vary" else None)

    def sentence(self, step: Step[Poll]) -> str:
        now, rows = step.state, counted(len(self.shared.y), "training row")
        match step.label:
            case "store":
                return (
                    f"Nothing is fitted: the model is the {bold(rows)}. The work starts with a "
                    "new case."
                )
            case "measure":
                low, high = (bold(num(v, 3)) for v in (now.distances.min(), now.distances.max()))
                return (
                    f"The new case is measured against all {rows}. Distances run from {low} "
                    f"to {high}."
                )
            case "nearest":
                reach = bold(num(now.distances[now.rows[-1]], 3))
                text = f"The {bold(now.k)} nearest rows are within {reach} of the new case."
                if now.k == 1:
                    text = f"The nearest row is {reach} from the new case."
                if tied := self.left_out(now):
                    left = counted(tied, "row" if self.shuffled else "later row")
                    text += f" A {bold('tie')} at that distance leaves out {left}."
                return text
            case "vote" | "average":
                return self.ballot(now).sentence()
        scores, names = self.scores(step), {"train": "training", "test": "test"}
        start = f"With {bold(f'k = {now.k}')} the new case gets {bold(self.ballot(now).answer)}."
        if isinstance(self.shared, Responses):
            fits = [
                f"{bold(num(scores[f'{p}_r2'], 3))} on {n}"
                for p, n in names.items()
                if f"{p}_r2" in scores
            ]
            return f"{start} R² is {' and '.join(fits)} rows."
        wrong = [
            f"{bold(percent(1 - scores[f'{part}_accuracy']))} of {name}"
            for part, name in names.items()
            if f"{part}_accuracy" in scores
        ]
        return f"{start} The model gets {' and '.join(wrong)} rows wrong."

    def curve(self) -> Curve:
        """The result's k is a level line, not a last point, which would read as the largest k."""
        steps, voting = self.recording.steps, isinstance(self.shared, Classes)
        tried = [step.state.k for step in steps if step.label == "vary"]

        def errors(part: str, scores: list[dict[str, float]]) -> list[float | None]:
            key = f"{part}_accuracy" if voting else f"{part}_mse"
            return [(1 - s[key] if voting else s[key]) if key in s else None for s in scores]

        scores = [{} if tried and step.label == "done" else self.scores(step) for step in steps]
        series = [Series("training", errors("train", scores), percent=voting)]
        if len(self.shared.test):
            series.append(Series("test", errors("test", scores), theme.colour(5), percent=voting))
        title = "Error rate" if voting else "MSE"
        if not tried:
            return Curve(title, series)
        chosen = self.scores(steps[-1])
        level = [chosen if step.label in ("vary", "done") else {} for step in steps]
        name, part = (
            f"{series[-1].name} at k = {self.params['k']}:",
            "test" if series[1:] else "train",
        )
        series.append(Series(name, errors(part, level), theme.MUTED, True, voting))
        return Curve(f"{title} at k = {', '.join(map(str, tried))}", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.metric, self.params["weights"], self.params["task"], self.shuffled)

    def distance(self, i: int, name: str = "", strong: bool = False) -> Line:
        """From the new case to row i."""
        group = self.shared.of(i) if isinstance(self.shared, Classes) else None
        name, x = name or self.plane.row(i), self.data.X[i]
        return distance_line(
            self.plane, name, self.query, x, self.metric, group=group, strong=strong
        )

    def footnote(self) -> list[Line]:
        return [] if self.metric == "cosine" else self.plane.footnote()

    def nearest_lines(self, now: Poll) -> list[Line]:
        rows = self.shared.train[now.rows].tolist()
        if len(rows) <= listed(self.plane) + 1:
            return [*map(self.distance, rows), *self.footnote()]
        first, between = (
            map(self.distance, rows[: listed(self.plane) - 1]),
            len(rows) - listed(self.plane),
        )
        return [*first, remark(f"… {between} more …"), self.distance(rows[-1]), *self.footnote()]

    def explain_case(self, case: Case) -> Iterator[Working]:
        for step in self.recording.steps:
            if step.label == "store":
                lines = [remark("Nothing has been worked out yet.")]
            elif step.label == "measure":
                lines = [
                    *map(self.distance, self.shared.train[: listed(self.plane)].tolist()),
                    *self.footnote(),
                ]
                lines += [remark("… and so on, for every training row.")] * (
                    len(self.shared.y) > listed(self.plane)
                )
            elif step.label == "nearest":
                lines = self.nearest_lines(step.state)
            else:
                lines = self.ballot(step.state).lines()
            yield Working(case.title, lines)

    def explain(self, i: int) -> Iterator[Working]:
        shared, model = self.shared, self.recording.result
        if isinstance(shared, Responses):
            title = shared.title(i)
        else:
            where = self.plane.title(i) if isinstance(self.picture, Scatter) else self.plane.row(i)
            title = f"{where}, {shared.name(shared.of(i))}" + " (test)" * (shared.place(i) is None)
        table = distances(self.data.X[i][None], model.X, self.metric)
        for step in self.recording.steps:
            own = None
            if step.label in ("vary", "done"):
                rows, lengths = model.closest(table, step.state.k)
                own, itself = rows[0], ", itself included" * (shared.place(i) in rows[0].tolist())
                lines = [remark(f"Its own neighbours, with k = {len(own)}{itself}:")]
                lines += Ballot(shared, model, own, lengths[0]).lines()[:5]
            else:
                lines = self.part_played(step, i)
            yield Working(title, lines, self.picture.pointed(step, i, own))

    def part_played(self, step: Step[Poll], i: int) -> list[Line]:
        """Row i's part in deciding the new case."""
        now, place = step.state, self.shared.place(i)
        if place is None:
            return [remark("A test row is not stored, so it is never a neighbour.")]
        if step.label == "store":
            return [remark("It is stored as it is.")]
        lines = [self.distance(i, "distance"), *self.footnote()]
        if step.label == "measure":
            return lines
        if place not in now.rows:
            nearest = "the nearest" if now.k == 1 else f"among the nearest {now.k}"
            return [*lines, remark(f"It is not {nearest}, so it has no say.")]
        j, ballot = now.rows.tolist().index(place), self.ballot(now)
        lines.append(remark(f"It is neighbour {j + 1} of {now.k}."))
        if step.label != "nearest" and ballot.by_distance:
            lines.append(worked("weight", ballot.weight(j), ballot.say[j], strong=True))
        elif step.label != "nearest":
            lines.append(remark(f"Its weight is {ballot.weight(j)}."))
        return lines

    def question(self, before: Step[Poll], step: Step[Poll]) -> Question | None:
        now = step.state
        # With more features than are drawn, the nearest row cannot be told from a scatter plot.
        if step.label == "nearest" and (self.plane.d <= 2 or not isinstance(self.picture, Scatter)):
            rows = self.shared.train[now.distances <= now.distances.min() * (1 + TIE)]
            return Question(
                "pick",
                f"Click the training row that is {bold('nearest')} to the new case.",
                self.items()[rows].tolist(),
                f"It is {self.plane.row(rows[0])}"
                + ", among others as near." * (len(rows) > 1)
                + "." * (len(rows) == 1),
                [self.distance(rows[0], strong=True)],
            )
        if step.label not in ("vote", "average"):
            return None
        ballot = self.ballot(now)
        prompt = f"What will be {bold('predicted')} for the new case?"
        solution, lines = f"It gets {ballot.answer}.", ballot.lines()
        if step.label == "vote":
            return Question(
                "choice",
                prompt,
                [int(now.prediction)],
                solution,
                lines,
                options=self.data.classes,
                given=ballot.facts() * ballot.by_distance,
            )
        near, nearest = 0.01 * float(np.ptp(self.shared.y)), float(self.shared.y[now.rows[0]])
        wrong = [nearest] * (not np.isclose(nearest, now.prediction))
        return Question(
            "number",
            prompt,
            [now.prediction],
            solution,
            lines,
            [near],
            given=ballot.facts(),
            wrong=wrong,
        )

    def fitted(self, step: Step[Poll]) -> list[Rows]:
        now, n = step.state, len(self.shared.y)
        model = [["The model", ""], ["training rows stored", f"{n:,}"], ["k", str(now.k)]]
        if not len(now.rows):
            return [model]
        ballot, rows = self.ballot(now), self.shared.train[now.rows].tolist()
        return [
            model,
            [["Neighbour of the new case", "distance", "weight", str(self.data.target)]]
            + [
                [
                    self.plane.row(i),
                    num(ballot.lengths[j], 5),
                    num(ballot.say[j], 5),
                    ballot.target(j),
                ]
                for j, i in enumerate(rows)
            ],
        ]

    def outcome(self) -> Outcome:
        name = "baseline_accuracy" if isinstance(self.shared, Classes) else "baseline_mse"
        return self.survey.outcome({name: self.shared.baseline()})

    def notes(self) -> list[str]:
        notes = self.picture.notes() + self.survey.notes()
        if self.shuffled:
            said = "The table is sorted by class and ties abound, so a shuffle settles them."
            notes.append(Offer(said, "Take the earlier rows", {"shuffle": "false"}))
        if self.metric == "hamming" and isinstance(self.picture, Scatter):
            notes.append("Hamming distance only asks whether two numbers are exactly equal.")
        if self.metric == "cosine" and not (self.query.any() and self.data.X.any(axis=1).all()):
            notes.append("A row of zeros has no direction; its cosine distance is taken as 1.")
        return notes
