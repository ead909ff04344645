"""What is said at each step of growing a tree."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from algos import Step
from algos.parts.trees.impurity import TIE
from algos.tree import Growth, is_pure
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, remark
from stepmine.lessons.trees.decision_tree._board import in_view, swept
from stepmine.lessons.trees.decision_tree._survey import Surveyor
from viz.names import short
from viz.scene import Question
from viz.text import bold, num, percent


class Story:
    def __init__(self, survey: Surveyor, params: Mapping[str, Any]) -> None:
        self.survey, self.params = survey, params
        self.tree, self.words = survey.tree, survey.words

    def name(self, feature: int) -> str:
        return short(self.words.names[feature], 24, self.words.names)

    def sentence(self, step: Step[Growth], train: float, test: float | None) -> str:
        """A comparison is kept on one line."""
        return self.told(step, train, test).replace(" ≤ ", "\xa0≤\xa0")

    def told(self, step: Step[Growth], train: float, test: float | None) -> str:
        now = step.state
        node = self.tree.nodes[now.node]
        rows = counted(round(sum(node.mass)), "row")
        match step.label:
            case "start":
                return (
                    f"The root holds {bold(rows)} to learn from. Their {self.survey.measure} is "
                    f"{bold(num(now.impurity, 3))}."
                )
            case "sweep":
                return self.sweep(now)
            case "compare":
                return self.compare(now)
            case "split":
                sizes = [f"{sum(self.tree.nodes[i].mass):,.0f}" for i in node.children[:5]]
                parts = f"{', '.join(sizes[:-1])} and {sizes[-1]}"
                parts = parts if len(sizes) < 5 else f"{len(node.children):,} branches"
                test_name = self.name(node.feature) if node.groups else self.words.test(node)
                return (
                    f"The split by {bold(test_name)} divides {rows} into {bold(parts)}. "
                    f"The tree now {self.scores(train, None)}."
                )
            case "leaf":
                return self.leaf(now.node)
        leaves = counted(sum(not each.children for each in self.tree.nodes), "leaf", "leaves")
        return f"The tree has {bold(leaves)}, a rule each. It {self.scores(train, test)}."

    def scores(self, train: float, test: float | None) -> str:
        if self.tree.regression:
            more = "" if test is None else f" and {bold(num(test, 3))} on test rows"
            return f"has a mean squared error of {bold(num(train, 3))} in training{more}"
        more = "" if test is None else f" and {bold(percent(test))} of test"
        return f"gets {bold(percent(train))} of training{more} rows wrong"

    def sweep(self, now: Growth) -> str:
        numbers = swept(self.survey, now)
        best = numbers[0]
        f, gains = best.split.feature, self.survey.sweep(now.node, best.split.feature).gains
        test = bold(f"{self.name(f)} {self.survey.branch(best.split, 0)}")
        equal = int(np.count_nonzero(gains >= gains.max() - TIE * best.before))
        start = f"{self.name(f)} has {counted(len(gains), 'threshold')} to try."
        if equal > 1:
            return (
                f"{start} {equal} tie at a gain of {bold(num(best.gain, 3))}; the lowest, "
                f"{test}, stands."
            )
        others = " No other numeric feature gains more." * (len(numbers) > 1)
        return f"{start} The best, {test}, gains {bold(num(best.gain, 3))}.{others}"

    def compare(self, now: Growth, movable: bool = True) -> str:
        ranked, best = self.survey.ranked(now), self.survey.chosen(now)
        name = bold(self.name(best.split.feature))
        score = f"a {self.survey.score} of {bold(num(best.score, 3))}"
        if len(now.tied) > 1:
            names = quoted(map(self.name, now.tied), 3)
            how = f"The first is taken{', or click another to pick it' * movable}."
            how = f"You picked {name}." if now.node in dict(now.picks) else how
            return f"{names} {bold('tie')} with {score}. {how}"
        if len(ranked) == 1:
            return f"Only {name} can split these rows here, with {score}."
        second, digits = ranked[1], 3
        while digits < 9 and num(second.score, digits) == num(best.score, digits):
            digits += 1
        return (
            f"{name} wins with a {self.survey.score} of {bold(num(best.score, digits))}, ahead of "
            f"{self.name(second.split.feature)} with {num(second.score, digits)}."
        )

    def leaf(self, index: int) -> str:
        node, params = self.tree.nodes[index], self.params
        size, named = round(sum(node.mass)), bold(self.words.named(node))
        if self.tree.regression:
            pure = not np.ptp(self.survey.search.y[self.survey.members(index)])
            verdict = f"the mean of its {counted(size, 'row')}, {named}"
        else:
            pure, most = is_pure(node), max(node.mass)
            tied = ", the first of the classes that tie" * (node.mass.count(most) > 1)
            verdict = f"{named}{tied}, like {most:,.0f} of its {size:,} rows"
        if pure:
            alike = "One row is left" if size == 1 else f"All {size:,} rows here agree"
            return f"{alike}, so this is a {bold('leaf')} that says {named}."
        if node.depth >= params["max_depth"]:
            why = f"Depth {node.depth} is the limit"
        elif size < params["min_split"]:
            why = f"It takes {params['min_split']:,} rows to split"
        elif params["min_leaf"] > 1:
            why = f"No split on offer leaves {params['min_leaf']:,} rows in each branch"
        else:
            why = "No feature tells these rows apart"
        return f"{why}, so this {bold('leaf')} says {verdict}."

    def question(self, now: Growth, condition: str) -> Question | None:
        survey = self.survey
        best, names = survey.chosen(now), self.words.names
        features = sorted(c.split.feature for c in survey.ranked(now)[: in_view(survey)])
        where = f"where {condition}" if now.node else "at the root"
        where = where if len(where) < 70 else "at the next node"
        name, score = names[best.split.feature], num(best.score, 3)
        solution = f"{name} has a {survey.score} of {score}."
        if len(features) > 1 and len(survey.tied(now)) == 1:
            return Question(
                "choice",
                f"Which feature has the highest {bold(survey.score)} {where}?",
                [features.index(best.split.feature)],
                solution,
                survey.lines(best),
                options=[names[f] for f in features],
            )
        if not best.after or not best.gain or len(best.sizes) > MAX_TERMS:
            return None  # there is nothing to work out, or too much
        lines, impurities = survey.lines(best, most=8), 1 + len(best.sizes)
        given = [remark(f"The {survey.measure} before, and in each branch:"), *lines[:impurities]]
        sizes = " and ".join(map(str, best.sizes))
        given.append(remark(f"The branches hold {sizes} of the {sum(best.sizes)} rows."))
        given += [remark(f"The split information is {num(best.information)}.")] * survey.ratio
        slips = (best.before, best.gain)
        return Question(
            "number",
            f"A best split {where} is by {name}. What is its {bold(survey.score)}?",
            [best.score],
            solution,
            lines[impurities:],
            [0.03 * best.score],
            given=given,
            wrong=[slip for slip in slips if abs(slip - best.score) > TIE * best.before],
        )


def formulas(criterion: str) -> dict[str, tuple[str, ...]]:
    entropy = (
        r"I = -\sum_c p_c \log_2 p_c",
        "Entropy, in bits; p is each class's share of the rows.",
    )
    measure = {
        "gini": (r"I = 1 - \sum_c p_c^2", "Gini impurity; p is each class's share of the rows."),
        "variance": (
            r"I = \frac{1}{n} \sum_i (y_i - \bar{y})^2",
            "The variance: the sum of squared distances from the mean, over the number of rows.",
        ),
    }.get(criterion, entropy)
    gain = r"\text{gain} = I - \sum_b \frac{n_b}{n} I_b"
    score: tuple[str, ...] = (
        measure[0],
        gain,
        "The impurity before, less that after: each branch's, weighted by its share of the rows.",
    )
    if criterion == "ratio":
        score = (
            gain,
            r"\text{ratio} = \frac{\text{gain}}{-\sum_b \frac{n_b}{n} \log_2 \frac{n_b}{n}}",
            "The divisor, the split information, grows with the number of branches.",
        )
    leaf = (
        (r"\hat{y} = \bar{y}", "A leaf says the mean of its training rows.")
        if criterion == "variance"
        else (r"\hat{y} = \arg\max_c p_c", "A leaf says the commonest class of its training rows.")
    )
    return {
        "start": measure,
        "sweep": (
            r"t = \frac{x_{(i)} + x_{(i+1)}}{2}",
            gain,
            "Thresholds lie halfway between neighbouring values. Each number keeps its best.",
        ),
        "compare": score,
        "split": score,
        "leaf": leaf,
        "done": leaf,
    }
