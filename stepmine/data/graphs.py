"""The graph in a table of links: a column of where each comes from, and one of where it goes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from algos import BadInput
from stepmine.data.contents import Held, Kind
from stepmine.data.item_lists import LINK_HEADING
from stepmine.data.table import TEXT, Table, counted, quoted

STARTER = "from,to\nA,B\nA,C\nB,C\nC,A\nD,C\n"


class Links(NamedTuple):
    weights: sparse.csr_array  # (nodes, nodes): from the row's node to the column's
    names: list[str]


def graph_in(table: Table, asked: list[str], target: str | None, notes: list[str]) -> Held[Links]:
    columns = asked or list(filter(LINK_HEADING.fullmatch, table.kinds))
    if len(columns) < 2 and table.layout == "triplets":
        columns = list(table.kinds)
    if len(columns) not in (2, 3):
        raise BadInput(
            "This lesson needs a graph: a link to a line, as from, to and perhaps a weight, or a "
            "square matrix. In a wider table, choose those columns as the features."
        )
    columns += [name for name in table.of_kind("number") if name.lower() == "weight" and not asked]
    ends = pd.Series(table.cells[columns[:2]].to_numpy().ravel(), dtype=TEXT).fillna("").str.strip()
    keys = ends.str.casefold()
    if keys.str.len().max() <= 2:  # a and A may well be two nodes
        keys = ends
    codes, _ = pd.factorize(keys.mask(keys == ""))
    names = ends[codes >= 0].groupby(codes[codes >= 0]).first().tolist()
    start, end = codes.reshape(-1, 2).T
    whole, weights = (start >= 0) & (end >= 0), np.ones(len(start))
    if not whole.any():
        raise BadInput("The graph has no link: each needs a node at both of its ends.")
    if weighted := len(columns) > 2:
        if table.kinds[columns[2]] != "number" or (table.numbers[columns[2]] < 0).any():
            raise BadInput(f"The weights in {quoted(columns[2:3])} must be numbers from 0 up.")
        weights = np.nan_to_num(table.numbers[columns[2]], nan=1)
        if not 0 < weights[whole].max() < 1e100:
            raise BadInput("The largest weight must lie between 0 and 1e100.")
    matrix = sparse.csr_array((weights[whole], (start[whole], end[whole])), (len(names),) * 2)
    if repeats := int(whole.sum()) - matrix.nnz:
        fate = "their weights are added" if weighted else "each counts once"
        notes.append(f"{counted(repeats, 'link')} came before; {fate}.")
        matrix = matrix if weighted else matrix.sign()
    matrix.eliminate_zeros()
    notes.append(f"{counted(len(names), 'node')} and {counted(matrix.nnz, 'directed link')}.")
    return Held(Links(matrix, names), len(names), columns)


GRAPH = Kind("graph", ("graph",), graph_in, ("rows", "counts"), STARTER, "graph", False)
