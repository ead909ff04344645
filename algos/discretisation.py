"""Discretisation: cut a column of numbers into a few ranges, called bins."""

from collections.abc import Iterator
from math import ceil, floor, inf, log10
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.core.arrays import Floats, Ints
from algos.core.checks import BadInput, as_rows
from algos.core.params import Choice, Typed, Whole, checked, evenly
from algos.core.steps import Steps

PSEUDOCODE = """
sort the values                                # sort
for each cut, from the left
  place it; count the values up to it          # cut
replace each value by its bin, or its mean     # replace
"""

MAX_BINS = 20
Bins = Annotated[int, Whole("Bins", "How many ranges to cut into.", 2, MAX_BINS, evenly(2, 12))]
Method = Annotated[
    str,
    Choice(
        "Cut by",
        "Whether the bins are equally wide or hold equally many values.",
        {"width": "Equal width", "frequency": "Equal frequency"},
    ),
]
Cuts = Annotated[
    ArrayLike | None,
    Typed(
        "Or cut by hand",
        "Cut points, which replace the settings above.",
        example="2, 3.5",
        in_units=True,
    ),
]


class Binning(NamedTuple):
    cuts: Floats  # (b − 1,), rising; a value on a cut belongs to the bin below it
    sizes: Ints  # (b,)
    means: Floats  # (b,); of no meaning for an empty bin
    error: float  # the summed squared distance from each value to its bin's mean
    kept: float = 0.0  # the share of the variance that lies between the bins


@checked
def discretise(
    x: ArrayLike, *, method: Method = "width", count: Bins = 4, cuts: Cuts = None
) -> Steps[Binning, Binning]:
    """Bin the values x (n,)."""
    x = np.sort(as_rows(np.reshape(x, (-1, 1)))[:, 0])
    mean, total = mean_and_error(x)
    sizes, means, errors = [len(x)], [mean], [total]
    bins = np.empty(0), np.array(sizes), np.array(means)
    state = Binning(*bins, total)
    yield "sort", state

    c, rest = [], x
    placed = each_cut(x, count, method)
    for cut in placed if cuts is None else typed(cuts):
        # The cut parts the last bin in two.
        size = rest.searchsorted(cut, "right")  # how many are ≤ cut
        below, rest = rest[:size], rest[size:]
        c.append(cut)
        sizes[-1:] = len(below), len(rest)
        means[-1], errors[-1] = mean_and_error(below)
        mean, error = mean_and_error(rest)
        means.append(mean)
        errors.append(error)
        bins = np.array(c), np.array(sizes), np.array(means)
        kept = variance_kept(sum(errors), total)
        state = Binning(*bins, sum(errors), kept)
        yield "cut", state

    lost = x - state.means.repeat(state.sizes)  # less its bin's mean
    error = float(lost @ lost)
    kept = variance_kept(error, total)
    state = state._replace(error=error, kept=kept)
    yield "replace", state
    return state


def each_cut(x: Floats, b: int, method: str) -> Iterator[float]:
    """The cuts that part sorted values x (n,) into b bins, or fewer if values repeat."""
    low, high, last = float(x[0]), float(x[-1]), -inf
    for j in range(1, b if low < high else 1):
        if method == "width":
            cut = tidied(equal_width(low, high, j, b), low, high)
        else:
            cut = equal_frequency(x, j, b)
        if last < cut < high:  # equal values can repeat a cut
            last = cut
            yield cut


def equal_width(low: float, high: float, j: int, b: int) -> float:
    """Cut j of those that part the range into b equal widths."""
    return low + j * (high - low) / b


def equal_frequency(x: Floats, j: int, b: int) -> float:
    """Cut j of those that part sorted values x (n,), not all equal, into b equal shares."""
    m = ceil(j * len(x) / b)
    after = x.searchsorted(x[m - 1], "right")  # the next value
    if after == len(x):  # there is none, so cut just below
        after = x.searchsorted(x[-1])
    return float(x[after - 1] + x[after]) / 2


def mean_and_error(x: Floats) -> tuple[float, float]:
    """The mean of x (n,), and the summed squared distance from it. Both are 0 if n is."""
    mean = float(x.sum()) / max(len(x), 1)
    gaps = x - mean
    return mean, float(gaps.dot(gaps))


def variance_kept(error: float, total: float) -> float:
    """From the summed squared distances to the bins' means, and to the mean of all."""
    return max(1 - error / total, 0.0) if total else 0.0


def cut_points(values: Floats, count: int, method: str) -> Floats:
    """For sorted values. Equal values are never parted, which can leave fewer cuts."""
    return np.array(list(each_cut(values, count, method)))


def tidied(cut: float, low: float, high: float) -> float:
    """So that 0.1 + 0.7 is 0.8, and a value on that cut goes where it does by hand."""
    # Values that differ only in their last digits need all of them.
    places = max(13 - floor(log10(max(-low, high))), 4 - floor(log10(high - low)))
    return round(cut, places) + 0.0


def typed(cuts: ArrayLike) -> Floats:
    points = np.unique(np.asarray(cuts, dtype=float))
    if len(points) >= MAX_BINS:
        raise BadInput(f"cuts lists {len(points)} points, but at most {MAX_BINS - 1} can be used.")
    return points
