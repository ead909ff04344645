"""A radius in the data's own units: typed, or worked out from the data, then scaled by a slider."""

import numbers
from dataclasses import dataclass
from typing import Any

from algos.core.checks import LARGEST
from algos.core.params import Typed, spell

FACTORS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 3, 5, 10)


@dataclass(frozen=True)
class Radius(Typed):
    """One positive number, or None. Like all typed values, it is dropped when the units change."""

    example: str = "automatic"

    @property
    def expects(self) -> str:
        return "a number from 1e-100 to 1e100, or left empty"

    def allows(self, value: Any) -> bool:
        return value is None or (
            isinstance(value, numbers.Real) and 1 / LARGEST <= float(value) <= LARGEST
        )

    def read(self, text: str) -> Any:
        return float(text) if text else None

    def write(self, value: Any) -> str:
        return "" if value is None else spell(value)


def tidy(radius: float, digits: int = 2) -> float:
    """To few significant digits, so that the number shown is the number used."""
    return max(float(f"{radius:.{digits}g}"), 1 / LARGEST)
