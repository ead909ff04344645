"""The catalogue's models, for the lessons that judge or combine them.

A lesson offers a model if it predicts new cases and its algorithm learns one from `X` and `y`.
In a link, `model=knn` chooses one and `model.k=3` sets its parameter.
"""

import inspect
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache, wraps
from typing import Any, ClassVar, get_args

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import BadInput, Steps, record
from algos.core.arrays import Floats, Ints
from algos.core.params import Choice, Param, Typed, parameters
from algos.parts.evaluation.pipeline import AnyLearner, Fitted, Pipeline
from algos.parts.evaluation.prepare import learn
from stepmine.data.dataset import PREPARATION, Dataset, at_most
from stepmine.data.roles import Needs
from stepmine.data.sources import ALGORITHM_STREAM, SAMPLE_STREAM, Settings
from stepmine.lessons.catalogue import PAGES, AnyLesson, lessons
from stepmine.lessons.cost import Cost, Size
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.lesson import Lesson, R, Rows, S

TASK = Choice(
    "Task",
    "Whether the target is a class or a number.",
    {"classify": "Classification", "regress": "Regression"},
    default="classify",
)
# A model learns from rows alone, so it cannot be told a generator's true densities.
FIXED: dict[str, dict[str, Any]] = {"bayes-classifier": {"densities": "fitted"}}
COMPARED = 200  # rows on which two fits must agree to count as one model


@dataclass(frozen=True)
class Offer:
    """A lesson's model, for one task."""

    lesson: type[AnyLesson]
    parameters: dict[str, Param]
    fixed: dict[str, Any]  # the values that the task decides

    def pipeline(self, values: Mapping[str, Any], data: Dataset, scale: str) -> Pipeline:
        """A learner of `data.raw`. A parameter left out of `values` takes its default."""
        assert data.encoding is not None
        params = {k: p.default for k, p in self.parameters.items()} | dict(values) | self.fixed
        return Pipeline(
            self.lesson.functions[0],
            {key: params[key] for key in parameters(self.lesson.functions[0]) if key in params},
            tuple(levels is not None for levels in data.encoding.levels),
            len(data.classes) if data.response is None else 0,
            scale,
            needs_with(self.lesson, params).categories != "keep",
            self.lesson.with_categories(params),
        )

    def settings(self, settings: Settings, key: str) -> Settings:
        """As its own lesson takes them, from those of a lesson that chose it as `key`."""
        defaults = {name: param.default for name, param in self.lesson.parameters_for({}).items()}
        chosen = {name: settings[f"{key}.{name}"] for name in self.parameters}
        return {**settings, **defaults, **chosen, **self.fixed, "axes": (), "case": ()}

    def parameters_on(self, source: str | None) -> dict[str, Param]:
        """On a visitor's file they have the defaults that its own lesson has there."""
        params = dict(self.parameters)
        for key, text in self.lesson.file_defaults.items() if source == "upload" else ():
            if key in params and params[key].allows(value := params[key].read(text)):
                params[key] = replace(params[key], default=value)
        return params

    def as_fitted(self, part: Dataset, settings: Settings) -> Dataset | None:
        """Training rows as a pipeline prepares them; None if they leave nothing to learn."""
        assert part.encoding is not None
        one_hot = self.lesson.needs_for(settings).categories != "keep"
        categorical = [levels is not None for levels in part.encoding.levels]
        how = learn(part.raw, categorical, part.scale, one_hot)
        encoding = replace(part.encoding, how=how)
        if part.y is not None:
            seen, y = np.unique(part.y, return_inverse=True)
            part = replace(part, y=y, classes=[part.classes[c] for c in seen])
        if len(part.classes) == 1 or not how.features:
            return None
        X, names, levels = how.apply(part.raw), encoding.names(), encoding.coded()
        return replace(part, X=X, names=names, levels=levels, encoding=encoding)


@cache
def offers(task: str) -> dict[str, Offer]:
    """By lesson id, in the order of the course. `task` is classify or regress."""
    pages = (page for page, (section, _) in PAGES.items() if section != "Finding structure")
    found = (offer(c, task) for page in pages for c in lessons(page) if learns(c))
    return {one.lesson.id: one for one in found if one}


def learns(lesson: type[AnyLesson]) -> bool:
    if lesson.needs.task == "cluster" or not lesson.needs.case or lesson.steering:
        return False
    signature = inspect.signature(lesson.functions[0])
    required = [k for k, p in signature.parameters.items() if p.default is p.empty]
    result = get_args(signature.return_annotation)[-1]
    return required in (["X", "y"], ["X", "y", "rng"]) and all(
        hasattr(kind, "predict") for kind in get_args(result) or [result]
    )


