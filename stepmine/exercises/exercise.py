"""What an exercise is: some of an algorithm's own functions, and data that exposes slips."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from algos import BadInput
from stepmine.data.table import quoted
from stepmine.exercises import lessons
from viz.scene import Line


class Spot(NamedTuple):
    """One number of a function's result."""

    part: int  # which of several values that it returns
    at: tuple[int, ...]


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    formula: str  # in plain text, for the starter file
    example: tuple[Any, ...]  # arguments small enough to work by hand
    # Called with a `Spot` and the arguments: that number's expression, or lines of arithmetic.
    sums: Callable[..., str | list[Line]]
    says: str = ""  # replaces the docstring, where the student is asked for `pieces` of a call
    parts: Sequence[str] = ()  # the names of what it returns, if it returns several things
    row_axis: int | None = None  # the axis of its result that runs over the data's rows
    # Where the algorithm asks for many cases in one call, or for one that has no defined answer,
    # this yields each place in the result that the student should fill, with its arguments.
    pieces: Callable[..., Iterable[tuple[Any, tuple[Any, ...]]]] | None = None
    # Called with a `Spot`, their value there and the arguments: is it another way to break a tie?
    fair: Callable[..., Any] | None = None
    stacked: bool = False  # ours takes a stack of cases, where the example is one case

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)


@dataclass(frozen=True)
class Exercise:
    tasks: Sequence[Task]
    samples: Sequence[str]  # names in `samples.py`, the plainest first
    settings: Mapping[str, str] = field(default_factory=dict)  # link values that suit the samples
    # Each data set, the student's own too, is run with each of these, so that all code is called.
    variants: Sequence[Mapping[str, str]] = ({},)

    @property
    def named(self) -> dict[str, Task]:
        return {task.name: task for task in self.tasks}


def with_exercises() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(lessons.__path__)]


def exercise_for(lesson: str) -> Exercise:
    if lesson not in with_exercises():
        known = ", ".join(with_exercises())
        raise BadInput(f"There is no exercise for {quoted([lesson])}; there are {known}.")
    module = importlib.import_module(f"{lessons.__name__}.{lesson.replace('-', '_')}")
    found: Exercise = module.EXERCISE
    return found
