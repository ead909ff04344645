"""Agglomerative clustering: the points, the tree and the distance table, merging together."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step, Steps
from algos.agglomerative import (
    PSEUDOCODE,
    Cut,
    Merged,
    agglomerative,
    average,
    complete,
    cut,
    lance_williams,
    single,
    ward,
)
from algos.core.arrays import Floats, Ints
from algos.core.params import Choice, Param
from algos.parts.clusters.merging import ONE_BY_ONE
from algos.parts.numbers.distances import Dissimilarities, Pairwise
from algos.parts.numbers.projection import classical_scaling
from stepmine.data.dataset import Dataset
from stepmine.data.matrices import SQUARE, dissimilarities
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.scaling import HAND_SIZED
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.hierarchies._tree import TreeView
from stepmine.lessons.hierarchies.agglomerative._linkage import FORMULAS, Gap, Ruler
from stepmine.lessons.hierarchies.agglomerative._matrix import MAX_TABLED, PANEL, distance_table
from stepmine.lessons.hierarchies.agglomerative.text import TEXT
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.kit.clusters import clustered
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Panels, Question, Series, Working
from viz.text import bold, num

State = Merged | Cut
MAX_ROWS = 10_000
HANDLE = "↕"
MEASURES = {
    "single": "their nearest points are {} apart",
    "complete": "their farthest points are {} apart",
    "average": "their points are {} apart on average",
    "ward": "their Ward distance is {}",
}


class Agglomerative(Lesson[State, Cut]):
    id = "agglomerative"
    text = TEXT
    needs = Needs("cluster", distances=True, layouts=("rows", "counts", *SQUARE))
    defaults = {"rows": "100"}
    file_defaults = {"linkage": "auto"}
    length = "k"
    functions = (agglomerative, lance_williams, single, complete, average, ward, cut)
    inputs = "lesson.D"
    printed = "result.merges, result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {"start": "start", "merge": "merge the closest", "cut": "cut the tree"}
    hint = "Click a point to follow it · drag the cut at the end"

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        params = super().parameters()
        linkage = params["linkage"]
        assert isinstance(linkage, Choice)
        help = f"{linkage.help} Automatic is Ward, but average for a matrix or a few rows."
        options = {**linkage.options, "auto": "Automatic"}
        return params | {"linkage": replace(linkage, help=help, options=options)}

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": range(1, min(len(data.rows), MAX_ROWS) + 1)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        matrix = data.table.guesses.get("layout") in SQUARE
        return {"data.seed": "A matrix is never sampled."} if matrix else {}

    def prepare(self) -> None:
        data, axes, matrix = self.data, self.settings["axes"], None
        if data.table.guesses.get("layout") in SQUARE:
            matrix = dissimilarities(data.table)
            points = classical_scaling(matrix) if len(matrix) > 1 else np.zeros((1, 2))
            data, axes = replace(data, X=points, names=["", " "]), ()
        else:
            data = at_most(data, MAX_ROWS, self.sampler, by_class=False)
        self.D: Dissimilarities = Pairwise(data.X) if matrix is None else matrix
        self.data, self.n = data, len(data.X)
        if self.params["linkage"] == "auto":
            many_rows = matrix is None and self.n > HAND_SIZED
            self.params["linkage"] = "ward" if many_rows else "average"
        self.linkage: str = self.params["linkage"]
        self.plane = Plane(data, axes, self.sampler)
        self.ruler = Ruler(self.plane, self.linkage, matrix)
        self.gaps: dict[int, Gap] = {}

    def steps(self, rng: Generator) -> Steps[State, Cut]:
        return agglomerative(self.D, **self.params)

    def dragged(self, state: State, name: str, xy: Floats) -> Floats:
        return np.array([float(f"{max(xy[1], 0):.4g}")])

    def implied(self, state: State, value: Floats) -> Mapping[str, str]:
        return {"k": str(1 + int((self.recording.result.merges[:, 2] > value[0]).sum()))}

    def edited(self, state: State, moves: Mapping[str, Floats]) -> Steps[State, Cut]:
        height = moves.get(HANDLE, np.empty(0))
        if not isinstance(state, Cut) or len(moves) > 1 or len(height) != 1 or height[0] < 0:
            raise BadInput(
                f"edits can only move {HANDLE}, at the last step, to a height from 0 up."
            )
        return cut(state.merges, state.clusters, float(height[0]))

    @cached_property
    def view(self) -> TreeView:
        tree = self.recording.result.tree
        return TreeView(self.plane, tree, float(tree.heights[0, 0]))

    def gap(self, link: int) -> Gap:
        if link not in self.gaps:
            self.gaps[link] = self.ruler.gap(*self.view.tree.branches(link))
        return self.gaps[link]

    def panels(self) -> Panels:
        table = PANEL if self.n <= MAX_TABLED else None
        return self.view.panels("merge height", table, not self.view.named)

    def frames(self) -> Iterator[Frame]:
        view, tree, n = self.view, self.view.tree, self.n
        if self.linkage == "single":  # outlines would hide the chains that it follows
            pairs = np.array([self.gap(link).pair for link in range(n - 1)])
            chains = self.plane.xy.T[pairs].reshape(-1, 4)
        for before, step in self.pairs():
            k = step.state.clusters
            labels = tree.labels(k)
            sizes = np.bincount(labels)
            shown = labels if step.label == "cut" else np.where(sizes[labels] > 1, labels, -1)
            scene = [view.links(k - 1, n - 1, labels[tree.order])]
            if self.linkage == "single":
                group = marks.as_groups(labels[pairs[:, 0]])
                scene.append(marks.segments(chains, group, width=2, span=(k - 1, n - 1)))
            else:
                scene += view.blobs(k)
            legend, newest = [Key(f"{(sizes == 1).sum():,} still alone")] * (1 in sizes), -1
            scene += view.points(shown, k)
            if step.label == "cut":
                scene += [view.links(0, k - 1), *self.cut_line(step.state.height)]
                legend = cluster_keys(sizes.tolist())
            elif before.state.clusters == k + 1:
                A, B = tree.branches(k - 1)
                scene += [view.bold_link(k - 1), self.ruler.drawn(A, B, self.gap(k - 1))]
                scene += [] if view.named else self.spotlight(k - 1)
                legend, newest = [*legend, Key("this merge", swatch="line")], int(labels[A[0]])
            if step.label == "merge":
                legend.insert(0, Key(counted(k, "cluster"), swatch="none"))
            if n <= MAX_TABLED:
                scene.append(distance_table(self.ruler, tree, k, newest))
            heading = {"start": "Start", "cut": "Cut"}.get(
                step.label, f"Merge {n - k:,} of {n - 1:,}"
            )
            yield Frame(heading, self.sentence(before, step), scene, legend)

    def spotlight(self, link: int) -> list[Mark]:
        """Round both clusters, or only the nearest pair: single linkage's chains can wind far."""
        sides = self.view.tree.branches(link)
        rows = np.array(self.gap(link).pair) if self.linkage == "single" else np.concatenate(sides)
        names = [self.ruler.called(s) if len(s) <= 2 else counted(len(s), "point") for s in sides]
        return self.view.spotlight(rows, " + ".join(names))

    def cut_line(self, height: float) -> list[Mark]:
        y, right = min(height, 1.1 * self.view.top), (self.n + self.view.right) / 2
        return [
            marks.line([-0.03 * self.n, right], [y, y], dashed=True, panel="tree", uid="cut"),
            marks.handles(np.array([[right, y]]), [HANDLE], "the cut", panel="tree"),
        ]

    def sentence(self, before: Step[State], step: Step[State]) -> str:
        k, height = step.state.clusters, bold(num(step.state.height))
        if step.label == "start":
            return f"Each of the {bold(f'{k:,} points')} starts as a cluster of its own."
        if step.label == "cut" and self.tied():
            return (
                f"Merges tie at {height}, so the last are undone to leave "
                f"{bold(f'{k:,} clusters')}."
            )
        if step.label == "cut":
            return (
                f"{'Your' if step.edited else 'A'} cut at height {height} leaves "
                f"{bold(counted(k, 'cluster'))}. Drag it up for fewer, down for more."
            )
        if (merges := before.state.clusters - k) > 1:
            return (
                f"{bold(f'{merges:,} merges')}, each of the closest two clusters, leave "
                f"{k:,}. The last is at height {height}."
            )
        A, B = self.view.tree.branches(k - 1)
        why = "they are {} apart" if len(A) == 1 else MEASURES[self.linkage]
        a, b = (bold(self.ruler.called(rows)) for rows in (A, B))
        return f"The closest two, {a} and {b}, merge: {why.format(height)}."

    def tied(self) -> bool:
        """Whether no height leaves exactly k clusters."""
        result = self.recording.result
        return result.clusters != 1 + int((result.merges[:, 2] > result.height).sum())

    def curve(self) -> Curve:
        heights = [s.state.height if s.label == "merge" else None for s in self.recording.steps]
        return Curve("Height of each merge", [Series("", heights)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        start = (r"d(a, b) = \sqrt{\sum_f (a_f - b_f)^2}", "Euclidean distance over all features.")
        given = (r"d(a, b) = D_{ab}", "Similarities are subtracted from the largest one.")
        return {
            "start": start if self.ruler.matrix is None else given,
            "merge": FORMULAS[self.linkage],
            "cut": (
                r"k = 1 + \text{merges above the cut}",
                "A long stretch of height with no merge in it is a natural place to cut.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        view, ruler, tree = self.view, self.ruler, self.view.tree
        title = self.plane.title(i) if ruler.matrix is None else self.plane.row(i)
        leaf = view.leaf_x[i]
        above = np.flatnonzero((tree.bounds[:, 0] < leaf) & (leaf < tree.bounds[:, 2]))
        other = int(np.where(np.arange(self.n) == i, np.inf, self.D[i]).argmin())
        alone = [remark(f"Still alone. Its nearest point is {self.plane.row(other)}:")]
        workings = {-1: Working(title, alone + ruler.apart(i, other), view.followed(i))}
        for step in self.recording.steps:
            made = above[above >= step.state.clusters - 1]
            link = int(made[0]) if len(made) else -1
            if link not in workings:
                A, B = tree.branches(link)
                said = f"Its latest merge joined {ruler.called(A)} and {ruler.called(B)}."
                lines = [remark(said), *ruler.written(A, B, self.gap(link))]
                drawn = [view.bold_link(link, theme.ACCENT), *view.followed(i)]
                workings[link] = Working(title, lines, drawn)
            yield workings[link]

    def question(self, before: Step[State], step: Step[State]) -> Question | None:
        k, tree, ruler = step.state.clusters, self.view.tree, self.ruler
        if step.label != "merge" or before.state.clusters != k + 1 or k >= MAX_TABLED:
            return None
        A, B = tree.branches(k - 1)
        height, lines = step.state.height, ruler.written(A, B, self.gap(k - 1))
        solution = f"The closest are {ruler.called(A)} and {ruler.called(B)}, at {num(height)}."
        if k <= 2:
            return self.updated(A, B) if k == 2 and self.n <= MAX_TABLED else None
        labels = tree.labels(k + 1)
        table = ruler.table([np.flatnonzero(labels == j) for j in range(k + 1)])
        np.fill_diagonal(table, np.inf)
        closest = table.min(axis=0) <= table.min() * (1 + 1e-9)  # a tie is just as right
        prompt = f"Click a point in either of the two clusters that {bold('merge next')}."
        return Question("pick", prompt, self.items()[closest[labels]].tolist(), solution, lines)

    def updated(self, A: Ints, B: Ints) -> Question | None:
        """The last three clusters become two. The options are what each linkage would give."""
        ruler, both = self.ruler, np.concatenate([A, B])
        rest = np.setdiff1d(np.arange(self.n), both)
        (_, gap, _), _, (to_a, to_b, _) = ruler.table([A, B, rest])
        known = (to_a, to_b, gap, len(A), len(B), np.array(len(rest), float))
        right = float(lance_williams(self.linkage, *known))
        values = (float(lance_williams(name, *known)) for name in MEASURES)
        others = (v for v in values if abs(v - right) > 0.02 * right)  # the table has three digits
        options = list(dict.fromkeys(num(value, 3) for value in sorted([right, *others])))
        if len(options) < 2:
            return None
        return Question(
            "choice",
            f"Next, {ruler.called(A)} and {ruler.called(B)} merge. With this linkage, "
            f"{bold('how far')} will their cluster be from {ruler.called(rest)}?",
            [options.index(num(right, 3))],
            f"After the merge, {MEASURES[self.linkage].format(num(right, 3))}.",
            ruler.written(both, rest, ruler.gap(both, rest)),
            options=options,
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        metrics = {
            "clusters": result.clusters,
            "cut_height": result.height,
            "last_merge_height": float(result.merges[-1, 2]),
        }
        return clustered(self.data, result.labels, result.clusters, True, metrics)

    @cached_property
    def merge_table(self) -> Rows:
        def called(node: float) -> str:
            return self.plane.row(int(node)) if node < self.n else f"merge {node - self.n + 1:,.0f}"

        return [["Merge", "joins", "and", "height", "rows"]] + [
            [f"{t:,}", called(a), called(b), num(height, 5), f"{size:,.0f}"]
            for t, (a, b, height, size) in enumerate(self.recording.result.merges.tolist(), 1)
        ]

    def fitted(self, step: Step[State]) -> list[Rows]:
        made = self.n - (1 if step.label == "cut" else step.state.clusters)
        return [self.merge_table[: 1 + made]]

    def notes(self) -> list[str]:
        batched = f"Until {ONE_BY_ONE} clusters are left, a step shows several merges."
        mimic = "The points only mimic the distances (classical scaling); merges use the matrix."
        given = self.ruler.matrix is not None
        notes = self.plane.notes + [mimic] * given + [batched] * (self.n > ONE_BY_ONE + 1)
        if self.settings["linkage"] != "auto":
            return notes
        if self.linkage != "ward":
            return ["Average linkage is used.", *notes]
        text = "Ward's linkage is used: on many rows, the others often cut off only stray points."
        return [Offer(text, "Use average linkage", {"linkage": "average"}), *notes]

    def warnings(self) -> list[str]:
        ward = "Ward's heights measure SSE only if the matrix holds Euclidean distances."
        tie = "The cut falls between merges of equal height, so the row order decides the clusters."
        given = self.ruler.matrix is not None
        return [ward] * (given and self.linkage == "ward") + [tie] * self.tied()
