"""Choosing among sums that differ only by rounding, as one would by hand."""

from algos.core.arrays import Floats


def first_least(values: Floats) -> int:
    """The first of the values (n,), none negative, that is least."""
    return int((values <= values.min() * (1 + 1e-12)).argmax())
