"""A sparse table as a list of its entries."""

import numpy as np
from scipy import sparse

from algos.core.arrays import Floats, Ints


def entries(table: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """The row, column and value of each that is not 0, row by row."""
    listed = table.tocoo()
    return listed.row.astype(np.intp), listed.col.astype(np.intp), listed.data.astype(float)
