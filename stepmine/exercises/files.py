"""Checking files, each in a process of its own, so that a broken one cannot stop the rest."""

import contextlib
import multiprocessing
import os
import runpy
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from algos import BadInput
from stepmine.exercises.blame import raised_in
from stepmine.exercises.checking import Checker, functions_in, trials
from stepmine.exercises.comparing import Overdue
from stepmine.exercises.exercise import with_exercises

PATIENCE = 20  # a whole file may take this many times as long as one call


class Request(NamedTuple):
    path: Path
    data: str | None
    settings: dict[str, str]
    seconds: float  # that one call may take
    page: bool


class Answer(NamedTuple):
    summary: dict[str, Any]
    words: str
    page: str = ""


def failed(problem: str) -> Answer:
    return Answer({"passed": False, "problem": problem}, problem)


def checked(request: Request) -> Answer:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=apart, args=(request, theirs))
    process.start()
    theirs.close()
    try:
        if not ours.poll(PATIENCE * request.seconds + 10):
            return failed("It was stopped, as it took too long.")
        answer: Answer | BadInput = ours.recv()
    except EOFError:
        return failed("It ended Python before the check was done.")
    finally:
        process.kill()
        process.join()
    if isinstance(answer, BadInput):
        raise answer
    return answer


def apart(request: Request, parent: Connection) -> None:
    """Their prints go nowhere, so that the report stays clean."""
    with open(os.devnull, "w") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
        with contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere):
            try:
                parent.send(examined(request))
            except BadInput as problem:  # with the data or the settings, not with their file
                parent.send(problem)


def examined(request: Request) -> Answer:
    path, began = str(request.path), time.monotonic()
    sys.path.insert(0, str(request.path.parent))  # for their own modules beside it
    try:
        # Imports get longer than a call does.
        with stopping(lambda: began, 4 * request.seconds):
            names = runpy.run_path(path, run_name="exercise")
    except SyntaxError as error:
        return failed(f"Line {error.lineno} is not Python: {error.msg}.")
    except (Exception, SystemExit, Overdue) as error:
        place = raised_in(error, path)
        where = f"Line {place.line}" if place else "Reading it"
        if isinstance(error, Overdue):
            return failed(f"{where} was stopped, as it may be in an endless loop.")
        return failed(f"{where} raised {type(error).__name__}: {str(error)[:300].rstrip('.')}.")
    lesson = names.get("LESSON") or max(with_exercises(), key=lambda n: len(functions_in(names, n)))
    try:
        if "LESSON" not in names and not functions_in(names, lesson):
            return failed("It has none of the functions that `stepmine exercise` asks for.")
        checker = Checker(str(lesson), functions_in(names, str(lesson)))
    except BadInput as problem:
        return failed(str(problem))
    with stopping(lambda: checker.swap.since, request.seconds):
        found = checker.on(trials(checker.lesson, request.data, request.settings))
        return Answer(found.summary(), str(found), found.page() if request.page else "")


@contextlib.contextmanager
def stopping(since: Callable[[], float | None], seconds: float) -> Iterator[None]:
    """Raises `Overdue` in the code that has been running `since` for too long."""
    done = threading.Event()

    def is_overdue() -> bool:
        began = since()
        return began is not None and time.monotonic() - began > seconds

    def interrupt(*_: object) -> None:
        if is_overdue():
            raise Overdue

    def watch() -> None:
        while not done.wait(0.1):
            if is_overdue():
                signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
