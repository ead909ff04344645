"""Mean shift: windows climbing a map of the density, and the trails that they leave."""

from collections.abc import Iterator, Mapping

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.mean_shift import PSEUDOCODE, Climb, mean_shift, merge, shift, weights
from algos.parts.clusters.new_rows import SharedWindow
from algos.parts.clusters.windows import usual_radius
from algos.parts.numbers.distances import distances
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.scaling import HAND_SIZED
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.density.discs import disc, rims
from stepmine.lessons.density.mean_shift._hills import hills
from stepmine.lessons.density.mean_shift.text import TEXT
from stepmine.lessons.kit.arithmetic import operand, remark, worked
from stepmine.lessons.kit.cluster_keys import cluster_keys, hover_names
from stepmine.lessons.kit.clusters import clustered, how_many, letters, out_of_rounds
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.questions import away_from
from viz import marks, shapes, theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num

MAX_ROWS = 10_000
MAX_WINDOWS, MAX_TRAILS, MAX_LETTERED, OUTLINED = 1000, 300, 30, 3  # as drawn


class MeanShift(Lesson[Climb, Climb]):
    id = "mean-shift"
    text = TEXT
    needs = Needs("cluster", distances=True)
    functions = (mean_shift, usual_radius, weights, shift, merge)
    printed = "result.modes"
    pseudocode = PSEUDOCODE
    actions = {
        "start": "place windows",
        "shift": "shift windows",
        "merge": "merge windows",
        "label": "label points",
    }
    hint = "Click a point to follow its window"

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if len(data.X) > settings["windows"]:
            return {}
        return {"seed": "A window starts on every point, so nothing is left to chance."}

    def prepare(self) -> None:
        self.data = at_most(self.data, MAX_ROWS, self.sampler, by_class=False)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.kernel: str = self.params["kernel"]

    def panels(self) -> Panels:
        return self.plane.panel(equal=True)

    def placed(self, state: Climb) -> Floats:
        """The windows on the screen (m, 2). On a strip each keeps its own point's height."""
        xy = self.plane.project(state.windows)
        if self.plane.d == 1:
            xy[:, 1] = self.plane.xy[1, state.starts]
        return xy

    def outlined(self) -> list[int]:
        """A few windows that travel far, each to another mode; if possible, wholly in view."""
        result = self.recording.result
        way = np.linalg.norm(result.windows - self.data.X[result.starts], axis=1)
        low, high = np.array(self.plane.ranges).T[..., None]
        xy, h = self.plane.xy[:, result.starts], result.bandwidth
        way += way.max() * ((low + h <= xy) & (xy <= high - h))[: self.plane.d].all(axis=0)
        mode = result.labels[result.starts]
        farthest = [int(np.where(mode == j, way, -1).argmax()) for j in np.unique(mode)[:OUTLINED]]
        # Always as many, or their number would give away that of the modes.
        others = np.argsort(-way, kind="stable")[:OUTLINED].tolist()
        return list(dict.fromkeys(farthest + others))[:OUTLINED]

    def frames(self) -> Iterator[Frame]:
        plane, result = self.plane, self.recording.result
        h, k, outlined = result.bandwidth, len(result.modes), self.outlined()
        ground, row_labels = hills(plane, h, self.kernel), plane.row_labels()
        grey = plane.points(radius=0.75 * marks.point_radius(len(plane.x)), color=theme.MUTED)
        places = [self.placed(step.state) for step in self.recording.steps]
        some = np.linspace(0, len(result.starts) - 1, min(len(result.starts), MAX_TRAILS))
        traced = np.union1d(some.astype(int), outlined)
        path = np.array([xy[traced] for xy in places])  # (steps, traced, 2)
        hops = np.concatenate([np.concatenate([path[:1], path[:-1]]), path], axis=2)
        moved = (hops[..., :2] != hops[..., 2:]).any(axis=2)
        ends = hops[moved]
        trails = marks.segments(ends, color=theme.colour(5), width=0.8, uid="trails")
        modes = plane.project(result.modes)
        peaks = (
            marks.centres(modes, letters(k))
            if k <= MAX_LETTERED
            else shapes.rings(*modes.T, radius=6)
        )
        key = [Key("data"), Key("window centre and trail", 5, "line")]

        for step, xy, drawn in zip(
            self.recording.steps, places, moved.sum(axis=1).cumsum(), strict=True
        ):
            scene: list[Mark] = [ground, trails | {"span": (0, drawn)}, grey, *row_labels]
            legend = [*key, Key(f"shading: density at h = {num(h)}", swatch="none")]
            if step.label == "label":
                scene[1] = marks.segments(
                    ends,
                    marks.as_groups(result.labels[result.starts[traced]][moved.nonzero()[1]]),
                    width=1,
                )
                scene[2] = plane.points(
                    marks.as_groups(result.labels), names=hover_names(k, marks.STYLES)
                )
                legend = cluster_keys(np.bincount(result.labels).tolist())
            if step.label in ("start", "shift"):
                shown = xy[:: -(-len(xy) // MAX_WINDOWS)]
                scene += [
                    marks.points(*shown.T, color=theme.colour(5), uid="windows"),
                    rims([disc(plane, xy[w], h) for w in outlined], theme.INK, 2, "rims"),
                    marks.points(*xy[outlined].T, radius=6, color=theme.INK, uid="outlined"),
                ]
            else:
                scene.append(peaks)
            heading = {"start": "Start", "merge": "Modes", "label": "Result"}.get(
                step.label, f"Round {step.state.round} · shift"
            )
            yield Frame(heading, self.sentence(step), scene, legend)

    def sentence(self, step: Step[Climb]) -> str:
        state = step.state
        m, k, moving = len(state.starts), len(state.modes), len(state.moving)
        match step.label:
            case "start":
                where = "every point" if m == len(state.own) else counted(m, "point")
                size = "radius" if self.kernel == "flat" else "standard deviation"
                return (
                    f"A window of {size} {bold(f'h = {num(state.bandwidth)}')} starts on "
                    f"{bold(where)}. The outlines show {len(self.outlined())} of them."
                )
            case "shift" if moving:
                mean = "mean" if self.kernel == "flat" else "weighted mean"
                return (
                    f"Each window moves to the {bold(mean)} of its points. "
                    f"{bold(f'{moving:,} of {m:,}')} moved, by up to "
                    f"{bold(num(state.longest, 3))}."
                )
            case "shift":
                return (
                    f"{bold('No window moved')} more than a thousandth of h: each is at the mean "
                    "of its own points."
                )
            case "merge":
                return (
                    f"Windows within h of a heavier one merge into it. Of {counted(m, 'window')}, "
                    f"that leaves {bold(counted(k, 'mode'))}."
                )
        return (
            f"Each point takes the mode that its window climbed to: {bold(counted(k, 'cluster'))} "
            f"at h = {num(state.bandwidth)}."
        )

    def curve(self) -> Curve:
        moves = [s.state.longest if s.label == "shift" else None for s in self.recording.steps]
        return Curve("Longest move of any window", [Series("", moves)])

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        flat = self.kernel == "flat"
        weight = (
            r"w_i = 1 \text{ if } \|x_i - c\| \le h, \text{ else } 0"
            if flat
            else r"w_i = \exp(-\|x_i - c\|^2 / 2h^2)"
        )
        hill = r"\max(0, 1 - \|x_i - c\|^2 / h^2)" if flat else r"\exp(-\|x_i - c\|^2 / 2h^2)"
        return {
            "start": (
                rf"f(c) \propto \sum_i {hill}",
                "The shading is this density: a small hill on each point, added up.",
            ),
            "shift": (
                weight,
                r"c \leftarrow \frac{\sum_i w_i x_i}{\sum_i w_i}",
                "The move points up the slope of the density, which never falls.",
            ),
            "merge": (
                r"\|c - m_j\| \le h",
                "The window with the most weight becomes a mode m, and stands for those near it.",
            ),
            "label": (
                r"\text{cluster}(i) = \arg\min_j \|c_i - m_j\|",
                "What counts is where the point's window c ended, not where the point is.",
            ),
        }

    def explain(self, i: int) -> Iterator[Working]:
        plane, result = self.plane, self.recording.result
        w, mode = int(result.own[i]), int(result.labels[i])
        start = int(result.starts[w])
        shared = [remark(f"It shares the window of {plane.row(start)}.")] * (start != i)
        path = np.array([self.placed(step.state)[w] for step in self.recording.steps])
        for at, (before, step) in enumerate(self.pairs()):
            centre = step.state.windows[w]
            if step.label == "start":
                lines = [self.weighed(centre)[1]]
            elif step.label != "shift":
                gap = float(np.linalg.norm(centre - result.modes[mode]))
                written = f"√({plane.difference(centre, result.modes[mode])})"
                lines = [
                    remark(f"Its window ended at {plane.at(centre)}. The nearest mode:"),
                    worked(letter(mode), written, gap, group=mode, strong=True),
                    *plane.footnote(),
                ]
            elif w not in before.state.moving:
                lines = [remark(f"Its window rests at {plane.at(centre)}.")]
            elif step.number == before.number + 1:
                lines = self.averaged(before.state.windows[w])
            else:
                lines = [remark(f"Its window has climbed to {plane.at(centre)}.")]
            drawn = [
                marks.line(path[: at + 1, 0], path[: at + 1, 1], theme.ACCENT, width=3),
                rims([disc(plane, path[at], result.bandwidth)], theme.ACCENT, 3, "followed"),
                plane.ring(i),
            ]
            yield Working(plane.title(i), shared + lines, drawn)

    def weighed(self, centre: Floats) -> tuple[Floats, Line]:
        """Each point's weight under a window, and a line that sums them up."""
        squared = distances(centre[None], self.data.X, "squared")[0]
        w = weights(squared, self.recording.result.bandwidth, self.kernel)
        held = (
            f"holds {counted(int(w.sum()), 'point')}"
            if self.kernel == "flat"
            else f"has weights that sum to {num(w.sum())}"
        )
        return w, remark(f"The window at {self.plane.at(centre)} {held}.")

    def averaged(self, centre: Floats) -> list[Line]:
        """Where the window at `centre` goes next."""
        w, said = self.weighed(centre)
        if w.sum() < 1e-200:
            return [said]
        lines, flat = [said], self.kernel == "flat"
        mean = w @ self.data.X / w.sum()
        for f, result in enumerate(self.plane.written(mean)):
            values = self.data.X[:, f]
            terms = values[w > 0] if flat and w.sum() <= 5 else [w @ values]
            total = " + ".join(operand(self.plane.value(f, float(term), 1)) for term in terms)
            total = f"({total})" if len(terms) > 1 else total
            name = f"{'mean' if flat else 'weighted mean'} {self.data.names[f]}"
            lines.append(worked(name, f"{total} / {num(w.sum(), 5)}", mean[f], result=result))
        return lines

    def question(self, before: Step[Climb], step: Step[Climb]) -> Question | None:
        plane, state = self.plane, step.state
        if step.label == "merge":
            k = len(state.modes)
            prompt = f"How many {bold('modes')} are left once windows within h have merged?"
            return how_many(prompt, k, f"The windows form {counted(k, 'mode')}.")
        if step.label != "shift" or state.round > 2:
            return None
        w = self.outlined()[0]
        old = before.state.windows[w]
        reach = [0.04 * (high - low) for low, high in plane.ranges]
        where = ", ".join(num(v, 3) for v in plane.project(old)[: plane.d])
        question = Question(
            "place",
            f"Click where the outlined window drawn at {bold(f'({where})')} will move to.",
            self.placed(state)[w].tolist(),
            f"It moves to {plane.at(state.windows[w])}.",
            self.averaged(old),
            reach[: plane.d],
        )
        return away_from(question, [self.placed(before.state)[w].tolist()])

    @property
    def model(self) -> SharedWindow:
        result = self.recording.result
        starts, modes = self.data.X[result.starts], result.labels[result.starts]
        return SharedWindow(starts, modes, self.params["windows"], result.bandwidth)

    def outcome(self) -> Outcome:
        result = self.recording.result
        k = len(result.modes)
        metrics = {"clusters": k, "bandwidth": result.bandwidth}
        return clustered(
            self.data, result.labels, k, not len(result.moving), metrics, model=self.model
        )

    def fitted(self, step: Step[Climb]) -> list[Rows]:
        state, k = step.state, len(step.state.modes)
        counts = [["windows", f"{len(state.starts):,}"], ["still moving", f"{len(state.moving):,}"]]
        tables = [[["Windows", ""], ["bandwidth, h", num(state.bandwidth, 6)], *counts]]
        if k:
            return tables + by_feature("Modes", self.data, letters(k), state.modes)
        if len(state.starts) > HAND_SIZED:
            return tables
        names = [self.plane.row(i) for i in state.starts]
        return tables + by_feature("Centre of the window from", self.data, names, state.windows)

    def notes(self) -> list[str]:
        result, factor = self.recording.result, self.params["factor"]
        m, n, notes = len(result.starts), len(result.own), list(self.plane.notes)
        if self.params["bandwidth"] is None:
            half = "half " * (self.kernel != "flat")
            rule = f"{half}the radius that typically holds a fifth of the points"
            if not usual_radius(self.data.X)[1]:
                rule = "it goes by the spacing of the rows, as so few of them differ"
            notes.append(f"The automatic bandwidth is {num(result.bandwidth / factor)}: {rule}.")
        if m < n:
            notes.append(
                f"Windows start on {m:,} of the {n:,} rows and weigh them all; each other row "
                "shares the window that started nearest to it."
            )
        if m > MAX_TRAILS:
            notes.append(f"Only some of the {m:,} windows' trails are drawn.")
        if self.plane.d > 2:
            notes.append("The shading is the density of this flat view, not of all features.")
        return notes

    def warnings(self) -> list[str]:
        result = self.recording.result
        if not len(result.moving):
            return []
        text = (
            f"Not converged: {counted(len(result.moving), 'window')} still moved after "
            f"{counted(result.round, 'round')}, so there may be too many modes."
        )
        return [out_of_rounds(text, result.round, 300 if result.round < 300 else 1000)]
