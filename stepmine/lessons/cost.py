"""What a run would cost, judged beforehand from the shape of its data."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algos import BadInput
from stepmine.data.dataset import Dataset, at_most
from stepmine.data.sources import SAMPLE_STREAM, Settings

SECONDS, BYTES = 30, 10**9
FEWEST_ROWS = 500  # a smaller sample is no answer
USUAL_ROUNDS = 100  # a viewer who asks for more has chosen to wait


class Size(NamedTuple):
    n: int
    d: int
    K: int  # 1 without classes

    @property
    def cells(self) -> int:
        return self.n * self.d

    def within(self, rows: int) -> "Size":
        """For a lesson that takes at most this many rows anyway."""
        return self._replace(n=min(self.n, rows))


class Cost(NamedTuple):
    """Right to within a few times, on the machine of docs/performance.md."""

    seconds: float = 0
    nbytes: float = 0

    @property
    def too_high(self) -> bool:
        return self.seconds > SECONDS or self.nbytes > BYTES


def tree_seconds(size: Size, depth: int) -> float:
    """Each level sweeps each class's counts along each feature. A depth of 0 is no limit."""
    full = 1.5 * size.n.bit_length() + size.K / 2
    return 9e-9 * size.cells * max(size.K, 2) * min(depth or full, full)


def afforded(
    cost: Callable[[Settings, Dataset, Size], Cost], settings: Settings, data: Dataset
) -> Dataset:
    """All of the data, a stated sample of it, or a refusal that says what would fit."""
    rounds = {key: value for key, value in settings.items() if key.split(".")[-1] == "rounds"}
    usual = {**settings, **{key: min(value, USUAL_ROUNDS) for key, value in rounds.items()}}
    n, d, K = size = Size(len(data.rows), data.X.shape[1], max(len(data.classes), 1))
    if not (whole := cost(usual, data, size)).too_high:
        return data

    def most(limit: int, sized: Callable[[int], Size]) -> int:
        counts = range(1, limit + 1)
        return bisect_left(counts, True, key=lambda m: cost(usual, data, sized(m)).too_high)

    need = (
        f"{whole.nbytes / 1e9:,.1f} GB"
        if whole.nbytes > BYTES
        else f"{float(f'{whole.seconds:.1g}'):,.0f} seconds"
    )
    if (rows := most(n, lambda m: Size(m, d, K))) >= FEWEST_ROWS:
        rng = np.random.default_rng([settings["data.seed"], SAMPLE_STREAM])
        why = f", as more would take too long (about {need} in full)"
        return at_most(data, rows // 100 * 100, rng, why, by_class="test_share" in settings)
    features = most(d, lambda m: Size(min(n, FEWEST_ROWS), m, K))
    ways = [f"at most {features:,} features" if features else "fewer features"]
    ways += ["fewer rounds"] * (bool(rounds) and whole.nbytes <= BYTES)
    classes = f" and {K} classes" if K > 2 and "test_share" in settings else ""
    raise BadInput(
        f"On {d:,} features{classes} this would take about {need}. Choose {', or '.join(ways)}."
    )
