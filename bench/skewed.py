"""Some of the contests again, on 21,000 rows of skewed numbers: BENCH_FILE's, or made-up ones."""

import os
import warnings
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from algos import fit
from bench.real import skewed
from bench.steps import module_of, timed
from bench.timing import table
from stepmine.data.files import File, read

ROWS = 21_000
LESSONS = ("em", "kmeans", "pca", "logistic", "naive-bayes", "decision-tree", "adaboost")


def main(only):
    warnings.simplefilter("ignore")
    path = os.environ.get("BENCH_FILE")
    file = File.at(Path(path)) if path else File("skewed.csv", skewed(ROWS))
    frame = read(file).frame.select_dtypes("number").dropna().sample(frac=1, random_state=0)
    numbers = frame[:ROWS].to_numpy(float)
    X = (numbers[:, 1:] - numbers[:, 1:].mean(axis=0)) / numbers[:, 1:].std(axis=0)
    y = np.searchsorted(np.quantile(numbers[:, 0], [0.25, 0.5, 0.75]), numbers[:, 0])
    cells = {}
    for name in only or LESSONS:
        contest = module_of(name).contest(X, y)
        with threadpool_limits(1):
            ours, own = timed(lambda contest=contest: fit(contest.ours()))
            alone = [timed(way) for way in contest.theirs]
        theirs, other = min([*alone, *map(timed, contest.theirs)], key=lambda one: one[1])
        try:
            contest.check(ours, theirs)
            cells[f"`{name}`"] = f"{other / own:.2g}"
        except AssertionError:
            cells[f"`{name}`"] = "results differ"
    title = f"Times faster on {file.name}, {len(X):,} × {X.shape[1]}"
    table(title, list(cells), [cells.values()])
