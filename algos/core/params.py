"""Parameters, declared once in an algorithm's signature with `Annotated`.

Widgets, validation, links, the command line and the reference page all derive from these.
"""

import inspect
import math
import numbers
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from algos.core.checks import LARGEST, BadInput

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Param(ABC):
    label: str
    help: str
    _: KW_ONLY
    default: Any = None  # an algorithm's parameters take this from the signature
    advanced: bool = False
    in_units: bool = False  # a value is in the features' units, so scaling changes its meaning

    @property
    @abstractmethod
    def expects(self) -> str:
        """The values allowed, in words."""

    @abstractmethod
    def allows(self, value: Any) -> bool: ...

    @abstractmethod
    def read(self, text: str) -> Any:
        """The value that `text` spells, or a ValueError."""

    def write(self, value: Any) -> str:
        return str(value)

    def parse(self, name: str, text: str) -> Any:
        try:
            text.encode()  # a command line or JSON can hold half a character; a link cannot
            value = self.read(text.strip())
            if self.allows(value):
                return value
        except ValueError:
            pass
        raise self.refusal(name, text)

    def refusal(self, name: str, value: object) -> BadInput:
        return BadInput(f"{name} must be {self.expects}, not “{excerpt(value, 40)}”.")


@dataclass(frozen=True)
class Real(Param):
    """A number from `low` to `high`. A slider offers `stops`; a link may hold any value."""

    low: float
    high: float
    stops: tuple[float, ...] = ()

    @property
    def expects(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def allows(self, value: Any) -> bool:
        return isinstance(value, numbers.Real) and self.low <= float(value) <= self.high

    def read(self, text: str) -> float:
        return float(text)

    def write(self, value: float) -> str:
        return spell(value)


@dataclass(frozen=True)
class Whole(Real):
    @property
    def expects(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def allows(self, value: Any) -> bool:
        return isinstance(value, numbers.Integral) and self.low <= int(value) <= self.high

    def read(self, text: str) -> int:
        return int(text)


@dataclass(frozen=True)
class Choice(Param):
    options: Mapping[str, str] = field(default_factory=dict)  # stable id -> label

    @property
    def expects(self) -> str:
        return "one of " + ", ".join(self.options)

    def allows(self, value: Any) -> bool:
        return value in self.options

    def read(self, text: str) -> str:
        return text.lower()


@dataclass(frozen=True)
class Switch(Param):
    @property
    def expects(self) -> str:
        return "true or false"

    def allows(self, value: Any) -> bool:
        return isinstance(value, bool)

    def read(self, text: str) -> bool | None:
        return {"true": True, "1": True, "false": False, "0": False}.get(text.lower())

    def write(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True)
class Text(Param):
    longest: int = 1000

    @property
    def expects(self) -> str:
        return f"text of at most {self.longest:,} characters"

    def allows(self, value: Any) -> bool:
        return len(value) <= self.longest

    def read(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class Typed(Param):
    """Rows of numbers as on a slide: `1, 2; 3, 4` or `(1, 2) (3, 4)`. None if left empty."""

    example: str = "1, 2; 3, 4"
    counts: str = ""  # the parameter that the number of rows must equal
    fits: str = ""  # or one that it must merely agree with; it is dropped when that one moves

    @property
    def expects(self) -> str:
        return f"equally long rows of numbers, such as {self.example}"

    def allows(self, value: Any) -> bool:
        return value is None or bool((np.abs(np.array(value, dtype=float)) < LARGEST).all())

    def read(self, text: str) -> tuple[tuple[float, ...], ...] | None:
        rows = (re.findall(r"[^\s,(\[]+", row) for row in re.split(r"[;\n)\]]", text))
        return tuple(tuple(float(x.replace("−", "-")) for x in row) for row in rows if row) or None

    def write(self, value: Any) -> str:
        return ";".join(",".join(map(spell, row)) for row in value or ())


def excerpt(value: object, longest: int) -> str:
    """The start of a user's text, fit for a message of one line."""
    text = re.sub(r"[\s\x00-\x1f]+", " ", str(value)).strip().encode(errors="replace").decode()
    return text if len(text) <= longest else text[:longest] + "…"


def spell(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(number)).removesuffix(".0")


def evenly(low: float, high: float, step: float = 1) -> tuple[float, ...]:
    """Slider stops from `low` to `high`, both included."""
    count = math.floor((high - low) / step + 0.5)
    return tuple(round(low + i * step, 10) for i in range(count + 1))


def parameters(algorithm: Callable[..., object]) -> dict[str, Param]:
    """The parameters that an algorithm declares, with their defaults."""
    return {
        name: replace(param, default=argument.default)
        for name, argument in inspect.signature(algorithm).parameters.items()
        for param in getattr(argument.annotation, "__metadata__", ())
    }


def checked(algorithm: Callable[P, R]) -> Callable[P, R]:
    """Refuse a parameter outside its declared bounds. Parameters must be keyword-only."""
    declared = parameters(algorithm)

    @wraps(algorithm)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        for name, value in kwargs.items():
            if value is None and name in declared and declared[name].default is None:
                continue
            if name in declared and not declared[name].allows(value):
                raise declared[name].refusal(name, value)
        return algorithm(*args, **kwargs)

    return call
