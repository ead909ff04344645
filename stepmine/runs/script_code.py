"""Writing values and statements as Python. Users' text enters only through `repr`."""

import ast
import inspect
import math
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

WIDTH = 96
SMALL = 200  # the most numbers that are written out as an array


class Unwritable(Exception):
    """A value that is neither a short literal nor one that the script has a name for."""


class Code:
    """A script's paragraphs. Only the statements that lead to its last paragraph are written."""

    def __init__(self) -> None:
        self.paragraphs: list[list[str]] = []
        self.terms: dict[str, Any] = {}  # expressions that the script can use, with their values
        self.imports = {"np": "import numpy as np", "pd": "import pandas as pd"}
        self.imports |= {name: f"import {name}" for name in ("io", "sys", "stepmine")}

    def add(self, *statements: str) -> None:
        self.paragraphs.append([statement for statement in statements if statement])

    def name(self, thing: Any, module: str = "") -> str:
        name: str = thing.__name__
        self.imports[name] = f"from {module or thing.__module__} import {name}"
        return name

    def call(self, function: Any, *arguments: str) -> str:
        return listed(f"{self.name(function)}(", arguments, ")")

    def term(self, value: Any) -> str | None:
        return next((term for term, known in self.terms.items() if equal(known, value)), None)

    def value(self, value: Any, most: int = SMALL) -> str:
        """An array of more than `most` numbers must be among the terms."""
        if isinstance(value, np.ndarray) or sparse.issparse(value):
            if term := self.term(value):
                return term
            if sparse.issparse(value) or value.size > most:
                raise Unwritable
            return f"np.array({literal(value.tolist())})"
        if isinstance(value, Generator):
            return "rng"
        if inspect.isfunction(value) and hasattr(value, "__wrapped__"):
            return self.value(value.__wrapped__)
        if getattr(value, "__module__", "").startswith("algos."):
            return self.of_algos(value)
        if type(value) in (list, tuple):
            return bracketed(value, [self.value(item, most) for item in value])
        return literal(value)

    def of_algos(self, value: Any) -> str:
        """One of the library's functions or records."""
        if inspect.isfunction(value) and value.__qualname__.isidentifier():
            return self.name(value)
        if is_dataclass(value):
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
        elif isinstance(value, tuple):
            parts = value._asdict()  # type: ignore[attr-defined]
        else:
            raise Unwritable
        own = inspect.signature(type(value)).parameters
        written = (
            f"{name}={self.value(part)}"
            for name, part in parts.items()
            if own[name].default is own[name].empty
            or not (equal(part, own[name].default) or equal(part, {}))
        )
        return self.call(type(value), *written)

    def text(self) -> str:
        *earlier, last = self.paragraphs
        needed, kept = set().union(*(names(line)[1] for line in last)), [last]
        for paragraph in reversed(earlier):
            kept.insert(0, [])
            for statement in reversed(paragraph):
                changed, used = names(statement)
                if changed & needed:
                    needed |= used
                    kept[0].insert(0, statement)
        lines = {line for name, line in self.imports.items() if name in needed}
        return "\n\n".join("\n".join(part) for part in (*grouped(lines), *kept) if part) + "\n"


def names(statement: str) -> tuple[set[str], set[str]]:
    """Those that it assigns to or into, and all that it mentions."""
    nodes = list(ast.walk(ast.parse(statement)))
    targets = [target for node in nodes if isinstance(node, ast.Assign) for target in node.targets]
    wholes = [target.value if isinstance(target, ast.Subscript) else target for target in targets]
    changed = {n.id for whole in wholes for n in ast.walk(whole) if isinstance(n, ast.Name)}
    return changed, {node.id for node in nodes if isinstance(node, ast.Name)}


def grouped(imports: Iterable[str]) -> list[list[str]]:
    """Python's own, other libraries', then ours."""
    places = {"io": 0, "sys": 0, "algos": 2, "stepmine": 2}
    groups: list[list[str]] = [[], [], []]
    for line in sorted(imports, key=lambda line: (line.startswith("from"), line)):
        group = groups[places.get(line.split()[1].partition(".")[0], 1)]
        start, _, name = line.rpartition(" ")
        if start != "import" and group and group[-1].startswith(f"{start} "):
            group[-1] += f", {name}"
        else:
            group.append(line)
    return groups


def equal(a: Any, b: Any) -> bool:
    if isinstance(a, sparse.csr_array) and isinstance(b, sparse.csr_array):
        return bool(a.shape == b.shape and not (a - b).count_nonzero())
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        kind = a.dtype.kind
        return kind == b.dtype.kind and np.array_equal(a, b, equal_nan=kind == "f")
    return type(a) is type(b) and bool(a == b)


def literal(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, str):
        text = repr(str(value))
        return text if '"' in text else f'"{text[1:-1]}"'
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or type(value) in (bool, int, float):
        return repr(value)
    if isinstance(value, Mapping):
        return listed("{", [f"{literal(k)}: {literal(v)}" for k, v in value.items()], "}")
    if type(value) in (list, tuple, set):
        items = sorted(value) if isinstance(value, set) else value
        return bracketed(value, list(map(literal, items)))
    raise Unwritable


def bracketed(like: Any, items: list[str]) -> str:
    if isinstance(like, set):
        return listed("{", items, "}") if items else "set()"
    if isinstance(like, list):
        return listed("[", items, "]")
    return f"({items[0]},)" if len(items) == 1 else listed("(", items, ")")


def listed(start: str, items: Iterable[str], end: str) -> str:
    """On one line if it fits. Otherwise short items share lines, and the rest have their own."""
    items = list(items)
    if len(line := start + ", ".join(items) + end) <= WIDTH - 16 and "\n" not in line:
        return line
    lines: list[str] = []
    shared = not start.endswith("(") or start == "("
    for item in items:
        if shared and lines and "\n" not in item + lines[-1] and len(lines[-1] + item) < WIDTH - 16:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([start, textwrap.indent("\n".join(lines), "    "), end])


def commented(comment: str, statement: str) -> str:
    """The comment is ours, never a user's."""
    return "\n".join([*(f"# {line}" for line in textwrap.wrap(comment, WIDTH - 2)), statement])
