"""Tables that are not one row per case: counts, triplets, distances and similarities."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from algos import BadInput
from algos.core.arrays import Floats, Mask
from algos.core.params import spell
from stepmine.data.documents import wordiness
from stepmine.data.notes import Ambiguous, Offer
from stepmine.data.options import LAYOUTS
from stepmine.data.table import Table, categorical, counted, plain, quoted

SQUARE = ("distances", "similarities")
COUNT_NAME = r"(?i)counts?|n|freq(uency)?|tf"
AS_ROWS = "Read one row per case", {"data.layout": "rows"}


class Counts(NamedTuple):
    matrix: sparse.csr_array
    rows: list[str]
    columns: list[str]


def with_layout(table: Table, layout: str) -> Table:
    """Settle the layout, and refuse a table that does not have the one asked for."""
    guessed = layout == "auto"
    if guessed:
        layout = table.guesses.get("layout") or guess_layout(table)
    if layout in SQUARE:
        numbers = square_columns(table)
        kinds = {name: "number" if name in numbers else "id" for name in table.kinds}
        frame = table.frame.astype(dict.fromkeys(numbers, float))
        table = replace(table, frame=frame, kinds=kinds)
    table = replace(table, guesses=table.guesses | {"layout": layout})
    if layout == "rows":
        return table
    if layout == "graph":
        return table
    if layout == "baskets":
        note = "Each line is read as a basket."
    elif layout == "documents":
        if not wordiness(table):
            raise BadInput("Documents need a column of text, but this table has none.")
        note = f"Read as {counted(len(table), 'document')}."
    else:
        shape = dissimilarities(table).shape if layout in SQUARE else counts(table).matrix.shape
        note = f"Read as a {shape[0]:,} × {shape[1]:,} table: {LAYOUTS[layout].lower()}."
        if layout in SQUARE and unused_triangle(as_given(table)).any():
            note += " Its triangle of zeros is taken as unused."
    return replace(table, notes=(*table.notes, Offer(note, *AS_ROWS) if guessed else note))


def guess_layout(table: Table) -> str:
    names = list(table.kinds)
    if len(names) == 3 and re.fullmatch(COUNT_NAME, names[2]) and table.kinds[names[2]] == "number":
        keys, count = table.frame[names[:2]], table.frame[names[2]]
        whole = keys.select_dtypes("number").mod(1).eq(0).all(axis=None)
        repeats = (keys.nunique() < len(table)).all()
        if whole and repeats and (count > 0).all() and not keys.duplicated().any():
            return "triplets"
    if len(table) >= 3 and len(names) - len(table) in (0, 1):
        return guess_square(table)
    return "rows"


def guess_square(table: Table) -> str:
    """A matrix that is nearly symmetric has a slip in it, and is refused for that."""
    try:
        given = as_given(table)
    except BadInput:
        return "rows"
    diagonal, known = given.diagonal(), given[~np.isnan(given)]
    named = set(map(plain, item_names(table))) <= set(map(plain, table.kinds))
    named &= len(table.kinds) > len(table)
    if not np.nan_to_num(diagonal).any() and len(known) and known.min() >= 0:
        layout = "distances"
    elif len(known) and (diagonal == known.max()).all():
        layout = "similarities"
    else:
        return "rows"
    varied = len(np.unique(known)) > 2  # not a graph's links, or ticks
    if unused_triangle(given).any() and not (varied and (named or layout == "distances")):
        return "rows"
    try:
        square(table)
    except BadInput as problem:
        matrix = mirrored(given)
        pairs = np.triu((matrix != 0) | (matrix.T != 0), 1)
        agreeing = np.isclose(matrix, matrix.T, rtol=1e-6, atol=0)[pairs].mean()
        if varied and agreeing >= (0.66 if named else 0.8):
            raise Ambiguous(str(problem), [AS_ROWS]) from None
        return "rows"
    return layout


def square_columns(table: Table) -> list[str]:
    names = list(table.kinds)
    if len(names) - len(table) not in (0, 1):
        raise BadInput(
            f"A matrix needs as many columns as rows, besides one of names, but this table has "
            f"{len(table):,} rows and {len(names):,} columns."
        )
    numbers = names[-len(table) :]
    for name in numbers:
        if table.frame[name].dtype.kind != "f" and table.frame[name].notna().any():
            raise BadInput(f"Column {quoted([name])} of the matrix holds something but numbers.")
    return numbers


def item_names(table: Table) -> list[str]:
    first = table.cells.iloc[:, 0] if len(table.kinds) > len(table) else table.kinds
    return [str(name).removeprefix("column_") for name in first]


def as_given(table: Table) -> Floats:
    """The (n, n) numbers, columns in the rows' order."""
    columns, names = square_columns(table), item_names(table)
    by_name = {plain(name): name for name in columns}
    if len(by_name) == len(names) and set(by_name) == set(map(plain, names)):
        columns = [by_name[plain(name)] for name in names]
    return table.frame[columns].to_numpy(dtype=float)


