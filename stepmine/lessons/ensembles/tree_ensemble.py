"""What the lessons on sums of trees share: their rows, and the ensemble round by round."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from math import isqrt
from typing import NamedTuple, TypeVar

import numpy as np

from algos import Step
from algos.bagging import Bag, Forest, mistakes
from algos.core.arrays import Floats
from algos.core.params import Choice, Param
from algos.gradient_boosting import Boosted, Round
from algos.tree import Tree
from stepmine.data.classic import CLASSICS
from stepmine.data.generators import SHAPES
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.lessons.ensembles.tree_fields import merged, tree_slice
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.kit.regions import Grid, cells_for
from stepmine.lessons.kit.responses import Responses
from stepmine.lessons.kit.rules import Wording
from stepmine.lessons.kit.supervised import Errors, Supervised
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.kit.tree_plane import keep_sides
from stepmine.lessons.lesson import Rows
from viz import marks, theme
from viz.marks import MAIN, Mark
from viz.scene import Line, Panel, Working
from viz.text import bold, num, percent

S = TypeVar("S", Bag, Round)
R = TypeVar("R", Forest, Boosted)
TASK = Choice(
    "Predict",
    "Whether the target holds classes or a number. One with too many values to be classes is "
    "taken as a number.",
    {"auto": "What the data holds", "classify": "A class", "regress": "A number"},
    default="auto",
)
NEWEST = theme.colour(5)
MAX_ROWS = 20_000
MAX_BESIDE = 1500  # points in the newest tree's panel
ALL_CELLS, FEWEST_CELLS = 10**6, 64  # in the fields of all rounds; along one field's side
ADDED = ("start", "vote", "add", "stop", "done")  # after these, the round's tree is in the sum


class Stage(NamedTuple):
    """The ensemble after some round."""

    errors: Errors
    test_scores: Floats  # (C, test rows)
    whole: Mark
    newest: Mark | None


class TreeEnsemble(Supervised[S, R, Classes | Responses]):
    task_key = "task"
    defaults = {"data": "moons"}
    max_rows = MAX_ROWS
    hint = "Click a point to follow it · drag the new case"

    @classmethod
    def parameters(cls) -> dict[str, Param]:
        return super().parameters() | {"task": TASK}

    @classmethod
    def needs_for(cls, settings: Settings) -> Needs:
        source = (SHAPES | CLASSICS).get(settings["data"])
        usual = source is not None and "classify" not in source.suits
        regress = usual if settings["task"] == "auto" else settings["task"] == "regress"
        return replace(cls.needs, task="regress") if regress else cls.needs

    def prepare(self) -> None:
        super().prepare()
        self.words = Wording(self.data)
        self.beside = np.arange(0, len(self.rows.y), 1 + len(self.rows.y) // MAX_BESIDE)

    def recorded(self) -> None:
        keep_sides(self.rows, self.trees())

    @abstractmethod
    def trees(self) -> Iterator[Tree]: ...

    @abstractmethod
    def before_any(self, n: int) -> Floats | None:
        """The scores (C, n) of an ensemble with no trees, if it has any."""

    @abstractmethod
    def certainty(self, scores: Floats, newest: bool) -> Floats | None:
        """How deep to colour each cell of the sum, or of the newest tree, from 0 to 1."""

    @abstractmethod
    def lines(self, step: Step[S], x: Floats, i: int | None, path: list[Floats]) -> list[Line]:
        """For the point x (d,), row i if it is one. `path` has its scores (C,) after each round."""

    @cached_property
    def shown(self) -> set[int]:
        """The rounds that some recorded step shows."""
        return {t for step in self.recording.steps for t in (step.state.round, self.summed(step))}

    @cached_property
    def grid(self) -> Grid:
        side = min(cells_for(self.plane.d), max(FEWEST_CELLS, isqrt(ALL_CELLS // len(self.shown))))
        return tree_slice(self.rows, self.words, list(self.trees()), side)

    def drawn(self, scores: Floats, newest: bool) -> Mark:
        panel = "newest" if newest else MAIN
        if isinstance(self.rows, Responses):
            if newest:
                return marks.line(self.rows.across, scores[0], NEWEST, width=3, panel="newest")
            return self.rows.line(scores[0], uid="sum")
        classes = self.model.decided(scores)
        field = self.grid.field(classes, self.K, self.certainty(scores, newest), panel)
        return merged(field) if newest else field

    @cached_property
    def everywhere(self) -> Floats:
        """The training rows, the test rows and the picture's cells, to be predicted in one go."""
        rows = self.rows
        cells = rows.grid if isinstance(rows, Responses) else self.grid.points
        return np.asfortranarray(np.vstack([rows.X, rows.test_X, cells]))

    @cached_property
    def stages(self) -> dict[int, Stage]:
        """For the rounds that are shown. Each tree predicts once, and is added to a running sum."""
        model, rows = self.model, self.rows
        n, m = len(rows.y), len(rows.y) + len(rows.test_y)

        def stage(newest: Floats | None, total: Floats) -> Stage:
            says = model.decided(total[:, :m])
            test = float(mistakes(rows.test_y, says[n:]).mean()) if m > n else None
            return Stage(
                Errors(float(mistakes(rows.y, says[:n]).mean()), test, not self.regress),
                total[:, n:m].copy(),
                self.drawn(total[:, m:], newest=False),
                None if newest is None else self.drawn(newest[:, m:].copy(), newest=True),
            )

        first = self.before_any(len(self.everywhere))
        rounds = enumerate(model.staged(self.everywhere), 1)
        later = {t: stage(newest, total) for t, (newest, total) in rounds if t in self.shown}
        return later if first is None else {0: stage(None, first)} | later

    @cached_property
    def errors(self) -> dict[int, Errors]:
        stages = {step.number: self.stages.get(self.summed(step)) for step in self.recording.steps}
        return {number: stage.errors for number, stage in stages.items() if stage}

    def summed(self, step: Step[S]) -> int:
        """How many rounds are in the sum at this step."""
        return step.state.round - (step.label not in ADDED)

    def pair(self, whole: str, newest: str) -> tuple[Panel, Panel]:
        """The sum so far and the newest tree, under these titles."""
        x, y = self.plane.ranges
        beside = Panel(x, y, title=newest, name="newest", ticks="", same_as=MAIN)
        return self.plane.panel(equal=False, title=whole), beside

    @cached_property
    def cloud(self) -> list[Mark]:
        smaller = {"radius": 0.8 * self.rows.radius}
        points = [self.rows.test_points() | smaller, self.rows.train_points() | smaller]
        return points + self.plane.row_labels()

    @cached_property
    def handles(self) -> list[Mark]:
        """The new case after each round; for a number it rides on the prediction so far."""
        if not self.regress:
            return [self.new.mark(self.plane)] * (1 + max(self.stages))
        heights = np.clip([scores[0] for scores in self.path(self.new.x)], *self.plane.ranges[1])
        return [self.new.mark(self.plane, height) for height in heights.tolist()]

    def backdrop(self, step: Step[S]) -> list[Mark]:
        """The main panel's points and the new case."""
        return [*self.cloud, self.handles[self.summed(step)]]

    @cached_property
    def small(self) -> Mark:
        """The rows `beside`, in the newest tree's panel. Rounds change only their sizes."""
        rows, radius = self.rows, 0.7 * self.rows.radius
        if isinstance(rows, Responses):
            return rows.points(
                rows.train[self.beside], panel="newest", radius=radius, color=theme.colour(0)
            )
        return rows.points(rows.train[self.beside], "", panel="newest", radius=radius)

    def sized(self, cloud: Mark, areas: marks.Array) -> list[Mark]:
        """`areas` are 1 for the usual size, and 0 for a row left out, which is a grey outline."""
        size = (32 * np.sqrt(areas, dtype=float)).clip(0, 255).astype(np.uint8)
        out = {"color": theme.GREY, "hollow": True, "size": (32 * (size == 0)).astype(np.uint8)}
        return [cloud | out] * (not size.all()) + [cloud | {"size": size}]

    def heading(self, step: Step[S], noun: str, names: dict[str, str]) -> str:
        ends = {"start": "Start", "done": "Result", "stop": "Stopped early"}
        named = names.get(step.label, step.label)
        return ends.get(step.label, f"{noun} {step.state.round} · {named}")

    def error(self, value: float) -> str:
        return num(value, 3) if self.regress else percent(value)

    def scored(self, rounds: int) -> str:
        train, test, _ = self.stages[rounds].errors
        text = f"{'Mean squared error' if self.regress else 'Error'}: "
        text += f"{bold(self.error(train))} on training rows"
        return text + ("." if test is None else f", {bold(self.error(test))} on test rows.")

    def shape(self, tree: Tree) -> str:
        root, splits = tree.nodes[0], np.count_nonzero(tree.branches)
        if not root.children:
            return "has no split"
        how = "one split, which" if splits == 1 else f"{splits:,} splits. The first"
        return f"has {how} asks whether {bold(self.words.asks(root))}"

    def path(self, x: Floats) -> list[Floats]:
        """The scores (C,) of the point x (d,) before any round, and after each."""
        later: list[Floats] = [total[:, 0] for _, total in self.model.staged(x[None])]
        first = self.before_any(1)
        return [
            np.full_like(later[0], self.rows.y.mean()) if first is None else first[:, 0],
            *later,
        ]

    def working(self, x: Floats, i: int | None) -> Iterator[list[Line]]:
        path = self.path(x)
        return (self.lines(step, x, i, path) for step in self.recording.steps)

    def explain_case(self, case: Case) -> Iterator[Working]:
        return (Working(case.title, lines) for lines in self.working(case.x, None))

    @abstractmethod
    def overview(self, rounds: int) -> list[Rows]:
        """The tables that come before the trees': how so many rounds' trees are put together."""

    @abstractmethod
    def rules_of(self, place: int) -> Rows:
        """The table of one of `trees`."""

    @cached_property
    def tabled(self) -> Callable[[int], Rows]:
        return cache(self.rules_of)

    def fitted(self, step: Step[S]) -> Sequence[Rows]:
        first = self.overview(rounds := self.summed(step))
        return OnDemand(
            len(first) + rounds * self.trees_a_round,
            lambda at: first[at] if at < len(first) else self.tabled(at - len(first)),
        )

    @property
    def trees_a_round(self) -> int:
        return 1

    def notes(self) -> list[str]:
        notes = super().notes()
        if len(self.beside) < len(self.rows.y):
            notes.append(f"The smaller panels draw {len(self.beside):,} of the training rows.")
        return notes
