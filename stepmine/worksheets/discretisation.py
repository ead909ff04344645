"""Twelve values cut into bins by equal width or equal frequency, then smoothed by their means."""

import numpy as np
from numpy.random import Generator

from stepmine.data.notes import Note
from stepmine.lessons.features.discretisation.arithmetic import averaged, placed
from stepmine.lessons.features.discretisation.lesson import Discretisation
from stepmine.worksheets.answers import results
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, typed_link

RULES = {
    "width": "Cut the range into {count} bins of equal width.",
    "frequency": "Cut into {count} bins of equal frequency: cut j follows the first "
    "j × n / {count} values (rounded up), halfway to the next different value.",
    "typed": "Cut at {cuts}.",
}


def exercise(rng: Generator) -> dict[str, str]:
    values = (1 + 80 * rng.random(12) ** 2).astype(int) + rng.integers(10)
    settings = {"count": str(rng.choice([3, 4])), "method": str(rng.choice(["width", "frequency"]))}
    return typed_link(["x"], values[:, None]) | settings


def sheet(lesson: Discretisation) -> Sheet:
    result, count = lesson.recording.result, lesson.params["count"]
    groups = np.split(lesson.sorted, result.sizes.cumsum()[:-1])
    listed = [", ".join(map(lesson.value, group)) or "none" for group in groups]
    cuts: list[Block] = [
        placed(lesson, s.state) for s in lesson.recording.steps if s.label == "cut"
    ]
    rows = enumerate(zip(lesson.ranges(result.cuts), listed, result.sizes, strict=True), 1)
    bins = [["bin", "range", "values", "count"], *([str(j), *map(str, row)] for j, row in rows)]
    parts = [
        Part("Sorted", [", ".join(map(lesson.value, lesson.sorted))]),
        Part("Cuts", [*cuts, *(note for note in map(Note.of, lesson.notes()) if note.warning)]),
        Part("Bins", [bins]),
        Part("Means", [averaged(lesson, result, j) for j in np.flatnonzero(result.sizes).tolist()]),
    ]
    rule = RULES[lesson.method].format(count=count, cuts=", ".join(map(lesson.value, result.cuts)))
    tidy = not (result.cuts * 2 % 1).any() and not np.isin(result.cuts, lesson.x).any()
    even = lesson.method != "frequency" or not np.ptp(result.sizes)
    return Sheet(
        [f"Discretise these {len(lesson.x)} values.", data_cells(lesson.data)],
        [
            "Sort the values.",
            rule,
            "List each bin's values. A value on a cut belongs to the bin below it.",
            "Smooth the data: find the mean that replaces the values of each bin.",
        ],
        parts,
        tidy and even and len(result.sizes) == count and bool(result.sizes.all()),
        results([*parts[1].blocks, *parts[3].blocks]),
    )
