"""Writing out the sums that the exercises' functions compute."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from algos.core.arrays import Floats
from stepmine.lessons.kit.arithmetic import MAX_TERMS, calculate, operand, summed
from viz.text import num


def n(value: ArrayLike) -> str:
    """An operand, with digits enough to survive a subtraction."""
    return operand(num(float(value), 6))  # type: ignore[arg-type]


def total(terms: Iterable[str]) -> str:
    """In brackets: the first few terms, then one number for all the others."""
    terms = list(terms)
    rest = sum(map(calculate, terms[MAX_TERMS:]))
    return f"({summed(terms[:MAX_TERMS], rest)})"


def dot(a: Floats, b: Floats) -> str:
    return total(f"{n(u)} × {n(v)}" for u, v in zip(a, b, strict=True))


def squared_distance(a: Floats, b: Floats) -> str:
    return total(f"({n(u)} − {n(v)})²" for u, v in zip(a, b, strict=True))
