"""Lines of arithmetic that a student can check on a calculator."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from viz.scene import Line
from viz.text import num, settled

SPELLINGS = str.maketrans({"−": "-", "×": "*", "²": "**2", "½": "0.5", "√": "sqrt", "^": "**"})
FUNCTIONS = {
    "sqrt": math.sqrt,
    "ln": math.log,
    "log2": math.log2,
    "exp": math.exp,
    "tanh": math.tanh,
}
CALCULATOR = {"__builtins__": {}, "abs": abs, "max": max, "min": min, **FUNCTIONS}
KEYS = re.compile(rf"(?:[-+*/()., \de]|{'|'.join(CALCULATOR.keys() - {'__builtins__'})})*")
OPERAND = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?")
MAX_TERMS = 4


def worked(
    name: str,
    expression: str,
    value: float,
    *,
    result: str | None = None,
    group: int | None = None,
    strong: bool = False,
) -> Line:
    """`value` is the run's own number. The sign is ≈ if the rounded operands give another."""
    if 0 < abs(value) < 1e-9 and not 0 < abs(calculate(expression)) < 1000 * abs(value):
        value = settled(
            value, max(map(float, OPERAND.findall(expression.replace("−", "-"))), default=0)
        )
    result = result or num(value)
    printed = float(result.translate(SPELLINGS))
    mantissa, _, power = result.translate(SPELLINGS).partition("e")
    last_digit = 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))
    exact = abs(calculate(expression) - printed) < last_digit / 2
    return Line(name, expression, "=" if exact else "≈", result, group, strong)


def checkable(write: Callable[[int], str], value: float, digits: int = 4) -> str:
    """`write(digits)`, with more digits where operands cancel, until a calculator comes near."""
    return write(enough_digits(write, value, digits))


def enough_digits(write: Callable[[int], str], value: float, digits: int = 4) -> int:
    for more in range(6):
        if abs(calculate(write(digits + more)) - value) <= 0.01 * abs(value):
            break
    return digits + more


def remark(text: str) -> Line:
    return Line("", text)


@lru_cache(10_000)
def calculate(expression: str) -> float:
    code = re.sub(r"\|([^|]+)\|", r"abs(\1)", expression.translate(SPELLINGS))
    if not KEYS.fullmatch(code):
        raise ValueError(f"Not arithmetic: {expression}")
    try:
        return float(eval(code, CALCULATOR))  # only digits, operators and the functions above
    except (ArithmeticError, ValueError, TypeError):
        return math.nan


def operand(text: str) -> str:
    """Brackets round a negative number that follows an operator."""
    return f"({text})" if text.startswith("−") else text


def summed(terms: Sequence[str], rest: float) -> str:
    """The terms shown, plus one number for all those that are not."""
    return " + ".join([*terms, operand(num(rest))] if rest else terms) or "0"


def squared_gap(name: str, a: float, b: float, group: int | None = None) -> Line:
    value = settled(a - b, max(abs(a), abs(b))) ** 2
    text = checkable(lambda digits: f"({num(a, digits)} − {operand(num(b, digits))})²", value, 5)
    return worked(name, text, value, group=group)
