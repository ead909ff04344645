"""Thresholds as they are printed, the rates at one, and the tables of counts."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_FLOOR, Context
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.core.params import spell
from algos.roc import Confusion, Cut, Sweep
from stepmine.data.table import counted
from stepmine.lessons.evaluation.table_terms import row_name
from stepmine.lessons.kit.arithmetic import remark, worked
from stepmine.lessons.kit.models import joined
from stepmine.lessons.lesson import Rows
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.evaluation.roc.lesson import Roc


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


def level(lesson: "Roc", step: Step[Cut]) -> str:
    """The step's threshold, or nothing while it is above every score."""
    if step.label == "given":
        return spell(lesson.params["threshold"]).replace("-", "−")
    return threshold(lesson.sweep, step.state.cut) if step.state.cut else ""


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


def area(lesson: "Roc") -> Line:
    P, N = int(lesson.sweep.tp[-1]), int(lesson.sweep.fp[-1])
    won = num(round(2 * lesson.sweep.auc * P * N) / 2, 14)
    return worked("AUC", f"{won} / ({P} × {N})", lesson.sweep.auc, strong=True)


def explain(lesson: "Roc", i: int) -> Iterator[Working]:
    score, positive, ring = lesson.scores[i], bool(lesson.positive[i]), [lesson.board.ring(i)]
    kind, other = ("positive", "negative") if positive else ("negative", "positive")
    title = (
        f"{row_name(lesson.data, lesson.scored[i])}: {kind}, score {written(lesson.sweep, score)}"
    )
    for step in lesson.recording.steps:
        cut, counts = step.state
        called = bool(cut and score >= lesson.sweep.scores[cut - 1])
        cell = f"{str(called == positive).lower()} {'positive' if called else 'negative'}"
        test = "The threshold is above every score"
        if level(lesson, step):
            sign = "≥" if called else "<"
            test = f"{written(lesson.sweep, score)} {sign} {level(lesson, step)}"
        lines, found = [remark(f"{test}: a {cell}.")], rates(counts)
        if step.label == "area":
            others = lesson.scores[lesson.positive != positive]
            won = int((others < score if positive else others > score).sum())
            tied = int((others == score).sum())
            side = "above" if positive else "below"
            lines = [
                remark(f"It is {side} {counted(won, other)}, and tied with {tied:,}."),
                worked("its pairs in order", f"{won} + {tied} / 2", won + tied / 2),
                remark(f"Summed over every {kind}, as a share of all pairs:"),
                area(lesson),
            ]
        else:
            first = "false" if step.label == "lower" else "accuracy"
            names = ("recall", first, "precision", "f1", "lift")
            lines += [found[name] for name in names if name in found]
        yield Working(title, lines, ring)


def fitted(lesson: "Roc", step: Step[Cut]) -> Sequence[Rows]:
    return joined(count_tables(lesson, step), lesson.scorer)


def count_tables(lesson: "Roc", step: Step[Cut]) -> list[Rows]:
    """The confusion matrix; once the sweep is over, the counts at each of its stops too."""
    (tp, fp, fn, tn), at_least = step.state.counts, level(lesson, step)
    title = f"Score ≥ {at_least}" if at_least else "Above every score"
    matrix = [
        [title, "called positive", "called negative"],
        ["positive", f"{tp:,}", f"{fn:,}"],
        ["negative", f"{fp:,}", f"{tn:,}"],
    ]
    if step.label in ("rank", "lower"):
        return [matrix]
    stops = (kept.state for kept in lesson.recording.steps if kept.label == "lower")
    rows = (
        [threshold(lesson.sweep, at), f"{c.tp:,}", f"{c.fp:,}", num(c.recall), num(c.false_rate)]
        for at, c in stops
    )
    return [matrix, [["Threshold", "TP", "FP", "recall", "false positive rate"], *rows]]
