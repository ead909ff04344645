"""Getting a run: from the cache, here and now if it is short, or else from a worker."""

import contextlib
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from algos import BadInput, fit
from stepmine.data.cache import Cache
from stepmine.data.dataset import at_most
from stepmine.data.sources import load
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.lessons.varying import recorded, variants
from stepmine.runs import show
from stepmine.runs.memory import give_back
from stepmine.runs.worker import Waiting, run_apart
from stepmine.ui.component import envelope
from stepmine.ui.visitor import visitor
from viz.message import as_bytes

PATIENCE = 0.8  # seconds for which running and drawing may hold the server's own process
WEIGHTY = 20 * 2**20  # bytes; the runs that such a one pushes out are worth freeing at once
LARGE = 400_000  # cells; with more, a single step may outlast that patience

CROWD, LATELY = 12, 10  # so many visitors, within so many seconds
ROUNDS = ("epochs", "rounds")
PROBED = 150  # rows
SHARE, A_FRAME = 0.04, 0.002  # seconds: for a run on a crowded server, and to draw one round

_asked: deque[tuple[str, float]] = deque(maxlen=200)  # who had a run made, and when
_runs: Cache[Run] = Cache(100 * 2**20, max_items=120)
_shows: Cache[bytes] = Cache(40 * 2**20)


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
    _runs.put((*plain, keep) if _runs.get(plain) else plain, run, int(size) + 2**20)
    if size > WEIGHTY:
        give_back()
    return run


def _computed(experiment: Experiment, keep: Sequence[int], waiting: Waiting) -> Run:
    you, settings, file = visitor(), experiment.settings, experiment.file
    alike = kind_of(experiment)
    try:
        if you.heavy != alike and load(settings, file).frame.size <= LARGE:
            with contextlib.suppress(TooLong):
                return _here(experiment, keep)
        run = run_apart(experiment, keep, waiting)
        you.heavy = alike if run.seconds > PATIENCE / 2 else ()
        return run
    finally:
        _asked.append((you.session, time.monotonic()))


def is_crowded() -> bool:
    """Whether several other visitors have just had runs made."""
    now, own = time.monotonic(), visitor().session
    return len({who for who, end in list(_asked) if now - end < LATELY} - {own}) >= CROWD


def first_part(experiment: Experiment) -> Experiment:
    """On a crowded server, a long training's first rounds. The visitor may ask for the rest."""
    you, digest = visitor(), experiment.digest()
    key = next((key for key in ROUNDS if key in experiment.settings), None)
    if not key or experiment.settings["edits"] or experiment.settings["vary"]:
        return experiment
    if you.part[0] != digest:
        made = _runs.get((digest, experiment.file and experiment.file.digest))
        you.part = digest, 0 if made or not is_crowded() else affordable(experiment, key)
    return experiment.replaced({key: str(you.part[1])}) if you.part[1] else experiment


def affordable(experiment: Experiment, key: str) -> int:
    """How many rounds fit in a crowded server's share; 0 if all do."""
    seconds = a_round(experiment.replaced({key: "1"}))
    if seconds > 2 * SHARE:
        visitor().heavy = kind_of(experiment)
    rounds = int(SHARE / (seconds + A_FRAME))
    return max(rounds, 1) if rounds < experiment.settings[key] / 2 else 0


def a_round(experiment: Experiment) -> float:
    """The seconds that it would take, judged on a few of its rows."""
    if load(experiment.settings, experiment.file).frame.size > LARGE / 10:
        return PATIENCE
    whole, rng = experiment.prepared(), np.random.default_rng(0)
    lesson = type(whole)(at_most(whole.data, PROBED, rng), experiment.settings)
    began = time.thread_time()
    with contextlib.suppress(BadInput):  # it may need more rows; the run itself will tell
        fit(lesson.steps(rng))
    return (time.thread_time() - began) * len(whole.data.rows) / len(lesson.data.rows)


def kind_of(experiment: Experiment) -> tuple[object, ...]:
    settings, file = experiment.settings, experiment.file
    return experiment.lesson, settings["data"], settings.get("rows"), file and file.digest


def _here(experiment: Experiment, keep: Sequence[int]) -> Run:
    # By this thread's own clock, or a busy minute would send every short run to the workers.
    began, asked = time.thread_time(), time.monotonic()

    patience = PATIENCE / 3 if is_crowded() else PATIENCE

    def check() -> None:
        nonlocal asked
        if time.monotonic() - asked > 0.02:
            asked = time.monotonic()
            st.session_state.get("visitor")  # raises if a newer rerun has replaced this one
            if time.thread_time() - began > patience:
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
