"""Searching past a local optimum: a panel for each method, on the same points."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from algos import Step
from algos.kmeans import improves, sse
from algos.kmeans_search import (
    METHODS,
    PSEUDOCODE,
    Search,
    Trial,
    anneal,
    crossed,
    evolve,
    kmeans_search,
    repair,
    restart,
    soft_means,
    soft_shares,
    split,
)
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.clusters.partitions import SEARCH_ROWS
from algos.parts.clusters.summaries import ward_costs
from algos.parts.numbers.distances import distances, nearest
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.clustering._centroids import with_search_note
from stepmine.lessons.clustering.kmeans_search._boards import Boards
from stepmine.lessons.clustering.kmeans_search.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.clusters import cluster_counts, clustered, letters, nearest_few
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.kit.tables import by_feature, numbers_table
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import theme
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, letter, num, percent

SSE = r"E = \sum_i \min_j \|x_i - c_j\|^2"


class KMeansSearch(Lesson[Trial, Search]):
    id = "kmeans-search"
    text = TEXT
    needs = Needs("cluster", distances=True)
    functions = (
        kmeans_search,
        sse,
        restart,
        anneal,
        split,
        soft_shares,
        soft_means,
        evolve,
        crossed,
        repair,
        ward_costs,
    )
    printed = "result.best.error, result.best.centroids, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = {
        "local": "run k-means",
        "restart": "restart",
        "cool": "cool and split",
        "breed": "breed",
        "finish": "finish",
        "propose": "merge and split",
        "repair": "run k-means",
        "best": "keep the best",
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        owners = {"restarts": "restarts", "generations": "genetic", "population": "genetic"}
        return {
            key: f"Only for the search “{METHODS[owner]}”."
            for key, owner in owners.items()
            if settings["method"] not in ("all", owner)
        }

    def prepare(self) -> None:
        self.data = with_search_note(self.data)
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.k: int = self.params["k"]
        method = self.params["method"]
        self.boards = Boards(
            self.plane, list(METHODS) if method == "all" else [method], self.sampler
        )

    def panels(self) -> Panels:
        return self.boards.panels()

    def frames(self) -> Iterator[Frame]:
        result = self.recording.result
        legend = [Key(f"One run of k-means: SSE {num(result.local, 5)}", swatch="none")]
        for step in self.recording.steps:
            trial = step.state
            heading = {"local": "One run", "best": "Result"}.get(step.label)
            heading = heading or f"{METHODS[trial.method]} · {step.label}"
            extra = {
                "breed": [Key("the rest of the population", swatch="hollow")],
                "cool": [Key("just split", swatch="hollow")],
                "propose": [
                    Key("merged or split", swatch="hollow"),
                    Key("centroid moved", swatch="dashed"),
                ],
            }.get(step.label, [])
            scene = self.boards.scene(step, self.recording.steps[0].state, result)
            yield Frame(heading, self.sentence(step), scene, legend + extra)

    def sentence(self, step: Step[Trial]) -> str:
        trial = step.state
        error, record = bold(num(trial.error, 5)), trial.record
        better = improves(trial.error, record)
        match step.label:
            case "local":
                return (
                    f"One run of k-means stops at an SSE of {error}: a {bold('local optimum')}. "
                    "Is there a lower one?"
                )
            case "restart":
                verdict = f"{bold('better')} than" if better else "no better than"
                return (
                    f"Start {trial.number} ends at {error}, {verdict} the best so far, "
                    f"{num(record, 5)}."
                )
            case "cool":
                return (
                    f"At temperature {bold(num(trial.temperature, 3))}, "
                    f"{bold(letter(trial.split or 0))} is too "
                    f"wide to hold together and splits off {bold(letter(trial.number))}. Points "
                    "are shared softly."
                )
            case "finish" if trial.method == "annealing":
                return (
                    f"At {bold('temperature 0')} the shares are all or nothing: this is k-means, "
                    f"and it ends at {error}."
                )
            case "finish":
                return (
                    f"The {bold('fittest')} set of centroids is finished by k-means, and ends "
                    f"at {error}."
                )
            case "breed":
                return (
                    f"Generation {trial.number}: {self.params['population']} children mix their "
                    "parents' "
                    f"centroids. The least SSE {'falls to' if better else 'stays at'} {error}."
                )
            case "propose":
                a, b = map(letter, trial.merged or ())
                j = letter(trial.split or 0)
                which = (
                    "them afresh" if j == a else f"{bold(j)}, which has the most error of the rest"
                )
                return (
                    f"{bold(f'{a} and {b}')} cost least to merge. That frees {b} to split {which}."
                )
            case "repair" if better:
                return (
                    f"k-means takes it from there to {error}, below {num(record, 5)}: the repair "
                    f"is {bold('kept')}."
                )
            case "repair":
                return (
                    f"k-means ends at {error}, no lower than {num(record, 5)}: the repair is "
                    f"{bold('undone')}, and the search stops."
                )
        if not better:
            return (
                f"No search beat the first run's {error}. That suggests, but does not prove, "
                "that it is the least."
            )
        found = self.recording.result.found
        winners = [name for name, run in found.items() if not improves(trial.error, run.error)]
        who = METHODS[winners[0]].lower() if len(winners) == 1 else f"{len(winners)} searches"
        return (
            f"The best found is {error}, by {bold(who)}: {percent(1 - trial.error / record)} below "
            "the first run. A lower one may still exist."
        )

    def curve(self) -> Curve:
        # While annealing there are fewer than k centroids, so that SSE is no rival.
        errors = [None if s.label == "cool" else s.state.error for s in self.recording.steps]
        first = [self.recording.result.local] * len(errors)
        series = [
            Series("this step", errors),
            Series("first run", first, theme.colour(1), dashed=True),
        ]
        return Curve("SSE" + " of the sample" * (len(self.data.X) > SEARCH_ROWS), series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return {
            "local": (SSE, "At a local optimum neither step of k-means can lower E."),
            "restart": (
                r"P(\text{all } r \text{ fail}) = (1 - p)^r",
                "p is one start's chance of reaching the best optimum. It shrinks fast as k grows.",
            ),
            "cool": (
                r"p_{ij} \propto m_j \, e^{-\|x_i - c_j\|^2 / T}",
                r"\text{split when } T < 2 \lambda_{\max}",
                "m is a cluster's share of the points, and λ its variance along its widest axis.",
            ),
            "breed": (
                SSE,
                "A child takes each parent's centroids from one side, may have one moved "
                "at random, "
                "and gets two rounds of k-means. The lowest E survive.",
            ),
            "finish": (SSE, "k-means runs until no point changes cluster."),
            "propose": (
                r"\Delta E = \frac{n_a n_b}{n_a + n_b} \|c_a - c_b\|^2",
                "What merging two clusters adds to the SSE. The split is along the widest axis.",
            ),
            "repair": (SSE, "A repair is kept only if it lowers E."),
            "best": (SSE, "The least E that any search reached."),
        }

    def explain(self, i: int) -> Iterator[Working]:
        x, wraps = self.data.X[i], self.plane.d > 2  # a longer sum takes two lines
        for step in self.recording.steps:
            trial = step.state
            costs = distances(trial.centroids, x[None], "squared")
            own = int(nearest(costs)[0][0])
            lines = [
                worked(
                    letter(j),
                    self.plane.difference(x, trial.centroids[j]),
                    costs[j, 0],
                    group=j,
                    strong=j == own,
                )
                for j in nearest_few(costs[:, 0], 3 - (step.label == "cool") - wraps)
            ] + self.plane.footnote()
            if step.label == "cool":
                lines += self.shared(trial, i, own)
            elif not self.plane.footnote():
                lines.append(remark("The least of these squared distances counts in the SSE."))
            pointer = self.boards.pointing(i, trial, own)
            yield Working(self.plane.title(i), lines, pointer)

    def shared(self, trial: Trial, i: int, j: int) -> list[Line]:
        """Point i's share in its nearest soft cluster j."""
        assert trial.masses is not None
        x, heat = self.data.X[[i]], trial.temperature
        costs = distances(trial.centroids, x, "squared")[:, 0]
        terms = trial.masses * np.exp(-costs / heat)
        if terms[j] < 1e-90:
            return [remark("It is too far away for a calculator to work out its shares.")]
        share = float(soft_shares(x, trial.centroids, trial.masses, heat)[j, 0])
        weight = f"{num(trial.masses[j])} × exp(−{num(costs[j])} / {num(heat)})"
        return [
            worked(f"{letter(j)}'s weight", weight, terms[j], group=j),
            worked(
                "over all weights",
                f"{num(terms[j])} / {num(terms.sum())}",
                share,
                group=j,
                strong=True,
            ),
        ]

    def question(self, before: Step[Trial], step: Step[Trial]) -> Question | None:
        trial = step.state
        if step.label == "cool" and trial.number > 1 and trial.split is not None:
            return Question(
                "choice",
                f"As annealing cools, which cluster will {bold('split')} next?",
                [trial.split],
                f"{letter(trial.split)} has the greatest variance along one axis.",
                options=letters(trial.number),
            )
        if step.label not in ("repair", "restart", "breed") or (
            step.label != "repair" and trial.number != 2
        ):
            return None
        what = {
            "repair": "k-means from here",
            "restart": "a fresh start",
            "breed": "the next generation",
        }
        return Question(
            "choice",
            f"Will {what[step.label]} get the SSE {bold(f'below {num(trial.record, 5)}')}?",
            [0 if improves(trial.error, trial.record) else 1],
            f"It reaches {num(trial.error, 5)}.",
            options=["Yes", "No"],
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        prefix = "sampled_" * (len(self.data.X) > SEARCH_ROWS)
        errors = {"first_run": result.local} | {
            name: run.error for name, run in result.found.items()
        }
        metrics = {"sse": result.best.error} | {
            f"{prefix}{name}_error": e for name, e in errors.items()
        }
        best, model = result.best, NearestCentre(result.best.centroids)
        return clustered(self.data, best.labels, self.k, best.converged, metrics, model=model)

    def fitted(self, step: Step[Trial]) -> list[Rows]:
        trial, names = step.state, letters(len(step.state.centroids))
        tables = by_feature("Centroids", self.data, names, trial.centroids)
        if trial.masses is not None:
            tables.append(numbers_table("Soft clusters", ["share, m"], names, trial.masses))
        return tables

    def notes(self) -> list[str]:
        n = len(self.data.X)
        if n <= SEARCH_ROWS:
            return self.plane.notes
        return [
            *(note for note in self.plane.notes if not note.endswith("are drawn.")),
            f"A random {SEARCH_ROWS:,} rows are drawn. The SSEs shown are the search's; "
            "that of all "
            "rows is under Result.",
        ]

    def warnings(self) -> list[str]:
        converged = self.recording.result.best.converged
        return [] if converged else ["Not converged: the best run of k-means ran out of rounds."]
