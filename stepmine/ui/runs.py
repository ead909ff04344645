"""Getting a run: from the cache, here and now if it is short, or else from a worker."""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

import streamlit as st

from stepmine.data.cache import Cache
from stepmine.data.sources import load
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.lessons.varying import recorded, variants
from stepmine.runs import show
from stepmine.runs.worker import Waiting, run_apart
from stepmine.ui.component import envelope
from stepmine.ui.visitor import visitor
from viz.message import as_bytes

PATIENCE = 0.8  # seconds for which running and drawing may hold the server's own process
LARGE = 400_000  # cells; with more, a single step may outlast that patience

_runs: Cache[Run] = Cache(300 * 2**20, max_items=120)
_shows: Cache[bytes] = Cache(100 * 2**20)


class TooLong(Exception):
    pass


def run_of(experiment: Experiment, waiting: Waiting = lambda *_: None) -> Run:
    keep = visitor().keep
    plain = (experiment.digest(), experiment.file and experiment.file.digest)
    for key in ((*plain, keep), plain):
        if (run := _runs.get(key)) and all(map(run.has, keep)):
            return run
    run = _computed(experiment, keep, waiting)
    data, upload = run.lesson.data, len(experiment.file.data) if experiment.file else 0
    size = run.lesson.recording.nbytes * 1.3 + data.X.nbytes * 4 + data.table.nbytes + upload
    return _runs.put((*plain, keep) if _runs.get(plain) else plain, run, int(size) + 2**20)


def _computed(experiment: Experiment, keep: Sequence[int], waiting: Waiting) -> Run:
    you = visitor()
    if not you.heavy and load(experiment.settings, experiment.file).frame.size <= LARGE:
        with contextlib.suppress(TooLong):
            return _here(experiment, keep)
    began = time.monotonic()
    run = run_apart(experiment, keep, waiting)
    you.heavy = time.monotonic() - began > PATIENCE
    return run


def _here(experiment: Experiment, keep: Sequence[int]) -> Run:
    # By this thread's own clock, or a busy minute would send every short run to the workers.
    began, asked = time.thread_time(), time.monotonic()

    def check() -> None:
        nonlocal asked
        if time.monotonic() - asked > 0.02:
            asked = time.monotonic()
            st.session_state.get("visitor")  # raises if a newer rerun has replaced this one
            if time.thread_time() - began > PATIENCE:
                raise TooLong

    run = Run.of(experiment, keep, check)
    run.draw(check)
    return run


def message_of(setup: show.Setup, runs: Sequence[Run]) -> bytes:
    digest = show.digest(runs)
    key = (digest, setup.file and setup.file.digest)
    if (message := _shows.get(key)) is None:
        message = envelope("show", show.show(setup, runs), digest=digest)
        _shows.put(key, message, len(message))
    return message


def varied_runs(setup: show.Setup, waiting: Waiting) -> tuple[dict[str, Any], bytes]:
    """For the aside, the sliders; and every stop's picture, so that a slider needs no server."""
    if not isinstance(setup, Experiment) or not (among := variants(setup)):
        return {}, b""
    made = recorded(among, lambda one: run_of(one, waiting), lambda run: message_of(setup, [run]))
    own = next(variant for variant in among if variant.experiment is setup)
    told = {"vary": own.sliders, "variants": [variant.sliders for variant in among]}
    pictures = [as_bytes(message) for _, message in made]
    return told, envelope("variants", family=own.sliders["family"], pictures=pictures)
