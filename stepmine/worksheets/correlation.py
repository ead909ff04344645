"""Pearson's r and mutual information for eight points with whole means; χ² for categories."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Ints
from algos.correlation import Dependence
from stepmine.lessons.features.correlation.arithmetic import (
    divided,
    expectation,
    freedom,
    gap_term,
    shared,
    strength,
    term,
)
from stepmine.lessons.features.correlation.lesson import Correlation
from stepmine.lessons.kit.arithmetic import operand, worked
from stepmine.worksheets.answers import results
from stepmine.worksheets.paper import Block, Cells, Part, Sheet, data_cells, typed_link
from viz.scene import Line
from viz.text import bold, fixed, num


def exercise(rng: Generator) -> dict[str, str]:
    x = rng.integers(1, 10, 8)
    y = (5 + rng.choice([-0.7, 0.7]) * (x - 5) + rng.normal(0, 2, 8)).round().clip(1, 9).astype(int)
    for values in (x, y):
        values[rng.permutation(8)[: -values.sum() % 8]] += 1
    return typed_link(["x", "y"], zip(x, y, strict=True)) | {"count": "2"}


def sheet(lesson: Correlation) -> Sheet:
    if lesson.tabled:
        return on_categories(lesson)
    X, result, n = lesson.data.X, lesson.recording.result, lesson.n
    counts, names = result.counts, lesson.data.names
    means = [
        worked(f"mean of {name}", f"({' + '.join(operand(num(v, 6)) for v in values)}) / {n}", mean)
        for name, values, mean in zip(names, X.T, result.means, strict=True)
    ]
    cuts = " and ".join(
        f"{name} at {', '.join(map(num, at)) or 'no point'}"
        for name, at in zip(names, result.cuts, strict=True)
    )
    roles = [f"Below, x is {names[0]} and y is {names[1]}."] * (names != ["x", "y"])
    on_a_cut = any(np.isin(at, values).any() for at, values in zip(result.cuts, X.T, strict=True))
    return Sheet(
        ["Measure how these two features depend on each other.", data_cells(lesson.data), *roles],
        [
            "Find the two means, and each point's distances dx and dy from them.",
            "Sum dx × dy, dx² and dy² to Sxy, Sxx and Syy, and find Pearson's r.",
            f"Cut {cuts} (a value on a cut goes below it), and count the points in each cell.",
            "Find the entropies H(x), H(y) and H(x, y), and the mutual information, in bits.",
            "Does either measure show that one feature causes the other?",
        ],
        [
            Part("Pearson's r", [*means, products(lesson), divided(result)]),
            Part("The table", [table(counts)]),
            Part("Mutual information", information(result)),
            Part(
                "Cause",
                ["No. Either could cause the other, a third could drive both, or it is chance."],
            ),
        ],
        not on_a_cut and 0.2 < abs(result.r) < 0.98 and result.information > 0.04,
        results([divided(result), *information(result)]),
    )


def on_categories(lesson: Correlation) -> Sheet:
    result, chi2, (x, y) = lesson.recording.result, lesson.recording.result.chi2, lesson.called
    rows = zip(lesson.levels[0], result.counts.tolist(), strict=True)
    counts = [["", *lesson.levels[1]], *([name, *map(str, row)] for name, row in rows)]
    cells = list(np.ndindex(result.counts.shape))
    expected, terms = (
        [replace(line(result, a, b), name=lesson.cell_name(a, b), strong=False) for a, b in cells]
        for line in (expectation, gap_term)
    )
    total = worked("χ²", " + ".join(line.result for line in terms), chi2.total)
    return Sheet(
        [f"The table counts rows by {x} (x, down) and {y} (y, across).", counts],
        [
            "Find each cell's expected count, if x and y were independent.",
            "Find χ², its degrees of freedom and Cramér's V.",
            "Find the entropies H(x), H(y) and H(x, y), and the mutual information, in bits.",
        ],
        [
            Part("Expected counts", [*expected]),
            Part("χ²", [*terms, total, freedom(result), strength(result)]),
            Part("Mutual information", information(result)),
        ],
        True,
        results([total, strength(result), *information(result)]),
    )


def information(result: Dependence) -> list[Block]:
    counts = result.counts
    margins = {"H(x)": counts.sum(axis=1), "H(y)": counts.sum(axis=0), "H(x, y)": counts.ravel()}
    entropies = [
        entropy(name, sizes, h)
        for (name, sizes), h in zip(margins.items(), result.entropies, strict=True)
    ]
    return [*entropies, shared(result)]


def products(lesson: Correlation) -> Cells:
    dx, dy = (lesson.data.X - lesson.recording.result.means).T
    rows = {"dx": dx, "dy": dy, "dx × dy": dx * dy, "dx²": dx**2, "dy²": dy**2}
    return [
        [*data_cells(lesson.data)[0], "sum"],
        *(
            [name, *map(num, values), bold(num(values.sum(), 5) if len(name) > 2 else "0")]
            for name, values in rows.items()
        ),
    ]


def table(counts: Ints) -> Cells:
    """Laid out as in the plot: x across, y upward."""
    rows = [[f"y bin {b}", *map(str, row), bold(row.sum())] for b, row in enumerate(counts.T, 1)]
    return [
        ["", *(f"x bin {a + 1}" for a in range(len(counts))), "total"],
        *rows[::-1],
        ["total", *map(bold, counts.sum(axis=1)), bold(counts.sum())],
    ]


def entropy(name: str, sizes: Ints, value: float) -> Line:
    terms = (term(m, int(sizes.sum())) for m in sizes.tolist() if m)
    return worked(name, " + ".join(terms), value, result=fixed(value, 3))
