"""Stacking: out-of-fold predictions fill a table, and a meta-learner learns from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from algos import Step
from algos.core.arrays import Floats, Mask
from algos.logistic import Logistic
from algos.parts.evaluation.folds import deal
from algos.parts.evaluation.meta import meta_rows, opinions, say
from algos.stacking import EPOCHS, PSEUDOCODE, Filling, Stack, meta_learner, refitted, stacking
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles._panel import LETTERS, PanelLesson, right, weighted_sum
from stepmine.lessons.ensembles.stacking._meta_table import (
    ROWS,
    MetaTable,
    accuracies,
    table_panels,
)
from stepmine.lessons.ensembles.stacking._stacking_text import FORMULAS
from stepmine.lessons.ensembles.stacking.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.models import joined, without_folds
from stepmine.lessons.kit.network_tables import network_tables, unit_names
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Outcome, Rows
from viz import theme
from viz.scene import Column, Curve, Frame, Key, Line, Panels, Question, Row, Series, Working
from viz.table import table_panel
from viz.text import bold, num, percent

FILLING = ("deal", "predict", "leak")


class Stacking(PanelLesson[Filling, Stack]):
    id = "stacking"
    text = TEXT
    side = 52
    functions = (stacking, deal, meta_learner, refitted)
    pseudocode = PSEUDOCODE
    actions = {
        "deal": "deal the folds",
        "predict": "predict a fold",
        "leak": "predict seen rows",
        "learn": "fit the meta-learner",
        "refit": "ready the models",
        "done": "finish",
    }

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        if settings["leak"]:
            return [train]
        fold = deal(len(train.rows), settings["folds"], rng, train.y)
        return [*without_folds(train, fold), train]

    @classmethod
    def draws_rows(cls, settings: Settings) -> bool:
        return not settings["leak"] or settings["meta"] == "network"

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        unused = {"folds": "The mistake is to use no folds."} if settings["leak"] else {}
        return {**super().idle(settings, data), **unused}

    @cached_property
    def table(self) -> MetaTable:
        return MetaTable(self.recording.result, self.classes)

    @cached_property
    def P(self) -> Floats:
        """The final models' probabilities for every row; (3, n, K)."""
        return opinions(self.recording.result.models, self.data.raw)

    @cached_property
    def scores(self) -> tuple[list[float], list[float]]:
        """The accuracy of A, B, C and the stack: in the table, and on any test rows."""
        stack, c = self.recording.result, self.classes
        table, test = (
            [right(p, y) for p in (*P, stack.combined(P))] if len(y) else []
            for P, y in ((stack.table, c.y), (self.P[:, c.test], c.test_y))
        )
        return table, test

    def filled(self, now: Filling) -> Mask:
        """Which blocks (folds, 3) of the table are there."""
        blocks = np.arange(3 * (self.recording.result.fold.max() + 1)).reshape(-1, 3)
        return blocks <= 3 * now.fold + now.model

    def so_far(self, now: Filling, m: int) -> float | None:
        stack = self.recording.result
        rows = self.filled(now)[stack.fold, m]
        return right(stack.table[m, rows], self.classes.y[rows]) if rows.any() else None

    def panels(self) -> Panels:
        scores = table_panel("scores")
        side = Column(replace(self.plane.panel(False), ticks=""), scores, shares=(2, 1))
        return Row(table_panels(), side, shares=(6, 5))

    def frames(self) -> Iterator[Frame]:
        stack, c, leak = self.recording.result, self.classes, self.params["leak"]
        models = [f"{letter}: {title}" for letter, title in zip(LETTERS, self.titles, strict=True)]
        wiring, tested, (table, test) = self.table.wiring(), c.test_points(), self.scores
        cloud = c.training | {"radius": 0.8 * c.radius}
        number = f"P({c.name(1)})" if self.K == 2 else "the likeliest class's probability"
        legend = [*c.legend(), Key(f"cells: {number}", swatch="none")]
        final = self.field(stack.combined(opinions(stack.models, self.cells)))
        for step in self.recording.steps:
            now, keys = step.state, legend
            scene = [self.table.drawn(models, self.filled(now), leak)]
            if step.label in ("predict", "leak"):
                model = stack.fillers[3 * now.fold + now.model]
                scene += [self.field(model.probabilities(self.cells)), self.table.box(*now)]
                scene += [
                    cloud if leak else cloud | {"ringed": c.among_drawn(stack.fold == now.fold)}
                ]
                keys = legend + [Key("unseen fold", swatch="ring")] * (not leak)
            else:
                scene += [final, tested, cloud] if step.label == "done" else [cloud]
            if step.label in FILLING:
                shares = (self.so_far(now, m) for m in range(3))
                scene.append(accuracies([share for share in shares if share is not None], []))
            else:
                shown = {"learn": 0, "refit": 3, "done": 4}[step.label]
                scene += [*wiring, accuracies(table, test[:shown])]
            headings = {"deal": "Start", "learn": "Meta-learner", "refit": "Final models"}
            headings |= {"predict": f"Fold {now.fold + 1} · model {LETTERS[now.model]}"}
            headings |= {"leak": f"Model {LETTERS[now.model]}", "done": "Result"}
            heading = "Mistake: no folds · " * leak + headings[step.label]
            yield Frame(heading, self.sentence(step), scene, keys)

    def sentence(self, step: Step[Filling]) -> str:
        stack, y, (f, m), (table, test) = (
            self.recording.result,
            self.classes.y,
            step.state,
            self.scores,
        )
        match step.label:
            case "deal":
                return (
                    f"{len(y):,} training rows are dealt into "
                    f"{bold(f'{stack.fold.max() + 1} folds')}. "
                    "The table will hold each model's prediction for each row."
                )
            case "predict":
                out = stack.fold == f
                return (
                    f"{self.named(m)} learns {bold(f'without fold {f + 1}')}, then predicts its "
                    f"{counted(int(out.sum()), 'row')}: "
                    f"{bold(percent(right(stack.table[m, out], y[out])))} right."
                )
            case "leak":
                return (
                    f"{self.named(m)} predicts {bold('the very rows it learnt from')}, and seems "
                    f"{bold(percent(table[m]))} right."
                )
            case "learn" if isinstance(stack.meta, Logistic):
                return (
                    f"The meta-learner gives most weight to {bold(self.named(self.trusted()))}. "
                    f"On the table that it learnt from, it is {bold(percent(table[3]))} right."
                )
            case "learn":
                return (
                    f"A network learns from the table for {EPOCHS} epochs, and gets "
                    f"{bold(percent(table[3]))} of it right."
                )
            case "refit":
                did = (
                    "stay as they are"
                    if self.params["leak"]
                    else f"are refitted to all {len(y):,} rows"
                )
                tested = ", ".join(f"{a} {percent(s)}" for a, s in zip(LETTERS, test, strict=False))
                return f"The models {bold(did)}." + f" On test rows: {tested}." * bool(test)
        if not test:
            return (
                f"The stack gets {bold(percent(table[3]))} of its own table right. Only test "
                "rows could judge it fairly."
            )
        return (
            f"The stack gets {bold(percent(test[3]))} of the test rows right, and the best model "
            f"alone {bold(percent(max(test[:3])))}. On its own table it got {percent(table[3])}."
        )

    def trusted(self) -> int:
        meta = self.recording.result.meta
        assert isinstance(meta, Logistic)
        return int(say(meta.weights, 3).argmax())

    def curve(self) -> Curve:
        states = [step.state for step in self.recording.steps]
        series = [
            Series(LETTERS[m], [self.so_far(now, m) for now in states], colour, percent=True)
            for m, colour in enumerate((theme.MUTED, theme.colour(3), theme.colour(5)))
        ]
        kind = (
            "Mistake: accuracy on seen rows"
            if self.params["leak"]
            else "Out-of-fold accuracy so far"
        )
        return Curve(kind, series, from_zero=False)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return FORMULAS

    def explain(self, i: int) -> Iterator[Working]:
        stack, at, c = self.recording.result, self.classes.place(i), self.about_class(i)
        role = (
            "test"
            if at is None
            else "seen"
            if self.params["leak"]
            else f"fold {stack.fold[at] + 1}"
        )
        title = f"{self.plane.row(i)}, {self.classes.name(self.classes.of(i))} ({role})"
        pointers = [self.plane.ring(i)]
        for step in self.recording.steps:
            if step.label in ("refit", "done"):
                lines = [remark("From the final models:"), *self.read(self.P[:, i], c)]
            elif at is None:
                lines = [remark("A test row never enters the table.")]
            elif step.label == "learn":
                lines = [remark("From its row of the table:"), *self.read(stack.table[:, at], c)]
            elif count := int(self.filled(step.state)[stack.fold[at]].sum()):
                lines = [self.told(stack.table[:count, at], c)]
            else:
                lines = [remark("Its row of the table is empty until its fold is left out.")]
            yield Working(title, lines, pointers)

    def read(self, p: Floats, c: int) -> list[Line]:
        """What the meta-learner makes of one row's probabilities (3, K)."""
        meta, z = self.recording.result.meta, meta_rows(p[:, None])[0]
        if isinstance(meta, Logistic):
            return [self.told(p, c), *self.regressed(meta.weights, z, c)]
        (first, second), (inner, outer) = meta.network.weights, meta.network.biases
        hidden = meta.values(z[None])[1][0]
        unit = f"tanh({weighted_sum(first[:3, 0], z[:3], inner[0] + first[3:, 0] @ z[3:])})"
        row = 0 if self.K == 2 else c
        scores = hidden @ second + outer
        return [
            self.told(p, c),
            worked("unit 1", unit, hidden[0]),
            worked("z", weighted_sum(second[:, row], hidden, outer[row]), scores[row]),
            self.squashed(scores, c),
        ]

    def question(self, before: Step[Filling], step: Step[Filling]) -> Question | None:
        options, (table, test) = [self.named(m) for m in range(3)], self.scores
        if step.label == "learn" and isinstance(meta := self.recording.result.meta, Logistic):
            weights = ", ".join(
                f"{a} {num(w, 3)}" for a, w in zip(LETTERS, say(meta.weights, 3), strict=True)
            )
            prompt = f"Which model will the meta-learner give {bold('most weight')}?"
            return Question(
                "choice", prompt, [self.trusted()], f"The weights are {weights}.", options=options
            )
        if step.label != "done" or not test:
            return None
        gap = round(test[3] - table[3], 9)
        return Question(
            "choice",
            f"The stack gets {percent(table[3])} of its table right. How will it do on the "
            f"{bold('test rows')}?",
            [0 if gap < -0.05 else 2 if gap > 0.05 else 1],
            f"It gets {percent(test[3])}.",
            options=["Over 5 points worse", "Within 5 points", "Over 5 points better"],
        )

    @cached_property
    def members(self) -> list[Sequence[Rows]]:
        return self.listed(self.data, self.recording.result.models)

    def fitted(self, step: Step[Filling]) -> Sequence[Rows]:
        final = self.members if step.label in ("refit", "done") else []
        return joined(self.meta_tables(step), *final)

    def meta_tables(self, step: Step[Filling]) -> list[Rows]:
        shares = [(self.named(m), self.so_far(step.state, m)) for m in range(3)]
        rows = ([name, "–" if share is None else percent(share)] for name, share in shares)
        tables, meta = [[["Model", "right in the table"], *rows]], self.recording.result.meta
        if step.label in FILLING:
            return tables
        if isinstance(meta, Logistic):
            return [*tables, self.regression_table(meta.weights, "probability")]
        outputs = [self.classes.name(c) for c in range(self.K == 2, self.K)]
        names = [self.columns("probability"), *unit_names(meta.network.sizes[1:-1]), outputs]
        return [*tables, *in_parts(*network_tables(meta.network, names))]

    def outcome(self) -> Outcome:
        stack, (table, test) = self.recording.result, self.scores
        metrics = {"leaked_table_accuracy" if self.params["leak"] else "table_accuracy": table[3]}
        if test:
            metrics["best_alone_test_accuracy"] = max(test[:3])
        return self.classes.outcome(stack, stack.settled, metrics)

    def notes(self) -> list[str]:
        notes, n = super().notes(), len(self.classes.y)
        if n > ROWS:
            notes.append(f"{ROWS} of the table's {n:,} rows are drawn.")
        if n < self.params["folds"] and not self.params["leak"]:
            notes.append(f"With {n} training rows there can be only {n} folds.")
        if self.K > 2:
            notes.append("Each model has a column for every class; the weights drawn are means.")
        return notes

    def warnings(self) -> list[str]:
        leak = "A mistake, on purpose: without folds the table rewards whichever model memorises."
        moving = "The meta-learner's loss was still falling when its training stopped."
        return [leak] * self.params["leak"] + [moving] * (not self.recording.result.settled)
