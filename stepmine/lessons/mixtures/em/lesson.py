"""EM: ellipses, blended colours, and the lower bound climbing under the likelihood."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algos import Step, Steps
from algos import em as algorithm
from algos.core.arrays import Floats
from algos.em import PSEUDOCODE, Estimate, climb, em
from algos.parts.clusters.gaussians import bic
from algos.parts.clusters.new_rows import Likeliest
from algos.parts.numbers.distances import nearest
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.clusters import (
    cluster_counts,
    letters,
    out_of_rounds,
    unsampled,
    with_moves,
    you_moved,
)
from stepmine.lessons.kit.plane import MAX_DRAWN, Plane
from stepmine.lessons.kit.tables import (
    OnDemand,
    by_feature,
    covariance_table,
    numbers_table,
    scaling_table,
)
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.mixtures._shares import SURE, in_doubt, rises_to, shared_out
from stepmine.lessons.mixtures.em._em_workings import formulas, posterior, refitted
from stepmine.lessons.mixtures.em._views import Ellipses, Histogram
from stepmine.lessons.mixtures.em.text import TEXT
from viz import theme
from viz.scene import Curve, Frame, Key, Panels, Question, Series, Working
from viz.text import bold, letter, num, percent

EXPECTING = ("expect", "converged", "limit")
STARTS = {"kmeans": "from k-means' clusters", "random": "on random points"}


class EM(Lesson[Estimate, Estimate]):
    id = "em"
    text = TEXT
    # A normal distribution on a 0/1 feature collapses at once.
    needs = Needs("cluster", categories="skip")
    file_defaults = {"tolerance": "0.0001"}
    functions = (
        em,
        climb,
        algorithm.log_joint,
        algorithm.log_likelihood,
        algorithm.responsibilities,
        algorithm.likeliest,
        algorithm.expected_log,
        algorithm.maximise,
        algorithm.shaped,
    )
    printed = "result.log_likelihood, *result.mixture, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = dict.fromkeys(EXPECTING, "E-step") | {"start": "start", "maximise": "M-step"}
    hint = "Drag a mean · click a point to follow it"

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """Circles depend on the units. Ellipses do not, but a file's start and view would."""
        swayed = settings["covariance"] == "spherical" or settings["data"] == "upload"
        return replace(cls.needs, distances=swayed)

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        typed = ("start", "seed") if settings["means"] else ()
        found = dict.fromkeys(typed, "The first means are typed by hand.")
        return found | (unsampled(settings, data, MAX_DRAWN) if len(data.names) > 1 else {})

    def prepare(self) -> None:
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.k: int = self.params["k"]
        self.hard: bool = self.params["hard"]
        self.spreads = self.data.X.std(axis=0)
        self.objective = "complete-data log-likelihood" if self.hard else "log-likelihood"
        if self.hard:
            shared, whole = (
                "share each point among the components",
                "give each point to its likeliest",
            )
            self.pseudocode = PSEUDOCODE.replace(shared, whole).replace("its shares", "its points")

    def dragged(self, state: Estimate, name: str, xy: Floats) -> Floats:
        return self.plane.moved(state.mixture.means[letters(self.k).index(name)], xy)

    def edited(self, state: Estimate, moves: Mapping[str, Floats]) -> Steps[Estimate, Estimate]:
        mixture = state.mixture._replace(means=with_moves(state.mixture.means, moves))
        names = ("covariance", "hard", "tolerance", "floor", "max_rounds")
        return climb(
            self.data.X, state._replace(mixture=mixture), *map(self.params.__getitem__, names)
        )

    @cached_property
    def view(self) -> Ellipses | Histogram:
        if self.params["means"]:
            self.plane.include(np.array(self.params["means"]))
        if self.plane.d == 1:
            return Histogram(self.plane, self.recording.result.mixture)
        return Ellipses(self.plane, circles=self.params["covariance"] == "spherical")

    def panels(self) -> Panels:
        return self.view.panel

    def frames(self) -> Iterator[Frame]:
        plane, palette, row_labels = self.plane, theme.palette(self.k), self.view.row_labels
        names = [f"most likely {name}" for name in letters(self.k)]
        for before, step in self.pairs():
            now, then = step.state, before.state
            if now.responsibilities is None:
                cloud, shared = self.view.points(), 0
            elif now.responsibilities is not then.responsibilities:
                labels, doubt = nearest(-now.responsibilities)
                blend = (palette.T @ now.responsibilities[:, plane.shown]).astype(np.uint8)
                cloud = self.view.points(labels, rgb=blend, names=names)
                shared = int(np.count_nonzero(doubt > -SURE))
            if step is before or now.mixture.means is not then.mixture.means or step.edited:
                components = self.view.components(now.mixture)
                weights = enumerate(now.mixture.weights.tolist())
                legend = [
                    Key(f"{letter(j)} {percent(w)}", j) for j, w in weights
                ] + self.view.legend
            heading = f"Round {now.round} · {self.actions[step.label]}"
            if step.label == "start":
                heading = "Your move" if step.edited else "Start"
            scene = [*self.view.backdrop, cloud, *row_labels, *components]
            yield Frame(heading, self.sentence(before, step, shared), scene, legend)

    def sentence(self, before: Step[Estimate], step: Step[Estimate], shared: int) -> str:
        now = step.state
        value = f"{self.objective} is {bold(num(now.objective, 5))}"
        if step.edited:
            moved = you_moved(self.settings["edits"], step.number, self.plane, now.mixture.means)
            return f"{moved} The {value}."
        match step.label:
            case "start":
                where = "where you typed" if self.params["means"] else STARTS[self.params["start"]]
                return (
                    f"{bold(counted(self.k, 'component'))} {'start' if self.k > 1 else 'starts'} "
                    f"{where}. The {value}."
                )
            case "expect" if self.hard:
                return f"Each point goes {bold('wholly')} to its likeliest component. The {value}."
            case "expect":
                unsure = in_doubt(shared, "point", "component")
                return f"Each point is shared out by its posterior probabilities. {unsure}"
            case "maximise":
                floored = np.flatnonzero(now.floored & ~before.state.floored)
                if len(floored):
                    return (
                        f"{bold(letter(floored[0]))} has collapsed: only the variance floor "
                        f"keeps it from shrinking further. The {value}."
                    )
                fitted = "each component's points" if self.hard else "the shares"
                return (
                    f"Weights, means and covariances are refitted to {fitted}. The "
                    f"{self.objective} {rises_to(before.state.objective, now.objective)}."
                )
            case "converged":
                return (
                    f"The last round gained no more than the tolerance, so {bold('EM stops')}. "
                    f"The {value}; BIC is {bold(num(self.bic(now), 5))}."
                )
        return f"The rounds are used up while the fit {bold('still improves')}. The {value}."

    def bic(self, state: Estimate) -> float:
        n, d = self.data.X.shape
        return bic(state.log_likelihood, n, self.k, d, self.params["covariance"])

    def curve(self) -> Curve:
        steps = self.recording.steps
        series = [Series("", [step.state.objective for step in steps])]
        if not self.hard:
            bounds = [None if step.label == "start" else step.state.bound for step in steps]
            series.append(Series("lower bound", bounds, theme.colour(1), dashed=True))
        return Curve(self.objective.capitalize(), series, from_zero=False)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.params["covariance"], self.hard)

    def explain(self, i: int) -> Iterator[Working]:
        for step in self.recording.steps:
            state = step.state
            if step.label == "maximise" and state.responsibilities is not None:
                j = int(state.responsibilities[:, i].argmax())
                lines = refitted(self.plane, state, j, i)
            else:
                lines = posterior(self.data.X[i], state.mixture, self.hard, step.label != "start")
            yield Working(self.plane.title(i), lines, self.view.pointing(i, state.mixture))

    def question(self, before: Step[Estimate], step: Step[Estimate]) -> Question | None:
        now, plane = step.state, self.plane
        if step.label != "maximise" or now.responsibilities is None:
            return None
        old, new = (plane.project(s.state.mixture.means) for s in (before, step))
        reach = np.array([0.05 * (high - low) for low, high in plane.ranges])
        moves = np.abs((new - old) / reach).max(axis=1)
        j = int(moves.argmax())
        if moves[j] > 1:
            return Question(
                "place",
                f"Click where the mean of {bold(letter(j))} will move to.",
                [new[j, 0], new[j, 1] + self.view.height],
                f"{letter(j)} moves to {plane.at(now.mixture.means[j])}.",
                refitted(self.plane, now, j),
                reach[: plane.d].tolist(),
            )
        gains = now.mixture.weights - before.state.mixture.weights
        j = int(gains.argmax())
        if gains[j] < 0.01:
            return None
        prompt = f"Which component will {bold('gain the most weight')}?"
        solution = (
            f"{letter(j)} goes from {percent(before.state.mixture.weights[j])} to "
            f"{percent(now.mixture.weights[j])}."
        )
        return Question(
            "choice",
            prompt,
            [j],
            solution,
            refitted(self.plane, now, j)[:2],
            options=letters(self.k),
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        assert result.responsibilities is not None
        metrics = {"log_likelihood": result.log_likelihood, "bic": self.bic(result)}
        labels, _ = nearest(-result.responsibilities)
        shares, model = result.responsibilities, Likeliest(result.mixture)
        return shared_out(self.data, labels, shares, result.converged, metrics, model)

    def fitted(self, step: Step[Estimate]) -> Sequence[Rows]:
        (weights, means, covariances), names = step.state.mixture, letters(self.k)
        first = [
            numbers_table("Components", ["weight π"], names, weights),
            *by_feature("Means μ", self.data, names, means),
            *scaling_table(self.data),
        ]

        def write(at: int) -> Rows:
            if (j := at - len(first)) < 0:
                return first[at]
            title = f"Covariances Σ of {names[j]}"
            return covariance_table(title, self.data, covariances[j], self.spreads)

        return OnDemand(len(first) + self.k, write)

    def notes(self) -> list[str]:
        return self.plane.notes

    def warnings(self) -> list[str]:
        result, found = self.recording.result, []
        if result.floored.any():
            names = ", ".join(letter(j) for j in np.flatnonzero(result.floored).tolist())
            found.append(
                f"Held at the variance floor: {names}. The likelihood and BIC depend on that floor."
            )
        if empty := [letter(j) for j in np.flatnonzero(result.mixture.weights < 1e-12).tolist()]:
            found.append(f"Left with no points: {', '.join(empty)}.")
        if not result.converged:
            rounds = self.params["max_rounds"]
            text = f"Not converged: still improving after {counted(rounds, 'round')}."
            found.append(out_of_rounds(text, rounds, 500 if rounds < 500 else 2000))
        return found
