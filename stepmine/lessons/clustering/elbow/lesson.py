"""Choosing k: each clustering beside its silhouettes, over the SSE and silhouette so far."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from algos import Step
from algos.elbow import PSEUDOCODE, SHARP, Survey, Trial, between, cuts, elbow, sharpest_bend
from algos.kmeans import sse
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.evaluation.metrics import SILHOUETTE_ROWS, silhouettes
from algos.parts.numbers.distances import distances
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.lessons.clustering._centroids import small_centres, with_search_note
from stepmine.lessons.clustering.elbow._survey import (
    PROFILE,
    SCORES,
    SQUARES,
    charts,
    k_of,
    profile,
    spokes,
)
from stepmine.lessons.clustering.elbow.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.clusters import clustered, letters
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks, theme
from viz.scene import Column, Curve, Frame, Key, Line, Panel, Panels, Question, Row, Series, Working
from viz.text import bold, fixed, letter, num, percent


class Elbow(Lesson[Survey, Survey]):
    id = "elbow"
    text = TEXT
    needs = Needs("cluster", distances=True)
    file_defaults = {"restarts": "20"}
    functions = (elbow, sse, between, silhouettes, sharpest_bend, cuts)
    printed = "result.within, result.silhouettes, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {"cluster": "add a cluster", "score": "silhouettes", "choose": "choose k"}

    def prepare(self) -> None:
        self.data = with_search_note(self.data)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.mean = self.data.X.mean(axis=0)
        self.sampled = len(self.data.X) > SILHOUETTE_ROWS

    def panels(self) -> Panels:
        result = self.recording.result
        ks, low = (0.4, len(result.within) + 0.6), min(0, *result.silhouettes)
        widths = [s.state.shown.widths for s in self.recording.steps]
        least = min(-0.1, *(float(w.min()) for w in widths if w is not None))
        numbered = range(1, len(result.within) + 1, 1 + len(result.within) // 13)
        by_k = partial(Panel, ks, x_names={k: str(k) for k in numbered})
        profile = Panel(
            (least, 1), (1, 0), title="Each point's silhouette", name=PROFILE, ticks="x"
        )
        squares = by_k((0, 1.04 * result.total), title="Sums of squares, by k", name=SQUARES)
        scores = by_k((low, 1.12), title="Mean silhouette, by k", name=SCORES)
        return Column(
            Row(self.plane.panel(equal=True), profile, shares=(4, 3)),
            Row(squares, scores, shares=(4, 3)),
            shares=(3, 2),
        )

    def frames(self) -> Iterator[Frame]:
        plane = self.plane
        legend = [Key("within (SSE)", 0, "line"), Key("between", -1, "line")]
        row_labels = plane.row_labels()
        for before, step in self.pairs():
            state, found = step.state, step.state.shown.clustering
            if step is before or k_of(state) != k_of(before.state):
                names = [f"cluster {name}" for name in letters(k_of(state))]
                radius = 0.75 * marks.point_radius(len(plane.x))
                cloud = plane.points(found.labels, names=names, radius=radius)
                centres = small_centres(plane.project(found.centroids), 0.62)
            detail = (
                spokes(plane, self.mean, state.shown)
                if step.label == "cluster"
                else profile(state.shown)
            )
            scene = [cloud, *detail, *charts(step), *row_labels, centres]
            heading = "Result" if step.label == "choose" else f"k = {k_of(state)} · {step.label}"
            yield Frame(heading, self.sentence(step), scene, legend)

    def sentence(self, step: Step[Survey]) -> str:
        state, k = step.state, k_of(step.state)
        sse, shares = bold(num(state.within[-1], 5)), cuts(state.within)
        if step.label == "cluster" and k == 1:
            return (
                f"With {bold('one cluster')}, all the spread is within it: the SSE is the "
                f"total, {sse}."
            )
        if step.label == "cluster":
            change = (
                f"falls by {bold(percent(shares[-1]))} to"
                if shares[-1] > 0
                else "does not fall: it is"
            )
            between = percent(state.shown.between / state.total)
            return (
                f"With {bold(f'{k} clusters')} the SSE {change} {sse}. Of the total, {between} "
                "now lies between clusters."
            )
        best = bold(fixed(max(state.silhouettes), 3))
        if step.label == "score":
            leader = int(np.argmax(state.silhouettes)) + 2
            rank = "the best so far" if leader == k else f"and k = {leader} still leads with {best}"
            return f"The mean silhouette is {bold(fixed(state.silhouettes[-1], 3))}" + (
                f", {rank}."
                if k > 2
                else ": near 1 means well-separated clusters, near 0 overlapping ones."
            )
        peak = f"The silhouette peaks at {bold(f'k = {k}')}, with {best}."
        if state.bend is None:
            return f"The SSE shows {bold('no clear bend')} over these k. {peak}"
        cut, following = (fixed(100 * share, 0) for share in shares[state.bend - 2 : state.bend])
        return (
            f"The SSE bends most at {bold(f'k = {state.bend}')}, which cuts it by {cut}%; the "
            f"next cuts {following}%. {peak}"
        )

    def curve(self) -> Curve:
        # The last step goes back to the chosen k, which would look like a rise.
        trials = [step.state.shown for step in self.recording.steps[:-1]]
        within = Series("within", [*(trial.clustering.error for trial in trials), None])
        between = Series(
            "between", [*(trial.between for trial in trials), None], theme.GREY, dashed=True
        )
        return Curve("Sums of squares", [within, between])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "cluster": (
                r"W = \sum_j \sum_{i \in C_j} \|x_i - c_j\|^2",
                r"B = \sum_j |C_j| \, \|c_j - \bar{x}\|^2",
                "Within (the SSE) and between add up to the same total for every k.",
            ),
            "score": (
                r"s_i = \frac{b_i - a_i}{\max(a_i, b_i)}",
                "a is the mean distance to the rest of the point's cluster, and b that to the "
                "nearest other cluster.",
            ),
            "choose": (
                r"\text{cut}_k = 1 - W_k / W_{k-1}",
                r"\text{bend} = \arg\max_k \, (\text{cut}_k - \text{cut}_{k+1})",
                "One rule of thumb among several. Cuts shrink even with no clusters, so a bend "
                f"needs the cut to drop by {100 * SHARP:g} points, or by {50 * SHARP:g} and to "
                "half its size.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        for step in self.recording.steps:
            trial = step.state.shown
            ends, own = self.plane.project(trial.clustering.centroids), trial.clustering.labels[i]
            lines = self.squares(step.state, i) if step.label == "cluster" else self.width(trial, i)
            yield Working(self.plane.title(i), lines, self.plane.rays(i, ends[[own]], 0))

    def squares(self, state: Survey, i: int) -> list[Line]:
        found = state.shown.clustering
        j, x = int(found.labels[i]), self.data.X[i]
        c, write = found.centroids[j], self.plane.difference
        mean = self.mean if k_of(state) > 1 else c  # the same, but for rounding
        return [
            remark(f"As a point of {letter(j)}, it adds:"),
            worked("within", write(x, c), float(((x - c) ** 2).sum()), group=j, strong=True),
            worked("between", write(c, mean), float(((c - mean) ** 2).sum())),
            *self.plane.footnote(),
            remark("Over all points, within + between:"),
            worked(
                "total",
                f"{num(found.error, 5)} + {num(state.shown.between, 5)}",
                state.total,
                result=num(state.total, 5),
            ),
        ]

    def width(self, trial: Trial, i: int) -> list[Line]:
        assert trial.scored is not None
        X, found, others = self.data.X, trial.clustering, trial.scored[trial.scored != i]
        own, k = int(found.labels[i]), len(found.centroids)
        sizes = np.bincount(found.labels[others], minlength=k)
        sums = np.bincount(found.labels[others], distances(X[[i]], X[others])[0], k)
        means = np.divide(sums, sizes, out=np.full(k, np.inf), where=sizes > 0)
        j = int(np.where(np.arange(k) == own, np.inf, means).argmin())
        a, b = float(means[own]), float(means[j])
        if j == own or not 0 < max(a, b) < np.inf:
            return [remark("It has no other point of its cluster to measure to, so it scores 0.")]
        return [
            remark(f"Summed distances / {'sampled ' * self.sampled}points:"),
            worked(
                f"a, to its own {letter(own)}", f"{num(sums[own], 5)} / {sizes[own]}", a, group=own
            ),
            worked(
                f"b, to the nearest, {letter(j)}", f"{num(sums[j], 5)} / {sizes[j]}", b, group=j
            ),
            worked(
                "silhouette",
                f"({num(b)} − {num(a)}) / {num(max(a, b))}",
                (b - a) / max(a, b),
                result=fixed((b - a) / max(a, b), 3),
                strong=True,
            ),
        ]

    def question(self, before: Step[Survey], step: Step[Survey]) -> Question | None:
        state, k = step.state, k_of(step.state)
        if step.label != "score" or k < 3:
            return None
        old, new = state.silhouettes[-2:]
        return Question(
            "choice",
            f"Will the mean silhouette of these {k} clusters be {bold('higher')} than for {k - 1}?",
            [0 if new > old else 1],
            f"It goes from {fixed(old, 3)} to {fixed(new, 3)}.",
            options=["Higher", "Not higher"],
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        found, k = result.shown.clustering, k_of(result)
        name = "sampled_silhouette" if self.sampled else "silhouette"
        metrics = {"k": k, "sse": found.error, name: max(result.silhouettes)}
        metrics |= {"sharpest_bend": result.bend} if result.bend else {}
        model = NearestCentre(found.centroids)
        return clustered(self.data, found.labels, k, found.converged, metrics, model=model)

    def fitted(self, step: Step[Survey]) -> list[Rows]:
        state, k = step.state, k_of(step.state)
        columns = (
            [num(error, 5) for error in state.within],
            ["–", *(f"{fixed(100 * share, 1)}%" for share in cuts(state.within))],
            ["–", *(fixed(score, 4) for score in state.silhouettes), "–"],
        )
        by_k = [[str(i), *row] for i, row in enumerate(zip(*columns, strict=False), 1)]
        centroids = state.shown.clustering.centroids
        return [
            [["k", "SSE", "cut", "mean silhouette"], *by_k],
            *by_feature(f"Centroids for k = {k}", self.data, letters(k), centroids),
        ]

    def notes(self) -> list[str]:
        notes = list(self.plane.notes)
        if self.sampled:
            notes.append(f"Silhouettes come from {SILHOUETTE_ROWS:,} rows, sampled by cluster.")
        if (last := len(self.recording.result.within)) < self.params["max_k"]:
            notes.append(f"There are only {last} distinct rows, so k stops there.")
        return notes

    def warnings(self) -> list[str]:
        result, found = self.recording.result, []
        if len(rises := np.flatnonzero(cuts(result.within) < 0)):
            text, more = f"The SSE rose at k = {rises[0] + 2}, a local optimum.", {"restarts": "50"}
            found.append(
                Offer(text, "Restart 50 times", more) if self.params["restarts"] < 50 else text
            )
        if max(result.silhouettes) < 0.5:
            found.append("No silhouette reaches 0.5: there may be no round, separate clusters.")
        if not result.shown.clustering.converged:
            found.append("Not converged: k-means ran out of rounds at the chosen k.")
        return found
