"""Two rounds of gradient boosting with stumps and the squared loss, on six points along a line."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.core.arrays import Floats
from stepmine.data.table import counted
from stepmine.lessons.ensembles.gradient_boosting.lesson import GradientBoosting
from stepmine.lessons.kit.rules import Rules
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, is_clear, typed_link
from viz.text import num

MAX_ROUNDS = 10


def exercise(rng: Generator) -> dict[str, str]:
    x = np.sort(rng.choice(np.arange(1, 13), 6, replace=False))
    y = rng.integers(1, 16, 6)
    y[-1] += -y.sum() % 6  # a whole mean
    options = {"target": "y", "task": "regress", "rounds": "2", "max_depth": "1"}
    return typed_link(["x", "y"], zip(x, y, strict=True)) | options | {"learning_rate": "0.5"}


def sheet(lesson: GradientBoosting) -> Sheet:
    model, rows, params = lesson.recording.result, lesson.rows, lesson.params
    if not lesson.regress or len(rows.test) or params["patience"] or model.kept > MAX_ROUNDS:
        raise BadInput(
            "Gradient boosting's worked solution is for predicting a number, with no test rows, "
            f"no early stopping and at most {MAX_ROUNDS} rounds."
        )
    header, steps = data_cells(lesson.data)[0], lesson.recording.steps
    parts, splits, clear = [Part("Start", [lesson.sentence(steps[0])])], set(), True
    for step in (step for step in steps if step.label == "add"):
        now, member = step.state, lesson.member(step.state.round)
        assert now.residuals is not None
        rules = Rules(member.tree, lesson.words)
        blocks: list[Block] = []
        for leaf in rules.leaves():
            where = f"Where {rules.condition(leaf)}" if leaf else "With no split"
            blocks += [f"{where}, the mean residual:", lesson.leaf_value(member, leaf)]
        table = {
            "residual": now.residuals[0],
            "tree": model.step([member], rows.X)[0],
            "new F": now.F[0],
        }
        blocks += [[header, *([name, *map(num, values)] for name, values in table.items())]]
        parts.append(Part(f"Round {now.round}", [*blocks, lesson.sentence(step)]))
        splits.add(member.tree.nodes[0].threshold)
        clear &= has_one_best(now.residuals[0]) and bool(np.ptp(table["tree"]) > 1)
        clear &= bool(np.allclose(table["tree"], table["tree"].round(2)))
    tree = "stump" if params["max_depth"] == 1 else f"tree of depth {params['max_depth']}"
    least = f", with at least {params['min_leaf']} rows in a leaf" * (params["min_leaf"] > 1)
    return Sheet(
        [
            f"Run {counted(model.kept, 'round')} of gradient boosting with the squared loss and a "
            f"learning rate of {num(model.rate)}.",
            data_cells(lesson.data),
        ],
        [
            "Start every row's prediction F at the mean response.",
            f"Work out the residuals y − F, and fit a {tree} to them by least squares{least}. Put "
            "thresholds halfway between neighbouring values.",
            "Add the learning rate times each row's leaf to its F. Repeat for each round.",
            "State the mean squared error at the start and after each round.",
        ],
        parts,
        clear and len(splits) == model.kept,
        {
            "F at the start": float(rows.y.mean()),
            **{
                f"mean squared error after round {step.state.round}": float(
                    np.mean((rows.y - step.state.F[0]) ** 2)
                )
                for step in steps
                if step.label == "add"
            },
        },
    )


def has_one_best(residuals: Floats) -> bool:
    """For rows in order of their one feature: no other threshold comes close."""
    n = len(residuals)
    left, sizes = residuals.cumsum()[:-1], np.arange(1, n)
    return is_clear(-(left**2 / sizes + (residuals.sum() - left) ** 2 / (n - sizes)), 0.5)
