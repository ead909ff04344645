"""Feeds made-up and damaged input to the readers of tables, links and saved experiments.

python -m scripts.fuzz [tables | links | saved | all] [SECONDS] [FIRST]

Inputs are numbered from FIRST, and a number always gives the same input; with 0 seconds, only
FIRST is tried, and printed. A fault is any exception but BadInput, a warning, a refusal that is
not one sentence, a broken round trip, or passing a cap. Some inputs have one piece repeated many
thousand times, so that work which grows faster than the input passes a cap. Needs Linux.
"""

import contextlib
import faulthandler
import json
import multiprocessing
import os
import re
import resource
import signal
import sys
import time
import traceback
import warnings
from pathlib import Path
from random import Random

from algos import BadInput
from scripts.fuzz_inputs import make_link, make_saved, make_table
from stepmine.data.counting import COUNTS
from stepmine.data.dataset import PREPARATION, prepare
from stepmine.data.files import File, read
from stepmine.data.options import OPTIONS, Options
from stepmine.data.roles import Needs
from stepmine.lessons.catalogue import lessons
from stepmine.lessons.links import from_query, is_portable
from stepmine.lessons.run import Run
from stepmine.runs.comparison import Comparison
from stepmine.runs.saved import open_saved, save
from stepmine.runs.show import aside, parse, show

ROOT = str(Path(__file__).parents[1])
MAX_SECONDS, MAX_MEMORY = 4, 3 * 2**30  # for one input; the seconds are the processor's
NEEDS = [
    Needs("cluster", distances=True),
    Needs("cluster", "skip", layouts=("rows", "distances", "similarities")),
    Needs.of(COUNTS),
    Needs("classify"),
    Needs("classify", "keep"),
    Needs("regress"),
]


def try_table(data, given, share):
    params = OPTIONS | PREPARATION
    chosen = {}
    for key, text in given.items():
        with contextlib.suppress(BadInput):
            chosen[key] = params[key].parse(key, text)
    table = read(File("f", data), Options(**{k: v for k, v in chosen.items() if k in OPTIONS}))
    json.dumps(table.summary(), allow_nan=False)
    settings = {key: param.default for key, param in PREPARATION.items()} | chosen
    for needs in NEEDS:
        with refusable():
            split = {
                "data": "upload",
                "data.seed": 0,
                "test_share": 0 if needs.task == "cluster" else share,
            }
            got = prepare(table, needs, settings | split)
            assert (abs(got.X) < float("inf")).all(), "a feature is not finite"


def try_link(page, link, upload, changes):
    setup, problems = parse(page, link, File("f", upload))
    for problem in problems:
        check_sentence(problem)
    check_round_trips(setup)
    with refusable():
        check_round_trips(setup.changed(changes))
    if isinstance(setup, Comparison):
        check_round_trips(setup.resized(0 if len(setup.experiments) > 2 else None))
    if all(map(is_small, setup.experiments)):
        began = time.process_time()

        def check():
            if time.process_time() - began > 0.1:
                raise BadInput("The run is too long to fuzz.")

        runs = [Run.of(each, check=check, max_steps=6) for each in setup.experiments]
        json.dumps([run.summary() for run in runs], allow_nan=False)
        show(setup, runs)
        aside(setup, runs, 1)


def is_small(experiment):
    return experiment.settings.get("rows", 0) <= 500 and experiment.settings["data"] != "digits"


def try_saved(data):
    setup, step, problems = open_saved(data)
    for problem in problems:
        check_sentence(problem)
    assert open_saved(save(setup, step)).step == step < 2**31, "the step is lost or absurd"
    check_round_trips(setup)
    if is_small(setup.experiments[0]):
        setup.experiments[0].prepared()


def check_round_trips(setup):
    reopened = open_saved(save(setup))
    assert (reopened.setup, reopened.problems) == (setup, []), "saving changes the experiment"
    if is_portable(setup.link):
        assert parse(setup.page, from_query(setup.query), None) == (setup, []), "the link differs"


def check_sentence(text):
    assert re.fullmatch(r"[^\n\ud800-\udfff]{12,900}\.", text), f"not one sentence: {text}"


@contextlib.contextmanager
def refusable():
    try:
        yield
    except BadInput as problem:
        check_sentence(str(problem))


TARGETS = {
    "tables": (make_table, try_table),
    "links": (make_link, try_link),
    "saved": (make_saved, try_saved),
}


def work(target, number, faults, until):
    """In a child process, which the timer's signal ends even in the middle of a library call."""
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    faulthandler.register(signal.SIGPROF, all_threads=False, chain=True)
    warnings.simplefilter("error")
    (make, attempt), seen = TARGETS[target], set()
    while True:
        signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
        try:
            with refusable():
                attempt(*make(Random(number.value)))
        except Exception as error:
            faults.value += 1
            frames = traceback.extract_tb(error.__traceback__)
            last = next(f for f in reversed(frames) if f.filename.startswith(ROOT))
            if (where := f"{os.path.relpath(last.filename, ROOT)}:{last.lineno}") not in seen:
                print(f"{target} {number.value}: {error!a:.160} at {where}", flush=True)
            seen.add(where)
        number.value += 1
        if time.monotonic() > until:
            return


def fuzz(target, seconds, first):
    forking = multiprocessing.get_context("fork")
    number, faults = forking.RawValue("q", first), forking.RawValue("q", 0)
    until = time.monotonic() + seconds
    if not seconds:
        print(f"{TARGETS[target][0](Random(first))!a:.3000}")
    while number.value == first or time.monotonic() < until:
        child = forking.Process(target=work, args=(target, number, faults, until))
        child.start()
        child.join()
        if child.exitcode:
            print(
                f"{target} {number.value}: passed a cap or crashed ({child.exitcode})", flush=True
            )
            number.value, faults.value = number.value + 1, faults.value + 1
    print(f"{target}: {number.value - first:,} inputs, {faults.value:,} faults", flush=True)
    return faults.value


def main(target="all", seconds="60", first="0"):
    if target not in (*TARGETS, "all") or not (seconds + first).isdecimal():
        sys.exit(__doc__)
    lessons()  # imported once, and outside any input's time
    chosen = list(TARGETS) if target == "all" else [target]
    sys.exit(sum(fuzz(name, int(seconds) / len(chosen), int(first)) for name in chosen) > 0)


if __name__ == "__main__":
    main(*sys.argv[1:4])
