"""ROC and lift: the texts that no run changes."""

from stepmine.lessons.links import to_query
from stepmine.lessons.wording import About, Formulas, Preset, Text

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


FORMULAS: Formulas = {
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
    "given": (
        r"\text{positive if score} \geq t",
        "Lower t where a missed positive costs more than a false alarm, and raise it otherwise.",
    ),
}

TEXT = Text(
    title="ROC and lift",
    summary="Lower a threshold through the scores, and count what it catches and what it costs.",
    intro="Many models give each row a score, and you must choose how high is high enough to act "
    "on. A low threshold finds more of the true cases, but raises more false alarms. The ROC "
    "curve draws that trade for every threshold at once.",
    about=About(
        assumes="One class is the positive one, higher scores point to it, and the rows scored "
        "played no part in fitting. The curve judges their order, not their calibration.",
        costs="One sort of the scores, then one pass.",
        use="To choose a threshold, or to compare models before the costs of errors are known. "
        "With a rare class, read precision too: a low false positive rate can be many alarms.",
    ),
    presets=PRESETS,
    formulas=FORMULAS,
    vary="data.noise:1,2,3,5",
    also="F1 confusion matrix",
    order=1,
)
