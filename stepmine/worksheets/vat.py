"""VAT on a distance matrix of six items."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats
from algos.parts.numbers.distances import distances
from stepmine.lessons.matrices.vat.lesson import VAT
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Block, Cells, Part, Sheet, is_clear, typed_link
from viz.text import bold, num


def exercise(rng: Generator) -> dict[str, str]:
    centres = np.array([[0, 0], [9, 6]])[rng.permutation([0, 0, 0, 1, 1, int(rng.integers(2))])]
    points = centres + rng.integers(0, 6, centres.shape)
    D, names = distances(points, points, "manhattan").astype(int), "abcdef"
    return typed_link(["item", *names], ([name, *row] for name, row in zip(names, D, strict=True)))


def sheet(lesson: VAT) -> Sheet:
    result, n = lesson.recording.result, lesson.n
    D, names = np.array([lesson.D[i] for i in range(n)]), [lesson.plane.name(i) for i in range(n)]
    order, ordered = result.order.tolist(), [names[i] for i in result.order]
    a, b = result.far
    start = (
        f"The largest distance is {num(D[a, b])}, between {names[a]} and {names[b]}, so the "
        f"order starts with {bold(names[a])}."
    )
    table = [["taken so far", "each waiting item's least distance to those", "next", "link"]]
    clear = (
        is_clear(-np.array([D[pair] for pair in combinations(range(n), 2)]))
        and result.link[1:].min() > 0
    )
    for place in range(1, n):
        waiting = sorted(order[place:])
        gaps = D[order[:place]][:, waiting].min(axis=0)
        listed = ", ".join(f"{names[i]}: {num(gap)}" for i, gap in zip(waiting, gaps, strict=True))
        table.append(
            [", ".join(ordered[:place]), listed, bold(ordered[place]), num(result.link[place])]
        )
        clear &= is_clear(gaps)

    cut = int(result.link[1:].argmax()) + 1
    blocks = (
        f"The longest link, {num(result.link[cut])}, parts {bold(', '.join(ordered[:cut]))} from "
        f"{bold(', '.join(ordered[cut:]))}."
    )
    reordered: list[Block] = [matrix(ordered, D[order][:, order]), blocks]
    parts = [
        Part("The start", [start]),
        Part("The order", [table]),
        Part("The reordered matrix", reordered),
    ]
    if (paths := result.paths) is not None:
        parts.append(Part("iVAT: the longest link between each pair", [matrix(ordered, paths)]))
    return Sheet(
        ["Order these items with VAT. The table gives their distances.", matrix(names, D)],
        [
            "Find the largest distance, and start with the earlier of its two items.",
            "Keep taking the waiting item that is nearest to any taken one (in a tie, "
            "the earlier).",
            "Write out the reordered matrix and shade its small distances.",
            "Which two groups does the longest link part?",
        ],
        parts,
        bool(clear) and is_clear(-result.link, 1.5) and 1 < cut < n - 1,
        {
            "the order": Listed(ordered, in_order=True),
            "longest link": float(result.link[cut]),
            "the items before it": Listed(ordered[:cut]),
        },
    )


def matrix(names: list[str], D: Floats) -> Cells:
    return [
        ["", *names],
        *([bold(name), *(num(v, 3) for v in row)] for name, row in zip(names, D, strict=True)),
    ]
