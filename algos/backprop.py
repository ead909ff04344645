"""Back-propagation of one example, a unit at a time.

δ is ∂loss/∂z, and weights move against it. Books that add their "error" term call −δ the error.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Real, Whole, checked, evenly
from algos.core.steps import Steps
from algos.gradient_descent import step
from algos.mlp import Perceptron
from algos.parts.networks.network import Activation, Network, class_targets, forward, random_network
from algos.parts.networks.network_inputs import Inputs
from algos.parts.networks.neurons import (
    activate,
    gradients,
    hidden_delta,
    output_delta,
    weighted_sum,
)
from algos.parts.networks.typed_network import MAX_LAYERS, MAX_UNITS, Ragged, Rows, typed_network

PSEUDOCODE = """
take one example                        # start
for each unit, from first to last
  weigh inputs, add the bias, apply f   # forward
compare the output with the target      # loss
δ of an output: the loss's slope there  # output
δ of a hidden unit: slope × Σ w × δ     # back
gradient of a weight: its input × δ     # gradient
move each weight by −rate × gradient    # update
"""

Example = Annotated[int, Whole("Example", "Which training row to use, counting from 1.", 1, 10**7)]
Layers = Annotated[
    int, Whole("Hidden layers", "Between the inputs and the output.", 0, MAX_LAYERS, evenly(0, 8))
]
Units = Annotated[int, Whole("Units", "In each hidden layer.", 1, MAX_UNITS, evenly(1, 5))]
Weights = Annotated[
    Rows | None,
    Ragged(
        "Or weights by hand",
        "For each unit in turn: a weight for each of its inputs, then its bias. Sets the shape.",
        "0.2, -0.3, 0.1; 0.5, 0",
    ),
]
Loss = Annotated[
    str,
    Choice(
        "Loss",
        "With several classes, cross-entropy uses softmax and squared error a sigmoid for each.",
        {"entropy": "Cross-entropy", "squared": "Half the squared error"},
    ),
]
Rate = Annotated[
    float,
    Real(
        "Learning rate", "A move is this times the gradient.", 0, 100, (0.01, 0.1, 0.5, 0.9, 2, 5)
    ),
]
Rounds = Annotated[
    int, Whole("Updates", "How often to repeat it on this example.", 1, 10, (1, 2, 3, 5, 10))
]


class Pass(NamedTuple):
    round: int
    layer: int  # of weights, from 0
    unit: int  # within that layer
    network: Network  # at an update, the one from before it
    values: list[Floats]  # (1, units) for the input and each layer; 0 until worked out
    deltas: list[Floats]  # (1, units) for each layer
    gradient: Network
    loss: float = 0.0  # at an update, the one after it
    moved: Network | None = None


@checked
def backprop(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    example: Example = 1,
    layers: Layers = 1,
    units: Units = 2,
    weights: Weights = None,
    activation: Activation = "sigmoid",
    loss: Loss = "entropy",
    rate: Rate = 0.5,
    rounds: Rounds = 1,
) -> Steps[Pass, Perceptron]:
    """Move a network's weights towards the class of one row of X (n, d)."""
    x, t = one_example(X, y, example)
    sizes = [x.size, *[units] * layers, t.size]
    squared = loss == "squared"
    network = starting(sizes, weights, activation, squared, rng)
    hidden, outputs = units_in_order(network)  # as (layer, unit)
    last = len(network.weights) - 1

    for number in range(1, rounds + 1):
        W, b, f = network.weights, network.biases, network.functions
        a, delta, g = nothing_worked_out(network, x)
        now = Pass(number, 0, 0, network, a, delta, g)
        yield "start", now

        for k, j in hidden + outputs:  # layer k takes a[k] to a[k + 1]
            z = weighted_sum(a[k], W[k], b[k])
            a[k + 1][:, j] = activate(z, f[k])[:, j]
            yield "forward", now._replace(layer=k, unit=j)

        now = now._replace(layer=last, loss=network.loss(a, t))
        yield "loss", now

        delta[last] = output_delta(a[-1], t, f[last], squared)
        yield "output", now

        for k, j in reversed(hidden):
            d = hidden_delta(a[k + 1], f[k], W[k + 1], delta[k + 1])
            delta[k][:, j] = d[:, j]
            yield "back", now._replace(layer=k, unit=j)

        for k in reversed(range(len(W))):
            g.weights[k][:], g.biases[k][:] = gradients(a[k], delta[k])
            yield "gradient", now._replace(layer=k)

        network = network.holding(step(network.theta, g.theta, rate))
        after = checked_loss(network, x, t)
        yield "update", now._replace(loss=after, moved=network)
    return Perceptron(network, Inputs())


def units_in_order(network: Network) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The hidden units and the output units, each as (layer, unit)."""
    order = [(k, j) for k, b in enumerate(network.biases) for j in range(len(b))]
    return order[: -network.sizes[-1]], order[-network.sizes[-1] :]


def nothing_worked_out(network: Network, x: Floats) -> tuple[list[Floats], list[Floats], Network]:
    """Zeros for the values after x, for the deltas and for the gradient."""
    deltas = [np.zeros((1, len(b))) for b in network.biases]
    return [x, *map(np.zeros_like, deltas)], deltas, network.holding(np.zeros_like(network.theta))


def one_example(X: ArrayLike, y: ArrayLike, number: int) -> tuple[Floats, Floats]:
    """Its features (1, d) and its target (1, outputs)."""
    rows = as_rows(X)
    classes = as_classes(y, len(rows))
    if number > len(rows):
        raise BadInput(f"example is {number:,}, but there are only {len(rows):,} training rows.")
    return rows[[number - 1]], class_targets(classes[[number - 1]], int(classes.max()) + 1)


def starting(
    sizes: list[int], typed: Rows | None, activation: str, squared: bool, rng: Generator
) -> Network:
    """The typed weights, or random ones short enough to write down."""
    output = "sigmoid" if squared or sizes[-1] == 1 else "softmax"
    if typed is None:
        network = random_network(sizes, activation, output, squared, rng)
        network.theta[:] = network.theta.round(2)
        return network

    return typed_network(typed, sizes, activation, output, squared)


def checked_loss(network: Network, x: Floats, target: Floats) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        values = forward(network, x)
        loss = network.loss(values, target)
    if not all((np.abs(part) < 1e100).all() for part in (network.theta, *values)):
        raise BadInput("The weights run away: lower the learning rate, or scale the features.")
    return loss
