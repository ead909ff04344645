"""The normal distributions that generated data was drawn from, where there are any."""

from typing import Any

import numpy as np

from algos.core.arrays import Floats
from algos.parts.clusters.gaussians import Mixture
from stepmine.data.dataset import Dataset
from stepmine.data.generators import SHAPES
from stepmine.data.sources import DATA_STREAM, Settings

NORMAL = ("blobs", "unequal", "densities", "stretched")
PROBES = 100  # rows for each class; any number above the count of features would do


class Tapped(np.random.Generator):
    """Draws what an ordinary generator would, and keeps the standard normals behind it."""

    def __init__(self, seed: list[int]) -> None:
        super().__init__(np.random.PCG64(seed))
        self.drawn: list[Floats] = []

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        self.drawn.append(self.standard_normal(size))
        return loc + scale * self.drawn[-1]


def why_unknown(data: Dataset, settings: Settings) -> str | None:
    if settings.get("data") not in NORMAL:
        return "only generated normal clusters have known ones"
    if settings["data.flip"]:
        return "with label noise the classes are no longer normal"
    if settings["bins"] or data.target != "class":
        return "they are known only for the generated class and unbinned features"
    return None


def true_normals(data: Dataset, settings: Settings) -> Mixture:
    """In the units of the features. The priors are the classes' shares of all generated rows.

    Such a generator makes each row as mean + A z from standard normals z. Calling it with the
    data's seed and solving for the mean and A gives them exactly, and A Aᵀ is the covariance.
    """
    assert data.encoding is not None
    assert data.y is not None
    shape, rng = SHAPES[settings["data"]], Tapped([settings["data.seed"], DATA_STREAM])
    given = {name: settings[f"data.{name}"] for name in shape.parameters if name != "flip"}
    X, y = shape.draw(PROBES * given["classes"], rng, **given)
    features = data.encoding.how.features
    columns = [data.table.frame.columns.get_loc(data.columns[f.column]) for f in features]
    centres, units = data.scaling or (0, 1)
    X = (X[:, np.array(columns)] - centres) / units
    Z, sizes = np.column_stack([np.ones(len(y)), *rng.drawn]), np.bincount(data.y)
    solved = np.array([np.linalg.lstsq(Z[y == c], X[y == c])[0] for c in range(len(sizes))])
    roots = solved[:, 1:]
    return Mixture(sizes / sizes.sum(), solved[:, 0], roots.transpose(0, 2, 1) @ roots)
