"""Agglomerative: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.agglomerative import lance_williams
from algos.core.arrays import Ints
from algos.parts.clusters.merging import ONE_BY_ONE
from stepmine.data.notes import Offer, warning
from stepmine.data.table import counted
from stepmine.lessons.hierarchies.agglomerative.arithmetic import MAX_TABLED, State
from stepmine.lessons.lesson import Rows
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.hierarchies.agglomerative.lesson import Agglomerative


LINKAGES = {
    "single": (
        r"d(A, B) = \min_{a \in A, \, b \in B} d(a, b)",
        "One close pair is enough, so clusters can grow in chains.",
    ),
    "complete": (
        r"d(A, B) = \max_{a \in A, \, b \in B} d(a, b)",
        "Every pair must be close, so wide clusters form late.",
    ),
    "average": (
        r"d(A, B) = \frac{1}{|A| |B|} \sum_{a \in A} \sum_{b \in B} d(a, b)",
        "Every pair counts equally. This is also called UPGMA.",
    ),
    "ward": (
        r"d(A, B) = \sqrt{\frac{2 |A| |B|}{|A| + |B|}} \, \|\bar{a} - \bar{b}\|",
        "On this scale, which is SciPy's, a merge raises the SSE by d²/2.",
    ),
}
MEASURES = {
    "single": "their nearest points are {} apart",
    "complete": "their farthest points are {} apart",
    "average": "their points are {} apart on average",
    "ward": "their Ward distance is {}",
}


def sentences(lesson: "Agglomerative") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        merge = f"Merge {lesson.n - step.state.clusters:,} of {lesson.n - 1:,}"
        heading = merge if step.label == "merge" else step.label.capitalize()
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "Agglomerative", before: Step[State], step: Step[State]) -> str:
    k, height = step.state.clusters, bold(num(step.state.height))
    if step.label == "start":
        return f"Each of the {bold(f'{k:,} points')} starts as a cluster of its own."
    if step.label == "cut" and lesson.tied():
        return f"Merges tie at {height}, so the last are undone to leave {bold(f'{k:,} clusters')}."
    if step.label == "cut":
        return (
            f"{'Your' if step.edited else 'A'} cut at height {height} leaves "
            f"{bold(counted(k, 'cluster'))}. Drag it up for fewer, down for more."
        )
    if (merges := before.state.clusters - k) > 1:
        return (
            f"{bold(f'{merges:,} merges')}, each of the closest two clusters, leave "
            f"{k:,}. The last is at height {height}."
        )
    A, B = lesson.view.tree.branches(k - 1)
    why = "they are {} apart" if len(A) == 1 else MEASURES[lesson.linkage]
    a, b = (bold(lesson.ruler.called(rows)) for rows in (A, B))
    return f"The closest two, {a} and {b}, merge: {why.format(height)}."


def formulas(lesson: "Agglomerative") -> Formulas:
    start = (r"d(a, b) = \sqrt{\sum_f (a_f - b_f)^2}", "Euclidean distance over all features.")
    given = (r"d(a, b) = D_{ab}", "Similarities are subtracted from the largest one.")
    return {
        "start": start if lesson.ruler.matrix is None else given,
        "merge": LINKAGES[lesson.linkage],
        "cut": (
            r"k = 1 + \text{merges above the cut}",
            "A long stretch of height with no merge in it is a natural place to cut.",
        ),
    }


def question(lesson: "Agglomerative", before: Step[State], step: Step[State]) -> Question | None:
    k, tree, ruler = step.state.clusters, lesson.view.tree, lesson.ruler
    if step.label != "merge" or before.state.clusters != k + 1 or k >= MAX_TABLED:
        return None
    A, B = tree.branches(k - 1)
    height, lines = step.state.height, ruler.written(A, B, lesson.gap(k - 1))
    solution = f"The closest are {ruler.called(A)} and {ruler.called(B)}, at {num(height)}."
    if k <= 2:
        return updated(lesson, A, B) if k == 2 and lesson.n <= MAX_TABLED else None
    labels = tree.labels(k + 1)
    table = ruler.table([np.flatnonzero(labels == j) for j in range(k + 1)])
    np.fill_diagonal(table, np.inf)
    closest = table.min(axis=0) <= table.min() * (1 + 1e-9)  # a tie is just as right
    prompt = f"Click a point in either of the two clusters that {bold('merge next')}."
    return Question("pick", prompt, lesson.items()[closest[labels]].tolist(), solution, lines)


def updated(lesson: "Agglomerative", A: Ints, B: Ints) -> Question | None:
    """The last three clusters become two. The options are what each linkage would give."""
    ruler, both = lesson.ruler, np.concatenate([A, B])
    rest = np.setdiff1d(np.arange(lesson.n), both)
    (_, gap, _), _, (to_a, to_b, _) = ruler.table([A, B, rest])
    known = (to_a, to_b, gap, len(A), len(B), np.array(len(rest), float))
    right = float(lance_williams(lesson.linkage, *known))
    values = (float(lance_williams(name, *known)) for name in MEASURES)
    others = (v for v in values if abs(v - right) > 0.02 * right)  # the table has three digits
    options = list(dict.fromkeys(num(value, 3) for value in sorted([right, *others])))
    if len(options) < 2:
        return None
    return Question(
        "choice",
        f"Next, {ruler.called(A)} and {ruler.called(B)} merge. With this linkage, "
        f"{bold('how far')} will their cluster be from {ruler.called(rest)}?",
        [options.index(num(right, 3))],
        f"After the merge, {MEASURES[lesson.linkage].format(num(right, 3))}.",
        ruler.written(both, rest, ruler.gap(both, rest)),
        options=options,
    )


def fitted(lesson: "Agglomerative", step: Step[State]) -> list[Rows]:
    made = lesson.n - (1 if step.label == "cut" else step.state.clusters)
    return [lesson.merge_table[: 1 + made]]


def notes(lesson: "Agglomerative") -> list[str]:
    batched = f"Until {ONE_BY_ONE} clusters are left, a step shows several merges."
    mimic = "The points only mimic the distances (classical scaling); merges use the matrix."
    ward = "Ward's heights measure SSE only if the matrix holds Euclidean distances."
    tie = "The cut falls between merges of equal height, so the row order decides the clusters."
    why = "Ward's linkage is used: on many rows, the others often cut off only stray points."
    given, is_ward = lesson.ruler.matrix is not None, lesson.linkage == "ward"
    offer = Offer(why, "Use average linkage", {"linkage": "average"})
    return [
        *[offer if is_ward else "Average linkage is used."]
        * (lesson.settings["linkage"] == "auto"),
        *lesson.plane.notes,
        *[mimic] * given,
        *[batched] * (lesson.n > ONE_BY_ONE + 1),
        *[warning(ward)] * (given and is_ward),
        *[warning(tie)] * lesson.tied(),
    ]
