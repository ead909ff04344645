"""Still charts as HTML: they need no script, fit any width, and take the page's own text colour.

An element with `data-pick` is one that the page may act on when it is clicked.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viz import theme
from viz.markup import Html, joined, tag
from viz.names import short
from viz.text import num, percent

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
SIDE = 300  # of a scatter plot, in its own units
LAYERS = 6  # the groups are drawn in turns, so that the last does not hide the others


class Group(NamedTuple):
    name: str
    number: int  # gives the colour and shape; −1 is grey


class Axis(NamedTuple):
    low: float
    high: float
    ticks: dict[float, str]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def at(self, value: float) -> str:
        return f"{100 * self.share(value):.2f}%"

    def between(self, start: float, end: float) -> str:
        return f"left:{self.at(start)};width:{100 * (self.share(end) - self.share(start)):.2f}%"

    def labels(self, side: str = "left") -> Html:
        ticks = (tag("span", text, style=f"{side}:{self.at(x)}") for x, text in self.ticks.items())
        return tag("div.ch-across" if side == "left" else "div.ch-up", *ticks)

    def narrow_labels(self) -> Html:
        """Turned upright if they would not fit side by side under a small plot."""
        lengths = [len(text) for text in self.ticks.values()]
        if sum(lengths) <= 11:
            return self.labels()
        return tag("div.ch-upright", self.labels(), style=f"height:{max(lengths) / 2 + 0.5}em")


class Box(NamedTuple):
    whiskers: tuple[float, float]
    quartiles: tuple[float, float, float]
    mean: float
    outliers: Floats


def round_step(span: float, most: int) -> float:
    """The least of 1, 2, 5, 10, 20, … that parts the span into at most this many."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(power * by for by in (1, 2, 5, 10) if span / (power * by) <= most * (1 + 1e-9))


def digits_for(low: float, high: float) -> int:
    """Enough to tell apart numbers that lie close together, far from 0."""
    size, span = max(abs(low), abs(high)), high / 2 - low / 2
    return min(4 + max(int(math.log10(size / 2 / span)), 0), 16) if span else 6


def axis(low: float, high: float, most: int = 6, margin: float = 0, least_step: float = 0) -> Axis:
    room = margin * (high - low) if high > low else abs(low) / 10 or 1
    low, high = low - room, high + room
    digits = digits_for(low, high)
    if max(len(num(end, digits)) for end in (low, high)) > 7:
        most = min(most, 4)
    for more in range(most, 2 * most + 2):  # one tick would give no scale
        step = max(round_step(high - low, more), least_step)
        if least_step and round(step / least_step, 6) % 1:  # a tick belongs on a bar's edge
            step *= 2
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        if first < last:
            break
    ticks = (step * i for i in range(first, last + 1))
    return Axis(low, high, {tick: num(tick, digits) for tick in ticks})


def swatch(group: Group) -> Html:
    shape = tag("path", d=marker(group.number, 1, "M0 0"), fill=theme.colour(group.number))
    return tag("svg.ch-swatch", shape, viewBox="-1.4 -1.4 2.8 2.8", aria_hidden="true")


def marker(group: int, size: float, start: str = "") -> str:
    """The group's shape, as a path from its centre."""
    if not (corners := theme.SHAPES[theme.shape(group)]):
        return f"{start}m{-size} 0a{size} {size} 0 1 0 0-.01z"
    moves = np.diff(np.reshape(corners, (-1, 2)) * size, axis=0, prepend=0)
    return f"{start}m{' '.join(f'{move:.2g}' for move in moves.flat)}z"


def legend(title: str, groups: Sequence[Group]) -> Html:
    keys = (tag("span", swatch(group), group.name) for group in groups)
    return tag("p.ch-legend", tag("b", title), *keys) if title else Html()


def stack(name: str, counts: Ints, groups: Sequence[Group]) -> Iterator[Html]:
    """One bar's parts. counts (groups,)"""
    total = int(counts.sum())
    for group, count in zip(groups, counts.tolist(), strict=True):
        if count:
            among = f", {group.name}: {count:,} of {total:,} ({percent(count / total)})"
            yield tag(
                "i",
                style=f"flex:{count};background:{theme.colour(group.number)}",
                title=name + (among if len(groups) > 1 else f": {count:,}"),
            )


def histogram(
    across: Axis,
    names: Sequence[str],
    counts: Ints,
    groups: Sequence[Group],
    title: str,
    shares: bool = False,
) -> Html:
    """Bars of equal width that fill the axis. counts (bars, groups)"""
    totals = counts.sum(axis=1)
    up = axis(0, 100, 4) if shares else axis(0, float(totals.max()), 5, least_step=1)
    bars = (
        tag(
            "div",
            *stack(name, row, groups),
            style=f"height:{up.at(100 if shares else total)}" if total else "visibility:hidden",
            data_count=f"{total:,}",
        )
        for name, row, total in zip(names, counts, totals.tolist(), strict=True)
    )
    letters = len(totals) * len(f"{totals.max():,}")
    crowding = "ch-roomy" if letters <= 32 else "ch-close" if letters <= 64 else "ch-crowded"
    return tag(
        "figure.ch-histogram",
        tag("span.ch-unit", "% of each bar" if shares else "Rows"),
        up.labels("bottom"),
        tag(f"div.ch-columns.{crowding}", *bars, role="img", aria_label=f"Histogram of {title}"),
        across.labels(),
        tag("figcaption", title),
    )


