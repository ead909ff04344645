"""k-nearest neighbours: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.knn import Poll
from algos.parts.neighbours.nearest_rows import TIE
from stepmine.data.notes import Offer
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import MAX_TERMS, remark
from stepmine.lessons.kit.classes import Classes
from stepmine.lessons.lesson import Rows
from stepmine.lessons.neighbours.knn import arithmetic
from stepmine.lessons.neighbours.knn.arithmetic import Ballot
from viz.scene import Line, Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.neighbours.knn.lesson import Knn


def verdict(ballot: Ballot) -> str:
    k, answer = len(ballot.rows), bold(ballot.answer)
    if not ballot.say.any():
        guess = "the commonest class" if len(ballot.votes) else "the mean of all"
        return (
            f"{bold('No stored row matches')}, so a rote learner can only guess {guess}, {answer}."
        )
    if k == 1:
        return f"The one neighbour decides alone, so the prediction is {answer}."
    voters = counted(k, "neighbour")
    if ballot.matched:
        voters = counted(int(ballot.say.sum()), "row") + " at distance 0"
    if not len(ballot.votes):
        mean = "mean, weighted by 1/d²," if ballot.by_distance else "mean"
        return f"The {mean} of the {voters} is {answer}. That is the prediction."
    won, total = num(ballot.votes.max(), 3), num(ballot.votes.sum(), 3)
    if ballot.tied:
        return (
            f"The vote is {bold('tied')} at {won} each. Of the tied classes, {answer} has the "
            "first neighbour in order of distance, so it wins."
        )
    if ballot.by_distance:
        return f"Weighted by 1/d², {answer} gets {bold(won)} of the total {total} and wins."
    return (
        f"Of the {voters}, {bold(won)} {'votes' if won == '1' else 'vote'} for {answer}, "
        "which wins."
    )


def facts(ballot: Ballot) -> list[Line]:
    """All that the prediction takes: the first few neighbours, and the rest's sums."""
    if not (count := int(np.count_nonzero(ballot.say))):
        mean = not len(ballot.votes)
        return [remark(f"No row matches; the mean of all is {ballot.answer}.")] * mean
    shown = 3 if ballot.by_distance else MAX_TERMS + 1
    each = [
        ballot.target(j) + f" at distance {num(ballot.lengths[j])}" * ballot.by_distance
        for j in range(min(count, shown))
    ]
    lines = [
        remark(f"The neighbours' {ballot.split.data.target}, nearest first: {'; '.join(each)}.")
    ]
    if count <= shown:
        return lines
    say, y = ballot.say[shown:count], ballot.model.y[ballot.rows[shown:count]]
    if len(ballot.votes):
        totals = np.bincount(y, say)
        assert isinstance(ballot.split, Classes)
        each = [
            f"{num(totals[c])} for {ballot.split.name(c)}" for c in np.flatnonzero(totals).tolist()
        ]
        return [*lines, remark(f"The others weigh {', '.join(each)}.")]
    said = f"The other {count - shown} add up to {num(float(say @ y))}"
    weighted = f" once weighted, and weigh {num(float(say.sum()))}" * ballot.by_distance
    return [*lines, remark(f"{said}{weighted}.")]


def left_out(lesson: "Knn", now: Poll) -> int:
    """How many rows are as near as the k-th, but are not neighbours."""
    reach = now.distances[now.rows[-1]] * (1 + TIE)
    return int(np.count_nonzero(now.distances <= reach)) - now.k


