"""Segmentation: a photo repainted at each step of clustering its pixels."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.core.arrays import Ints
from algos.em import log_joint, maximise, responsibilities
from algos.kmeans import assign, move
from algos.mean_shift import merge, shift, weights
from algos.parts.clusters.pixels import pieces, varying
from algos.parts.evaluation.metrics import silhouette
from algos.parts.numbers.distances import distances
from algos.segmentation import (
    PSEUDOCODE,
    RANGE,
    WEIGHED,
    Painting,
    by_em,
    by_kmeans,
    by_mean_shift,
    by_superpixels,
    features,
    segment,
)
from stepmine.data.dataset import Dataset
from stepmine.data.photos import pixels
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.clustering.segmentation import _pixel
from stepmine.lessons.clustering.segmentation._canvas import CHANNELS, Canvas
from stepmine.lessons.clustering.segmentation._photo_formulas import FORMULAS
from stepmine.lessons.clustering.segmentation.text import TEXT
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.clusters import how_many, letters, nearest_few, out_of_rounds
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.results import MAX_LISTED, Tabled
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num, percent

SCORED = 500  # pixels in the silhouette


class Segmentation(Lesson[Painting, Painting]):
    id = "segmentation"
    text = TEXT
    needs = Needs("cluster", layouts=("photo",), plane=False)
    defaults = {"data": "coffee"}
    functions = (
        segment,
        features,
        by_superpixels,
        by_kmeans,
        assign,
        move,
        by_em,
        log_joint,
        responsibilities,
        maximise,
        by_mean_shift,
        weights,
        shift,
        merge,
    )
    inputs = "lesson.photo, rng"
    printed = "result.centres"
    pseudocode = PSEUDOCODE
    actions = {
        "describe": "describe the pixels",
        "tile": "fit superpixels",
        "connect": "merge stray bits",
        "start": "place the centres",
        "assign": "repaint",
        "move": "move centres",
        "expect": "E-step",
        "maximise": "M-step",
        "shift": "shift windows",
        "merge": "merge windows",
        "converged": "finish",
        "limit": "stop",
    }
    hint = "Click the photo or a dot to follow a pixel"
    item = "pixel"

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["method"] == "mean-shift":
            return dict.fromkeys(("k", "tolerance"), "Only for k-means and EM.")
        return {"bandwidth": "Only for mean shift."}

    def prepare(self) -> None:
        params, self.photo = self.params, pixels(self.data.table)
        self.canvas = Canvas(self.photo, params["space"], params["position"])
        self.method: str = params["method"]
        self.names = [*CHANNELS[params["space"]], *"xy" * bool(params["position"])]
        self.noun = "superpixel" if params["superpixels"] else "pixel"
        self.h: float = params["bandwidth"] / 100 * RANGE[params["space"]]
        self.scored = self.sampler.permutation(len(self.data.rows))[:SCORED]

    def steps(self, rng: Generator) -> Steps[Painting, Painting]:
        return segment(self.photo, rng, **self.params)

    def panels(self) -> Panels:
        return self.canvas.panels()

    def frames(self) -> Iterator[Frame]:
        steps = self.recording.steps
        for step, code in zip(steps, self.canvas.grids([s.state for s in steps]), strict=True):
            state = step.state
            windows = self.method == "mean-shift" and step.label != "merge"
            legend = [Key("windows", swatch="hollow")] * (windows and state.labels is not None)
            if state.labels is not None and not windows:
                shares = np.bincount(state.labels[state.point]) / len(state.point)
                legend = [Key(f"{letter(j)} {percent(s)}", j) for j, s in enumerate(shares[:8])]
            scene = self.canvas.scene(
                state, code, bool(self.params["superpixels"]) and step.number > 1, windows
            )
            yield Frame(self.heading(step), self.sentence(step), scene, legend)

    def heading(self, step: Step[Painting]) -> str:
        names = {"describe": "Pixels", "tile": "Superpixels", "start": "Start", "merge": "Modes"}
        names |= {"connect": "Superpixels", "converged": "Settled", "limit": "Stopped"}
        return names.get(step.label, f"Round {step.state.round} · {step.label}")

    def sentence(self, step: Step[Painting]) -> str:
        state, noun, k = step.state, self.noun, len(step.state.centres)
        value, changed = state.objective or 0, counted(state.changed, noun)
        objective = bold(f"{value:,.0f}".replace("-", "−") if abs(value) >= 1e4 else num(value))
        match step.label, self.method:
            case "describe", _:
                return (
                    f"The photo's {bold(counted(len(state.X), 'pixel'))} become points with "
                    f"{len(self.names)} coordinates: {bold(', '.join(self.names))}."
                )
            case "tile", _ if state.round:
                return (
                    f"{bold(counted(state.changed, 'pixel'))} joined a neighbouring superpixel "
                    "that is nearer in colour and place together."
                )
            case "tile", _:
                return (
                    f"A grid cuts the photo into {bold(counted(len(state.X), 'superpixel'))}, "
                    "each painted in its mean colour."
                )
            case "connect", _:
                return (
                    f"Stray bits join a neighbour. That leaves {bold(counted(len(state.X), noun))}"
                    ", each in one piece."
                )
            case "start", "kmeans":
                return f"k-means++ picks {bold(counted(k, noun))} as the first centres."
            case "start", "em":
                return (
                    f"EM starts with {bold(counted(k, 'normal'))}, fitted to k-means' clusters. "
                    f"The log-likelihood is {objective}."
                )
            case "start", _:
                return (
                    f"Start {bold(counted(k, 'window'))} of radius {num(self.h)}. Each {noun} "
                    "takes the colour of the nearest."
                )
            case "assign", _ if state.round == 1:
                return (
                    f"Each {noun} takes the colour of its {bold('nearest centre')}. The SSE is "
                    f"{objective}."
                )
            case "assign", _:
                return f"{bold(changed)} changed centre, and so colour. The SSE is now {objective}."
            case "move", _:
                return (
                    f"Each centre moves to its {noun}s' {bold('mean')}, which remixes the paint. "
                    f"The SSE is now {objective}."
                )
            case "expect", _:
                said = f" {bold(changed)} changed." * (state.round > 1)
                return (
                    f"Each {noun} is shared among the normals, and painted by its "
                    f"{bold('likeliest')}.{said}"
                )
            case "maximise", _:
                return (
                    f"Each normal is refitted to its shares of the {noun}s. The log-likelihood "
                    f"is now {objective}."
                )
            case "shift", _:
                return (
                    f"Each window moves to the mean of the {noun}s in it, by at most "
                    f"{objective}. Still moving: {bold(f'{state.changed:,}')}."
                )
            case "merge", _:
                return f"The windows merge into {bold(counted(k, 'mode'))}. {self.verdict}"
            case "converged", "mean-shift":
                return (
                    f"After {counted(state.round, 'round')}, every window is {bold('at rest')} "
                    f"on a peak of the {noun}s' density."
                )
            case "limit", "mean-shift":
                return (
                    f"Stopped after {counted(state.round, 'round')}, with "
                    f"{bold(counted(state.changed, 'window'))} still moving."
                )
            case "limit", _:
                return f"Stopped after {counted(state.round - 1, 'round')}. {self.verdict}"
            case _, "em":
                return f"The last round's gain was within the tolerance. {self.verdict}"
        if not state.changed:
            return f"No {noun} changed. {self.verdict}"
        return f"{changed} changed, within the tolerance. {self.verdict}"

    @cached_property
    def labels(self) -> Ints:
        result = self.recording.result
        assert result.labels is not None
        return result.labels[result.point]

    @cached_property
    def scores(self) -> dict[str, float]:
        painted = self.canvas.palette(self.recording.result.centres)[self.labels]
        return {
            "colour_error": float(np.sqrt(np.mean((painted - self.photo.reshape(-1, 3)) ** 2))),
            "pieces": pieces(self.labels.reshape(self.photo.shape[:2])),
        }

    @property
    def verdict(self) -> str:
        return (
            f"The picture has {bold(counted(int(self.scores['pieces']), 'piece'))} and a colour "
            f"error of {bold(num(self.scores['colour_error'], 3))}."
        )

    def curve(self) -> Curve:
        title = {"kmeans": "Sum of squared distances (SSE)", "em": "Log-likelihood"}
        series = Series("", [step.state.objective for step in self.recording.steps])
        return Curve(title.get(self.method, "Longest shift"), [series], self.method != "em")

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return FORMULAS

    def explain(self, i: int) -> Iterator[Working]:
        y, x = divmod(i, self.canvas.width)
        rings = self.canvas.ringed(i)
        for step in self.recording.steps:
            yield Working(f"at x = {x + 1}, y = {y + 1}", self.arithmetic(step, i), rings)

    def arithmetic(self, step: Step[Painting], pixel: int) -> list[Line]:
        state, i = step.state, int(step.state.point[pixel])
        x = state.X[i]
        match step.label, self.method:
            case "describe", _:
                return [remark(f"({', '.join(self.names)}) is {_pixel.at(x)}.")]
            case "tile" | "connect", _:
                own = self.canvas.colours[state.point == i]
                what = "It takes its superpixel's mean colour:"
                return _pixel.averaged(what, self.names, own.sum(axis=0), len(own), x)
            case "move", _:
                return _pixel.moved(state, i, self.names)
            case "shift", _:
                return _pixel.shifted(state, i, self.names, self.h)
            case "merge", _:
                assert state.before is not None
                assert state.window is not None
                lines = _pixel.to_centres(state.before[state.window[i]], state.centres)
                return [remark("Squared differences from its window to the modes:"), *lines[1:]]
            case _, "mean-shift":
                return _pixel.to_window(state, i)
            case _, "em":
                return _pixel.shared(state, i, step.label not in ("start", "maximise"))
        return _pixel.to_centres(x, state.centres)

    def question(self, before: Step[Painting], step: Step[Painting]) -> Question | None:
        state, k = step.state, len(step.state.centres)
        if step.label == "merge":
            prompt = f"Into {bold('how many modes')} will the windows merge?"
            solution = f"There {'is' if k == 1 else 'are'} {counted(k, 'mode')}."
            return how_many(prompt, k, solution)
        if step.label not in ("assign", "expect") or state.round > 2 or k < 2:
            return None
        assert state.labels is not None
        moved = np.flatnonzero(state.labels != before.state.labels)
        if not len(moved):
            return None
        i = int(moved[len(moved) // 2])
        own, x = int(state.labels[i]), state.X[i]
        costs = distances(state.centres, x[None])[:, 0]
        if np.isclose(costs, costs[own]).sum() > 1:
            return None
        offered = sorted({own, *nearest_few(costs, 3)})
        soft = step.label == "expect"
        return Question(
            "choice",
            f"A {self.noun} is at {bold(_pixel.at(x))}. Which centre will paint it?",
            [offered.index(own)],
            f"{letter(own)} is the {'likeliest' if soft else 'nearest'}.",
            _pixel.shared(state, i, True) if soft else _pixel.to_centres(x, state.centres),
            options=[f"{letter(j)} {_pixel.at(state.centres[j])}" for j in offered],
            given=_pixel.densities(state, i, offered) if soft else (),
        )

    def outcome(self) -> Outcome:
        result, labels = self.recording.result, self.labels
        k, metrics = len(result.centres), dict(self.scores)
        if result.objective is not None:
            metrics["sse" if self.method == "kmeans" else "log_likelihood"] = result.objective
        metrics["clusters"] = k
        colours = ["#" + bytes(rgb).hex() for rgb in self.canvas.palette(result.centres).tolist()]
        sizes = [f"{size:,}" for size in np.bincount(labels, minlength=k)]
        rows = [list(row) for row in zip(letters(k), colours, sizes, strict=True)]
        more = [[f"The first {MAX_LISTED}; the download has all."]] * (k > MAX_LISTED)
        tables = [[["Cluster", "colour", "pixels"], *rows[:MAX_LISTED], *more]]
        if len(set(labels[self.scored].tolist())) > 1:
            X = result.X[result.point[self.scored]]
            metrics["silhouette"] = silhouette(X, labels[self.scored])
        columns = {"cluster": np.array(letters(k))[labels], "colour": np.array(colours)[labels]}
        return Tabled(result.converged, metrics, labels, columns, letters(k), tables)

    def fitted(self, step: Step[Painting]) -> list[Rows]:
        state, names = step.state, letters(len(step.state.centres))
        tables = [[["Clustered", ""], ["points", f"{len(state.X):,}"]]]
        if self.method == "mean-shift" and step.label != "merge":
            tables[0].append(["windows", f"{len(names):,}"])
        elif names:
            tables.append(numbers_table("Centres", self.names, names, state.centres.T, 1))
        if state.mixture is not None:
            used = np.array(self.names)[varying(state.X)].tolist()
            tables.append(numbers_table("Normals", ["weight"], names, state.mixture.weights))
            for name, covariance in zip(names, state.mixture.covariances, strict=True):
                tables.append(numbers_table(f"Covariance of {name}", used, used, covariance))
        return tables

    def notes(self) -> list[str]:
        drawn, n, notes = len(self.canvas.drawn), len(self.data.rows), []
        if drawn < n:
            notes.append(f"The colour plots show {drawn:,} of the {n:,} pixels, as repainted.")
        if self.params["superpixels"]:
            notes.append("Each superpixel counts as one point, whatever its size.")
        if self.method == "em" and self.params["position"]:
            notes.append("EM learns its own scales, so the weight's size only affects its start.")
        if n > SCORED:
            notes.append(f"The silhouette is worked out on a sample of {SCORED} pixels.")
        if self.method == "mean-shift" and not self.params["superpixels"] and n > WEIGHED:
            notes.append(f"The windows weigh a sample of {WEIGHED:,} of the {n:,} pixels.")
        return notes

    def warnings(self) -> list[str]:
        result, warnings = self.recording.result, []
        if not result.converged:
            rounds = self.params["max_rounds"]
            text = f"Not settled after {counted(rounds, 'round')}."
            warnings.append(out_of_rounds(text, rounds, 300))
        if self.method != "mean-shift" and (k := len(result.centres)) < self.params["k"]:
            warnings.append(f"k is lowered to {k}: there are no more different {self.noun}s.")
        return warnings
