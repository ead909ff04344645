"""How many digits to print where large numbers cancel, as with years or timestamps."""

import math

from stepmine.lessons.kit.arithmetic import operand
from viz.text import num


def digits_for(largest: float, result: float) -> int:
    """For operands up to `largest` in size, so that a result of this size can still be checked."""
    if not result or abs(largest) <= 100 * abs(result):
        return 4
    return 4 + min(math.ceil(math.log10(abs(largest)) - math.log10(abs(result))), 11)


def difference(value: float, mean: float, spread: float, digits: int = 5) -> str:
    """(value − mean) in writing, for values that differ by about `spread`."""
    digits += digits_for(mean, spread) - 4
    return f"({num(value, digits)} − {operand(num(mean, digits))})"
