"""Columns for feature selection: hiding some, binning one, and how many a search can take."""

import numpy as np

from algos.core.arrays import Floats, Ints, Mask
from algos.core.checks import BadInput
from algos.parts.evaluation.prepare import cut_points

BINS = 5
MAX_FITS = 6000


def only(X: Floats, chosen: Mask) -> Floats:
    """The other columns become all gaps, which preparation leaves out."""
    return np.where(chosen, X, np.nan)


def coded(values: Floats, categorical: bool) -> Ints:
    """Categories, or bins of equal frequency, from 1; a gap is 0."""
    if not categorical:
        distinct = np.unique(values[~np.isnan(values)])
        cuts = distinct if len(distinct) <= BINS else cut_points(values, BINS, "frequency")
        values = np.where(np.isnan(values), np.nan, cuts.searchsorted(values))
    return np.nan_to_num(values + 1).astype(np.intp)


def search_fits(c: int, method: str, keep: int, folds: int, check: str) -> int:
    """How many models the searches among c columns fit."""
    rounds = {"forward": min(keep, c), "backward": c - keep, "filter": 0}[method]
    return sum(range(c - rounds + 1, c + 1)) * folds * (1 if check == "test" else 1 + folds)


def check_size(c: int, method: str, keep: int, folds: int, check: str) -> None:
    if (fits := search_fits(c, method, keep, folds, check)) > MAX_FITS:
        raise BadInput(
            f"This search would fit {fits:,} models, and the limit is {MAX_FITS:,}: use the "
            "filter, fewer features or fewer folds."
        )
