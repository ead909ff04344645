"""Choosing k: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.elbow import Survey, cuts
from algos.parts.evaluation.metrics import SILHOUETTE_ROWS
from stepmine.data.notes import Offer, warning
from stepmine.lessons.clustering.elbow.picture import k_of
from stepmine.lessons.kit.clusters import letters
from stepmine.lessons.kit.tables import by_feature
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, fixed, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.clustering.elbow.lesson import Elbow


def sentences(lesson: "Elbow") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        heading = "Result" if step.label == "choose" else f"k = {k_of(step.state)} · {step.label}"
        yield heading, sentence(lesson, step)


def sentence(lesson: "Elbow", step: Step[Survey]) -> str:
    state, k = step.state, k_of(step.state)
    sse, shares = bold(num(state.within[-1], 5)), cuts(state.within)
    if step.label == "cluster" and k == 1:
        return (
            f"With {bold('one cluster')}, all the spread is within it: the SSE is the total, {sse}."
        )
    if step.label == "cluster":
        change = (
            f"falls by {bold(percent(shares[-1]))} to" if shares[-1] > 0 else "does not fall: it is"
        )
        between = percent(state.shown.between / state.total)
        return (
            f"With {bold(f'{k} clusters')} the SSE {change} {sse}. Of the total, {between} "
            "now lies between clusters."
        )
    best = bold(fixed(max(state.silhouettes), 3))
    if step.label == "score":
        leader = int(np.argmax(state.silhouettes)) + 2
        rank = "the best so far" if leader == k else f"and k = {leader} still leads with {best}"
        return f"The mean silhouette is {bold(fixed(state.silhouettes[-1], 3))}" + (
            f", {rank}."
            if k > 2
            else ": near 1 means well-separated clusters, near 0 overlapping ones."
        )
    peak = f"The silhouette peaks at {bold(f'k = {k}')}, with {best}."
    if state.bend is None:
        return f"The SSE shows {bold('no clear bend')} over these k. {peak}"
    cut, following = (fixed(100 * share, 0) for share in shares[state.bend - 2 : state.bend])
    return (
        f"The SSE bends most at {bold(f'k = {state.bend}')}, which cuts it by {cut}%; the "
        f"next cuts {following}%. {peak}"
    )


def question(lesson: "Elbow", before: Step[Survey], step: Step[Survey]) -> Question | None:
    state, k = step.state, k_of(step.state)
    if step.label != "score" or k < 3:
        return None
    old, new = state.silhouettes[-2:]
    return Question(
        "choice",
        f"Will the mean silhouette of these {k} clusters be {bold('higher')} than for {k - 1}?",
        [0 if new > old else 1],
        f"It goes from {fixed(old, 3)} to {fixed(new, 3)}.",
        options=["Higher", "Not higher"],
    )


def fitted(lesson: "Elbow", step: Step[Survey]) -> list[Rows]:
    state, k = step.state, k_of(step.state)
    columns = (
        [num(error, 5) for error in state.within],
        ["–", *(f"{fixed(100 * share, 1)}%" for share in cuts(state.within))],
        ["–", *(fixed(score, 4) for score in state.silhouettes), "–"],
    )
    by_k = [[str(i), *row] for i, row in enumerate(zip(*columns, strict=False), 1)]
    centroids = state.shown.clustering.centroids
    return [
        [["k", "SSE", "cut", "mean silhouette"], *by_k],
        *by_feature(f"Centroids for k = {k}", lesson.data, letters(k), centroids),
    ]


def remarks(lesson: "Elbow") -> list[str]:
    notes = list(lesson.plane.notes)
    if lesson.sampled:
        notes.append(f"Silhouettes come from {SILHOUETTE_ROWS:,} rows, sampled by cluster.")
    if (last := len(lesson.recording.result.within)) < lesson.params["max_k"]:
        notes.append(f"There are only {last} distinct rows, so k stops there.")
    return notes


def notes(lesson: "Elbow") -> list[str]:
    return [*remarks(lesson), *map(warning, troubles(lesson))]


def troubles(lesson: "Elbow") -> list[str]:
    result, found = lesson.recording.result, []
    if len(rises := np.flatnonzero(cuts(result.within) < 0)):
        text, more = f"The SSE rose at k = {rises[0] + 2}, a local optimum.", {"restarts": "50"}
        found.append(
            Offer(text, "Restart 50 times", more) if lesson.params["restarts"] < 50 else text
        )
    if max(result.silhouettes) < 0.5:
        found.append("No silhouette reaches 0.5: there may be no round, separate clusters.")
    if not result.shown.clustering.converged:
        found.append("Not converged: k-means ran out of rounds at the chosen k.")
    return found
