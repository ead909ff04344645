"""Figures of columns in pairs. A cell's `data-pick` holds its two columns' places, across first."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from algos.core.arrays import Floats, Ints
from stepmine.data.table import counted, quoted
from stepmine.lessons.kit.arithmetic import checkable, remark, worked
from stepmine.look.dependence import BINS, MEASURES, Measured, dependences
from stepmine.look.summary import tally
from stepmine.look.variables import Split, Variable, sample
from viz import charts, theme
from viz.markup import Html, folded, joined, note, tag, working
from viz.names import short
from viz.scene import Line
from viz.text import fixed, num

POINTS, POINTS_IN_ALL = 2000, 20_000
ROWS_IN_ALL = 10_000_000  # rows × pairs that are measured
NUMBERED = 16  # with more columns, the matrix has only colours
NAMED_TICKS = 6
STRONGEST = 10
CHANCE = 0.05
RISING, FALLING = theme.colour(0), theme.colour(5)

DEFINITIONS = {
    "r": "Pearson's r, for two numbers, is Sxy / √(Sxx × Syy), where Sxy sums the products of "
    "their distances from their means. It runs from −1 to 1 and sees only straight lines.",
    "η": "The correlation ratio η, for a number and a category, is √(between / total). Total sums "
    "the squared distances of the values from their mean; between does so with each value "
    "replaced by its category's mean. It is 0 if all categories have the same mean.",
    "V": "Cramér's V, for two categories, is √(χ² / (n × (k − 1))). χ² sums (count − expected)² / "
    "expected over their table, and k is the smaller number of values. It runs from 0 to 1.",
    "ρ": "Spearman's ρ is Pearson's r of the values' ranks, with ties sharing their mean rank. It "
    "is 1 or −1 for any curve that only rises or only falls.",
    "U": "The symmetric uncertainty U is 2 × I / (H(x) + H(y)), where I = H(x) + H(y) − H(x, y) is "
    f"the mutual information in bits. Numbers are first cut into {BINS} bins of equal frequency. "
    "It runs from 0 to 1, and sees curves too.",
}
P_VALUES = (
    "p is how often independent columns would give a value so large: by the F test for r, η and ρ, "
    "and the χ² test for V and U. It is rough with few rows in a cell. Of many independent pairs, "
    "1 in 20 has p under 0.05. None of these measures shows cause."
)


def usable(columns: Sequence[Variable]) -> tuple[list[int], Html]:
    """The places of the columns that vary, and a note on the others."""
    places = [i for i, column in enumerate(columns) if column.varies and column.is_workable]
    others = [column.name for i, column in enumerate(columns) if i not in places]
    why = f"Left out as constant, empty or out of range: {quoted(others)}." * bool(others)
    return places, note(why + " This needs two columns that vary." * (len(places) < 2))


def scatter_matrix(columns: Sequence[Variable], split: Split, seed: int) -> Html:
    places, left_out = usable(columns)
    if len(places) < 2:
        return left_out
    most = min(POINTS, POINTS_IN_ALL // len([*combinations(places, 2)]) // 100 * 100)
    rows, sampled = sample(len(split.places), most, seed)
    split, names = split.on(rows), [columns[i].title for i in places]
    numbers = np.array([group.number for group in split.groups])[split.places]
    drawn = {i: placed(columns[i], rows, np.random.default_rng([seed, i])) for i in places}

    def title(i: int, style: str = "") -> Html:
        return tag(f"b{style}", short(columns[i].title, 26, names), title=columns[i].title)

    cells = []
    for row, j in enumerate(places):
        y, up = drawn[j]
        cells += [title(j, ".ch-side"), up.labels("bottom") if row else tag("span")]
        for i in places[:row]:
            x, across = drawn[i]
            pair = f"{columns[j].name} against {columns[i].name}: click to open in Correlation"
            points = charts.scatter(x, y, across, up, numbers)
            cells.append(tag("div.ch-cell", points, data_pick=f"{i},{j}", title=pair))
        cells.append(tag("div.ch-cell", own_bars(columns[j].on(rows), up, split)))
    cells += [tag("span", style="grid-column:1/3")]
    cells += [drawn[i][1].narrow_labels() for i in places]
    cells += [tag("span", style="grid-column:1/3"), *map(title, places)]
    told = ["Click a plot to open its pair in Correlation. The diagonal has histograms.", sampled]
    if any(columns[i].levels for i in places):
        told.append("Points in a category are spread a little, so that they can be seen.")
    if any(np.isnan(values).any() for values, _ in drawn.values()):
        told.append("A plot leaves out the rows with a gap in its pair.")
    matrix = tag("div.ch-pairs", *cells, style=f"--count:{len(places)}")
    return joined(
        [
            note(" ".join(filter(None, told))),
            left_out,
            charts.legend(split.title, split.groups),
            tag("div.ch-scroll", matrix, tabindex=0, role="img", aria_label="Scatter matrix"),
        ]
    )


def placed(column: Variable, rows: Ints, rng: np.random.Generator) -> tuple[Floats, charts.Axis]:
    """Where these rows lie along the column's axis."""
    values = column.values[rows]
    if (levels := column.levels) is None:
        known = column.on(rows).known if column.on(rows).varies else column.known
        return values, charts.axis(known[0], known[-1], 4, margin=0.06)
    named = enumerate(levels if len(levels) <= NAMED_TICKS else ())
    across = charts.Axis(-0.5, len(levels) - 0.5, {i: short(name, 7, levels) for i, name in named})
    return values + rng.uniform(-0.3, 0.3, len(rows)), across