def bar_chart(
    names: Sequence[str], counts: Ints, groups: Sequence[Group], title: str, shares: bool = False
) -> Html:
    """A bar for each name, lying down so that long names fit. counts (names, groups)"""
    totals, rows = counts.sum(axis=1), []
    for name, row, total in zip(names, counts, totals.tolist(), strict=True):
        length = min(total, 1) if shares else total / totals.max()
        bar = tag("div", *stack(name, row, groups), style=f"width:{100 * length:.2f}%")
        label = tag("span", short(name, 60, names), title=name)
        rows += [label, tag("div.ch-bar", bar), tag("span", f"{total:,}")]
    return tag("figure", tag("div.ch-bars", *rows), tag("figcaption", title))


def miniature(counts: Ints, groups: Sequence[Group]) -> Html:
    """Upright bars with no axes. counts (bars, groups)"""
    colours, tallest, bars = [theme.colour(g.number) for g in groups], counts.sum(1).max(), []
    for row in counts.tolist():
        parts = (
            f'<i style="flex:{n};background:{c}"></i>'
            for n, c in zip(row, colours, strict=True)
            if n
        )
        height = f"height:{100 * sum(row) / tallest:.0f}%" if any(row) else "visibility:hidden"
        bars.append(tag("div", Html("".join(parts)), style=height))
    return tag("div.ch-columns.ch-miniature", *bars)


def box_plot(across: Axis, boxes: Sequence[tuple[Group, Box | None]]) -> Html:
    rows, names = [], [group.name for group, _ in boxes]
    for group, box in boxes:
        parts: list[str] = ["no values"]
        if box:
            first, median, third = box.quartiles
            beyond = np.round(300 * (box.outliers - across.low) / (across.high - across.low))
            digits = digits_for(across.low, across.high)
            told = "Quartiles: " + ", ".join(num(q, digits) for q in box.quartiles)
            parts = [
                tag("i.ch-whiskers", style=across.between(*box.whiskers)),
                *(tag("i.ch-outlier", style=f"left:{at / 3:.1f}%") for at in np.unique(beyond)),
                tag("i.ch-box", style=across.between(first, third), title=told),
                tag("i.ch-median", style=f"left:{across.at(median)}", title=told),
                tag("i.ch-mean", style=f"left:{across.at(box.mean)}"),
            ]
        rows += [
            tag("span", short(group.name, 30, names), title=group.name),
            tag("div.ch-lane", *parts, style=f"--colour:{theme.colour(group.number)}"),
        ]
    return tag("div.ch-boxes", *rows, tag("span"), across.labels())


def scatter(x: Floats, y: Floats, across: Axis, up: Axis, numbers: Ints) -> Html:
    """Points (n,) with their groups' numbers. One with a gap is left out."""
    known = ~(np.isnan(x) | np.isnan(y))
    left = np.rint(SIDE * (x[known] - across.low) / (across.high - across.low)).astype(int)
    top = np.rint(SIDE * (up.high - y[known]) / (up.high - up.low)).astype(int)
    numbers, paths = numbers[known], []
    layers, size = np.arange(len(left)) % LAYERS, 4.5 if len(left) <= 400 else 3
    for layer in range(LAYERS):
        for group in np.unique(numbers[layers == layer]).tolist():
            mine, shape = (layers == layer) & (numbers == group), marker(group, size)
            pairs = zip(left[mine].tolist(), top[mine].tolist(), strict=True)
            path = "".join(f"M{a} {b}{shape}" for a, b in pairs)
            paths.append(tag("path", d=path, fill=theme.colour(group)))
    return tag("svg", joined(paths), viewBox=f"0 0 {SIDE} {SIDE}", aria_hidden="true")


def plot(marks: Sequence[Html], across: Axis, up: Axis, x_title: str, y_title: str) -> Html:
    """Axes around `line`s and `dots`."""
    room = 1 + 0.55 * max(map(len, up.ticks.values()), default=0)
    return tag(
        "figure.ch-histogram",
        tag("span.ch-unit", y_title),
        up.labels("bottom"),
        tag("svg.ch-plot", *marks, viewBox="0 0 100 100", preserveAspectRatio="none"),
        across.labels(),
        tag("figcaption", x_title),
        style=f"grid-template-columns:{room:.1f}em minmax(0,1fr)",
    )


def places(x: Floats, y: Floats, across: Axis, up: Axis) -> list[str]:
    pairs = zip(x.tolist(), y.tolist(), strict=True)
    return [f"{100 * across.share(a):.2f} {100 - 100 * up.share(b):.2f}" for a, b in pairs]


def line(x: Floats, y: Floats, across: Axis, up: Axis, colour: str, dashed: bool) -> Html:
    """Through the points (n,) whose y is known."""
    known = np.isfinite(y)
    path = "M" + "L".join(places(x[known], y[known], across, up))
    return tag("path", d=path, stroke=colour, stroke_width=2, stroke_dasharray="2 5" * dashed)


def line_key(colour: str, dashed: bool) -> Html:
    return tag("i.ch-line-key", style=f"border-top:3px {'dotted' if dashed else 'solid'} {colour}")


def dots(x: Floats, y: Floats, across: Axis, up: Axis) -> Html:
    """Each is a stroke of no length, so it stays round however the plot is stretched."""
    path = "".join(f"M{place}h0" for place in places(x, y, across, up))
    return tag("path", d=path, stroke=theme.colour(0), stroke_width=4 if len(x) > 200 else 6)
