"""Seeded generators. Shapes fill a square of about 0 to 10; a noise of 1 is the usual amount."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import gammaincinv

from algos import BadInput
from algos.core.arrays import Floats, Ints
from algos.core.params import Choice, Param, Real, Whole, evenly, parameters
from stepmine.data.table import TEXT, Table

Noise = Annotated[
    float, Real("Noise", "How far points scatter; 1 is the usual.", 0, 20, evenly(0, 3, 0.1))
]
Classes = Annotated[int, Whole("Classes", "How many groups to draw.", 1, 30, evenly(1, 8))]
Dimensions = Annotated[int, Whole("Features", "How many columns to draw.", 1, 50, evenly(2, 20))]
Flaw = Annotated[
    str,
    Choice(
        "Flaw",
        "Breaks one of the assumptions of least squares.",
        {
            "none": "None",
            "fan": "Unequal variance",
            "drift": "Dependent noise",
            "lever": "One far point",
        },
    ),
]
Length = Annotated[int, Whole("Length", "How many values a row has.", 1, 100, evenly(2, 50))]
Cue = Annotated[
    int, Whole("Deciding value", "Which value's sign is the class.", 1, 100, evenly(1, 50))
]
Overlap = Annotated[
    float, Real("Correlation", "Between any two features.", 0, 0.99, evenly(0, 0.9, 0.1))
]
FLIP = Real(
    "Label noise",
    "The share of rows given another class at random.",
    0,
    1,
    evenly(0, 0.5, 0.05),
    default=0.0,
    advanced=True,
)

Classed = tuple[Floats, Ints]


def deal(n: int, shares: Floats) -> Ints:
    """n class numbers in the given proportions."""
    return np.searchsorted(shares.cumsum() / shares.sum(), (np.arange(n) + 0.5) / n)


def scattered(classes: int, rng: Generator) -> Floats:
    """Centres on a jittered grid, so that they never coincide."""
    side = int(np.ceil(np.sqrt(classes)))
    cells = rng.permutation(side * side)[:classes]
    corner = np.column_stack(divmod(cells, side))
    centres: Floats = (corner + 0.5 + rng.uniform(-0.13, 0.13, corner.shape)) * 10 / side
    return centres


def around(angle: Floats, radius: Floats | float) -> Floats:
    return 5 + np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 3) -> Classed:
    y = deal(n, np.ones(classes))
    spread = 1.4 * noise / max(2, np.ceil(np.sqrt(classes)))
    return scattered(classes, rng)[y] + rng.normal(0, spread, (n, 2)), y


def unequal(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 3) -> Classed:
    """One large cluster with small ones beside it."""
    y = deal(n, np.array([8.0] + [1.0] * (classes - 1)))
    centres = around(
        0.62 * (np.arange(classes) - classes / 2), np.where(np.arange(classes), 4.6, 0)
    )
    return centres[y] + rng.normal(size=(n, 2)) * noise * np.where(y, 0.3, 1.3)[:, None], y


def densities(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 3) -> Classed:
    """Equally many points in each cluster, from tightly packed to spread out."""
    y = deal(n, np.ones(classes))
    spread = np.geomspace(0.4, 2.6, classes) * noise / max(2, np.ceil(np.sqrt(classes)))
    return scattered(classes, rng)[y] + rng.normal(size=(n, 2)) * spread[y, None], y


def stretched(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 3) -> Classed:
    y = deal(n, np.ones(classes))
    gap = min(2.0, 8 / classes)
    along = rng.normal(0, 1.9, n)
    across = gap * (y - (classes - 1) / 2 + rng.normal(0, 0.14 * noise, n))
    return 5 + np.column_stack([along, across]) @ np.array([[0.8, 0.6], [-0.6, 0.8]]), y


def moons(n: int, rng: Generator, *, noise: Noise = 1.0) -> Classed:
    y = deal(n, np.ones(2))
    X = around(np.pi * (rng.random(n) + y), 3.0) + np.outer(2 * y - 1, [1.5, 0.75])
    return X + rng.normal(0, 0.3 * noise, (n, 2)), y


def rings(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 2) -> Classed:
    radii = (np.arange(classes) + 0.6) * 4.5 / (classes - 0.4)
    y = deal(n, radii)
    # Evenly spaced angles, jittered: random ones leave gaps that break a ring of few points.
    angle = (np.arange(n) + rng.random(n)) * 2 * np.pi / np.bincount(y)[y]
    return around(angle, radii[y] + rng.normal(0, 0.45 * noise / classes, n)), y


def spirals(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 2) -> Classed:
    y = deal(n, np.ones(classes))
    along = np.sqrt(rng.uniform(0.01, 1, n))
    X = around(2 * np.pi * (3 * along + y) / classes, 4.8 * along)
    return X + rng.normal(0, 0.13 * noise, (n, 2)), y


def xor(n: int, rng: Generator, *, noise: Noise = 1.0) -> Classed:
    right, top = divmod(np.arange(n) % 4, 2)
    X = 5 + (2 * np.column_stack([right, top]) - 1) * rng.uniform(0.4, 4.7, (n, 2))
    return X + rng.normal(0, 0.15 * noise, (n, 2)), right ^ top


def uniform(n: int, rng: Generator, *, classes: Classes = 2) -> Classed:
    """No structure at all: the classes have nothing to do with the positions."""
    return rng.uniform(0, 10, (n, 2)), deal(n, np.ones(classes))


def outliers(n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 3) -> Classed:
    """Blobs, with one row in fifty thrown far away."""
    X, y = blobs(n, rng, noise=noise, classes=classes)
    far = rng.choice(n, -(-n // 50), replace=False)
    X[far] = around(rng.uniform(-0.5, 0.5, len(far)), rng.uniform(14, 20, len(far)))
    return X, y


def spheres(n: int, rng: Generator, *, dimensions: Dimensions = 10) -> Classed:
    """Hastie, Tibshirani and Friedman's nested spheres: is Σx² above its median?"""
    X = rng.normal(size=(n, dimensions))
    return X, ((X**2).sum(axis=1) > 2 * gammaincinv(dimensions / 2, 0.5)).astype(int)


