"""AdaBoost: weights as sizes, the newest weak tree beside the vote so far, and the margins."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from algos import Step, Steps
from algos.adaboost import (
    PSEUDOCODE,
    Ensemble,
    Member,
    Round,
    adaboost,
    leads,
    normaliser,
    real_votes,
    reweight,
    vote_weight,
    weighted_error,
)
from stepmine.data.dataset import Dataset
from stepmine.data.roles import Needs
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles._limits import more_rounds
from stepmine.lessons.ensembles.adaboost._adaboost_picture import Picture
from stepmine.lessons.ensembles.adaboost._adaboost_sums import Sums
from stepmine.lessons.ensembles.adaboost._adaboost_text import formulas
from stepmine.lessons.ensembles.adaboost.text import TEXT
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.case import Case
from stepmine.lessons.kit.regions import slice_note
from stepmine.lessons.kit.row_table import table_for
from stepmine.lessons.kit.rules import Rules, Wording
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.kit.tree_plane import keep_sides, tree_classes
from stepmine.lessons.lesson import Lesson, Outcome, Rows
from viz import theme
from viz.scene import Curve, Frame, Panels, Question, Series, Working
from viz.text import bold, num, percent, settled


class AdaBoost(Lesson[Round, Ensemble]):
    id = "adaboost"
    text = TEXT
    needs = Needs("classify", categories="keep", case=True)
    defaults = {"data": "moons"}
    file_defaults = {"rounds": "100", "max_depth": "3"}
    functions = (adaboost, weighted_error, vote_weight, real_votes, leads, normaliser, reweight)
    inputs = "lesson.classes.X, lesson.classes.y, rng, set(lesson.data.levels)"
    printed = "np.mean(result.predict(lesson.classes.X) == lesson.classes.y)"
    pseudocode = PSEUDOCODE
    hint = "Click a point to follow it · drag or type the new case"
    actions = {
        "start": "start",
        "fit": "fit a tree",
        "vote": "add its vote",
        "reweight": "reweight",
        **dict.fromkeys(("perfect", "stuck", "done"), "finish"),
    }

    @classmethod
    def allowed(cls, settings: Settings, data: Dataset) -> Mapping[str, Collection[Any]]:
        return {"max_depth": range(1, 2)} if settings["criterion"] == "random" else {}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        if settings["criterion"] == "random":
            return {"max_depth": "A random stump has one split."}
        return {"seed": "Only random stumps are drawn by chance."}

    def prepare(self) -> None:
        self.classes = tree_classes(self.data, self.settings["axes"], self.sampler)
        assert self.case
        self.words, self.table = Wording(self.data), table_for(self.classes, self.case)
        self.plane, self.K = self.classes.plane, len(self.data.classes)
        self.real = self.params["variant"] == "real"
        self.weak = "stump" if self.params["max_depth"] == 1 else "tree"

    def recorded(self) -> None:
        keep_sides(self.classes, (member.tree for member in self.recording.result.members))

    def steps(self, rng: Generator) -> Steps[Round, Ensemble]:
        return adaboost(self.classes.X, self.classes.y, rng, set(self.data.levels), **self.params)

    @cached_property
    def picture(self) -> Picture:
        assert self.case
        return Picture(self.recording, self.classes, self.case, self.table, self.weak)

    def member(self, state: Round) -> Member:
        return self.picture.member(state)

    def panels(self) -> Panels:
        return self.picture.panels()

    def frames(self) -> Iterator[Frame]:
        legend = self.classes.legend()
        for step, (scene, keys) in zip(self.recording.steps, self.picture.scenes(), strict=True):
            heading = {"start": "Start", "done": "Result"}.get(
                step.label, f"Round {step.state.round} · {step.label}"
            )
            yield Frame(heading, self.sentence(step), scene, legend + keys)

    def rule(self, member: Member) -> str:
        if len(member.tree.nodes) == 1:
            return (
                f"No split helps, so the {self.weak} always says "
                f"{self.classes.name(member.says[0])}"
            )
        test = self.words.test(member.tree.nodes[0])
        if len(member.tree.nodes) > 3:
            return (
                f"The tree has {(len(member.tree.nodes) + 1) // 2} leaves, and first asks whether "
                f"{bold(test)}"
            )
        low, high = (self.classes.name(c) for c in member.says[1:])
        if low == high:
            return f"The stump asks whether {bold(test)}, but {low} leads on both sides"
        return f"The stump says {low} if {bold(test)}, else {high}"

    def sentence(self, step: Step[Round]) -> str:
        now, stage, n = step.state, self.picture.stage(step), len(self.classes.y)
        if now.wrong is None:
            return (
                f"All {bold(counted(n, 'training point'))} start with the same weight, "
                f"{bold(f'1/{n}')}."
            )
        mistakes = int(np.count_nonzero(now.wrong))
        if step.label == "fit":
            return (
                f"{self.rule(self.member(now))}. It gets "
                f"{counted(mistakes, 'point')} wrong, "
                f"weighing {bold('ε = ' + num(now.error, 3))}."
            )
        assert stage is not None
        scores = f"{bold(percent(stage.train_error))} of training"
        scores += (
            " rows"
            if stage.test_error is None
            else f" and {bold(percent(stage.test_error))} of test rows"
        )
        alpha = bold("α = " + num(settled(now.alpha, 1), 3))
        match step.label:
            case "vote" if self.real:
                return (
                    f"Each leaf votes with half its log-odds. Together the {self.weak}s get "
                    f"{scores} wrong."
                )
            case "vote" if mistakes in (0, n):
                return (
                    f"With ε = {num(now.error)}, α has no limit. {alpha} stands in for it: "
                    "enough to outvote all the others."
                )
            case "vote" if now.alpha < -1e-12:
                return (
                    f"It is worse than guessing, so {alpha} is negative and flips its vote. The "
                    f"vote gets {scores} wrong."
                )
            case "vote":
                return f"Its vote counts {alpha}. The vote so far gets {scores} wrong."
            case "reweight" if self.real:
                return (
                    "Points gain or lose weight by how far their leaf voted against them. The "
                    f"heaviest holds {bold(percent(now.weights.max()))}."
                )
            case "reweight" if not settled(now.alpha, 1):
                return f"This {self.weak} only guesses, so {bold('no weight changes')}."
            case "reweight" if mistakes == n:
                return f"Every point is a mistake, so {bold('no weight changes')}."
            case "reweight":
                grow = "grow" if now.alpha > 0 else "shrink"
                return (
                    f"Its mistakes {bold(grow)} from {percent(now.error)} to "
                    f"{bold(percent(float(now.weights @ now.wrong)))} of the weight, so the same "
                    f"{self.weak} would now only guess."
                )
            case "perfect":
                return (
                    f"One {self.weak} decides every training point, so {bold('boosting stops')}. "
                    f"It gets {scores} wrong."
                )
            case "stuck":
                return (
                    f"The best {self.weak} only guesses and no weight changes, so "
                    f"{bold('boosting stops')} with {scores} wrong."
                )
        return f"{bold(counted(now.round, self.weak))} vote. Together they get {scores} wrong."

    def curve(self) -> Curve:
        stages = [self.picture.stage(step) for step in self.recording.steps]
        series = [
            Series("training", [stage and stage.train_error for stage in stages], percent=True)
        ]
        if len(self.classes.test_y):
            series.append(
                Series(
                    "test",
                    [stage and stage.test_error for stage in stages],
                    theme.colour(5),
                    percent=True,
                )
            )
        losses = [step.state.loss for step in self.recording.steps]
        return Curve(
            "Error rate and exponential loss", [*series, Series("loss", losses, theme.MUTED, True)]
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        return formulas(self.K == 2, self.real)

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.classes, self.words, self.recording, self.real)

    def explain(self, i: int) -> Iterator[Working]:
        y, at = self.classes.of(i), self.classes.place(i)
        where = self.plane.row(i) if self.data.levels else self.plane.title(i)
        title = f"{where}, {self.classes.name(y)}" + " (test)" * (at is None)
        for step, lines in zip(self.recording.steps, self.sums.voted(self.data.X[i]), strict=True):
            now = step.state
            if at is not None and step.label == "start":
                lines = [worked("weight", f"1 / {len(now.weights)}", now.weights[at])]
            elif at is not None and step.label == "reweight":
                lines = self.sums.reweighted(now, i, at)
            elif at is not None and step.label == "fit" and now.wrong is not None:
                weight = num(now.weights[at])
                lines.append(
                    remark(
                        f"That is wrong, and adds its weight {weight} to ε."
                        if now.wrong[at]
                        else "That is right."
                    )
                )
            yield Working(title, lines, [] if self.table else [self.plane.ring(i)])

    def explain_case(self, case: Case) -> Iterator[Working]:
        return (Working(case.title, lines) for lines in self.sums.voted(case.x))

    def question(self, before: Step[Round], step: Step[Round]) -> Question | None:
        now, c = step.state, self.classes
        if step.label == "vote" and (lines := self.sums.alpha(now)):
            alpha, among = settled(now.alpha, 1), f", among {self.K} classes" * (self.K > 2)
            return Question(
                "number",
                f"The error is ε = {self.sums.error(now)}{among}. What is {bold('α')}, with the ½?",
                [alpha],
                f"α is {num(alpha, 3)}.",
                lines,
                [0.005 + 0.01 * abs(alpha)],
                wrong=[2 * alpha, -alpha] if alpha else [],
            )
        if step.label != "reweight":
            return None
        gaining = np.flatnonzero(now.weights > before.state.weights * (1 + 1e-9))
        if not len(gaining) or (self.table and c.train[gaining[:4]].max() >= self.table.count):
            return None
        few, i = len(gaining) <= 4, int(c.train[gaining[0]])
        return Question(
            "all" if few else "pick",
            f"Click {'every' if few else 'a'} point that will {bold('gain weight')}.",
            self.items()[c.train[gaining]].tolist(),
            f"{counted(len(gaining), 'point')} gained weight, such as {self.plane.row(i)}.",
            self.sums.reweighted(now, i, gaining[0]),
        )

    def outcome(self) -> Outcome:
        ensemble, last = self.recording.result, self.recording.steps[-1]
        metrics = {"rounds": len(ensemble.members), "exponential_loss": last.state.loss}
        return self.classes.outcome(ensemble, last.label != "stuck", metrics)

    def fitted(self, step: Step[Round]) -> Sequence[Rows]:
        """A tree is listed once it has its vote."""
        adds = "its leaf's votes" if self.real else "its weight α to the class that it says"
        how = [[f"Each {self.weak} adds {adds}. The class with the largest sum wins."]]
        count = step.state.round - (step.label == "fit")
        return OnDemand(1 + count, lambda t: self.listed(t) if t else how)

    @cached_property
    def listed(self) -> Callable[[int], Rows]:
        return cache(self.rules_of)

    def rules_of(self, t: int) -> Rows:
        member, names = self.recording.result.members[t - 1], self.data.classes

        def cells(leaf: int) -> list[str]:
            votes = [num(settled(vote, 1), 6) for vote in member.votes[:, leaf].tolist()]
            return votes if self.real else [names[member.says[leaf]], votes[member.says[leaf]]]

        head = [f"vote for {name}" for name in names] if self.real else ["says", "α"]
        return Rules(member.tree, self.words).table([f"Round {t}: if…", *head], cells)

    def findings(self) -> list[str]:
        last = self.recording.steps[-1]
        stage = self.picture.stage(last)
        if last.label != "done" or not stage or not stage.train_error:
            return []
        left = f"{percent(stage.train_error)} of the training rows still wrong"
        return [more_rounds(last.state.round, left)]

    def notes(self) -> list[str]:
        if self.table:
            return self.table.notes()
        return self.classes.notes() + slice_note(self.plane)

    def warnings(self) -> list[str]:
        last = self.recording.steps[-1]
        why = {
            "perfect": "is perfect on the training rows",
            "stuck": "does no better than guessing",
        }
        return (
            [f"Stopped in round {last.state.round}: the {self.weak} {why[last.label]}."]
            if last.label in why
            else []
        )
