"""What gradient boosting and XGBoost share: residuals, the tree fitted to them, and the sum."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.gradient_boosting import Boosted, Member, Round
from algos.parts.trees.losses import Loss
from algos.tree import Tree
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.cost import Cost, Size, tree_seconds
from stepmine.lessons.ensembles.round_limit import more_rounds
from stepmine.lessons.ensembles.tree_ensemble import NEWEST, TreeEnsemble
from stepmine.lessons.kit.arithmetic import checkable, enough_digits, operand, remark, worked
from stepmine.lessons.kit.plane import padded
from stepmine.lessons.kit.rules import Rules
from stepmine.lessons.lesson import Rows, Scene
from viz import marks, theme
from viz.marks import Mark
from viz.scene import Curve, Key, Line, Panel, Series
from viz.text import bold, fixed, num

STILL_FALLING = 0.002  # the share of the loss that the last round removed


def gap_digits(a: float, b: float, gap: float) -> int:
    return enough_digits(lambda d: f"{num(a, d)} − {operand(num(b, d))}", gap)


class Boosters(TreeEnsemble[Round, Boosted]):
    names: dict[str, str] = {}  # labels that a heading calls something else
    keys: tuple[Key, ...] = ()  # the legend's entries for the third panel
    unused: str  # what a training row is called that a tree does not see

    @classmethod
    def cost(cls, settings: Settings, data: Dataset, size: Size) -> Cost:
        n, d, K = size.within(cls.max_rows)
        trees = settings["rounds"] * (K if K > 2 else 1)
        return Cost(trees * tree_seconds(Size(n, d, 2), settings["max_depth"]))

    @abstractmethod
    def board(self, step: Step[Round]) -> list[Mark]:
        """The third panel."""

    @abstractmethod
    def sentence(self, step: Step[Round]) -> str: ...

    @abstractmethod
    def slope_lines(self, y: float, F: Floats, c: int) -> list[Line]:
        """A training row's derivatives for score c, from its target and its scores (C,)."""

    @abstractmethod
    def leaf_lines(self, step: Step[Round], member: Member, x: Floats) -> list[Line]: ...

    @property
    def loss(self) -> Loss:
        return self.model.loss

    @cached_property
    def targets(self) -> Floats:
        return self.loss.targets(self.rows.y)

    def member(self, t: int, c: int = 0) -> Member:
        """With 0 for what is left of a leaf's residuals when they cancel."""
        member = self.model.rounds[t - 1][c]
        kept = np.abs(member.values) > self.negligible
        sums = np.array([member.sums[0] * kept, member.sums[1]])
        return member._replace(values=member.values * kept, sums=sums)

    @cached_property
    def negligible(self) -> float:
        """A residual or a step that no printed digit of a score would show."""
        return 1e-6 * float(np.ptp(self.targets))

    def visible(self, value: float) -> float:
        return value if abs(value) > self.negligible else 0.0

    def gap(self, name: str, a: float, b: float) -> Line:
        """a − b, with the digits that it takes."""
        a, b, value = map(self.visible, (a, b, a - b))
        digits = gap_digits(a, b, value) if value else 4
        return worked(name, f"{num(a, digits)} − {operand(num(b, digits))}", value, strong=True)

    def trees(self) -> Iterator[Tree]:
        return (member.tree for members in self.model.rounds for member in members)

    def before_any(self, n: int) -> Floats:
        return np.repeat(self.model.start[:, None], n, axis=1)

    def certainty(self, scores: Floats, newest: bool) -> Floats:
        if newest:
            lead = np.abs(scores[0]) if self.K == 2 else scores.max(axis=0) - scores.mean(axis=0)
            return np.asarray(lead.clip(0) / (lead.max() or 1))
        most = self.loss.probabilities(scores).max(axis=0)
        return np.asarray(((most * self.K - 1) / (self.K - 1)).clip(0))

    def both(self) -> tuple[Panel, Panel]:
        second = "Residuals, and the newest " + ("trees" if self.K > 2 else "tree")
        whole, newest = self.pair("The sum so far", second)
        if self.regress:
            reach = float(np.abs(self.targets - self.model.start).max())
            newest = replace(newest, y=padded(np.array([-reach, reach])), ticks="y", same_as="")
        return whole, newest

    def residual_marks(self, now: Round) -> list[Mark]:
        assert now.residuals is not None
        assert now.used is not None
        r, used = now.residuals[:, self.beside], now.used[self.beside]
        if not self.regress:
            return self.sized(self.small, used * (4 * np.abs(r).max(axis=0)).clip(0.1, 25))
        cloud = self.small | {"y": r[0]}
        return [cloud | {"uid": "residuals"}] if used.all() else self.sized(cloud, used)

    def stalks(self, now: Round) -> list[Mark]:
        """From each training point to its prediction, where the curve is no mere slice."""
        if not self.regress or self.plane.d > 1:
            return []
        x, y = self.plane.xy[:, self.rows.train[self.beside]]
        return [
            marks.segments(np.column_stack([x, y, x, now.F[0, self.beside]]), color=NEWEST, width=1)
        ]

    def scenes(self) -> Iterator[Scene]:
        legend = self.rows.legend() + [Key("area = residual", swatch="none")] * (not self.regress)
        legend += self.keys
        (left, right), _ = self.plane.ranges
        zero = marks.segments(
            np.array([left, 0, right, 0]), color=theme.MUTED, width=1, panel="newest"
        )
        residuals = [self.small] * (not self.regress)
        for before, step in self.pairs():
            now, keys = step.state, legend
            scene = [self.stages[self.summed(step)].whole]
            if now.round and step.label != "residuals":
                scene += filter(None, [self.newest(step)])
            if now.used is not None and now.round != before.state.round:
                residuals = self.residual_marks(now)
            if now.used is not None and not now.used.all():
                keys = [*legend, Key(f"grey = {self.unused}", swatch="none")]
            scene += self.stalks(now) if step.label == "residuals" else []
            scene += [zero] * self.regress + self.backdrop(step) + self.board(step) + residuals
            yield scene, keys

    def newest(self, step: Step[Round]) -> Mark | None:
        return self.stages[step.state.round].newest

    def sentences(self) -> Iterator[tuple[str, str]]:
        for step in self.recording.steps:
            yield self.heading(step, "Round", self.names), self.sentence(step)

    def common_sentence(self, step: Step[Round]) -> str:
        model, scored = self.model, self.scored(step.state.round)
        if step.label == "add":
            trees = "each class's tree" if self.K > 2 else "the tree"
            return f"The sum gains {bold(num(model.rate))} × {trees}. {scored}"
        if step.label != "start":
            return f"The sum of {bold(counted(model.kept, 'round'))} predicts. {scored}"
        if self.K > 2:
            return f"Each class's score starts as a constant, set by its share. {scored}"
        kinds = {"squared": "the mean", "logistic": "the log-odds"}
        kind = kinds.get(self.loss.name, "half the log-odds")
        start = num(self.visible(model.start[0]), 3)
        return f"Every row starts at {kind}, {bold('F = ' + start)}. {scored}"

    def curve(self) -> Curve:
        steps, held = self.recording.steps, self.model.held_out
        held = np.zeros(len(self.rows.y), bool) if held is None else held
        scores = {self.summed(step): step.state.F for step in steps}
        each = {t: self.loss.each(self.targets, F) for t, F in scores.items()}
        name = "fitted" if held.any() else "training"
        lines = [(name, {t: e[~held].mean() for t, e in each.items()}, theme.ACCENT)]
        if len(self.rows.test):
            Y = self.loss.targets(self.rows.test_y)
            tested = {t: self.loss.each(Y, self.stages[t].test_scores).mean() for t in scores}
            lines.append(("test", tested, theme.colour(5)))
        if held.any():
            lines.append(("held out", {t: e[held].mean() for t, e in each.items()}, theme.MUTED))
        return Curve(
            "Mean squared error" if self.regress else f"Mean {self.loss.name} loss",
            [
                Series(name, [float(values[self.summed(step)]) for step in steps], colour)
                for name, values, colour in lines
            ],
        )

    def probability(self, F: Floats, c: int) -> tuple[float, Line]:
        """Under the logistic loss: of class c, or with two classes of the second."""
        c = c if self.K > 2 else 1
        p = float(self.loss.probabilities(F[:, None])[c, 0])
        if self.K == 2:
            written = f"1 / (1 + exp({num(self.visible(min(-F[0], 700)))}))"
        else:
            top = F.max() if np.abs(F).max() > 20 else 0  # a common shift changes no share
            written = f"exp({num(self.visible(F[c] - top))}) / {num(np.exp(F - top).sum())}"
        shown = fixed(p, 4) if not self.visible(p) else None
        return p, worked(f"p({self.data.classes[c]})", written, p, result=shown, group=c)

    def lines(self, step: Step[Round], x: Floats, i: int | None, path: list[Floats]) -> list[Line]:
        now, model = step.state, self.model
        F, at = path[self.summed(step)], None if i is None else self.rows.place(i)
        c = 0 if self.K <= 2 else int(path[model.kept].argmax() if i is None else self.rows.of(i))
        whose = [remark(f"For the score of “{self.data.classes[c]}”:")] if self.K > 2 else []
        if step.label == "residuals" and at is not None:
            assert now.used is not None
            unused = [remark(f"It is {self.unused}, so the tree ignores it.")] * (not now.used[at])
            return whose + self.slope_lines(float(self.targets[c, at]), F, c) + unused
        if step.label in ("fit", "prune"):
            return whose + self.leaf_lines(step, self.member(now.round, c), x)
        if step.label in ("start", "residuals"):
            lines = [remark(f"Its score so far is F = {num(self.visible(F[c]))}.")]
        else:
            value = model.step(model.rounds[now.round - 1], x[None])[c, 0]
            old, value, new = map(self.visible, (path[now.round - 1][c], value, F[c]))
            written = checkable(
                lambda d: f"{num(old, d)} + {num(model.rate)} × {operand(num(value, d))}", new
            )
            lines = [remark("Old score + rate × leaf:"), worked("F", written, new, strong=True)]
        if self.loss.name == "logistic":
            lines.append(self.probability(F, c)[1])
        if self.K:
            said = int(model.decided(F[:, None])[0])
            tied = np.count_nonzero(F.max() == F) > 1 or not F.any()
            text = (
                f"{'The tie goes to' if tied else 'So the sum says'} “{self.data.classes[said]}”."
            )
            lines.append(Line("", text, group=said, strong=True))
        return whose + lines

    def metrics(self) -> dict[str, float]:
        last = {series.name: series.values[-1] or 0.0 for series in self.curve().series}
        losses = {"train_loss": next(iter(last.values()))}
        losses |= {"test_loss": last["test"]} if "test" in last else {}
        return {"rounds": self.model.kept} | losses

    @property
    def trees_a_round(self) -> int:
        return len(self.model.start)

    def overview(self, rounds: int) -> list[Rows]:
        model, names = self.model, self.data.classes
        if self.K > 2:
            verdict, starts = "the largest F wins", [f"start for {name}" for name in names]
        else:
            verdict = f"F above 0 says {names[1]}, else {names[0]}" if self.K else "F predicts"
            starts = ["start"]
        values = (num(self.visible(F), self.words.response_digits) for F in model.start.tolist())
        return [
            [
                [f"F = start + rate × the sum of a leaf from each round; {verdict}", ""],
                *map(list, zip(starts, values, strict=True)),
                ["rate, each tree's weight", num(model.rate, 6)],
            ]
        ]

    def rules_of(self, place: int) -> Rows:
        t, c = divmod(place, self.trees_a_round)
        member, whose = self.member(t + 1, c), f", for {self.data.classes[c]}" if self.K > 2 else ""
        return Rules(member.tree, self.words).table(
            [f"Round {t + 1}{whose}: if…", "leaf"], lambda i: [num(member.values[i], 6)]
        )

    def unfinished(self) -> list[str]:
        model, last = self.model, self.recording.steps[-1]
        settled = model.kept < len(model.rounds) or not self.stages[model.kept].errors.train
        if last.label != "done" or settled:
            return []
        before = last.state.F - model.rate * model.step(model.rounds[-1], self.rows.X)
        old, new = (self.loss.each(self.targets, F).mean() for F in (before, last.state.F))
        falling = new < (1 - STILL_FALLING) * old and self.visible(np.sqrt(new))
        return [more_rounds(model.kept, "the training loss still falling")] if falling else []

    def notes(self) -> list[str]:
        if not self.K:
            return super().notes() + self.unfinished()
        if self.K > 2:
            how = "Each round fits a tree for each class; a colour names the one raised most."
        else:
            low = "0" if self.loss.name == "logistic" else "−1"
            first, second = self.data.classes
            how = f"y is {low} for “{first}” and 1 for “{second}”; F above 0 says “{second}”."
        return [*super().notes(), how, *self.unfinished()]
