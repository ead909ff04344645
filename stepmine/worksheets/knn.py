"""k-nearest neighbours on eight rows, with and without weights."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algos.parts.neighbours.nearest_rows import closest
from stepmine.lessons.neighbours.knn.arithmetic import Ballot, distance, footnote
from stepmine.lessons.neighbours.knn.lesson import Knn
from stepmine.lessons.neighbours.knn.words import verdict
from stepmine.worksheets.answers import Listed, OneOf
from stepmine.worksheets.paper import Part, Sheet, data_cells, typed_link
from viz.text import bold, num

WEIGHTS = {
    "uniform": "equal weights",
    "inverse-square": "weights 1/d²",
    "rote": "exact matches only",
}


def exercise(rng: Generator) -> dict[str, str]:
    query, *points = np.column_stack(divmod(rng.choice(81, 9, replace=False), 9)) + 1
    classes = rng.permutation(list("AB" * 4))
    rows = [(*point, name) for point, name in zip(points, classes, strict=True)]
    settings = {"target": "class", "k": "3", "case": f"x:{query[0]},y:{query[1]}"}
    return typed_link(["x", "y", "class"], rows) | settings


def sheet(lesson: Knn) -> Sheet:
    assert lesson.case
    data, model, train = lesson.data, lesson.recording.result, lesson.rows.train
    now = lesson.recording.steps[-1].state
    cells = list(data_cells(data))
    if data.y is not None:
        cells.append([str(data.target), *(data.classes[c] for c in data.y)])
    if not data.train.all():
        cells.append(["used for", *("training" if own else "test" for own in data.train)])

    measured = [distance(lesson, i) for i in train.tolist()]
    nearest = ", ".join(lesson.plane.row(i) for i in train[now.rows])
    parts = [Part("Distances", [*measured, *footnote(lesson), f"Nearest first: {bold(nearest)}."])]
    tasks = [f"Work out the {lesson.metric.capitalize()} distance to each training row."]
    ballots = []
    asked = [(1, model.weights), (model.k, model.weights), (model.k, "inverse-square")]
    for k, weights in dict.fromkeys(asked):
        rows, lengths = closest(now.distances[None], k)
        ballot = Ballot(lesson.rows, replace(model, weights=weights), rows[0], lengths[0])
        how = f"k = {k}" + f" and {WEIGHTS[weights]}" * (k > 1 or weights == "rote")
        tasks.append(f"Predict its {data.target} with {how}.")
        parts.append(Part(f"With {how}", [*ballot.lines(), verdict(ballot)]))
        ballots.append(ballot)

    case = ", ".join(f"{name} = {value}" for name, value in lesson.case.values().items())
    if lesson.settings["scale"] != "none":
        case += f", which scales to ({', '.join(num(v, 6) for v in lesson.query)})"
    clear = (np.diff(np.sort(now.distances)[: model.k + 1]) > 1e-9).all()
    split = np.count_nonzero(ballots[-1].votes) > 1 and not any(b.tied for b in ballots)
    return Sheet(
        [f"A new case has {case}. Of equally near rows, take the earlier.", cells],
        tasks,
        parts,
        bool(clear and split and lesson.plane.d == 2),
        {
            "nearest rows, nearest first": Listed(
                [lesson.plane.name(i) for i in train[now.rows]], in_order=True
            ),
            "distance to the nearest": float(now.distances.min()),
            **{
                f"prediction {part.heading.lower()}": OneOf(
                    data.classes[int(ballot.prediction)], data.classes
                )
                if data.classes
                else float(ballot.prediction)
                for part, ballot in zip(parts[1:], ballots, strict=True)
            },
        },
    )
