"""A threshold sweeping a model's scores, or a column of scores."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import BadInput, Step, Steps, fit
from algos.core.arrays import Floats
from algos.core.params import Choice, Param, parameters
from algos.parts.evaluation.pipeline import Fitted
from algos.roc import PSEUDOCODE, Cut, Sweep, accuracy, area, confusion, counts_above, roc
from stepmine.data.dataset import Dataset
from stepmine.data.options import Text
from stepmine.data.remarks import described
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, Settings
from stepmine.data.table import counted, plain, quoted
from stepmine.lessons.evaluation._shared import (
    class_name,
    fit_warnings,
    model_notes,
    row_name,
)
from stepmine.lessons.evaluation.roc import _roc_text as words
from stepmine.lessons.evaluation.roc._roc_board import MAX_POINTS, NEGATIVE, POSITIVE, Board
from stepmine.lessons.evaluation.roc._roc_text import FORMULAS, rates
from stepmine.lessons.evaluation.roc.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.models import ModelLesson, joined, learner, model_parameters, model_tables
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.lesson import Outcome, Rows
from viz import theme
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, num

MAX_ROWS = 5000  # for a model; a score column is used whole
SCORES = Choice(
    "Scores from",
    "A model's probabilities for the test rows, or a column of yours: choose it as the feature.",
    {"model": "A model", "column": "A score column"},
    default="model",
)
CLASS = Text(
    "Positive class",
    "Left empty: a model's rarest class, or for a score column the last, such as 1 or yes.",
    default="",
)


class Roc(ModelLesson[Cut, Sweep]):
    id = "roc"
    text = TEXT
    needs = Needs("classify", plane=False)
    defaults = {"data": "moons", "scale": "standard"}
    steering = {"scores": "model", "model": "model."}
    functions = (roc, counts_above, confusion, area, accuracy)
    inputs = "lesson.scores, lesson.positive"
    printed = "result.auc"
    pseudocode = PSEUDOCODE
    actions = {
        "rank": "rank",
        "lower": "lower the threshold",
        "area": "add up the area",
        "best": "find the best",
    }

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        own = {"scores": SCORES, "positive": CLASS} | parameters(roc)
        if link.get("scores") == "column":
            return own
        return own | model_parameters("classify", link, "logistic")

    @classmethod
    def sampled(cls, settings: Settings, data: Dataset, rng: Generator) -> Dataset:
        return at_most(data, MAX_ROWS, rng)

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        return [train]

    @classmethod
    def draws_rows(cls, settings: Settings) -> bool:
        return False

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["scores"] == "model":
            return super().idle(settings, data)
        unused = ["scale", "test_share", "seed"] + ["data.seed"] * ("rows" not in settings)
        return dict.fromkeys(unused, "A score column is read as it stands; nothing is fitted.")

    def prepare(self) -> None:
        self.column: int | None = None
        if self.settings["scores"] == "column":
            self.take_column()
            self.scored = np.arange(len(self.data.rows))
        else:
            self.data = self.sampled(self.settings, self.data, self.sampler)
            assert self.data.y is not None
            test = ~self.data.train
            self.scored = np.flatnonzero(test if len(np.unique(self.data.y[test])) > 1 else ~test)
        assert self.data.y is not None
        self.unseen = not self.data.train[self.scored].any()
        self.y, classes = self.data.y, self.data.classes
        self.named = [c for c, name in enumerate(classes) if self.is_asked(name)]
        present = np.unique(self.y[self.scored])[::-1]
        if len(present) < 2:
            raise BadInput("The rows to score hold only one class, so there is no curve to draw.")
        rarest = present[np.bincount(self.y)[present].argmin()]
        self.c = int([*self.named, rarest if self.column is None else present[0]][0])
        self.positive = self.y[self.scored] == self.c

    def is_asked(self, name: str) -> bool:
        return plain(name) == plain(self.settings["positive"])

    def take_column(self) -> None:
        data = self.data
        assert data.encoding
        numeric = [c for c, levels in enumerate(data.encoding.levels) if levels is None]
        if not numeric:
            raise BadInput("No feature is a column of numbers, so there are no scores to rank.")
        likely = [c for c in numeric if re.search("(?i)score|prob", data.columns[c])]
        self.column = (likely or numeric)[0]
        known = ~np.isnan(data.raw[:, self.column])
        if not known.all():
            note = f"Left out {counted(int((~known).sum()), 'row')} without a score."
            self.data = data.subset(np.flatnonzero(known), note)
        # The column is read as it stands, so nothing that preparation did applies.
        done = described(data.encoding.how, data.raw, data.columns, data.scale, own=False)
        self.data.notes[:] = [note for note in self.data.notes if note not in done]

    @cached_property
    def model(self) -> Fitted:
        data, rng = self.data, np.random.default_rng([self.settings["seed"], ALGORITHM_STREAM])
        learn = self.noting(learner(data, self.settings))
        model: Fitted = fit(learn(data.raw[data.train], self.y[data.train], rng))
        return model

    @cached_property
    def all_scores(self) -> Floats:
        data = self.data
        if self.column is not None:
            return data.raw[:, self.column]
        return self.model.probabilities(data.raw)[:, self.c]

    @property
    def scores(self) -> Floats:
        return self.all_scores[self.scored]

    def steps(self, rng: Generator) -> Steps[Cut, Sweep]:
        return roc(self.scores, self.positive, **self.params)

    @property
    def sweep(self) -> Sweep:
        return self.recording.result

    @cached_property
    def board(self) -> Board:
        stops = [step.state.cut for step in self.recording.steps]
        return Board(self.sweep, self.scores, self.positive, self.items(), stops)

    def items(self) -> NDArray[Any]:
        return self.data.rows[self.scored] + 1

    def panels(self) -> Panels:
        if self.column is None:
            return self.board.panels(f"score: the probability of {class_name(self.data, self.c)}")
        return self.board.panels(self.data.columns[self.column])

    def written(self, score: float) -> str:
        return words.written(self.sweep, score)

    def threshold(self, cut: int) -> str:
        return words.threshold(self.sweep, cut)

    def frames(self) -> Iterator[Frame]:
        legend = [
            Key(f"positive: {class_name(self.data, self.c)}", POSITIVE),
            Key("negative", NEGATIVE),
            Key("threshold", swatch="line"),
            Key("chance", swatch="dashed"),
        ]
        for before, step in self.pairs():
            label, cut = step.label, step.state.cut
            heading = {"rank": "Ranked", "area": "Area", "best": "Most accurate"}.get(label)
            drawn = self.board.at(cut, label in ("area", "best"))
            heading = heading or f"Score ≥ {self.threshold(cut)}"
            yield Frame(heading, words.sentence(self.sweep, before.state, step), drawn, legend)

    def curve(self) -> Curve:
        counts = [step.state.counts for step in self.recording.steps]
        colours = {
            "recall": theme.colour(1),
            "precision": theme.colour(2),
            "accuracy": theme.GREY,
        }
        series = [
            Series(name, [getattr(c, name) for c in counts], colour, percent=True)
            for name, colour in colours.items()
        ]
        return Curve("Rates", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return FORMULAS

    def area(self) -> Line:
        P, N = int(self.sweep.tp[-1]), int(self.sweep.fp[-1])
        won = num(round(2 * self.sweep.auc * P * N) / 2, 14)
        return worked("AUC", f"{won} / ({P} × {N})", self.sweep.auc, strong=True)

    def explain(self, i: int) -> Iterator[Working]:
        score, positive, ring = self.scores[i], bool(self.positive[i]), [self.board.ring(i)]
        kind, other = ("positive", "negative") if positive else ("negative", "positive")
        title = f"{row_name(self.data, self.scored[i])}: {kind}, score {self.written(score)}"
        for step in self.recording.steps:
            cut, counts = step.state
            called = bool(cut and score >= self.sweep.scores[cut - 1])
            cell = f"{str(called == positive).lower()} {'positive' if called else 'negative'}"
            test = "The threshold is above every score"
            if cut:
                test = f"{self.written(score)} {'≥' if called else '<'} {self.threshold(cut)}"
            lines, found = [remark(f"{test}: a {cell}.")], rates(counts)
            if step.label == "area":
                others = self.scores[self.positive != positive]
                won = int((others < score if positive else others > score).sum())
                tied = int((others == score).sum())
                side = "above" if positive else "below"
                lines = [
                    remark(f"It is {side} {counted(won, other)}, and tied with {tied:,}."),
                    worked("its pairs in order", f"{won} + {tied} / 2", won + tied / 2),
                    remark(f"Summed over every {kind}, as a share of all pairs:"),
                    self.area(),
                ]
            else:
                first = "false" if step.label == "lower" else "accuracy"
                names = ("recall", first, "precision", "f1", "lift")
                lines += [found[name] for name in names if name in found]
            yield Working(title, lines, ring)

    def question(self, before: Step[Cut], step: Step[Cut]) -> Question | None:
        if step.label != "lower":
            return None
        cut, now = step.state
        up, right = now.tp - before.state.counts.tp, now.fp - before.state.counts.fp
        return Question(
            "choice",
            f"The threshold drops to {self.threshold(cut)}. {bold('Which way')} will the ROC "
            "curve go?",
            [2 if up and right else 0 if up else 1],
            f"It takes in {counted(up, 'positive')} and {counted(right, 'negative')}. Positives "
            "move the curve up, and negatives to the right.",
            [rates(now)["recall"], rates(now)["false"]],
            options=["Up", "Right", "Both"],
        )

    def outcome(self) -> Outcome:
        sweep = self.sweep
        best = sweep.at(sweep.best)
        metrics = {"auc": sweep.auc, "best_accuracy": best.accuracy}
        if sweep.best:
            metrics["threshold"] = float(sweep.scores[sweep.best - 1])
            metrics["precision"] = best.precision or 0
        metrics |= {"recall": best.recall, "f1": best.f1}
        metrics["all_negative_accuracy"] = sweep.at(0).accuracy
        called = self.all_scores >= metrics.get("threshold", np.inf)
        columns: dict[str, NDArray[Any]] = {"called": np.where(called, "positive", "negative")}
        if self.column is None:
            columns["score"] = self.all_scores
            columns["split"] = np.where(self.data.train, "train", "test")
        written = {"threshold": self.threshold(sweep.best)} if sweep.best else {}
        return Outcome(True, metrics, columns["called"], columns, written=written)

    @cached_property
    def scorer(self) -> Sequence[Rows]:
        if self.column is not None:
            return []
        return model_tables("The model that scores", self.final_lesson(self.data, self.model))

    def fitted(self, step: Step[Cut]) -> Sequence[Rows]:
        return joined(self.counts(step), self.scorer)

    def counts(self, step: Step[Cut]) -> list[Rows]:
        """The confusion matrix; once the sweep is over, the counts at each of its stops too."""
        cut, (tp, fp, fn, tn) = step.state
        title = f"Score ≥ {self.threshold(cut)}" if cut else "Above every score"
        matrix = [
            [title, "called positive", "called negative"],
            ["positive", f"{tp:,}", f"{fn:,}"],
            ["negative", f"{fp:,}", f"{tn:,}"],
        ]
        if step.label in ("rank", "lower"):
            return [matrix]
        stops = (kept.state for kept in self.recording.steps if kept.label == "lower")
        rows = (
            [self.threshold(at), f"{c.tp:,}", f"{c.fp:,}", num(c.recall), num(c.false_rate)]
            for at, c in stops
        )
        return [matrix, [["Threshold", "TP", "FP", "recall", "false positive rate"], *rows]]

    def notes(self) -> list[str]:
        data, n = self.data, len(self.scored)
        rest = f"The positive class is {quoted([data.classes[self.c]])}; all others are negative."
        notes = [rest] * (len(data.classes) > 2)
        if self.column is not None:
            column = quoted([data.columns[self.column]])
            notes.append(
                f"The scores are the column {column}, on all {n:,} rows; nothing is fitted."
            )
        elif self.unseen:
            notes.append(f"The scores are for the {counted(n, 'test row')}.")
        if self.column is None:
            notes += model_notes(data, self.settings, "the training rows")
        if (m := len(self.sweep.scores)) > self.params["stops"]:
            notes.append(f"It stops at {self.params['stops']} of {m:,} thresholds; all count.")
        if n > MAX_POINTS:
            notes.append(f"All {n:,} scores count; at most {MAX_POINTS:,} are drawn.")
        return notes

    def warnings(self) -> list[str]:
        warnings = fit_warnings([self.model.ending]) if self.column is None else []
        if self.settings["positive"] and not self.named:
            asked, used = quoted([self.settings["positive"]]), quoted([self.data.classes[self.c]])
            warnings.append(f"There is no class {asked}, so {used} is taken as positive.")
        if self.column is None and not self.unseen:
            lack = "no test rows" if self.data.train.all() else "only one class in the test rows"
            warnings.append(f"With {lack}, the model scores its own training rows: too kindly.")
        if self.column is not None and self.sweep.auc < 0.5:
            warnings.append("The area is under 0.5: do high scores point to another class?")
        return warnings
