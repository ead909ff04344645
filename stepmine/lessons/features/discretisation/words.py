"""Discretisation: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.discretisation import Binning
from stepmine.data.table import counted
from stepmine.lessons.features.discretisation import arithmetic
from stepmine.lessons.lesson import Rows
from stepmine.lessons.questions import away_from
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.features.discretisation.lesson import Discretisation


def sentences(lesson: "Discretisation") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        heading = f"Cut {len(step.state.cuts)}" if step.label == "cut" else step.label.capitalize()
        yield heading, sentence(lesson, step)


def sentence(lesson: "Discretisation", step: Step[Binning]) -> str:
    state, n, count = step.state, len(lesson.x), lesson.params["count"]
    low, high = lesson.sorted[[0, -1]]
    if step.label == "sort":
        plan = {
            "width": (
                f"Each of {count} bins will be {bold(lesson.value((high - low) / count))} wide."
            ),
            "frequency": f"Each of {count} bins should hold about {bold(num(n / count, 3))}.",
            "typed": "The cuts go where you typed.",
        }
        return (
            f"The {n:,} values run from {bold(lesson.value(low))} to {bold(lesson.value(high))}. "
            f"{plan[lesson.method]}"
        )
    if step.label == "replace":
        return (
            f"Each value becomes its bin's number, or its {bold('mean')} as here. The means "
            f"keep {bold(percent(state.kept))} of the variance."
        )
    j, size = len(state.cuts), int(state.sizes[-2])
    rest = f" The last bin takes the other {state.sizes[-1]:,}." * lesson.is_whole(step)
    holds = f"{bold(counted(size, 'value'))}, {percent(size / n)}" if size else bold("no value")
    return (
        f"A cut at {bold(lesson.value(state.cuts[-1]))} closes bin {j}, which holds {holds}.{rest}"
    )


def formulas(lesson: "Discretisation") -> Formulas:
    cut = {
        "width": (
            r"c_j = \min + j \cdot \frac{\max - \min}{b}",
            "With b bins, only the two extreme values decide the cuts. A value on a cut "
            "goes below it.",
        ),
        "frequency": (
            r"m = \lceil j n / b \rceil \quad c_j = \frac{x_{(m)} + x_{\text{next}}}{2}",
            "With b bins, cut j lies halfway from the m-th smallest value to the next "
            "different one, so equal values stay together.",
        ),
        "typed": (r"c_{j-1} < x \le c_j", "Bin j reaches up to cut j, and includes it."),
    }
    return {
        "sort": (r"x_{(1)} \le x_{(2)} \le \dots \le x_{(n)}", "The values, in rising order."),
        "cut": cut[lesson.method],
        "replace": (
            r"\text{kept} = 1 - \frac{\sum_i (x_i - \bar{x}_{\text{bin}(i)})^2}{\sum_i (x_i "
            r"- \bar{x})^2}",
            "Differences within a bin are lost; those between bins are kept.",
        ),
    }


def question(
    lesson: "Discretisation", before: Step[Binning], step: Step[Binning]
) -> Question | None:
    state = step.state
    if step.label == "replace":
        j = int(state.sizes.argmax())
        answer, line, what = (
            state.means[j],
            arithmetic.averaged(lesson, state, j),
            f"the mean of bin {j + 1}",
        )
    elif step.label == "cut" and lesson.method != "typed":
        answer, line, what = (
            state.cuts[-1],
            arithmetic.placed(lesson, state),
            f"cut {len(state.cuts)}",
        )
    else:
        return None
    prompt = f"Click on the histogram where {bold(what)} will be."
    reach = 0.04 * float(np.ptp(lesson.x))
    solution = f"It is at {lesson.value(answer)}."
    question = Question("place", prompt, [answer, 0.5], solution, [line], [reach])
    return away_from(question, before.state.cuts[:, None].tolist() * (step.label == "cut"))


def fitted(lesson: "Discretisation", step: Step[Binning]) -> list[Rows]:
    state = step.state
    bins = zip(lesson.ranges(state.cuts), state.sizes.tolist(), state.means, strict=True)
    table = [["Bin", lesson.data.names[0], "rows", "mean"]]
    for j, (values, size, mean) in enumerate(bins, 1):
        name = str(j) if j <= len(state.cuts) or lesson.is_whole(step) else "no bin yet"
        table.append([name, values, f"{size:,}", lesson.value(mean) if size else "–"])
    return [table if step.label == "replace" else [row[:-1] for row in table]]
