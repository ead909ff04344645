"""Building a k-d tree on eight points, and one search that has to back up."""

import numpy as np
from numpy.random import Generator

from algos.parts.numbers.distances import distances
from algos.parts.numbers.moments import variances
from stepmine.data.table import counted
from stepmine.lessons.neighbours.kd_tree import arithmetic, words
from stepmine.lessons.neighbours.kd_tree.lesson import KdTree
from stepmine.lessons.neighbours.measure import distance_line
from stepmine.lessons.neighbours.search_words import sentence
from stepmine.worksheets.paper import Block, Part, Sheet, data_cells, is_clear, typed_link
from viz.text import bold, num


def exercise(rng: Generator) -> dict[str, str]:
    points = np.column_stack([rng.choice(12, 8, replace=False) for _ in "xy"]) + 1
    x, y = rng.integers(1, 13, 2)
    return typed_link(["x", "y"], points) | {"leaf_size": "2", "case": f"x:{x},y:{y}"}


def rows_of(lesson: KdTree, at: int) -> str:
    return "{" + ", ".join(map(str, lesson.items()[lesson.nodes[at].rows])) + "}"


def built(lesson: KdTree, at: int) -> Part:
    low, high = lesson.nodes[at].children
    rule = bold(words.rule(lesson, lesson.nodes[low].region, "≤"))
    sides = f"{rule} holds for rows {rows_of(lesson, low)}, and not for {rows_of(lesson, high)}."
    return Part(f"Cutting rows {rows_of(lesson, at)}", [*arithmetic.cut_lines(lesson, at), sides])


def searched(lesson: KdTree) -> Part:
    blocks: list[Block] = []
    X, plane = lesson.data.X, lesson.plane
    for step in lesson.recording.steps:
        now = step.state
        if step.label in ("start", "split") or (step.label == "descend" and now.node == 0):
            continue
        if step.label == "scan":
            rows = lesson.nodes[now.node].rows.tolist()
            blocks += [distance_line(plane, plane.row(i), lesson.query, X[i]) for i in rows]
        elif step.label in ("backtrack", "prune"):
            blocks.append(f"Back up to rows {rows_of(lesson, now.node)}.")
            blocks.append(lesson.gap_lines(now.node)[-1])
        blocks.append(sentence(lesson, step))
    found = lesson.recording.result
    pairs = zip(found.rows.tolist(), found.distances.tolist(), strict=True)
    answer = ", ".join(f"{plane.row(i)} at distance {num(length, 3)}" for i, length in pairs)
    return Part("The search", [*blocks, f"Answer: {bold(answer)}."])


def sheet(lesson: KdTree) -> Sheet:
    X, nodes, steps = lesson.data.X, lesson.nodes, lesson.recording.steps
    inner = [at for at, node in enumerate(nodes) if node.children]
    gaps = [
        (nodes[step.state.node].region.gap(lesson.query), step.state.reach)
        for step in steps
        if step.label in ("backtrack", "prune")
    ]
    clear = (
        all(is_clear(-variances(X[nodes[at].rows]), 0.5) for at in inner)
        and all(gap > 0 and abs(gap - reach) > 0.05 for gap, reach in gaps)
        and is_clear(distances(lesson.query[None], X)[0], 0.05)
    )
    labels = [step.label for step in steps]
    found = lesson.outcome().metrics
    return Sheet(
        [
            f"Build a k-d tree, then search it for the query {lesson.plane.at(lesson.query)}.",
            data_cells(lesson.data),
        ],
        [
            "Cut the rows at the median of the feature with the greatest variance (dividing by "
            "n); a row on the cut goes below it. Repeat until no cell has more than "
            f"{counted(lesson.params['leaf_size'], 'row')}. Draw the cells and the tree.",
            "Descend to the query's leaf, and work out the Euclidean distance to its rows.",
            "Back up. For each cell passed by, compare its gap (the least distance from the query "
            "to the cell) with the reach (the k-th best distance so far): search it or prune it.",
            f"State the nearest k = {lesson.k}, and how many rows you measured.",
        ],
        [*(built(lesson, at) for at in inner), searched(lesson)],
        clear and X.shape[1] == 2 and labels.count("scan") == 2 and "prune" in labels,
        {
            "nearest row": int(found["nearest_row"]),
            "its distance": float(found["nearest_distance"]),
            "rows measured": int(found["rows_measured"]),
        },
    )
