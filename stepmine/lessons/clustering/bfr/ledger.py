"""Where each row has gone. BFR forgets this; the lesson keeps it beside the run, to draw it."""

from typing import NamedTuple

import numpy as np

from algos import Steps
from algos.core.arrays import Ints
from algos.parts.clusters.bfr_sets import Change, Memory

UNREAD, HELD = -2, -1


class Seen(NamedTuple):
    change: Change
    before: Memory
    slots: Ints  # (n,): the summary that holds each row, or UNREAD or HELD
    was: Ints  # the same, before this step

    @property
    def memory(self) -> Memory:
        return self.change.memory


def tracked(steps: Steps[Change, Memory], n: int) -> Steps[Seen, Memory]:
    slots, before = np.full(n, UNREAD, np.int16), None
    cells = np.zeros(n, np.int16)  # the fine summary of each row read
    while True:
        try:
            label, change = next(steps)
        except StopIteration as end:
            result: Memory = end.value
            return result
        before = before or change.memory
        was, slots = slots, slots.copy()
        if change.moved is not None:
            slots[was >= 0] = change.moved[was[was >= 0]]
        if change.went is not None:
            slots[before.rows] = change.went
        if change.refiled is not None:
            if len(change.refiled):
                cells[: before.read] = change.refiled[cells[: before.read]]
            cells[change.memory.rows] = change.memory.cells
        if change.homes is not None:
            slots[:] = change.homes[cells]
        slots[change.memory.rows] = HELD
        yield label, Seen(change, before, slots, was)
        before = change.memory


def numbers_held(memory: Memory) -> int:
    """In the three sets and the chunk."""
    return memory.clusters.size + memory.minis.size + memory.points.size