def needs_with(lesson: type[AnyLesson], values: Mapping[str, Any]) -> Needs:
    defaults = {key: p.default for key, p in (PREPARATION | lesson.parameters()).items()}
    return lesson.needs_for(defaults | {"data": "upload"} | dict(values))


def offer(lesson: type[AnyLesson], task: str) -> Offer | None:
    """A choice that decides the lesson's task keeps only the options that give this one."""
    params = {k: p for k, p in lesson.parameters().items() if not isinstance(p, Typed)}
    fixed, able = dict(FIXED.get(lesson.id, {})), needs_with(lesson, {}).task == task
    params = {key: param for key, param in params.items() if key not in fixed}
    for key, param in list(params.items()):
        if not isinstance(param, Choice):
            continue
        options = {
            name: label
            for name, label in param.options.items()
            if needs_with(lesson, {key: name}).task == task
        }
        if 0 < len(options) < len(param.options):
            able = True
            default = param.default if param.default in options else next(iter(options))
            params[key] = replace(param, options=options, default=default)
            if len(options) == 1 or key not in parameters(lesson.functions[0]):
                fixed[key] = params.pop(key).default
    return Offer(lesson, params, fixed) if able else None


def model_parameters(
    task: str, link: Mapping[str, Any], default: str, key: str = "model", label: str = "Model"
) -> dict[str, Param]:
    """The choice of a model, then the parameters of the one that `link` chooses."""
    offered = offers(task)
    titles = {name: one.lesson.text.title for name, one in offered.items()}
    choice = Choice(label, "Any lesson's model, with its own settings.", titles, default=default)
    own = offered.get(link.get(key, default), offered[default]).parameters_on(link.get("data"))
    return {key: choice} | {
        f"{key}.{name}": replace(param, label=f"{label}: {param.label}")
        for name, param in own.items()
    }


def learner(data: Dataset, settings: Settings, key: str = "model", **replacing: Any) -> Pipeline:
    """The model that `settings[key]` chooses, with preparation, as a learner of `data.raw`."""
    offered = offers("classify" if data.response is None else "regress")
    if settings[key] not in offered:
        raise BadInput(f"{key} must be one of {', '.join(offered)} for this target.")
    chosen = offered[settings[key]]
    values = {name: settings[f"{key}.{name}"] for name in chosen.parameters}
    return chosen.pipeline(values | replacing, data, settings["scale"])


