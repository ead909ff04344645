"""What a lesson file provides. Everything else (widgets, links, the player) is derived from it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algos import BadInput, Recording, Step, Steps
from algos.core.arrays import Floats
from algos.core.params import Param, parameters
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import SAMPLE_STREAM, Settings
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.plane import Plane
from viz.scene import Curve, Frame, Panels, Question, Working

S = TypeVar("S")
R = TypeVar("R")
Rows = list[list[str]]  # a table; its first row and first column are headers


@dataclass(frozen=True)
class Preset:
    title: str
    claim: str  # what it shows; the lesson's test checks this
    link: str  # the settings, as a query string
    # For a chaotic run: the last step that every processor agrees on. Rounding decides the rest.
    steady_until: int | None = None


@dataclass(frozen=True)
class About:
    assumes: str
    costs: str
    use: str


@dataclass(frozen=True)
class Outcome:
    converged: bool
    metrics: dict[str, float]
    labels: NDArray[Any] | None = None  # one per row used
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)  # added to the download
    clusters: list[str] = field(default_factory=list)  # what each label is called, if they cluster
    # The text of each metric that the usual rounding would make untrue.
    written: dict[str, str] = field(default_factory=dict, kw_only=True)


class Lesson(ABC, Generic[S, R]):
    """An instance is one run: made with prepared data, recorded, then asked to describe itself."""

    id: ClassVar[str]
    order: ClassVar[int] = 0  # its place on its page
    title: ClassVar[str]
    summary: ClassVar[str]
    card: ClassVar[float] = 1.0  # how far through the first preset the home page's picture is
    about: ClassVar[About]
    needs: ClassVar[Needs]
    presets: ClassVar[Mapping[str, Preset]]  # the first is what the lesson opens on
    defaults: ClassVar[Mapping[str, str]] = {}  # link values that replace the shared defaults
    # And those for a visitor's own file, where the defaults above only make a tidy picture.
    file_defaults: ClassVar[Mapping[str, str]] = {}
    task_key: ClassVar[str] = ""  # the choice between classifying and regressing, if it does both
    # Choices that decide which other keys there are, each with how those keys begin.
    steering: ClassVar[Mapping[str, str]] = {}

    # The algorithm, then the functions that it calls and a student should read. Those that run are
    # shown, and each step lights the lines that it ran.
    functions: tuple[Callable[..., Any], ...]
    inputs: ClassVar[str] = "lesson.data.X, rng"  # how `steps` calls it, for an exported script
    printed: ClassVar[str] = "result"  # and what that script prints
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
    def parameters(cls) -> dict[str, Param]:
        return parameters(cls.functions[0])

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        """Its parameters under the `steering` values in `link`, which may be missing or bad."""
        return cls.parameters()

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        """How to prepare this run's data, for a lesson that either classifies or regresses.

        The link's keys follow `needs` itself, so keep its `plane` and `case`.
        """
        return cls.needs

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        """For each control of which only some values would run, those: a range, or a list.

        The control offers no others, and a value that the viewer did not just choose gives way.
        """
        return {}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        """The controls that can have no effect, each with the reason. They are disabled."""
        return {}

    @classmethod
    def only_shown(cls, settings: Settings) -> Mapping[str, str]:
        """Those that change only the picture, so are idle where another lesson fits the model."""
        return {}

    @classmethod
    def with_categories(cls, params: Settings) -> Mapping[str, Any]:
        """Values that replace these where a feature is a category, whichever lesson fits it."""
        return {}

    @classmethod
    def draws_lots(cls) -> bool:
        return "rng" in inspect.signature(cls.functions[0]).parameters

    @abstractmethod
    def prepare(self) -> None:
        """Settle the view, and sample the data if it is too large."""

    def recorded(self) -> None:
        """Fit the view to the result, before anything is drawn."""

    def steps(self, rng: Generator) -> Steps[S, R]:
        steps: Steps[S, R] = self.functions[0](self.data.X, rng, **self.params)
        return steps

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
    def frames(self) -> Iterator[Frame]:
        """One for each recorded step."""

    @abstractmethod
    def curve(self) -> Curve: ...

    @abstractmethod
    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        """For each label, lines of LaTeX, and last a plain sentence that reads them."""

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
        """What the viewer should know about the view; nothing happens silently.

        Here and below, an `Offer` is a note with a button.
        """
        return []

    def findings(self) -> list[str]:
        """Notes that state a result, and so are hidden while predicting."""
        return []

    def warnings(self) -> list[str]:
        """What went wrong in the run, such as not converging. Hidden while predicting."""
        return []

    def pairs(self) -> Iterator[tuple[Step[S], Step[S]]]:
        """Each recorded step with the one kept before it; the first is paired with itself."""
        steps = self.recording.steps
        return pairwise([steps[0], *steps])
