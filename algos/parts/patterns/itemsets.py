"""Baskets and itemsets: their settings, their limits, and counting them quickly."""

import math
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np
from scipy import sparse

from algos.core.checks import BadInput
from algos.core.params import Real, Whole, evenly

Itemset = tuple[int, ...]  # item numbers, rising
Counts = Mapping[Itemset, int]  # how many baskets hold each

MAX_ITEMSETS, MAX_CANDIDATES = 50_000, 300_000
ADVICE = "raise the least support, or set a largest itemset."

MinSupport = Annotated[
    float,
    Real(
        "Least support",
        "The share of baskets that must hold an itemset for it to be frequent.",
        1e-6,
        1,
        (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, *evenly(0.1, 0.5, 0.05), 0.6, 0.8),
    ),
]
MinConfidence = Annotated[
    float,
    Real(
        "Least confidence",
        "The share of the baskets with a rule's left side that must hold its right side too.",
        0,
        1,
        evenly(0.1, 1, 0.05),
    ),
]
MaxSize = Annotated[
    int,
    Whole(
        "Largest itemset", "Larger ones are not sought.", 1, 20, (1, 2, 3, 4, 5, 20), advanced=True
    ),
]


def as_baskets(X: Any) -> sparse.csr_array:
    """A dense or sparse table (baskets, items), in which anything but 0 means that it is held."""
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise BadInput("The baskets must be a table with a row for each, and a column per item.")
    holds = sparse.csr_array(X, dtype=bool, copy=True)
    holds.eliminate_zeros()
    return holds


def least_count(share: float, n: int) -> int:
    """0.07 × 100 is a little over 7 in floating point, and must still give 7."""
    return max(math.ceil(share * n - 1e-9), 1)


def within_limit(found: int, limit: int = MAX_ITEMSETS, what: str = "frequent itemsets") -> None:
    if found > limit:
        raise BadInput(f"This support gives over {limit:,} {what}: {ADVICE}")


class Holders:
    """For each item, the baskets that hold it, as the bits of one number."""

    def __init__(self, holds: sparse.csr_array) -> None:
        self.columns, self.bits = holds.tocsc(), dict[int, int]()

    def of(self, item: int) -> int:
        if item not in self.bits:
            held = np.zeros(self.columns.shape[0], bool)
            held[self.columns.indices[slice(*self.columns.indptr[item : item + 2])]] = True
            self.bits[item] = int.from_bytes(np.packbits(held).tobytes())
        return self.bits[item]

    def count(self, itemset: Itemset) -> int:
        """How many baskets hold all of these items."""
        if len(itemset) == 1:
            return int(self.columns.indptr[itemset[0] + 1] - self.columns.indptr[itemset[0]])
        both = -1
        for item in itemset:
            both &= self.of(item)
        return both.bit_count()


def check_join(frequent: Iterable[Itemset]) -> None:
    """Refuses before the candidates are made."""
    sizes: dict[Itemset, int] = {}
    for itemset in frequent:
        sizes[itemset[:-1]] = sizes.get(itemset[:-1], 0) + 1
    within_limit(sum(math.comb(size, 2) for size in sizes.values()), MAX_CANDIDATES, "candidates")
