"""Co-clustering: what is said and asked at each step, and the model's tables."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.coclustering import CoClustering, mutual_information
from algos.core.params import excerpt
from stepmine.data.matrices import Counts
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.kit.clusters import out_of_rounds
from stepmine.lessons.kit.tables import OnDemand
from stepmine.lessons.lesson import Rows
from stepmine.lessons.matrices.coclustering.arithmetic import (
    MOVES,
    SCORED,
    SIDES,
    Counted,
    before_move,
    changed,
    cluster_name,
    is_one_way,
)
from stepmine.lessons.results import MAX_LISTED
from viz.scene import Question
from viz.text import bold, letter, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.matrices.coclustering.lesson import Coclustering


def members(counted: Counted, state: CoClustering, side: int) -> Rows:
    labels, shares = state.labels[side].tolist(), counted.joint.marginal[side].tolist()
    items = zip(counted.names[side], labels, shares, strict=True)
    head = [SIDES[side].capitalize(), "cluster", ("p(x)", "p(y)")[side]]
    return [head, *([excerpt(name, 50), cluster_name(side, j), num(p)] for name, j, p in items)]


def top_columns(counted: Counted, result: CoClustering) -> Rows:
    topics = counted.topics(result, MAX_LISTED, 8)
    if is_one_way(result):
        return [
            ["Row cluster", "top columns"],
            *([t.name, ", ".join(t.columns) or "–"] for t in topics),
        ]
    sizes = np.bincount(result.labels[1], minlength=result.table.shape[1])
    rows = [
        [t.name, f"{sizes[int(t.name) - 1]:,}", letter(t.row_cluster), ", ".join(t.columns)]
        for t in topics
    ]
    most = f": the {MAX_LISTED} that hold most information" * (len(sizes) > MAX_LISTED)
    return [[f"Column cluster{most}", "size", "goes with", "top columns"], *rows]


def compressed(state: CoClustering) -> Rows:
    head = ["Compressed table", *(str(c + 1) for c in range(state.table.shape[1]))]
    return [head, *([letter(g), *map(num, row)] for g, row in enumerate(state.table.tolist()))]


def measured(lesson: "Coclustering") -> bool:
    """Whether a column behind the counts holds fractions."""
    values = lesson.data.table.frame[lesson.data.columns].select_dtypes("number").to_numpy(float)
    return bool((values % 1 > 0).any())


def sentences(lesson: "Coclustering") -> Iterator[tuple[str, str]]:
    return ((heading(lesson, step), sentence(lesson, step)) for step in lesson.recording.steps)


def heading(lesson: "Coclustering", step: Step[CoClustering]) -> str:
    if step.label in ("sweep", "best"):
        return "Sweep" if step.label == "sweep" else "Best"
    run = f"Run {step.state.restart} · " * (lesson.params["restarts"] > 1)
    names = {"start": "Start", "converged": "Converged", "limit": "Stopped"}
    stage = names.get(step.label, f"Round {step.state.round} · {step.label}")
    return f"{run}{stage}"


def sentence(lesson: "Coclustering", step: Step[CoClustering]) -> str:
    state, loss = step.state, bold(f"{num(step.state.loss)} bits")
    (k, width), one_way = state.table.shape, is_one_way(state)
    columns = "no column clustering" if one_way else counted(width, "column cluster")
    share = lesson.precision(state)
    scored = "" if share is None else f" Precision is {bold(percent(share))}."
    match step.label:
        case "start":
            return (
                f"Start with {counted(k, 'row cluster')} and {columns}. Of the "
                f"{num(lesson.information)} bits that rows and columns share, the blocks "
                f"lose {loss}."
            )
        case "converged":
            kept = percent(1 - lesson.lost(state))
            return (
                f"Nothing moved. The loss is {loss}: the blocks keep {kept} of the "
                f"information.{scored}"
            )
        case "limit":
            return f"Stopped after {counted(state.round, 'round')} at a loss of {loss}.{scored}"
        case "sweep":
            return f"With {bold(columns)}, the best run loses {loss}.{scored}"
        case "best" if lesson.params["sweep"]:
            return f"The result is the one asked for: {columns}, losing {loss}.{scored}"
        case "best":
            run = bold(f"Run {state.restart} of {lesson.params['restarts']}")
            return f"{run} is kept: no other lost less than its {loss}.{scored}"

    side, noun = state.side, SIDES[state.side]
    moved = np.flatnonzero(changed(state))
    earlier = lesson.information - mutual_information(before_move(state).table)
    if not len(moved):
        return (
            f"{bold(f'No {noun} moves')}: none has a nearer prototype than its own. The loss "
            f"stays at {loss}."
        )
    change = f"falls from {num(earlier)} to" if num(earlier) != num(state.loss) else "is still"
    change = change if earlier > state.loss + 1e-12 else "is still"
    who = counted(len(moved), noun)
    if len(moved) == 1:
        who = lesson.counted.called(side, int(moved[0]))
        who = who[0].upper() + who[1:]
    if step.label == "refill":
        took = "the empty cluster" if len(moved) == 1 else "the empty clusters"
        return f"{bold(who)}, the worst fitted, restarted {took}. The loss {change} {loss}."
    to = f" in cluster {cluster_name(side, state.labels[side][moved[0]])}" * (len(moved) == 1)
    return f"{bold(who)} found a nearer prototype{to}. The loss {change} {loss}."


def question(
    lesson: "Coclustering", before: Step[CoClustering], step: Step[CoClustering]
) -> Question | None:
    state, side = step.state, step.state.side
    if step.label not in MOVES or state.round > 3 or state.table.shape[side] > 8:
        return None
    moved = np.flatnonzero(changed(state))
    costs = lesson.counted.costs(before.state, side)[moved]
    if not len(moved):
        return None
    least, second = np.sort(costs, axis=1)[:, :2].T
    if (second - least).max() < 1e-6:  # a tie has two right answers
        return None
    i = int(moved[(second - least).argmax()])
    new, who = int(state.labels[side][i]), lesson.counted.called(side, i)
    old = cluster_name(side, before.state.labels[side][i])
    return Question(
        "choice",
        f"Which prototype is nearest to {bold(who)}, now in cluster {old}?",
        [new],
        f"It moves to cluster {cluster_name(side, new)}, with the least KL divergence.",
        lesson.counted.divergences(before.state, side, i, new),
        options=[cluster_name(side, j) for j in range(state.table.shape[side])],
    )


def fitted(lesson: "Coclustering", step: Step[CoClustering]) -> Sequence[Rows]:
    """All that q(x, y) is rebuilt from, after each cluster's most telling columns."""
    counted, state = lesson.counted, step.state

    def write(at: int) -> Rows:
        if at == 0:
            return top_columns(counted, state)
        if at == 1:
            table = compressed(state)
            return table if state.table.shape[1] <= 8 else [*map(list, zip(*table, strict=True))]
        return members(counted, state, 3 - at)

    return OnDemand(4, write)


