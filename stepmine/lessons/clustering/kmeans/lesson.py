"""k-means: regions, trails, and the points that change sides."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from algos import Step, Steps
from algos.core.arrays import Floats
from algos.kmeans import (
    COST,
    PSEUDOCODE,
    Clustering,
    assign,
    assign_manhattan,
    improves,
    kmeans,
    lloyd,
    macqueen,
    manhattan_error,
    mean_with,
    mean_without,
    move,
    move_to_medians,
    refill,
    sse,
)
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.clusters.starts import farthest_first, plusplus, random_partition, random_points
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.clustering.kmeans._kmeans_workings import (
    MIDDLE,
    averaged,
    compared,
    formulas,
)
from stepmine.lessons.clustering.kmeans.text import TEXT
from stepmine.lessons.kit.clusters import (
    among,
    cluster_counts,
    clustered,
    letters,
    out_of_rounds,
    with_moves,
    you_moved,
)
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.regions import nearest_regions
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num

ASSIGNING = ("assign", "converged", "limit")
STARTS = {
    "random": "on random points",
    "partition": "at the means of random groups, so all near the middle",
    "farthest": "far apart: each is the point farthest from those before it",
    "plusplus": "on points drawn by k-means++, which favours far-apart ones",
}


class KMeans(Lesson[Clustering, Clustering]):
    id = "kmeans"
    text = TEXT
    needs = Needs("cluster", distances=True)
    file_defaults = {"restarts": "10"}
    functions = (
        kmeans,
        random_points,
        random_partition,
        farthest_first,
        plusplus,
        lloyd,
        assign,
        move,
        sse,
        assign_manhattan,
        move_to_medians,
        manhattan_error,
        refill,
        macqueen,
        mean_with,
        mean_without,
    )
    printed = "result.error, result.centroids, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start again",
        "assign": "assign points",
        "refill": "refill a cluster",
        "move": "move centroids",
        "switch": "switch a point",
        "converged": "assign points",
        "limit": "assign points",
        "best": "keep the best",
    }
    hint = "Drag a centroid · click a point to follow it"

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        means_only = {"incremental": [False]} if settings["distance"] == "manhattan" else {}
        # A file's restarts must not replace the run from a typed start.
        once = {"restarts": [1]} if settings["centroids"] and settings["data"] == "upload" else {}
        return {"k": cluster_counts(data), **means_only, **once}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        typed = settings["centroids"] and settings["restarts"] == 1
        return dict.fromkeys(("start", "seed"), "The start is typed by hand.") if typed else {}

    def prepare(self) -> None:
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        if self.plane.d > 2:  # with fewer, regions are drawn, and a point must stay in its own
            self.plane.spread()
        self.k: int = self.params["k"]
        self.metric = COST[self.params["distance"]]
        self.medians = self.metric == "manhattan"
        self.middle = MIDDLE[self.medians]
        self.pseudocode = PSEUDOCODE.replace("mean", self.middle)

    def dragged(self, state: Clustering, name: str, xy: Floats) -> Floats:
        return self.plane.moved(state.centroids[letters(self.k).index(name)], xy)

    def edited(
        self, state: Clustering, moves: Mapping[str, Floats]
    ) -> Steps[Clustering, Clustering]:
        state = state._replace(centroids=with_moves(state.centroids, moves))
        options = (self.params[name] for name in ("distance", "incremental", "max_rounds"))
        return lloyd(self.data.X, state, *options)

    def panels(self) -> Panels:
        if self.params["centroids"]:
            self.plane.include(np.array(self.params["centroids"]))
        return self.plane.panel(equal=True)

    def frames(self) -> Iterator[Frame]:
        plane, names, row_labels = self.plane, letters(self.k), self.plane.row_labels()
        regions: list[Mark] = []
        for (before, step), trail in zip(self.pairs(), self.trails(), strict=True):
            now, then = step.state, before.state
            if step.label in (*ASSIGNING, "switch", "best"):
                regions = nearest_regions(plane, now.centroids, self.metric)
            elif step.label == "start":
                regions = []
            if step is before or now.labels is not then.labels:
                groups = marks.as_groups(now.labels[plane.shown])
                legend = self.legend(now)
            if step is before or now.centroids is not then.centroids:
                centres = marks.centres(plane.project(now.centroids), names, drag="centroid")
            comparable = now.restart == then.restart and then.labels[0] >= 0
            switched = (
                np.flatnonzero((now.labels != then.labels)[plane.shown]) if comparable else None
            )
            cloud = marks.points(
                plane.x,
                plane.y,
                groups,
                ids=plane.ids,
                ringed=switched,
                names=[f"cluster {name}" for name in names],
            )
            cloud |= plane.true_shown
            ring = [Key("changed cluster", swatch="ring")] * (
                switched is not None and len(switched) > 0
            )
            scene = [*regions, cloud, *trail, *row_labels, centres]
            yield Frame(self.heading(step), self.sentence(before, step), scene, legend + ring)

    def trails(self) -> list[list[Mark]]:
        """For each step, where the centroids have been since the last start."""
        hops, spans, first = [np.empty((0, 4))], [], 0
        for before, step in self.pairs():
            old, new = (self.plane.project(s.state.centroids) for s in (before, step))
            if (step.label == "start" and not step.edited) or step.label == "best":
                first = (len(hops) - 1) * self.k
            elif (old != new).any():
                hops.append(np.hstack([old, new]))
            spans.append((first, (len(hops) - 1) * self.k))
        ends = np.concatenate(hops)
        group = marks.as_groups(np.arange(len(ends)) % self.k)
        lines = marks.segments(ends, group, width=2.2, uid="trails")
        stops = marks.points(ends[:, 0], ends[:, 1], group, radius=4, hollow=True)
        drawn = [lines] if self.params["incremental"] else [lines, stops]
        return [[mark | {"span": span} for mark in drawn] for span in spans]

    def legend(self, state: Clustering) -> list[Key]:
        if state.labels[0] < 0:
            return [Key(counted(len(state.labels), "point") + ", no cluster yet")]
        sizes = np.bincount(state.labels, minlength=self.k).tolist()
        return [Key(f"{letter(j)} {size:,}", j) for j, size in enumerate(sizes)]

    def heading(self, step: Step[Clustering]) -> str:
        state = step.state
        run = f"Restart {state.restart} · " * (self.params["restarts"] > 1)
        if step.edited or step.label in ("start", "best"):
            return (
                "Result"
                if step.label == "best"
                else run + ("Your move" if step.edited else "Start")
            )
        return f"{run}Round {state.round} · {'stop' if step.label == 'limit' else step.label}"

    def sentence(self, before: Step[Clustering], step: Step[Clustering]) -> str:
        state, error = step.state, bold(num(step.state.error, 5))
        lower = improves(state.error, before.state.error)
        falls = f"The error {'falls to' if lower else 'is'} {error}."
        if step.edited:
            moved = you_moved(self.settings["edits"], step.number, self.plane, state.centroids)
            last = ", with no more restarts" * (self.params["restarts"] > 1)
            return f"{moved} The run goes on from here{last}."
        match step.label:
            case "start":
                typed = self.params["centroids"] and state.restart == 1
                where = "where you typed" if typed else STARTS[self.params["start"]]
                return (
                    f"{bold(counted(self.k, 'centroid'))} "
                    f"{'start' if self.k > 1 else 'starts'} {where}."
                )
            case "assign" if state.changed == len(state.labels) and state.round == 1:
                return f"{bold('Every point')} joins its nearest centroid. The error is {error}."
            case "assign":
                changed = bold(counted(state.changed, "point"))
                return f"{changed} {'found a nearer centroid and ' * lower}changed cluster. {falls}"
            case "refill":
                name, row = letter(state.labels[state.point]), self.plane.row(state.point)
                return (
                    f"{bold(name)} has no points, so it takes {bold(row)}, the farthest from its "
                    f"centroid. {falls}"
                )
            case "move":
                return f"Each centroid moves to the {bold(self.middle)} of its points. {falls}"
            case "switch":
                name, row = letter(state.labels[state.point]), self.plane.row(state.point)
                return (
                    f"{bold(name)} is now nearest to {bold(row)}, which switches; both means "
                    f"shift at once. {falls}"
                )
            case "converged":
                return (
                    f"{bold('No point changed cluster')}, so nothing will move again. The final "
                    f"error is {error}."
                )
            case "limit":
                return (
                    f"{bold(counted(state.changed, 'point'))} still changed, but the rounds are "
                    f"used up. The error is {error}."
                )
        return (
            f"Of {self.params['restarts']} restarts, {bold(f'number {state.restart}')} has the "
            f"least error, {error}."
        )

    def curve(self) -> Curve:
        errors = [s.state.error if s.state.labels[0] >= 0 else None for s in self.recording.steps]
        title = "sum of Manhattan distances" if self.medians else "sum of squared distances (SSE)"
        return Curve(f"Error: {title}", [Series("", errors)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        found = formulas(self.medians)
        return dict.fromkeys(ASSIGNING, found["assign"]) | dict(found)

    def averaged(self, state: Clustering, j: int) -> list[Line]:
        return averaged(self.plane, state, j, self.medians)

    def explain(self, i: int) -> Iterator[Working]:
        plane = self.plane
        for step in self.recording.steps:
            state, own = step.state, -1 if step.label == "start" else int(step.state.labels[i])
            ends = plane.project(state.centroids)
            if step.label == "move":
                lines, rays = (
                    self.averaged(state, own),
                    plane.rays(i, ends[[own]], 0),
                )
            else:
                lines, rays = compared(plane, state, i, own, self.medians), plane.rays(i, ends, own)
            yield Working(plane.title(i), lines, rays)

    def question(self, before: Step[Clustering], step: Step[Clustering]) -> Question | None:
        now, then, plane = step.state, before.state, self.plane
        if step.label == "move":
            j = int(np.linalg.norm(now.centroids - then.centroids, axis=1).argmax())
            reach = [0.05 * (high - low) for low, high in plane.ranges]
            return Question(
                "place",
                f"Click where centroid {bold(letter(j))} will move to.",
                plane.project(now.centroids[j]).tolist(),
                f"{letter(j)} moves to {plane.at(now.centroids[j])}.",
                self.averaged(now, j),
                reach[: plane.d],
            )
        if step.label in ASSIGNING and then.labels[0] >= 0:
            switched = np.flatnonzero(now.labels != then.labels)
            i = int(switched[0]) if len(switched) else None
            return Question(
                "pick",
                f"Click a point that will {bold('change cluster')}, if any will.",
                self.items()[switched].tolist(),
                "Every point is already with its nearest centroid."
                if i is None
                else among(len(switched), "changed", plane.row(i)),
                [] if i is None else compared(plane, now, i, now.labels[i], self.medians),
                options=["None will"],
            )
        return None

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {"absolute_error" if self.medians else "sse": result.error}
        model = NearestCentre(result.centroids, self.metric)
        return clustered(self.data, result.labels, self.k, result.converged, metrics, model=model)

    def fitted(self, step: Step[Clustering]) -> list[Rows]:
        return by_feature("Centroids", self.data, letters(self.k), step.state.centroids)

    def notes(self) -> list[str]:
        return self.plane.notes

    def warnings(self) -> list[str]:
        if self.recording.result.converged:
            return []
        rounds = self.params["max_rounds"]
        text = f"Not converged: points still changed after {counted(rounds, 'round')}."
        return [out_of_rounds(text, rounds, 300 if rounds < 300 else 1000)]
