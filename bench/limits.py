"""Every lesson on files inside the limits whose cost could explode, under caps. Linux only."""

import io
import multiprocessing
import resource
import signal
import time
import traceback

import numpy as np
import openpyxl
import pandas as pd

from algos import BadInput
from bench.timing import table
from stepmine.data.files import File
from stepmine.lessons.catalogue import lessons
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs import show

MOST_MB, MOST_SECONDS = 1500, 60


def numbers(rows, columns, classes, levels=0):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % classes
    frame = pd.DataFrame(
        (rng.normal(size=(rows, columns)) + rng.normal(size=(classes, columns))[y]).round(2)
    ).add_prefix("x")
    if levels:
        frame["place"] = np.char.add("p", rng.integers(levels, size=rows).astype(str))
    return frame.assign(label=np.char.add("c", y.astype(str))).to_csv(index=False).encode()


def far_cell():
    book = openpyxl.Workbook()
    book.active["AW999999"] = 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


CASES = {
    "500 × 1,500, 40 classes": (lambda: numbers(500, 1500, 40), {}),
    "500 × 1,500, 3 classes": (lambda: numbers(500, 1500, 3), {}),
    "50,000 rows, a category of 500 levels": (
        lambda: numbers(50_000, 3, 3, 500),
        {"data.kinds": "place:category", "features": "x0,x1,place"},
    ),
    "100,000 × 50, 50 classes": (lambda: numbers(100_000, 50, 50), {}),
    "One cell at AW999999": (far_cell, {}),
}


def attempt(name, file, link, pipe):
    """In a process of its own, which the caps end."""
    resource.setrlimit(resource.RLIMIT_DATA, (3 * MOST_MB * 2**20,) * 2)
    signal.alarm(MOST_SECONDS)
    began, fate = time.perf_counter(), "ran"
    try:
        experiment = Experiment.of({"lesson": name, "data": "upload", **link}, file)
        show.show(experiment, [Run.of(experiment)])
    except BadInput:
        fate = "refused"
    except Exception:
        fate = traceback.format_exc().splitlines()[-1][:60]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    pipe.send((fate, time.perf_counter() - began, peak))


def capped(name, file, link):
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(
        target=attempt, args=(name, file, link, theirs)
    )
    process.start()
    process.join()
    return ours.recv() if ours.poll() else ("stopped", MOST_SECONDS, 0)


def main(only):
    rows, names = [], only or [lesson.id for lesson in lessons()]
    for title, (make, link) in CASES.items():
        file = File("case", make())
        found = {name: capped(name, file, link) for name in names}
        slowest, largest = (max(found, key=lambda name, at=at: found[name][at]) for at in (1, 2))
        past = [
            f"`{name}` ({fate}, {taken:.0f} s, {peak:,.0f} MB)"
            for name, (fate, taken, peak) in found.items()
            if fate not in ("ran", "refused") or peak > MOST_MB
        ]
        rows.append(
            [
                title,
                sum(fate == "refused" for fate, *_ in found.values()),
                f"`{slowest}` {found[slowest][1]:.1f} s",
                f"`{largest}` {found[largest][2]:,.0f} MB",
                ", ".join(past) or "none",
            ]
        )
    head = [
        "File",
        "Lessons that refuse",
        "Slowest",
        "Largest",
        f"Past {MOST_MB:,} MB or {MOST_SECONDS} s",
    ]
    table("Costly files", head, rows)
