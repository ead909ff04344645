"""What a lesson file provides. Everything else (widgets, links, the player) is derived from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import BadInput, Recording, Step, Steps
from algos.core.arrays import Floats
from algos.core.params import parameters
from stepmine.data.dataset import Dataset
from stepmine.data.sources import SAMPLE_STREAM, Settings
from stepmine.lessons.controls import Controls
from stepmine.lessons.cost import Cost, Size
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.plane import Plane
from stepmine.lessons.wording import Formulas, Text
from viz.marks import Mark
from viz.scene import Curve, Frame, Key, Panels, Question, Working

S = TypeVar("S")
R = TypeVar("R")
Rows = list[list[str]]  # a table; its first row and first column are headers
Scene = tuple[list[Mark], list[Key]]  # a step's marks and legend


@dataclass(frozen=True)
class Outcome:
    converged: bool
    metrics: dict[str, float]
    labels: NDArray[Any] | None = None  # one per row used
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)  # added to the download
    clusters: list[str] = field(default_factory=list)  # what each label is called, if they cluster
    # The text of each metric that the usual rounding would make untrue.
    written: dict[str, str] = field(default_factory=dict, kw_only=True)
    # Whatever gives new rows a label: `predict(X)`, and `probabilities(X)` if it has true ones.
    model: Any = field(default=None, kw_only=True)
    # The download, for a lesson whose results are not one for each row of the table.
    listing: Callable[[], Rows] | None = field(default=None, kw_only=True)
    takes_raw: bool = field(default=False, kw_only=True)  # it prepares `Dataset.raw` rows itself


class Lesson(Controls, ABC, Generic[S, R]):
    """An instance is one run: made with prepared data, recorded, then asked to describe itself."""

    id: ClassVar[str]
    text: ClassVar[Text]
    printed: ClassVar[str] = "result"  # what an exported script prints, after any scores
    pseudocode: str
    actions: ClassVar[Mapping[str, str]]  # each label's step, as the main button names it
    hint: ClassVar[str] = "Click a point to follow it"
    turns_view = False  # whether `recorded` may choose other axes; never beside other panes
    item: ClassVar[str] = "row"  # what can be followed

    recording: Recording[S, R]
    plane: Plane  # set by `prepare` in a lesson that draws on one

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.case = Case(data, settings["case"]) if self.needs.case else None
        self.data = replace(data, through=self.case.x) if self.case else data
        self.settings: Settings = {**settings, "scale": data.scale}
        self.params = {name: settings[name] for name in parameters(self.functions[0])}
        self.sampler = np.random.default_rng([settings["data.seed"], SAMPLE_STREAM])
        self.prepare()

    @classmethod
    def on(cls, data: Dataset) -> "type[Lesson[Any, Any]]":
        """Another class, if this data calls for another form of the algorithm."""
        return cls

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        """Given by a method whose cost explodes with features or classes, so that it is bounded."""
        return Cost()

    @abstractmethod
    def prepare(self) -> None:
        """Settle the view, and sample the data if it is too large."""

    def recorded(self) -> None:
        """Fit the view to the result, before anything is drawn."""

    def steps(self, rng: Generator) -> Steps[S, R]:
        steps: Steps[S, R] = self.functions[0](self.data.X, rng, **self.params)
        return steps

    def scripted(self, write: Callable[[Any], str]) -> list[str]:
        """An exported script's lines for arguments that are not its `X`, `raw`, `y` or a literal.

        Each assigns to the argument's name. `write` gives a value as Python.
        """
        return []

    def set_by_drag(self, name: str, xy: Floats) -> Mapping[str, str]:
        """Link values, if the marker `name` stands for a setting. Any other restarts the run."""
        return {"case": self.case.dragged(self.plane, xy)} if name == "?" and self.case else {}

    def dragged(self, state: S, name: str, xy: Floats) -> Floats:
        """The value that dragging the marker `name` to `xy` on the screen asks for."""
        raise BadInput("Nothing can be moved in this lesson.")

    def implied(self, state: S, value: Floats) -> Mapping[str, str]:
        """Link values for the controls that a drag to this value moves with it."""
        return {}

    def edited(self, state: S, moves: Mapping[str, Floats]) -> Steps[S, R]:
        """The algorithm, restarted from `state` with those values in it."""
        raise BadInput("Nothing can be moved in this lesson, so it takes no edits.")

    @abstractmethod
    def panels(self) -> Panels: ...

    @abstractmethod
    def scenes(self) -> Iterator[Scene]:
        """One for each recorded step."""

    @abstractmethod
    def sentences(self) -> Iterator[tuple[str, str]]:
        """A heading and a sentence for each recorded step."""

    def frames(self) -> Iterator[Frame]:
        return (
            Frame(*words, *scene)
            for words, scene in zip(self.sentences(), self.scenes(), strict=True)
        )

    @abstractmethod
    def curve(self) -> Curve: ...

    def formulas(self) -> Formulas:
        """Only a lesson whose formulas depend on its settings need give this."""
        return self.text.formulas

    def items(self) -> NDArray[Any]:
        """The rising ids of what can be followed: by default the table's row numbers, from 1."""
        return self.data.rows + 1

    @abstractmethod
    def explain(self, i: int) -> Iterator[Working]:
        """The arithmetic of the item `items()[i]`, for each recorded step."""

    def explain_case(self, case: Case) -> Iterator[Working]:
        """The same for the new case, if `needs.case`. It is shown while nothing is followed."""
        return iter(())

    @abstractmethod
    def question(self, before: Step[S], step: Step[S]) -> Question | None:
        """What to ask a viewer who sees `before` and must foresee `step`, the very next one."""

    @abstractmethod
    def outcome(self) -> Outcome: ...

    def fitted(self, step: Step[S]) -> Sequence[Rows]:
        """The whole model as it stands at this step, as tables for the Result tab."""
        return []

    def notes(self) -> list[str]:
        """What the viewer should know: plain sentences, or `Note`s where they are more."""
        return []

    def pairs(self) -> Iterator[tuple[Step[S], Step[S]]]:
        """Each recorded step with the one kept before it; the first is paired with itself."""
        steps = self.recording.steps
        return pairwise([steps[0], *steps])
