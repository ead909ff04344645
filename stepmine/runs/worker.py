"""Long runs, in low-priority processes, so that one visitor's run does not hold up the others."""

import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Condition
from typing import NamedTuple

from algos import BadInput
from stepmine.data.cache import expire
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.cores import cores
from stepmine.runs.memory import give_back, keep_little

MAX_SECONDS = 120
SHORT = 1.5  # seconds; a run that takes longer must make way for those that may be short
GRACE = 0.3  # seconds in which a worker must give up its run, or be killed
IDLE = 60  # seconds for which a worker is kept with nothing to do
Worker = subprocess.Popen[bytes]


class Progress(NamedTuple):
    seconds: float
    steps: int = 0
    ahead: int | None = None  # how many runs are before it, while it waits for its turn


Waiting = Callable[[Progress], None]


class Lane:
    """So many runs at once; the others wait in the order in which they came."""

    def __init__(self, most: int, sharing: "Lane | None" = None) -> None:
        self.most, self.sharing = most, sharing
        self.queue, self.changed = list[object](), Condition()

    @property
    def places(self) -> int:
        taken = min(len(self.sharing.queue), self.sharing.most) if self.sharing else 0
        return max(self.most - taken, 1)

    def join(self, ticket: object) -> None:
        with self.changed:
            self.queue.append(ticket)

    def has_turn(self, ticket: object) -> bool:
        with self.changed:
            return ticket in self.queue[: self.places]

    def wait(self, ticket: object, told: Callable[[int], None]) -> None:
        while True:
            with self.changed:
                if self.changed.wait_for(lambda: self.has_turn(ticket), 0.1):
                    return
                ahead = self.queue.index(ticket)
            told(ahead)

    def leave(self, ticket: object) -> None:
        with self.changed:
            if ticket in self.queue:
                self.queue.remove(ticket)
                self.changed.notify_all()


# Every run starts as a fresh one. So long runs take turns, and none can hold up a short one.
_long = Lane(max(cores() - 1, 1))
_fresh = Lane(cores(), sharing=_long)
_idle: list[tuple[Worker, float]] = []


class MustWait(Exception):
    """It has proved long, and other long runs have the turn."""


def run_apart(experiment: Experiment, keep: Collection[int], waiting: Waiting) -> Run:
    """`waiting` is called ten times a second. If it raises, the work stops."""
    began, ticket = time.monotonic(), object()

    def queued(ahead: int) -> None:
        waiting(Progress(time.monotonic() - began, ahead=ahead))

    def working(seconds: float, steps: int) -> None:
        waiting(Progress(time.monotonic() - began, steps))
        if seconds > MAX_SECONDS:
            raise BadInput(
                f"The run passed the limit of {MAX_SECONDS} seconds: use fewer rows or rounds."
            )
        if seconds > SHORT and ticket in _fresh.queue:
            if ticket not in _long.queue:
                _long.join(ticket)
            if _long.has_turn(ticket):
                _fresh.leave(ticket)
            elif len(_fresh.queue) > _fresh.places:
                raise MustWait

    try:
        _fresh.join(ticket)
        _fresh.wait(ticket, queued)
        try:
            return _in_worker((experiment, keep), working)
        except MustWait:
            _fresh.leave(ticket)
            _long.wait(ticket, queued)
            return _in_worker((experiment, keep), working)
    finally:
        _fresh.leave(ticket)
        _long.leave(ticket)


def _in_worker(job: object, working: Callable[[float, int], None]) -> Run:
    worker, counts = _free_worker(), [0]
    started = time.monotonic()
    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(_ask, worker, job, counts.append)
        try:
            while wait([reply], 0.1).not_done:
                if len(counts) == 1:  # it is still starting, which is no part of the run
                    started = time.monotonic()
                working(time.monotonic() - started, counts[-1])
            answer = reply.result()
        except (EOFError, OSError, pickle.UnpicklingError):
            raise BadInput("The run stopped unexpectedly, perhaps for lack of memory.") from None
        finally:
            if not reply.done() and len(counts) > 1 and sys.platform != "win32":
                # Starting another worker would take longer than most runs.
                worker.send_signal(signal.SIGUSR1)
                wait([reply], GRACE)
            if reply.done() and not reply.exception():
                _idle.append((worker, time.monotonic()))
            else:
                _dismiss(worker)
    if isinstance(answer, BadInput):
        raise answer
    return answer


def _free_worker() -> Worker:
    with contextlib.suppress(IndexError):
        while (worker := _idle.pop()[0]).poll() is not None:  # it was killed from outside
            pass
        return worker
    return _start()


def dismiss_idle(after: float = IDLE) -> None:
    """Their memory goes back to the system."""
    for entry in [entry for entry in _idle if time.monotonic() - entry[1] >= after]:
        with contextlib.suppress(ValueError):  # it has just been given a run
            _idle.remove(entry)
            _dismiss(entry[0])


def _dismiss(worker: Worker) -> None:
    worker.kill()
    worker.wait()


def _start() -> Worker:
    # Not multiprocessing, whose children would import whatever Streamlit has made __main__.
    return subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def _ask(worker: Worker, job: object, counted: Callable[[int], None]) -> Run | BadInput:
    assert worker.stdin
    assert worker.stdout
    pickle.dump(job, worker.stdin)
    worker.stdin.flush()
    while isinstance(told := pickle.load(worker.stdout), int):
        counted(told)
    answer: Run | BadInput = told
    return answer


def _tell(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()


def _counter() -> Callable[[], None]:
    steps, told = 0, time.monotonic()

    def count() -> None:
        nonlocal steps, told
        steps += 1
        if time.monotonic() - told > 0.1:
            _tell(steps)
            told = time.monotonic()

    return count


def _serve() -> None:
    if sys.platform != "win32":
        os.nice(15)
    keep_little()
    gc.freeze()
    while True:
        _tell(_answer(*pickle.load(sys.stdin.buffer)))
        expire(0)  # it keeps no visitor's data between runs
        give_back()


def _answer(experiment: Experiment, keep: Collection[int]) -> Run | BadInput:
    try:
        with _stoppable():
            _tell(0)
            run = Run.of(experiment, keep, _counter())
            run.described  # noqa: B018 - cached, so this work is done here too
    except BadInput as problem:
        return problem
    except KeyboardInterrupt:
        return BadInput("The run was stopped.")
    return run


@contextlib.contextmanager
def _stoppable() -> Iterator[None]:
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, signal.SIG_IGN)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, EOFError, pickle.UnpicklingError, BrokenPipeError):
        _serve()
