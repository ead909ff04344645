"""Which features the default view shows, and how rows that pile up on an axis are spread."""

import numpy as np
from numpy.random import Generator

from algos.core.arrays import Floats, Ints
from stepmine.data.dataset import Dataset
from stepmine.data.scaling import HAND_SIZED

GLANCE = 2000  # rows that are enough to judge a feature by
CONTINUOUS = 10  # equally common values; a feature with so many is as good an axis as any
COPY = 0.98  # the correlation above which a second axis adds nothing to the first
FEW, PILE = 20, 5  # an axis is jittered if it has so few values, with so many rows to a value
REACH = 0.3  # of the gap to the next value; under a half, so that piles stay apart


def measured(data: Dataset) -> list[int]:
    """The features that are numbers in the table, and not categories or bins."""
    if data.encoding is None or data.encoding.names() != data.names:
        return list(range(len(data.names)))
    levels, features = data.encoding.levels, data.encoding.how.features
    return [j for j, feature in enumerate(features) if levels[feature.column] is None]


def best_axes(data: Dataset, count: int) -> Ints:
    """The features that tell most about the target in the training rows, in the table's order.

    Numbers come before categories, and one with few values must tell more to be chosen.
    """
    numbers = measured(data)
    features = np.array(numbers if len(numbers) >= count else range(len(data.names)))
    train = np.flatnonzero(data.train)
    columns = data.X.T.take(train, axis=1)[features]  # (features, training rows)
    if data.response is None:
        assert data.y is not None
        tells = between_classes(columns, data.y[train])
    else:
        tells = correlations(columns.T, data.response[train]) ** 2
    merit = tells * [continuity(values) for values in columns]
    ranked = np.argsort(-merit, kind="stable")
    if count > 1 and len(train) > HAND_SIZED:  # against its own copy, a feature draws one line
        some = glance(columns.T)
        copies = correlations(some, some[:, ranked[0]])[ranked[1:]] > COPY
        ranked[1:] = ranked[1:][np.argsort(copies, kind="stable")]
    return np.sort(features[ranked[:count]])


def between_classes(columns: Floats, y: Ints) -> Floats:
    """The share of each feature's variance that lies between the class means."""
    sizes = np.maximum(np.bincount(y), 1)
    shares = []
    for values in columns:
        centred = values - values.mean()
        shares.append((np.bincount(y, centred) ** 2 / sizes).sum() / max(centred @ centred, 1e-300))
    return np.array(shares)


def correlations(X: Floats, y: Floats) -> Floats:
    """The size of each feature's correlation with y."""
    centred, response = X - X.mean(axis=0), y - y.mean()
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred)) * np.linalg.norm(response)
    sizes: Floats = np.abs(response @ centred) / np.maximum(lengths, 1e-300)
    return sizes


def glance(rows: Floats) -> Floats:
    return rows[:: 1 + len(rows) // GLANCE]


def continuity(values: Floats) -> float:
    """Up to 1, and less the likelier two rows are to tie: 0.2 for two equally common values."""
    if len(values) <= HAND_SIZED:
        return 1.0
    counts = np.unique(glance(values), return_counts=True)[1]
    return min(1.0, float(counts.sum() ** 2 / (counts @ counts)) / CONTINUOUS)


def jitter(values: Floats, cuts: Floats, rng: Generator) -> Floats | None:
    """Where to draw values (n,) that pile up, or None if they do not.

    Each stays nearest to its own value, and on its side of every cut. That takes more than a
    short reach: a node that holds only 1s and 3s cuts at 2.
    """
    if len(values) <= HAND_SIZED or len(np.unique(glance(values))) > FEW:
        return None
    piles, pile = np.unique(values, return_inverse=True)
    if not 2 <= len(piles) <= len(values) / PILE:
        return None
    gaps = np.diff(piles)
    usual = np.median(gaps)
    reach = REACH * np.minimum(np.append(gaps, usual), np.append(usual, gaps)).clip(max=usual)
    walls = np.concatenate([[-np.inf], np.sort(cuts), [np.inf]])
    above = np.searchsorted(walls, piles)  # a value on a cut belongs below it
    down = np.minimum(reach, 2 * REACH * (piles - walls[above - 1]))
    up = np.minimum(reach, 2 * REACH * (walls[above] - piles))
    drawn: Floats = values + rng.uniform(-down[pile], up[pile])
    return drawn
