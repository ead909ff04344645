"""What a check found, as data, as words and as a page."""

import html
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from stepmine.data.table import counted
from stepmine.lessons.experiment import Experiment
from stepmine.runs.writing import write_file
from viz.export import framed
from viz.scene import Line

MAX_QUOTED = 8  # numbers of an argument that a report spells out


@dataclass(frozen=True)
class Difference:
    """The first call at which one of a student's functions went wrong."""

    function: str
    kind: str  # value, shape, nan, input, exception, unwritten or slow
    said: str
    data: str
    step: int
    row: int | None  # of the data, counting from 1
    theirs: float | None
    ours: float | None
    arithmetic: list[str]
    line: int | None
    code: str
    arguments: dict[str, Any] = field(repr=False)  # to call it again with

    @property
    def sentence(self) -> str:
        row = f", row {self.row}" if self.row else ""
        return f"Step {self.step}{row}: {self.function} {self.said}"

    def __str__(self) -> str:
        if self.kind == "unwritten":
            return f"{self.function} {self.said}"
        lines = [self.sentence, f"Data: {self.data}", f"Given: {in_brief(self.arguments)}"]
        lines += [f"Your line {self.line}: {self.code}".removesuffix(": ")] * bool(self.line)
        lines += ["Our arithmetic:"] * bool(self.arithmetic) + [f"  {s}" for s in self.arithmetic]
        return "\n  ".join(lines)


@dataclass(frozen=True, repr=False)
class Found:
    """The result of `stepmine.check`. A notebook shows the two runs at the first difference."""

    lesson: str
    differences: list[Difference]  # at most one for each function, the first first
    agreed: list[str]  # the functions that gave our results throughout
    unchecked: list[str]  # those that were not given, or that this data never called for
    runs: int
    experiment: Experiment  # on which the first difference showed, or else the first tried
    page: Callable[[], str] = field(compare=False)

    @property
    def passed(self) -> bool:
        return bool(self.agreed) and not self.differences

    @property
    def first(self) -> Difference | None:
        return self.differences[0] if self.differences else None

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = [f"{self.lesson}: {'passed' if self.passed else 'not passed'}."]
        lines += map(str, self.differences)
        if self.agreed:
            lines.append(
                f"The same as ours in {counted(self.runs, 'run')}: {', '.join(self.agreed)}."
            )
        if self.unchecked:
            lines.append(f"Not checked: {', '.join(self.unchecked)}.")
        return "\n".join(lines)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        words = f"<pre style='white-space: pre-wrap'>{html.escape(str(self))}</pre>"
        shown = self.first is None or self.first.kind != "unwritten"
        return words + (framed(self.lesson, self.page()) if shown else "")

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Write the two runs as a page that plays offline."""
        write_file(Path(path), self.page().encode(), ())

    def summary(self) -> dict[str, Any]:
        """For JSON, which has no NaN."""

        def plain(difference: Difference) -> dict[str, Any]:
            known = {k: v for k, v in vars(difference).items() if k != "arguments"}
            return known | ({"theirs": str(difference.theirs)} if difference.kind == "nan" else {})

        facts = {"lesson": self.lesson, "passed": self.passed}
        named = {"agreed": self.agreed, "unchecked": self.unchecked}
        return facts | named | {"differences": [*map(plain, self.differences)]}


def written(line: Line) -> str:
    named = f"{line.name}: " * bool(line.name)
    return f"{named}{line.expression} {line.sign} {line.result}".strip()


def in_brief(arguments: dict[str, Any]) -> str:
    def brief(name: str, value: Any) -> str:
        return (
            f"{name} {np.shape(value)}"
            if np.size(value) > MAX_QUOTED
            else f"{name} = {literal(value)}"
        )

    return ", ".join(brief(*item) for item in arguments.items())


def literal(value: Any) -> str:
    """As Python, to six significant digits."""
    value = np.asarray(value).tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(float(f"{value:.6g}")) if isinstance(value, float) else repr(value)
