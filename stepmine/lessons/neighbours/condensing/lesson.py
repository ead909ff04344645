"""Condensing and editing: the rows kept, large, and the regions that they alone give."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.condensing import PSEUDOCODE, Kept, condensing, hart, misclassified, outvoted, wilson
from algos.core.arrays import Floats, Ints
from algos.knn import NeighbourVote, vote
from algos.parts.evaluation.metrics import accuracy
from algos.parts.neighbours.nearest_kept import Store, others
from algos.parts.neighbours.nearest_rows import closest, k_nearest
from algos.parts.numbers.distances import distances
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid, slice_note
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.row_table import RowTable, table_for
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from stepmine.lessons.neighbours._measure import (
    distance_line,
    listed,
    spokes,
    stretch_note,
    to_scale,
)
from stepmine.lessons.neighbours._survey import grid_for, reduced
from stepmine.lessons.neighbours.condensing._condensing_text import formulas
from stepmine.lessons.neighbours.condensing.text import TEXT
from viz import theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.table import table_panel
from viz.text import bold, percent

MAX_ROWS = 5000


class Stage(NamedTuple):
    """The nearest-neighbour rule on the rows kept at some step."""

    train_error: float
    test_error: float | None
    field: Mark


class Condensing(Lesson[Kept, NeighbourVote]):
    id = "condensing"
    text = TEXT
    needs = Needs("classify", distances=True, case=True)
    defaults = {"data": "moons"}
    functions = (condensing, wilson, outvoted, vote, hart, misclassified)
    inputs = "lesson.classes.X, lesson.classes.y, rng"
    printed = "len(result.X), 'rows kept'"
    pseudocode = PSEUDOCODE
    hint = "Click a point to follow it · drag or type the new case"
    actions = {
        "start": "start",
        "mark": "mark outvoted rows",
        "remove": "remove them",
        "seed": "seed the store",
        "add": "store a row",
        "pass": "end the pass",
        "done": "finish",
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {} if settings["method"] == "hart" else {"k": range(1, int(data.train.sum()))}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {
            "hart": {"k": "Only Wilson's editing takes a vote."},
            "wilson": {"seed": "Wilson's editing makes no random choices."},
        }.get(settings["method"], {})

    def prepare(self) -> None:
        assert self.case
        self.data = at_most(self.data, MAX_ROWS, self.sampler)
        self.classes = Classes(self.data, self.settings["axes"], self.sampler)
        self.plane, self.n = self.classes.plane, len(self.classes.y)
        self.plane.include(self.case.x[None])
        self.table = table_for(self.classes, self.case)

    def steps(self, rng: Generator) -> Steps[Kept, NeighbourVote]:
        return condensing(self.classes.X, self.classes.y, rng, **self.params)

    @cached_property
    def grid(self) -> Grid:
        return grid_for(self.plane, self.n, "euclidean", room=1.45)

    @cached_property
    def stages(self) -> dict[int, Stage]:
        """By step number. Hart's store only grows, so its nearest rows are updated, not sought."""
        c, grid = self.classes, self.grid
        pairs = [(c.X, self.data.X), reduced(self.plane, c.X, grid.points, "euclidean")]
        stores, stored = [Store(*pair) for pair in pairs], 0
        stages: dict[int, Stage] = {}
        for before, step in self.pairs():
            now = step.state
            if step is not before and np.array_equal(now.rows, before.state.rows):
                stages[step.number] = stages[before.number]
                continue
            if now.round:
                for i in now.rows[stored:].tolist():
                    for store in stores:
                        store.add(i)
                nearest, stored = [store.nearest for store in stores], len(now.rows)
            else:
                nearest = [now.rows[k_nearest(X[now.rows], Q, 1)[0][:, 0]] for X, Q in pairs]
            rows, cells = (c.y[found] for found in nearest)
            stages[step.number] = Stage(
                1 - accuracy(c.y, rows[c.train]),
                1 - accuracy(c.test_y, rows[c.test]) if len(c.test) else None,
                grid.field(cells, len(self.data.classes)),
            )
        return stages

    def panels(self) -> Panels:
        return table_panel() if self.table else self.plane.panel(equal=to_scale(self.plane))

    def frames(self) -> Iterator[Frame]:
        scenes = self.listed(self.table) if self.table else self.plotted()
        for step, (scene, keys) in zip(self.recording.steps, scenes, strict=True):
            name = f"Hart, pass {step.state.round}" if step.state.round else "Wilson"
            heading = {"start": "Start", "done": "Result"}.get(step.label, f"{name} · {step.label}")
            yield Frame(heading, self.sentence(step), scene, self.classes.legend() + keys)

    def listed(self, table: RowTable) -> Iterator[tuple[list[Mark], list[Key]]]:
        c, keys = self.classes, [Key("bar = kept · ✗ = wrong", swatch="none")]
        for step in self.recording.steps:
            now = step.state
            kept = np.append(np.isin(np.arange(table.count), c.train[now.rows]), False)
            says = c.all_y[[self.nearest_kept(x, now.rows)[0][0] for x in table.X]]
            texts = table.said(says)
            if step.label == "mark":
                for i in np.intersect1d(c.train[now.wrong], np.arange(table.count)).tolist():
                    texts[i] += ", outvoted"
            yield table.column("nearest kept says", texts, 1.0 * kept, np.append(table.y, 0)), keys

    def plotted(self) -> Iterator[tuple[list[Mark], list[Key]]]:
        assert self.case
        c, plane = self.classes, self.plane
        fixed = [*plane.row_labels(), self.case.mark(plane)]
        tested = c.test_points() | {"radius": 0.75 * c.radius}
        for step in self.recording.steps:
            now, size = step.state, np.full(self.n, 17, np.uint8)
            size[now.rows] = 56 if now.round else 34
            cloud = c.train_points() | {"size": size, "uid": "kept"}
            legend = [Key("large = kept", swatch="none")]
            if step.label in ("mark", "seed", "add", "pass"):
                size[now.wrong & (size == 17)] = 30  # a ring would hide a small dot's colour
                cloud["ringed"] = c.among_drawn(now.wrong)
                legend.append(Key("wrong by the store" if now.round else "outvoted", swatch="ring"))
            scene = [self.stages[step.number].field, tested, cloud, *fixed]
            if step.label in ("seed", "add"):
                i = c.train[now.rows[-1]]
                scene.append(plane.ring(i) | {"radius": 16})
            if step.label == "add":
                misled, _ = self.nearest_kept(self.data.X[i], now.rows[:-1])
                scene.insert(1, spokes(plane, self.data.X[i], misled))
            yield scene, legend

    def nearest_kept(self, x: Floats, kept: Ints, k: int = 1) -> tuple[Ints, Floats]:
        """The k kept rows nearest to x (d,), as rows of the data, and their distances."""
        kept = np.sort(kept)
        rows, lengths = closest(distances(x[None], self.classes.X[kept]), k)
        return self.classes.train[kept[rows[0]]], lengths[0]

    def errors(self, stage: Stage) -> str:
        test = "" if stage.test_error is None else f" and {bold(percent(stage.test_error))} of test"
        return f"{bold(percent(stage.train_error))} of training{test} rows wrong"

    def sentence(self, step: Step[Kept]) -> str:
        now, c, stage = step.state, self.classes, self.stages[step.number]
        wrong, i = int(np.count_nonzero(now.wrong)), c.train[now.rows[-1]]
        match step.label:
            case "start":
                return (
                    f"With all {bold(f'{self.n:,} rows')} kept, the nearest-neighbour rule gets "
                    f"{self.errors(stage)}."
                )
            case "mark":
                voters = counted(self.params["k"], "nearest other row")
                return (
                    f"Each row is classified by its {voters}. That gets "
                    f"{bold(counted(wrong, 'row'))} wrong."
                )
            case "remove":
                return (
                    f"Removing {bold(counted(wrong, 'row'))} leaves {len(now.rows):,}. The rule "
                    f"gets {self.errors(stage)}."
                )
            case "seed":
                return (
                    f"The rows are shuffled, and the first, {bold(self.plane.row(i))}, is stored. "
                    f"Alone it gets {bold(counted(wrong, 'row'))} wrong."
                )
            case "add":
                (misled,), _ = self.nearest_kept(self.data.X[i], now.rows[:-1])
                return (
                    f"The store calls {bold(self.plane.row(i))} {c.name(c.of(misled))}, but it is "
                    f"{c.name(c.of(i))}: {bold('store it')}. That makes {len(now.rows):,} "
                    "stored and "
                    f"{wrong:,} wrong."
                )
            case "pass" if now.added:
                return (
                    f"Pass {now.round} stored {bold(counted(now.added, 'row'))}. That can spoil "
                    "rows that were right before, so go through them again."
                )
            case "pass":
                left = " that editing left" * (self.params["method"] == "both")
                return (
                    f"Pass {now.round} {bold('stored nothing')}: the store gets all the other "
                    f"rows{left} right."
                )
        return (
            f"{bold(f'{len(now.rows):,} of {self.n:,}')} rows are kept. They get "
            f"{self.errors(stage)}."
        )

    def curve(self) -> Curve:
        steps = self.recording.steps
        stages = [self.stages[step.number] for step in steps]
        series = [
            Series("kept", [len(s.state.rows) / self.n for s in steps], theme.MUTED, True, True),
            Series("training", [stage.train_error for stage in stages], percent=True),
        ]
        if len(self.classes.test):
            tests = [stage.test_error for stage in stages]
            series.append(Series("test", tests, theme.colour(5), percent=True))
        return Curve("Rows kept, and error rates", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas()

    def distances_to(self, x: Floats, rows: Ints) -> list[Line]:
        plane = self.plane
        return [
            distance_line(plane, plane.row(j), x, self.data.X[j], group=self.classes.of(j))
            for j in rows[: listed(self.plane)].tolist()
        ] + plane.footnote()

    def ruled(self, x: Floats, kept: Ints, title: str, truth: int | None = None) -> Working:
        """What the rule on the `kept` rows makes of x (d,)."""
        rows, _ = self.nearest_kept(x, kept)
        says = self.classes.of(rows[0])
        verdict = (
            "" if truth is None else ", which is right" if says == truth else ", which is wrong"
        )
        lines = [
            remark("The nearest row kept:"),
            *self.distances_to(x, rows),
            Line("", f"so it gets {self.classes.name(says)}{verdict}.", group=says, strong=True),
        ]
        return Working(
            title, lines, [] if self.table else [spokes(self.plane, x, rows, theme.ACCENT)]
        )

    @cached_property
    def voters(self) -> Ints:
        """Each training row's neighbours in editing, as rows of the data."""
        return self.classes.train[others(self.classes.X, self.params["k"])[0]]

    def judged(self, now: Kept, place: int) -> list[Line]:
        c, rows = self.classes, self.voters[place]
        agree = int(np.count_nonzero(c.all_y[rows] == c.y[place]))
        verdict = "outvoted" if now.wrong[place] else "kept"
        return [
            *self.distances_to(c.X[place], rows),
            remark(f"Its class has {agree} of the {len(rows)} nearest: it is {verdict}."),
        ]

    def explain(self, i: int) -> Iterator[Working]:
        c, x, place = self.classes, self.data.X[i], self.classes.place(i)
        where = self.plane.row(i) if self.table else self.plane.title(i)
        title = f"{where}, {c.name(c.of(i))}" + " (test)" * (place is None)
        for step in self.recording.steps:
            now = step.state
            if place is not None and step.label in ("mark", "remove"):
                rays = spokes(self.plane, x, self.voters[place], theme.ACCENT)
                working = Working(title, self.judged(now, place), [rays])
            else:
                just_added = step.label == "add" and now.rows[-1] == place
                working = self.ruled(x, now.rows[:-1] if just_added else now.rows, title, c.of(i))
            pointer = [] if self.table else [*working.marks, self.plane.ring(i)]
            yield Working(title, working.lines, pointer)

    def explain_case(self, case: Case) -> Iterator[Working]:
        return (self.ruled(case.x, step.state.rows, case.title) for step in self.recording.steps)

    def question(self, before: Step[Kept], step: Step[Kept]) -> Question | None:
        now, c = step.state, self.classes
        if step.label == "mark" and now.wrong.any() and self.plane.d <= 2 and not self.table:
            places = np.flatnonzero(now.wrong)
            return Question(
                "pick",
                f"Click a training row that its {self.params['k']} nearest will {bold('outvote')}.",
                self.items()[c.train[places]].tolist(),
                f"That happens to {counted(len(places), 'row')}, such as "
                f"{self.plane.row(c.train[places[0]])}.",
                self.judged(now, places[0]),
            )
        if before.label == "pass" and before.state.added:
            wrong = int(np.count_nonzero(before.state.wrong))
            return Question(
                "choice",
                f"Will pass {now.round} {bold('store')} any row?",
                [int(not wrong)],
                f"The store still gets {counted(wrong, 'row')} wrong."
                if wrong
                else "The store gets every row that it passes over right.",
                options=("Yes", "No"),
            )
        return None

    def fitted(self, step: Step[Kept]) -> Sequence[Rows]:
        c, kept = self.classes, np.sort(step.state.rows)
        rows = ("Rows kept", c.labelled(kept), self.data.names, c.X[kept])
        return in_parts(*scaling(self.data), rows)

    def outcome(self) -> Outcome:
        kept, whole = self.recording.steps[-1].state.rows, self.stages[1]
        metrics: dict[str, float] = {"rows_kept": len(kept)}
        if whole.test_error is not None:
            metrics["all_rows_test_accuracy"] = 1 - whole.test_error
        outcome = self.classes.outcome(self.recording.result, True, metrics)
        outcome.columns["kept"] = np.isin(np.arange(len(self.data.X)), self.classes.train[kept])
        return outcome

    def notes(self) -> list[str]:
        if self.table:
            return self.table.notes()
        return self.classes.notes() + slice_note(self.plane) + stretch_note(self.plane)

    def warnings(self) -> list[str]:
        last, c = self.recording.steps[-1], self.classes
        lost = sorted(set(c.y.tolist()) - set(c.y[last.state.rows].tolist()))
        more = f" or of {len(lost) - 1} more" * (len(lost) > 1)
        warnings = [f"No row of {c.name(lost[0])}{more} is kept."] if lost else []
        if self.params["method"] == "hart" and self.stages[last.number].train_error > 0:
            warnings.append("Some identical rows differ in class, so no store gets them all right.")
        return warnings
