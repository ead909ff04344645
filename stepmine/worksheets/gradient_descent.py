"""Two steps of batch gradient descent on four points."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.gradient_descent import Position
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.regression.gradient_descent.lesson import GradientDescent
from stepmine.lessons.regression.gradient_descent.words import sentence
from stepmine.lessons.regression.line_sums import term
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import num

MAX_ROUNDS = 3  # that are written out


def exercise(rng: Generator) -> dict[str, str]:
    x = rng.choice(np.arange(-1, 5), 4, replace=False)
    y = rng.integers(2, 6) + rng.integers(1, 3) * x + rng.integers(-1, 2, 4)
    settings = {"target": "y", "scale": "none", "rate": "0.1", "rounds": "2"}
    start = f"{rng.integers(0, 3)},{rng.integers(0, 2)}"
    return typed_link(["x", "y"], np.column_stack([x, y])) | settings | {"start": start}


def sheet(lesson: GradientDescent) -> Sheet:
    if len(lesson.rows.test):
        raise BadInput("A worked solution needs a test share of 0.")
    steps, single = lesson.recording.steps, lesson.plane.d == 1
    names = ["b", *(["w"] if single else (f"w{j + 1}" for j in range(lesson.plane.d)))]
    first, last = steps[0].state, steps[-1].state
    rounds = [step.state for step in steps if step.label == "gradient"][:MAX_ROUNDS]
    moved = {step.state.round: step.state for step in steps if step.label == "step"}
    parts = [
        Part(
            f"Step {now.round}",
            gradient(lesson, now, names) + update(now, moved.get(now.round), names),
        )
        for now in rounds
    ]
    rest = [f"Going on in the same way to step {last.round} gives:"] * (last.round > MAX_ROUNDS)
    start = ", ".join(f"{name} = {num(v)}" for name, v in zip(names, first.theta, strict=True))
    batch = "all rows" if rounds[0].rows is None else "the rows named in the solution"
    losses = [first.loss, *(now.loss for now in moved.values())]
    return Sheet(
        [
            f"Fit ŷ = b + w · x to predict {lesson.data.target} by gradient descent on the mean "
            f"squared error J, with no ½. Start from {start}, with a learning rate of "
            f"{num(first.rate)}.",
            data_cells(lesson.data),
        ],
        [
            f"For {batch}, find the prediction ŷ and the error ŷ − y, and from them the loss.",
            "Find the gradient: ∂J/∂b is twice the mean error, ∂J/∂w twice the mean of error × x.",
            "Move every parameter against its gradient.",
            f"Repeat up to step {len(rounds)}. State the line and its loss.",
        ],
        [
            *parts,
            Part("Result", [*rest, result(last, names), sentence(lesson, steps[-2], steps[-1])]),
        ],
        len(losses) == 3
        and bool((np.diff(losses) < -0.05).all())
        and all(now.gradient is not None and np.abs(now.gradient).min() > 0.01 for now in rounds),
        {
            "loss at the start": float(first.loss),
            **dict(zip((f"final {name}" for name in names), last.theta, strict=True)),
            "final loss": float(last.loss),
        },
    )


def gradient(lesson: GradientDescent, state: Position, names: list[str]) -> list[Block]:
    assert state.gradient is not None
    used = np.arange(len(lesson.rows.y)) if state.rows is None else np.sort(state.rows)
    X, m = lesson.rows.X[used], len(used)
    fitted = state.line.predict(X)
    errors = fitted - lesson.rows.y[used]
    products = errors * np.vstack([np.ones(m), X.T])
    titles = ["ŷ", "error²", "error", *(f"error × {name}" for name in lesson.data.names)]
    values = np.vstack([fitted, errors**2, products])
    values[np.abs(values) < 1e-12 * np.abs(values).max(axis=1, keepdims=True)] = 0
    lines = [
        [title, *(num(v, 6) for v in (*row, row.sum()))]
        for title, row in zip(titles, values, strict=True)
    ]
    return [
        [["row", *map(str, lesson.items()[used]), "sum"], lines[0], lines[2], lines[1], *lines[3:]],
        worked("loss", f"{num(values[1].sum(), 6)} / {m}", values[1].mean()),
        *(
            worked(f"∂J/∂{name}", f"2 × {term(row.sum(), 6)} / {m}", slope)
            for name, row, slope in zip(names, products, state.gradient, strict=True)
        ),
    ]


def update(before: Position, after: Position | None, names: list[str]) -> list[Block]:
    if after is None or before.gradient is None:
        return []
    return [
        worked(name, f"{num(old)} − {num(before.rate)} × {term(slope)}", new)
        for name, old, slope, new in zip(
            names, before.theta, before.gradient, after.theta, strict=True
        )
    ]


def result(state: Position, names: list[str]) -> Block:
    return [[*names, "loss"], [*map(num, state.theta), num(state.loss)]]
