"""A second file from its bytes to the download, against pandas reading and writing it."""

import io

import numpy as np
import pandas as pd

from bench.timing import ms, seconds, table
from stepmine.data.files import File
from stepmine.lessons.experiment import Experiment
from stepmine.lessons.run import Run
from stepmine.runs.download import beside
from stepmine.runs.predicting import new_rows, predictions


def survey(n):
    rng = np.random.default_rng(n)
    frame = pd.DataFrame(rng.normal(size=(n, 16)).round(3)).add_prefix("x")
    for name in ("town", "job", "shop", "class"):
        frame[name] = rng.choice(["north", "south", "east"], n)
    return File("survey.csv", frame.to_csv(index=False).encode())


def timed(run, file):
    data, new = run.lesson.data, new_rows(run, file)
    found = predictions(data, run.outcome, new)
    works = (
        lambda: new_rows(run, file),
        lambda: predictions(data, run.outcome, new),
        lambda: beside(new.table, found),
        lambda: pd.read_csv(io.BytesIO(file.data)).to_csv(),
    )
    return [ms(seconds(work)) for work in works]


def main(only):
    rows = []
    for lesson in only or ("logistic", "decision-tree"):
        run = Run.of(Experiment.of({"lesson": lesson, "data": "upload"}, survey(2000)))
        rows += [[f"`{lesson}`", f"{n:,}", *timed(run, survey(n))] for n in (100, 100_000)]
    table(
        "Predicting a second file of 20 columns",
        ["Lesson", "Rows", "Read", "Predict", "Write", "pandas reads and writes"],
        rows,
    )
