"""Agglomerative clustering: a merged cluster's distances, under each linkage."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algos.agglomerative import average, complete, single, ward
from algos.core.arrays import Floats
from stepmine.exercises.exercise import Exercise, Spot, Task
from stepmine.exercises.terms import n


def others(d_a: Floats, d_b: Floats, *sizes: Any) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """The table marks merged clusters, and A and B themselves, with an infinite distance."""
    if (live := np.isfinite(d_a + d_b)).any():
        yield live, (d_a[live], d_b[live], *(s[live] if np.ndim(s) else s for s in sizes))


def weighted(spot: Spot, d_a: Floats, d_b: Floats, n_a: float, n_b: float) -> str:
    return f"({n(n_a)} × {n(d_a[spot.at])} + {n(n_b)} × {n(d_b[spot.at])}) / ({n(n_a)} + {n(n_b)})"


def wards(
    spot: Spot, d_a: Floats, d_b: Floats, d_ab: float, n_a: float, n_b: float, sizes: Floats
) -> str:
    size = sizes[spot.at]
    added = f"{n(n_a + size)} × {n(d_a[spot.at])}² + {n(n_b + size)} × {n(d_b[spot.at])}²"
    return f"√(({added} − {n(size)} × {n(d_ab)}²) / {n(n_a + n_b + size)})"


TO_A, TO_B = np.array([4.0, 7.0]), np.array([6.0, 3.0])

EXERCISE = Exercise(
    [
        Task(
            single,
            "d[c] = the smaller of d_a[c] and d_b[c]",
            (TO_A, TO_B),
            lambda spot, d_a, d_b: f"min({n(d_a[spot.at])}, {n(d_b[spot.at])})",
            pieces=others,
        ),
        Task(
            complete,
            "d[c] = the larger of d_a[c] and d_b[c]",
            (TO_A, TO_B),
            lambda spot, d_a, d_b: f"max({n(d_a[spot.at])}, {n(d_b[spot.at])})",
            pieces=others,
        ),
        Task(
            average,
            "d[c] = (n_a d_a[c] + n_b d_b[c]) / (n_a + n_b)",
            (TO_A, TO_B, 3.0, 1.0),
            weighted,
            pieces=others,
        ),
        Task(
            ward,
            "d[c]² = ((n_a + n[c]) d_a[c]² + (n_b + n[c]) d_b[c]² − n[c] d_ab²) / "
            "(n_a + n_b + n[c])",
            (TO_A, TO_B, 2.0, 1.0, 1.0, np.array([1.0, 2.0])),
            wards,
            pieces=others,
        ),
    ],
    ["plain", "wide"],
    variants=[{"linkage": name} for name in ("single", "complete", "average", "ward")],
)
