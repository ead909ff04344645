"""Naive Bayes on ten rows of categories: the tables, and one new case."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.naive_bayes import Counts
from stepmine.lessons.classifiers.naive_bayes.arithmetic import FACTORS, Product, factor
from stepmine.lessons.classifiers.naive_bayes.lesson import NaiveBayesLesson
from stepmine.worksheets.answers import OneOf
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link
from viz.text import bold, num

COLUMNS = {
    "colour": ("red", "green", "brown"),
    "size": ("small", "large"),
    "skin": ("smooth", "rough"),
}


def exercise(rng: Generator) -> dict[str, str]:
    columns = [rng.choice(values, 10) for values in (*COLUMNS.values(), ("yes", "no"))]
    case = ",".join(f"{name}:{rng.choice(values)}" for name, values in COLUMNS.items())
    options = {"target": "ripe", "case": case, "smoothing": str(rng.integers(2))}
    return typed_link([*COLUMNS, "ripe"], zip(*columns, strict=True)) | options


def sheet(lesson: NaiveBayesLesson) -> Sheet:
    data, model, x, added = lesson.data, lesson.model, lesson.new.x, lesson.params["smoothing"]
    if len(lesson.classes.test):
        raise BadInput("Naive Bayes' worked solution uses every row: set the test share to 0.")
    product, classes = Product(model, data, x, added, lesson.K), range(lesson.K)
    tables: list[Block] = []
    for j, table in enumerate(model.tables):
        if isinstance(table, Counts):
            rows = [
                [data.levels[j][v], *(factor(table, c, v) for c in classes)]
                for v in np.flatnonzero(table.counts.any(axis=0)).tolist()
            ]
        else:
            deviations = np.sqrt(table.variances)
            rows = [["mean", *map(num, table.means)], ["deviation", *map(num, deviations)]]
        tables.append([[data.names[j], *data.classes[: lesson.K]], *rows])
        tables += [] if isinstance(table, Counts) else product.factors(j)

    shares = model.probabilities(x[None])[0]
    case = ", ".join(f"{name} = {value}" for name, value in lesson.new.values().items())
    smoothing = f"Add {num(added)} to each count." if added else "Use the counts as they are."
    over = "n − 1" if lesson.params["variance"] == "sample" else "n"
    normals = f" For a number, take its mean and its deviation over {over}."
    verdict = f"The prediction is {bold(data.classes[shares.argmax()])}."
    truth = [str(data.target), *(data.classes[c] for c in lesson.classes.y)]
    whole = all(
        isinstance(table, Counts)
        and table.counts.shape[1] == len(COLUMNS.get(name, ()))
        and table.knows(x[[j]])[0]
        for j, (name, table) in enumerate(zip(data.names, model.tables, strict=True))
    )
    return Sheet(
        [f"Predict {data.target} by naive Bayes for {bold(case)}.", [*data_cells(data), truth]],
        [
            "Work out each class's prior.",
            f"Make a table of P(value | class) for each feature. {smoothing}"
            + normals * bool(lesson.numeric),
            "For each class, multiply its prior by the new case's factors.",
            "State the prediction and its posterior probability.",
        ],
        [
            Part("Priors", product.priors()),
            Part("Tables", tables),
            Part("Products", [b for n in lengths(len(x)) for b in product.so_far(n)]),
            Part("Posterior", [*product.normalised(), verdict]),
        ],
        whole and len(x) == len(COLUMNS) and model.sizes.min() > 2 and 0.55 < shares.max() < 0.99,
        {
            f"prior of {data.classes[0]}": model.sizes[0] / model.sizes.sum(),
            "prediction": OneOf(data.classes[shares.argmax()], data.classes),
            "its posterior": shares.max(),
        },
    )


def lengths(d: int) -> range:
    """A short product fits on one line; a longer one goes on a factor at a time."""
    return range(min(d, FACTORS), d + 1)
