"""Fits to many samples piling up, as one setting of any regression model changes."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import Step, Steps
from algos.bias_variance import (
    PSEUDOCODE,
    Bootstrap,
    Decomposition,
    Pile,
    Source,
    average_fit,
    bias_variance,
    squared_bias,
    variance,
)
from algos.core.params import Choice, Param, Real, Whole, parameters
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.evaluation._shared import (
    fit_warnings,
    is_drawable,
    model_notes,
    row_name,
    squared_gap,
    unscaled,
)
from stepmine.lessons.evaluation.bias_variance._pile import (
    BIAS,
    MAX_DOTS,
    MAX_DRAWN,
    TRUTH,
    VARIANCE,
    Board,
)
from stepmine.lessons.evaluation.bias_variance._pile_text import formulas
from stepmine.lessons.evaluation.bias_variance._population import NOISE_ROWS, Population
from stepmine.lessons.evaluation.bias_variance.text import TEXT
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, summed, worked
from stepmine.lessons.kit.models import ModelLesson, learner, model_parameters, offers, only_rows
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.tables import numbers_table
from stepmine.lessons.lesson import Outcome, Rows
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Line, Panels, Question, Series, Working
from viz.text import bold, num, settled

MAX_ROWS, GRID = 1000, 120
MAX_LEVELS, MAX_DEGREES = 6, 8
USUAL = ("degree", "k", "rounds", "alpha", "units", "max_depth")  # what sets a model's complexity


class BiasVariance(ModelLesson[Pile, Decomposition]):
    id = "bias-variance"
    text = TEXT
    needs = Needs("regress", plane=False, tested=True)
    defaults = {
        "data": "wave",
        "scale": "standard",
        "model.k": "21",
        "model.keep": "last",
        "model.folds": "2",
    }
    steering = {"model": "model."}
    functions = (bias_variance, average_fit, squared_bias, variance)
    inputs = "lesson.learners, lesson.source, lesson.X, lesson.target, rng"
    printed = "result.bias2, result.variance"
    pseudocode = PSEUDOCODE
    actions = {"draw": "draw", "fit": "fit", "split": "split the error", "compare": "compare"}
    hint = "Click a test point to follow it"

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        model = model_parameters("regress", link, "knn")
        options = {
            key.removeprefix("model."): param.label.removeprefix("Model: ")
            for key, param in model.items()
            if isinstance(param, Real) and param.stops
        } | {"nothing": "Nothing"}
        vary = Choice(
            "Vary",
            "The setting that rises, from its least value to the one chosen below.",
            options,
            default=next(name for name in (*USUAL, *options) if name in options),
        )
        return parameters(bias_variance) | {"model": model["model"], "model.vary": vary} | model

    @classmethod
    def sampled(cls, settings: Settings, data: Dataset, rng: Generator) -> Dataset:
        return at_most(data, MAX_ROWS, rng)

    @classmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        """Rows drawn with replacement also stand in for a generator's."""
        n = len(train.rows)
        return [only_rows(train, rng.integers(n, size=settings["size"] or n)) for _ in range(2)]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        idle, vary = cls.idle(settings, data), cls.parameters_for(settings)["model.vary"]
        assert isinstance(vary, Choice)
        telling = [name for name in vary.options if f"model.{name}" not in idle]
        return {**super().allowed(settings, data), "model.vary": telling}

    def prepare(self) -> None:
        data = self.data = self.sampled(self.settings, self.data, self.sampler)
        assert data.response is not None
        self.test = np.flatnonzero(~data.train)
        self.y, self.population = data.response, Population.of(data, self.settings)
        resampled = Bootstrap(data.raw[data.train], self.y[data.train])
        self.source: Source = self.population.draw if self.population else resampled
        self.target = (self.population.truth if self.population else self.y)[self.test]
        self.noise = self.population.noise() if self.population else 0.0
        self.bias = "bias²" if self.population else "bias² + noise"
        self.X, self.grid = data.raw[self.test], None
        if is_drawable(data, 1) and not np.isnan(data.raw).any():
            self.grid = np.linspace(data.raw.min(), data.raw.max(), GRID)
            self.X = np.vstack([self.X, self.grid[:, None]])

        key, self.varied, self.names = self.settings["model.vary"], "", [""]
        self.learners = [learner(data, self.settings)]
        if key != "nothing":
            param = offers("regress")[self.settings["model"]].parameters[key]
            assert isinstance(param, Real)
            values = levels(key, param, self.settings[f"model.{key}"])
            self.varied, self.names = param.label, [num(value) for value in values]
            self.learners = [learner(data, self.settings, **{key: value}) for value in values]

    def steps(self, rng: Generator) -> Steps[Pile, Decomposition]:
        return bias_variance(self.learners, self.source, self.X, self.target, rng, **self.params)

    @property
    def result(self) -> Decomposition:
        return self.recording.result

    def items(self) -> NDArray[Any]:
        return self.data.rows[self.test] + 1

    @cached_property
    def board(self) -> Board:
        x, y, truth = self.target, self.target, None
        if self.grid is None:
            ends = [x.min(), x.max()]
            truth = marks.line(ends, ends, theme.colour(TRUTH), width=2.5)
        else:
            across = unscaled(self.data, 0)
            x, y, order = across[self.test], self.y[self.test], across.argsort()
            if self.population:
                curve = across[order], self.population.truth[order]
                truth = marks.line(*curve, theme.colour(TRUTH), width=3.5)
        return Board(self.result, x, y, self.items(), self.grid, truth, self.noise, self.names)

    def panels(self) -> Panels:
        target = str(self.data.target)
        if self.grid is not None:
            return self.board.panels(self.data.names[0], target, self.varied)
        across = f"{'true' if self.population else 'observed'} {target}"
        return self.board.panels(across, "predicted", self.varied)

    def setting(self, level: int) -> str:
        key = self.settings["model.vary"].replace("_", " ")
        return f"{key} = {self.names[level]}" if self.varied else "these settings"

    def finished(self, step: Step[Pile]) -> int:
        """How many settings have had their error split."""
        if step.label == "compare":
            return len(self.names)
        return step.state.level + (step.label == "split")

    def frames(self) -> Iterator[Frame]:
        board, piles = self.board, dict[int, list[Mark]]()
        legend = [Key("fits, variance", VARIANCE), Key(f"their average, {self.bias}", BIAS)]
        if self.population:
            legend += [Key("truth", TRUTH, "line"), Key("noise")]
        elif self.grid is None:
            legend.append(Key("observed", TRUTH))
        legend.append(Key("test row", swatch="hollow"))
        for step in self.recording.steps:
            label, (level, fits) = step.label, step.state
            if level not in piles:
                piles[level] = board.pile(level)
            drawn = [*piles[level][:fits], *board.fixed]
            if label == "draw":
                drawn += board.samples[0]
            else:
                drawn += board.newest(level, fits - 1) if label == "fit" else [board.average(level)]
            heading = {"draw": "Samples", "compare": "Result"}.get(
                label, f"Setting {level + 1} of {len(self.names)}"
            )
            drawn += board.chart(self.finished(step), level)
            yield Frame(heading, self.sentence(step), drawn, legend)

    def sentence(self, step: Step[Pile]) -> str:
        result, (level, fits) = self.result, step.state
        if step.label == "draw":
            size = counted(len(result.samples[0][1]), "row")
            how = "afresh from the generator"
            if not self.population:
                how = "from the training rows, with replacement"
            return f"Draw {bold(f'{len(result.samples)} samples')} of {size} each, {how}."
        if step.label == "fit" and fits == 1:
            dots = " (the solid dots)" * (self.grid is not None)
            return f"With {bold(self.setting(level))}, fit the model to the first sample{dots}."
        if step.label == "fit":
            spread = result.predictions[level, :fits, : len(self.test)].var(axis=0).mean()
            return (
                f"{bold(f'{fits} fits')} with {self.setting(level)}, each to its own sample. They "
                "typically lie "
                f"{num(np.sqrt(spread), 3)} from their average."
            )
        parts = (
            f"{self.bias} {bold(num(result.bias2[level], 3))}, variance "
            f"{bold(num(result.variance[level], 3))}"
        ) + f", noise {num(self.noise, 3)}" * bool(self.population)
        total = num(self.board.totals[level], 3)
        if step.label == "compare" and len(self.names) > 1:
            return f"The error is least, {total}, at {bold(self.setting(level))}: {parts}."
        return f"Average the fits. With {self.setting(level)}, the error is {total}: {parts}."

    def curve(self) -> Curve:
        result = self.result
        done = [s.state.level - (s.label in ("draw", "fit")) for s in self.recording.steps]
        done[-1] = -1  # going back to the best setting would read as a fall in the error
        series = [
            Series(name, [float(values[at]) if at >= 0 else None for at in done], theme.colour(g))
            for name, values, g in (
                (self.bias, result.bias2, BIAS),
                ("variance", result.variance, VARIANCE),
            )
        ]
        return Curve("Squared error", series)

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.population is not None)

    def split(self, fits: NDArray[np.float64], target: float) -> list[Line]:
        mean, B = float(fits.mean()), len(fits)
        squares = np.array([settled(fit - mean, mean) for fit in fits.tolist()]) ** 2

        def average(digits: int) -> str:
            terms = [*fits[:3], *[fits[3:].sum()] * (B > 3)]
            return f"({' + '.join(operand(num(term, digits)) for term in terms)}) / {B}"

        def spread(digits: int) -> str:
            terms = [f"({num(fit, digits)} − {operand(num(mean, digits))})²" for fit in fits[:2]]
            return f"({summed(terms, squares[2:].sum())}) / {B}"

        variance = float(squares.mean())
        return [
            worked("average", checkable(average, mean), mean),
            worked("variance", checkable(spread, variance, 5), variance, group=VARIANCE),
            squared_gap(self.bias, mean, target, BIAS),
            *[remark("A sum's last term stands for the remaining fits.")] * (B > 3),
        ]

    def explain(self, i: int) -> Iterator[Working]:
        target, ring = float(self.target[i]), [self.board.ring(i)]
        has = f"{'true' if self.population else 'observed'} value {num(target, 5)}"
        title = f"{row_name(self.data, self.test[i])}: {has}"
        for step in self.recording.steps:
            fits = self.result.predictions[step.state.level, : step.state.fits, i]
            lines = [remark("A test row: it is in none of the samples.")]
            if len(fits):
                lines = [remark(f"Fit {len(fits)} predicts {num(fits[-1])} here.")]
                lines = lines[: step.label == "fit"] + self.split(fits, target)
            yield Working(title, lines, ring)

    def question(self, before: Step[Pile], step: Step[Pile]) -> Question | None:
        level, variance = step.state.level, self.result.variance
        if step.label != "fit" or before.label != "split":
            return None
        old, new = num(variance[level - 1], 3), num(variance[level], 3)
        if old == new:
            return None
        return Question(
            "choice",
            f"With {self.setting(level - 1)} the variance was {old}. With {self.setting(level)}, "
            f"will it be {bold('lower or higher')}?",
            [int(variance[level] > variance[level - 1])],
            f"It will be {new}, with {self.bias} {num(self.result.bias2[level], 3)}.",
            options=["Lower", "Higher"],
        )

    def outcome(self) -> Outcome:
        result, best = self.result, self.result.best
        bias2, variance = float(result.bias2[best]), float(result.variance[best])
        metrics = {"squared_error": bias2 + variance + self.noise, "variance": variance}
        if self.population:
            metrics |= {"squared_bias": bias2, "noise": self.noise}
        else:
            metrics["squared_bias_and_noise"] = bias2
        if self.varied:
            key = self.settings["model.vary"]
            metrics[f"best_{key}"] = self.learners[best].params[key]
        fits = result.predictions[best, :, : len(self.test)]
        average, spread = np.full((2, len(self.y)), np.nan)
        average[self.test], spread[self.test] = fits.mean(axis=0), fits.var(axis=0)
        return Outcome(True, metrics, None, {"average prediction": average, "variance": spread})

    def fitted(self, step: Step[Pile]) -> list[Rows]:
        """Its many fits are not kept, only what they add up to at each finished setting."""
        result, title = self.result, "Squared error"
        done = self.finished(step)
        if not done:
            return [[[title], ["No setting is finished yet."]]]
        parts = {self.bias: result.bias2, "variance": result.variance}
        parts |= {"noise": np.full(len(self.names), self.noise)} if self.population else {}
        values = np.array([*parts.values(), self.board.totals]).T[:done]
        settings = [self.setting(level) for level in range(done)]
        return [numbers_table(title, settings, [*parts, "total"], values)]

    def notes(self) -> list[str]:
        B = len(self.result.samples)
        known = f"The truth is the generator's, and the noise is measured on {NOISE_ROWS:,} draws."
        unknown = (
            "Noise is told from bias only on generated data with every feature and "
            "independent noise."
        )
        notes = [
            known if self.population else unknown,
            *model_notes(self.data, self.settings, "each sample"),
        ]
        if B > MAX_DRAWN:
            notes.append(f"All {B} fits count; the first {MAX_DRAWN} are drawn.")
        if self.grid is None and len(self.test) > MAX_DOTS:
            notes.append(f"The first {MAX_DOTS} test rows are drawn.")
        return notes

    def warnings(self) -> list[str]:
        return fit_warnings(self.result.endings)


def levels(key: str, param: Real, highest: float) -> list[Any]:
    """A few of the slider's stops. 0 is left out: but for a degree, it means automatic or none."""
    stops = [stop for stop in param.stops if stop > 0 or key == "degree"]
    if highest > 0 or key == "degree":
        stops = [*(stop for stop in stops if stop < highest), highest]
    picks = np.linspace(0, 1, min(MAX_DEGREES if key == "degree" else MAX_LEVELS, len(stops))) * (
        len(stops) - 1
    )
    kind = int if isinstance(param, Whole) else float
    return [kind(stops[int(at + 1e-9)]) for at in picks]
