"""Stacking: what is said and asked at each step."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from algos import Step
from algos.logistic import Logistic
from algos.parts.evaluation.meta import say
from algos.stacking import EPOCHS, Filling
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.ensembles.stacking.picture import (
    ROWS,
)
from stepmine.lessons.ensembles.three_models import LETTERS, right
from viz.scene import Question
from viz.text import bold, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.ensembles.stacking.lesson import Stacking


def sentences(lesson: "Stacking") -> Iterator[tuple[str, str]]:
    mistake = "Mistake: no folds · " * lesson.params["leak"]
    for step in lesson.recording.steps:
        headings = {
            "deal": "Start",
            "predict": f"Fold {step.state.fold + 1} · model {LETTERS[step.state.model]}",
            "leak": f"Model {LETTERS[step.state.model]}",
            "learn": "Meta-learner",
            "refit": "Final models",
            "done": "Result",
        }
        yield mistake + headings[step.label], sentence(lesson, step)


def sentence(lesson: "Stacking", step: Step[Filling]) -> str:
    stack, y, (f, m), (table, test) = lesson.model, lesson.rows.y, step.state, lesson.scores
    match step.label:
        case "deal":
            return (
                f"{len(y):,} training rows are dealt into "
                f"{bold(f'{stack.fold.max() + 1} folds')}. "
                "The table will hold each model's prediction for each row."
            )
        case "predict":
            out = stack.fold == f
            return (
                f"{lesson.named(m)} learns {bold(f'without fold {f + 1}')}, then predicts its "
                f"{counted(int(out.sum()), 'row')}: "
                f"{bold(percent(right(stack.table[m, out], y[out])))} right."
            )
        case "leak":
            return (
                f"{lesson.named(m)} predicts {bold('the very rows it learnt from')}, and seems "
                f"{bold(percent(table[m]))} right."
            )
        case "learn" if isinstance(stack.meta, Logistic):
            return (
                f"The meta-learner gives most weight to {bold(lesson.named(lesson.trusted()))}. "
                f"On the table that it learnt from, it is {bold(percent(table[3]))} right."
            )
        case "learn":
            return (
                f"A network learns from the table for {EPOCHS} epochs, and gets "
                f"{bold(percent(table[3]))} of it right."
            )
        case "refit":
            did = (
                "stay as they are"
                if lesson.params["leak"]
                else f"are refitted to all {len(y):,} rows"
            )
            tested = ", ".join(f"{a} {percent(s)}" for a, s in zip(LETTERS, test, strict=False))
            return f"The models {bold(did)}." + f" On test rows: {tested}." * bool(test)
    if not test:
        return (
            f"The stack gets {bold(percent(table[3]))} of its own table right. Only test "
            "rows could judge it fairly."
        )
    return (
        f"The stack gets {bold(percent(test[3]))} of the test rows right, and the best model "
        f"alone {bold(percent(max(test[:3])))}. On its own table it got {percent(table[3])}."
    )


def question(lesson: "Stacking", before: Step[Filling], step: Step[Filling]) -> Question | None:
    options, (table, test) = [lesson.named(m) for m in range(3)], lesson.scores
    if step.label == "learn" and isinstance(meta := lesson.model.meta, Logistic):
        weights = ", ".join(
            f"{a} {num(w, 3)}" for a, w in zip(LETTERS, say(meta.weights, 3), strict=True)
        )
        prompt = f"Which model will the meta-learner give {bold('most weight')}?"
        return Question(
            "choice", prompt, [lesson.trusted()], f"The weights are {weights}.", options=options
        )
    if step.label != "done" or not test:
        return None
    gap = round(test[3] - table[3], 9)
    return Question(
        "choice",
        f"The stack gets {percent(table[3])} of its table right. How will it do on the "
        f"{bold('test rows')}?",
        [0 if gap < -0.05 else 2 if gap > 0.05 else 1],
        f"It gets {percent(test[3])}.",
        options=["Over 5 points worse", "Within 5 points", "Over 5 points better"],
    )


def remarks(lesson: "Stacking") -> list[str]:
    notes, n = list[str](), len(lesson.rows.y)
    if n > ROWS:
        notes.append(f"{ROWS} of the table's {n:,} rows are drawn.")
    if n < lesson.params["folds"] and not lesson.params["leak"]:
        notes.append(f"With {n} training rows there can be only {n} folds.")
    if lesson.K > 2:
        notes.append("Each model has a column for every class; the weights drawn are means.")
    leak = "A mistake, on purpose: without folds the table rewards whichever model memorises."
    moving = "The meta-learner's loss was still falling when its training stopped."
    return (
        notes
        + [warning(leak)] * lesson.params["leak"]
        + [warning(moving)] * (not lesson.converged())
    )