def notes(lesson: "Coclustering") -> list[str]:
    (n, m), notes = lesson.counted.matrix.shape, lesson.blocks.notes()
    if empty := len(lesson.data.held(Counts).rows) - n:
        notes.append(f"No cluster for {counted(empty, 'row')} without any counts.")
    if empty := len(lesson.data.held(Counts).columns) - m:
        notes.append(f"Left out {counted(empty, 'column')} without any counts.")
    if lesson.params["column_clusters"] >= m and not lesson.params["one_way"]:
        notes.append(f"With only {counted(m, 'column')}, each stays on its own (one-way).")
    if lesson.params["one_way"] and lesson.params["column_start"]:
        notes.append("One-way clustering does not use the columns' typed start.")
    if lesson.data.columns and measured(lesson):
        notes.append(
            "These numbers are not whole, but are read as counts: rows are compared by "
            "their proportions."
        )
    if n > SCORED and len(lesson.data.classes) < 2:
        notes.append(f"The silhouette is worked out on a sample of {SCORED:,} rows.")
    sorted_only = (
        "Columns are not clustered: each is just drawn by the row cluster that favours it."
    )
    result = lesson.recording.result
    notes += [sorted_only] * is_one_way(result)
    text = f"Not converged: something still moved in round {result.round}, the last allowed."
    stopped = out_of_rounds(text, result.round, 300 if result.round < 300 else 1000)
    alike = "Every row has the same proportions, so the clusters are arbitrary."
    wrong = [stopped] * (not result.converged) + [alike] * (lesson.information < 1e-12)
    return [*notes, *map(warning, wrong)]
