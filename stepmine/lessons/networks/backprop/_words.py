"""Back-propagation's sentences and formulas."""

from collections.abc import Mapping

from algos import Step
from algos.backprop import Pass
from stepmine.lessons.networks._tables import spelt
from stepmine.lessons.networks._units import gradient_sizes
from stepmine.lessons.networks.backprop._working import Writer
from viz.text import bold, num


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


def formulas(squared: bool) -> Mapping[str, tuple[str, ...]]:
    unit = (
        r"z_j = \sum_i w_{ij} a_i + b_j, \quad a_j = f(z_j)",
        "A unit weighs the values before it, adds its bias and applies f.",
    )
    loss = (r"L = -\ln p_y", "p is the probability that the network gives to the true class.")
    output = (r"\delta_k = a_k - t_k", "The logarithm cancels the output's own slope.")
    if squared:
        loss = (r"L = \frac{1}{2} \sum_k (a_k - t_k)^2", "t is the output's target.")
        output = (r"\delta_k = a_k (1 - a_k) (a_k - t_k)", "The sigmoid's slope times the error.")
    return {
        "start": unit,
        "forward": unit,
        "loss": loss,
        "output": output,
        "back": (
            r"\delta_j = f'(z_j) \sum_k w_{jk} \delta_k",
            "The slope is a(1 − a) for a sigmoid, 1 − a² for tanh, and 1 or 0 for ReLU.",
        ),
        "gradient": (
            r"\frac{\partial L}{\partial w_{ij}} = a_i \delta_j, \quad "
            r"\frac{\partial L}{\partial b_j} = \delta_j",
            "A bias is a weight whose input is always 1.",
        ),
        "update": (
            r"w \leftarrow w - \eta \, \partial L / \partial w",
            "η is the learning rate. All gradients come from the weights before the move.",
        ),
    }
