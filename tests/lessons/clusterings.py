"""What the tests of the clustering lessons share."""

import numpy as np

from tests.screens import value


def numbers(table):
    """A table of the Result tab, without its headers."""
    return np.array([[value(cell) for cell in row[1:]] for row in table[1:]])


def as_file(X):
    return "\n".join(
        [",".join(f"f{j}" for j in range(X.shape[1])), *(",".join(map(str, row)) for row in X)]
    )
