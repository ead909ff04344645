"""The multilayer perceptron, trained on mini-batches.

It minimises the mean loss plus λ/2 Σw² or λ Σ|w|; the biases are not penalised. scikit-learn's
alpha is λ times the batch size.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from algos.core.arrays import Floats
from algos.core.checks import BadInput, as_classes, as_rows
from algos.core.params import Choice, Real, Typed, Whole, checked, evenly
from algos.core.steps import Steps
from algos.gradient_descent import step
from algos.parts.evaluation.fit_scores import as_response
from algos.parts.networks.adam import AT_REST, adam
from algos.parts.networks.minibatch import shuffled_batches
from algos.parts.networks.network import (
    Activation,
    Network,
    as_theta,
    backward,
    class_probabilities,
    class_targets,
    forward,
    random_network,
)
from algos.parts.networks.network_inputs import Inputs, Plain, Products, Sines, Squares
from algos.parts.networks.neurons import gradients

PSEUDOCODE = """
start from small random weights       # start
for each epoch
  for each batch of shuffled rows     # epoch
    forward: every unit's value       # epoch
    backward: every weight's gradient # epoch
    move the weights against it       # epoch
  stop if the loss runs away          # diverged?
"""

MAX_LAYERS, MAX_UNITS, MAX_EPOCHS = 6, 256, 20_000
RUNAWAY = 1e6  # times the loss at the start

Task = Annotated[
    str, Choice("Predict", "What the target is.", {"classify": "A class", "regress": "A number"})
]
Layers = Annotated[
    int, Whole("Hidden layers", "With none, it is a linear model.", 0, MAX_LAYERS, evenly(0, 6))
]
Units = Annotated[
    int, Whole("Units", "In each hidden layer.", 1, MAX_UNITS, (*evenly(1, 8), 12, 16, 32, 64))
]
Widths = Annotated[
    ArrayLike | None,
    Typed("Or units layer by layer", "Replaces the two settings above.", "4, 2"),
]
Epochs = Annotated[
    int,
    Whole(
        "Epochs",
        "Passes through the training rows.",
        1,
        MAX_EPOCHS,
        (1, 5, 10, 20, 50, 100, 200, 500, 1000),
    ),
]
Rate = Annotated[
    float,
    Real(
        "Learning rate",
        "How far each batch moves the weights.",
        1e-6,
        100,
        (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
    ),
]
BatchSize = Annotated[
    int, Whole("Batch size", "Rows for each move.", 1, 10**5, (1, 2, 5, 10, 20, 32, 64, 200, 1000))
]
Optimiser = Annotated[
    str,
    Choice(
        "Optimiser",
        "Adam smooths the gradient, and gives each weight its own step size.",
        {"adam": "Adam", "sgd": "Plain gradient descent"},
        advanced=True,
    ),
]
Penalty = Annotated[
    str,
    Choice(
        "Regularisation",
        "A cost on large weights, but not on biases.",
        {"none": "None", "l1": "L1: λ Σ|w|", "l2": "L2: λ/2 Σw²"},
        advanced=True,
    ),
]
Strength = Annotated[
    float,
    Real("Strength, λ", "Of that cost.", 0, 10, (0, 1e-4, 0.001, 0.003, 0.01, 0.1), advanced=True),
]


@dataclass(frozen=True)
class Perceptron:
    network: Network
    inputs: Inputs
    mean: float = 0.0  # a response is learnt as (y - mean) / spread
    spread: float = 1.0

    def values(self, X: Floats) -> list[Floats]:
        return forward(self.network, self.inputs.of(X))

    def probabilities(self, X: Floats) -> Floats:
        return class_probabilities(self.values(X)[-1])

    def predict(self, X: Floats) -> NDArray[Any]:
        if self.network.functions[-1] == "linear":
            return self.mean + self.spread * self.values(X)[-1][:, 0]
        return np.asarray(self.probabilities(X).argmax(axis=1))


class Epoch(NamedTuple):
    number: int
    model: Perceptron
    loss: float  # over all the training rows, without the penalty
    improving: bool = False  # see `falling`


@checked
def mlp(
    X: ArrayLike,
    y: ArrayLike,
    rng: Generator,
    *,
    task: Task = "classify",
    layers: Layers = 1,
    units: Units = 8,
    widths: Widths = None,
    activation: Activation = "tanh",
    epochs: Epochs = 100,
    rate: Rate = 0.01,
    batch_size: BatchSize = 32,
    plain: Plain = "all",
    squares: Squares = "none",
    products: Products = False,
    sines: Sines = "none",
    penalty: Penalty = "none",
    strength: Strength = 0.003,
    optimiser: Optimiser = "adam",
) -> Steps[Epoch, Perceptron]:
    """Learn the classes or responses y (n,) of the rows of X (n, d)."""
    inputs = Inputs(plain, squares, products, sines)
    X = as_rows(inputs.of(as_rows(X)))
    T, output, mean, spread = targets(y, len(X), task)
    sizes = [X.shape[1], *hidden(layers, units, widths), T.shape[1]]
    squared = task == "regress"
    network = random_network(sizes, activation, output, squared, rng)
    model = Perceptron(network, inputs, mean, spread)
    losses = [network.loss(forward(network, X), T)]
    yield "start", Epoch(0, model, losses[0])

    theta = network.theta  # all its weights, then all its biases
    w, moments = theta[: sum(W.size for W in network.weights)], AT_REST
    for epoch in range(1, epochs + 1):
        before = theta.copy()
        with np.errstate(over="ignore", invalid="ignore"):
            for x, t in shuffled_batches(X, T, batch_size, rng):
                a = forward(network, x)
                deltas = backward(network, a, t)
                g = as_theta(map(gradients, a, deltas))
                if penalty != "none":
                    g[: len(w)] += penalty_slope(w, penalty, strength)
                if optimiser == "adam":
                    theta[:], moments = adam(theta, g, moments, rate)
                else:
                    theta[:] = step(theta, g, rate)
            loss = network.loss(forward(network, X), T)

        if has_run_away(theta, loss, losses[0]):
            theta[:] = before
            yield "diverged", Epoch(epoch, model, losses[-1])
            break
        losses.append(loss)
        yield "epoch", Epoch(epoch, model, loss, falling(losses))
    return model


def penalty_slope(w: Floats, penalty: str, strength: float) -> Floats:
    """The gradient of λ/2 Σw² or of λ Σ|w|. w (p,) -> (p,)"""
    return strength * (w if penalty == "l2" else np.sign(w))


def has_run_away(theta: Floats, loss: float, first_loss: float) -> bool:
    return not (loss <= RUNAWAY * max(first_loss, 1) and np.abs(theta).max() < 1e12)


def falling(losses: list[float]) -> bool:
    """Whether the last tenth of the epochs took off more than 1% of the starting loss."""
    return losses[-2 - len(losses) // 10] - losses[-1] > 0.01 * losses[0]


def targets(y: ArrayLike, n: int, task: str) -> tuple[Floats, str, float, float]:
    """What the outputs should be (n, outputs), their function, and a response's mean and spread."""
    if task == "regress":
        response = as_response(y, n)
        mean, spread = float(response.mean()), float(response.std()) or 1.0
        return (response[:, None] - mean) / spread, "linear", mean, spread
    classes = as_classes(y, n)
    K = int(classes.max()) + 1
    return class_targets(classes, K), "sigmoid" if K == 2 else "softmax", 0.0, 1.0


def hidden(layers: int, units: int, widths: ArrayLike | None) -> list[int]:
    typed = np.ravel([units] * layers if widths is None else widths)
    if len(typed) > MAX_LAYERS or any(w not in range(1, MAX_UNITS + 1) for w in typed.tolist()):
        raise BadInput(f"widths takes up to {MAX_LAYERS} whole numbers from 1 to {MAX_UNITS}.")
    return [int(width) for width in typed]
