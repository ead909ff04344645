"""Neural network: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.mlp import MAX_EPOCHS, Epoch
from stepmine.data.notes import Offer, warning
from stepmine.data.table import counted
from stepmine.lessons.kit.network_tables import network_tables
from stepmine.lessons.kit.supervised import Errors
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.networks.training_notes import further, raised, scaling_offer
from stepmine.lessons.wording import Formulas
from viz.scene import Question
from viz.text import bold, fixed, num

if TYPE_CHECKING:
    from stepmine.lessons.networks.mlp.lesson import MLP


def sentences(lesson: "MLP") -> Iterator[tuple[str, str]]:
    for before, step in lesson.pairs():
        heading = f"Epoch {step.state.number:,} of {lesson.params['epochs']:,}"
        yield "Start" if step.label == "start" else heading, sentence(lesson, before, step)


def sentence(lesson: "MLP", before: Step[Epoch], step: Step[Epoch]) -> str:
    now, scores = step.state, lesson.scores[step.number]
    if lesson.regress:
        named = zip(scores, ("training", "test"), strict=False)
        parts = " and ".join(f"{bold(fixed(s.quality, 3))} on {name}" for s, name in named)
        result = f"R² is {parts} rows."
    else:
        test = scores[1].quality if scores[1:] else None
        result = f"It gets {Errors(scores[0].quality, test)} wrong."
    if step.label == "start":
        return (
            f"{bold(f'{len(now.model.network.theta):,} weights and biases')} start at "
            f"random. {result}"
        )
    if step.label == "diverged":
        return (
            f"The steps overshoot and {bold('training runs away')}, so this epoch is "
            f"undone. {result}"
        )
    old, new = num(before.state.loss), num(now.loss)
    moves = "falls to" if now.loss < before.state.loss else "rises to"
    return f"The training loss {'stays at' if old == new else moves} {bold(new)}. {result}"


def formulas(lesson: "MLP") -> Formulas:
    unit = r"a_j = f(z_j), \quad z_j = \sum_i w_{ij} a_i + b_j"
    loss = r"\frac{1}{2} (\hat{y} - y)^2" if lesson.regress else r"-\ln p_y"
    cost = {"none": "", "l1": r" + \lambda \sum |w|", "l2": r" + \frac{\lambda}{2} \sum w^2"}
    objective = rf"J = \text{{mean}} ({loss})" + cost[lesson.params["penalty"]]
    move = (
        r"w \leftarrow w - \eta \, \partial J / \partial w",
        "After each batch, every weight steps against its gradient; η is the learning rate.",
    )
    if lesson.params["optimiser"] == "adam":
        move = (
            r"w \leftarrow w - \eta \, m / \sqrt{v}",
            "Adam: m and v are running means of the gradient ∂J/∂w and of its square.",
        )
    return {
        "start": (unit, "A unit weighs the values above it, adds its bias and applies f."),
        "epoch": (objective, *move),
        "diverged": (objective, *move),
    }


def question(lesson: "MLP", before: Step[Epoch], step: Step[Epoch]) -> Question | None:
    if step.label != "epoch" or step.state.number not in (1, 2, 5, 10, 20, 50, 100):
        return None
    old, new = before.state.loss, step.state.loss
    if num(old) == num(new):  # on the screen it neither falls nor rises
        return None
    return Question(
        "choice",
        f"The training loss is {bold(num(old))}. What will epoch {step.state.number} do to it?",
        [0 if new < 0.95 * old else 1 if new < old else 2],
        f"It went from {num(old)} to {num(new)}.",
        options=["Cut it by over 5%", "Cut it by less", "Not cut it"],
    )


def fitted(lesson: "MLP", step: Step[Epoch]) -> Sequence[Rows]:
    model = step.state.model
    tables = network_tables(model.network, lesson.names)
    if lesson.regress:
        title, numbers = "Prediction = mean + deviation × output", [model.mean, model.spread]
        tables.append((title, ["mean", "deviation"], lesson.names[-1], np.c_[numbers]))
    return in_parts(*tables, *scaling(lesson.data))


def offers(lesson: "MLP") -> list[str]:
    done = lesson.params["epochs"]
    offers = scaling_offer(lesson.data, lesson.settings["scale"])
    if lesson.recording.steps[-1].label != "diverged":
        text = f"Training stops after {counted(done, 'epoch')}."
        offers.append(further(text, done, MAX_EPOCHS))
    if lesson.params["widths"]:
        text = "The typed units set the layers."
        offers.append(Offer(text, "Use the sliders", {"widths": ""}))
    return offers


def notes(lesson: "MLP") -> list[str]:
    drawing = [*lesson.maps.notes(), *lesson.diagram.notes(), *lesson.detail.notes()]
    return [*offers(lesson), *drawing, *map(warning, troubles(lesson))]


def troubles(lesson: "MLP") -> list[str]:
    last = lesson.recording.steps[-1]
    if last.label == "diverged":
        return [f"Training ran away in epoch {last.state.number}: lower the learning rate."]
    falling = ["The training loss was still falling at the end."] * last.state.improving
    return raised(lesson.recording.steps[0].state.loss, last.state.loss) or falling
