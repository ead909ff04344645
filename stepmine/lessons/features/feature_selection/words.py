"""Feature selection: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np

from algos import Step
from algos.core.arrays import Floats
from algos.feature_selection import Choosing, information
from stepmine.data.table import counted
from stepmine.lessons.kit.models import with_model
from stepmine.lessons.lesson import Rows
from viz.names import short
from viz.scene import Question
from viz.text import bold, fixed, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.features.feature_selection.lesson import FeatureSelection


def best(trial: Floats) -> float:
    return float(np.nanmax(trial.mean(axis=1)))


def heading(step: Step[Choosing]) -> str:
    now = step.state
    return {
        "start": "Start",
        "score": "Filter · score",
        "rank": "Filter · rank",
        "try": f"Round {len(now.trials)} · try",
        "change": f"Round {len(now.trials)} · choose",
        "inside": f"Selecting inside · fold {len(now.inside)}",
        "outside": "Mistake: selecting outside the folds",
        "done": "Result",
    }[step.label]


def sentence(lesson: "FeatureSelection", step: Step[Choosing]) -> str:
    now, count = step.state, int(step.state.chosen.sum())
    names, forward, tested = lesson.data.names, lesson.forward, lesson.tested

    def called(j: SupportsIndex) -> str:
        return bold(short(names[j], 40, names))

    match step.label:
        case "start":
            none = "None is chosen yet." if forward else "The search starts with all of them."
            return f"The model could use {bold(counted(len(names), 'feature'))}. {none}"
        case "score":
            assert now.entropies is not None
            bits = information(now.entropies)
            return (
                f"Each feature is scored alone. {called(bits.argmax())} tells most about "
                f"the class: {bold(num(bits.max(), 2) + ' bits')}."
            )
        case "rank":
            r = lesson.alike()
            alike = "" if r is None else f" The top two have a correlation of {bold(fixed(r, 2))}."
            return f"The filter keeps the best {bold(count)}, overlap or not.{alike}"
        case "try":
            scores = now.trials[-1].mean(axis=1)
            return (
                f"Each feature {'not yet chosen is added' if forward else 'left is dropped'} "
                "in turn. "
                f"Cross-validation gives from {percent(np.nanmin(scores))} to "
                f"{bold(percent(np.nanmax(scores)))}."
            )
        case "change":
            score = best(now.trials[-1])
            tied = np.count_nonzero(now.trials[-1].mean(axis=1) > score - 1e-12) > 1
            return (
                f"{called(now.changed[-1])} is {'added' if forward else 'dropped'}"
                f"{', in a tie' * bool(tied)}. With {counted(count, 'feature')} the search scores "
                f"{bold(percent(score))}."
            )
        case "inside":
            same = int((now.picks[-1] & now.chosen).sum())
            return (
                f"Selecting without fold {len(now.inside)} picks "
                f"{bold(f'{same} of the same {count}')}. "
                f"Its choice gets {bold(percent(now.inside[-1]))} of that fold right."
            )
        case "outside":
            assert now.outside is not None
            return (
                "Folds that helped to pick the features report "
                f"{bold(percent(now.outside.mean()))}. "
                f"Selecting inside each fold gave {bold(percent(float(np.mean(now.inside))))}."
            )
    kept = bold(counted(count, "feature"))
    if tested and count == len(names):
        return (
            f"No feature is dropped. The model gets {bold(percent(tested['chosen']))} of the "
            "test rows right."
        )
    if tested:
        return (
            f"With {kept} the model gets {bold(percent(tested['chosen']))} of the test rows "
            f"right; with all {len(names)}, {bold(percent(tested['all']))}."
        )
    if now.inside:
        return (
            f"The model keeps {kept}. The fair estimate is "
            f"{bold(percent(float(np.mean(now.inside))))} right."
        )
    return f"The model keeps {kept}. To judge it, hold out test rows or select inside folds."


def scores_table(now: Choosing, names: list[str], forward: bool) -> Rows:
    """Every feature's scores so far."""
    columns = {"chosen": ["yes" if chosen else "no" for chosen in now.chosen]}
    if now.entropies is not None:
        columns["information, bits"] = [num(bits) for bits in information(now.entropies)]
    for t, trial in enumerate(now.trials):
        scores = ["–" if np.isnan(s) else percent(s) for s in trial.mean(axis=1).round(12)]
        columns[f"round {t + 1}, {'with' if forward else 'without'} it"] = scores
    if now.picks:
        columns["folds that pick it"] = [str(times) for times in np.sum(now.picks, axis=0)]
    return [["Feature", *columns], *map(list, zip(names, *columns.values(), strict=True))]


def sentences(lesson: "FeatureSelection") -> Iterator[tuple[str, str]]:
    return ((heading(step), sentence(lesson, step)) for step in lesson.recording.steps)


def question(
    lesson: "FeatureSelection", before: Step[Choosing], step: Step[Choosing]
) -> Question | None:
    now = step.state
    if step.label == "score" and now.entropies is not None:
        merit, prompt = information(now.entropies), f"tells {bold('most about the class')}"
    elif step.label == "try":
        merit = np.nan_to_num(now.trials[-1].mean(axis=1), nan=-1)
        prompt = f"will be {bold('added' if lesson.forward else 'dropped')} next"
    else:
        return None
    best = np.flatnonzero(merit >= merit.max() - 1e-12)
    if best[0] not in lesson.board.ranked:
        return None
    tie = ", in a tie" * (len(best) > 1)
    solution = f"“{lesson.data.names[best[0]]}” scores best{tie}."
    return Question(
        "pick", f"Click the dot of the feature that {prompt}.", (best + 1).tolist(), solution
    )


def fitted(lesson: "FeatureSelection", step: Step[Choosing]) -> Sequence[Rows]:
    table = scores_table(step.state, lesson.data.names, lesson.forward)
    return with_model([table], lesson.refitted if step.label == "done" else None)
