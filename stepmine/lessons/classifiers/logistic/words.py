"""Logistic regression: what is said and asked at each step."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.logistic import MOST_STEPS, Descent, Logistic
from algos.parts.linear.posteriors import softmax
from algos.parts.linear.separable import clearances
from stepmine.data.notes import Offer
from stepmine.data.table import counted, quoted
from stepmine.lessons.classifiers.weights import weight_tables
from stepmine.lessons.kit.arithmetic import operand, worked
from stepmine.lessons.lesson import Rows
from viz.scene import Question
from viz.text import bold, fixed, num, percent

if TYPE_CHECKING:
    from stepmine.lessons.classifiers.logistic.lesson import LogisticLesson

MAX_ASKED = 4  # classes whose scores a question lists


def sentence(lesson: "LogisticLesson", step: Step[Descent]) -> tuple[str, str]:
    now, errors = step.state, lesson.errors[step.number]
    loss = f"{bold(num(now.loss, 5))} (log-likelihood {num(now.log_likelihood)})"
    if step.label == "start":
        return "Start", (
            f"All weights are 0, so every class has probability {bold(percent(1 / lesson.K))} "
            f"everywhere. The loss is {loss}."
        )
    if step.label == "step":
        return f"Step {now.step}", (f"The loss is {loss}. It gets {errors} wrong.")
    if lesson.apart:
        largest = bold(num(np.abs(now.weights[:, 1:]).max(), 3))
        return "No best fit", (
            f"Some weights could grow for ever; the largest has reached {largest}. It "
            f"gets {errors} wrong."
        )
    if step.label == "limit":
        return "Stopped", (
            f"After {counted(now.step, 'step')} the loss {bold('still has a slope')}. The "
            "model gets "
            f"{errors} wrong."
        )
    zeros, count = int((now.weights[:, 1:] == 0).sum()), now.weights[:, 1:].size
    sparse = f", with {bold(f'{zeros} of {count} weights')} at 0" * bool(zeros)
    return "Result", f"The loss has levelled out{sparse}. The model gets {errors} wrong."


def formulas(lesson: "LogisticLesson") -> Mapping[str, tuple[str, ...]]:
    model = (
        r"p = \frac{1}{1 + e^{-z}}, \quad z = w \cdot x + b"
        if lesson.K == 2
        else r"p_c = \frac{e^{z_c}}{\sum_k e^{z_k}}, \quad z_c = w_c \cdot x + b_c"
    )
    kind = "l2" if lesson.light else lesson.params["penalty"]
    added = {"l1": r" + \lambda \|w\|_1", "l2": r" + \frac{\lambda}{2} \|w\|^2"}.get(kind, "")
    loss = rf"L = -\frac{{1}}{{n}} \sum_i \ln P(y_i \mid x_i){added}"
    gradient = r"g = \frac{1}{n} \sum_i (p_i - y_i) x_i" + r" + \lambda w" * (kind == "l2")
    newton = lesson.params["method"] == "newton"
    how = (
        "H holds the loss's second derivatives; η starts at 1."
        if newton
        else "η is estimated from how the last steps changed the gradient."
    ) + " Then each weight moves ηλ towards 0, and stops there." * (kind == "l1")
    end = (
        loss,
        "The intercept b is never penalised." if added else "Least at the likeliest w.",
    )
    return {
        "start": (model, "The score z is linear; the probability stays between 0 and 1."),
        "step": (gradient, rf"w \leftarrow w - \eta {'H^{-1} ' * newton}g", how),
        "done": end,
        "limit": end,
    }


def which_probability(lesson: "LogisticLesson", before: Descent, now: Descent) -> Question | None:
    """The new case's next probability, from its next scores."""
    x, name = lesson.new.x[None], lesson.classes.name
    z = Logistic(now.weights).scores(x)[:, 0]
    if lesson.K > MAX_ASKED or np.abs(z).max() > 30:
        return None
    c, texts = 1 if lesson.K == 2 else int(z.argmax()), [fixed(v, 3) for v in z]
    if lesson.K == 2:
        scores, written = f"score z is {texts[1]}", f"1 / (1 + exp({fixed(-z[1], 3)}))"
    else:
        scores = "scores are " + ", ".join(f"{t} for {name(k)}" for k, t in enumerate(texts))
        written = f"exp({texts[c]}) / ({' + '.join(f'exp({t})' for t in texts)})"
    p = float(softmax(z)[c])
    return Question(
        "number",
        f"After the next step the new case's {scores}. What {bold('probability')} does that "
        f"give {name(c)}, from 0 to 1?",
        [p],
        f"It is {num(p, 3)}.",
        [worked("p", written, p, result=num(p, 3))],
        [0.01],
        wrong=[float(Logistic(before.weights).probabilities(x)[0, c])],
    )


