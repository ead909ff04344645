"""Filling gaps, encoding categories and scaling, learnt from training rows alone.

Raw rows (n, c) hold numbers, categories as codes 0, 1, 2, …, and NaN for a gap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats
from algos.discretisation import tidied


class Feature(NamedTuple):
    column: int  # of the raw rows
    level: int | None  # the category that this 0/1 feature stands for; None if not encoded
    fill: float  # the median, or the commonest category
    centre: float = 0.0
    unit: float = 1.0


class Preparation(NamedTuple):
    features: list[Feature]

    def apply(self, raw: Floats) -> Floats:
        """Raw rows (n, c) as features (n, d). A category never seen in training is all zeros."""
        fields = np.array(self.features, float).reshape(-1, 5)  # a level of None becomes NaN
        column, level, fill, centre, unit = fields.T[:, :, None]
        Xt = filled(np.asarray(raw, float).T[column[:, 0].astype(np.intp)], fill)
        if (encoded := level[:, 0] >= 0).any():
            Xt[encoded] = Xt[encoded] == level[encoded]
        Xt -= centre
        Xt /= unit
        return np.ascontiguousarray(Xt.T)


def learn(
    train: Floats, categorical: Sequence[bool], scale: str = "none", one_hot: bool = True
) -> Preparation:
    """A column with one value, or none, in the training rows gives no feature."""
    Xt = np.ascontiguousarray(train.T, float)
    used = np.flatnonzero(
        np.fmin.reduce(Xt, 1, initial=np.inf) < np.fmax.reduce(Xt, 1, initial=-np.inf)
    )
    Xt = Xt[used]
    middles = medians(Xt)
    centres, units = scales(filled(Xt, middles[:, None]), scale)
    features = []
    for column, *numbers in zip(
        *(v.tolist() for v in (used, middles, centres, units)), strict=True
    ):
        if categorical[column]:
            values = train[:, column]
            counts = np.bincount(values[~np.isnan(values)].astype(int))
            levels = np.flatnonzero(counts).tolist() if one_hot else [None]
            features += [Feature(column, level, float(counts.argmax())) for level in levels]
        else:
            features.append(Feature(column, None, *numbers))
    return Preparation(features)


def medians(Xt: Floats) -> Floats:
    """Of the known values in each row of Xt (d, n). Sorting puts the gaps last."""
    rising, each = np.sort(Xt), np.arange(len(Xt))
    known = Xt.shape[1] - np.isnan(Xt).sum(axis=1)
    middles: Floats = (rising[each, (known - 1) // 2] + rising[each, known // 2]) / 2
    return middles


def scales(Xt: Floats, scale: str) -> tuple[Floats, Floats]:
    """Centres and units (d,). `standard` takes the deviation over n, as scikit-learn does."""
    if scale == "none" or not len(Xt):
        return np.zeros(len(Xt)), np.ones(len(Xt))
    if scale == "standard":
        return Xt.mean(axis=1), Xt.std(axis=1)
    return Xt.min(axis=1), np.ptp(Xt, axis=1)


def filled(Xt: Floats, fills: Floats) -> Floats:
    """Xt (d, n), with `fills` (d, 1) written into its gaps."""
    np.copyto(Xt, fills, where=np.isnan(Xt))
    return Xt


def cut_points(train: Floats, bins: int, by: str, closed: str = "right") -> Floats:
    """Cuts of equal `width` or equal `frequency`. Repeated values can leave fewer bins.

    A value on a cut lies below it if bins are `closed` on the right, and above it if on the left.
    """
    known = train[~np.isnan(train)]
    if known.size == 0 or known.min() == known.max():
        return known[:0]
    low, high, shares = known.min(), known.max(), np.arange(1, bins) / bins
    cuts = np.quantile(known, shares) if by == "frequency" else low + shares * (high - low)
    cuts = np.array([cut if cut in known else tidied(cut, low, high) for cut in cuts.tolist()])
    return np.unique(cuts[cuts < high] if closed == "right" else cuts[cuts > low])


def binned(values: Floats, cuts: Floats) -> Floats:
    """Each value's bin; one that lies on a cut goes below it. Gaps stay gaps."""
    return np.where(np.isnan(values), np.nan, np.searchsorted(cuts, values))
