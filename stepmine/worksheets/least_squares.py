"""A least-squares line through five points, its sums of squares and R²."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.regression.least_squares.arithmetic import r_squared
from stepmine.lessons.regression.least_squares.lesson import LeastSquares
from stepmine.lessons.regression.least_squares.words import reading, sentence
from stepmine.lessons.regression.line_sums import predicted, term
from stepmine.lessons.regression.line_words import extrapolation
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import bold, num


def exercise(rng: Generator) -> dict[str, str]:
    """Whole-number means and a sum of squares that divides well."""
    spacing = rng.choice([[-2, -1, 0, 1, 2], [-4, -2, 0, 2, 4], [-3, -1, 0, 1, 3]])
    y = 12 + rng.choice([-2, -1, 1, 2]) * spacing + rng.integers(-2, 3, 5)
    y[2] -= y.sum() % 5
    x, order = spacing + rng.integers(5, 9), rng.permutation(5)
    case = x.min() + rng.choice([-1, 1]) if spacing[0] < -2 else x.max() + 2
    table = typed_link(["x", "y"], np.column_stack([x, y])[order])
    return table | {"target": "y", "case": f"x:{case}"}


def summed_row(name: str, values: Floats) -> list[str]:
    """Rounding error next to the row's largest value is shown as the 0 that it is."""
    cells = np.append(values, values.sum())
    cells[np.abs(cells) < 1e-9 * np.abs(values).max()] = 0
    return [name, *map(num, cells[:-1]), bold(num(cells[-1]))]


def sheet(lesson: LeastSquares) -> Sheet:
    assert lesson.case
    rows, last, total = lesson.rows, lesson.recording.steps[-1].state, lesson.squares.total
    if len(rows.test) or not total:
        raise BadInput("A worked solution needs a test share of 0 and a response that varies.")
    line, y = last.line, rows.y
    header, fitted = [*data_cells(lesson.data)[0], "sum"], line.predict(rows.X)
    sums: list[Block] = [
        [
            header,
            summed_row("ŷ", fitted),
            summed_row("y − ŷ", y - fitted),
            summed_row("residual: (y − ŷ)²", (y - fitted) ** 2),
            summed_row("explained: (ŷ − ȳ)²", (fitted - y.mean()) ** 2),
            summed_row("total: (y − ȳ)²", (y - y.mean()) ** 2),
        ],
        r_squared(lesson, last),
    ]
    case = ", ".join(f"{name} = {value}" for name, value in lesson.case.values().items())
    within = extrapolation(rows, lesson.case.x) or ["The case lies within the observed range."]
    return Sheet(
        [f"Predict {lesson.data.target} by least squares.", data_cells(lesson.data)],
        [
            "Find the means, then the slope and the intercept. Say what each tells you.",
            "Find each row's prediction ŷ and residual.",
            "Show that total = explained + residual for the sums of squares, and find R².",
            f"Predict for {case}. Do the data support that prediction?",
        ],
        [
            Part("The line", [*fitting(lesson, header), reading(lesson, line)]),
            Part("Sums of squares", sums),
            Part("The new case", [*predicted(line, lesson.case.x), *within]),
        ],
        0.5 < 1 - last.squares / total < 0.99 and abs(line.intercept) > 1e-9,
        {
            **dict(
                zip((f"slope of {name}" for name in lesson.data.names), line.weights, strict=True)
            ),
            "intercept": float(line.intercept),
            "R²": float(last.r_squared),
            "prediction": float(line.predict(lesson.case.x[None])[0]),
        },
    )


def fitting(lesson: LeastSquares, header: list[str]) -> list[Block]:
    X, y, steps = lesson.rows.X, lesson.rows.y, lesson.recording.steps
    last, means = steps[-1].state, X.mean(axis=0)
    blocks: list[Block] = [
        worked(f"mean of {name}", f"{num(values.sum(), 6)} / {len(y)}", values.mean())
        for name, values in zip([*lesson.data.names, lesson.data.target], [*X.T, y], strict=True)
    ]
    if lesson.squares.single:
        dx, dy = X[:, 0] - means[0], y - y.mean()
        named = {"x − x̄": dx, "y − ȳ": dy, "(x − x̄)(y − ȳ)": dx * dy, "(x − x̄)²": dx**2}
        blocks.append([header, *(summed_row(name, values) for name, values in named.items())])
    else:
        blocks.append(
            "For each feature, z is what earlier ones cannot predict, r the residual so far, "
            "and the weight Σzr / Σz²."
        )
    for step in (step for step in steps if step.label in ("turn", "redundant")):
        now = step.state
        if step.label == "turn":
            name = "slope" if lesson.squares.single else lesson.data.names[now.feature]
            blocks.append(
                worked(name, f"{num(now.products)} / {num(now.spread)}", now.products / now.spread)
            )
        else:
            blocks.append(sentence(lesson, step))
    if not lesson.squares.single:
        blocks.append("Each new feature adjusts the earlier weights, which end as:")
        blocks.append([["feature", *lesson.data.names], ["weight", *map(num, last.line.weights)]])
    products = (
        f"{term(w)} × {term(mean)}" for w, mean in zip(last.line.weights, means, strict=True)
    )
    return [
        *blocks,
        worked("intercept", " − ".join([num(y.mean()), *products]), last.line.intercept),
    ]
