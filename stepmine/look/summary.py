"""One column in numbers: its quartiles and deviation with their arithmetic, and its counts."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algos.core.arrays import Floats, Ints
from stepmine.data.table import Table, quoted
from stepmine.lessons.kit.arithmetic import checkable, operand, worked
from stepmine.look.variables import Split, Variable, variable
from viz.charts import Axis, Box, axis, digits_for, round_step
from viz.scene import Line
from viz.text import num, settled

QUARTILES = {"Q1": 0.25, "Median": 0.5, "Q3": 0.75}
STATISTICS = ("Mean", "Deviation", "Least", *QUARTILES, "Greatest")
OVERVIEW = ("Column", "Kind", "Gaps", "Mean", "Deviation", *QUARTILES, "Values")
DEFINITIONS = (
    "The mean is Σx / n and the standard deviation √(Σ(x − mean)² / (n − 1)), over the n values "
    "that are not gaps. In rising order, the quartiles are at places 1 + (n − 1) × ¼, ½ and ¾. "
    "Between two values they lie in proportion, as in pandas, R and QUARTILE.INC."
)


class Spread(NamedTuple):
    mean: float
    deviation: float  # over n − 1; NaN for one value
    least: float
    q1: float
    median: float
    q3: float
    greatest: float

    def written(self) -> dict[str, str]:
        digits = digits_for(self.least, self.greatest)
        texts = {
            name: "" if math.isnan(value) else num(value, 4 if name == "Deviation" else digits)
            for name, value in zip(STATISTICS, self, strict=True)
        }
        return texts | {
            "Least": num(self.least, digits + 2),
            "Greatest": num(self.greatest, digits + 2),
        }


class Tally(NamedTuple):
    names: list[str]  # of the bars
    counts: Ints  # (bars, groups)
    across: Axis | None = None  # for numbers


def spread(x: Floats) -> Spread:
    """Of rising values x (n,), n ≥ 1."""
    n, low, high = len(x), float(x[0]), float(x[-1])
    mean = settled(float(x.mean()), max(-low, high)) if low < high else low
    deviation = math.sqrt(((x - mean) ** 2).sum() / (n - 1)) if n > 1 else math.nan
    q1, median, q3 = (quantile(x, share) for share in QUARTILES.values())
    return Spread(mean, deviation, low, q1, median, q3, high)


def neighbours(x: Floats, share: float) -> tuple[float, float, float]:
    """The two values about the place (n − 1) × share, and how far past the first it lies."""
    place = (len(x) - 1) * share
    return float(x[math.floor(place)]), float(x[math.ceil(place)]), place % 1


def quantile(x: Floats, share: float) -> float:
    below, above, part = neighbours(x, share)
    return settled(below + part * (above - below), below)


def spread_working(x: Floats) -> list[Line]:
    n, found = len(x), spread(x)
    texts, digits = found.written(), digits_for(found.least, found.greatest) + 3
    total = num(found.mean * n, digits)
    lines = [worked("Mean", f"{total} / {n}", found.mean, result=texts["Mean"])]
    if n > 1:
        squares = num(found.deviation**2 * (n - 1), 7)
        lines.append(worked("Deviation", f"√({squares} / ({n} − 1))", found.deviation))
    for name, share in QUARTILES.items():
        below, above, part = neighbours(x, share)

        def write(digits: int, a: float = below, b: float = above, part: float = part) -> str:
            first = num(a, digits)
            return f"{first} + {num(part)} × ({num(b, digits)} − {operand(first)})"

        value = quantile(x, share)
        placed = f"{name}, at place {num(1 + (n - 1) * share, 12)}"
        lines.append(worked(placed, checkable(write, value, digits), value, result=texts[name]))
    return lines


def box(x: Floats) -> Box:
    """Tukey's: the whiskers reach the last values within 1.5 box lengths. x (n,) is rising."""
    found = spread(x)
    reach = 1.5 * (found.q3 - found.q1) * (1 + 1e-12)  # a value on a fence is within it
    inside = (found.q1 - reach <= x) & (x <= found.q3 + reach)
    whiskers = min(float(x[inside][0]), found.q1), max(float(x[inside][-1]), found.q3)
    return Box(whiskers, (found.q1, found.median, found.q3), found.mean, x[~inside])


