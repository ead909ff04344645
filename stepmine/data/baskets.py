"""The baskets in a table: lists of items, (basket, item) pairs, ticks, counts or categories."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from algos import BadInput
from algos.core.arrays import Ints
from stepmine.data.contents import Held, Kind
from stepmine.data.counting import category_counts, tick_counts
from stepmine.data.kinds import folded_cells
from stepmine.data.matrices import counts
from stepmine.data.table import TEXT, Table, counted, quoted

BASKET = re.compile(r"(?i)tid|transaction|basket|order|invoice|receipt|bill|cart|session")
ITEM = re.compile(r"(?i)item|product|article|description")
STARTER = (
    'basket,items\n1,"bread, milk"\n2,"bread, eggs, jam"\n3,"milk, eggs"\n4,"bread, milk, jam"\n'
)


class Baskets(NamedTuple):
    holds: sparse.csr_array  # (baskets, items) of truth values
    names: list[str]
    items: list[str]


def baskets_in(
    table: Table, asked: list[str], target: str | None, notes: list[str]
) -> Held[Baskets]:
    if table.layout in ("photo", "distances", "similarities"):
        raise BadInput("This lesson needs baskets: one to a line, pairs, or a table of ticks.")
    columns = asked or list(table.kinds)
    if table.layout == "triplets":
        matrix, names, items = counts(table)
        found, columns = Baskets(matrix.astype(bool), names, items), []
    elif column := next((name for name in columns if holds_lists(table, name)), None):
        found, columns = from_lists(table, column), [column]
    elif pair := paired(table, columns):
        notes.append(f"Each value of {quoted(pair[:1])} is a basket of {quoted(pair[1:])}.")
        found, columns = from_pairs(table, pair, notes), pair
    else:
        found, columns = from_columns(table, columns, None if asked else target, notes)
    if not found.holds.nnz:
        raise BadInput("Every basket is empty, so there is nothing to count.")
    notes.append(f"{counted(len(found.names), 'basket')} of {counted(len(found.items), 'item')}.")
    return Held(found, len(found.names), columns)


BASKETS = Kind(
    "baskets",
    ("baskets", "counts", "triplets"),
    baskets_in,
    ("rows", "counts"),
    STARTER,
    "baskets",
    False,
)


def holds_lists(table: Table, name: str) -> bool:
    """Cells of several items that recur, between commas or, in the only such column, spaces."""
    if table.kinds[name] in ("number", "date") or not table.frame[name].count():
        return False
    if table.layout in ("baskets", "documents"):
        return table.kinds[name] == "text"
    cells = table.frame[name].dropna().astype(TEXT)[:200]
    mark = r"[,;|]" if cells.str.contains(r"[,;|]").mean() > 0.3 else r"\s"
    parts = cells.str.split(mark, regex=True).explode().str.strip()
    alone = len(table.kinds) == 1 or (len(table.kinds) == 2 and table.frame.iloc[:, 0].is_unique)
    meant = alone or (mark != r"\s" and ITEM.search(name) is not None)
    return meant and len(parts) >= 1.2 * len(cells) and parts.nunique() < 0.8 * len(parts)


def from_lists(table: Table, column: str) -> Baskets:
    cells = table.frame[column].astype(TEXT).fillna("").str.strip("{}[]() ")
    if table.layout != "baskets":
        marked = cells.str.contains(r"[,;|]").any()
        cells = cells.str.replace(r"[;|]" if marked else r"\s+", ",", regex=True)
    lists = [
        next(csv.reader([cell.replace("\n", " ")], skipinitialspace=True), []) for cell in cells
    ]
    owners = np.repeat(np.arange(len(lists)), [len(items) for items in lists])
    return gathered(owners, row_names(table), [item for items in lists for item in items])


def paired(table: Table, columns: list[str]) -> list[str]:
    """The columns of the basket and the item, if a basket takes several rows."""
    basket = next(filter(BASKET.search, columns), None)
    item = next((name for name in columns if name != basket and ITEM.search(name)), None)
    if len(columns) == 2 and not (basket and item):
        first, second = (table.frame[name] for name in columns)
        numbered = first.astype(TEXT).str.contains(r"\d").all() and first.nunique() > 2
        basket, item = (
            columns if (basket or item or numbered) and second.nunique() > 2 else ("", "")
        )
    return [basket, item] if basket and item and not table.frame[basket].is_unique else []


def from_pairs(table: Table, pair: list[str], notes: list[str]) -> Baskets:
    (basket, item), known = pair, table.frame[pair].notna().all(axis=1)
    if gaps := int((~known).sum()):
        notes.append(f"Left out {counted(gaps, 'row')} with no basket or no item.")
    owners, names = pd.factorize(table.cells[basket][known].astype(TEXT).str.strip())
    return gathered(owners, list(names), table.cells[item][known].astype(TEXT).tolist())


def gathered(owners: Ints, names: list[str], entries: Sequence[str]) -> Baskets:
    """Each entry lies in its owner's basket. Milk and milk are one item, as first spelt."""
    written = pd.Series(entries, dtype=TEXT).str.strip(" '")
    owners, written = owners[(written != "").to_numpy(bool)], written[written != ""]
    codes, found = pd.factorize(folded_cells(written), sort=True)
    items = written.groupby(codes).first().tolist()
    order = (
        np.argsort(found.str.len(), kind="stable")
        if found.str.isdigit().all()
        else np.arange(len(items))
    )
    shape = len(names), len(items)
    holds = sparse.csr_array((np.ones(len(codes), bool), (owners, order.argsort()[codes])), shape)
    return Baskets(holds, names, [items[j] for j in order])


def from_columns(
    table: Table, columns: list[str], target: str | None, notes: list[str]
) -> tuple[Baskets, list[str]]:
    """A column of ticks or counts is one item; in any other table, so is each category."""
    categories = [name for name in table.of_kind("category") if name in columns]
    numbers = {name: np.nan_to_num(v) for name, v in table.numbers.items() if name in columns}
    present = {n: v for n, v in numbers.items() if v.min() >= 0 and not (v % 1).any()}
    counting = (
        len(present) == len(numbers) > 0 and np.mean([*present.values()] == np.zeros(1)) > 0.1
    )
    present = present if counting else {n: v for n, v in present.items() if v.max() == 1}
    ticks = tick_counts(table, categories, None, 0) if categories else {}
    if 2 * len(ticks) > len(categories):
        present |= ticks
    # Beside counts, a class would make only the rules that it was made from.
    categories = [n for n in categories if n not in present and not (present and n == target)]
    if not (present or categories):
        raise BadInput(
            "The data has no items: it needs baskets, ticks, counts or categories, and numbers "
            "such as measurements are none of these."
        )
    used = [*present, *categories]
    if unused := [name for name in columns if name not in used and name != table.label]:
        notes.append(f"Left out, as they hold no items: {quoted(unused)}.")
    blocks, items = (
        [sparse.csr_array(np.array([*present.values()]).T > 0)] * bool(present),
        [*present],
    )
    if categories:
        notes.append("Each category is an item, written as attribute = value.")
        matrix, _, levels = category_counts(table, categories)
        blocks, items = [*blocks, matrix.astype(bool)], items + levels
    return Baskets(sparse.csr_array(sparse.hstack(blocks)), row_names(table), items), used


def row_names(table: Table) -> list[str]:
    return list(map(str, table.cells[table.label] if table.label else range(1, len(table) + 1)))
