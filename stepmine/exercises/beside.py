"""A student's run beside ours, as a page that opens at the first difference."""

from dataclasses import replace
from typing import Any

import numpy as np

from stepmine.exercises.comparing import Overdue
from stepmine.exercises.found import Difference
from stepmine.exercises.swapping import Swap
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.show import aside, digest
from viz import export, theme
from viz.marks import Mark
from viz.message import pack


def beside(experiment: Experiment, swap: Swap, first: Difference | None) -> str:
    step = first.step if first else 1
    experiment = replace(experiment, compared=True)
    ours = Run.of(experiment, [step], traced=False)
    pointer = pointing(ours, first)
    panes = [pane(ours, "Stepmine's", step, pointer)]
    said = [first.sentence if first else "Your functions gave our results at every step."]
    try:
        with np.errstate(all="ignore"):
            theirs = Run.of(experiment, [step], traced=False, through=swap.through)
            panes.insert(0, pane(theirs, f"With your {', '.join(swap.functions)}", step, pointer))
    except (Exception, Overdue):  # any state can follow from a wrong function, and break a lesson
        said.append("The algorithm cannot be played on from your result, so only ours is shown.")
    panes[0]["notes"] = [{"text": text, "warning": True} for text in said]
    table = (
        [["Our arithmetic"], *([line] for line in first.arithmetic)]
        if first and first.arithmetic
        else []
    )
    show = {
        "digest": digest([ours] * len(panes)),
        "theme": theme.described(),
        "runs": panes,
        "table": table,
    }
    title = f"{ours.lesson.text.title}: your code beside ours"
    return export.page(title, pack(show), pack(aside(experiment, [ours] * len(panes), step)))


def pointing(run: Run, first: Difference | None) -> list[Mark]:
    """The marks by which the lesson points out the row that differs."""
    if not first or first.row is None or run.lesson.item != "row":
        return []
    steps = zip(run.lesson.recording.steps, run.workings(first.row) or (), strict=True)
    return next([*working.marks] for step, working in steps if step.number == first.step)


def pane(run: Run, title: str, step: int, pointer: list[Mark]) -> dict[str, Any]:
    told = run.described
    added = range(len(told["marks"]), len(told["marks"]) + len(pointer))
    frames = [
        f | {"marks": [*f["marks"], *added]} if f["step"] == step else f for f in told["frames"]
    ]
    return told | {"title": title, "notes": [], "marks": told["marks"] + pointer, "frames": frames}