def by_group(column: Variable, split: Split) -> list[Floats]:
    """Each group's known values, rising."""
    known = ~np.isnan(column.values)
    return [np.sort(column.values[known & (split.places == g)]) for g in range(len(split.groups))]


def tally(column: Variable, split: Split, most: int) -> Tally:
    """The rows of each group in about this many bars. The column has a known value."""
    known, across = ~np.isnan(column.values), None
    if column.levels is None:
        edges, names, across = ranges(column.known, most)
        bars = edges[1:-1].searchsorted(column.values[known], "right")
    else:
        bars, names = commonest(column.values[known].astype(np.intp), column.levels, most)
    k = len(split.groups)
    counts = np.bincount(bars * k + split.places[known], minlength=len(names) * k)
    return Tally(names, counts.reshape(-1, k), across)


def commonest(codes: Ints, levels: list[str], most: int) -> tuple[Ints, list[str]]:
    """Past the most that can be shown, the rarer levels share a bar."""
    if len(levels) <= most + 1:
        return codes, levels
    top = np.argsort(-np.bincount(codes, minlength=len(levels)), kind="stable")[:most]
    bars = np.full(len(levels), most)
    bars[top] = np.arange(most)
    return bars[codes], [*(levels[i] for i in top), f"({len(levels) - most:,} others)"]


def ranges(x: Floats, most: int) -> tuple[Floats, list[str], Axis]:
    """Round edges for rising values x (n,), and what the bars between them are called."""
    low, high = float(x[0]), float(x[-1])
    digits = digits_for(low, high)
    if high - low <= 1e-13 * abs(low):
        name = num(low, digits)
        return np.array([low, high]), [name], Axis(-1, 1, {0: name})
    step = round_step(high - low, most)
    if step <= 1 and not (x % 1).any():  # a bar for each whole number
        edges = np.arange(low, high + 2) - 0.5
        names = [num(edge + 0.5, digits) for edge in edges[:-1]]
        return edges, names, axis(edges[0], edges[-1], 8, least_step=1)
    # Rounded, so that 0.3 is on the edge 3 × 0.1.
    places = -math.floor(math.log10(step))
    multiples = range(math.floor(low / step) - 1, math.floor(high / step) + 3)
    edges = np.array([round(i * step, places) for i in multiples])
    edges = edges[edges.searchsorted(low, "right") - 1 : edges.searchsorted(high, "right") + 1]
    names = [f"{num(a, digits)} to under {num(b, digits)}" for a, b in pairwise(edges)]
    return edges, names, axis(edges[0], edges[-1], 7, least_step=step)


def values_in_words(table: Table, column: Variable) -> str:
    if not len(column.known):
        return "none"
    if column.levels is not None:
        counts = np.bincount(column.known.astype(np.intp))
        top = np.argsort(-counts, kind="stable")[: min(3, different := np.count_nonzero(counts))]
        return quoted(column.levels[i] for i in top) + f" ({different:,} different)"
    if column.unit:
        ends = np.nanargmin(column.values), np.nanargmax(column.values)
        return " to ".join(str(table.frame[column.name].iloc[i]) for i in ends)
    return span_in_words(column.known[0], column.known[-1])


def span_in_words(low: float, high: float) -> str:
    digits = digits_for(low, high)
    return f"{num(low, digits)} to {num(high, digits)}" if low < high else f"always {num(low, 6)}"


def summary_row(table: Table, column: Variable, target: str | None) -> list[str]:
    """The cells under `OVERVIEW`."""
    name = column.name
    measured = table.kinds[name] == "number" and column.is_workable
    texts = spread(column.known).written() if measured else {}
    kind = table.kinds[name] + ", target" * (name == target)
    statistics = (texts.get(heading, "") for heading in OVERVIEW[3:-1])
    gaps = f"{len(table) - len(column.known):,}"
    return [name, kind, gaps, *statistics, values_in_words(table, column)]


def summary_table(table: Table, target: str | None = None) -> list[list[str]]:
    """Plain text: a header, then a row for each column. It is from all rows."""
    return [[*OVERVIEW], *(summary_row(table, variable(table, n), target) for n in table.kinds)]
