"""Feature selection: the sums, as a student would write them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos.core.arrays import Ints
from algos.feature_selection import Choosing, information
from stepmine.data.table import counted
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from viz.scene import Line, Working
from viz.text import num

if TYPE_CHECKING:
    from stepmine.lessons.features.feature_selection.lesson import FeatureSelection


def latest_score(now: Choosing, j: int, sizes: Ints, forward: bool) -> list[Line]:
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


def explain(lesson: "FeatureSelection", i: int) -> Iterator[Working]:
    sizes = np.bincount(lesson.recording.result.fold)
    for step in lesson.recording.steps:
        lines = latest_score(step.state, i, sizes, lesson.forward)
        yield Working(f"feature {i + 1}: {lesson.data.names[i]}", lines)
