"""Gradient descent: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.gradient_descent import Position
from algos.parts.linear.descent import RUNAWAY
from stepmine.data.notes import Offer, warning
from stepmine.data.table import counted, quoted
from stepmine.lessons.lesson import Rows
from stepmine.lessons.regression import line_words
from stepmine.lessons.regression.gradient_descent import arithmetic
from viz.names import short
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.regression.gradient_descent.lesson import GradientDescent

MOST_STEPS = 100_000


def sentences(lesson: "GradientDescent") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        heading = "Start" if step.label == "start" else "Result"
        if step.label in ("gradient", "step"):
            heading = f"Round {step.state.round} · {step.label}"
        yield heading, sentence(lesson, before, step)


def sentence(lesson: "GradientDescent", before: Step[Position], step: Step[Position]) -> str:
    now, then = step.state, before.state
    loss, least = bold(num(now.loss)), num(lesson.least)
    b, w = num(now.theta[0]), num(now.theta[1 + lesson.j])
    weight = (
        "slope"
        if lesson.plane.d == 1
        else f"“{short(lesson.data.names[lesson.j], 18, lesson.data.names)}” weight"
    )
    if now.gradient is None:
        return (
            f"Start at intercept {b} and {weight} {w}, where the loss is {loss}. The rate is "
            f"{bold(num(now.rate))}."
        )
    match step.label:
        case "gradient":
            used = (
                f"all {len(lesson.rows.y):,} rows"
                if now.rows is None
                else counted(len(now.rows), "row")
            )
            gb, gw = (bold(num(g, 3)) for g in now.gradient[[0, 1 + lesson.j]])
            return (
                f"On {used}, the gradient is {gb} for the intercept and {gw} for the {weight}. "
                "The step goes the other way."
            )
        case "step":
            moved = f"The step leads to intercept {b} and {weight} {w}."
            if num(now.loss) == num(then.loss) or step.number != before.number + 1:
                return f"{moved} The loss is {loss}."
            if now.loss < then.loss:
                return f"{moved} The loss falls to {loss}."
            why = "It overshot: the loss" if now.rows is None else "The loss over all rows"
            return f"{moved} {why} {bold('rises')} to {loss}."
        case "converged":
            return (
                f"The gradient is {bold('almost flat')} after "
                f"{counted(now.round - 1, 'step')}, at loss {loss}. "
                f"{line_words.scores(lesson.rows, now.line)}."
            )
        case "diverged":
            return (
                f"{bold('It diverges')}: one more step would put the loss over {RUNAWAY:,} "
                f"times its start. The rate {num(now.rate)} is too large."
            )
    gap = "almost the least" if num(now.loss) == least else f"and the least is {least}"
    return (
        f"The steps ran out after {now.round:,}: the loss is {loss}, {gap}. "
        f"{line_words.scores(lesson.rows, now.line)}."
    )


def question(
    lesson: "GradientDescent", before: Step[Position], step: Step[Position]
) -> Question | None:
    now = step.state
    if step.label != "step" or now.gradient is None:
        return None
    old, new = before.state.theta[0], float(now.theta[0])
    return Question(
        "number",
        f"The intercept is {num(old)}, its gradient {num(now.gradient[0])} and the rate "
        f"{num(now.rate)}. What is the {bold('new intercept')}?",
        [new],
        f"It moves against the gradient, to {num(new)}.",
        arithmetic.updates(lesson, now)[:1],
        [0.05 * abs(new - old) + 0.002 * abs(new)],
        wrong=[old, 2 * old - new],
    )


def fitted(lesson: "GradientDescent", step: Step[Position]) -> list[Rows]:
    return line_words.line_tables(step.state.line, lesson.data)


def notes(lesson: "GradientDescent") -> list[str]:
    notes = lesson.rows.notes()
    if not lesson.params["rate"]:
        notes.append(
            f"The rate {num(lesson.recording.steps[0].state.rate)} was picked from the data."
        )
    if lesson.plane.d > 1:
        name = quoted([lesson.data.names[lesson.j]])
        notes.append(f"The contours are a slice for {name}, with the other weights at their best.")
    if lesson.best.redundant:
        notes.append("Some features determine others, so many sets of weights are equally good.")
    return [*notes, *map(warning, troubles(lesson))]


def troubles(lesson: "GradientDescent") -> list[str]:
    assert lesson.case
    last, found = lesson.recording.steps[-1], line_words.extrapolation(lesson.rows, lesson.case.x)
    now = last.state
    if last.label == "converged":
        return found
    if now.rows is not None:
        why = (
            "Steps on a few rows need a lower rate."
            if last.label == "diverged"
            else "At a fixed rate, steps on a few rows keep jittering."
        )
    elif now.rate >= lesson.stable_below:
        why = f"On this data the rate must be below {num(lesson.stable_below, 3)}."
    else:
        scaled = lesson.settings["scale"] == "standard"
        why = f"Allow more steps, or {'change the rate' if scaled else 'standardise the features'}."
    ended = "Diverged" if last.label == "diverged" else "Not converged"
    loss, least = num(now.loss), num(lesson.least)
    gap = "the weights are still moving" if loss == least else f"{least} is possible"
    text, more = (
        f"{ended}: the loss is {loss}, and {gap}. {why}",
        min(5 * now.round, MOST_STEPS),
    )
    if last.label == "limit" and now.rows is None and now.rate < lesson.stable_below:
        text = (
            Offer(text, f"Allow {more:,} steps", {"rounds": str(more)})
            if more > now.round
            else text
        )
    return [text, *found]
