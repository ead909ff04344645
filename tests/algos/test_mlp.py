from copy import deepcopy
from itertools import product

import numpy as np
import pandas as pd
import pytest

from algos import BadInput, fit, record
from algos.mlp import mlp
from algos.parts.networks.network import as_theta, backward, forward, random_network
from algos.parts.networks.network_inputs import WHICH, Inputs
from algos.parts.networks.neurons import gradients
from tests.helpers import clumps

pytestmark = pytest.mark.filterwarnings("ignore:.*(Maximum iterations|converge)")
HEADS = [("sigmoid", 1, False), ("softmax", 3, False), ("linear", 1, True), ("sigmoid", 3, True)]


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear"])
@pytest.mark.parametrize("hidden", [(), (5, 4, 3)])
@pytest.mark.parametrize(("output", "width", "squared"), HEADS)
def test_gradients_match_finite_differences(activation, hidden, output, width, squared, rng):
    network = random_network([3, *hidden, width], activation, output, squared, rng)
    X, T = rng.normal(size=(7, 3)), np.eye(3)[rng.integers(3, size=7), :width]
    a = forward(network, X)
    g = as_theta(map(gradients, a, backward(network, a, T)))
    for i, weight in enumerate(network.theta.copy()):
        losses = []
        for shift in (1e-6, -1e-6, 0):
            network.theta[i] = weight + shift
            losses.append(network.loss(forward(network, X), T))
        assert g[i] == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-8)


@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
@pytest.mark.parametrize(
    ("k", "task", "activation"),
    [(2, "classify", "tanh"), (3, "classify", "relu"), (3, "regress", "sigmoid")],
)
def test_it_follows_scikit_learn_from_the_same_start(optimiser, k, task, activation, reference):
    networks = reference("sklearn.neural_network")
    X, y = clumps(1, n=60, k=k)
    y = (y - y.mean()) / y.std() if task == "regress" else y
    settings = {"task": task, "activation": activation, "optimiser": optimiser, "widths": (4, 3)}
    rng = np.random.default_rng(0)
    steps = mlp(X, y, rng, epochs=10, batch_size=20, penalty="l2", strength=0.01, **settings)
    start = next(steps)[1].model.network
    twin = np.random.default_rng()
    twin.bit_generator.state = rng.bit_generator.state

    theirs = (networks.MLPRegressor if task == "regress" else networks.MLPClassifier)(
        hidden_layer_sizes=(4, 3),
        activation=activation.replace("sigmoid", "logistic"),
        solver=optimiser,
        alpha=0.01 * 20,
        batch_size=20,
        learning_rate_init=0.01,
        momentum=0,
        shuffle=False,
    )
    theirs.partial_fit(X, y, **({} if task == "regress" else {"classes": range(k)}))
    del theirs._optimizer  # forget the epoch that only made its arrays
    theirs.coefs_ = [W.copy() for W in start.weights]
    theirs.intercepts_ = [b.copy() for b in start.biases]
    for _ in range(10):
        order = twin.permutation(60)
        theirs.partial_fit(X[order], y[order])
    ours = fit(steps).network
    for a, b in zip(ours.weights + ours.biases, theirs.coefs_ + theirs.intercepts_, strict=True):
        assert a == pytest.approx(b, abs=1e-9)


@pytest.mark.parametrize("batch_size", [3, 4, 9, 25])
def test_a_last_batch_of_fewer_rows_moves_by_its_own_mean_gradient(batch_size):
    """With no hidden layer the network is a line, whose descent takes three lines to write."""
    X, noise = np.random.default_rng(1).normal(size=(2, 10, 2))
    y, rng = (noise[:, 0] - noise[:, 0].mean()) / noise[:, 0].std(), np.random.default_rng(0)
    line = {"task": "regress", "layers": 0, "optimiser": "sgd", "rate": 0.1}
    steps = mlp(X, y, rng, epochs=1, batch_size=batch_size, **line)
    w, order = next(steps)[1].model.network.theta.copy(), deepcopy(rng).permutation(10)
    for rows in np.split(order, range(batch_size, 10, batch_size)):
        A = np.column_stack([X[rows], np.ones(len(rows))])
        w -= 0.1 * A.T @ (A @ w - y[rows]) / len(rows)
    assert fit(steps).network.theta == pytest.approx(w, abs=1e-12)