def blocks(
    n: int, rng: Generator, *, noise: Noise = 1.0, classes: Classes = 3, dimensions: Dimensions = 12
) -> Classed:
    """Counts with planted blocks: each class of rows is frequent in its own columns."""
    y = deal(n, np.ones(classes))
    own = y[:, None] == rng.permutation(dimensions) % classes
    return rng.poisson(np.where(own, 6.0, 0.6 * noise)).astype(float), y


def recall(
    n: int, rng: Generator, *, noise: Noise = 1.0, length: Length = 6, cue: Cue = 1
) -> Classed:
    """Sequences of values near −1 or 1. One value's sign is the class; the rest only distract."""
    if cue > length:
        raise BadInput(f"Value {cue} cannot decide the class of a sequence of length {length}.")
    y, signs = deal(n, np.ones(2)), rng.choice([-1.0, 1.0], (n, length))
    signs[:, cue - 1] = 2 * y - 1
    return signs + rng.normal(0, 0.2 * noise, (n, length)), y


def curve(shape: Callable[[Floats], Floats]) -> Callable[..., tuple[Floats, Floats]]:
    def draw(n: int, rng: Generator, *, noise: Noise = 1.0) -> tuple[Floats, Floats]:
        x = rng.uniform(0, 10, n)
        return x[:, None], shape(x) + rng.normal(0, 0.6 * noise, n)

    return draw


def line(
    n: int, rng: Generator, *, noise: Noise = 1.0, flaw: Flaw = "none"
) -> tuple[Floats, Floats]:
    x = rng.uniform(0, 10, n)
    errors = rng.normal(0, 0.6 * noise, n)
    if flaw == "fan":
        errors *= 0.1 + 0.04 * x**2
    elif flaw == "drift":  # read x as time: each error keeps most of the one before
        errors[x.argsort()] = list(accumulate(errors / 2, lambda last, new: 0.93 * last + new))
    elif flaw == "lever":
        x[0], errors[0] = 25, -18
    return x[:, None], 1.5 + 0.7 * x + errors


def sparse(
    n: int,
    rng: Generator,
    *,
    noise: Noise = 1.0,
    dimensions: Dimensions = 12,
    correlation: Overlap = 0.3,
) -> tuple[Floats, Floats]:
    """y = 5 + 3 x1 − 2 x2 + 1.5 x3 + noise; no other feature matters."""
    own, common = rng.normal(size=(n, dimensions)), rng.normal(size=(n, 1))
    X = np.sqrt(1 - correlation) * own + np.sqrt(correlation) * common
    return X, 5 + X[:, :3] @ np.array([3, -2, 1.5])[:dimensions] + rng.normal(0, 1.5 * noise, n)


TOPICS = (
    "rain wind cloud storm frost sun",
    "goal team match ball coach fans",
    "bread oven flour salt soup herbs",
)
VOCABULARY = np.array(" ".join([*TOPICS, "the and of"]).split())


