"""The widest margin between six points, found from their picture."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from stepmine.lessons.classifiers.svm.lesson import SupportVectorMachine
from stepmine.lessons.kit.arithmetic import operand, worked
from stepmine.worksheets.answers import Listed, OneOf
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import bold, num

DECIMALS = 4  # the solver's own error lies beyond these


def exercise(rng: Generator) -> dict[str, str]:
    points = np.vstack([rng.integers(1, 5, (3, 2)), rng.integers(4, 9, (3, 2))])
    rows = ([*point, name] for point, name in zip(points.tolist(), "AAABBB", strict=True))
    solver = {"kernel": "linear", "cost": "1000", "tolerance": "0.000001", "scale": "none"}
    case = {"case": "x:{},y:{}".format(*rng.integers(2, 8, 2))}
    return typed_link(["x", "y", "class"], rows) | solver | case | {"target": "class"}


def sheet(lesson: SupportVectorMachine) -> Sheet:
    if lesson.params["kernel"] != "linear" or lesson.K != 2 or len(lesson.rows.test):
        raise BadInput(
            "The SVM's worked solution is for a linear kernel, two classes and no test rows."
        )
    (machine,), X, classes = lesson.model.machines, lesson.classes.X, lesson.data.classes
    w, b = (machine.coefficients @ X[machine.support]).round(DECIMALS), round(machine.b, DECIMALS)
    if not w.any():
        raise BadInput("No line parts these classes better than none, so there is no margin.")
    y, cells = 2 * lesson.classes.y - 1, data_cells(lesson.data)
    margins, alpha = (y * (X @ w + b)).round(DECIMALS - 1), np.zeros(len(X))
    alpha[machine.support] = np.abs(machine.coefficients).round(DECIMALS)
    support = [cells[0][1 + i] for i in np.flatnonzero(alpha).tolist()]
    width = worked(
        "width",
        f"2 / √({' + '.join(f'{operand(num(v))}²' for v in w)})",
        2 / float(np.linalg.norm(w)),
    )
    terms = (f"{operand(num(v))} × {operand(num(x))}" for v, x in zip(w, lesson.new.x, strict=True))
    f = float(w @ lesson.new.x + b)
    called = classes[f > 0]
    solved: list[Block] = [
        f"The support vectors are rows {bold(', '.join(support))}, where y (w · x + b) = 1.",
        f"From w = Σ α y x and Σ α y = 0: w = ({', '.join(map(num, w))}) and b = {num(b)}.",
        [cells[0], ["α", *map(num, alpha)], ["y (w · x + b)", *map(num, margins)]],
    ]
    case = ", ".join(f"{name} = {value}" for name, value in lesson.new.values().items())
    decided = worked("w · x + b", " + ".join([*terms, operand(num(b))]), round(f, DECIMALS))
    tidy = not ((np.append(w, b) * 12).round(2) % 1).any()
    return Sheet(
        [
            f"Find the linear SVM with C = {num(lesson.params['cost'])}. Write y = −1 for class "
            f"{classes[0]} and y = +1 for class {classes[1]}.",
            [*cells, [str(lesson.data.target), *(classes[c] for c in lesson.classes.y)]],
        ],
        [
            "Plot the points, and draw the widest street between the classes. Which rows touch it?",
            "Find w and b from y (w · x + b) = 1 at those rows.",
            "Find the street's width, 2 / |w|.",
            f"Classify the case {case}.",
        ],
        [
            Part("The line", solved),
            Part("The width", [width]),
            Part("The new case", [decided, f"It is class {bold(called)}."]),
        ],
        bool(
            tidy
            and margins.min() > 0.99
            and (margins < 1.1).sum() == len(support) <= 3
            and abs(f) > 0.1
        ),
        {
            "support vectors": Listed(support),
            **{f"weight of {name}": v for name, v in zip(lesson.data.names, w, strict=True)},
            "b": float(b),
            "width": 2 / float(np.linalg.norm(w)),
            "the case's class": OneOf(called, classes),
        },
    )
