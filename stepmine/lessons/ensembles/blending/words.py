"""Blending: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.blending import Mix
from stepmine.data.table import counted
from stepmine.lessons.ensembles.three_models import LETTERS, right
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.blending.lesson import Blending


def sentences(lesson: "Blending") -> Iterator[tuple[str, str]]:
    for step in lesson.recording.steps:
        headings = {
            "split": "Start",
            "fit": f"Model {LETTERS[step.state.fitted - 1]}",
            "equal": "Equal weights",
            "shift": f"Shift {step.state.number}",
            "regress": f"Regression · step {step.state.number}",
        }
        yield headings.get(step.label, "Result"), sentence(lesson, step)


def sentence(lesson: "Blending", step: Step[Mix]) -> str:
    now, c, m = step.state, lesson.rows, step.state.fitted - 1
    error = bold(num(lesson.error(now, lesson.held) or 0, 3))
    match step.label:
        case "split":
            return (
                f"The models will learn from {counted(len(c.y) - len(lesson.held), 'row')}. "
                f"The other {bold(f'{len(lesson.held):,}')} are held out to tune the blend."
            )
        case "fit":
            return (
                f"{lesson.named(m)} gets "
                f"{percent(right(lesson.P[m, lesson.held], c.all_y[lesson.held]))} "
                "of the held-out rows right. Its Brier score, a squared error, is "
                f"{bold(num(lesson.alone(lesson.held)[m], 3))}."
            )
        case "equal":
            return (
                f"The models' Brier scores average {num(lesson.alone(lesson.held).mean(), 3)}. "
                f"That of their {bold('averaged prediction')} is {error}."
            )
        case "shift":
            return (
                f"{bold(num(now.amount, 2))} of the weight moves from {LETTERS[now.giver]} to "
                f"{lesson.named(now.taker)}. The Brier score is {error}."
            )
        case "regress" if now.number == 0:
            return (
                f"With every weight 0, all classes are equally likely. The Brier score is {error}."
            )
        case "regress":
            return f"A step makes the held-out classes likelier. The Brier score is {error}."
    rows, kind = (c.test, "test") if len(c.test) else (lesson.held, "held-out")
    alone = lesson.alone(rows)
    return (
        f"On the {kind} rows the blend's Brier score is "
        f"{bold(num(lesson.error(now, rows) or 0, 3))}. "
        f"The best model alone, {LETTERS[alone.argmin()]}, has {bold(num(alone.min(), 3))}."
    )


def question(lesson: "Blending", before: Step[Mix], step: Step[Mix]) -> Question | None:
    now, alone = step.state, lesson.alone(lesson.held)
    if step.label == "shift" and now.number <= 2:
        prompt = f"Which model will {bold('gain weight')} next?"
        solution = f"{LETTERS[now.taker]} takes {num(now.amount, 2)} from {LETTERS[now.giver]}."
        options = [lesson.named(m) for m in range(3)]
        return Question("choice", prompt, [now.taker], solution, options=options)
    if before.label != "fit" or now.weights is None:
        return None
    error = lesson.error(lesson.recording.steps[-1].state, lesson.held) or 0
    return Question(
        "choice",
        f"The best model's held-out error is {num(alone.min(), 3)}. Will the tuned blend's "
        f"be {bold('over 5% lower')}?",
        [0 if error < 0.95 * alone.min() else 1],
        f"It will end at {num(error, 3)}.",
        options=["Yes", "No"],
    )
