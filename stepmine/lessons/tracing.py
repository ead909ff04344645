"""Which lines of the listed functions each step ran, so that only those are lit."""

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import partial
from types import FrameType
from typing import Any, TypeVar

from algos import Steps
from viz.code import Ran

S = TypeVar("S")
R = TypeVar("R")
Edits = dict[int, Callable[[S], Steps[S, R]]]


class Tracer:
    def __init__(self, functions: Iterable[Callable[..., Any]]) -> None:
        self.steps: list[Ran] = []
        self.lines: list[tuple[int, int]] = []  # of the step under way, in the order run
        self.known: dict[Ran, Ran] = {}  # most steps repeat an earlier one's lines
        self.watchers = {
            id(inspect.unwrap(function).__code__): self.watcher(place)
            for place, function in enumerate(functions)
        }

    def watcher(self, place: int) -> Callable[..., Any]:
        add = self.lines.append

        def watch(frame: FrameType, event: str, _: object) -> Callable[..., Any]:
            if event == "line":
                add((place, frame.f_lineno))
            return watch

        return watch

    def watched_edits(self, edits: Edits[S, R]) -> Edits[S, R]:
        def restart(number: int, state: S) -> Steps[S, R]:
            self.steps.pop()  # the new run's first step takes its place
            return self.watched(edits[number](state))

        return {number: partial(restart, number) for number in edits}

    def watched(self, steps: Steps[S, R]) -> Steps[S, R]:
        watcher_of, outer = self.watchers.get, sys.gettrace()

        def enter(frame: FrameType, _: str, __: object) -> Callable[..., Any] | None:
            return watcher_of(id(frame.f_code))

        while True:
            self.lines.clear()
            sys.settrace(enter)
            try:
                step = next(steps)
            except StopIteration as end:
                result: R = end.value
                return result
            finally:
                sys.settrace(outer)
            ran = Ran(frozenset(self.lines), self.lines[-1] if self.lines else None)
            self.steps.append(self.known.setdefault(ran, ran))
            yield step
