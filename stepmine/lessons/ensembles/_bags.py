"""What bagging and the random forest share: samples, votes and the out-of-bag error."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algos import Step
from algos.bagging import Bag, Forest, Member, mistakes
from algos.core.arrays import Floats
from algos.core.params import Param, Switch
from algos.parts.trees.forest_scores import correlations
from algos.parts.trees.tree_depth import DEEPEST
from algos.tree import Tree
from stepmine.data.dataset import Dataset
from stepmine.data.notes import Offer
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles._ensemble import MAX_ROWS, TreeEnsemble
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.lessons.kit.row_sample import at_most
from stepmine.lessons.kit.rules import Rules, in_full
from stepmine.lessons.lesson import Outcome, Rows
from viz import theme
from viz.marks import MAIN, Mark
from viz.scene import Curve, Frame, Key, Line, Question, Series
from viz.text import bold, num, percent, settled

EARLIER = 12  # trees whose curves stay, faint, behind the mean
QUICK = 5000  # rows
MORE_ROWS = Switch(
    "More rows",
    f"Use up to {MAX_ROWS:,} rows instead of {QUICK:,}, which takes longer.",
    default=False,
    advanced=True,
)


class Bags(TreeEnsemble[Bag, Forest]):
    actions = {
        "start": "start",
        "sample": "draw a sample",
        "fit": "grow a tree",
        "vote": "add its vote",
        "done": "finish",
    }

    @classmethod
    def parameters_for(cls, link: Mapping[str, Any]) -> dict[str, Param]:
        return cls.parameters() | {"more_rows": MORE_ROWS}

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        return {"more_rows": "Every row is used."} if len(data.rows) <= QUICK else {}

    def sampled(self) -> Dataset:
        n = len(self.data.rows)
        if self.settings["more_rows"] or n <= QUICK:
            return super().sampled()
        data = at_most(self.data, QUICK, self.sampler)
        lift = Offer(data.notes[-1], f"Use {min(n, MAX_ROWS):,} rows", {"more_rows": "true"})
        return replace(data, notes=[*data.notes[:-1], lift])

    @abstractmethod
    def board(self, step: Step[Bag]) -> list[Mark]:
        """The third panel."""

    def member(self, t: int) -> Member:
        return self.recording.result.members[t - 1]

    def trees(self) -> Iterator[Tree]:
        return (member.tree for member in self.recording.result.members)

    def before_any(self, n: int) -> None:
        return None

    def certainty(self, scores: Floats, newest: bool) -> Floats | None:
        return None if newest else ((scores.max(axis=0) * self.K - 1) / (self.K - 1)).clip(0) ** 2

    @property
    def titles(self) -> tuple[str, str]:
        return f"The {'mean' if self.regress else 'vote'} so far", "The newest tree, on its sample"

    @cached_property
    def alone(self) -> tuple[Floats, list[float | None]]:
        """Each tree's own error, and their correlation so far; on test rows if there are any."""
        rows, forest = self.rows, self.recording.result
        X, y = (rows.test_X, rows.test_y) if len(rows.test) else (rows.X, rows.y)
        says = [forest.decided(member.vote(X)) for member in forest.members]
        errors = (y - said if self.regress else mistakes(y, said) for said in says)
        return np.array([mistakes(y, said).mean() for said in says]), list(correlations(errors))

    def frames(self) -> Iterator[Frame]:
        legend = [*self.rows.legend(), Key("area = draws, grey = out of bag", swatch="none")]
        legend += [Key("lines: recent trees", swatch="none")] * self.regress
        faint = {"line": {"color": theme.GREY, "width": 1}, "panel": MAIN}
        earlier = {t: s.newest | faint for t, s in self.stages.items() if self.regress and s.newest}
        sample = [self.small]
        for before, step in self.pairs():
            t, summed = step.state.round, self.summed(step)
            if t != before.state.round:
                sample = self.sized(self.small, self.member(t).counts[self.beside])
            scene = [earlier[s] for s in earlier if s <= summed][-EARLIER:]
            scene += [self.stages[summed].whole] if summed else []
            if t and step.label != "sample":
                scene += filter(None, [self.stages[t].newest])
            scene += [*self.backdrop(step), *sample, *self.board(step)]
            yield Frame(self.heading(step, "Tree", {}), self.sentence(step), scene, legend)

    def grew(self, t: int) -> str:
        where = "test" if len(self.rows.test) else "training"
        measure = "mean squared error" if self.regress else "error"
        return (
            f"The tree {self.shape(self.member(t).tree)}. Alone, its {where} {measure} is "
            f"{bold(self.error(self.alone[0][t - 1]))}."
        )

    def sentence(self, step: Step[Bag]) -> str:
        now, n = step.state, len(self.rows.y)
        if step.label == "start":
            return f"Each tree will get its own sample of the {bold(counted(n, 'training row'))}."
        if step.label == "sample":
            counts = self.member(now.round).counts
            out = int((counts == 0).sum())
            return (
                f"{n:,} draws with replacement take {counted(int((counts > 1).sum()), 'row')} more "
                f"than once and miss {bold(f'{out:,} ({percent(out / n)})')}: those are out of bag."
            )
        if step.label == "fit":
            return self.grew(now.round)
        stage, trees = self.stages[now.round], bold(counted(now.round, "tree"))
        text = f"{'Mean' if self.regress else 'Vote'} of {trees}. {self.scored(stage)}"
        if step.label == "done" and stage.test_error is not None:
            return (
                f"{text} One tree averages {bold(self.error(self.alone[0].mean()))} on test rows."
            )
        if now.out_of_bag is None:
            return f"{text} No row is out of bag yet."
        return f"{text} Out of bag: {bold(self.error(now.out_of_bag))}."

    def curve(self) -> Curve:
        steps, share = self.recording.steps, not self.regress
        rounds = [self.summed(step) for step in steps]
        errors = self.alone[0]
        average = [None, *(errors.cumsum() / np.arange(1, len(errors) + 1)).tolist()]
        tested = len(self.rows.test) > 0
        together = {t: s.test_error if tested else s.train_error for t, s in self.stages.items()}
        out = [step.state.out_of_bag for step in steps]
        return Curve(
            f"{'Test' if tested else 'Training'} {'error' if share else 'mean squared error'}",
            [
                Series("together", [together.get(t) for t in rounds], percent=share),
                Series("mean tree", [average[t] for t in rounds], theme.colour(5), percent=share),
                Series("out of bag", out, theme.MUTED, True, share),
            ],
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        together = (
            r"H(x) = \frac{1}{T} \sum_t h_t(x)"
            if self.regress
            else r"H(x) = \arg\max_c \sum_t [h_t(x) = c]"
        )
        variance = (
            r"\text{Var} = \rho \sigma^2 + \frac{1 - \rho}{T} \sigma^2",
            "The mean of T trees, each with variance σ² and correlated by ρ over training sets. "
            "More trees remove only the second term, and none of the bias.",
        )
        return {
            "start": variance,
            "sample": (
                r"P(\text{missed}) = \left(1 - \frac{1}{n}\right)^n \approx e^{-1} \approx 0.37",
                "Each of the n draws misses a given row with probability 1 − 1/n.",
            ),
            "fit": (
                r"\text{split} = \arg\min_s \sum_b n_b \, I_b",
                f"I is a branch's {'variance' if self.regress else 'Gini impurity'} and n its "
                "rows, each counted as often as it was drawn.",
            ),
            "vote": (
                together,
                "The out-of-bag error judges each training row by only the trees that missed it."
                + " A tie goes to the first class." * (not self.regress),
            ),
            "done": variance,
        }

    def missed(self) -> Line:
        n = len(self.rows.y)
        return worked("chance to be missed", f"(1 − 1 / {n})^{n}", (1 - 1 / n) ** n)

    def working(self, step: Step[Bag], x: Floats, i: int | None, path: list[Floats]) -> list[Line]:
        t, at = step.state.round, None if i is None else self.rows.place(i)
        if step.label in ("start", "sample"):
            if at is None:
                return [remark("It is not a training row, so no sample can draw it.")]
            times = counted(int(self.member(t).counts[at]), "time")
            return [self.missed()] + [remark(f"This sample drew it {times}.")] * (t > 0)
        member = self.member(t)
        leaf = int(member.tree.leaves(x[None])[0])
        if step.label == "fit":
            says = Line("", f"so it says {self.words.named(member.tree.nodes[leaf])}.", strong=True)
            return [*self.words.passed(member.tree, x), says]
        unseen = [] if at is None else [remark(self.unseen(t, at))]
        if self.regress:
            size = float(np.abs(self.rows.y).max())
            old, new, now = (
                settled(v, size) for v in (path[t - 1][0], member.votes[0, leaf], path[t][0])
            )
            written = checkable(
                lambda d: f"({t - 1} × {operand(num(old, d))} + {operand(num(new, d))}) / {t}", now
            )
            mean = worked("mean", written, now)
            return [remark("The earlier trees' mean, and the newest tree:"), mean, *unseen]
        shares = path[t]
        tally = [
            worked(
                self.data.classes[c],
                f"({round(path[t - 1][c] * (t - 1))} + {int(member.votes[c, leaf])}) / {t}",
                shares[c],
                group=c,
                strong=c == shares.argmax(),
            )
            for c in sorted(np.argsort(-shares, kind="stable")[:4].tolist())
        ]
        return [remark("Earlier votes, plus the newest, as a share:"), *tally, *unseen]

    @cached_property
    def times_missed(self) -> Floats:
        """(rounds, n): how many samples so far have missed each training row."""
        missed = [member.counts == 0 for member in self.recording.result.members]
        return np.asarray(np.cumsum(missed, axis=0, dtype=np.int16))

    def unseen(self, t: int, at: int) -> str:
        return f"It is out of bag for {self.times_missed[t - 1, at]} of {counted(t, 'tree')}."

    def question(self, before: Step[Bag], step: Step[Bag]) -> Question | None:
        if step.label != "sample" or step.state.round > 1:
            return None
        n, out = len(self.rows.y), int((self.member(1).counts == 0).sum())
        expected = n * (1 - 1 / n) ** n
        return Question(
            "number",
            f"{n:,} draws from {n:,} rows: how many rows do you expect to be {bold('missed')}?",
            [expected],
            f"{num(expected, 3)} on average; this sample missed {out:,}.",
            [self.missed(), worked("rows", f"{n} × {num(expected / n)}", expected, strong=True)],
            [max(0.5, 0.05 * n)],
        )

    def outcome(self) -> Outcome:
        last, (errors, alike) = self.recording.steps[-1].state, self.alone
        metrics = {
            "rounds": last.round,
            "out_of_bag_error": last.out_of_bag,
            "single_tree_error": float(errors.mean()),
            "tree_correlation": alike[-1],
        }
        return self.scores({name: value for name, value in metrics.items() if value is not None})

    def overview(self, rounds: int) -> list[Rows]:
        if not rounds:
            return [[["No tree has voted yet."]]]
        how = "The mean of what the trees say" if self.regress else "The class that most trees say"
        return [[[f"{how} is the prediction", ""], ["each tree's weight", f"1/{rounds}"]]]

    def rules_of(self, place: int) -> Rows:
        tree, words = self.member(place + 1).tree, self.words
        return Rules(tree, words).table(
            [f"Tree {place + 1}: if…", str(self.data.target), "draws"],
            lambda i: [words.says_in_full(tree.nodes[i]), f"{sum(tree.nodes[i].mass):.0f}"],
        )

    def findings(self) -> list[str]:
        limit, X, y = self.params["max_depth"], self.rows.X, self.rows.y

        def held_back(member: Member) -> bool:
            tree, drawn = member.tree, member.counts > 0
            if tree.depths[-1] < limit:
                return False
            leaves = tree.leaves(X[drawn])
            missed = ~np.isclose(tree.says[leaves], y[drawn], rtol=1e-12)
            return bool((missed & (tree.depths[leaves] == limit)).any())

        if limit == DEEPEST or not (count := sum(map(held_back, self.recording.result.members))):
            return []
        return [in_full(f"Depth {limit} stopped the growth of {counted(count, 'tree')}.")]

    def notes(self) -> list[str]:
        last, n = self.recording.steps[-1].state, len(self.rows.y)
        unjudged = f"The out-of-bag error leaves out {counted(n - last.judged, 'row')} that every"
        return super().notes() + [f"{unjudged} sample drew."] * (last.judged < n)
