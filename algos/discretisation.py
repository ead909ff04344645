"""Discretisation: cut a column of numbers into a few ranges, called bins."""

from math import floor, log10
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algos.arrays import Floats, Ints
from algos.checks import BadInput, as_rows
from algos.params import Choice, Typed, Whole, checked, evenly
from algos.steps import Steps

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


@checked
def discretise(
    x: ArrayLike, *, method: Method = "width", count: Bins = 4, cuts: Cuts = None
) -> Steps[Binning, Binning]:
    """Bin the values x (n,)."""
    values = np.sort(as_rows(np.reshape(x, (-1, 1)))[:, 0])
    mean, error = mean_and_error(values)
    state = Binning(np.empty(0), np.array([len(values)]), np.array([mean]), error)
    yield "sort", state

    points = cut_points(values, count, method) if cuts is None else typed(cuts)
    sizes, means, errors, first = [len(values)], [mean], [error], 0
    for j, stop in enumerate(values.searchsorted(points, "right").tolist()):
        # The cut parts the last bin in two.
        below, above, first = values[first:stop], values[stop:], stop
        sizes[j:] = len(below), len(above)
        means[j:], errors[j:] = zip(mean_and_error(below), mean_and_error(above), strict=True)
        state = Binning(points[: j + 1], np.array(sizes), np.array(means), sum(errors))
        yield "cut", state

    yield "replace", state
    return state


def mean_and_error(values: Floats) -> tuple[float, float]:
    mean = float(values.sum()) / max(len(values), 1)
    deviations = values - mean
    return mean, float(deviations.dot(deviations))


def cut_points(values: Floats, count: int, method: str) -> Floats:
    """For sorted values. Equal values are never parted, which can leave fewer cuts."""
    low, high = float(values[0]), float(values[-1])
    if low == high:
        return np.empty(0)
    cuts = equal_width(low, high, count) if method == "width" else equal_frequency(values, count)
    return np.array(sorted({cut for cut in cuts if cut < high}))


def equal_width(low: float, high: float, count: int) -> list[float]:
    cuts = [low + j * (high - low) / count for j in range(1, count)]
    # So that 0.1 + 0.7 is 0.8, and a value on that cut goes where it does by hand. Values that
    # differ only in their last digits need all of them.
    places = max(13 - floor(log10(max(-low, high))), 4 - floor(log10(high - low)))
    return [round(cut, places) + 0.0 for cut in cuts]


def equal_frequency(values: Floats, count: int) -> list[float]:
    """Cut j is halfway from value number ⌈j × n / count⌉ to the next different one."""
    rank = -(-np.arange(1, count) * len(values) // count)
    # Nothing follows the greatest value, so a cut that falls on it goes just below.
    after = np.minimum(
        values.searchsorted(values[rank - 1], "right"), values.searchsorted(values[-1])
    )
    halfway: list[float] = ((values[after - 1] + values[after]) / 2).tolist()
    return halfway


def typed(cuts: ArrayLike) -> Floats:
    points = np.unique(np.asarray(cuts, dtype=float))
    if len(points) >= MAX_BINS:
        raise BadInput(f"cuts lists {len(points)} points, but at most {MAX_BINS - 1} can be used.")
    return points
