"""A matrix in VAT order, cut down to the rows and columns that a screen can show."""

import numpy as np

from algos.core.arrays import Floats, Ints

MAX_PIXELS = 500


def shown_places(n: int) -> Ints:
    """All n places, or `MAX_PIXELS` of them, evenly spaced from the first to the last."""
    return np.linspace(0, n - 1, min(n, MAX_PIXELS)).round().astype(int)


def shown_links(link: Floats) -> Floats:
    """For each shown place, the longest of the links (n,) since the shown place before."""
    return np.append(0, np.maximum.reduceat(link, shown_places(len(link))[:-1] + 1))
