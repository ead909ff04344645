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
        self.yields: dict[tuple[int, int], str] = {}  # the label that each of them yielded
        self.known: dict[Ran, Ran] = {}  # most steps repeat an earlier one's lines
        self.watchers = {
            id(inspect.unwrap(function).__code__): self.watcher(place)
            for place, function in enumerate(functions)
        }

    def watcher(self, place: int) -> Callable[..., Any]:
        add = self.lines.append

        def watch(frame: FrameType, event: str, value: Any) -> Callable[..., Any]:
            if event == "line":
                add((place, frame.f_lineno))
            elif frame.f_code.co_flags & inspect.CO_GENERATOR and is_step(value):
                self.yields[place, frame.f_lineno] = value[0]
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
            self.yields.clear()
            sys.settrace(enter)
            try:
                step = next(steps)
            except StopIteration as end:
                result: R = end.value
                return result
            finally:
                sys.settrace(outer)
            # A step may run an algorithm to its end, whose own steps nobody sees.
            unseen = {line for line, label in self.yields.items() if label != step[0]}
            ran = Ran(frozenset(self.lines) - unseen, self.lines[-1] if self.lines else None)
            self.steps.append(self.known.setdefault(ran, ran))
            yield step


def is_step(value: object) -> bool:
    return type(value) is tuple and len(value) == 2 and isinstance(value[0], str)
