"""Two steps of logistic regression on five rows, at a fixed rate."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.logistic import descend, gradient, log_likelihood, scores, sigmoid
from algos.parts.linear.logistic_steps import design
from stepmine.lessons.classifiers.logistic.lesson import LogisticLesson
from stepmine.lessons.kit.arithmetic import operand, worked
from stepmine.worksheets.answers import Answer, results
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import num, settled

RATE, STEPS = 1, 2


def exercise(rng: Generator) -> dict[str, str]:
    x = np.sort(rng.choice(np.arange(-4, 5), 5, replace=False))
    passed = np.where(x + rng.normal(0, 2.5, 5) > 0, "yes", "no")
    link = typed_link(["x", "class"], zip(x.tolist(), passed, strict=True))
    return link | {"target": "class", "scale": "none", "max_steps": "2"}


def sheet(lesson: LogisticLesson) -> Sheet:
    if lesson.K != 2 or len(lesson.rows.test) or lesson.params["penalty"] != "none":
        raise BadInput("This worked solution is for two classes, no test rows and no penalty.")
    A, Y = design(lesson.classes.X, lesson.classes.y)
    data, cells, w = lesson.data, data_cells(lesson.data), np.zeros((1, A.shape[1]))
    names = ["b", *(f"weight of {name}" for name in data.names)]
    parts, answers, slopes = [], dict[str, Answer](), list[float]()
    for step in range(1, STEPS + 1):
        z = scores(w, A)
        p = sigmoid(z)
        g = gradient(A, Y, p, w, np.zeros(A.shape[1]))
        columns = {"z": z[0], "p = 1 / (1 + exp(−z))": p[0], "p − y": p[0] - Y[0]}
        blocks: list[Block] = [[cells[0], *([n, *map(num, row)] for n, row in columns.items())]]
        sums, after = [settled(total, 1) for total in g[0] * len(A)], descend(w, g, RATE)
        moves = [
            worked(name, f"{num(old)} − {RATE} × {operand(num(total))} / {len(A)}", settled(new, 1))
            for name, old, total, new in zip(names, w[0], sums, after[0], strict=True)
        ]
        blocks.append(f"Σ (p − y), then Σ (p − y) x for each feature: {', '.join(map(num, sums))}.")
        parts.append(Part(f"Step {step}", [*blocks, *moves]))
        answers |= results(moves, f" after step {step}")
        w, slopes = after, [*slopes, *g[0]]
    likelihood = float(log_likelihood(scores(w, A), Y))
    return Sheet(
        [
            f"Fit P({data.classes[1]}) = 1 / (1 + exp(−z)), where z = b + w · x. Start from b = 0 "
            f"and w = 0, with a learning rate of {RATE}.",
            [*cells, [f"y: 1 for {data.classes[1]}", *map(str, lesson.classes.y)]],
        ],
        [
            "Find z, p and p − y for each row.",
            "The gradient is the mean of p − y for b, and of (p − y) x for w. Step against it.",
            f"Take {STEPS} steps in all, and find the log-likelihood, Σ ln P(the row's own class).",
        ],
        [*parts, Part("Result", [f"The log-likelihood is now {num(likelihood)}."])],
        bool(
            np.abs(slopes).min() > 0.02
            and np.abs(w).min() > 0.05
            and likelihood > len(A) * np.log(0.5)
        ),
        answers | {"log-likelihood": likelihood},
    )
