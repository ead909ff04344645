"""ID3 on ten rows of three categories."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.tree import Growth, is_pure
from stepmine.lessons.kit.row_table import target_of
from stepmine.lessons.trees.decision_tree import words
from stepmine.lessons.trees.decision_tree.lesson import DecisionTree
from stepmine.worksheets.answers import OneOf
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import bold, num

COLUMNS = {
    "colour": ("red", "green", "blue"),
    "size": ("small", "large"),
    "shape": ("round", "square"),
    "skin": ("rough", "smooth"),
}
ROWS = 10


def exercise(rng: Generator) -> dict[str, str]:
    """The rows follow a random rule of two levels, and one that is left out is the new case."""
    names = ["colour", *rng.permutation(list(COLUMNS)[1:])[:2].tolist()]
    cases = rng.permutation(np.array(list(np.ndindex(3, 2, 2))))
    second, says = rng.integers(3, size=3), rng.integers(2, size=3)
    rows = [
        [
            *(COLUMNS[name][code] for name, code in zip(names, case, strict=True)),
            ("no", "yes")[says[case[0]] ^ (case[second[case[0]]] if second[case[0]] else 0)],
        ]
        for case in cases
    ]
    case = ",".join(f"{name}:{value}" for name, value in zip(names, rows[ROWS], strict=False))
    options = {"target": "ripe", "criterion": "gain", "case": case}
    return typed_link([*names, "ripe"], rows[:ROWS]) | options


def sheet(lesson: DecisionTree) -> Sheet:
    data, survey, params, tree = lesson.data, lesson.survey, lesson.params, lesson.tree
    if len(lesson.rows.test_y) or 0 < params["max_features"] < len(data.names):
        raise BadInput("A tree's worked solution is for no test rows, and every feature offered.")
    assert lesson.case
    steps = lesson.recording.steps
    choices = [step for step in steps if step.label == "compare"]
    parts = [
        Part(
            f"Where {lesson.rules.condition(step.state.node)}" if step.state.node else "The root",
            [*compared(lesson, step.state), words.compare(lesson, step.state, movable=False)],
        )
        for step in choices
    ]
    path = lesson.routed(lesson.case.x, lesson.splits(steps[-1]), most=100)
    parts += [
        Part("The rules", [*lesson.rules.text().splitlines(), words.sentence(lesson, steps[-1])]),
        Part(
            "The new case",
            [", ".join(line.expression for line in path[:-1]) + f" {path[-1].expression}."],
        ),
    ]

    cells = list(data_cells(data))
    if not tree.regression:
        cells.append([str(data.target), *(target_of(lesson.rows, i) for i in range(len(data.X)))])
    case = ", ".join(f"{name} {value}" for name, value in lesson.case.values().items())
    margins = [np.diff([c.score for c in survey.ranked(step.state)[:2]]) for step in choices]
    predicted = tree.predict(lesson.case.x[None])[0]
    return Sheet(
        [f"Grow a tree that predicts {data.target}. {method(lesson)}", cells],
        [
            f"Work out the {survey.measure} of all the rows.",
            f"For each feature, work out its branches' {survey.measure}, their weighted mean, and "
            f"the {survey.score}. Split by the best; if some tie, by the first.",
            "Repeat in every branch until its rows agree or cannot be split.",
            f"Write the tree as rules, and predict a new case: {case}.",
        ],
        parts,
        len(choices) in (2, 3)
        and all((margin < -0.02).all() for margin in margins)
        and all(node.children or is_pure(node) for node in tree.nodes)
        and not tree.nodes[tree.leaves(lesson.case.x[None])[0]].children,
        {
            f"{survey.measure} of all the rows": float(steps[0].state.impurity),
            **(
                {"the root's feature": OneOf(data.names[tree.nodes[0].feature], data.names)}
                if choices
                else {}
            ),
            "leaves": sum(not node.children for node in tree.nodes),
            "prediction": float(predicted)
            if tree.regression
            else OneOf(data.classes[predicted], data.classes),
        },
    )


def method(lesson: DecisionTree) -> str:
    params, data = lesson.params, lesson.data
    multiway = params["criterion"] in ("gain", "ratio")
    rules = [
        (bool(data.levels) and multiway, "Give each category its own branch."),
        (bool(data.levels) and not multiway, "Part categories into two groups."),
        (len(data.levels) < len(data.names), "Put thresholds halfway between neighbouring values."),
        (lesson.survey.measure == "entropy", "Take logarithms to base 2."),
        (params["min_split"] > 2, f"A node needs {params['min_split']} rows to split."),
        (params["min_leaf"] > 1, f"Every branch needs {params['min_leaf']} rows."),
        (
            lesson.tree.nodes[-1].depth == params["max_depth"],
            f"Stop at depth {params['max_depth']}.",
        ),
    ]
    return " ".join(text for applies, text in rules if applies)


def compared(lesson: DecisionTree, now: Growth) -> list[Block]:
    """Every feature's figures in a table, then the winner's arithmetic."""
    survey, classes = lesson.survey, lesson.data.classes
    counts = " : ".join(classes) or "rows"
    extra = ["split info", "ratio"] * survey.ratio
    table = [["feature", f"branches ({counts})", survey.measure, "after", "gain", *extra]]
    for c in survey.candidates(now):
        masses = c.split.sums[: len(classes) or 1].T
        branches = (
            f"{survey.branch(c.split, b)} ({' : '.join(f'{m:.0f}' for m in mass)})"
            for b, mass in enumerate(masses)
        )
        figures = [num(x) for x in (c.after, c.gain, c.information, c.score)][: 2 + len(extra)]
        figures[-1] = bold(figures[-1]) if c.split.feature in now.tied else figures[-1]
        name = lesson.data.names[c.split.feature]
        table.append([name, ", ".join(branches), ", ".join(map(num, c.impurities)), *figures])
    return [table, *survey.lines(survey.chosen(now), most=100)]
