"""Blending: three models, the triangle of all their mixes, and the mix so far."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import BadInput, Step
from algos.blending import (
    PSEUDOCODE,
    SUREST,
    Blend,
    Mix,
    best_shift,
    blended,
    blending,
    brier,
    check_held,
    error_products,
    logits,
    shifted,
    weighted_mean,
)
from algos.core.arrays import Floats, Ints
from algos.parts.evaluation.meta import opinions, say
from algos.parts.evaluation.sampling import train_test_split
from stepmine.data.dataset import TEST_SHARE, Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles._panel import LETTERS, PanelLesson, right, weighted_sum
from stepmine.lessons.ensembles.blending import _simplex
from stepmine.lessons.ensembles.blending.text import TEXT
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.kit.models import joined, only_rows
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Outcome, Rows
from stepmine.lessons.suiting import offered_values
from viz import theme
from viz.marks import MAIN
from viz.scene import Column, Curve, Frame, Key, Line, Panel, Panels, Question, Row, Series, Working
from viz.text import bold, num, percent


class Blending(PanelLesson[Mix, Blend]):
    id = "blending"
    text = TEXT
    functions = (
        blending,
        opinions,
        weighted_mean,
        brier,
        error_products,
        best_shift,
        shifted,
        logits,
    )
    pseudocode = PSEUDOCODE
    actions = {
        "split": "hold out rows",
        "fit": "fit a model",
        "equal": "mix equally",
        "shift": "shift weight",
        "regress": "regress on logits",
        "done": "finish",
        "limit": "finish",
    }

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        assert train.y is not None
        return [
            only_rows(train, np.flatnonzero(train_test_split(train.y, settings["holdout"], rng)))
        ]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        y, share, method = cls.training(settings, data).y, settings["holdout"], settings["method"]
        assert y is not None
        shares = [share, *offered_values(cls.parameters()["holdout"])]
        n, tested = len(data.rows), [settings["test_share"], *TEST_SHARE.stops]
        return {
            **super().allowed(settings, data),
            "test_share": [s for s in tested if not s or n - round(n * s) > len(data.classes)],
            "holdout": [other for other in shares if can_tune(y, other, method)],
            "method": ["mean"] + ["logits"] * can_tune(y, share, "logits"),
        }

    @cached_property
    def held(self) -> Ints:
        return self.classes.train[self.recording.result.held]

    @cached_property
    def P(self) -> Floats:
        """Each model's probabilities for every row; (3, n, K)."""
        return opinions(self.recording.result.models, self.data.raw)

    def alone(self, rows: Ints) -> Floats:
        return np.array([brier(p[rows], self.classes.all_y[rows]) for p in self.P])

    def error(self, now: Mix, rows: Ints) -> float | None:
        if now.weights is None or not len(rows):
            return None
        return brier(blended(self.P[:, rows], now.weights), self.classes.all_y[rows])

    @cached_property
    def reach(self) -> tuple[float, float]:
        mixes = (step.state.weights for step in self.recording.steps)
        says = np.array([say(w, 3) for w in mixes if w is not None])
        low, high = min(says.min(), 0), max(says.max(), 0.1)
        return 1.1 * low, high + 0.14 * (high - low)

    def panels(self) -> Panels:
        if self.params["method"] == "mean":
            title, x, y = "Held-out Brier score of every mix", (-0.1, 1.1), (-0.3, 1.02)
            mixes = Panel(x, y, title=title, name=_simplex.PANEL, equal=True, ticks="")
        else:
            title = "Weight on each model's logit"
            mixes = Panel((-0.6, 2.6), self.reach, title=title, name=_simplex.PANEL, ticks="y")
        x, y = self.plane.ranges
        members = [
            Panel(x, y, title=f"{letter}: {name}", name=letter, ticks="", same_as=MAIN)
            for letter, name in zip(LETTERS, self.titles, strict=True)
        ]
        blend = self.plane.panel(False, title="The newest model, then the blend")
        return Column(Row(*members), Row(mixes, blend, shares=(5, 6)), shares=(2, 5))

    def frames(self) -> Iterator[Frame]:
        c, blend, mean = self.classes, self.recording.result, self.params["method"] == "mean"
        cells, alone = opinions(blend.models, self.cells), self.alone(self.held)
        fields = [self.field(p, LETTERS[m]) for m, p in enumerate(cells)]
        rest = c.train[~blend.held]
        small = [c.points(rest, "", panel=LETTERS[m], radius=0.45 * c.radius) for m in range(3)]
        tuning, tested = c.points(self.held, ", held out", radius=0.9 * c.radius), c.test_points()
        Q = error_products(self.P[:, self.held], c.all_y[self.held])
        land = _simplex.landscape(Q) if mean else []
        corners = [_simplex.triangle(alone[:count]) for count in range(4)]
        legend = [*c.legend(), Key("large, filled: held out", swatch="none")]
        path: list[Floats] = []
        for step in self.recording.steps:
            now = step.state
            scene = [*fields[: now.fitted], *small, *(corners[now.fitted] if mean else [])]
            if now.weights is not None:
                path.append(now.weights)
                scene.append(self.field(blended(cells, now.weights)))
                if mean:
                    scene += [*land, *_simplex.walk(path)]
                else:
                    scene += _simplex.weight_bars(say(now.weights, 3), np.ptp(self.reach))
            keys = [Key("greener mix: better", swatch="none")] * (mean and bool(path))
            if step.label == "fit":
                wrong = self.P[now.fitted - 1, self.held].argmax(axis=1) != c.all_y[self.held]
                ringed = np.flatnonzero(wrong).astype(np.uint32)
                scene += [fields[now.fitted - 1] | {"panel": MAIN}, tuning | {"ringed": ringed}]
                keys = [Key("wrong", swatch="ring")]
            else:
                scene += [tested, tuning] if step.label in ("done", "limit") else [tuning]
            headings = {"split": "Start", "fit": f"Model {LETTERS[now.fitted - 1]}"}
            headings |= {"equal": "Equal weights", "shift": f"Shift {now.number}"}
            headings |= {"regress": f"Regression · step {now.number}"}
            yield Frame(
                headings.get(step.label, "Result"), self.sentence(step), scene, legend + keys
            )

    def sentence(self, step: Step[Mix]) -> str:
        now, c, m = step.state, self.classes, step.state.fitted - 1
        error = bold(num(self.error(now, self.held) or 0, 3))
        match step.label:
            case "split":
                return (
                    f"The models will learn from {counted(len(c.y) - len(self.held), 'row')}. "
                    f"The other {bold(f'{len(self.held):,}')} are held out to tune the blend."
                )
            case "fit":
                return (
                    f"{self.named(m)} gets "
                    f"{percent(right(self.P[m, self.held], c.all_y[self.held]))} "
                    "of the held-out rows right. Its Brier score, a squared error, is "
                    f"{bold(num(self.alone(self.held)[m], 3))}."
                )
            case "equal":
                return (
                    f"The models' Brier scores average {num(self.alone(self.held).mean(), 3)}. "
                    f"That of their {bold('averaged prediction')} is {error}."
                )
            case "shift":
                return (
                    f"{bold(num(now.amount, 2))} of the weight moves from {LETTERS[now.giver]} to "
                    f"{self.named(now.taker)}. The Brier score is {error}."
                )
            case "regress" if now.number == 0:
                return (
                    "With every weight 0, all classes are equally likely. The Brier score "
                    f"is {error}."
                )
            case "regress":
                return f"A step makes the held-out classes likelier. The Brier score is {error}."
        rows, kind = (c.test, "test") if len(c.test) else (self.held, "held-out")
        alone = self.alone(rows)
        return (
            f"On the {kind} rows the blend's Brier score is "
            f"{bold(num(self.error(now, rows) or 0, 3))}. "
            f"The best model alone, {LETTERS[alone.argmin()]}, has {bold(num(alone.min(), 3))}."
        )

    def curve(self) -> Curve:
        states, test = [step.state for step in self.recording.steps], self.classes.test
        alone = self.alone(self.held)
        best = [float(alone[: now.fitted].min()) if now.fitted else None for now in states]
        series = [
            Series("held out", [self.error(now, self.held) for now in states]),
            Series("best alone", best, theme.MUTED, True),
        ]
        if len(test):
            series.append(Series("test", [self.error(s, test) for s in states], theme.colour(5)))
        return Curve("Brier score; best alone is on held-out rows", series, from_zero=False)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        mean = (
            r"p = \sum_m w_m p_m",
            r"w_m \geq 0, \quad \sum_m w_m = 1",
            "A point in the triangle.",
        )
        regress = (
            r"z = b + \sum_m w_m \ln \frac{p_m}{1 - p_m}",
            f"p is held within {1 - SUREST:.2f} and {SUREST}. The sigmoid, or for more classes the "
            "softmax, turns z into a probability. The weights have an L2 penalty of 1/n.",
        )
        error = (
            r"E = \frac{1}{n} \sum_i \sum_c (p_{ic} - y_{ic})^2",
            "The Brier score, over the held-out rows. y is 1 for the true class, else 0.",
        )
        gain = (
            r"E = \sum_m w_m E_m - \sum_m w_m \overline{(p_m - p)^2}",
            "The models' mean error less their disagreement: alike models have nothing to gain.",
        )
        last = mean if self.params["method"] == "mean" else regress
        return {"split": error, "fit": error, "equal": gain, "shift": gain, "regress": regress} | {
            "done": last,
            "limit": last,
        }

    def explain(self, i: int) -> Iterator[Working]:
        c, p, y = self.about_class(i), self.P[:, i], self.classes.of(i)
        role = "held out" if i in self.held else "fitted" if self.data.train[i] else "test"
        title = f"{self.plane.row(i)}, {self.classes.name(y)} ({role})"
        point = self.classes.points(np.array([i]), "", hollow=role != "held out")
        pointers = [point, self.plane.ring(i)]
        for step in self.recording.steps:
            now = step.state
            lines = [self.told(p[: now.fitted], c) if now.fitted else remark("No model yet.")]
            if now.weights is not None:
                lines += self.mixed(now.weights, p, c)
            if now.fitted:
                mix = now.weights
                said = p[now.fitted - 1] if mix is None else blended(p[:, None], mix)[0]
                whose = f"{LETTERS[now.fitted - 1]}'s " if mix is None else ""
                lines.append(squared_error(f"{whose}error", said, y))
            yield Working(title, lines, pointers)

    def mixed(self, weights: Floats, p: Floats, c: int) -> list[Line]:
        if weights.ndim == 2:
            z, q = logits(p[:, None])[0], float(np.clip(p[0, c], 1 - SUREST, SUREST))
            logit = np.log(q / (1 - q))
            odds = checkable(lambda digits: f"ln({num(q, digits)} / {num(1 - q, digits)})", logit)
            return [worked("A's logit", odds, logit), *self.regressed(weights, z, c)]
        text = weighted_sum(weights, p[:, c], 0)
        return [worked("P", text, float(weights @ p[:, c]), group=c, strong=True)]

    def question(self, before: Step[Mix], step: Step[Mix]) -> Question | None:
        now, alone = step.state, self.alone(self.held)
        if step.label == "shift" and now.number <= 2:
            prompt = f"Which model will {bold('gain weight')} next?"
            solution = f"{LETTERS[now.taker]} takes {num(now.amount, 2)} from {LETTERS[now.giver]}."
            options = [self.named(m) for m in range(3)]
            return Question("choice", prompt, [now.taker], solution, options=options)
        if before.label != "fit" or now.weights is None:
            return None
        error = self.error(self.recording.steps[-1].state, self.held) or 0
        return Question(
            "choice",
            f"The best model's held-out error is {num(alone.min(), 3)}. Will the tuned blend's "
            f"be {bold('over 5% lower')}?",
            [0 if error < 0.95 * alone.min() else 1],
            f"It will end at {num(error, 3)}.",
            options=["Yes", "No"],
        )

    def outcome(self) -> Outcome:
        last, metrics = self.recording.steps[-1], dict[str, float]()
        for kind, rows in (("holdout", self.held), ("test", self.classes.test)):
            if (error := self.error(last.state, rows)) is not None:
                metrics[f"{kind}_brier"] = error
                metrics[f"best_alone_{kind}_brier"] = float(self.alone(rows).min())
        return self.classes.outcome(self.recording.result, last.label == "done", metrics)

    @cached_property
    def members(self) -> list[Sequence[Rows]]:
        blend = self.recording.result
        rest = only_rows(self.data, np.flatnonzero(self.data.train)[~blend.held])
        return self.listed(rest, blend.models)

    def fitted(self, step: Step[Mix]) -> Sequence[Rows]:
        now = step.state
        if not now.fitted:
            return [[["Model"], ["None is fitted yet."]]]
        columns = {"held-out Brier score": self.alone(self.held)[: now.fitted]}
        if now.weights is not None and now.weights.ndim == 1:
            columns["weight"] = now.weights
        names = [self.named(m) for m in range(now.fitted)]
        tables = [numbers_table("Model", names, [*columns], np.array([*columns.values()]).T)]
        if now.weights is not None and now.weights.ndim == 2:
            tables.append(self.regression_table(now.weights, "logit"))
        return joined(tables, *self.members[: now.fitted])

    def notes(self) -> list[str]:
        bars = "A bar is the mean weight that a class's score gives that class's logit."
        return super().notes() + [bars] * (self.K > 2 and self.params["method"] == "logits")

    def warnings(self) -> list[str]:
        stopped = self.recording.steps[-1].label == "limit"
        return ["The weights were still moving when the tuning stopped."] * stopped


def can_tune(y: Ints, holdout: float, method: str) -> bool:
    """How many rows of each class are held out does not depend on the draw."""
    try:
        check_held(y, ~train_test_split(y, holdout, np.random.default_rng(0)), method)
    except BadInput:
        return False
    return True


def squared_error(name: str, p: Floats, y: int) -> Line:
    """One row's Brier score, from its probabilities (K,)."""
    p = p.round(6)  # nearer to 0 or 1, the square is only noise to a reader
    squares = (p - (np.arange(len(p)) == y)) ** 2

    def write(digits: int) -> str:
        terms = [f"({num(q, digits)} − {int(k == y)})²" for k, q in enumerate(p[:3])]
        return " + ".join(terms + [num(squares[3:].sum())] * (len(p) > 3))

    return worked(name, checkable(write, squares.sum(), 3), squares.sum())
