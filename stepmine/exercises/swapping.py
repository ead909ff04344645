"""Running the real algorithm with a student's functions in place of ours."""

import copy
import inspect
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from algos import Steps
from stepmine.exercises.comparing import Slip, called, compare, parts, shaped_like
from stepmine.exercises.exercise import Task

Functions = Mapping[str, Callable[..., Any]]


class Caught(NamedTuple):
    task: Task
    step: int
    given: tuple[Any, ...]
    slip: Slip


class Swap:
    """Each call is made both ways, and the algorithm goes on with our result, so that rounding and
    ties cannot add up to a false alarm. With `theirs` it goes on with their result, unchecked.
    """

    def __init__(
        self, tasks: Mapping[str, Task], functions: Functions, theirs: bool = False
    ) -> None:
        self.tasks, self.functions, self.theirs = tasks, functions, theirs
        self.step = 0
        self.calls: Counter[str] = Counter()
        self.caught: dict[str, Caught] = {}  # each function's first slip, earliest first
        self.since: float | None = None  # when their function was called, while it runs

    def through(self, steps: Steps[Any, Any]) -> Steps[Any, Any]:
        with self.in_place():
            while True:
                self.step += 1
                try:
                    step = next(steps)
                except StopIteration as end:
                    return end.value
                yield step

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Wherever in `algos` the function is known, since others import it by name."""
        modules = [vars(m) for name, m in [*sys.modules.items()] if name.startswith("algos.")]
        homes = [
            (names, task)
            for task in map(self.tasks.__getitem__, self.functions)
            for names in modules
            if names.get(task.name) is task.function
        ]
        try:
            for names, task in homes:
                names[task.name] = self.stand_in(task)
            yield
        finally:
            for names, task in homes:
                names[task.name] = task.function

    def stand_in(self, task: Task) -> Callable[..., Any]:
        signature = inspect.signature(task.function)

        def both_ways(*args: Any, **keywords: Any) -> Any:
            ours = task.function(*args, **keywords)
            if self.since is not None or task.name in self.caught:
                return ours  # their code has called ours, or has been judged already
            given = signature.bind(*args, **keywords).args
            pieces = task.pieces(*given) if task.pieces else [(..., given)]
            for place, own in pieces:
                self.calls[task.name] += 1
                self.since = time.monotonic()
                try:
                    ours = self.piece(task, own, ours, place)
                except Slip as slip:
                    if self.theirs:
                        raise
                    self.caught[task.name] = Caught(task, self.step, copy.deepcopy(own), slip)
                    break
                finally:
                    self.since = None
            return ours

        return both_ways

    def piece(self, task: Task, given: tuple[Any, ...], whole: Any, place: Any) -> Any:
        function = self.functions[task.name]
        ours = whole if place is ... else np.asarray(whole)[place]
        if not self.theirs:
            compare(task, function, given, ours)
            return whole
        expected = parts(task, ours)
        found = shaped_like(task, called(function, copy.deepcopy(given)), expected)
        typed = [one.astype(right.dtype)[()] for one, right in zip(found, expected, strict=True)]
        if place is ...:
            return tuple(typed) if task.parts else typed[0]
        whole = np.array(whole)
        whole[place] = typed[0]
        return whole[()]
