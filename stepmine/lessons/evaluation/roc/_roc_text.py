"""The ROC lesson's presets, formulas and arithmetic."""

from decimal import ROUND_FLOOR, Context

import numpy as np

from algos import Step
from algos.roc import Confusion, Cut, Sweep
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.links import to_query
from stepmine.lessons.text import Preset
from viz.scene import Line
from viz.text import bold, num, percent

# Fawcett (2006), An introduction to ROC analysis, figure 3.
SCORES = ".9 .8 .7 .6 .55 .54 .53 .52 .51 .505 .4 .39 .38 .37 .36 .35 .34 .33 .3 .1"
CLASSES = "ppnpppnnpnpnpnnnpnpn"
TABLE = "score,class\n" + "".join(
    f"0{score},{name}\n" for score, name in zip(SCORES.split(), CLASSES, strict=True)
)

PRESETS = {
    "works": Preset(
        "A useful ranking",
        "Most positives score above most negatives, so the curve hugs the top left corner.",
        "data=moons&rows=200&data.noise=3&stops=100&model=logistic",
    ),
    "rare": Preset(
        "Accuracy misleads",
        "One row in nine is positive. Calling every row negative is 89% accurate and finds none; "
        "no threshold is much more accurate, although the ranking is good.",
        "data=unequal&rows=600&data.classes=2&data.noise=3&model=logistic",
    ),
    "textbook": Preset(
        "Fawcett's twenty scores",
        "From a score column: the area is 0.68, and the best accuracy is 70%, at 0.54, not 0.5.",
        to_query({"data": "typed", "data.table": TABLE, "target": "class", "scores": "column"}),
    ),
    "chance": Preset(
        "No better than chance",
        "The classes are pure noise: the curve follows the diagonal, and the area is near 0.5.",
        "data=uniform&rows=1000&model=knn&model.k=15",
    ),
}

FORMULAS: dict[str, tuple[str, ...]] = {
    "rank": (
        r"\text{call } x \text{ positive if } s(x) \ge t",
        "Only the order of the scores matters, so they need not be probabilities.",
    ),
    "lower": (
        r"\text{recall} = \frac{TP}{TP + FN} \quad \text{FPR} = \frac{FP}{FP + TN}",
        r"\text{precision} = \frac{TP}{TP + FP}",
        "F1 is the harmonic mean of precision and recall. Gain is recall against the share of rows "
        "called positive, and lift is gain over that share.",
    ),
    "area": (
        r"\text{AUC} = P(s_+ > s_-) + \frac{1}{2} P(s_+ = s_-)",
        "The chance that a random positive outscores a random negative; a tie counts half.",
    ),
    "best": (
        r"\text{accuracy} = \frac{TP + TN}{TP + FP + FN + TN}",
        "Accuracy weighs both errors alike. A threshold chosen on these rows flatters itself here.",
    ),
}


def written(sweep: Sweep, score: float) -> str:
    """Rounded down, but not to the next score, so that "score ≥ this" takes the same rows."""
    rising = sweep.scores[::-1]
    at = int(np.searchsorted(rising, score))
    for digits in range(3, 17):
        decimal = Context(digits, ROUND_FLOOR).create_decimal(repr(float(score)))
        short = float(decimal)
        if short > rising[at - 1] if at else len(rising) == 1 or score - short < rising[1] - score:
            nines = 1 - 1e-6 <= short < 1  # too many to count by eye
            return f"1 − {num(float(1 - decimal), digits - 5)}" if nines else num(short, digits)
    return num(score, 17)


def threshold(sweep: Sweep, cut: int) -> str:
    return written(sweep, sweep.scores[cut - 1])


def sentence(sweep: Sweep, before: Cut, step: Step[Cut]) -> str:
    cut, now = step.state
    none = percent(sweep.at(0).accuracy)
    if step.label == "rank":
        return (
            f"Rank {counted(now.fn, 'positive')} and {counted(now.tn, 'negative')}. Calling "
            f"them all negative is already {bold(none)} accurate, and finds no positive."
        )
    if step.label == "area":
        tied = (np.diff(sweep.tp) * np.diff(sweep.fp)).any()
        return (
            f"The area under the curve is {bold(num(sweep.auc, 3))}: the chance that a "
            "random positive outscores a random "
            f"negative{', a tie counting half' if tied else ''}. "
            "Guessing gets 0.5."
        )
    if step.label == "best" and not cut:
        return f"No threshold is more accurate than calling every row negative: {bold(none)}."
    if step.label == "best":
        return (
            f"Accuracy peaks at {bold(percent(now.accuracy))}, for scores ≥ "
            f"{threshold(sweep, cut)}, with recall {percent(now.recall)}. Calling every row "
            f"negative gets {none}."
        )
    up, right = now.tp - before.counts.tp, now.fp - before.counts.fp
    crossed = [f"{counted(up, 'positive')} (up)"] * (up > 0)
    crossed += [f"{counted(right, 'negative')} (across)"] * (right > 0)
    return (
        f"The threshold takes in {bold(' and '.join(crossed))}. Recall "
        f"{percent(now.recall)}, precision {percent(now.precision or 0)}, F1 {num(now.f1, 2)}, "
        f"accuracy {percent(now.accuracy)}."
    )


def rates(counts: Confusion) -> dict[str, Line]:
    tp, fp, fn, tn = counts
    lines = {
        "accuracy": worked("accuracy", f"({tp} + {tn}) / {sum(counts)}", counts.accuracy),
        "recall": worked("recall", f"{tp} / ({tp} + {fn})", counts.recall),
        "false": worked("false positive rate", f"{fp} / ({fp} + {tn})", counts.false_rate),
        "precision": remark("Precision and lift are undefined: no row is called positive."),
        "f1": worked("F1", f"2 × {tp} / (2 × {tp} + {fp} + {fn})", counts.f1),
    }
    if counts.precision is not None:
        lines["precision"] = worked("precision", f"{tp} / ({tp} + {fp})", counts.precision)
        lift = counts.precision * sum(counts) / (tp + fn)
        lines["lift"] = worked("lift", f"({tp} / {tp + fp}) / ({tp + fn} / {sum(counts)})", lift)
    return lines
