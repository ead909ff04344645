"""Every lesson on a file of 5,000 rows × 20 columns, against building 30 frames in Plotly Express.

BENCH_FILE names a real file, whose last column holds classes. Without one, a made-up file with
skewed numbers, counts and categories stands in.
"""

import os
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import plotly.express as px
from threadpoolctl import threadpool_limits

from algos import BadInput
from bench.timing import ms, seconds, table
from stepmine.data.files import File, read
from stepmine.lessons.catalogue import lesson_named, page_of
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs import show

LIMIT = 2


def skewed(rows, seed=0):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(rows, 3))
    mixed = hidden @ rng.normal(size=(3, 16)) / 3 + rng.normal(0, 0.6, (rows, 16))
    frame = pd.DataFrame(np.exp(mixed[:, :11] + rng.integers(1, 6, 11)).round(2)).add_prefix(
        "amount_"
    )
    for j in range(5):
        frame[f"count_{j}"] = rng.poisson(np.exp(mixed[:, 11 + j]))
    for levels in (2, 4, 12):
        frame[f"kind_{levels}"] = np.char.add("k", (rng.zipf(1.6, rows) % levels).astype(str))
    frame["outcome"] = np.where(hidden[:, 0] * hidden[:, 1] + hidden[:, 2] > 1.2, "yes", "no")
    return frame.to_csv(index=False).encode()


def once(name, file, seed):
    """From a table that is read to the player's message."""
    began = time.perf_counter()
    link = {"lesson": name, "data": "upload", "data.seed": str(seed)}
    experiment = Experiment.of(link, file)
    show.show(experiment, [Run.of(experiment)])
    return time.perf_counter() - began


def main(only):
    path = os.environ.get("BENCH_FILE")
    file = File.at(Path(path)) if path else File("skewed.csv", skewed(5000))
    frame = read(file).frame
    x, y = frame.select_dtypes("number").columns[:2]
    frames = pd.concat(frame.assign(step=step) for step in range(30))
    yardstick = seconds(lambda: px.scatter(frames, x, y, frame.columns[-1], animation_frame="step"))
    found = {}
    with threadpool_limits(1):
        for name in only or (name for name in page_of() if not lesson_named(name).needs.kind):
            try:
                found[name] = median(once(name, file, seed) for seed in range(3)) / yardstick
            except BadInput:
                continue
    slow = sorted((name for name in found if found[name] > LIMIT), key=found.get, reverse=True)
    table(
        f"{file.name}: computed and drawn, over Plotly Express's {ms(yardstick)}",
        [f"Within {LIMIT}×", "Median", "The others"],
        [
            [
                f"{len(found) - len(slow)} of {len(found)}",
                f"{median(found.values()):.1f}×",
                ", ".join(f"`{name}` {found[name]:.1f}×" for name in slow),
            ]
        ],
    )
