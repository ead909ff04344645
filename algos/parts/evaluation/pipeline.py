"""Preparation and a model as one learner, so that a fold learns both from its own rows."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput
from algos.core.steps import Steps
from algos.parts.evaluation.prepare import Preparation, learn


@dataclass(frozen=True)
class Constant:
    """All that can be learnt from rows of one class, or from rows that do not differ."""

    value: float
    shares: Floats

    def predict(self, X: Floats) -> NDArray[Any]:
        return np.full(len(X), self.value)

    def probabilities(self, X: Floats) -> Floats:
        return np.tile(self.shares, (len(X), 1))


@dataclass(frozen=True)
class Fitted:
    """A model of raw rows (n, c)."""

    how: Preparation
    model: Any
    seen: Ints  # the classes that its training rows held; the model numbers only these
    classes: int  # 0 for regression
    ending: str = ""  # the label of the algorithm's last step

    @property
    def calibrated(self) -> bool:
        return getattr(self.model, "calibrated", True)

    def predict(self, raw: Floats) -> NDArray[Any]:
        predicted: NDArray[Any] = self.model.predict(self.how.apply(raw))
        return self.seen[predicted] if self.classes else predicted

    def probabilities(self, raw: Floats) -> Floats:
        shares = np.zeros((len(raw), self.classes))
        shares[:, self.seen] = self.model.probabilities(self.how.apply(raw))
        return shares


@dataclass(frozen=True)
class Pipeline:
    """A `Learner` or `RegressionLearner` of raw rows, as `prepare.py` describes them."""

    algorithm: Callable[..., Steps[Any, Any]]
    params: Mapping[str, Any]
    categorical: tuple[bool, ...]  # for each raw column
    classes: int = 0  # 0 for regression
    scale: str = "none"
    one_hot: bool = True
    with_categories: Mapping[str, Any] = field(default_factory=dict)  # then replaces `params`

    def __call__(self, raw: Floats, y: NDArray[Any], rng: Generator) -> Steps[Any, Fitted]:
        how = learn(raw, self.categorical, self.scale, self.one_hot)
        seen = np.empty(0, int)
        if self.classes:
            seen = np.flatnonzero(np.bincount(y))
            y = seen.searchsorted(y)
        if len(seen) == 1 or not how.features:
            shares = np.bincount(y) / len(y) if self.classes else np.empty(0)
            value = int(shares.argmax()) if self.classes else y.mean()
            return Fitted(how, Constant(value, shares), seen, self.classes)

        codes = [
            j for j, f in enumerate(how.features) if self.categorical[f.column] and f.level is None
        ]
        takes = arguments(self.algorithm)
        extras = {k: v for k, v in {"rng": rng, "categorical": codes}.items() if k in takes}
        mixed = any(self.categorical[f.column] for f in how.features)
        params = {**self.params, **(self.with_categories if mixed else {})}
        steps, label = self.algorithm(how.apply(raw), y, **extras, **params), ""
        try:
            while True:
                label, state = next(steps)
                yield label, state
        except StopIteration as end:
            return Fitted(how, end.value, seen, self.classes, label)
        except BadInput as refusal:
            # A fold or a sample has fewer rows than the table, which the model cannot know.
            raise BadInput(f"In a fit to {len(y):,} rows: {refusal}") from None


@cache
def arguments(algorithm: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(algorithm).parameters)


# Anything that learns from raw rows as a pipeline does.
AnyLearner = Callable[[Floats, NDArray[Any], Generator], Steps[Any, Any]]