def test_no_hidden_layer_is_logistic_regression(reference, rng):
    X = rng.normal(size=(100, 2))
    y = (X @ [1, -2] + rng.logistic(size=100) > 0.5).astype(int)
    ours = fit(mlp(X, y, rng, layers=0, optimiser="sgd", rate=3.0, batch_size=100, epochs=400))
    theirs = reference("sklearn.linear_model").LogisticRegression(C=1e12, tol=1e-10).fit(X, y)
    assert ours.probabilities(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


def test_l1_pulls_each_weight_equally_and_spares_the_biases():
    X, y = clumps(2)
    settings = {"epochs": 1, "batch_size": 999, "optimiser": "sgd", "rate": 0.1, "strength": 0.5}
    free, pulled = (
        record(mlp(X, y, np.random.default_rng(0), penalty=penalty, **settings))
        for penalty in ("none", "l1")
    )
    start, a, b = free.steps[0].state.model.network, free.result.network, pulled.result.network
    for layer in (0, 1):
        assert a.weights[layer] - b.weights[layer] == pytest.approx(
            0.05 * np.sign(start.weights[layer])
        )
        assert a.biases[layer] == pytest.approx(b.biases[layer])


@pytest.mark.parametrize("seed", range(5))
def test_small_full_batch_steps_always_lower_the_loss(seed):
    X, y = clumps(seed)
    steps = mlp(X, y, np.random.default_rng(seed), optimiser="sgd", batch_size=999, epochs=30)
    assert (np.diff([state.loss for _, state in steps]) < 0).all()


def test_input_features():
    made = Inputs("all", "all", True, "all").of(np.array([[2.0, 3.0]]))
    assert made[0] == pytest.approx([2, 3, 4, 9, 6, np.sin(6), np.sin(9)])


def test_each_of_the_seven_inputs_switches_by_itself():
    value = {"a": 2, "b": 3, "a²": 4, "b²": 9, "a·b": 6, "sin 3a": np.sin(6), "sin 3b": np.sin(9)}
    sets = set()
    for choice in product(WHICH, WHICH, (True, False), WHICH):
        inputs = Inputs(*choice)
        if names := inputs.names(["a", "b"]):
            assert inputs.of(np.array([[2.0, 3.0]]))[0] == pytest.approx([value[n] for n in names])
            sets.add(frozenset(names))
    assert len(sets) == 2**7 - 1
    with pytest.raises(BadInput, match="only one"):
        Inputs(squares="second").of(np.ones((3, 1)))


@pytest.mark.parametrize("bad", [{"plain": "none"}, {"widths": (2.5,)}, {"widths": (2,) * 7}])
def test_impossible_networks_are_refused(bad, rng):
    with pytest.raises(BadInput):
        fit(mlp(*clumps(0), rng, **bad))


def test_spambase_is_within_a_point_of_scikit_learn(reference, outside_data):
    table = pd.read_csv(outside_data / "spambase.csv")
    test = pd.read_csv(outside_data / "spambase_esl_test_flag.csv")["test"].to_numpy() == 1
    X, y = table.iloc[:, :-1].to_numpy(), np.unique(table.iloc[:, -1], return_inverse=True)[1]
    X = (X - X[~test].mean(axis=0)) / X[~test].std(axis=0)
    scores = []
    for seed in range(3):
        settings = {"units": 32, "activation": "relu", "rate": 0.001, "epochs": 30}
        ours = fit(mlp(X[~test], y[~test], np.random.default_rng(seed), **settings))
        theirs = reference("sklearn.neural_network").MLPClassifier(
            (32,), batch_size=32, max_iter=30, random_state=seed
        )
        theirs.fit(X[~test], y[~test])
        scores.append([np.mean(m.predict(X[test]) == y[test]) for m in (ours, theirs)])
    mine, other = np.mean(scores, axis=0)
    assert mine == pytest.approx(other, abs=0.01)
