"""A ROC curve, its area and one confusion matrix, from ten scores."""

import numpy as np
from numpy.random import Generator

from stepmine.lessons.evaluation.roc.arithmetic import area, rates, threshold, written
from stepmine.lessons.evaluation.roc.lesson import Roc
from stepmine.worksheets.answers import results
from stepmine.worksheets.paper import Part, Sheet, typed_link
from viz.text import bold, num, percent


def exercise(rng: Generator) -> dict[str, str]:
    scores = rng.choice(19, 10, replace=False) + 1
    positive = (scores + rng.normal(0, 6, 10)).argsort().argsort() >= 5
    rows = zip(scores.tolist(), np.where(positive, "yes", "no"), strict=True)
    return typed_link(["score", "class"], rows) | {"target": "class", "scores": "column"}


def sheet(lesson: Roc) -> Sheet:
    sweep, data = lesson.sweep, lesson.data
    cuts = range(1, len(sweep.scores) + 1)
    given = [
        ["row", *map(str, lesson.items())],
        ["score", *(written(sweep, score) for score in lesson.scores)],
        [str(data.target), *(data.classes[c] for c in lesson.y[lesson.scored])],
    ]
    table = [["score ≥", "TP", "FP", "false positive rate", "true positive rate", "accuracy"]]
    for cut in cuts:
        at = sweep.at(cut)
        values = (at.tp, at.fp, at.false_rate, at.recall, at.accuracy)
        table.append([threshold(sweep, cut), *(num(value, 3) for value in values)])

    asked = cuts[max(len(cuts) * 2 // 5 - 1, 0)]
    counts, level = sweep.at(asked), threshold(sweep, asked)
    matrix = [
        ["", "called positive", "called negative"],
        ["is positive", str(counts.tp), str(counts.fn)],
        ["is negative", str(counts.fp), str(counts.tn)],
    ]
    lines = [rates(counts)[name] for name in ("precision", "recall", "f1", "lift")]
    best = f"score ≥ {threshold(sweep, sweep.best)}" if sweep.best else "calling none positive"
    gains = sweep.tp - sweep.fp
    return Sheet(
        [
            f"The positive class is “{data.classes[lesson.c]}”. A row is called positive if its "
            "score is at or above the threshold.",
            given,
        ],
        [
            "With each score as the threshold, find the false and true positive rates. Draw the "
            "ROC curve.",
            "Work out the area under it.",
            f"For the threshold {level}, give the confusion matrix, precision, recall, F1 and "
            "lift.",
            "Which threshold is the most accurate? Of equals, take the highest.",
        ],
        [
            Part("The curve, from (0, 0)", [table]),
            Part(
                "The area",
                [
                    "Count the pairs of a positive and a negative in which the positive scores "
                    "higher; a tie counts half.",
                    area(lesson),
                ],
            ),
            Part(f"At {level}", [matrix, *lines]),
            Part("The most accurate", [f"{bold(best)}: {percent(sweep.at(sweep.best).accuracy)}."]),
        ],
        bool(0.6 <= sweep.auc <= 0.92 and (gains == gains.max()).sum() == 1),
        {
            **results([area(lesson), *lines]),
            "most accurate threshold": float(sweep.scores[max(sweep.best - 1, 0)]),
        },
    )
