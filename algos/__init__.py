"""Data-mining algorithms as generators that yield every step.

>>> import numpy as np
>>> from algos import fit
>>> from algos.kmeans import kmeans
>>> X = np.array([[0.0], [1.0], [10.0], [11.0]])
>>> fit(kmeans(X, np.random.default_rng(0), k=2)).error
1.0
"""

from algos.core.checks import BadInput
from algos.core.steps import Recording, Step, Steps, fit, record

__all__ = ["BadInput", "Recording", "Step", "Steps", "fit", "record"]