def unused_triangle(given: Floats) -> Mask:
    """The cells of a triangle that holds only zeros, opposite one that holds few."""
    upper = np.triu(np.ones(given.shape, bool), 1)
    for side in (upper, upper.T) if len(given) > 1 else ():
        if (given[side] == 0).all() and (np.nan_to_num(given[side.T]) != 0).mean() > 0.6:
            return side
    return np.zeros(given.shape, bool)


def mirrored(given: Floats) -> Floats:
    return np.where(np.isnan(given) | unused_triangle(given), given.T, given)


def square(table: Table) -> Floats:
    """The symmetric matrix. One triangle may be left empty, or filled with zeros."""
    matrix, names = mirrored(as_given(table)), item_names(table)
    wrong = ~np.isclose(matrix, matrix.T, rtol=1e-6, atol=0) & ~np.eye(len(matrix), dtype=bool)
    if wrong.any():
        i, j = np.argwhere(wrong)[0]
        pair = quoted([names[i], names[j]])
        raise BadInput(
            f"The matrix has no value between {pair}."
            if np.isnan(matrix[i, j])
            else f"The matrix is not symmetric between {pair}: it has {spell(matrix[i, j])} and "
            f"{spell(matrix[j, i])}."
        )
    return matrix


def dissimilarities(table: Table) -> Floats:
    """A distance matrix as it is; a similarity matrix subtracted from its largest entry."""
    matrix = square(table)
    if len(matrix) > 1 and table.guesses["layout"] == "similarities":
        matrix = np.nanmax(matrix) - matrix
    np.fill_diagonal(matrix, 0)
    if matrix.min() < 0:
        raise BadInput("A distance matrix cannot hold negative numbers.")
    return matrix


def counts(table: Table) -> Counts:
    """A count table, dense or as triplets, without ever making the triplets dense."""
    names = list(table.kinds)
    if table.layout == "triplets":
        if len(names) != 3 or table.kinds[names[2]] != "number":
            raise BadInput("Triplets need exactly three columns: row, column and a count.")
        if table.frame.isna().any(axis=None):
            raise BadInput("Every triplet needs a row, a column and a count, but some have gaps.")
        row, column = (categorical(table.frame[name]) for name in names[:2])
        matrix = sparse.csr_array((table.frame[names[2]].to_numpy(), (row.codes, column.codes)))
        found = Counts(matrix, list(row.categories), list(column.categories))
    else:
        numbers = table.of_kind("number")
        if not numbers:
            raise BadInput("A count table needs columns of numbers.")
        rows = table.cells[table.label] if table.label else range(1, len(table) + 1)
        matrix = sparse.csr_array(table.frame[numbers].fillna(0).to_numpy())
        found = Counts(matrix, list(map(str, rows)), numbers)
    if (matrix.data < 0).any():
        raise BadInput("A count table cannot hold negative numbers.")
    return found
