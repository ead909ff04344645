"""DBSCAN: a frontier of ε-discs spreading through the core points, above the k-distance plot."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.dbscan import (
    PSEUDOCODE,
    Clusters,
    Wave,
    core_points,
    covering,
    dbscan,
    k_distances,
    within_reach,
)
from algos.parts.clusters.neighbourhoods import RIM
from algos.parts.numbers.distances import Pairwise
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.scaling import HAND_SIZED
from stepmine.data.table import counted
from stepmine.lessons.density.dbscan._reach import (
    MAX_CROSSES,
    MAX_DISCS,
    Reach,
    ceiling,
    k_distance_panel,
    k_distance_plot,
)
from stepmine.lessons.density.dbscan.text import TEXT
from stepmine.lessons.density.discs import disc, rims
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.cluster_keys import cluster_keys
from stepmine.lessons.kit.clusters import among, clustered
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import marks, shapes, theme
from viz.scene import Column, Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num, percent

STEADY_K = 50  # so many points seldom lie close by chance


def most_rows(features: int) -> int:
    """With more than about eight features a k-d tree saves nothing, and all pairs are compared."""
    return 100_000 if features <= 8 else 50_000 if features <= 32 else 20_000


class DBSCAN(Lesson[Wave, Clusters]):
    id = "dbscan"
    text = TEXT
    needs = Needs("cluster", distances=True)
    functions = (dbscan, k_distances, core_points, within_reach)
    inputs = "lesson.data.X"
    printed = "result.eps, result.labels, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "measure": "measure",
        "core": "find core points",
        "seed": "start a cluster",
        "grow": "search the discs",
        "close": "search the discs",
        "noise": "mark the noise",
    }

    def prepare(self) -> None:
        d = self.data.X.shape[1]
        why = f", the most for {counted(d, 'feature')}. A sample is sparser, so it needs a larger ε"
        self.data = at_most(self.data, most_rows(d), self.sampler, why, by_class=False)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.k: int = self.params["min_points"]
        self.n = len(self.data.X)

    def steps(self, rng: Generator) -> Steps[Wave, Clusters]:
        return dbscan(self.data.X, **self.params)

    def panels(self) -> Panels:
        below = k_distance_panel(self.recording.result)
        return Column(self.plane.panel(equal=True), below, shares=(2, 1))

    def frames(self) -> Iterator[Frame]:
        plane, result = self.plane, self.recording.result
        reach, row_labels = Reach(plane, result), plane.row_labels()
        plot, level = k_distance_plot(result)
        sizes = np.bincount(result.labels[result.order]).tolist()
        for step in self.recording.steps:
            state, j = step.state, step.state.cluster
            keys = cluster_keys([*sizes[:j], state.size] if j >= 0 else [], 4)
            legend = [*keys, Key("core"), Key("not core", swatch="hollow")]
            scene = [*level, *reach.points(state.claimed)]
            if step.label == "measure":
                i = self.typical()
                scene, legend = [plane.points()], [Key(counted(self.n, "point"))]
                if self.k <= self.n:
                    rim = disc(plane, plane.xy[:, i], result.k_distance[i])
                    scene += [
                        rims([rim], theme.ACCENT, 2.5),
                        marks.points(*plane.xy[:, [i]], color=theme.ACCENT),
                    ]
            elif step.label == "core":
                scene = reach.discs(np.array([self.typical()]), -1) + scene
            elif step.label == "noise":
                if crosses := len(reach.noise) <= MAX_CROSSES:
                    scene = [*level, *reach.with_crosses()]
                noise = f"{'× ' * crosses}noise {len(reach.noise):,}"
                legend = [*cluster_keys(sizes, 4), Key("border", 0, "hollow")] if sizes else []
                legend.append(Key(noise, swatch="none" if crosses else "hollow"))
            else:
                around = state.joined if step.label == "seed" else state.searched
                scene = [*reach.discs(around, j), *scene, reach.outlined(reach.frontier(state), j)]
                legend.append(Key("next frontier", swatch="ring"))
            scene += [*plot, *row_labels]
            yield Frame(self.heading(step), self.sentence(step), scene, legend)

    def typical(self) -> int:
        """A point with the median k-distance."""
        return int(self.recording.result.k_distance.argsort(kind="stable")[self.n // 2])

    def heading(self, step: Step[Wave]) -> str:
        name = f"Cluster {letter(max(step.state.cluster, 0))}"
        return {
            "measure": "Start",
            "core": "Core points",
            "seed": f"{name} · seed",
            "grow": f"{name} · wave {step.state.wave}",
            "close": f"{name} · complete",
            "noise": "Result",
        }[step.label]

    def sentence(self, step: Step[Wave]) -> str:
        state, result = step.state, self.recording.result
        name, cores = letter(max(state.cluster, 0)), int(result.core.sum())
        match step.label:
            case "measure" if self.k > self.n:
                return f"No disc can hold {bold(f'k = {self.k}')} points: there are only {self.n}."
            case "measure":
                return (
                    f"A point's {bold('k-distance')} is the radius that holds k = {self.k} points, "
                    f"itself included. For the one circled it is "
                    f"{bold(num(result.k_distance[self.typical()], 3))}."
                )
            case "core":
                return (
                    f"{bold(f'{cores:,} of {self.n:,}')} points have {self.k} or more within "
                    f"{bold(f'ε = {num(result.eps)}')}, so are {bold('core')}: their k-distance "
                    "is not above the line."
                )
            case "seed":
                return (
                    f"The first core point in no cluster is "
                    f"{bold(self.plane.row(state.joined[0]))}. It starts cluster {bold(name)}."
                )
            case "grow":
                new = int(result.core[state.joined].sum())
                return (
                    f"Searching {counted(len(state.searched), 'disc')} added "
                    f"{bold(counted(len(state.joined), 'point'))} to {name}: "
                    f"{bold(f'{new:,} core')}"
                    f", to search from next, and {len(state.joined) - new:,} border."
                )
            case "close":
                why = (
                    "No free point lies within ε of the frontier"
                    if len(state.searched)
                    else "Only border points joined, and they reach no further"
                )
                return (
                    f"{why}. {bold(name)} is complete, with {bold(counted(state.size, 'point'))}."
                )
        noise = self.n - state.claimed
        rest = f"No core point reaches the remaining {counted(noise, 'point')}: {bold('noise')}."
        border = counted(state.claimed - cores, "border point")
        if not cores:
            return f"With no core point there is no cluster: every point is {bold('noise')}."
        return (
            f"{bold(counted(state.cluster + 1, 'cluster'))}, of {counted(cores, 'core point')} "
            f"and {border}. " + (rest if noise else "There is no noise.")
        )

    def curve(self) -> Curve:
        claimed = [step.state.claimed for step in self.recording.steps]
        return Curve("Points in a cluster", [Series("", claimed)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        near = r"N_\varepsilon(p) = \{q : \|p - q\| \le \varepsilon\}"
        return {
            "measure": (
                r"d_k(p) = \min \{r : |N_r(p)| \ge k\}",
                "k is often called MinPts. Where the sorted values bend upward, sparse points "
                "begin.",
            ),
            "core": (
                near,
                r"|N_\varepsilon(p)| \ge k \iff d_k(p) \le \varepsilon",
                "A point counts as its own neighbour, and so does one at exactly ε.",
            ),
            "seed": (
                r"C = F = \{p\}",
                "Any core point of a cluster leads to the same core points.",
            ),
            "grow": (
                r"J = \bigcup_{p \in F} N_\varepsilon(p) \cap \text{free}",
                r"F \leftarrow J \cap \text{core}",
                "All of J join the cluster, but only its core points form the next frontier F.",
            ),
            "close": (
                r"F = \emptyset",
                "No core point outside the cluster is within ε of a core point inside it.",
            ),
            "noise": (
                r"N_\varepsilon(p) \cap \text{core} = \emptyset",
                "Noise has no core neighbour. A border point has one, but is not core itself.",
            ),
        }

    def measured(self, name: str, i: int, j: int) -> Line:
        X = self.data.X
        gap = float(Pairwise(X[[i, j]])[0][1])
        return worked(name, f"√({self.plane.difference(X[i], X[j])})", gap)

    def tally(self, i: int) -> list[Line]:
        """Why point i is core or not."""
        result, away = self.recording.result, Pairwise(self.data.X)[i]
        inside = int((away <= result.eps * RIM).sum())
        verdict = f"≥ {self.k}: core" if result.core[i] else f"< {self.k}: not core"
        lines = [
            remark(f"Points within ε = {num(result.eps)}, itself included: {inside:,} {verdict}.")
        ]
        if self.k <= self.n:
            kth = int(away.argsort(kind="stable")[self.k - 1])
            lines.insert(0, self.measured("k-distance", i, kth))
        return lines

    def explain(self, i: int) -> Iterator[Working]:
        plane, result = self.plane, self.recording.result
        label, via, tally = int(result.labels[i]), int(result.via[i]), self.tally(i)
        place = int((result.order == i).argmax()) if label >= 0 else self.n
        rank = 1 + int((result.k_distance < result.k_distance[i]).sum())
        height = min(result.k_distance[i], ceiling(result))
        drawn = [
            rims([disc(plane, plane.xy[:, i], result.eps)], theme.ACCENT, 2.5),
            shapes.rings(*plane.xy[:, [i]], radius=8),
            marks.points([rank], [height], radius=6, color=theme.INK, panel="k-distance"),
        ]
        if label < 0:
            fate = [remark("No core point is within ε, so it is noise.")]
        elif via == i:
            fate = [remark(f"It started cluster {letter(label)}.")]
        else:
            role = "core" if result.core[i] else "border"
            fate = [
                remark(f"It joined {letter(label)} as a {role} point, through {plane.row(via)}:"),
                self.measured("distance", i, via),
            ]
        for step in self.recording.steps:
            settled = place < step.state.claimed or step.label == "noise"
            lines = tally + (fate if settled else [remark("It is in no cluster yet.")])
            if settled and plane.d > 2 and len(fate) > 1:  # two wrapped sums do not fit
                lines = tally[-1:] + fate
            yield Working(plane.title(i), lines + plane.footnote(), drawn)

    def question(self, before: Step[Wave], step: Step[Wave]) -> Question | None:
        state, result = step.state, self.recording.result
        if step.label == "noise":
            noise = np.flatnonzero(result.labels < 0)
            return Question(
                "pick",
                f"Click a point that will be left as {bold('noise')}, if any will.",
                self.items()[noise].tolist(),
                f"Noise is what no core point reaches: {counted(len(noise), 'point')} here."
                if len(noise)
                else "Every point is within ε of a core point.",
                options=["None will"],
            )
        early = step.label == "grow" and state.wave <= 2
        if state.cluster > 2 or not (early or (step.label == "close" and len(state.searched))):
            return None
        i = int(state.joined[0]) if len(state.joined) else None
        return Question(
            "pick",
            f"Click a point that will {bold(f'join {letter(state.cluster)}')} next, if any will.",
            self.items()[state.joined].tolist(),
            "No free point is within ε of the frontier."
            if i is None
            else among(len(state.joined), "joined", self.plane.row(i)),
            [] if i is None else [self.measured("distance", i, int(result.via[i]))],
            options=["None will"],
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        k, noise = int(result.labels.max()) + 1, result.labels < 0
        role = np.where(result.core, "core", np.where(noise, "noise", "border"))
        metrics = {"clusters": k, "noise_points": int(noise.sum()), "eps": result.eps}
        return clustered(self.data, result.labels, k, True, metrics, {"role": role})

    def fitted(self, step: Step[Wave]) -> list[Rows]:
        result, k = self.recording.result, step.state.cluster + 1
        joined = result.order[: step.state.claimed]
        sizes = np.bincount(result.labels[joined], minlength=k)
        cores = np.bincount(result.labels[joined[result.core[joined]]], minlength=k)
        seeds = joined[sizes.cumsum() - sizes]
        tables = [[["Density", ""], ["ε", num(result.eps, 6)], ["k", str(self.k)]]]
        if k:
            rows = zip(seeds.tolist(), cores.tolist(), (sizes - cores).tolist(), strict=True)
            listed = [
                [letter(j), self.plane.row(seed), f"{core:,}", f"{border:,}"]
                for j, (seed, core, border) in enumerate(rows)
            ]
            tables.append([["Cluster", "started by", "core points", "border points"], *listed])
        if self.k <= self.n <= HAND_SIZED:
            tables.append(self.by_row(step, set(joined.tolist())))
        return tables

    def by_row(self, step: Step[Wave], joined: set[int]) -> Rows:
        result, table = self.recording.result, [["Row", "k-distance", "role", "cluster"]]
        for i, reach in enumerate(result.k_distance.tolist()):
            role = "border" if i in joined else "noise" if step.label == "noise" else "–"
            role = "core" if result.core[i] and step.label != "measure" else role
            cluster = letter(result.labels[i]) if i in joined else "–"
            table.append([self.plane.name(i), num(reach), role, cluster])
        return table

    def notes(self) -> list[str]:
        result, notes = self.recording.result, list(self.plane.notes)
        if self.params["eps"] is None:
            eps = result.eps / self.params["factor"]
            notes.append(f"The automatic ε is {num(eps)}: {self.rule(eps)}.")
        if self.plane.d > 2:
            notes.append("A point drawn inside a disc may be farther than ε in the other features.")
        if any(len(step.state.searched) > MAX_DISCS for step in self.recording.steps):
            notes.append(f"At most {MAX_DISCS} of the frontier's discs are drawn.")
        return self.offers() + notes

    def rule(self, eps: float) -> str:
        k_distance = self.recording.result.k_distance
        if 0 < covering(k_distance) < np.inf:
            share = percent(float(np.mean(k_distance <= eps * RIM)))
            return f"it aims to make 95% of the points core, and makes {share}"
        return "the spacing of the rows, as the k-distances are no guide here"

    def offers(self) -> list[str]:
        """A larger ε would fuse the real clusters before it absorbed the specks; a larger k not."""
        result = self.recording.result
        sizes = np.bincount(result.labels[result.order])
        specks = sizes[sizes < self.n / 100]
        chance = len(specks) > 1 and specks.sum() < self.n / 10 and self.n >= 2000
        if not chance or self.params["eps"] is not None or self.k >= STEADY_K:
            return []
        text = (
            f"{len(specks):,} clusters are specks: among this many rows, a few lie close by chance."
        )
        return [Offer(text, f"Raise k to {STEADY_K}", {"min_points": str(STEADY_K)})]

    def findings(self) -> list[str]:
        if self.params["eps"] or self.params["factor"] != 1 or self.recording.result.labels.max():
            return []
        text = "At the automatic ε no gap parts the rows. A smaller one may find denser cores."
        return [Offer(text, "Try 0.7 × ε", {"factor": "0.7"})]

    def warnings(self) -> list[str]:
        if self.recording.result.core.any():
            return []
        return ["No point is core, so all are noise: raise ε, or lower the minimum of points."]
