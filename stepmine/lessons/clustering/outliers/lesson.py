"""Outliers: circles that grow with distance, a fence that closes in, and the ranking."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.kmeans import sse
from algos.outliers import PSEUDOCODE, Screening, median_distance, outliers, own_distances, refit
from algos.parts.clusters.new_rows import Fenced
from algos.parts.clusters.partitions import SEARCH_ROWS
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.clustering._centroids import small_centres, with_search_note
from stepmine.lessons.clustering.outliers._ranking import RANKING, UNSCORED, Ranking
from stepmine.lessons.clustering.outliers.text import TEXT
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.clusters import cluster_counts, clustered, letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks, theme
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Row, Series, Working
from viz.table import table_panel
from viz.text import bold, letter, num, percent

SMALL = 0.03  # a cluster with no more than this share of the rows may itself be outliers


class Outliers(Lesson[Screening, Screening]):
    id = "outliers"
    text = TEXT
    needs = Needs("cluster", distances=True)
    file_defaults = {"restarts": "20"}
    functions = (outliers, sse, own_distances, median_distance, refit)
    printed = "result.ranking[: result.flagged], result.refitted, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "cluster": "cluster",
        "measure": "measure distances",
        "lower": "lower the threshold",
        "refit": "refit without them",
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        keys = ("median", "start", "restarts", *["seed"] * (len(data.X) <= SEARCH_ROWS))
        return dict.fromkeys(keys, "There is only one cluster.") if settings["k"] == 1 else {}

    def prepare(self) -> None:
        self.data = with_search_note(self.data)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.k: int = self.params["k"]

    @property
    def scores(self) -> Floats:
        assert self.recording.result.scores is not None
        return self.recording.result.scores

    @property
    def ranking(self) -> Ints:
        assert self.recording.result.ranking is not None
        return self.recording.result.ranking

    def panels(self) -> Panels:
        ranking = table_panel(RANKING, "Rows by score")
        return Row(self.plane.panel(equal=True), ranking, shares=(7, 3))

    def frames(self) -> Iterator[Frame]:
        plane, found = self.plane, self.recording.result.clustering
        names = [f"cluster {name}" for name in letters(self.k)]
        radius = marks.point_radius(len(plane.x))
        reach = max(float(self.scores.max()), self.params["threshold"])
        largest = min(7.5, 20 / radius)
        size = (32 * (0.4 + (largest - 0.4) * self.scores[plane.shown] / reach)).astype(np.uint8)
        plain = plane.points(found.labels, names=names)
        ranks, row_labels = self.ranking.argsort()[plane.shown], plane.row_labels()
        sizes = np.bincount(found.labels, minlength=self.k).tolist()
        keys = [Key(f"{letter(j)} {count:,}", j) for j, count in enumerate(sizes)]
        # One shape for all clusters, so that sizes can be compared.
        rgb = theme.palette(self.k).T.astype(np.uint8)[:, found.labels[plane.shown]]
        circles = plane.points(size=size, rgb=rgb)
        view = Ranking(plane, self.scores, self.ranking)
        for before, step in self.pairs():
            state, legend = step.state, list(keys)
            if state.scores is None:
                scene = [plain, UNSCORED, *row_labels]
            else:
                scene = [circles, *view.listed(state, self.digits(state))]
                scene += view.named(state, radius * size / 32, ranks)
            if state.threshold is not None:
                scene[0] = circles | {
                    "ringed": np.flatnonzero(ranks < state.flagged).astype(np.uint32)
                }
                legend.append(Key("flagged", swatch="ring"))
                if plane.d <= 2:
                    scene += view.fences(state)
                    legend.append(Key("threshold", swatch="dashed"))
            centres, crosses = plane.project(found.centroids), []
            if state.refitted is not None:
                old, centres = centres, plane.project(state.refitted)
                scene.append(marks.segments(np.hstack([old, centres]), width=3))
                left = old[(old != centres).any(axis=1)]
                crosses = [marks.crosses(left[:, 0], left[:, 1], 15)]
                legend += [Key("× before the refit", swatch="none")] * bool(len(left))
            scene += [small_centres(centres, 0.7), *crosses]
            heading = step.label.capitalize()
            if step.label == "lower":
                heading = f"Threshold {num(state.threshold or 0, self.digits(state))}"
            yield Frame(heading, self.sentence(before, step), scene, legend)

    def sentence(self, before: Step[Screening], step: Step[Screening]) -> str:
        state, first = step.state, int(self.ranking[0])
        if step.label == "cluster":
            return (
                f"k-means forms {bold(counted(self.k, 'cluster'))}. Every point must join one, "
                "however far away it lies."
            )
        if step.label == "measure":
            return (
                "A point's score is its distance to its centroid over the median distance. The "
                f"highest is {bold(self.plane.row(first))}, at {bold(num(self.scores[first], 3))}."
            )
        level = bold(num(state.threshold or 0, self.digits(state)))
        if not state.flagged:
            if step.label == "refit":
                return f"{bold('Nothing was flagged')}, so the centroids stay where they are."
            return f"{bold('No point')} scores above {level}."
        flagged = bold(counted(state.flagged, "point"))
        if step.label == "lower":
            last = int(self.ranking[state.flagged - 1])
            return (
                f"A threshold of {level} flags {flagged}, "
                f"{percent(state.flagged / len(self.scores))} "
                f"of all. The latest is {self.plane.row(last)}, at "
                f"{num(self.scores[last], self.digits(state))}."
            )
        j, pull = self.most_pulled()
        again = f"The means are taken again, without the {flagged} flagged."
        if pull == 0:
            return f"{again} No centroid moves."
        moves = "moves most" if self.k > 1 else "moves back"
        return f"{again} {bold(letter(j))} {moves}: it had been pulled by {bold(num(pull, 3))}."

    def digits(self, state: Screening) -> int:
        """Enough to tell the threshold from the scores on either side of it."""
        near = self.scores[self.ranking[max(state.flagged - 1, 0) : state.flagged + 1]]
        for digits in range(3, 7):
            if num(state.threshold or 0, digits) not in {num(score, digits) for score in near}:
                break
        return digits

    def most_pulled(self) -> tuple[int, float]:
        result = self.recording.result
        assert result.refitted is not None
        pulls = np.linalg.norm(result.refitted - result.clustering.centroids, axis=1)
        return int(pulls.argmax()), float(pulls.max())

    def curve(self) -> Curve:
        return Curve(
            "Points flagged", [Series("", [s.state.flagged for s in self.recording.steps])]
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        among = "all points" if self.params["median"] == "all" else "the points of its cluster"
        return {
            "cluster": (
                r"E = \sum_j \sum_{i \in C_j} \|x_i - c_j\|^2",
                "Distances are squared, so one far point can outweigh many near ones.",
            ),
            "measure": (
                r"d_i = \|x_i - c_{\text{own}}\| \qquad s_i = \frac{d_i}{\text{median } d}",
                f"The median is over {among}, leaving out distances of 0.",
            ),
            "lower": (
                r"\text{flag } i \text{ if } s_i > t",
                "A wide gap in the ranking is a natural place for the threshold t.",
            ),
            "refit": (
                r"c_j = \frac{1}{|K_j|} \sum_{i \in K_j} x_i",
                "K holds the cluster's points that were not flagged. Scores are not worked "
                "out again.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        found = self.recording.result.clustering
        j = int(found.labels[i])
        for step in self.recording.steps:
            state = step.state
            lines = self.scored(state, i) if state.refitted is None else self.refitted(state, j)
            centroids = found.centroids if state.refitted is None else state.refitted
            yield Working(
                self.plane.title(i),
                lines,
                self.plane.rays(i, self.plane.project(centroids[[j]]), 0),
            )

    def scored(self, state: Screening, i: int) -> list[Line]:
        j, x = int(state.clustering.labels[i]), self.data.X[i]
        centroid = state.clustering.centroids[j]
        distance = float(np.linalg.norm(x - centroid)) if self.scores[i] else 0.0
        lines = [
            worked(
                f"to {letter(j)}", f"√({self.plane.difference(x, centroid)})", distance, group=j
            ),
            *self.plane.footnote(),
        ]
        if state.units is not None:
            ratio = f"{num(distance)} / {num(state.units[j])}"
            lines.append(worked("distance / median", ratio, self.scores[i], strong=True))
            place = f"It ranks {int((self.ranking == i).argmax()) + 1:,} of {len(self.ranking):,}"
            if state.threshold is not None:
                place += f", and is {'not ' * bool(self.scores[i] <= state.threshold)}flagged"
            lines.append(remark(place + "."))
        return lines

    def refitted(self, state: Screening, j: int) -> list[Line]:
        assert state.refitted is not None
        X, labels, flagged = self.data.X, state.clustering.labels, self.ranking[: state.flagged]
        every, lost = X[labels == j], X[flagged[labels[flagged] == j]]
        if len(lost) == len(every):
            return [remark(f"All of {letter(j)} is flagged, so its centroid stays.")]
        lines = [remark(f"{letter(j)}'s sum and count, less those of its flagged points:")]
        for f, result in enumerate(self.plane.written(state.refitted[j])):
            whole, part = (self.plane.value(f, points[:, f].sum()) for points in (every, lost))
            expression = f"({whole} − {operand(part)}) / ({len(every)} − {len(lost)})"
            lines.append(
                worked(self.data.names[f], expression, state.refitted[j, f], result=result, group=j)
            )
        return lines

    def question(self, before: Step[Screening], step: Step[Screening]) -> Question | None:
        state, plane = step.state, self.plane
        if step.label == "measure":
            first = int(self.ranking[0])
            return Question(
                "pick",
                f"Click the point that will get the {bold('highest outlier score')}.",
                self.items()[self.scores == self.scores[first]].tolist(),
                f"It is {plane.row(first)}, with {num(self.scores[first], 3)}.",
                self.scored(state, first),
            )
        if step.label == "refit" and self.k > 1 and self.most_pulled()[1] > 0:
            j, pull = self.most_pulled()
            return Question(
                "choice",
                f"Which centroid will {bold('move most')} without the flagged points?",
                [j],
                f"{letter(j)} moves by {num(pull, 3)}.",
                self.refitted(state, j),
                options=letters(self.k),
            )
        return None

    def outcome(self) -> Outcome:
        result = self.recording.result
        found = result.clustering
        labels = found.labels.copy()
        labels[self.ranking[: result.flagged]] = -1
        metrics = {"outliers": result.flagged, "sse": found.error}
        columns = {"outlier score": self.scores, "outlier rank": self.ranking.argsort() + 1}
        assert result.units is not None
        model = Fenced(found.centroids, result.units, self.params["threshold"])
        return clustered(self.data, labels, self.k, found.converged, metrics, columns, model)

    def fitted(self, step: Step[Screening]) -> list[Rows]:
        state, names = step.state, letters(self.k)
        tables = by_feature("Centroids", self.data, names, state.clustering.centroids)
        if state.units is not None:
            tables.append(
                numbers_table("Unit of the scores", ["median distance"], names, state.units)
            )
        if state.refitted is not None:
            tables += by_feature("Refitted centroids", self.data, names, state.refitted)
        return tables

    def notes(self) -> list[str]:
        hidden = ["Distances use every feature, so a far point may look near."] * (self.plane.d > 2)
        return self.plane.notes + hidden

    def warnings(self) -> list[str]:
        found, said = self.recording.result.clustering, []
        sizes = np.bincount(found.labels, minlength=self.k)
        limit = max(1, min(SMALL, 0.2 / self.k) * len(found.labels))
        if small := [letter(j) for j in np.flatnonzero(sizes <= limit).tolist()]:
            said.append(
                f"Very small, so perhaps outliers with a centroid of their own: {', '.join(small)}."
            )
        if not found.converged:
            said.append("Not converged: k-means ran out of rounds.")
        return said
