"""Finding the line of a student's code that is at fault."""

import contextlib
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple


class Place(NamedTuple):
    line: int
    code: str

    @classmethod
    def of(cls, file: str, line: int) -> "Place":
        return cls(line, linecache.getline(file, line).strip()[:200])


def raised_at(error: BaseException, function: Callable[..., Any]) -> Place | None:
    return raised_in(
        error, getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", "")
    )


def raised_in(error: BaseException, file: str) -> Place | None:
    """The deepest line of this file, since the error itself may lie within NumPy."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return Place.of(file, lines[-1]) if lines else None


def returned_at(function: Callable[..., Any], given: tuple[Any, ...]) -> Place | None:
    """Calls it again, to see from which line it returns."""
    code, found = getattr(inspect.unwrap(function), "__code__", None), list[Place]()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code is code:
            found.append(Place.of(frame.f_code.co_filename, frame.f_lineno))

    outer = sys.getprofile()
    sys.setprofile(watch)
    try:
        with contextlib.suppress(Exception):
            function(*given)
    finally:
        sys.setprofile(outer)
    return found[-1] if found else None
