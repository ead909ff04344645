"""One call of a student's function beside ours: whether they agree, and if not, where."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algos.core.arrays import Floats
from stepmine.exercises.blame import Place, raised_at, returned_at
from stepmine.exercises.exercise import Spot, Task
from stepmine.lessons.kit.arithmetic import worked
from viz.scene import Line
from viz.text import num

RELATIVE = 1e-6  # far above what another order of adding changes, far below any slip


@dataclass
class Slip(Exception):
    kind: str  # value, shape, nan, input, exception, unwritten or slow
    said: str  # a sentence, which follows the function's name
    place: Place | None = None  # in their code
    spot: Spot | None = None
    theirs: Any = None
    ours: Any = None
    lines: list[Line] = field(default_factory=list)


class Overdue(BaseException):
    """Raised inside a student's function that has had its time."""


def compare(task: Task, function: Callable[..., Any], given: tuple[Any, ...], ours: Any) -> None:
    """Raises a `Slip` unless their function gives ours, to within rounding and fair ties."""
    own, expected = copy.deepcopy(given), parts(task, ours)
    answer = called(function, own)
    for name, before, after in zip(task.parameters, given, own, strict=True):
        if isinstance(before, np.ndarray) and not np.array_equal(before, after, equal_nan=True):
            said = f"changed its input {name}, which the algorithm still needs. Work on a copy."
            raise Slip("input", said, written_at(function, given))
    try:
        found = shaped_like(task, answer, expected)
        for part, (theirs, right) in enumerate(zip(found, expected, strict=True)):
            first_difference(task, part, theirs, right, given)
    except Slip as slip:
        with np.errstate(all="ignore"):
            slip.place = returned_at(function, copy.deepcopy(given))
        raise


def called(function: Callable[..., Any], given: tuple[Any, ...]) -> Any:
    try:
        with np.errstate(all="ignore"):  # a NaN is reported where it matters
            return function(*given)
    except NotImplementedError as error:
        raise Slip("unwritten", "is not written yet.", raised_at(error, function)) from None
    except Overdue as error:
        said = "was stopped, as it may be in an endless loop."
        raise Slip("slow", said, raised_at(error, function)) from None
    except (Exception, SystemExit) as error:
        said = f"raised {type(error).__name__}: {str(error)[:300].rstrip('.')}."
        raise Slip("exception", said, raised_at(error, function)) from None


def written_at(function: Callable[..., Any], given: tuple[Any, ...]) -> Place | None:
    """The line that writes to an input is the one that fails when they are read-only."""
    locked = copy.deepcopy(given)
    for array in locked:
        if isinstance(array, np.ndarray):
            array.setflags(write=False)
    try:
        called(function, locked)
    except Slip as slip:
        return slip.place
    return None


def parts(task: Task, result: Any) -> list[np.ndarray[Any, Any]]:
    return [np.asarray(part) for part in (result if task.parts else [result])]


def shaped_like(task: Task, answer: Any, expected: list[np.ndarray[Any, Any]]) -> list[Floats]:
    if answer is None:
        raise Slip("shape", "returned nothing. Is a return missing?")
    if task.parts and not (isinstance(answer, tuple | list) and len(answer) == len(task.parts)):
        raise Slip("shape", f"must return {len(task.parts)} things: {', '.join(task.parts)}.")
    found = []
    for place, (value, right) in enumerate(
        zip(answer if task.parts else [answer], expected, strict=True)
    ):
        named = f" for {task.parts[place]}" if task.parts else ""
        wanted = shape_in_words(right.shape)
        try:
            array = np.asarray(value, float)
        except (TypeError, ValueError):
            said = f"returned a {type(value).__name__}{named} that is not {wanted}."
            raise Slip("shape", said) from None
        if array.shape != right.shape:
            raise Slip("shape", f"returned {shape_in_words(array.shape)}{named}, not {wanted}.")
        found.append(array)
    return found


def shape_in_words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"


def first_difference(
    task: Task, part: int, theirs: Floats, ours: Any, given: tuple[Any, ...]
) -> None:
    # A result near 0 is what is left of larger numbers, so their rounding is allowed for too.
    sizes = [largest(one) for one in given if np.asarray(one).dtype.kind == "f"]
    floor = RELATIVE * (largest(ours) / 10 + min(1, max(sizes, default=1)) / 100)
    exact = ours.dtype.kind != "f"
    close = theirs == ours if exact else np.isclose(theirs, ours, RELATIVE, floor)
    for at in np.argwhere(~close).tolist():
        spot = Spot(part, tuple(at))
        mine, right = float(theirs[spot.at]), ours[spot.at].item()
        if task.fair and task.fair(spot, mine, *given):
            continue
        name = (task.parts[part] if task.parts else "result") + (str(at) if at else "")
        digits = next((d for d in (4, 6) if spelt(mine, d) != spelt(right, d)), 9)
        shown = bool(mine) if isinstance(right, bool) and mine in (0, 1) else mine
        what = name if at or task.parts else "its result"
        said = f"gave {spelt(shown, digits)} for {what}, where ours is {spelt(right, digits)}."
        if not np.isfinite(mine):
            said += " Look for a division by 0, a logarithm of 0, or an exp that rounds to 0."
        kind = "value" if np.isfinite(mine) else "nan"
        raise Slip(kind, said, None, spot, mine, right, arithmetic(task, spot, right, given, name))


def arithmetic(
    task: Task, spot: Spot, value: float, given: tuple[Any, ...], name: str
) -> list[Line]:
    sums = task.sums(spot, *given)
    return [worked(name, sums, value)] if isinstance(sums, str) else sums


def largest(values: Any) -> float:
    sizes = np.abs(np.asarray(values, float))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def spelt(value: float, digits: int) -> str:
    if isinstance(value, bool):
        return str(value)
    return num(value, digits) if np.isfinite(value) else "NaN" if np.isnan(value) else str(value)
