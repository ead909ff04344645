"""t-SNE: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.tsne import EARLY, EXAGGERATION, Map
from stepmine.data.notes import warning
from stepmine.lessons.kit.tables import in_parts
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, fixed, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.features.tsne.lesson import Tsne


def sentences(lesson: "Tsne") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        now = step.state
        kl = bold(fixed(now.kl, 3))
        if step.label == "neighbours":
            low, high = (num(v, 2) for v in (now.sigmas.min(), now.sigmas.max()))
            yield (
                "Neighbours",
                "Each row gets a bell wide enough for about "
                f"{bold(num(lesson.params['perplexity']) + ' neighbours')}. Their σ runs "
                f"from {low} to {high}.",
            )
        elif step.label == "start":
            yield (
                "Start",
                "The rows are scattered at random, so the map tells nothing yet. It "
                f"diverges from the data by {kl}.",
            )
        elif step.label == "done":
            ours, theirs = (percent(lesson.kept(Y)) for Y in (now.Y, lesson.plane.exact.T))
            other = f"; PCA keeps {bold(theirs)}" * (lesson.plane.d > 2)
            yield (
                "Result",
                f"Of each row's {lesson.near.shape[1]} nearest, the map keeps "
                f"{bold(ours)}{other}. Its sizes and gaps mean little.",
            )
        elif now.round <= EARLY:
            yield (
                f"Round {now.round}",
                f"Neighbours attract {EXAGGERATION} times as strongly for now, which "
                f"gathers the clusters. The divergence is {kl}.",
            )
        else:
            yield (
                f"Round {now.round}",
                f"Neighbours attract, and all the others repel. The divergence is {kl}.",
            )


def question(lesson: "Tsne", before: Step[Map], step: Step[Map]) -> Question | None:
    if step.label != "move" or not before.state.round == EARLY < step.state.round:
        return None
    old, new = (float(np.ptp(s.state.Y, axis=0).max()) for s in (before, step))
    return Question(
        "choice",
        f"The attraction now drops to its true strength. Will the map {bold('spread or shrink')}?",
        [int(new < old)],
        f"Its width goes from {num(old, 3)} to {num(new, 3)}.",
        options=["Spread", "Shrink"],
    )


def fitted(lesson: "Tsne", step: Step[Map]) -> Sequence[Rows]:
    if step.label != "done":
        return []
    values = np.column_stack([step.state.Y, step.state.sigmas])
    return in_parts(
        ("The map", [lesson.plane.row(i) for i in range(len(values))], ["x", "y", "σ"], values)
    )


def notes(lesson: "Tsne") -> list[str]:
    notes = ["The map is enlarged to fill its panel at each step; its axes mean nothing."]
    notes += ["The colours are the classes, which t-SNE does not see."] * (
        lesson.data.y is not None
    )
    early = f"It ended within the first {EARLY} rounds, in which attraction is exaggerated."
    return notes + [warning(early)] * (lesson.params["rounds"] <= EARLY)
