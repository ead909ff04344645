"""Running an algorithm: `fit` keeps only its result, `record` keeps its steps too.

An algorithm is a generator that yields `(label, snapshot)` and returns its result. A snapshot
may hold the algorithm's working arrays, so it is valid only until the next yield.
"""

import copy
from collections.abc import Callable, Collection, Generator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

S = TypeVar("S")
R = TypeVar("R")

Steps = Generator[tuple[str, S], None, R]

MAX_STEPS = 400
MAX_BYTES = 96 * 2**20
# The `check` of the recording in progress, so that a fit nested in one step can be cancelled too.
_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_FIXED = {type(None), bool, int, float, str, range, np.float64, np.int64}  # need no copy


def fit(steps: Steps[Any, R]) -> R:
    """Run to the end and return the result."""
    check = _check.get()
    try:
        while True:
            next(steps)
            check()
    except StopIteration as end:
        result: R = end.value
        return result


class Step(NamedTuple, Generic[S]):
    number: int  # counts the algorithm's steps from 1, kept or not
    label: str
    state: S
    edited: bool = False


@dataclass(frozen=True)
class Recording(Generic[S, R]):
    steps: list[Step[S]]
    result: R
    nbytes: int

    @property
    def total(self) -> int:
        return self.steps[-1].number


def record(
    steps: Steps[S, R],
    *,
    edits: Mapping[int, Callable[[S], Steps[S, R]]] | None = None,
    keep: Collection[int] = (),
    max_steps: int = MAX_STEPS,
    max_bytes: int = MAX_BYTES,
    check: Callable[[], None] = lambda: None,
) -> Recording[S, R]:
    """Run to the end and keep copies of the steps, within a budget.

    A run over budget keeps its early steps whole, every 2nd, 4th, 8th… of the later ones, the
    step numbers in `keep`, and the last. `edits` maps a step number to a function that restarts
    the algorithm from that step's snapshot; the new run's first step takes its place. `check` is
    called between steps and may raise to cancel.
    """
    edits = edits or {}
    album: _Album[S] = _Album(max_steps, max_bytes, {*keep, *edits})
    number, outer = 0, _check.set(check)
    try:
        while True:
            label, state = next(steps)
            number += 1
            if number in edits:
                steps = edits[number](copy.deepcopy(state))
                label, state = next(steps)
            if album.wants(number):
                album.add(Step(number, label, state, number in edits))
            check()
    except StopIteration as end:
        if album.steps[-1].number != number:
            album.pinned.add(number)
            album.add(Step(number, label, state))
        return Recording(album.steps, end.value, album.nbytes)
    finally:
        _check.reset(outer)


class _Album(Generic[S]):
    """The kept steps. An array that has not changed since the last one is stored once."""

    def __init__(self, max_steps: int, max_bytes: int, pinned: set[int]) -> None:
        self.max_steps, self.max_bytes, self.pinned = max_steps, max_bytes, pinned
        self.steps: list[Step[S]] = []
        self.sizes: dict[int, dict[int, int]] = {}  # step number -> id of a copy -> bytes
        self.copies: dict[int, NDArray[Any]] = {}  # id of a live array -> its latest copy
        self.nbytes = 0
        self.early = 1  # steps up to this number are never thinned
        self.stride = 1

    def wants(self, number: int) -> bool:
        return number <= self.early or number % self.stride == 0 or number in self.pinned

    def add(self, step: Step[S]) -> None:
        earlier, self.copies = self.copies, {}
        self.steps.append(
            Step(step.number, step.label, self.copy(step.state, earlier), step.edited)
        )
        self.sizes[step.number] = {id(array): array.nbytes for array in self.copies.values()}
        if self.stride == 1 and self.within(0.5):
            self.early = step.number
        while not self.within(1) and self.stride <= step.number:
            self.stride *= 2
            self.steps = [kept for kept in self.steps if self.wants(kept.number)]
            self.sizes = {kept.number: self.sizes[kept.number] for kept in self.steps}
            self.nbytes = sum({k: v for s in self.sizes.values() for k, v in s.items()}.values())

    def within(self, share: float) -> bool:
        return len(self.steps) <= share * self.max_steps and self.nbytes <= share * self.max_bytes

    def copy(self, value: Any, earlier: dict[int, NDArray[Any]]) -> Any:
        if isinstance(value, np.ndarray):
            if id(value) not in self.copies:
                kept = earlier.get(id(value))
                if kept is None or not _same(kept, value):
                    kept = value.copy()
                    kept.setflags(write=False)
                    self.nbytes += kept.nbytes
                self.copies[id(value)] = kept
            return self.copies[id(value)]
        if isinstance(value, (tuple, list)):
            items = [x if type(x) in _FIXED else self.copy(x, earlier) for x in value]
            return items if isinstance(value, list) else tuple.__new__(type(value), items)
        if type(value) in _FIXED:
            return value
        if isinstance(value, dict):
            return {key: self.copy(item, earlier) for key, item in value.items()}
        if hasattr(value, "__dataclass_fields__"):
            twin = object.__new__(type(value))
            vars(twin).update(self.copy(vars(value), earlier))
            return twin
        return copy.deepcopy(value)


def _same(a: NDArray[Any], b: NDArray[Any]) -> bool:
    if a.shape != b.shape or a.dtype != b.dtype:
        return False
    # Comparing bytes has less overhead, but copies both arrays.
    return a.tobytes() == b.tobytes() if a.nbytes < 2**14 else bool((a == b).all())
