"""A sheet's final answers: how each is asked for, written in the key, and marked."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from viz.scene import Line
from viz.text import num

TOLERANCE = 0.01  # of the answer; working to three digits drifts this far
NEAR_ZERO = 0.005
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?"
TYPED = re.compile(rf"([-+]?) ?(?:(\d+) (?=\d+ ?/))?({NUMBER})(?: ?/ ?({NUMBER}))? ?(%?)", re.ASCII)


class OneOf(NamedTuple):
    right: str
    options: Sequence[str]


class Listed(NamedTuple):
    names: Sequence[str]
    in_order: bool = False


Answer = int | float | OneOf | Listed  # an int must be met exactly


def results(lines: Iterable[object], suffix: str = "") -> dict[str, Answer]:
    """What the worked lines among these come to, by name. Of two with one name, the later."""
    return {
        line.name + suffix: float(line.result.replace("−", "-"))
        for line in lines
        if isinstance(line, Line) and line.result
    }


def written(answer: Answer) -> str:
    if isinstance(answer, OneOf):
        return answer.right
    return (", ".join(answer.names) or "none") if isinstance(answer, Listed) else num(answer)


def is_right(typed: str, answer: Answer) -> bool:
    typed = " ".join(typed.casefold().split())
    if isinstance(answer, OneOf):
        return typed == answer.right.casefold()
    if isinstance(answer, Listed):
        theirs, ours = (re.findall(r"\w+", text) for text in (typed, written(answer).casefold()))
        return theirs == ours if answer.in_order else sorted(theirs) == sorted(ours)
    if not (found := TYPED.fullmatch(typed.replace("−", "-").replace(",", "."))):
        return False
    sign, whole, top, bottom, percent = found.groups()
    if not float(bottom or 1):
        return False
    unit = (-1 if sign == "-" else 1) * (0.01 if percent else 1)
    value = unit * (float(whole or 0) + float(top) / float(bottom or 1))
    if isinstance(answer, int):
        return value == answer
    _, digits, power = Decimal(top).as_tuple()
    # Two digits that are the answer's own, rounded, will do.
    rounding = 0.5 * abs(unit) * 10.0 ** int(power) if len(digits) > 1 and not bottom else 0
    near = TOLERANCE * abs(answer) if abs(answer) > 1e-9 else NEAR_ZERO
    return abs(value - answer) <= max(near, rounding) * (1 + 1e-9)
