"""Back-propagation: what is said and asked at each step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algos import Step
from algos.backprop import Pass
from stepmine.data.notes import Offer
from stepmine.data.table import counted
from stepmine.lessons.kit.network_tables import network_tables, spelt
from stepmine.lessons.kit.tables import in_parts, scaling
from stepmine.lessons.lesson import Rows
from stepmine.lessons.networks.backprop import arithmetic
from stepmine.lessons.networks.backprop.arithmetic import TERMS, Writer
from stepmine.lessons.networks.backprop.picture import MOST
from stepmine.lessons.networks.training_notes import scaling_offer
from stepmine.lessons.networks.weight_marks import gradient_sizes
from viz.scene import Question
from viz.text import bold, num

if TYPE_CHECKING:
    from stepmine.lessons.networks.backprop.lesson import Backprop


def sentence(step: Step[Pass], writer: Writer, rate: float, row: int, name: str) -> str:
    """`row` is the example's number in the table, and `name` its class."""
    now, layer, j = step.state, step.state.layer, step.state.unit
    unit, outputs = writer.number(layer, j), now.values[-1][0]
    match step.label:
        case "start":
            aim = "its own output should be 1, the others 0"
            if len(outputs) == 1:
                aim = f"the output should be {bold(num(writer.target[0, 0]))}"
            return f"{bold(f'Row {row}')} goes in. Its class is “{name}”, so {aim}."
        case "forward":
            z, a = now.network.sums(layer, now.values[layer])[0, j], now.values[layer + 1][0, j]
            function = spelt(now.network.functions[layer])
            return (
                f"Unit {unit} adds up its weighted inputs and bias to {bold(num(z))}. The "
                f"{function} function makes that {bold(num(a))}."
            )
        case "loss":
            k = int(writer.target.argmax())
            return (
                f"Unit {unit + k} gives {bold(num(outputs[k]))} where {num(writer.target[0, k])} "
                f"is wanted. The loss is {bold(num(now.loss))}."
            )
        case "output":
            k = int(writer.target.argmax())
            return (
                f"δ is how fast the loss grows with a unit's sum. For unit {unit + k}, "
                f"{bold('δ = ' + num(now.deltas[-1][0, k]))}."
            )
        case "back" if now.network.functions[layer] == "relu" and not now.values[layer + 1][0, j]:
            return (
                f"Unit {unit} is off, so its slope is 0 and {bold('δ = 0')}: nothing passes back "
                "through it."
            )
        case "back":
            return (
                f"Unit {unit} weighs the δ of each unit that it feeds, and multiplies by its own "
                f"slope: {bold('δ = ' + num(now.deltas[layer][0, j]))}."
            )
        case "gradient":
            size = gradient_sizes(now.gradient)[layer]
            return (
                "A weight's gradient is the value that enters it times the δ at its end. In "
                f"layer {layer + 1}, their mean size is {bold(num(size, 2))}."
            )
    old = now.network.loss(now.values, writer.target)
    moves = (
        "stays at"
        if num(old) == num(now.loss)
        else f"{'falls' if now.loss < old else 'rises'} from {num(old)} to"
    )
    return (
        f"Each weight and bias moves by −{num(rate)} × its gradient. This example's loss {moves} "
        f"{bold(num(now.loss))}."
    )


def sentences(lesson: "Backprop") -> Iterator[tuple[str, str]]:
    name = lesson.data.classes[lesson.y[lesson.params["example"] - 1]]
    for step in lesson.recording.steps:
        title = {"output": "back", "gradient": "gradients"}.get(step.label, step.label)
        said = sentence(step, lesson.writer, lesson.params["rate"], lesson.row, name)
        yield f"Pass {step.state.round} · {title}", said


def question(lesson: "Backprop", before: Step[Pass], step: Step[Pass]) -> Question | None:
    now, layer, j = step.state, step.state.layer, step.state.unit
    if step.label == "update":
        i, j = arithmetic.largest(lesson, now, layer)
        slope, name = now.gradient.weights[layer][i, j], lesson.writer.weight(layer, i, j)
        way = int(np.sign(slope * lesson.params["rate"])) + 1
        options = ["Go up", "Stay as it is", "Go down"]
        prompt = f"The gradient of {bold(name)} is {num(slope)}. What will the weight do?"
        solution = "A weight moves against its gradient."
        return Question("choice", prompt, [way], solution, lesson.lines(step), options=options)
    if step.label not in ("forward", "back") or not lesson.board.readable:
        return None
    back, z = step.label == "back", now.network.sums(layer, now.values[layer])[0, j]
    what, value = ("δ", now.deltas[layer][0, j]) if back else ("value", now.values[layer + 1][0, j])
    if not back and now.network.functions[layer] == "softmax":
        return None  # it takes the sums of the outputs that are still to come
    return Question(
        "number",
        f"What is the {bold(what)} of unit {lesson.writer.number(layer, j)}?",
        [value],
        f"It is {num(value)}.",
        lesson.lines(step),
        [0.03 * abs(value)],
        given=lesson.writer.operands(now, layer, j, back),
        wrong=[z] * bool(not back and z != value),
    )


def fitted(lesson: "Backprop", step: Step[Pass]) -> Sequence[Rows]:
    names = [
        [f"unit {lesson.writer.number(c, j)}" for j in range(n)]
        for c, n in enumerate(lesson.writer.sizes, -1)
    ]
    names[0] = [f"{unit}: {x}" for unit, x in zip(names[0], lesson.data.names, strict=True)]
    network = step.state.moved or step.state.network
    return in_parts(*network_tables(network, names), *scaling(lesson.data))


def notes(lesson: "Backprop") -> list[str]:
    notes = scaling_offer(lesson.data, lesson.settings["scale"])
    if lesson.params["weights"] is not None:
        text = "The typed weights set the layers and units."
        notes.append(Offer(text, "Use the sliders and random weights", {"weights": ""}))
    notes.append(
        f"Only row {lesson.row} of {counted(len(lesson.data.table), 'row')} is learnt from."
    )
    if len(lesson.board.units) < len(lesson.nodes):
        notes.append(f"All units are used; at most {MOST} in a layer are drawn.")
    if max(lesson.writer.sizes) > TERMS:
        notes.append("A long sum gives its smaller products as one number.")
    return notes