def sentence(lesson: "Knn", step: Step[Poll]) -> str:
    now, rows = step.state, counted(len(lesson.rows.y), "training row")
    match step.label:
        case "store":
            return (
                f"Nothing is fitted: the model is the {bold(rows)}. The work starts with a "
                "new case."
            )
        case "measure":
            low, high = (bold(num(v, 3)) for v in (now.distances.min(), now.distances.max()))
            return (
                f"The new case is measured against all {rows}. Distances run from {low} to {high}."
            )
        case "nearest":
            reach = bold(num(now.distances[now.rows[-1]], 3))
            text = f"The {bold(now.k)} nearest rows are within {reach} of the new case."
            if now.k == 1:
                text = f"The nearest row is {reach} from the new case."
            if tied := left_out(lesson, now):
                left = counted(tied, "row" if lesson.shuffled else "later row")
                text += f" A {bold('tie')} at that distance leaves out {left}."
            return text
        case "vote" | "average":
            return verdict(lesson.ballot(now))
    start = f"With {bold(f'k = {now.k}')} the new case gets {bold(lesson.ballot(now).answer)}."
    if not lesson.regress:
        return f"{start} The model gets {lesson.errors[step.number]} wrong."
    scores, names = lesson.scores(step), {"train_r2": "training", "test_r2": "test"}
    fits = [f"{bold(num(scores[key], 3))} on {names[key]}" for key in names if key in scores]
    return f"{start} R² is {' and '.join(fits)} rows."


def sentences(lesson: "Knn") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        name = {"vary": "Compare", "done": "Result"}.get(step.label, step.label.capitalize())
        yield name + f" · k = {step.state.k}" * (len(step.state.rows) > 0), sentence(lesson, step)


def question(lesson: "Knn", before: Step[Poll], step: Step[Poll]) -> Question | None:
    now = step.state
    # With more features than are drawn, the nearest row cannot be told from a scatter plot.
    if step.label == "nearest" and (lesson.plane.d <= 2 or not lesson.plotted):
        rows = lesson.rows.train[now.distances <= now.distances.min() * (1 + TIE)]
        return Question(
            "pick",
            f"Click the training row that is {bold('nearest')} to the new case.",
            lesson.items()[rows].tolist(),
            f"It is {lesson.plane.row(rows[0])}"
            + ", among others as near." * (len(rows) > 1)
            + "." * (len(rows) == 1),
            [arithmetic.distance(lesson, rows[0], strong=True)],
        )
    if step.label not in ("vote", "average"):
        return None
    ballot = lesson.ballot(now)
    prompt = f"What will be {bold('predicted')} for the new case?"
    solution, lines = f"It gets {ballot.answer}.", ballot.lines()
    if step.label == "vote":
        return Question(
            "choice",
            prompt,
            [int(now.prediction)],
            solution,
            lines,
            options=lesson.data.classes,
            given=facts(ballot) * ballot.by_distance,
        )
    near, nearest = 0.01 * float(np.ptp(lesson.rows.y)), float(lesson.rows.y[now.rows[0]])
    wrong = [nearest] * (not np.isclose(nearest, now.prediction))
    return Question(
        "number",
        prompt,
        [now.prediction],
        solution,
        lines,
        [near],
        given=facts(ballot),
        wrong=wrong,
    )


def fitted(lesson: "Knn", step: Step[Poll]) -> list[Rows]:
    now, n = step.state, len(lesson.rows.y)
    model = [["The model", ""], ["training rows stored", f"{n:,}"], ["k", str(now.k)]]
    if not len(now.rows):
        return [model]
    ballot, rows = lesson.ballot(now), lesson.rows.train[now.rows].tolist()
    return [
        model,
        [["Neighbour of the new case", "distance", "weight", str(lesson.data.target)]]
        + [
            [
                lesson.plane.row(i),
                num(ballot.lengths[j], 5),
                num(ballot.say[j], 5),
                ballot.target(j),
            ]
            for j, i in enumerate(rows)
        ],
    ]


def remarks(lesson: "Knn") -> list[str]:
    notes = list[str]()
    if lesson.shuffled:
        said = "The table is sorted by class and ties abound, so a shuffle settles them."
        notes.append(Offer(said, "Take the earlier rows", {"shuffle": "false"}))
    if lesson.metric == "hamming" and lesson.plotted:
        notes.append("Hamming distance only asks whether two numbers are exactly equal.")
    if lesson.metric == "cosine" and not (lesson.query.any() and lesson.data.X.any(axis=1).all()):
        notes.append("A row of zeros has no direction; its cosine distance is taken as 1.")
    return notes
