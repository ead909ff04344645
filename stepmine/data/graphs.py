"""The graph in a table of links: a column of where each comes from, and one of where it goes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from algos import BadInput
from algos.core.arrays import Floats, Mask
from stepmine.data.contents import Held, Kind
from stepmine.data.item_lists import END_HEADING, LINK_HEADING
from stepmine.data.kinds import folded_cells
from stepmine.data.table import TEXT, Table, counted, quoted

STARTER = "from,to\nA,B\nA,C\nB,C\nC,A\nD,C\n"


class Links(NamedTuple):
    weights: sparse.csr_array  # (nodes, nodes): from the row's node to the column's
    names: list[str]


def graph_in(table: Table, asked: list[str], target: str | None, notes: list[str]) -> Held[Links]:
    columns = link_columns(table, asked)
    ends = pd.Series(table.cells[columns[:2]].to_numpy().ravel(), dtype=TEXT).fillna("").str.strip()
    named = (ends != "").to_numpy(bool)
    whole, weights = named[::2] & named[1::2], np.ones(len(table))
    if not whole.any():
        raise BadInput("The graph has no link: each needs a node at both of its ends.")
    if weighted := len(columns) > 2:
        weights = weights_in(table, columns[2], whole, notes)
        # A name alone is a node without links. With a weight, it is a total or a broken link.
        if (broken := ~whole & ~np.isnan(table.numbers[columns[2]])).any():
            notes.append(f"Left out {counted(int(broken.sum()), 'line')} with only one end.")
            ends = ends.mask(broken.repeat(2), "")
    keys = ends if ends.str.len().max() <= 2 else folded_cells(ends)  # a and A may be two nodes
    codes, _ = pd.factorize(keys.mask(keys == ""))
    names = ends[codes >= 0].groupby(codes[codes >= 0]).first().tolist()
    start, end = codes.reshape(-1, 2).T
    matrix = sparse.csr_array((weights[whole], (start[whole], end[whole])), (len(names),) * 2)
    if repeats := int(whole.sum()) - matrix.nnz:
        fate = "their weights are added" if weighted else "each counts once"
        notes.append(f"{counted(repeats, 'link')} came before; {fate}.")
        matrix = matrix if weighted else matrix.sign()
    matrix.eliminate_zeros()
    notes.append(f"{counted(len(names), 'node')} and {counted(matrix.nnz, 'directed link')}.")
    return Held(Links(matrix, names), len(names), columns)


def link_columns(table: Table, asked: list[str]) -> list[str]:
    """From, to and perhaps the weight."""
    headed = filter(LINK_HEADING.fullmatch, table.kinds)
    columns = asked or sorted(headed, key=lambda name: bool(END_HEADING.match(name)))
    if len(columns) < 2 and table.layout == "triplets":
        columns = list(table.kinds)
    if len(columns) not in (2, 3):
        raise BadInput(
            "This lesson needs a graph: a link to a line, as from, to and perhaps a weight, or a "
            "square matrix. In a wider table, choose those columns as the features."
        )
    weights = [name for name in table.of_kind("number") if name.lower() == "weight" and not asked]
    return columns + weights


def weights_in(table: Table, column: str, whole: Mask, notes: list[str]) -> Floats:
    if table.kinds[column] != "number" or (table.numbers[column] < 0).any():
        raise BadInput(f"The weights in {quoted([column])} must be numbers from 0 up.")
    if gaps := int(np.isnan(table.numbers[column][whole]).sum()):
        notes.append(f"Took {counted(gaps, 'gap')} as a weight of 1.")
    weights = np.nan_to_num(table.numbers[column], nan=1)
    if not 0 < weights[whole].max() < 1e100:
        raise BadInput("The largest weight must lie between 0 and 1e100.")
    return weights


GRAPH = Kind("graph", ("graph",), graph_in, ("rows", "counts"), STARTER, "graph", False)
