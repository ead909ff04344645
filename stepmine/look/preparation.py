"""What preparation did to each column, as plain tables."""

from collections.abc import Iterator

import numpy as np

from algos.core.arrays import Floats
from algos.parts.evaluation.prepare import Feature, Preparation
from stepmine.data.dataset import Dataset
from stepmine.data.table import Table, counted, quoted
from stepmine.lessons.kit.arithmetic import checkable, operand, remark, worked
from stepmine.look.summary import span_in_words, values_in_words
from stepmine.look.variables import Variable, variable
from viz.scene import Line
from viz.text import num, settled

UNUSED = {"id": "Left out: it names the rows.", "text": "Left out: it is free text."}


def features_of(data: Dataset, name: str) -> list[Feature]:
    features = data.encoding.how.features if data.encoding else []
    return [feature for feature in features if data.columns[feature.column] == name]


def prepared(data: Dataset, name: str) -> Variable:
    """A feature's column on the rows that are used. 0/1 features are put back together."""
    assert data.encoding
    first = features_of(data, name)[0]
    alone = Preparation([first._replace(column=0, level=None)])
    values = alone.apply(data.raw[:, [first.column]])[:, 0]
    levels = data.encoding.levels[first.column]
    return Variable(name, values, levels, "scaled" * (data.scale != "none" and not levels))


def steps(before: Variable, data: Dataset) -> Iterator[str]:
    assert data.encoding
    first, *others = features_of(data, before.name)
    levels = data.encoding.levels[first.column]
    if before.unit:
        yield f"Read as {before.unit}."
    if before.name in data.encoding.cuts:
        yield f"Cut into {counted(len(levels or ()), 'bin')}."
    elif levels and before.levels and len(levels) > len(before.levels):
        yield f"Gaps became the category {quoted(levels[-1:])}."
    if gaps := counted_gaps(data.raw[:, first.column]):
        yield (
            f"Filled {gaps} with the commonest value, {quoted([levels[int(first.fill)]])}."
            if levels
            else f"Filled {gaps} with the median, {num(first.fill, 6)}."
        )
    if others:
        yield "Made into one 0/1 feature for each value."
    elif not levels and data.scale != "none":
        yield f"Scaled as {scaling('x', first, 6)}."


def change_in(data: Dataset, name: str) -> tuple[bool, bool, int]:
    """How much there is to see of a feature's preparation: bins most, then filled numbers."""
    assert data.encoding
    c = data.columns.index(name)
    gaps = int(np.isnan(data.raw[:1000, c]).sum())
    return name in data.encoding.cuts, data.encoding.levels[c] is None, gaps


def scaling(x: str, feature: Feature, digits: int) -> str:
    centre = num(settled(feature.centre, feature.unit), digits)
    return f"({x} − {operand(centre)}) / {num(feature.unit, digits)}"


def counted_gaps(values: Floats) -> str:
    gaps = int(np.isnan(values).sum())
    return counted(gaps, "gap") if gaps else ""


def done_and_after(table: Table, before: Variable, data: Dataset) -> tuple[str, str]:
    name = before.name
    if features := features_of(data, name):
        after = prepared(data, name)
        if after.levels is None:
            result = span_in_words(after.values.min(), after.values.max())
        elif len(features) > 1:
            result = f"{len(features):,} features, each 0 or 1"
        else:
            result = quoted(after.levels)
        return " ".join(steps(before, data)) or "Used as it is.", result
    if name == data.target:
        cut = data.encoding and name in data.encoding.cuts
        classes = counted(len(data.classes), "class", "classes") + f": {quoted(data.classes)}"
        return "The target, cut into bins." if cut else "The target.", classes * bool(data.classes)
    if not len(before.known):
        return "Left out: it is empty.", ""
    if name in data.columns:
        return "Left out: it is constant or empty in the training rows.", ""
    return UNUSED.get(table.kinds[name], "Left out: it is not among the features."), ""


def preparation_table(table: Table, data: Dataset) -> list[list[str]]:
    """Plain text: a header, then a row for each column of the table that `data` was made from."""
    rows = [["Column", "Before", "What was done", "After"]]
    for name in table.kinds if data.encoding else ():
        before = variable(table, name)
        was = "; ".join(filter(None, [values_in_words(table, before), counted_gaps(before.values)]))
        rows.append([name, was, *done_and_after(table, before, data)])
    return rows


def preparation_sentence(table: Table, data: Dataset) -> str:
    if data.encoding is None:
        return "This lesson takes the data whole, so no column is filled, encoded or scaled."
    sentence = (
        f"Before: {counted(len(table), 'row')} and {counted(len(table.kinds), 'column')}. After: "
        f"{counted(len(data.rows), 'row')} and {counted(len(data.names), 'feature')}."
    )
    if data.train.all():
        return sentence
    return (
        f"{sentence} Bins, fillers and scales are learnt from the {int(data.train.sum()):,} "
        f"training rows, not the {int((~data.train).sum()):,} test rows."
    )


def first_rows_after(data: Dataset, count: int, most: int) -> list[list[str]]:
    """At most `most` features, with categories that stay whole by name."""
    assert data.encoding
    coded = data.encoding.coded()
    X = data.encoding.how.apply(data.raw[:count])[:, :most]
    rows = (
        [
            str(row + 1),
            *(coded[j][int(v)] if j in coded else num(settled(v, 1e-2)) for j, v in enumerate(x)),
        ]
        for row, x in zip(data.rows.tolist(), X.tolist(), strict=False)
    )
    return [["Row", *data.encoding.names()[:most]], *rows]


def scaling_working(data: Dataset, name: str, count: int) -> list[Line]:
    """For the first rows of a column that was scaled."""
    feature, after = features_of(data, name)[0], prepared(data, name)
    if after.levels or data.scale == "none":
        return []
    how = (
        "Less the training rows' mean, over their standard deviation (dividing by n)."
        if data.scale == "standard"
        else "Less the training rows' least value, over their range."
    )
    raw = np.nan_to_num(data.raw[:count, feature.column], nan=feature.fill).tolist()
    lines = [remark(how)]
    for row, x, z in zip(data.rows.tolist(), raw, after.values[:count].tolist(), strict=False):

        def write(digits: int, x: float = x) -> str:
            return scaling(num(x, digits), feature, digits)

        lines.append(worked(f"Row {row + 1}", checkable(write, z, 6), z))
    return lines
