"""A stated sample of a prepared table that has more rows than a lesson can take."""

import numpy as np
from numpy.random import Generator

from algos.parts.evaluation.sampling import stratified
from stepmine.data.dataset import Dataset


def at_most(
    data: Dataset, limit: int, rng: Generator, why: str = "", by_class: bool = True
) -> Dataset:
    """Training and test rows keep their shares, and so do classes unless they are only scored."""
    if (n := len(data.rows)) <= limit:
        return data
    groups = data.train + (2 * data.y if by_class and data.y is not None else 0)
    which = np.flatnonzero(stratified(groups.astype(np.intp), limit, rng))
    return data.subset(which, f"Using a random {len(which):,} of the {n:,} rows{why}.")