def question(
    lesson: "LogisticLesson", before: Step[Descent], step: Step[Descent]
) -> Question | None:
    if step.label != "step":
        return None
    if step.state.step == 2:
        return which_probability(lesson, before.state, step.state)
    if step.state.step not in (1, 3):
        return None
    gradient = before.state.gradient[:, 1:]
    row, j = divmod(int(np.abs(gradient).argmax()), gradient.shape[1])
    old, new = before.state.weights[row, 1 + j], step.state.weights[row, 1 + j]
    if (new - old) * gradient[row, j] >= 0:  # L1 or the curvature overruled the slope
        return None
    whose = f" for {lesson.classes.name(row)}" * (lesson.K > 2)
    plain = lesson.params["method"] == "gradient" and lesson.params["penalty"] != "l1"
    moved = f"{num(old)} − {num(step.state.rate)} × {operand(num(gradient[row, j]))}"
    return Question(
        "choice",
        f"The loss's slope along the weight of {bold(lesson.data.names[j])}{whose} is "
        f"{num(gradient[row, j], 3)}. What will that weight do?",
        [int(new < old)],
        f"It goes against the slope, from {num(old, 3)} to {num(new, 3)}.",
        [worked("w", moved, new)] * plain,
        options=["Rise", "Fall"],
    )


def fitted(lesson: "LogisticLesson", step: Step[Descent]) -> list[Rows]:
    name = lesson.classes.name
    columns = [f"log-odds of {name(1)}"] if lesson.K == 2 else [*map(name, range(lesson.K))]
    return weight_tables("Weights", lesson.data, columns, step.state.weights)


def separation(lesson: "LogisticLesson") -> str:
    """What lets the weights grow for ever."""
    c, X = lesson.classes, lesson.classes.X
    if not lesson.errors[lesson.recording.total].train:
        return "Separable: straight boundaries get every training row right"
    for j, feature in enumerate(lesson.new.encoding.how.features):
        if feature.level is None:
            continue
        met, level = np.unique(c.y[X[:, j] == 1]), quoted([lesson.data.names[j]])
        if len(met) == 1:
            return f"Every training row with {level} is {c.name(met[0])}"
        if len(lacking := np.setdiff1d(c.y, met)):
            return f"No training row with {level} is {c.name(lacking[0])}"
    room, own = clearances(X.T, c.y == lesson.apart[0]), c.name(lesson.apart[0])
    if room.max() == 0:
        feature_name = quoted([lesson.data.names[room.argmax()]])
        return f"In {feature_name}, {own} meets the other training rows at only one value"
    return f"A straight boundary parts {own} from the other training rows"


def troubles(lesson: "LogisticLesson") -> list[str]:
    if lesson.apart:
        said = f"{separation(lesson)}, so some larger weights always fit better."
        return [Offer(said, "Add a penalty", {"penalty": "light"})]
    if (last := lesson.recording.steps[-1]).label != "limit":
        return []
    return [lesson.unfinished("max_steps", "step", last.state.step, MOST_STEPS)]
