"""Fuzzy c-means: membership as depth of colour, over its cross-section between two centres."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from algos import Step, Steps
from algos import fuzzy_cmeans as algorithm
from algos.core.arrays import Floats
from algos.fuzzy_cmeans import PSEUDOCODE, Partition, alternate, fuzzy_cmeans, memberships
from algos.parts.clusters.new_rows import NearestCentre
from algos.parts.numbers.distances import distances, nearest
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.clusters import (
    cluster_counts,
    letters,
    out_of_rounds,
    unsampled,
    with_moves,
    you_moved,
)
from stepmine.lessons.kit.plane import MAX_DRAWN, Plane
from stepmine.lessons.kit.regions import Grid
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.mixtures._shares import shared_out
from stepmine.lessons.mixtures.fuzzy_cmeans._fuzzy_workings import (
    SHARING,
    averaged,
    formulas,
    membership,
    shared,
)
from stepmine.lessons.mixtures.fuzzy_cmeans.text import TEXT
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Panel, Panels, Question, Row, Series, Working
from viz.text import bold, fixed, letter, num, percent

SECTION = "section"  # the panel of the cross-section
ALONG = np.linspace(-0.5, 1.5, 161)  # 0 is centre A and 1 centre B


class FuzzyCMeans(Lesson[Partition, Partition]):
    id = "fuzzy-cmeans"
    text = TEXT
    needs = Needs("cluster", distances=True)
    # At m = 2 the centres run together on many files of ten or more features.
    file_defaults = {"fuzzifier": "1.5", "max_rounds": "300"}
    functions = (fuzzy_cmeans, alternate, memberships, algorithm.move, algorithm.objective)
    printed = "result.objective, result.centres, sep='\\n'"
    pseudocode = PSEUDOCODE
    actions = dict.fromkeys(SHARING, "share points") | {"start": "start", "move": "move centres"}
    hint = "Drag a centre · click a point to follow it"

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"k": cluster_counts(data)}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        found = {"seed": "The start is typed by hand."} if settings["centres"] else {}
        return found | (unsampled(settings, data, MAX_DRAWN) if len(data.names) > 1 else {})

    def prepare(self) -> None:
        self.plane = Plane(self.data, self.settings["axes"], self.sampler)
        self.k: int = self.params["k"]
        self.m: float = self.params["fuzzifier"]
        typed = np.array(self.params["centres"] or [[]])
        if typed.shape[1] == self.plane.d:
            self.plane.include(typed)

    def dragged(self, state: Partition, name: str, xy: Floats) -> Floats:
        return self.plane.moved(state.centres[letters(self.k).index(name)], xy)

    def edited(self, state: Partition, moves: Mapping[str, Floats]) -> Steps[Partition, Partition]:
        state = state._replace(centres=with_moves(state.centres, moves))
        return alternate(
            self.data.X, state, self.m, self.params["tolerance"], self.params["max_rounds"]
        )

    def panels(self) -> Panels:
        if self.k == 1:
            return self.plane.panel(equal=True)
        spans = (ALONG[0], ALONG[-1]), (-0.05, 1.05)
        title = "Membership along the dashes"
        section = Panel(*spans, title=title, name=SECTION, x_names={0: "at A", 0.5: "½", 1: "at B"})
        return Row(self.plane.panel(equal=True), section, shares=(2, 1))

    def frames(self) -> Iterator[Frame]:
        plane, palette, row_labels = self.plane, theme.palette(self.k), self.plane.row_labels()
        grey = np.array(theme.rgb(theme.GREY))[:, None]
        names = [f"mostly {name}" for name in letters(self.k)]
        for before, step in self.pairs():
            now, then = step.state, before.state
            if now.memberships is None:
                drawn, legend, largest = [plane.points()], [Key("no memberships yet")], 0.0
            elif now.memberships is not then.memberships:
                labels, negated = nearest(-now.memberships)
                # Fading to grey, because a mix of two clusters' colours looks like a third's.
                depth = self.depth(-negated[plane.shown])
                blend = (grey + depth * (palette.T[:, labels[plane.shown]] - grey)).astype(
                    np.uint8, order="C"
                )
                drawn, largest = (
                    [plane.points(labels, rgb=blend, names=names)],
                    -float(negated.mean()),
                )
                if step.label in SHARING:
                    drawn = [*self.shading(now.centres), *drawn, *self.section(now.centres)]
                shares = enumerate(now.memberships.mean(axis=1).tolist())
                legend = [Key(f"{letter(j)} {percent(share)}", j) for j, share in shares]
                legend.append(Key("evenly shared"))
            centres = marks.centres(plane.project(now.centres), letters(self.k), drag="centre")
            heading = f"Round {now.round} · {step.label if step.label != 'limit' else 'stop'}"
            if step.label == "start":
                heading = "Your move" if step.edited else "Start"
            stale = [Key("memberships from before the move", swatch="none")] * (
                step.label == "move"
            )
            scene = [*drawn, *row_labels, centres]
            yield Frame(heading, self.sentence(before, step, largest), scene, legend + stale)

    def depth(self, largest: Floats) -> Floats:
        """0 where the largest membership is 1/k, and 1 where it is 1."""
        return (largest * self.k - 1) / (self.k - 1) if self.k > 1 else largest

    @cached_property
    def grid(self) -> Grid:
        x, y = self.plane.surroundings(2)
        rows = 121 if self.plane.d > 1 else 2
        return Grid(self.plane, np.linspace(*x, 121), np.linspace(*y, rows))

    @cached_property
    def tints(self) -> marks.Array:
        return theme.tints(self.k, tuple(np.linspace(0, 0.36, min(24, 256 // self.k))))

    def shading(self, centres: Floats) -> list[Mark]:
        """Clear where memberships are equal, deepest where one is 1. Not with hidden features."""
        if self.plane.d > 2 or self.k == 1:
            return []
        grid, levels = self.grid, len(self.tints) // self.k
        labels, negated = nearest(-memberships(distances(centres, grid.points, "squared"), self.m))
        depth = self.depth(-negated)
        values = labels.astype(int) * levels + np.clip(depth * levels, 0, levels - 1).astype(int)
        return [marks.field(values.reshape(grid.shape), grid.x, grid.y, self.tints)]

    def section(self, centres: Floats) -> list[Mark]:
        if self.k == 1:
            return []
        path = centres[0] + ALONG[:, None] * (centres[1] - centres[0])
        u = memberships(distances(centres, path, "squared"), self.m)
        curves = [
            marks.line(
                ALONG, u[j], theme.colour(j), width=3 if j < 2 else 1.5, panel=SECTION, uid=f"u{j}"
            )
            for j in range(self.k)
        ]
        return [
            marks.segments(self.plane.project(path[[0, -1]]).ravel(), dashed=True, uid="section"),
            *curves,
        ]

    def sentence(self, before: Step[Partition], step: Step[Partition], largest: float) -> str:
        now, value = step.state, bold(num(step.state.objective, 5))
        if step.edited:
            moved = you_moved(self.settings["edits"], step.number, self.plane, now.centres)
            return f"{moved} The run goes on from here."
        typical = f"A point's largest membership averages {bold(percent(largest))}"
        match step.label:
            case "start":
                where = (
                    "where you typed"
                    if self.params["centres"]
                    else "halfway between the data's mean and far-apart points"
                )
                return (
                    f"{bold(counted(self.k, 'centre'))} "
                    f"{'start' if self.k > 1 else 'starts'} {where}."
                )
            case "share":
                return f"Each point is {bold('shared out')}, most to the nearest centre. {typical}."
            case "move":
                falls = (
                    "falls to"
                    if num(now.objective, 5) != num(before.state.objective, 5)
                    and now.objective < before.state.objective
                    else "is"
                )
                return (
                    f"Each centre moves to the {bold('weighted mean')} of all the points. The "
                    f"objective {falls} {value}."
                )
            case "converged":
                return (
                    f"No membership changed by more than {num(self.params['tolerance'])}, so "
                    f"{bold('it stops')}. {typical}."
                )
        return (
            f"The rounds are used up {bold('before the memberships settle')}. The objective "
            f"is {value}."
        )

    def curve(self) -> Curve:
        values = [None if s.label == "start" else s.state.objective for s in self.recording.steps]
        return Curve("Objective: weighted squared distances", [Series("", values)], from_zero=False)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas()

    def explain(self, i: int) -> Iterator[Working]:
        for step in self.recording.steps:
            state = step.state
            if step.label == "move" and state.memberships is not None:
                lines = averaged(
                    self.plane, self.m, state, int(state.memberships[:, i].argmax()), i
                )
            else:
                lines = shared(self.plane, self.m, state, i)
            yield Working(
                self.plane.title(i),
                lines,
                self.plane.rays(i, self.plane.project(state.centres), -1),
            )

    def question(self, before: Step[Partition], step: Step[Partition]) -> Question | None:
        now, plane = step.state, self.plane
        if step.label == "share" and now.round == 1 and 1 < self.k <= 4:
            return self.membership_question(now)
        old, new = (plane.project(s.state.centres) for s in (before, step))
        reach = np.array([0.05 * (high - low) for low, high in plane.ranges])
        moves = np.abs((new - old) / reach).max(axis=1)
        j = int(moves.argmax())
        if step.label != "move" or moves[j] <= 1:
            return None
        return Question(
            "place",
            f"Click where centre {bold(letter(j))} will move to.",
            new[j].tolist(),
            f"{letter(j)} moves to {plane.at(now.centres[j])}.",
            averaged(self.plane, self.m, now, j),
            reach[: plane.d].tolist(),
        )

    def membership_question(self, now: Partition) -> Question | None:
        """About a point that is neither wholly in one cluster nor evenly shared."""
        assert now.memberships is not None
        i = int(np.abs(self.depth(now.memberships.max(axis=0)) - 0.5).round(9).argmin())
        squared = distances(now.centres, self.data.X[[i]], "squared")[:, 0]
        if squared[j := int(squared.argmin())] == 0:
            return None
        listed = ", ".join(f"{num(d, 5)} to {letter(c)}" for c, d in enumerate(squared))
        power = (
            [] if self.m == 2 else [remark(f"The power 1 / (m − 1) is {num(1 / (self.m - 1))}.")]
        )
        return Question(
            "number",
            f"The squared distances of {self.plane.row(i)} are {listed}. With m = {num(self.m)}, "
            f"what is its {bold(f'membership in {letter(j)}')}?",
            [now.memberships[j, i]],
            f"It is {fixed(now.memberships[j, i], 3)}.",
            membership(squared, self.m, range(self.k), now.memberships[j, i]),
            (0.03,),
            given=power,
            wrong=(1, 1 / self.k),
        )

    def outcome(self) -> Outcome:
        result = self.recording.result
        u = result.memberships
        assert u is not None
        metrics = {
            "objective": result.objective,
            "partition_coefficient": float(np.vdot(u, u)) / u.shape[1],
        }
        model = NearestCentre(result.centres)  # which has the largest membership
        return shared_out(self.data, nearest(-u)[0], u, result.converged, metrics, model)

    def fitted(self, step: Step[Partition]) -> list[Rows]:
        return by_feature("Centres", self.data, letters(self.k), step.state.centres)

    def notes(self) -> list[str]:
        return self.plane.notes

    def warnings(self) -> list[str]:
        result, found = self.recording.result, []
        gaps = distances(result.centres, result.centres, "squared") + np.diag([np.inf] * self.k)
        together = np.flatnonzero(gaps.min(axis=0) < 1e-3 * self.data.X.var(axis=0).sum())
        if len(together):
            names = ", ".join(letter(j) for j in together.tolist())
            text = f"Centres almost on top of one another: {names}. Try a lower m or k."
            found.append(Offer(text, "Use m = 1.1", {"fuzzifier": "1.1"}) if self.m > 1.1 else text)
        if not result.converged:
            rounds = self.params["max_rounds"]
            text = f"Not converged: memberships had not settled after {counted(rounds, 'round')}."
            found.append(out_of_rounds(text, rounds, 300 if rounds < 300 else 1000))
        return found
