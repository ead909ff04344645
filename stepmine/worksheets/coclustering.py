"""Co-clustering a 4 × 4 table of counts, from a given start."""

import numpy as np
from numpy.random import Generator

from algos import BadInput
from algos.coclustering import CoClustering, lift, mutual_information
from stepmine.lessons.kit.arithmetic import worked
from stepmine.lessons.matrices.coclustering.arithmetic import (
    MOVES,
    SIDES,
    before_move,
    changed,
    cluster_name,
)
from stepmine.lessons.matrices.coclustering.lesson import Coclustering
from stepmine.lessons.matrices.coclustering.words import compressed, heading, sentence
from stepmine.worksheets.answers import Listed
from stepmine.worksheets.paper import Block, Cells, Part, Sheet, is_clear, typed_link
from viz.scene import Line
from viz.text import bold, num

MAX_ROWS, MAX_COLUMNS = 12, 8


def exercise(rng: Generator) -> dict[str, str]:
    """Two noisy blocks that add up to 20, and a start with one row and one column misplaced."""
    rows, columns = rng.permutation([0, 0, 1, 1]), rng.permutation([0, 0, 1, 1])
    inside = (rows[:, None] == columns).ravel()
    chances = np.where(inside, 8.0, 1.0)
    counts = (inside + rng.multinomial(12, chances / chances.sum())).reshape(4, 4)
    rows[rng.integers(4)] ^= 1
    columns[rng.integers(4)] ^= 1
    table = ([f"x{i + 1}", *row] for i, row in enumerate(counts))
    return typed_link(["row", "y1", "y2", "y3", "y4"], table) | {
        "k": "2",
        "column_clusters": "2",
        "restarts": "1",
        "row_start": ",".join(map(str, rows + 1)),
        "column_start": ",".join(map(str, columns + 1)),
    }


def sheet(lesson: Coclustering) -> Sheet:
    counted, steps = lesson.counted, lesson.recording.steps
    n, m = counted.matrix.shape
    if n > MAX_ROWS or m > MAX_COLUMNS or lesson.params["sweep"]:
        raise BadInput(
            f"A worked solution takes at most {MAX_ROWS} rows and {MAX_COLUMNS} columns of counts, "
            "and no sweep."
        )
    parts, clear = [], True
    for step in steps:
        state, blocks = step.state, list[Block]()
        if step.label == "start":
            blocks = summary(lesson, state)
        elif step.label in MOVES:
            before = before_move(state)
            blocks = compared(lesson, before, state)
            clear &= is_clear(counted.costs(before, state.side).T, 0.02)
        if step.label in (*MOVES, "refill") and changed(state).any():
            blocks += summary(lesson, state)
        parts.append(Part(heading(lesson, step), [*blocks, sentence(lesson, step)]))

    cells = zip(counted.names[0], counted.matrix.toarray().tolist(), strict=True)
    moves = [bool(changed(s.state).any()) for s in steps[1:-1]]
    return Sheet(
        [
            f"Co-cluster these counts, starting from {clusters(lesson, steps[0].state)}. Their "
            f"mutual information is I(X; Y) = {num(lesson.information)} bits.",
            [["", *counted.names[1]], *([name, *map(num, row)] for name, row in cells)],
        ],
        [
            "Divide by the total to get p(x, y). Find the compressed table p(x̂, ŷ), its mutual "
            "information, and the loss I(X; Y) − I(X̂; Ŷ).",
            "Find each row cluster's prototype q(y | x̂) = p(y | ŷ) p(ŷ | x̂). Move each row to "
            "the one with the least KL(p(Y | x) ‖ q(Y | x̂)); in a tie it stays. Find the new loss.",
            "Do the same for the columns, with q(x | ŷ) = p(x | x̂) p(x̂ | ŷ) from the new row "
            "clusters.",
            "Repeat until nothing moves, and state the final clusters and loss.",
        ],
        parts,
        clear and moves == [True, True, False, False] and "refill" not in [s.label for s in steps],
        {
            "loss at the start": float(steps[0].state.loss),
            "final loss": float(steps[-1].state.loss),
            **{
                f"{side} that end with {names[0]}, itself included": Listed(
                    [name for name, own in zip(names, labels, strict=True) if own == labels[0]]
                )
                for side, names, labels in zip(
                    ("rows", "columns"), counted.names, steps[-1].state.labels, strict=True
                )
            },
        },
    )


def clusters(lesson: Coclustering, state: CoClustering) -> str:
    def members(side: int, j: int) -> str:
        names = (lesson.counted.names[side][i] for i in np.flatnonzero(state.labels[side] == j))
        return f"{cluster_name(side, j)} = {{{', '.join(names)}}}"

    return " and ".join(
        f"{SIDES[side]} clusters " + ", ".join(members(side, j) for j in range(size))
        for side, size in enumerate(state.table.shape)
    )


def summary(lesson: Coclustering, state: CoClustering) -> list[Block]:
    """The compressed table, its mutual information and the loss."""
    table, kept = state.table, mutual_information(state.table)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    terms = " + ".join(
        f"{num(table[g, c])} × log2({num(table[g, c])}/({num(rows[g])} × {num(columns[c])}))"
        for g, c in np.argwhere(table > 0)
    )
    return [
        f"With {clusters(lesson, state)}:",
        compressed(state),
        worked("I(X̂; Ŷ)", terms, kept if kept > 1e-14 else 0),
        lesson.counted.loss(state),
    ]


def compared(lesson: Coclustering, before: CoClustering, state: CoClustering) -> list[Block]:
    """The prototypes, each item's divergence to each, and the sums in full for one item."""
    counted, side = lesson.counted, state.side
    joint, labels = counted.joint, state.labels[side].tolist()
    ratio = lift(before.table.T if side else before.table)
    prototypes = ratio[:, before.labels[1 - side]] * joint.marginal[1 - side]
    names = [cluster_name(side, j) for j in range(len(prototypes))]
    shown: Cells = [
        ["prototype", *counted.names[1 - side]],
        *([name, *map(num, row)] for name, row in zip(names, prototypes.tolist(), strict=True)),
    ]
    lines = [counted.divergences(before, side, i, own, whole=True) for i, own in enumerate(labels)]
    costs = [[f"KL of {SIDES[side]}", *counted.names[side]]]
    costs += [[f"to {name}", *(cell(each[j]) for each in lines)] for j, name in enumerate(names)]
    costs.append(["cluster", *(bold(names[own]) for own in labels)])
    example = int(changed(state).argmax())
    return [shown, f"For example, {counted.called(side, example)}:", *lines[example], costs]


def cell(line: Line) -> str:
    return bold(line.result) if line.strong else line.result or "∞"