class ModelLesson(Lesson[S, R]):
    """A lesson that takes any model. The model's controls behave as in its own lesson."""

    model_keys: ClassVar[tuple[str, ...]] = ("model",)
    fitted_rows: ClassVar[int] = 5000  # the most that its models are given
    refits: ClassVar[int] = 1  # how often each is usually fitted

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.last_draws: dict[str, Generator] = {}  # see `noting`
        super().__init__(data, settings)
        for key, one in self.models(settings).items():
            if data.encoding and any(data.encoding.levels):
                self.data.notes.extend(
                    f"{one.lesson.text.title}: where a feature is a category, {name} is {value}."
                    for name, value in one.lesson.with_categories(
                        one.settings(settings, key)
                    ).items()
                )

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return cls.parameters_for({})

    @classmethod
    def models(cls, settings: Settings) -> dict[str, Offer]:
        offered = offers(settings[cls.task_key] if cls.task_key else cls.needs.task)
        return {k: offered[settings[k]] for k in cls.model_keys if settings.get(k) in offered}

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        task = settings[cls.task_key] if cls.task_key else cls.needs.task
        distances = any(one.lesson.needs.distances for one in cls.models(settings).values())
        return replace(cls.needs, task=task, distances=distances)

    @classmethod
    def sampled(cls, settings: Settings, data: Dataset, rng: Generator) -> Dataset:
        return at_most(data, cls.fitted_rows, rng)

    @classmethod
    @abstractmethod
    def parts(cls, settings: Settings, train: Dataset, rng: Generator) -> list[Dataset]:
        """What its fits learn from, of all the training rows: the least, the most, and others."""

    @classmethod
    def draws_rows(cls, settings: Settings) -> bool:
        return True

    @classmethod
    def draws_lots(cls) -> bool:
        return True  # `idle` knows whether this model does

    @classmethod
    def training(cls, settings: Settings, data: Dataset) -> Dataset:
        rng = np.random.default_rng([settings["data.seed"], SAMPLE_STREAM])
        data = cls.sampled(settings, data, rng)
        return only_rows(data, np.flatnonzero(data.train))

    @classmethod
    def fits(
        cls, settings: Settings, data: Dataset
    ) -> Iterator[tuple[str, Offer, Settings, list[Dataset]]]:
        """Each model's key and settings, with the data that it really meets."""
        rng = np.random.default_rng([settings["seed"], ALGORITHM_STREAM])
        parts = cls.parts(settings, cls.training(settings, data), rng)
        for key, one in cls.models(settings).items():
            own = one.settings(settings, key)
            yield key, one, own, [met for part in parts if (met := one.as_fitted(part, own))]

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        found: dict[str, Collection[Any]] = {}
        for key, one, own, parts in cls.fits(settings, data):
            for part in parts:
                for name, values in one.lesson.allowed(own, part).items():
                    found[f"{key}.{name}"] = common(found.get(f"{key}.{name}", values), values)
        return found

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        """A model's control is idle only if it is so in every fit."""
        found, drawn = {}, cls.draws_rows(settings)
        for key, one, own, parts in cls.fits(settings, data):
            first, *others = [one.lesson.idle(own, part) for part in parts] or [{}]
            always = {name: why for name, why in first.items() if all(name in o for o in others)}
            drawn = drawn or (one.lesson.draws_lots() and "seed" not in always)
            for name, why in (always | dict(one.lesson.only_shown(own))).items():
                found[f"{key}.{name}"] = why
        return found if drawn else found | {"seed": "Nothing in this run is drawn at random."}

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        assert data.encoding is not None
        added = sum(len(levels) - 1 for levels in data.encoding.levels if levels)
        costs = [Cost()]
        for key, one in cls.models(settings).items():
            own = one.settings(settings, key)
            d = size.d + added * (one.lesson.needs_for(own).categories != "keep")
            met = size.within(cls.fitted_rows)._replace(d=d)
            costs += [one.lesson.cost(own, data, met), Cost(nbytes=80 * met.cells)]
        return Cost(cls.refits * sum(c.seconds for c in costs), max(c.nbytes for c in costs))

    def noting(self, learner: Pipeline, key: str = "model") -> AnyLearner:
        """The same learner, keeping the generator as its last fit found it."""

        @wraps(learner, assigned=(), updated=())
        def learn_noted(raw: Floats, y: NDArray[Any], rng: Generator) -> Steps[Any, Fitted]:
            self.last_draws[key] = deepcopy(rng)
            return learner(raw, y, rng)

        return learn_noted

    def final_lesson(
        self, data: Dataset, final: Any, key: str = "model", settings: Settings | None = None
    ) -> AnyLesson | None:
        """The last noted fit, to the training rows of `data`, run again in the model's lesson.

        None if that gives another model than `final`, as when the lesson takes a sample.
        """
        one = self.models(settings or self.settings)[key]
        own = one.settings(settings or self.settings, key)
        if not (part := one.as_fitted(only_rows(data, np.flatnonzero(data.train)), own)):
            return None
        lesson = one.lesson(part, own)
        lesson.recording = record(lesson.steps(deepcopy(self.last_draws[key])), max_steps=2)
        X, twins = part.X[:COMPARED], (lesson.recording.result, final.model)
        said = [twin.predict(X) if part.y is None else twin.probabilities(X) for twin in twins]
        return lesson if np.allclose(said[0], said[1], rtol=1e-6, atol=1e-9) else None


def with_model(tables: list[Rows], lesson: AnyLesson | None) -> Sequence[Rows]:
    """The tables, then those of the model that a lesson ended with."""
    return joined(tables, model_tables("The final model", lesson))


def model_tables(role: str, lesson: AnyLesson | None) -> Sequence[Rows]:
    """Those of the model that a lesson ended with, under a heading."""
    if lesson is None:
        return []
    return joined([[[f"{role}: {lesson.text.title}"]]], lesson.fitted(lesson.recording.steps[-1]))


def joined(*parts: Sequence[Rows]) -> Sequence[Rows]:
    """One after another, and still written only when read."""
    places = [(part, at) for part in parts for at in range(len(part))]
    return OnDemand(len(places), lambda at: places[at][0][places[at][1]])


def only_rows(data: Dataset, rows: Ints) -> Dataset:
    return replace(data.subset(rows, ""), notes=[])


def without_folds(train: Dataset, fold: Ints) -> list[Dataset]:
    """Without the first fold, which is the largest, and without the last."""
    return [only_rows(train, np.flatnonzero(fold != f)) for f in (0, fold.max())]


def common(one: Collection[Any], other: Collection[Any]) -> Collection[Any]:
    if isinstance(one, range) and isinstance(other, range) and one.step == other.step == 1:
        return range(max(one.start, other.start), min(one.stop, other.stop))
    shorter, longer = sorted((one, other), key=len)
    return [value for value in shorter if value in longer]
