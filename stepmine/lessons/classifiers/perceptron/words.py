"""The perceptron: what is said and asked at each step."""

from typing import TYPE_CHECKING

from algos import Step
from algos.perceptron import Progress
from stepmine.data.notes import warning
from stepmine.data.table import counted
from stepmine.lessons.classifiers.perceptron import arithmetic
from stepmine.lessons.classifiers.weights import weight_tables
from stepmine.lessons.kit.arithmetic import remark
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.perceptron.lesson import PerceptronLesson


def sentence(lesson: "PerceptronLesson", step: Step[Progress]) -> tuple[str, str]:
    now = step.state
    row, left = lesson.plane.row(lesson.rows.train[now.row]), counted(now.wrong.sum(), "mistake")
    own, rival = map(lesson.classes.name, (lesson.classes.y[now.row], now.rival))
    if step.label == "start":
        return "Start", f"Every weight is 0, so all classes tie. A tie is a {bold('mistake')}."
    if step.label == "mistake":
        return f"Mistake {now.t}", (
            f"The next mistake is {bold(row)}: it is {own}, but {rival} scores at least as high."
        )
    if step.label == "update":
        return f"Update {now.t}", (
            f"Add {row} to the weights of {own}, and take it from those of {rival}. That leaves "
            f"{bold(left)}."
        )
    if step.label == "pocket":
        return (
            "Pocket",
            f"With {bold(left)}, these weights are the best yet. The pocket keeps them.",
        )
    done, errors = counted(now.t, "update"), lesson.errors[step.number]
    if lesson.converged():
        return "Result", f"After {done} no mistake is left, so it stops. It gets {errors} wrong."
    kept = "The pocket's weights" if lesson.params["pocket"] else "The last weights"
    return "Result", f"It gives up after {done}. {kept} get {errors} wrong."


def question(
    lesson: "PerceptronLesson", before: Step[Progress], step: Step[Progress]
) -> Question | None:
    now, j = step.state, lesson.linear.own[0]
    c, x = int(lesson.classes.y[now.row]), lesson.classes.X[now.row, j]
    old, new = now.old[c, 1 + j], now.W[c, 1 + j]
    largest = max(abs(old), abs(x), 0.01)
    if step.label != "update" or min(abs(old), abs(x), abs(new)) < 0.2 * largest:
        return None  # nothing to add up, or the printed digits would cancel
    return Question(
        "number",
        f"After the update, what {bold('weight')} will {lesson.classes.name(c)} give to "
        f"{lesson.data.names[j]}?",
        [new],
        f"It is {num(new)}.",
        [arithmetic.moved("weight", old, x, new, c)],
        [0.005 * largest],
        given=[remark(f"That weight is now {num(old)}, and the row's value is {num(x)}.")],
        wrong=[old, old - x],
    )


def fitted(lesson: "PerceptronLesson", step: Step[Progress]) -> list[Rows]:
    return weight_tables("Weights", lesson.data, lesson.data.classes[: lesson.K], step.state.W)


def unfinished(lesson: "PerceptronLesson") -> list[str]:
    if lesson.converged():
        return []
    return [warning("Mistakes remain: the classes are not separable, or it needs more updates.")]
