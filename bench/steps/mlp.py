"""Twenty epochs of Adam on scikit-learn's default network: 100 ReLUs, in batches of 200.

For the steps, `partial_fit` gives the weights after each epoch.
"""

import numpy as np
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from algos.mlp import mlp
from bench.contest import (
    Contest,
    same,
)

ROWS = (500, 5_000, 20_000)
EPOCHS, RATE = 20, 0.01


def contest(X, y):
    def ours():
        settings = {"units": 100, "activation": "relu", "batch_size": 200, "rate": RATE}
        return mlp(X, y, np.random.default_rng(0), epochs=EPOCHS, **settings)

    def network():
        epochs = {"max_iter": EPOCHS, "n_iter_no_change": EPOCHS}
        return MLPClassifier(alpha=0, learning_rate_init=RATE, random_state=0, **epochs)

    def stepped():
        model, weights = network(), []
        for _ in range(EPOCHS):
            model.partial_fit(X, y, classes=range(4))
            weights.append([part.copy() for part in model.coefs_ + model.intercepts_])
        return model

    def check(found, model):
        # The random starts differ, so the training losses agree only roughly.
        same(log_loss(y, found.probabilities(X)), log_loss(y, model.predict_proba(X)), within=0.05)

    return Contest(ours, [lambda: network().fit(X, y)], check, [stepped])