def topics(n: int, rng: Generator, *, noise: Noise = 1.0) -> Classed:
    """Counts of words. Each document has its own topic's, a few others, and the commonest."""
    y = deal(n, np.ones(len(TOPICS)))
    rates = np.where(y[:, None] == np.arange(len(VOCABULARY)) // 6, 0.9, 0.08 * noise)
    rates[:, -3:] = 2
    return rng.poisson(rates).astype(float), y


def as_documents(counts: Floats) -> dict[str, list[str]]:
    return {"text": [" ".join(VOCABULARY.repeat(row)) for row in counts.astype(int)]}


def web(n: int, rng: Generator) -> Classed:
    """n links among about n / 4 pages. The lower a page's number, the likelier a link to it."""
    pages = max(n // 4, 2)
    ends = [rng.integers(pages, size=n), np.floor(pages * rng.random(n) ** 2.5)]
    return np.column_stack(ends), np.zeros(n, int)


def as_links(ends: Floats) -> dict[str, list[str]]:
    pages = zip(("from", "to"), ends.T.astype(int).tolist(), strict=True)
    return {end: [f"p{page + 1}" for page in column] for end, column in pages}


@dataclass(frozen=True)
class Shape:
    title: str
    draw: Callable[..., tuple[Floats, Floats | Ints]]
    regression: bool = False
    counts: bool = False  # whether its values can be read as counts
    kind: str = ""  # of data, if its rows are not cases; `written` then turns them into columns
    written: Callable[[Floats], dict[str, list[str]]] | None = None

    @property
    def suits(self) -> frozenset[str]:
        """As a classic set's."""
        if self.kind:
            return frozenset([self.kind])
        tasks = ["regress"] if self.regression else ["classify", "cluster"]
        return frozenset(["numbers", *tasks, *["counts", "baskets"] * self.counts])

    @property
    def parameters(self) -> dict[str, Param]:
        return parameters(self.draw) | ({} if self.regression or self.kind else {"flip": FLIP})

    def table(self, n: int, rng: Generator, flip: float = 0.0, **settings: Any) -> Table:
        if n < settings.get("classes", 1):
            raise BadInput(f"{settings['classes']} classes need at least as many rows, not {n}.")
        X, y = self.draw(n, rng, **settings)
        order = rng.permutation(n)
        if self.written:
            frame = pd.DataFrame(self.written(X[order]), dtype=TEXT)
            return Table(frame, dict.fromkeys(frame.columns, "text"), frame)
        frame = pd.DataFrame(X[order], columns=[f"x{j + 1}" for j in range(X.shape[1])])
        table = Table(frame, dict.fromkeys(frame.columns, "number"), frame)
        if self.regression:
            frame["y"], table.kinds["y"] = y[order], "number"
            return replace(table, target="y")
        classes, K = y[order].astype(int), int(y.max()) + 1
        flipped = rng.choice(n, round(flip * n), replace=False)
        classes[flipped] = (classes[flipped] + rng.integers(1, max(K, 2), len(flipped))) % K
        frame["class"] = pd.Categorical.from_codes(
            classes, pd.Index([str(c + 1) for c in range(K)])
        )
        table.kinds["class"] = "category"
        return replace(table, target="class")


SHAPES = {
    "blobs": Shape("Blobs", blobs),
    "unequal": Shape("Unequal sizes", unequal),
    "densities": Shape("Unequal densities", densities),
    "stretched": Shape("Stretched", stretched),
    "outliers": Shape("With outliers", outliers),
    "moons": Shape("Moons", moons),
    "rings": Shape("Rings", rings),
    "spirals": Shape("Spirals", spirals),
    "xor": Shape("XOR", xor),
    "uniform": Shape("Uniform", uniform),
    "spheres": Shape("Nested spheres", spheres),
    "blocks": Shape("Planted blocks", blocks, counts=True),
    "topics": Shape("Words on three topics", topics, kind="documents", written=as_documents),
    "web": Shape("Links to the popular", web, kind="graph", written=as_links),
    "recall": Shape("Sequences to recall", recall),
    "line": Shape("Line", line, regression=True),
    "parabola": Shape("Parabola", curve(lambda x: 1.5 + 0.25 * (x - 4.5) ** 2), regression=True),
    "wave": Shape("Wave", curve(lambda x: 5 + 3 * np.sin(0.8 * x)), regression=True),
    "sparse": Shape("Few features matter", sparse, regression=True),
}
