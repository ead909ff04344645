"""Divisive clustering: a splinter group breaking away, and the tree growing downward."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algos import Step
from algos.core.arrays import Ints
from algos.divisive import (
    PSEUDOCODE,
    Hierarchy,
    Split,
    diameter,
    divisive,
    gains,
    mean_distances,
    splinter,
    sse,
)
from algos.parts.clusters.membership import members
from algos.parts.numbers.distances import Pairwise, distances
from algos.parts.numbers.pairs import farthest_pair
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.hierarchies._tree import TreeView
from stepmine.lessons.hierarchies.divisive.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.kit.clusters import cluster_counts, clustered, letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks, shapes
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num

MAX_ROWS = {"diana": 10_000, "bisecting": 100_000}


class Divisive(Lesson[Split, Hierarchy]):
    id = "divisive"
    text = TEXT
    needs = Needs("cluster", distances=True)
    defaults = {"rows": "100"}
    file_defaults = {"restarts": "10"}
    functions = (divisive, diameter, sse, splinter, mean_distances, gains)
    printed = "result.tree.heights[:, 0], result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "start",
        "pick": "pick a cluster",
        "splinter": "start a splinter",
        "defect": "move points over",
        "bisect": "run 2-means",
        "split": "split",
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["k"] == 1:
            return dict.fromkeys(("restarts", "seed"), "Nothing is split.")
        if settings["method"] == "diana":
            return dict.fromkeys(("restarts", "seed"), "DIANA makes no random choices.")
        return {}

    def prepare(self) -> None:
        self.data = at_most(
            self.data, MAX_ROWS[self.params["method"]], self.sampler, by_class=False
        )
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.diana: bool = self.params["method"] == "diana"
        self.spread = "diameter" if self.diana else "SSE"

    @cached_property
    def view(self) -> TreeView:
        top = float(self.recording.steps[0].state.spreads[0])
        return TreeView(self.plane, self.recording.result.tree, top)

    def panels(self) -> Panels:
        return self.view.panels(self.spread)

    def labels(self, state: Split) -> Ints:
        """With those that are leaving already in the new cluster."""
        labels = self.view.tree.labels(len(state.spreads))
        labels[state.leaving] = len(state.spreads)
        return labels

    def frames(self) -> Iterator[Frame]:
        view, plane = self.view, self.plane
        for before, step in self.pairs():
            state, k, j = step.state, len(step.state.spreads), step.state.cluster
            labels, runs = self.labels(state), view.runs(k)
            wedges = [
                [(start, 0), ((start + end) / 2, height), (end, 0)]
                for (start, end), height in zip(runs, state.spreads, strict=True)
            ]
            under = [*view.blobs(k), marks.areas(wedges, range(k), opacity=0.35, panel="tree")]
            over: list[Mark] = [view.links(0, k - 1)]
            legend = cluster_keys(np.bincount(labels).tolist())
            if step.label in ("start", "split"):
                legend.append(Key(f"a wedge's height: its {self.spread}", swatch="none"))
            if step.label == "split":
                over.append(view.bold_link(k - 2))
            elif step.label != "start":
                over.append(view.rim(*runs[j], dashed=True))
            if step.label == "pick" and self.diana:
                rows = np.flatnonzero(labels == j)
                ends = plane.xy.T[rows[list(farthest_pair(Pairwise(self.data.X[rows])))]]
                over.append(marks.segments(ends.ravel(), width=2.5))
                legend.append(Key("diameter", swatch="line"))
            elif step.label == "bisect":
                means = np.array([plane.xy[:, labels == c].mean(axis=1) for c in (j, k)])
                over.append(shapes.rings(*means.T, radius=13))
                legend.append(Key("the two means", swatch="ring"))
            cloud, *leaves = view.points(labels, k + 1)
            if step.label in ("splinter", "defect"):
                cloud |= {"ringed": self.newly(before, step).astype(np.uint32)}
                legend.append(Key("just moved", swatch="ring"))
            number, stage = (k - 1, "done") if step.label == "split" else (k, step.label)
            heading = "Start" if step.label == "start" else f"Split {number} · {stage}"
            scene = [*under, cloud, *leaves, *over]
            yield Frame(heading, self.sentence(before, step), scene, legend)

    def newly(self, before: Step[Split], step: Step[Split]) -> Ints:
        """The rows that have left since the step kept before."""
        same_split = len(before.state.spreads) == len(step.state.spreads)
        return step.state.leaving[len(before.state.leaving) * same_split :]

    def sentence(self, before: Step[Split], step: Step[Split]) -> str:
        state, k = step.state, len(step.state.spreads)
        name, spread = letter(state.cluster), num(state.spreads[state.cluster])
        match step.label:
            case "start":
                return (
                    f"All {bold(counted(len(self.data.X), 'point'))} start in one cluster, with "
                    f"{self.spread} {bold(spread)}."
                )
            case "pick":
                why = (
                    f"has the largest {self.spread},"
                    if k > 1
                    else f"is the only cluster, with {self.spread}"
                )
                return f"{bold(name)} {why} {bold(spread)}, so it is split next."
            case "splinter":
                return (
                    f"On average, {bold(self.plane.row(state.leaving[0]))} is farthest from the "
                    f"rest of {name}. It starts the splinter group {bold(letter(k))}."
                )
            case "defect":
                new = self.newly(before, step)
                if len(new) == 1:
                    return (
                        f"On average, {bold(self.plane.row(new[0]))} is nearer to {letter(k)} "
                        f"than to the rest of {name}, by more than any other. It moves over."
                    )
                return (
                    f"{bold(counted(len(new), 'point'))} move over to {letter(k)} in turn, each "
                    f"nearer to it on average than to the rest of {name}."
                )
            case "bisect":
                return (
                    f"The best 2-means run of {self.params['restarts']} takes "
                    f"{bold(counted(len(state.leaving), 'point'))} out of {name}, to form "
                    f"{bold(letter(k))}."
                )
        done = f" That makes {k} clusters." * (k == self.params["k"])
        return (
            f"{'No other point moves. ' * self.diana}The split leaves {bold(name)} with "
            f"{self.spread} "
            f"{bold(spread)} and {bold(letter(k - 1))} with {bold(num(state.spreads[-1]))}.{done}"
        )

    def curve(self) -> Curve:
        total = np.max if self.diana else np.sum
        values = [float(total(step.state.spreads)) for step in self.recording.steps]
        return Curve("Largest diameter" if self.diana else "Total SSE", [Series("", values)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        spread = (
            r"\text{diameter}(C) = \max_{a, b \in C} d(a, b)"
            if self.diana
            else r"\text{SSE}(C) = \sum_{x \in C} \|x - \bar{x}\|^2"
        )
        return {
            "start": (spread, "In the tree, a cluster is a wedge as high as this."),
            "pick": (spread, "The highest wedge is split next."),
            "splinter": (
                r"\bar{d}(i, C) = \frac{1}{|C| - 1} \sum_{j \in C} d(i, j)",
                "The point with the greatest mean distance to the others leaves first.",
            ),
            "defect": (
                r"\text{gain}(i) = \bar{d}(i, C) - \bar{d}(i, S)",
                "C is what is left, S the splinter. The greatest gain moves, while it is above 0.",
            ),
            "bisect": (
                r"\min \; \text{SSE}(C_1) + \text{SSE}(C_2)",
                "2-means finds only a local optimum, so several starts are tried.",
            ),
            "split": (spread, "The link stays at the height of the cluster that it split."),
        }

    def compared(self, i: int, labels: Ints, clusters: list[int]) -> list[Line]:
        """How near point i is to each of these clusters, by the method's own measure."""
        X, lines = self.data.X, []
        away = Pairwise(X)[i]
        for j in clusters:
            inside = labels == j
            if not self.diana:
                mean = X[inside].mean(axis=0)
                name, written = f"d² to {letter(j)}'s mean", self.plane.difference(X[i], mean)
                value = float(((X[i] - mean) ** 2).sum())
            else:
                inside[i] = False
                if not inside.any():
                    lines.append(remark(f"It is alone in {letter(j)}."))
                    continue
                gaps = away[inside]
                total = f"({' + '.join(map(num, gaps))})" if 1 < len(gaps) <= 4 else num(gaps.sum())
                name, written = f"mean distance to {letter(j)}", f"{total} / {len(gaps)}"
                value = float(gaps.mean())
            lines.append(worked(name, written, value, group=j, strong=j == labels[i]))
        return lines + ([] if self.diana else self.plane.footnote())

    def explain(self, i: int) -> Iterator[Working]:
        for before, step in self.pairs():
            state, labels = step.state, self.labels(step.state)
            own, new = int(labels[i]), len(state.spreads) - (step.label == "split")
            parted = step.label not in ("start", "pick") and own in (state.cluster, new)
            said = f"It is in {letter(own)}."
            if step.label in ("splinter", "defect") and i in self.newly(before, step):
                place = int((state.leaving == i).argmax())
                labels[state.leaving[place:]] = state.cluster  # as things stood when it moved
                said = f"It was number {place + 1} to move to {letter(own)}. Just before:"
                lines = self.compared(i, labels, [state.cluster, new][: 1 + (place > 0)])
                lines = [replace(line, strong=line.group == new) for line in lines]
            else:
                lines = self.compared(i, labels, [state.cluster, new] if parted else [own])
            yield Working(self.plane.title(i), [remark(said), *lines], self.view.followed(i))

    def question(self, before: Step[Split], step: Step[Split]) -> Question | None:
        state, name = step.state, letter(step.state.cluster)
        if step.label == "splinter":
            labels, i = self.labels(before.state), int(state.leaving[0])
            rows = np.flatnonzero(labels == state.cluster)
            right = [i]
            if len(rows) <= 200:  # a tie makes another answer just as good
                totals = distances(self.data.X[rows], self.data.X[rows]).sum(axis=1)
                right = rows[totals >= totals.max() * (1 - 1e-9)].tolist()
            return Question(
                "pick",
                f"Click the point of {name} that will {bold('start the splinter group')}.",
                self.items()[right].tolist(),
                f"On average, {self.plane.row(i)} is farthest from the rest.",
                self.compared(i, labels, [state.cluster]),
            )
        if step.label == "pick" and len(state.spreads) > 1:
            widest = state.spreads >= state.spreads.max() * (1 - 1e-9)
            return Question(
                "pick",
                f"Click a point in the cluster that will be {bold('split next')}.",
                self.items()[widest[self.labels(state)]].tolist(),
                f"{name} has the largest {self.spread}, {num(state.spreads.max())}.",
            )
        return None

    def outcome(self) -> Outcome:
        labels, k = self.recording.result.labels, self.params["k"]
        metrics = {"sse": sum(sse(self.data.X[labels == j]) for j in range(k))}
        if self.diana:
            metrics["largest_diameter"] = float(self.recording.steps[-1].state.spreads.max())
        return clustered(self.data, labels, k, True, metrics)

    def fitted(self, step: Step[Split]) -> list[Rows]:
        spreads = step.state.spreads
        labels, names = self.view.tree.labels(len(spreads)), letters(len(spreads))
        sizes = np.bincount(labels)
        title = "Clusters" + " before this split" * bool(len(step.state.leaving))
        tables = [numbers_table(title, ["rows", self.spread], names, [sizes, spreads])]
        if not self.diana:
            means = members(labels, len(names)) @ self.data.X / sizes[:, None]
            tables += by_feature("Means", self.data, names, means)
        return tables

    def notes(self) -> list[str]:
        return self.plane.notes
