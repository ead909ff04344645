"""Small data sets on which the usual slips give another answer than the right code does."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from stepmine.data.files import File


class Sample(NamedTuple):
    about: str
    sizes: tuple[int, ...] = (20, 20, 20)  # of its classes
    features: int = 2
    outlier: float = 0  # how far the last row is moved
    whole: bool = False  # rounded to whole numbers, so that rows and distances tie
    worded: bool = False  # each feature is a category


SAMPLES = {
    "plain": Sample("three groups in two features"),
    "two": Sample("two overlapping classes", (25, 25)),
    "wide": Sample("five features and unequal classes", (29, 13, 6), 5),
    "outlier": Sample("a far outlier", (22, 15, 8), 3, outlier=80),
    "ties": Sample("whole numbers, with ties", (17, 14, 9), whole=True),
    "words": Sample("categories and unequal classes", (19, 9, 5), 3, worded=True),
}


# Data that is not rows of features: what it is, and its lines with | between them.
WRITTEN = {
    "baskets": (
        "baskets of up to five items",
        "a b e|b d|b c|a b d|a c|b c|a c|a b c e|a b c|c d e|a b c d e",
    ),
    "texts": (
        "texts with repeats, and one of common words alone",
        "the cat saw the cat|the dog saw a big bird|the dog and the cat and the dog|the|the bird",
    ),
    "links": (
        "a graph with a dead end and a node with no link to it",
        "a b|a c|b c|c a|d c|c e|b e|a e|d b|a f",
    ),
}


def about(name: str) -> str:
    return WRITTEN[name][0] if name in WRITTEN else SAMPLES[name].about


@cache
def sample_file(name: str, regress: bool) -> File:
    """A table's last column is the class or, to `regress` on, a noisy linear response."""
    if name in WRITTEN:
        return File(f"{name}.txt", WRITTEN[name][1].replace("|", "\n").encode())
    sample, rng = SAMPLES[name], np.random.default_rng(list(name.encode()))
    y = rng.permutation(np.repeat(range(len(sample.sizes)), sample.sizes))
    angles = 2.1 * y[:, None] + 1.6 * np.arange(sample.features)
    X = 1 + 2.2 * np.cos(angles) + rng.normal(0, 1.1, angles.shape)
    X[-1] += sample.outlier
    rows = pd.DataFrame(X.round(0 if sample.whole else 2)).rename(columns=lambda j: f"x{j + 1}")
    if sample.worded:
        rows[:] = np.digitize(X, [-0.5, 1, 2.5])
        rows = rows.map(lambda code: ("low", "fair", "good", "high")[int(code)])
    response = (X @ rng.normal(size=sample.features) + rng.normal(3, 1, len(y))).round(2)
    rows["y"] = response if regress else np.array(list("abc"))[y]
    return File(f"{name}.csv", rows.to_csv(index=False).encode())
