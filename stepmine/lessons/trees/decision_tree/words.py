"""What is said at each step of growing a tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.parts.trees.impurity import TIE
from algos.tree import Growth, is_pure
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, remark
from stepmine.lessons.kit.supervised import Errors
from stepmine.lessons.trees.decision_tree.picture import in_view
from viz.names import short
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.trees.decision_tree.lesson import DecisionTree


def sentences(lesson: "DecisionTree") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        node = step.state.node
        where = f"Depth {lesson.tree.nodes[node].depth}" if node else "Root"
        heading = {"start": "Start", "done": "Result"}.get(step.label, f"{where} · {step.label}")
        yield heading, sentence(lesson, step).replace(" ≤ ", "\xa0≤\xa0")  # kept on one line


def called(lesson: "DecisionTree", feature: int) -> str:
    return short(lesson.words.names[feature], 24, lesson.words.names)


def sentence(lesson: "DecisionTree", step: Step[Growth]) -> str:
    now, errors = step.state, lesson.errors[step.number]
    node = lesson.tree.nodes[now.node]
    rows = counted(round(sum(node.mass)), "row")
    match step.label:
        case "start":
            return (
                f"The root holds {bold(rows)} to learn from. Their {lesson.survey.measure} is "
                f"{bold(num(now.impurity, 3))}."
            )
        case "sweep":
            return sweep(lesson, now)
        case "compare":
            return compare(lesson, now)
        case "split":
            sizes = [f"{sum(lesson.tree.nodes[i].mass):,.0f}" for i in node.children[:5]]
            parts = f"{', '.join(sizes[:-1])} and {sizes[-1]}"
            parts = parts if len(sizes) < 5 else f"{len(node.children):,} branches"
            test_name = called(lesson, node.feature) if node.groups else lesson.words.test(node)
            return (
                f"The split by {bold(test_name)} divides {rows} into {bold(parts)}. "
                f"The tree now {scores(errors._replace(test=None))}."
            )
        case "leaf":
            return leaf(lesson, now.node)
    leaves = counted(sum(not each.children for each in lesson.tree.nodes), "leaf", "leaves")
    return f"The tree has {bold(leaves)}, a rule each. It {scores(errors)}."


def scores(errors: Errors) -> str:
    return f"gets {errors} wrong" if errors.shares else f"has a mean squared error of {errors}"


def sweep(lesson: "DecisionTree", now: Growth) -> str:
    numbers = lesson.survey.swept(now)
    best = numbers[0]
    f, gains = best.split.feature, lesson.survey.sweep(now.node, best.split.feature).gains
    test = bold(f"{called(lesson, f)} {lesson.survey.branch(best.split, 0)}")
    equal = int(np.count_nonzero(gains >= gains.max() - TIE * best.before))
    start = f"{called(lesson, f)} has {counted(len(gains), 'threshold')} to try."
    if equal > 1:
        return (
            f"{start} {equal} tie at a gain of {bold(num(best.gain, 3))}; the lowest, "
            f"{test}, stands."
        )
    others = " No other numeric feature gains more." * (len(numbers) > 1)
    return f"{start} The best, {test}, gains {bold(num(best.gain, 3))}.{others}"


def compare(lesson: "DecisionTree", now: Growth, movable: bool = True) -> str:
    ranked, best = lesson.survey.ranked(now), lesson.survey.chosen(now)
    name = bold(called(lesson, best.split.feature))
    score = f"a {lesson.survey.score} of {bold(num(best.score, 3))}"
    if len(now.tied) > 1:
        names = quoted((called(lesson, f) for f in now.tied), 3)
        how = f"The first is taken{', or click another to pick it' * movable}."
        how = f"You picked {name}." if now.node in dict(now.picks) else how
        return f"{names} {bold('tie')} with {score}. {how}"
    if len(ranked) == 1:
        return f"Only {name} can split these rows here, with {score}."
    second, digits = ranked[1], 3
    while digits < 9 and num(second.score, digits) == num(best.score, digits):
        digits += 1
    return (
        f"{name} wins with a {lesson.survey.score} of {bold(num(best.score, digits))}, ahead of "
        f"{called(lesson, second.split.feature)} with {num(second.score, digits)}."
    )


def leaf(lesson: "DecisionTree", index: int) -> str:
    node, params = lesson.tree.nodes[index], lesson.params
    size, named = round(sum(node.mass)), bold(lesson.words.named(node))
    if lesson.tree.regression:
        pure = not np.ptp(lesson.survey.search.y[lesson.survey.members(index)])
        verdict = f"the mean of its {counted(size, 'row')}, {named}"
    else:
        pure, most = is_pure(node), max(node.mass)
        tied = ", the first of the classes that tie" * (node.mass.count(most) > 1)
        verdict = f"{named}{tied}, like {most:,.0f} of its {size:,} rows"
    if pure:
        alike = "One row is left" if size == 1 else f"All {size:,} rows here agree"
        return f"{alike}, so this is a {bold('leaf')} that says {named}."
    if node.depth >= lesson.limit:
        why = f"Depth {node.depth} is the limit"
    elif size < params["min_split"]:
        why = f"It takes {params['min_split']:,} rows to split"
    elif params["min_leaf"] > 1:
        why = f"No split on offer leaves {params['min_leaf']:,} rows in each branch"
    else:
        why = "No feature tells these rows apart"
    return f"{why}, so this {bold('leaf')} says {verdict}."


def question(lesson: "DecisionTree", before: Step[Growth], step: Step[Growth]) -> Question | None:
    if step.label not in ("sweep", "compare") or before.label == "sweep":
        return None
    survey, now = lesson.survey, step.state
    best, names = survey.chosen(now), lesson.words.names
    features = sorted(c.split.feature for c in survey.ranked(now)[: in_view(survey)])
    where = f"where {lesson.rules.condition(now.node)}" if now.node else "at the root"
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
