"""TF-IDF: its panels and each step's marks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Floats
from algos.core.params import excerpt
from algos.parts.text.words import words_of
from stepmine.data.table import quoted
from stepmine.lessons.lesson import Scene
from viz.marks import Mark
from viz.scene import Curve, Panels, Series
from viz.table import Cell, TableRow, table, table_panel
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.text.tfidf.lesson import TfIdf


RANKED = 10


def panels(lesson: "TfIdf") -> Panels:
    return table_panel()


def scenes(lesson: "TfIdf") -> Iterator[Scene]:
    for step in lesson.recording.steps:
        yield [words_table(lesson) if step.label == "words" else numbers(lesson, step.label)], []


def words_table(lesson: "TfIdf") -> Mark:
    def row(i: int) -> TableRow:
        words = words_of(lesson.texts[i], lesson.params["common"])
        return TableRow([str(i + 1), " · ".join(words[:25]) + " …" * (len(words) > 25)], id=i + 1)

    return table(["", "words"], map(row, lesson.rows.tolist()), align="rl")


def numbers(lesson: "TfIdf", label: str) -> Mark:
    index, columns, ranking = lesson.index, lesson.columns, label == "rank"
    rows = index.ranking[:RANKED] if ranking else lesson.rows
    values = (index.counts if label in ("count", "frequency") else index.weights)[rows][
        :, columns
    ].toarray()
    if label in ("normalise", "query", "rank"):
        values = values / np.where(index.lengths > 0, index.lengths, 1)[rows, None]
    top = float(values.max()) or 1.0

    def shaded(numbers: Floats, group: int, most: float) -> list[Cell]:
        return [
            Cell(num(v, 2), tint=group, depth=0.55 * v / most) if v else Cell("·", muted=True)
            for v in numbers
        ]

    above = []
    if label in ("frequency", "weigh"):
        above = [
            TableRow(["df", *map(str, index.df[columns])]),
            TableRow(["idf", *(num(v, 3) for v in index.idf[columns])], strong=True),
        ]
    if label in ("query", "rank"):
        above = [
            TableRow(
                ["the query", *[""] * ranking, *shaded(index.query[columns], 1, 1)], strong=True
            )
        ]
    body: list[TableRow] = []
    for i, row in zip(rows.tolist(), values, strict=True):
        name = Cell(f"{i + 1}. {excerpt(lesson.texts[i], 44)}", tip=excerpt(lesson.texts[i], 400))
        match = Cell(
            num(index.cosines[i], 3), tint=2, depth=0.55 * float(index.cosines[i]), strong=True
        )
        body.append(
            TableRow([name, *[match] * ranking, *shaded(row, 0, top)], id=i + 1, rule=not body)
        )
    head = ["document", *["cosine"] * ranking, *(index.vocabulary[j] for j in columns)]
    return table(head, [*above, *body], align="lc")


def curve(lesson: "TfIdf") -> Curve:
    index, j = lesson.index, lesson.columns[0]
    before, after = (
        float(t.sum(axis=0)[j] / (t.sum() or 1)) for t in (index.counts, index.weights)
    )
    shares = {"words": None, "count": before, "frequency": before}
    values = [shares.get(step.label, after) for step in lesson.recording.steps]
    return Curve(
        "The commonest word's share", [Series(quoted([index.vocabulary[j]]), values, percent=True)]
    )
