"""A bare fit, and recording every step, against what a user of the reference library would run.

Each file here is named after a lesson and defines `contest(X, y)`, which returns a `Contest`.
It may define `ROWS` if the lesson's limit is lower.
"""

import importlib
import pkgutil
import sys
import time
import traceback
import warnings
from itertools import groupby, product
from statistics import geometric_mean, median
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from algos import fit, record
from bench.contest import overlap, overlapping
from bench.timing import ms, profile, table

LESSONS = [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]
ROWS = (500, 5_000, 100_000)
FEATURES = (2, 20)
FIT, STEPS = KINDS = ("Bare fit", "Every step")
GOAL = 2  # for bare fits, as a geometric mean
BUDGET, LONG = 0.08, 0.3  # seconds


class Race(NamedTuple):
    lesson: str
    kind: str
    features: int
    rows: int
    seconds: float  # ours
    ratio: float | None  # the reference's time over ours


def module_of(lesson):
    return importlib.import_module(f"{__name__}.{lesson.replace('-', '_')}")


def sides(contest):
    """For each kind of race, our work and the reference's ways to do it."""
    # Against a reference no step may be dropped; without one, they are thinned as in the app.
    limits = {"max_steps": 10**9, "max_bytes": 10**12} if contest.stepped else {}
    return {
        FIT: (lambda: fit(contest.ours()), contest.theirs),
        STEPS: (lambda: record(contest.ours(), **limits).result, contest.stepped),
    }


def timed(work):
    """The result and the median seconds. The first run only warms up, unless it is long."""

    def run():
        began = time.perf_counter()
        return work(), time.perf_counter() - began

    result, first = run()
    taken = [first] if first > LONG else []
    while sum(taken) < BUDGET and len(taken) < 30:
        taken.append(run()[1])
    return result, median(taken)


def races(lesson):
    """Ours runs on one thread; the reference on one and on all, and its better time counts."""
    module, found, theirs = module_of(lesson), [], {}
    with threadpool_limits(1):
        for features, rows in product(FEATURES, getattr(module, "ROWS", ROWS)):
            contest = module.contest(*overlapping(rows, features))
            results = {}
            for way in dict.fromkeys([*contest.theirs, *contest.stepped]):
                results[way], theirs[way] = timed(way)
            for kind, (ours, ways) in sides(contest).items():
                result, own = timed(ours)
                for way in ways:
                    contest.check(result, results[way])
                found.append((Race(lesson, kind, features, rows, own, None), ways))
    best = {way: min(alone, timed(way)[1]) for way, alone in theirs.items()}
    time.sleep(0.15)  # lets the threads that were left spinning fall asleep
    return [
        race._replace(ratio=min(map(best.get, ways)) / race.seconds) if ways else race
        for race, ways in found
    ]


def mean(found):
    return geometric_mean(race.ratio for race in found)


def times(ratio):
    return f"{ratio:.2g}" if ratio < 10 else f"{ratio:,.0f}"


def row(found):
    """One lesson's ratios, or without a reference its own times."""
    cells = [f"`{found[0].lesson}`", " / ".join(dict.fromkeys(f"{r.rows:,}" for r in found))]
    for kind, features in product(KINDS, FEATURES):
        own = [race for race in found if (race.kind, race.features) == (kind, features)]
        if own[0].ratio:
            cells.append(" / ".join(times(race.ratio) for race in own))
        else:
            cells.append("(" + " / ".join(times(1000 * race.seconds) for race in own) + " ms)")
    return cells


def by_lesson(found, kind):
    compared = (race for race in found if race.kind == kind and race.ratio)
    return [list(own) for _, own in groupby(compared, lambda race: race.lesson)]


def summary(found):
    for kind in KINDS:
        if each := by_lesson(found, kind):
            means = list(map(mean, each))
            largest = [mean(r for r in own if r.rows == own[-1].rows) for own in each]
            yield [
                kind,
                f"{GOAL}×" if kind == FIT else "None",
                f"**{times(geometric_mean(means))}×**",
                f"{times(geometric_mean(largest))}×",
                f"{sum(ratio < 1 for ratio in means)} of {len(means)}",
            ]


def floor(race):
    return 1 / 5 if race.lesson in ("kd-tree", "ball-tree") else 1 / 3


def slowest(found):
    """The worst bare fit of each of the eight lessons that are furthest from the goal."""
    for own in sorted(by_lesson(found, FIT), key=mean)[:8]:
        if mean(own) < GOAL:
            race = min(own, key=lambda race: race.ratio)
            contest = module_of(race.lesson).contest(*overlapping(race.rows, race.features))
            ours, _ = sides(contest)[FIT]
            case = f"`{race.lesson}`, {race.rows:,} × {race.features}"
            yield [case, f"{times(race.ratio)}×", ms(race.seconds), *profile(ours)]


def report(each):
    found = [race for own in each for race in own]
    low = dict.fromkeys(r.lesson for r in found if r.kind == FIT and r.ratio and r.ratio < floor(r))
    under = ", ".join(f"`{lesson}`" for lesson in low) or "none"
    header = ["Work", "Goal", "Geometric mean", "At each lesson's most rows", "Lessons slower"]
    table(f"Over all lessons (under the floor at some size: {under})", header, summary(found))

    shares = [overlap(*overlapping(*shape)) for shape in product(ROWS, FEATURES)]
    title = f"Times faster than the reference (overlap {min(shares):.0%} to {max(shares):.0%})"
    header = [f"{kind}, {features} features" for kind, features in product(KINDS, FEATURES)]
    table(title, ["Lesson", "Rows", *header], map(row, each))

    header = ["Case", "Ratio", "Time", "Calls", "Largest shares of the time"]
    table("Profiles of the slowest bare fits", header, slowest(found))


def main(only):
    warnings.simplefilter("ignore")  # a reference given a fixed number of rounds complains
    # Until glibc has freed one large block it returns smaller ones to the system at once, which
    # makes both sides' times depend on what ran before.
    np.empty(30 * 2**20, np.uint8)
    each, failed = [], []
    for lesson in only or LESSONS:
        try:
            each.append(races(lesson))
        except AssertionError:
            traceback.print_exc()
            failed.append(lesson)
    report(each)
    if failed:
        sys.exit(f"Left out, because the two sides' results differ: {', '.join(failed)}")