def own_bars(column: Variable, across: charts.Axis, split: Split) -> Html:
    """A histogram that fills the axis."""
    if not len(column.known):
        return Html()
    if column.levels is None:
        bars = np.floor(14 * (column.values - across.low) / (across.high - across.low))
        column = Variable(column.name, bars, [""] * 14)
    return charts.miniature(tally(column, split, len(column.levels or ())).counts, split.groups)


def dependence_matrix(columns: Sequence[Variable], measure: str, seed: int) -> Html:
    places, left_out = usable(columns)
    if len(places) < 2:
        return left_out
    most = ROWS_IN_ALL // len([*combinations(places, 2)]) // 1000 * 1000
    rows, sampled = sample(len(columns[0].values), most, seed)
    pairs = dependences([columns[i].on(rows) for i in places], measure).items()
    found = {(places[a], places[b]): measured for (a, b), measured in pairs}
    names, dense = [column.name for column in columns], len(places) > NUMBERED

    def name(i: int) -> str:
        return short(names[i], 22, names)

    def cell(i: int, j: int) -> Html:
        if (measured := found.get((min(i, j), max(i, j)))) is None:
            why = "One of these is constant in the rows where both are known."
            return tag("td") if i == j else tag("td", "–", title=why)
        text, likely = fixed(measured.value, 2), measured.p >= CHANCE
        shown = [f"({text})" if likely else text, tag("small", measured.symbol)]
        return tag(
            "td",
            *shown * (not dense),
            style=None if likely else f"background:{tint(measured.value)}",
            title=headline(names[i], names[j], measured),
            data_pick=f"{i},{j}",
        )

    head = tag("tr", tag("th"), *(tag("th", tag("span", name(i)), title=names[i]) for i in places))
    lines = (
        tag("tr", tag("th", name(j), title=names[j]), *(cell(i, j) for i in places)) for j in places
    )
    matrix = tag("table.ch-matrix" + ".ch-dense" * dense, head, *lines)
    symbols = [s for s in DEFINITIONS if any(m.symbol == s for m in found.values())]
    hint = (
        "Hover over a cell for its number. One without colour could well be chance (p ≥ 0.05)."
        if dense
        else "A number in brackets could well be chance (p ≥ 0.05)."
    )
    return joined(
        [
            note(f"Click a cell to open its pair in Correlation. {hint} {sampled}"),
            left_out,
            colour_key(signed=bool({"r", "ρ"} & set(symbols))),
            tag("div.ch-scroll", matrix, tabindex=0),
            folded(
                f"Definitions: {', '.join([*symbols, 'p'])}",
                *(note(DEFINITIONS[symbol]) for symbol in symbols),
                note(f"Each pair takes the rows in which both are known. {P_VALUES}"),
            ),
            strongest(names, found),
        ]
    )


def tint(value: float) -> str:
    """Never so strong that the page's text cannot be read on it."""
    return f"{RISING if value >= 0 else FALLING}{round(180 * abs(value)):02x}"


def colour_key(signed: bool) -> Html:
    stops = ",".join(map(tint, (-1, 0, 1) if signed else (0, 1)))
    scale = tag("i.ch-key", style=f"background:linear-gradient(to right,{stops})")
    return tag("p", "−1" if signed else "0", scale, "1")


def strongest(names: Sequence[str], found: Mapping[tuple[int, int], Measured]) -> Html:
    ranked = sorted(found, key=lambda pair: (found[pair].p >= CHANCE, -abs(found[pair].value)))
    folds = (
        folded(
            headline(names[i], names[j], found[i, j]),
            working(dependence_working(found[i, j])),
            tag("button", "Open in Correlation", data_pick=f"{i},{j}"),
        )
        for i, j in ranked[:STRONGEST]
    )
    return joined([tag("h3", "Strongest pairs"), *folds] if found else [])


def headline(a: str, b: str, measured: Measured) -> str:
    text = f"{a} and {b}: {measured.symbol} = {fixed(measured.value, 3)}"
    return f"{text}, which could be chance" if measured.p >= CHANCE else text


def one_pair(a: Variable, b: Variable, *, measure: str) -> Html:
    """The pair's number from all rows, with its arithmetic."""
    if MEASURES[measure].ranked and (a.levels or b.levels):
        return note("Spearman's ρ needs two columns of numbers.")
    found = dependences([a, b], measure) if a.is_workable and b.is_workable else {}
    if not found:
        return note("This needs two columns that vary in the rows where both are known.")
    return working(dependence_working(found[0, 1]))


def dependence_working(measured: Measured) -> list[Line]:
    symbol, value, n, p, terms = measured

    def write(digits: int) -> str:
        a, b, *c = (num(term, digits) for term in terms)
        match symbol:
            case "η":
                return f"√({a} / {b})"
            case "V":
                return f"√({a} / ({n} × ({b} − 1)))"
            case "U":
                return f"2 × ({a} + {b} − {c[0]}) / ({a} + {b})"
        return f"{a} / √({b} × {c[0]})"

    chance = "p < 0.001" if p < 0.001 else f"p = {fixed(p, 3)}"
    return [
        remark(DEFINITIONS[symbol]),
        worked(symbol, checkable(write, value, 5), value, result=fixed(value, 3)),
        remark(f"From {counted(n, 'row')}; {chance}."),
    ]
