"""XGBoost: the sum, the newest tree's regions, and that tree with its gains and leaf weights."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.gradient_boosting import Member, Round
from algos.parts.trees.losses import best_constant, logistic_derivatives, squared_derivatives
from algos.tree import Tree
from algos.xgboost import PSEUDOCODE, gain, leaf_weight, pruned, similarity, xgboost
from stepmine.data.dataset import Dataset
from stepmine.data.sources import Settings
from stepmine.data.table import counted
from stepmine.lessons.ensembles._boosters import Boosters
from stepmine.lessons.ensembles.xgboost._gains import (
    LEVELS,
    Axis,
    diagram,
    gain_at,
    plotted,
    scatter_axes,
)
from stepmine.lessons.ensembles.xgboost.text import TEXT
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from viz import marks, theme
from viz.marks import Mark
from viz.names import short
from viz.scene import Column, Key, Line, Panel, Panels, Question, Row
from viz.text import bold, num


class XGBoost(Boosters):
    id = "xgboost"
    text = TEXT
    file_defaults = {"rounds": "100", "learning_rate": "0.1", "max_depth": "4"}
    functions = (
        xgboost,
        best_constant,
        squared_derivatives,
        logistic_derivatives,
        gain,
        similarity,
        pruned,
        leaf_weight,
    )
    pseudocode = PSEUDOCODE
    keys = (Key("in the tree, yes goes left", swatch="none"),)
    names = {"residuals": "gradients", "fit": "grow"}
    unused = "not drawn this round"
    actions = {
        "start": "start",
        "residuals": "find g and h",
        "fit": "grow a tree",
        "prune": "prune",
        "add": "add it",
        "done": "finish",
    }

    @classmethod
    def idle(cls, settings: Settings, data: Dataset) -> Mapping[str, str]:
        one = len(data.names) == 1
        idle = {"feature_share": "There is only one feature."} if one else {}
        if settings["subsample"] == 1 and (one or settings["feature_share"] == 1):
            idle["seed"] = "Every tree gets all rows and features, so nothing is drawn."
        return idle

    @property
    def levels(self) -> int:
        return min(int(self.params["max_depth"]), LEVELS)

    def panels(self) -> Panels:
        gains = Panel((-0.04, 1), (-self.levels - 0.5, 0.35), name="gains", ticks="")
        return Column(Row(*self.both(), shares=(8, 7)), gains, shares=(5, 4))

    def tree(self, step: Step[Round], member: Member) -> Tree:
        return member.grown if step.label == "fit" else member.tree

    def newest(self, step: Step[Round]) -> Mark | None:
        if step.label != "fit" or not self.params["gamma"]:
            return super().newest(step)
        model = self.recording.result
        grown = [
            member._replace(tree=member.grown) for member in model.rounds[step.state.round - 1]
        ]
        return self.drawn(model.step(grown, self.everywhere[len(self.data.X) :]), newest=True)

    def board(self, step: Step[Round]) -> list[Mark]:
        if step.label == "start":
            return self.guides
        if step.label == "residuals":
            return self.derivatives(step.state)
        member = self.member(step.state.round)
        return diagram(member, self.tree(step, member), self.words, self.params["l2"], self.levels)

    @cached_property
    def axes(self) -> list[Axis]:
        """What lies across, then g and h."""
        if self.regress:
            reach = float(np.abs(self.targets - self.recording.result.start).max()) or 1.0
            return [("F", self.plane.ranges[1]), ("g = F − y", (-reach, reach)), ("h = 1", (0, 2))]
        c, most = (1, 0.25) if self.K == 2 else (0, 0.5)
        name, hessian = (
            short(self.data.classes[c], 20, self.data.classes),
            f"h = {'2' * (self.K > 2)}p(1 − p)",
        )
        return [(f"p({name})", (0, 1)), ("g = p − y", (-1, 1)), (hessian, (0, most))]

    @cached_property
    def guides(self) -> list[Mark]:
        """The plots of g and h, with the curves on which a class's rows must lie."""
        drawn = scatter_axes(self.axes, self.levels)
        if self.regress:
            return drawn
        p = np.linspace(0, 1, 31)
        h = p * (1 - p) * (2 if self.K > 2 else 1)
        curves = (
            plotted(self.axes, p, p, h, self.levels)
            + plotted(self.axes, p, p - 1, h, self.levels)[:1]
        )
        return drawn + [
            marks.segments(
                np.column_stack([x[:-1], y[:-1], x[1:], y[1:]]),
                color=theme.GREY,
                width=1,
                panel="gains",
            )
            for x, y in curves
        ]

    def derivatives(self, now: Round) -> list[Mark]:
        assert now.residuals is not None
        assert now.curvatures is not None
        assert now.used is not None
        F, g, h = (
            now.F[:, self.beside],
            -now.residuals[0, self.beside],
            now.curvatures[0, self.beside],
        )
        across = F[0] if self.regress else self.loss.probabilities(F)[int(self.K == 2)]
        across = np.where(now.used[self.beside], across, np.nan)
        cloud = self.small | {"panel": "gains", "radius": 4}
        places = plotted(self.axes, across, g, h, self.levels)
        return self.guides + [marks.moved(cloud, x, y) for x, y in places]

    def sentence(self, step: Step[Round]) -> str:
        now, gamma = step.state, num(self.params["gamma"])
        if step.label not in ("residuals", "fit", "prune"):
            return self.common_sentence(step)
        member = self.member(now.round)
        whose = f" for “{self.data.classes[0]}”" if self.K > 2 else ""
        if step.label == "residuals":
            assert now.used is not None
            r, H = member.sums[:, 0]
            rows = counted(int(now.used.sum()), "row") + " drawn" * (not now.used.all())
            return (
                f"Each row has a gradient g = −residual and a Hessian h. The {rows} sum "
                f"to {bold('G = ' + num(-r, 3))} and {bold('H = ' + num(H, 3))}{whose}."
            )
        root = member.grown.nodes[0]
        if not root.children:
            return f"No allowed split has any gain, so the tree{whose} is {bold('a single leaf')}."
        if step.label == "fit":
            best = num(gain_at(member, 0, self.params["l2"]), 3)
            return f"The tree{whose} {self.shape(member.grown)}, and gains {bold(best)}."
        grown, left = (sum(bool(n.children) for n in t.nodes) for t in (member.grown, member.tree))
        if grown == left:
            return (
                f"Each of the lowest splits{whose} gains at least γ = {gamma}, so "
                f"{bold('none is undone')}."
            )
        return (
            f"From the bottom up, splits that gain less than γ = {gamma} are undone: "
            f"{bold(f'{grown - left} of the {grown}')}{whose}."
        )

    def formulas(self) -> Mapping[str, tuple[str, ...]]:
        doubled = "2" * (self.K > 2)
        slopes = (
            r"g = F - y, \quad h = 1"
            if self.regress
            else rf"g = p - y, \quad h = {doubled} p (1 - p)"
        )
        return {
            "start": (
                r"\sum_i L(y_i, F(x_i)) + \frac{\gamma}{2} T + \frac{\lambda}{2} \sum_j w_j^2",
                "The loss, plus a price for a tree's T leaves and for their weights w.",
            ),
            "residuals": (
                slopes,
                "The loss's first and second derivatives in F. Plain gradient boosting chooses "
                "its splits by g alone."
                + " The 2 is the package's, for many classes."
                * (self.K > 2),
            ),
            "fit": (
                r"\frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda} - \frac{G^2}{H "
                r"+ \lambda}",
                "A split's gain. G and H sum g and h over the left branch, the right, and both.",
            ),
            "prune": (
                r"\text{undo if gain} < \gamma",
                "Only a split with two leaves below it, so a weak one stays above a strong one.",
            ),
            "add": (
                r"w = -\frac{G}{H + \lambda}, \quad F_t = F_{t-1} + \eta \, w",
                "λ shrinks a leaf most where H is small; the learning rate η shrinks all alike.",
            ),
            "done": (r"F(x) = F_0 + \eta \sum_t w_t(x)", "The constant, plus every shrunken tree."),
        }

    def slope_lines(self, y: float, F: Floats, c: int) -> list[Line]:
        if self.regress:
            return [self.gap("g", F[0], y), remark("h = 1 for the squared loss.")]
        (p, line), twice = self.probability(F, c), self.K > 2
        p = p if self.visible(p * (1 - p)) else round(p)
        h = (1 + twice) * p * (1 - p)
        written = checkable(lambda d: "2 × " * twice + f"{num(p, d)} × (1 − {num(p, d)})", h)
        return [line, self.gap("g", p, y), worked("h", written, h)]

    def weight(self, member: Member, index: int) -> Line:
        r, H = member.sums[:, index]
        written = f"{'−' * bool(r)}{operand(num(-r))} / ({num(H)} + {num(self.params['l2'])})"
        return worked("w", written, member.values[index], strong=True)

    def leaf_lines(self, step: Step[Round], member: Member, x: Floats) -> list[Line]:
        tree, l2 = self.tree(step, member), self.params["l2"]
        *above, leaf = self.words.route(tree, x)
        lines = self.words.passed(tree, x, most=2)
        if above:
            children = tree.nodes[above[-1]].children
            sums = member.sums[:, [*children, above[-1]]].T

            def written(digits: int) -> str:
                left, right, both = (
                    f"{operand(num(-r, digits))}² / ({num(H, digits)} + {num(l2)})" for r, H in sums
                )
                return f"{left} + {right} − {both}"

            gained = gain_at(member, above[-1], l2)
            lines.append(worked("last gain", checkable(written, gained), gained))
        return [*lines, self.weight(member, leaf)]

    def question(self, before: Step[Round], step: Step[Round]) -> Question | None:
        if step.label != "fit":
            return None
        member = self.member(step.state.round)
        leaf = len(member.grown.nodes) - 1
        (r, H), w = member.sums[:, leaf], float(member.values[leaf])
        if not w:
            return None
        return Question(
            "number",
            f"A leaf will have G = {num(-r)} and H = {num(H)}, with λ = {num(self.params['l2'])}. "
            f"What is its {bold('weight')}?",
            [w],
            f"It is −G / (H + λ) = {num(w, 3)}.",
            [self.weight(member, leaf)],
            [0.03 * abs(w)],
            wrong=[slip for slip in (-w, r, r / H) if abs(slip - w) > 1e-9 * abs(w)],
        )

    def notes(self) -> list[str]:
        deep = [f"The diagram shows a tree's first {LEVELS} levels of splits."]
        return super().notes() + (deep if self.params["max_depth"] > LEVELS else [])
