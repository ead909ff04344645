"""Feature selection's sentences, formulas and arithmetic."""

from collections.abc import Mapping
from typing import SupportsIndex

import numpy as np

from algos import Step
from algos.core.arrays import Floats, Ints
from algos.feature_selection import Choosing, information
from algos.parts.evaluation.selection_columns import BINS
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.lessons.lesson import Rows
from viz.names import short
from viz.scene import Line
from viz.text import bold, fixed, num, percent

FILTER = (
    r"I(x; y) = H(x) + H(y) - H(x, y)",
    "The bits that a feature tells about the class y; no other feature is looked at. Numbers are "
    f"cut into {BINS} bins of about equal counts, and gaps form another.",
)
SEARCH = (
    r"CV(S) = \frac{1}{k} \sum_f \text{accuracy}_f(S)",
    "Fold f is scored by a model that is prepared and fitted on the other folds, and reads only "
    "the features S.",
)
FORMULAS = {
    "start": (r"|S| = m", "The aim is a set S of m features that predicts new rows well."),
    "score": FILTER,
    "rank": FILTER,
    "try": SEARCH,
    "change": (r"j = \arg\max_j CV(S \pm j)", "The best single change is made, and never undone."),
    "inside": (
        r"\frac{1}{k} \sum_f \text{accuracy}_f(S_{-f})",
        "Fair: each fold is scored on features that were chosen without it.",
    ),
    "outside": (
        r"\frac{1}{k} \sum_f \text{accuracy}_f(S)",
        "A mistake: S was chosen with every fold's classes in view.",
    ),
    "done": (r"\hat{y} = h(x_S)", "Test rows had no part in choosing S or in fitting h."),
}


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


def sentence(
    step: Step[Choosing],
    names: list[str],
    forward: bool,
    tested: Mapping[str, float],
    r: float | None,
) -> str:
    """`r` is the correlation of the first two features chosen."""
    now, count = step.state, int(step.state.chosen.sum())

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


def arithmetic(now: Choosing, j: int, sizes: Ints, forward: bool) -> list[Line]:
    """Feature j's latest score. `sizes` are the folds'."""
    lines = [remark("It is among the chosen." if now.chosen[j] else "It is not among the chosen.")]
    if now.entropies is not None:
        (own, classes, both), bits = now.entropies[j], information(now.entropies)[j]
        text = checkable(lambda d: f"{num(own, d)} + {num(classes, d)} − {num(both, d)}", bits)
        lines += [
            remark("H(its bins) + H(class) − H(both):"),
            worked("bits", text, bits, strong=True),
        ]
    elif tried := [t for t, trial in enumerate(now.trials) if not np.isnan(trial[j, 0])]:
        scores = now.trials[tried[-1]][j]
        shares = " + ".join(f"{round(s * n)}/{n}" for s, n in zip(scores, sizes, strict=True))
        lines += [
            remark(
                f"Round {tried[-1] + 1}: right in each fold, {'with' if forward else 'without'} it:"
            ),
            worked("score", f"({shares}) / {len(sizes)}", scores.mean(), strong=True),
        ]
    if now.picks:
        times = sum(bool(pick[j]) for pick in now.picks)
        lines.append(remark(f"Picked in {times} of {counted(len(now.picks), 'fold')}."))
    return lines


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
