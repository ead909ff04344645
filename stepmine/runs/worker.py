"""Long runs, in low-priority processes, so that one visitor's run does not hold up the others."""

import contextlib
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Semaphore

from algos import BadInput
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run

MAX_SECONDS = 120
Waiting = Callable[[float, int], None]  # told the seconds and the steps so far

_slots = Semaphore(os.cpu_count() or 1)
_idle: list["subprocess.Popen[bytes]"] = []


def run_apart(experiment: Experiment, keep: Collection[int], waiting: Waiting) -> Run:
    """`waiting` is called ten times a second. If it raises, the work stops."""
    began, counts = time.monotonic(), [0]
    while not _slots.acquire(timeout=0.1):
        waiting(time.monotonic() - began, 0)
    worker, finished, started = _idle.pop() if _idle else _start(), False, time.monotonic()
    with ThreadPoolExecutor(1) as thread:
        try:
            reply = thread.submit(_ask, worker, (experiment, keep), counts.append)
            while wait([reply], 0.1).not_done:
                waiting(time.monotonic() - began, counts[-1])
                if time.monotonic() - started > MAX_SECONDS:
                    raise BadInput(
                        f"The run passed the limit of {MAX_SECONDS} seconds: use fewer rows "
                        "or rounds."
                    )
            answer, finished = reply.result(), True
        except (EOFError, OSError, pickle.UnpicklingError):
            raise BadInput("The run stopped unexpectedly, perhaps for lack of memory.") from None
        finally:
            if finished:
                _idle.append(worker)
            else:
                worker.kill()
                worker.wait()
            _slots.release()
    if isinstance(answer, BadInput):
        raise answer
    return answer


def dismiss_idle() -> None:
    """They hold the tables that they have read, which a visitor may want gone."""
    with contextlib.suppress(IndexError):
        while worker := _idle.pop():
            worker.kill()
            worker.wait()


def _start() -> "subprocess.Popen[bytes]":
    # Not multiprocessing, whose children would import whatever Streamlit has made __main__.
    return subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def _ask(
    worker: "subprocess.Popen[bytes]", job: object, counted: Callable[[int], None]
) -> Run | BadInput:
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
    while True:
        answer: Run | BadInput
        try:
            experiment, keep = pickle.load(sys.stdin.buffer)
            answer = Run.of(experiment, keep, _counter())
            answer.described  # noqa: B018 - cached, so this work is done here too
        except BadInput as problem:
            answer = problem
        _tell(answer)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
        _serve()
